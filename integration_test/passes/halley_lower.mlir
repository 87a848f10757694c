// The pipeline runs from the stage that the module is at to the one that is asked for.

// RUN: halley-opt --halley-lower=to=planned %s | FileCheck %s --check-prefix=PLANNED
// PLANNED: ta.nest "y"
// RUN: halley-opt --halley-lower=to=trees %s > %t.trees
// RUN: FileCheck %s --check-prefix=TREES --implicit-check-not=rt. < %t.trees
// TREES: it.part
// RUN: halley-opt --halley-lower=to=owned %s | FileCheck %s --check-prefix=OWNED
// OWNED: it.kernel "y"{{.*}} destination(
// RUN: halley-opt --halley-lower=to=loops %s > %t.loops
// RUN: FileCheck %s --check-prefix=LOOPS --implicit-check-not=vector. < %t.loops
// LOOPS: rt.kernel
// RUN: halley-opt --halley-lower=to=vectors %s | FileCheck %s --check-prefix=VECTORS
// VECTORS: vector.store
// RUN: halley-opt --halley-lower %s | FileCheck %s --check-prefix=LLVM
// LLVM: llvm.call @halley_launch(

// RUN: halley-opt --halley-lower='to=vectors optimize=false' %s \
// RUN:   | FileCheck %s --check-prefix=LOOPS --implicit-check-not='{{vector\.|in_parts_of}}'

// No stage runs twice.
// RUN: halley-opt --halley-lower=to=trees %t.trees | diff %t.trees -
// RUN: halley-opt --halley-lower=to=loops %t.loops | diff %t.loops -

// RUN: not halley-opt --halley-lower=to=soon %s 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: 'soon' is not a stage

!vector = !ta.tensor<f64, [D]>

func.func @negate(%x: !vector, %n: index) -> !vector {
  %y = ta.compute "y" at [0] fill(0.0 : f64) -> !vector for (%i < %n) {
    %a = ta.access "x" %x[%i] : !vector
    %b = ta.map neg %a : <f64> -> <f64>
    ta.yield %b : <f64>
  }
  return %y : !vector
}
