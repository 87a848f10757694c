// Each distinct index tree becomes one rt.kernel over plain arrays, and is launched.

// RUN: halley-opt --it-to-loops %s | FileCheck %s --implicit-check-not=rt.kernel \
// RUN:   --implicit-check-not='{{ it\.[a-z]}}'

!wide = !ta.tensor<f64, [CU], i64>
!csr = !ta.tensor<f64, [D, CU]>
!vector = !ta.tensor<f64, [D]>

// Trees that differ only in their operands share a kernel.
// CHECK-LABEL: func.func @same_tree_twice
// CHECK: rt.reduce @[[SUM:[^(]*]](
// CHECK: rt.reduce @[[SUM]](
func.func @same_tree_twice(%s: !wide, %u: !wide, %n: index) -> (f64, f64) {
  %first = it.kernel ""[] fill(0.0 : f64) -> f64 {
    %top = it.root %s : !wide
    %stored = it.level %top : <!wide, 0>
    %sum = it.for %i < %n, %a : <!wide, 1> in %stored reduction(add) -> f64 {
      %x = it.load %s[%a] : !wide, <!wide, 1>
      it.yield %x : f64
    }
    it.yield %sum : f64
  }
  %second = it.kernel ""[] fill(0.0 : f64) -> f64 {
    %top = it.root %u : !wide
    %stored = it.level %top : <!wide, 0>
    %sum = it.for %i < %n, %a : <!wide, 1> in %stored reduction(add) -> f64 {
      %x = it.load %u[%a] : !wide, <!wide, 1>
      it.yield %x : f64
    }
    it.yield %sum : f64
  }
  return %first, %second : f64, f64
}

// CHECK-LABEL: func.func @destination
// CHECK: %[[NEW:.*]] = rt.allocate
// CHECK: rt.launch @[[STORE:[^(]*]]({{.*}} writes %[[NEW]] :
// CHECK: return %[[NEW]]
func.func @destination(%x: f64, %n: index) -> !vector {
  %new = rt.allocate[%n] : !vector
  %y = it.kernel "y"[%n] fill(0.0 : f64) destination(%new : !vector) -> !vector {
    %all = it.range
    it.for %i < %n in %all parallel {
      it.write store %x : f64 at[%i]
      it.yield
    }
    it.yield
  }
  return %y : !vector
}

// CHECK-LABEL: func.func @workspace
// CHECK: rt.assemble @[[ROWS:[^(]*]](
func.func @workspace(%x: f64, %n: index) -> !csr {
  %C = it.kernel "C"[%n, %n] fill(0.0 : f64) combiner add -> !csr {
    %all = it.range
    it.for %i < %n in %all ordered {
      it.for %j < %n in %all ordered {
        it.write workspace %x : f64 at[%i, %j]
        it.yield
      }
      it.drain[%i]
      it.yield
    }
    it.yield
  }
  return %C : !csr
}

// A scalar without loops is not worth a kernel.
// CHECK-LABEL: func.func @no_loops
// CHECK-NEXT: %[[TWICE:.*]] = arith.addf
// CHECK-NEXT: return %[[TWICE]]
func.func @no_loops(%x: f64) -> f64 {
  %y = it.kernel ""[] fill(0.0 : f64) -> f64 {
    %twice = arith.addf %x, %x : f64
    it.yield %twice : f64
  }
  return %y : f64
}

// The index arrays have the width that the tensor's type says.
// CHECK: rt.kernel @[[SUM]]({{.*}}%pos: memref<?xi64>
// CHECK:   scf.for

// CHECK: rt.kernel @[[STORE]](
// CHECK:   memref.store
// CHECK:   rt.independent

// CHECK: rt.kernel @[[ROWS]](
// CHECK:   rt.workspace :
// CHECK:   rt.drain
