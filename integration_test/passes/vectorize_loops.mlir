// A loop runs on vectors only if it is marked as independent.

// RUN: halley-opt --vectorize-loops %s | FileCheck %s

// CHECK-LABEL: @any_length
// CHECK: arith.mulf {{.*}} : vector<{{[0-9]+}}xf64>
// CHECK: vector.store
// The remainder.
// CHECK: scf.for {{.*}} to %end
// CHECK: memref.store
rt.kernel @any_length(%begin: index, %end: index, %x: memref<?xf64>, %y: memref<?xf64>)
    attributes {label = "y"} {
  %one = arith.constant 1 : index
  scf.for %i = %begin to %end step %one {
    %a = memref.load %x[%i] : memref<?xf64>
    %b = arith.mulf %a, %a : f64
    memref.store %b, %y[%i] : memref<?xf64>
  } {rt.independent}
  rt.return
}

// CHECK-LABEL: @not_independent
// CHECK-NOT: vector
rt.kernel @not_independent(%begin: index, %end: index, %x: memref<?xf64>)
    attributes {label = "y"} {
  %one = arith.constant 1 : index
  scf.for %i = %begin to %end step %one {
    %a = memref.load %x[%i] : memref<?xf64>
    %next = arith.addi %i, %one : index
    memref.store %a, %x[%next] : memref<?xf64>
  }
  rt.return
}
