// The examples in the ops' descriptions, in surroundings that make them valid.
// docs/dialects.test checks that none is missing.

// RUN: halley-opt %s -o /dev/null

!csr = !ta.tensor<f64, [D, CU]>
!matrix = !ta.tensor<f64, [D, D]>
!vector = !ta.tensor<f64, [D]>

func.func @expressions(%A: !csr, %B: !matrix, %m: index, %n: index, %scale: f64, %zero: f64) {
  %key = ta.random_key
  %C = ta.compute "C" at [0, 1] fill(0.0 : f64) -> !ta.tensor<f64, [D, CU]>
      for (%i < %m, %j < %n) {
    %a = ta.access "A" %A[%i, %j] : <f64, [D, CU]>
    %b = ta.access "B" %B[%i, %j] : <f64, [D, D]>
    %s = ta.scalar %scale : f64
    %row = ta.coordinate %i : <i64>
    %g = ta.gather %B[%row] : <f64, [D, D]>
    %on = ta.match %j = %row
    %r = ta.random %key[%i, %j] : <f64>
    %e = ta.map exp %a : <f64> -> <f64>
    %product = ta.meet mul %a, %b : <f64>, <f64> -> <f64>
    %difference = ta.join sub %a, %b zero_filled : <f64>
    %f = ta.full %a, %zero : <f64>
    %kept = ta.nonzero %a : <f64>
    %total = ta.reduce add -> <f64> for (%k < %n) {
      %term = ta.access "A" %A[%i, %k] : <f64, [D, CU]>
      ta.yield %term : <f64>
    }
    %c = ta.meet mul %a, %b : <f64>, <f64> -> <f64>
    ta.yield %c : <f64>
  }
  %y = ta.nest "y" at [1] fill(0.0 : f64) combiner add -> !ta.tensor<f64, [D]>
      for (%i < %m, %j < %n) {
    %a = ta.access "A" %A[%i, %j] : <f64, [D, CU]>
    ta.yield %a : <f64>
  }
  return
}

func.func @tensors(%A: !csr, %B: !matrix, %pos: !ta.tensor<i32, [D]>, %m: index, %n: index,
                   %i: index, %j: index, %scale: f64, %zero: f64) {
  %E = ta.empty[%m, %n] : <f64, [D, CU]>
  %v = ta.literal [2](%zero, %scale) : !ta.tensor<f64, [D]>
  %changed = ta.set %A[%i, %j] = %scale : <f64, [D, CU]>
  %spliced = ta.set_slice %A[%i] = %E : <f64, [D, CU]>
  %solution = ta.factorise solve %A, %v : !ta.tensor<f64, [D, CU]>, !ta.tensor<f64, [D]>
  %ranks = ta.along rank %A : <f64, [D, CU]> -> <i64, [D, CU]>
  %moved = ta.shift %A level 1 by 2 size %n : <f64, [D, CU]>
  %columns = ta.dim %A, 1 : <f64, [D, CU]>
  %count = ta.nnz %A : <f64, [D, CU]>
  %crd = ta.unpack %A, 2 : <f64, [D, CU]> -> <i32, [D]>
  %P = ta.pack(%v, %pos, %crd : !ta.tensor<f64, [D]>, !ta.tensor<i32, [D]>,
               !ta.tensor<i32, [D]>)[%m, %n] : <f64, [D, CU]>
  %T = ta.convert "T" = "A" %A [1, 0] : <f64, [D, CU]> -> <f64, [D, CU]>
  %G = ta.contract "G" %B, %B [0, 1, 1, 2, 0, 2]
      : <f64, [D, D]>, <f64, [D, D]> -> <f64, [D, D]>
  %N = ta.network ["A", "B", "B"](%A, %B, %B)[%m, %n, %n, %n] [0, 1, 1, 2, 2, 3, 0, 3]
      written [0, 1, 3, 2] : !csr, !matrix, !matrix -> <f64, [CU, D]>
  %keeps = ta.keeps_order ["A", "A", "A"](%A, %A, %A)[%n, %n, %n, %n] [0, 1, 1, 2, 2, 3, 0, 3]
      written [0, 1, 3, 2] : !csr, !csr, !csr -> i1
  ta.note "y: loop order i, j"
  %points = arith.constant 1.0e12 : f64
  %entries = arith.constant 1.0e6 : f64
  ta.weigh %points, %entries, "it takes size(i) * size(j) steps"
  return
}

func.func @effects(%A: !csr, %m: index, %n: index, %input: i64, %count: i64, %seconds: f64,
                   %same: i1, %a: i64, %b: i64, %scale: f64) {
  ta.check %same, "index 'j' has size {0} in 'B' but {1} in 'A'"(%a, %b : i64, i64)
  %R = ta.read path "graph.mtx" input %input triangle 1[%m, %n] : <f64, [D, CU]>
  ta.write %A, "out.mtx" : <f64, [D, CU]>
  %writes = ta.write_count path "graph.mtx" input %input
  ta.print %A : <f64, [D, CU]>
  ta.show "A" %A : <f64, [D, CU]>
  ta.print_line "entries: {0}"(%count : i64)
  %now = ta.time
  ta.keep %scale : f64
  %value, %slope = ta.grad %scale : f64 -> f64, f64 {
  ^bb0(%x: f64):
    %square = arith.mulf %x, %x : f64
    ta.objective %square : f64
  }
  ta.save %scale : f64
  %again = ta.restore : f64
  ta.print_elapsed %seconds
  ta.begin_statement
  ta.poll
  return
}

func.func @ranks(%A: !csr, %v: !vector, %m: index, %scale: f64, %zero: f64) {
  %begin, %own, %cut = ta.split [%m] (%A : !csr)
  %local = ta.block %A level 0 of %cut : <f64, [D, CU]>
  %blocked = ta.own %local of %cut : <f64, [D, CU]>
  %all = ta.whole %A : <f64, [D, CU]>
  %near = ta.halo %v : <f64, [D]> rows %begin + %own and %local : !csr levels [1]
  %summed = ta.combine add %v of %cut fill %zero : <f64, [D]> -> <f64, [D]>
      rows %begin + %own levels []
  %across = ta.redistribute %A [1, 0] : <f64, [D, CU]> -> <f64, [D, CU]>
  %overall = ta.fold_ranks add %scale of %cut : f64
  %height = ta.whole_size %A : <f64, [D, CU]>
  %everyone = ta.whole_nnz %A : <f64, [D, CU]>
  return
}

func.func @kernels(%n: index, %scale: f64) {
  %y = it.kernel "y"[%n] fill(0.0 : f64) -> !ta.tensor<f64, [D]> {
    %all = it.range
    it.for %i < %n in %all ordered {
      it.write insert %scale : f64 at[%i]
      it.yield
    }
    it.yield
  }
  return
}

func.func @loops(%A: !csr, %m: index, %n: index, %no: i1,
                 %entry: !it.cursor<<f64, [CN, S]>, 2>) {
  %C = it.kernel "C"[%m, %n] fill(0.0 : f64) combiner add -> !csr {
    %part = it.part of %m sort weights(%A : !ta.tensor<f64, [D, CU]>)
    %top = it.root %A : <f64, [D, CU]>
    %rows = it.span %top[< %m] : <<f64, [D, CU]>, 0>
    %r = it.coordinate %entry level 0 : <<f64, [CN, S]>, 2>
    %all = it.range
    it.for %i < %m in %all within %part ordered {
      %at = it.locate %top[%i < %m] : <<f64, [D, CU]>, 0>
      %row = it.level %at : <<f64, [D, CU]>, 1>
      %other = it.level %rows : <<f64, [D, CU]>, 1>
      %only = it.point %i
      %g = it.gather %A[%i] : <f64, [D, CU]>
      %either = it.union %row, %other
      %both = it.intersect %row, %other
      %sum = it.for %j < %n, %a : <<f64, [D, CU]>, 2> in %row reduction(add) -> f64 {
        %x = it.load %A[%a] : <f64, [D, CU]>, <<f64, [D, CU]>, 2>
        it.yield %x : f64
      }
      %found = it.for %j < %n in %all ordered carry(%seen = %no) until 0 -> i1 {
        %a = it.locate %at[%j < %n] : <<f64, [D, CU]>, 1>
        %has = it.present %a : <<f64, [D, CU]>, 2>
        %guarded = it.when %has, %all
        it.yield %has : i1
      }
      it.for %j < %n, %a : <<f64, [D, CU]>, 2> in %row ordered {
        %x = it.load %A[%a] : <f64, [D, CU]>, <<f64, [D, CU]>, 2>
        %has = it.present %a : <<f64, [D, CU]>, 2>
        it.write workspace %x : f64 at[%i, %j] if %has
        it.yield
      }
      it.drain[%i]
      it.yield
    }
    it.yield
  }
  return
}

rt.kernel @summing(%begin: index, %end: index, %crd: memref<?xi32> {rt.crd = 0}) -> f64
    attributes {label = "scalar"} {
  %zero = arith.constant 0.0 : f64
  rt.return %zero : f64
}

func.func @launches(%A: !csr, %y: !vector, %m: index, %n: index, %zero: f64,
                    %complexes: memref<?xcomplex<f64>>) {
  %reals = rt.as_reals %complexes : memref<?xcomplex<f64>> -> memref<?xf64>
  rt.retain %A : <f64, [D, CU]>
  rt.release %A : <f64, [D, CU]>
  %C = rt.allocate[%m, %n] shares(%A : !ta.tensor<f64, [D, CU]>) : <f64, [D, CU]>
  %w = rt.writable %y : <f64, [D]>
  %same = rt.is_uniform %A : <f64, [D, CU]>
  %mostly = rt.likely %same
  %there = rt.upload %A crd level 1 : <f64, [D, CU]> -> memref<?xi32>
  rt.fetch %A : <f64, [D, CU]>
  rt.grid stores @kernel(%n : index) over %m along %n into(%w : !ta.tensor<f64, [D]>) {cooperates}
  %crd = rt.array %A crd level 1 : <f64, [D, CU]> -> memref<?xi32>
  rt.launch @kernel(%n : index) in_parts_of %m work(%m, %n) writes %w : <f64, [D]>
  %sum = rt.reduce @summing(%crd : memref<?xi32>) in_parts_of %m combiner add : f64
  rt.accumulate @kernel(%n : index) in_parts_of %m into %w combiner add : <f64, [D]>
  %S = rt.assemble @kernel(%n : index) in_parts_of %m sizes[%m, %n]
      fill(%zero : f64) ordered combiner any : <f64, [D, CU]>
  %changed = rt.set_entry %w[%m] = %zero : <f64, [D]>
  %spliced = rt.set_slice %C[%m] = %A lazy : <f64, [D, CU]>
  rt.settle %spliced through %m : <f64, [D, CU]>
  %last = rt.sweep @sweep(%n) : (index) -> f64
  %found = rt.list 0[%m, %n] : memref<?xi32>
  return
}

func.func private @sweep(%n: index) -> f64

rt.kernel @kernel(%begin: index, %end: index, %n: index) attributes {label = "y"} {
  rt.return
}

rt.kernel @part(%begin: index, %end: index, %crd: memref<?xi32> {rt.crd = 0}, %n: index,
                %i: index, %j: index, %x: f64) attributes {label = "C"} {
  %p = rt.seek %j in %crd[%begin to %end] : memref<?xi32>
  %sums = rt.accumulators : memref<?xf64>
  %room:2 = rt.reserve %n : memref<?xi32>, memref<?xf64>
  rt.close_fibre %n beneath[%i]
  %dense:4 = rt.workspace : i1, memref<?xf64>, memref<?xi64>, memref<?xi8>
  rt.workspace_add %x at %j : f64
  rt.drain beneath[%i]
  %replays = rt.in_phase replay
  rt.record[%n] at[%i, %j]
  %tape:2 = rt.tape : memref<?xi32>, memref<?xf64>
  rt.collect %x at[%i, %j] : f64
  %mine:3 = rt.tasks %n
  %instead = rt.task %i
  %lane:3 = rt.lanes across
  %theirs = rt.exchange %x in %i : f64
  rt.barrier
  rt.emit %x at[%i, %j] : f64
  %exists, %table = rt.table 0[%n] : memref<?xi8>
  rt.return
}
