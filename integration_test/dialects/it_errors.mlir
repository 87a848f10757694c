// Each rule of the it dialect's verifiers rejects IR that breaks it.

// RUN: halley-opt %s -split-input-file -verify-diagnostics

// expected-error @+1 {{a cursor cannot be deeper than its tensor's rank}}
func.func private @f(!it.cursor<<f64, [CU]>, 2>)

// -----

func.func @f(%n: index, %x: f64) {
  // expected-error @+1 {{must yield nothing}}
  %0 = it.kernel "y"[%n] fill(0.0 : f64) -> !ta.tensor<f64, [CU]> {
    it.write insert %x : f64 at[%n]
    it.yield %x : f64
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{must yield 'f64'}}
  %0 = it.kernel "y"[] fill(0.0 : f64) -> f64 {
    it.yield
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  // expected-error @+1 {{needs one it.write for a tensor}}
  %0 = it.kernel "y"[%n] fill(0.0 : f64) -> !ta.tensor<f64, [CU]> {
    it.write insert %x : f64 at[%n]
    it.write insert %x : f64 at[%n]
    it.yield
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  // expected-error @+1 {{needs a size for each dimension}}
  %0 = it.kernel "y"[%n, %n] fill(0.0 : f64) -> !ta.tensor<f64, [CU]> {
    it.write insert %x : f64 at[%n]
    it.yield
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  // expected-error @+1 {{needs a tensor to share levels with}}
  %0 = it.kernel "y"[%n] fill(0.0 : f64) {sharedLevels = 1} -> !ta.tensor<f64, [CU]> {
    it.write insert %x : f64 at[%n]
    it.yield
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  // expected-error @+1 {{can have one it.part, with one use}}
  %0 = it.kernel "y"[%n] fill(0.0 : f64) -> !ta.tensor<f64, [CU]> {
    %unused = it.part of %n sort
    it.write insert %x : f64 at[%n]
    it.yield
  }
  return
}

// -----

func.func @f(%n: index) {
  %all = it.range
  // expected-error @+1 {{must be inside a kernel}}
  it.for %i < %n in %all ordered {
    it.yield
  }
  return
}

// -----

func.func @f(%n: index, %x: f64, %top: !it.cursor<<f64, [CU]>, 0>) {
  %0 = it.kernel "y"[%n] fill(0.0 : f64) -> !ta.tensor<f64, [CU]> {
    %stored = it.level %top : !it.cursor<<f64, [CU]>, 0>
    // expected-error @+1 {{needs a cursor for each level of its domain}}
    it.for %i < %n in %stored ordered {
      it.yield
    }
    it.write insert %x : f64 at[%n]
    it.yield
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  %0 = it.kernel "y"[%n] fill(0.0 : f64) -> !ta.tensor<f64, [CU]> {
    %all = it.range
    // expected-error @+1 {{needs combiners that fold from an identity}}
    %r = it.for %i < %n in %all reduction(sub) -> f64 {
      it.yield %x : f64
    }
    it.write insert %x : f64 at[%n]
    it.yield
  }
  return
}

// -----

func.func @f(%n: index, %x: f64, %w: i64) {
  %0 = it.kernel "y"[%n] fill(0.0 : f64) -> !ta.tensor<f64, [CU]> {
    %all = it.range
    // expected-error @+1 {{must yield 'f64'}}
    %r = it.for %i < %n in %all reduction(add) -> f64 {
      it.yield %w : i64
    }
    it.write insert %x : f64 at[%n]
    it.yield
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  %0 = it.kernel "y"[%n] fill(0.0 : f64) -> !ta.tensor<f64, [CU]> {
    %all = it.range
    // expected-error @+1 {{must yield 'f64', 'i64'}}
    %r:2 = it.for %i < %n in %all reduction(min, max) -> f64, i64 {
      it.yield %x : f64
    }
    it.write insert %x : f64 at[%n]
    it.yield
  }
  return
}

// -----

func.func @f(%leaf: !it.cursor<<f64, [CU]>, 1>) {
  // expected-error @+1 {{has no level to descend to}}
  %0 = it.level %leaf : !it.cursor<<f64, [CU]>, 1>
  return
}

// -----

func.func @f(%n: index, %A: !ta.tensor<f64, [D, CU]>) {
  %0 = it.root %A : !ta.tensor<f64, [D, CU]>
  %1 = it.span %0[<%n] : <<f64, [D, CU]>, 0>
  // expected-error @+1 {{cannot search several fibres at once}}
  %2 = it.locate %1[%n < %n] : !it.cursor<<f64, [D, CU]>, 1>
  return
}

// -----

func.func @f(%v: !ta.tensor<f64, [D]>) {
  %0 = it.root %v : !ta.tensor<f64, [D]>
  // expected-error @+1 {{needs a level that stores its coordinates}}
  %1 = it.level %0 : <<f64, [D]>, 0>
  return
}

// -----

func.func @f(%s: !ta.tensor<f64, [CU]>, %top: !it.cursor<<f64, [CU]>, 0>) {
  // expected-error @+1 {{needs a cursor beneath all of the tensor's levels}}
  %0 = it.load %s[%top] : !ta.tensor<f64, [CU]>, !it.cursor<<f64, [CU]>, 0>
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  %0 = it.kernel "y"[%n] fill(0.0 : f64) -> !ta.tensor<f64, [CU]> {
    // expected-error @+1 {{does not match the levels of its kernel's result}}
    it.write insert %x : f64 at[%n, %n]
    it.yield
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  %0 = it.kernel "y"[%n] fill(0.0 : f64) -> !ta.tensor<f64, [CU]> {
    it.write insert %x : f64 at[%n]
    // expected-error @+1 {{does not match the levels of its kernel's result}}
    it.drain[%n]
    it.yield
  }
  return
}

// -----

func.func @f(%n: index, %x: f64, %s: !ta.tensor<f64, [CU]>) {
  %0 = it.kernel "y"[%n] fill(0.0 : f64) shares(%s : !ta.tensor<f64, [CU]>) {sharedLevels = 1} -> !ta.tensor<f64, [CU]> {
    // expected-error @+1 {{appends to a level that is shared or dense}}
    it.write append %x : f64 at[%n]
    it.yield
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  %0 = it.kernel "y"[%n] fill(0.0 : f64) -> !ta.tensor<f64, [CU]> {
    // expected-error @+1 {{has no position in a level that is assembled}}
    it.write store %x : f64 at[%n]
    it.yield
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  %0 = it.kernel "y"[%n] fill(0.0 : f64) -> !ta.tensor<f64, [D]> {
    // expected-error @+1 {{needs its kernel to have a combiner}}
    it.write accumulate %x : f64 at[%n]
    it.yield
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  %0 = it.kernel "y"[%n, %n] fill(0.0 : f64) -> !ta.tensor<f64, [D, CU]> {
    %all = it.range
    it.for %j < %n in %all ordered {
      it.for %i < %n in %all ordered {
        // expected-error @+1 {{appends out of order}}
        it.write append %x : f64 at[%i, %j]
        it.yield
      }
      it.yield
    }
    it.yield
  }
  return
}

// -----

func.func @f(%at: !it.cursor<<f64, [CU, CU]>, 2>) {
  // expected-error @+1 {{needs a level with the cursor's own positions}}
  %0 = it.coordinate %at level 0 : <<f64, [CU, CU]>, 2>
  return
}

// -----

func.func @f(%unknown: !it.domain) {
  // expected-error @+1 {{each domain is the result of an op}}
  %0 = it.union %unknown, %unknown
  return
}

// -----

func.func @f(%x: f64) {
  // expected-error @+1 {{needs a fill of its result's element type}}
  %0 = it.kernel ""[] fill(0 : i32) -> f64 {
    it.yield %x : f64
  }
  return
}

// -----

func.func @f(%n: index, %x: f64, %s: !ta.tensor<f64, [CU]>) {
  // expected-error @+1 {{can only update a dense tensor of its result's type}}
  %0 = it.kernel "y"[%n] fill(0.0 : f64) into(%s : !ta.tensor<f64, [CU]>) -> !ta.tensor<f64, [CU]> {
    it.write insert %x : f64 at[%n]
    it.yield
  }
  return
}

// -----

func.func @f(%n: index, %x: f64, %d: !ta.tensor<f32, [D]>) {
  // expected-error @+1 {{can only have a destination of its result's type}}
  %0 = it.kernel "y"[%n] fill(0.0 : f64) destination(%d : !ta.tensor<f32, [D]>)
      -> !ta.tensor<f64, [D]> {
    it.write store %x : f64 at[%n]
    it.yield
  }
  return
}

// -----

func.func @f(%n: index, %x: f64, %d: !ta.tensor<f64, [CU]>) {
  // expected-error @+1 {{can only have a destination of its result's type, to store to}}
  %0 = it.kernel "y"[%n] fill(0.0 : f64) destination(%d : !ta.tensor<f64, [CU]>)
      -> !ta.tensor<f64, [CU]> {
    it.write collect %x : f64 at[%n]
    it.yield
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  // expected-error @+1 {{can have one it.part}}
  %0 = it.kernel ""[] fill(0.0 : f64) -> f64 {
    %first = it.part of %n fold
    %second = it.part of %n fold
    %all = it.range
    %total = it.for %i < %n in %all within %first reduction(add) -> f64 {
      %inner = it.for %j < %n in %all within %second reduction(add) -> f64 {
        it.yield %x : f64
      }
      it.yield %inner : f64
    }
    it.yield %total : f64
  }
  return
}

// -----

// Only scalars are folded.
func.func @f(%n: index, %x: f64) {
  // expected-error @+1 {{a combination that suits its result}}
  %0 = it.kernel "y"[%n] fill(0.0 : f64) -> !ta.tensor<f64, [D]> {
    %part = it.part of %n fold
    %all = it.range
    it.for %i < %n in %all within %part ordered {
      it.write store %x : f64 at[%i]
      it.yield
    }
    it.yield
  }
  return
}

// -----

// An appended entry has no place of its own.
func.func @f(%n: index, %x: f64) {
  // expected-error @+1 {{a combination that suits its result}}
  %0 = it.kernel "y"[%n] fill(0.0 : f64) -> !ta.tensor<f64, [CU]> {
    %part = it.part of %n disjoint
    %all = it.range
    it.for %i < %n in %all within %part ordered {
      it.write append %x : f64 at[%i]
      it.yield
    }
    it.yield
  }
  return
}

// -----

// A store cannot be folded with another part's.
func.func @f(%n: index, %x: f64) {
  // expected-error @+1 {{a combination that suits its result}}
  %0 = it.kernel "y"[%n] fill(0.0 : f64) -> !ta.tensor<f64, [D]> {
    %part = it.part of %n accumulate
    %all = it.range
    it.for %i < %n in %all within %part ordered {
      it.write store %x : f64 at[%i]
      it.yield
    }
    it.yield
  }
  return
}

// -----

// Collected entries are in no order.
func.func @f(%n: index, %x: f64) {
  // expected-error @+1 {{a combination that suits its result}}
  %0 = it.kernel "y"[%n] fill(0.0 : f64) -> !ta.tensor<f64, [CU]> {
    %part = it.part of %n concatenate
    %all = it.range
    it.for %i < %n in %all within %part ordered {
      it.write collect %x : f64 at[%i]
      it.yield
    }
    it.yield
  }
  return
}

// -----

// Values at known positions are not sorted.
func.func @f(%n: index, %x: f64) {
  // expected-error @+1 {{a combination that suits its result}}
  %0 = it.kernel "y"[%n] fill(0.0 : f64) -> !ta.tensor<f64, [D]> {
    %part = it.part of %n sort
    %all = it.range
    it.for %i < %n in %all within %part ordered {
      it.write store %x : f64 at[%i]
      it.yield
    }
    it.yield
  }
  return
}

// -----

// A part would not know what the part before it carries.
func.func @f(%n: index, %x: f64) {
  // expected-error @+1 {{a combination that suits its result}}
  %0 = it.kernel "y"[%n] fill(0.0 : f64) -> !ta.tensor<f64, [D]> {
    %part = it.part of %n disjoint
    %all = it.range
    %last = it.for %i < %n in %all within %part ordered carry(%total = %x) -> f64 {
      it.write store %total : f64 at[%i]
      it.yield %total : f64
    }
    it.yield
  }
  return
}

// -----

// The parts are cut before the kernel runs, so it cannot compute their extent.
func.func @f(%n: index, %x: f64) {
  // expected-error @+1 {{can have one it.part}}
  %0 = it.kernel ""[] fill(0.0 : f64) -> f64 {
    %twice = arith.addi %n, %n : index
    %part = it.part of %twice fold
    %all = it.range
    %total = it.for %i < %twice in %all within %part reduction(add) -> f64 {
      it.yield %x : f64
    }
    it.yield %total : f64
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{expects parent op 'it.kernel'}}
  %part = it.part of %n fold
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  %0 = it.kernel ""[] fill(0.0 : f64) -> f64 {
    %all = it.range
    // expected-error @+1 {{has a result for each combiner of a reduction, or for each value}}
    %r:2 = it.for %i < %n in %all reduction(add) -> f64, f64 {
      it.yield %x, %x : f64, f64
    }
    it.yield %x : f64
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  %0 = it.kernel ""[] fill(0.0 : f64) -> f64 {
    %all = it.range
    // expected-error @+1 {{has a result for each combiner of a reduction, or for each value}}
    %r = it.for %i < %n in %all ordered -> f64 {
      it.yield %x : f64
    }
    it.yield %x : f64
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  %0 = it.kernel ""[] fill(0.0 : f64) -> f64 {
    %all = it.range
    // expected-error @+1 {{has a result for each combiner of a reduction, or for each value}}
    %r = it.for %i < %n in %all parallel carry(%total = %x) -> f64 {
      it.yield %total : f64
    }
    it.yield %x : f64
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  %0 = it.kernel ""[] fill(0.0 : f64) -> f64 {
    %all = it.range
    // expected-error @+1 {{can only stop on an i1 that it carries}}
    %r = it.for %i < %n in %all ordered carry(%total = %x) until 0 -> f64 {
      it.yield %total : f64
    }
    it.yield %x : f64
  }
  return
}

// -----

func.func @f(%n: index, %x: f64, %no: i1) {
  %0 = it.kernel ""[] fill(0.0 : f64) -> f64 {
    %all = it.range
    // expected-error @+1 {{can only stop on an i1 that it carries}}
    %r = it.for %i < %n in %all ordered carry(%seen = %no) until 1 -> i1 {
      it.yield %seen : i1
    }
    it.yield %x : f64
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  %0 = it.kernel "y"[%n] fill(0.0 : f64) -> !ta.tensor<f64, [D]> {
    %all = it.range
    // expected-error @+1 {{cannot write if it reduces or stops early}}
    %r = it.for %i < %n in %all reduction(add) -> f64 {
      it.write store %x : f64 at[%i]
      it.yield %x : f64
    }
    it.yield
  }
  return
}

// -----

func.func @f(%n: index, %x: f64, %no: i1) {
  %0 = it.kernel "y"[%n] fill(0.0 : f64) -> !ta.tensor<f64, [D]> {
    %all = it.range
    // expected-error @+1 {{cannot write if it reduces or stops early}}
    %r = it.for %i < %n in %all ordered carry(%seen = %no) until 0 -> i1 {
      it.write store %x : f64 at[%i]
      it.yield %seen : i1
    }
    it.yield
  }
  return
}

// -----

func.func @f(%n: index, %x: f64, %wanted: i1) {
  %0 = it.kernel "y"[%n] fill(0.0 : f64) -> !ta.tensor<f64, [D]> {
    scf.if %wanted {
      // expected-error @+1 {{must be directly in a loop or a kernel}}
      it.write store %x : f64 at[%n]
    }
    it.yield
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  %0 = it.kernel "y"[%n] fill(0.0 : f64) -> !ta.tensor<f64, [CU]> {
    it.write insert %x : f64 at[%n]
    // expected-error @+1 {{has no workspace to empty}}
    it.drain[]
    it.yield
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  %0 = it.kernel "y"[%n] fill(0.0 : f64) combiner add -> !ta.tensor<f64, [CU]> {
    // expected-error @+1 {{needs an it.drain for its workspace}}
    it.write workspace %x : f64 at[%n]
    it.yield
  }
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  %0 = it.kernel "y"[%n] fill(0.0 : f64) -> !ta.tensor<f64, [CU]> {
    // expected-error @+1 {{needs a value of its result's element type}}
    it.write insert %x : f32 at[%n]
    it.yield
  }
  return
}

// -----

func.func @f(%n: index, %x: f64, %holds: i1) {
  %0 = it.kernel "y"[] fill(0.0 : f64) -> f64 {
    %all = it.range
    // expected-error @+1 {{fold from an identity of their type}}
    %any = it.for %i < %n in %all reduction(max) -> i1 {
      it.yield %holds : i1
    }
    it.yield %x : f64
  }
  return
}
