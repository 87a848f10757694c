// In `dense op sparse`, the dense side becomes the starting value if the operator leaves it
// alone where the sparse side is missing.

// RUN: halley-opt --ta-update-in-place %s | FileCheck %s --implicit-check-not='into('

!vector = !ta.tensor<f64, [D]>
!sparse = !ta.tensor<f64, [CU]>

// CHECK-LABEL: @sum
// CHECK:      ta.compute "y" {{.*}} combiner add into(%arg0 :
// CHECK-NEXT:   ta.access "s"
// CHECK-NEXT:   ta.yield
func.func @sum(%x: !vector, %s: !sparse, %n: index) -> !vector {
  %y = ta.compute "y" at [0] fill(0.0 : f64) -> !vector for (%i < %n) {
    %a = ta.access "x" %x[%i] : !vector
    %b = ta.access "s" %s[%i] : !sparse
    %c = ta.join add %a, %b : <f64>
    ta.yield %c : <f64>
  }
  return %y : !vector
}

// Here a missing entry counts as 0, so any value of x may change.
// CHECK-LABEL: @minimum_with_zeros
// CHECK: ta.join min
func.func @minimum_with_zeros(%x: !vector, %s: !sparse, %n: index) -> !vector {
  %y = ta.compute "y" at [0] fill(0.0 : f64) -> !vector for (%i < %n) {
    %a = ta.access "x" %x[%i] : !vector
    %b = ta.access "s" %s[%i] : !sparse
    %c = ta.join min %a, %b zero_filled : <f64>
    ta.yield %c : <f64>
  }
  return %y : !vector
}
