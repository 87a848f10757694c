// Each rule for statements and their expressions rejects IR that breaks it.

// RUN: halley-opt %s -split-input-file -verify-diagnostics

func.func @f(%n: index, %x: f64) {
  // expected-error @+1 {{needs an index for each dimension of its result}}
  %0 = ta.compute "y" at [0] fill(0.0 : f64) -> !ta.tensor<f64, [D, D]> for (%i < %n) {
    %a = ta.scalar %x : f64
    ta.yield %a : <f64>
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  // expected-error @+1 {{puts its result at an index that it does not bind}}
  %0 = ta.compute "y" at [1] fill(0.0 : f64) -> !ta.tensor<f64, [D]> for (%i < %n) {
    %a = ta.scalar %x : f64
    ta.yield %a : <f64>
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  // expected-error @+1 {{needs a combiner if entries meet, and only then}}
  %0 = ta.nest "y" at [0] fill(0.0 : f64) -> !ta.tensor<f64, [D]> for (%i < %n, %j < %n) {
    %a = ta.scalar %x : f64
    ta.yield %a : <f64>
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  // expected-error @+1 {{needs a fill of its result's element type}}
  %0 = ta.compute "y" at [0] fill(0 : i32) -> !ta.tensor<f64, [D]> for (%i < %n) {
    %a = ta.scalar %x : f64
    ta.yield %a : <f64>
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  // expected-error @+1 {{must yield its result's element type}}
  %0 = ta.compute "y" at [0] fill(0 : i32) -> !ta.tensor<i32, [D]> for (%i < %n) {
    %a = ta.scalar %x : f64
    ta.yield %a : <f64>
  }
  return
}

// -----

func.func @f(%n: index, %x: f64, %s: !ta.tensor<f64, [CU]>) {
  // expected-error @+1 {{can only update a dense tensor of its result's type}}
  %0 = ta.compute "y" at [0] fill(0.0 : f64) combiner add into(%s : !ta.tensor<f64, [CU]>) -> !ta.tensor<f64, [CU]> for (%i < %n) {
    %a = ta.scalar %x : f64
    ta.yield %a : <f64>
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  // expected-error @+1 {{does not say whose arrays it shares}}
  %0 = ta.compute "y" at [0] fill(0.0 : f64) {sharedLevels = 1} -> !ta.tensor<f64, [CU]> for (%i < %n) {
    %a = ta.scalar %x : f64
    ta.yield %a : <f64>
  }
  return
}

// -----

func.func @f(%n: index, %x: f64, %A: !ta.tensor<f64, [D, CU]>) {
  // expected-error @+1 {{shares levels of other kinds than its result's}}
  %0 = ta.compute "y" at [0] fill(0.0 : f64) shares(%A : !ta.tensor<f64, [D, CU]>) {sharedLevels = 1} -> !ta.tensor<f64, [CU]> for (%i < %n) {
    %a = ta.scalar %x : f64
    ta.yield %a : <f64>
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  // expected-error @+1 {{must end in ta.yield}}
  %0 = ta.compute "y" at [0] fill(0.0 : f64) -> !ta.tensor<f64, [D]> for (%i < %n) {
    %a = ta.scalar %x : f64
    llvm.unreachable
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  %0 = ta.compute "y" at [0] fill(0.0 : f64) -> !ta.tensor<f64, [D]> for (%i < %n) {
    %a = ta.scalar %x : f64
    // expected-error @+1 {{needs a size and a name for each index}}
    %r = "ta.reduce"(%n) <{op = 0 : i32, indexNames = []}> ({
      ^bb0(%k: index):
      ta.yield %a : <f64>
    }) : (index) -> !ta.entry<f64>
    ta.yield %a : <f64>
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  %0 = ta.compute "y" at [0] fill(0.0 : f64) -> !ta.tensor<f64, [D]> for (%i < %n) {
    %a = ta.scalar %x : f64
    // expected-error @+1 {{is not part of a tensor expression}}
    %b = arith.addf %x, %x : f64
    ta.yield %a : <f64>
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  %0 = ta.compute "y" at [0] fill(0.0 : f64) -> !ta.tensor<f64, [D]> for (%i < %n) {
    %a = ta.scalar %x : f64
    // expected-error @+1 {{has a size that depends on an index}}
    %r = ta.reduce add -> <f64> for (%k < %i) {
      ta.yield %a : <f64>
    }
    ta.yield %a : <f64>
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  %0 = ta.compute "y" at [0] fill(0.0 : f64) -> !ta.tensor<f64, [D]> for (%i < %n) {
    %a = ta.scalar %x : f64
    // expected-error @+1 {{needs an operator that reduces, and an index}}
    %r = ta.reduce sub -> <f64> for (%k < %n) {
      ta.yield %a : <f64>
    }
    ta.yield %a : <f64>
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  %0 = ta.compute "y" at [0] fill(0.0 : f64) -> !ta.tensor<f64, [D]> for (%i < %n) {
    %a = ta.scalar %x : f64
    // expected-error @+1 {{must keep its entries' type}}
    %r = ta.reduce add -> <f32> for (%k < %n) {
      ta.yield %a : <f64>
    }
    ta.yield %a : <f64>
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  %0 = ta.compute "y" at [0] fill(0.0 : f64) -> !ta.tensor<f64, [D]> for (%i < %n) {
    %a = ta.scalar %x : f64
    // expected-error @+1 {{gives the coordinate of one index, as an i64}}
    %r = ta.reduce argmax -> <i64> for (%k < %n, %l < %n) {
      ta.yield %a : <f64>
    }
    ta.yield %a : <f64>
  }
  return
}

// -----

func.func @f(%n: index, %x: f64, %A: !ta.tensor<f64, [D, CU]>) {
  %0 = ta.compute "y" at [0] fill(0.0 : f64) -> !ta.tensor<f64, [D]> for (%i < %n) {
    %a = ta.scalar %x : f64
    // expected-error @+1 {{it has a subscript for each dimension}}
    %b = ta.access "A" %A[%i] : !ta.tensor<f64, [D, CU]>
    ta.yield %a : <f64>
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  %0 = ta.compute "y" at [0] fill(0.0 : f64) -> !ta.tensor<f64, [D]> for (%i < %n) {
    %a = ta.scalar %x : f64
    // expected-error @+1 {{gives an enclosing index's coordinate}}
    %b = ta.coordinate %n : <i64>
    ta.yield %a : <f64>
  }
  return
}

// -----

func.func @f(%n: index, %x: f64, %w: i64) {
  %0 = ta.compute "y" at [0] fill(0.0 : f64) -> !ta.tensor<f64, [D]> for (%i < %n) {
    %a = ta.scalar %x : f64
    // expected-error @+1 {{gives an f64 for each point of enclosing indices}}
    %b = ta.random %w[%i] : <f32>
    ta.yield %a : <f64>
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  %0 = ta.compute "y" at [0] fill(0.0 : f64) -> !ta.tensor<f64, [D]> for (%i < %n) {
    %a = ta.scalar %x : f64
    // expected-error @+1 {{needs a unary operator}}
    %b = ta.map add %a : <f64> -> <f64>
    ta.yield %a : <f64>
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  %0 = ta.compute "y" at [0] fill(0.0 : f64) -> !ta.tensor<f64, [D]> for (%i < %n) {
    %a = ta.scalar %x : f64
    // expected-error @+1 {{changes the type without a cast}}
    %b = ta.map neg %a : <f64> -> <f32>
    ta.yield %a : <f64>
  }
  return
}

// -----

func.func @f(%n: index, %x: f64, %w: i64) {
  %0 = ta.compute "y" at [0] fill(0.0 : f64) -> !ta.tensor<f64, [D]> for (%i < %n) {
    %a = ta.scalar %x : f64
    %b = ta.scalar %w : i64
    // expected-error @+1 {{applies an operator on reals to integers}}
    %c = ta.map exp %b : <i64> -> <i64>
    ta.yield %a : <f64>
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  %0 = ta.compute "y" at [0] fill(0.0 : f64) -> !ta.tensor<f64, [D]> for (%i < %n) {
    %a = ta.scalar %x : f64
    // expected-error @+1 {{needs a binary operator}}
    %b = ta.meet exp %a, %a : <f64>, <f64> -> <f64>
    ta.yield %a : <f64>
  }
  return
}

// -----

func.func @f(%n: index, %x: f64, %w: i64) {
  %0 = ta.compute "y" at [0] fill(0.0 : f64) -> !ta.tensor<f64, [D]> for (%i < %n) {
    %a = ta.scalar %x : f64
    %b = ta.scalar %w : i64
    // expected-error @+1 {{mixes types without a cast}}
    %c = ta.meet mul %a, %b : <f64>, <i64> -> <f64>
    ta.yield %a : <f64>
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  %0 = ta.compute "y" at [0] fill(0.0 : f64) -> !ta.tensor<f64, [D]> for (%i < %n) {
    %a = ta.scalar %x : f64
    // expected-error @+1 {{needs a binary operator}}
    %b = ta.join neg %a, %a : <f64>
    ta.yield %a : <f64>
  }
  return
}

// -----

func.func @f(%x: f64) {
  // expected-error @+1 {{expects parent op to be one of}}
  %a = ta.scalar %x : f64
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  // expected-error @+1 {{has an index that its result lacks; use ta.reduce}}
  %0 = ta.compute "y" at [0] fill(0.0 : f64) combiner add -> !ta.tensor<f64, [D]>
      for (%i < %n, %j < %n) {
    %a = ta.scalar %x : f64
    ta.yield %a : <f64>
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  // expected-error @+1 {{has an index that its result lacks; use ta.reduce}}
  %0 = ta.nest "" at [] fill(0.0 : f64) combiner add -> f64 for (%i < %n) {
    %a = ta.scalar %x : f64
    ta.yield %a : <f64>
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  // expected-error @+1 {{needs a combiner if entries meet, and only then}}
  %0 = ta.nest "y" at [0] fill(0.0 : f64) combiner add -> !ta.tensor<f64, [D]> for (%i < %n) {
    %a = ta.scalar %x : f64
    ta.yield %a : <f64>
  }
  return
}

// -----

func.func @f(%n: index, %x: f64, %y: !ta.tensor<f64, [D]>) {
  // expected-error @+1 {{needs a combiner if entries meet, and only then}}
  %0 = ta.compute "y" at [0] fill(0.0 : f64) into(%y : !ta.tensor<f64, [D]>)
      -> !ta.tensor<f64, [D]> for (%i < %n) {
    %a = ta.scalar %x : f64
    ta.yield %a : <f64>
  }
  return
}

// -----

func.func @f(%n: index, %x: f64) {
  // expected-error @+1 {{cannot combine entries by that operator}}
  %0 = ta.nest "y" at [0] fill(0.0 : f64) combiner sub -> !ta.tensor<f64, [D]>
      for (%i < %n, %j < %n) {
    %a = ta.scalar %x : f64
    ta.yield %a : <f64>
  }
  return
}

// -----

func.func @f(%n: index, %x: f64, %y: !ta.tensor<f64, [D]>) {
  // expected-error @+1 {{cannot combine entries by that operator}}
  %0 = ta.compute "y" at [0] fill(0.0 : f64) combiner exp into(%y : !ta.tensor<f64, [D]>)
      -> !ta.tensor<f64, [D]> for (%i < %n) {
    %a = ta.scalar %x : f64
    ta.yield %a : <f64>
  }
  return
}

// -----

func.func @f(%n: index, %x: f64, %s: !ta.tensor<f64, [CU], i64>) {
  // expected-error @+1 {{shares arrays of another width than its result's}}
  %0 = ta.compute "y" at [0] fill(0.0 : f64) shares(%s : !ta.tensor<f64, [CU], i64>)
      {sharedLevels = 1} -> !ta.tensor<f64, [CU]> for (%i < %n) {
    %a = ta.scalar %x : f64
    ta.yield %a : <f64>
  }
  return
}

// -----

func.func @f(%n: index, %x: f64, %A: !ta.tensor<f64, [D, CU]>) {
  // expected-error @+1 {{must walk the levels that it shares first, in order}}
  %0 = ta.nest "C" at [1, 0] fill(0.0 : f64) shares(%A : !ta.tensor<f64, [D, CU]>)
      {sharedLevels = 2} -> !ta.tensor<f64, [D, CU]> for (%j < %n, %i < %n) {
    %a = ta.scalar %x : f64
    ta.yield %a : <f64>
  }
  return
}
