// A pass that lowers one stage to the next refuses IR of any other stage.

// DEFINE: %{refuses} = 2>&1 | FileCheck %s --check-prefix
// RUN: halley-opt --halley-lower=to=planned %s > %t.planned
// RUN: halley-opt --halley-lower=to=trees %s > %t.trees
// RUN: halley-opt --halley-lower=to=owned %s > %t.owned
// RUN: halley-opt --halley-lower=to=loops %s > %t.loops

// RUN: not halley-opt --ta-to-it %s %{refuses}=UNPLANNED
// UNPLANNED: error: 'ta.compute' op must be lowered before stage 'planned'
// RUN: not halley-opt --ta-to-it %t.trees %{refuses}=ALREADY-TREES
// ALREADY-TREES: error: 'it.kernel' op comes too early for stage 'planned'

// RUN: not halley-opt --place-ownership %t.planned %{refuses}=NO-TREES
// NO-TREES: error: 'ta.nest' op must be lowered before stage 'trees'
// A second run would release each tensor twice.
// RUN: not halley-opt --place-ownership %t.owned %{refuses}=ALREADY-OWNED
// ALREADY-OWNED: error: 'rt.allocate' op comes too early for stage 'trees'

// Without a destination, the kernel has nowhere to store.
// RUN: not halley-opt --it-to-loops %t.trees %{refuses}=NOT-OWNED
// NOT-OWNED: error: 'it.kernel' op must be lowered before stage 'owned'
// RUN: not halley-opt --it-to-loops %t.loops %{refuses}=ALREADY-LOOPS
// ALREADY-LOOPS: error: 'rt.array' op comes too early for stage 'owned'

!vector = !ta.tensor<f64, [D]>

func.func @negate(%x: !vector, %n: index) -> !vector {
  %y = ta.compute "y" at [0] fill(0.0 : f64) -> !vector for (%i < %n) {
    %a = ta.access "x" %x[%i] : !vector
    %b = ta.map neg %a : <f64> -> <f64>
    ta.yield %b : <f64>
  }
  return %y : !vector
}
