// A loop over entries and slices becomes a function with no launch. One that makes tensors stays.

// RUN: halley-opt --form-sweeps %s | FileCheck %s --implicit-check-not=rt.kernel \
// RUN:   --implicit-check-not=rt.reduce --implicit-check-not=rt.set_entry

!vector = !ta.tensor<f64, [D]>

rt.kernel @square(%begin: index, %end: index, %x: f64) -> f64 attributes {label = "scalar"} {
  %square = arith.mulf %x, %x : f64
  rt.return %square : f64
}

// CHECK-LABEL: @entries
// CHECK-NEXT: rt.sweep @line{{[0-9]+}}.sweep
func.func @entries(%first: !vector, %n: index, %x: f64) -> !vector {
  %last = scf.for %t = %n to %n step %n iter_args(%y = %first) -> !vector {
    %value = rt.reduce @square(%x : f64) combiner any : f64
    %next = rt.set_entry %y[%t] = %value : !vector
    scf.yield %next : !vector
  }
  return %last : !vector
}

// CHECK-LABEL: @tensors
// CHECK-NEXT: scf.for
func.func @tensors(%n: index) {
  scf.for %t = %n to %n step %n {
    %y = rt.allocate[%n] : !vector
    rt.release %y : !vector
  }
  return
}

// CHECK:      func.func private @line{{[0-9]+}}.sweep
// CHECK-NEXT:   rt.writable
// CHECK-NEXT:   scf.for
// CHECK:          arith.mulf
// CHECK:          memref.store
