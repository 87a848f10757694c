// A store goes past the caches only if it fills whole lines of an array that is never read.

// RUN: halley-opt --stream-stores %s | FileCheck %s --implicit-check-not=nontemporal

// Whether the array is large, and the store aligned, shows only at run time.
// CHECK-LABEL: @only_written
// CHECK:      scf.if
// CHECK-NEXT:   vector.store {{.*}}nontemporal = true
// CHECK-NEXT: } else {
// CHECK-NEXT:   vector.store
rt.kernel @only_written(%begin: index, %end: index, %y: memref<?xf64>) attributes {label = "y"} {
  %lanes = arith.constant 8 : index
  %ones = arith.constant dense<1.0> : vector<8xf64>
  scf.for %i = %begin to %end step %lanes {
    vector.store %ones, %y[%i] : memref<?xf64>, vector<8xf64>
  }
  rt.return
}

// CHECK-LABEL: @also_read
rt.kernel @also_read(%begin: index, %end: index, %y: memref<?xf64>) attributes {label = "y"} {
  %lanes = arith.constant 8 : index
  scf.for %i = %begin to %end step %lanes {
    %old = vector.load %y[%i] : memref<?xf64>, vector<8xf64>
    vector.store %old, %y[%i] : memref<?xf64>, vector<8xf64>
  }
  rt.return
}

// CHECK-LABEL: @half_a_line
rt.kernel @half_a_line(%begin: index, %end: index, %y: memref<?xf64>) attributes {label = "y"} {
  %lanes = arith.constant 4 : index
  %ones = arith.constant dense<1.0> : vector<4xf64>
  scf.for %i = %begin to %end step %lanes {
    vector.store %ones, %y[%i] : memref<?xf64>, vector<4xf64>
  }
  rt.return
}
