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
  // expected-error @+1 {{has no outer loop to partition}}
  %0 = it.kernel "y"[%n] fill(0.0 : f64) partitioned -> !ta.tensor<f64, [CU]> {
    it.write insert %x : f64 at[%n]
    it.yield
  }
  return
}

// -----

func.func @f(%n: index) {
  %all = it.range
  // expected-error @+1 {{must be inside a kernel}}
  it.for %i < %n in %all {
    it.yield
  }
  return
}

// -----

func.func @f(%n: index, %x: f64, %top: !it.cursor<<f64, [CU]>, 0>) {
  %0 = it.kernel "y"[%n] fill(0.0 : f64) -> !ta.tensor<f64, [CU]> {
    %stored = it.level %top : !it.cursor<<f64, [CU]>, 0>
    // expected-error @+1 {{needs a cursor for each level of its domain}}
    it.for %i < %n in %stored {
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
    // expected-error @+1 {{has two results if it reduces}}
    %r:2 = it.for %i < %n in %all reduce sub : f64 {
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
    %r:2 = it.for %i < %n in %all reduce add : f64 {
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
    // expected-error @+1 {{must yield a number}}
    %r:2 = it.for %i < %n in %all reduce argmin : i64 {
      it.yield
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
    it.for %j < %n in %all {
      it.for %i < %n in %all {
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
