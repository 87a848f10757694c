// A float result that may get very many terms in one place is summed in double, then rounded.

// RUN: halley-opt --ta-widen-sums %s | FileCheck %s --implicit-check-not=ta.nest

!matrix = !ta.tensor<f32, [D, CU]>
!vector = !ta.tensor<f32, [D]>

// CHECK-LABEL: @any_number_of_rows
// CHECK:      %[[TOTALS:.*]] = ta.nest "y" {{.*}} combiner add -> !ta.tensor<f64, [D]>
// CHECK:        ta.map cast {{.*}} : <f32> -> <f64>
// CHECK:      ta.nest "y" {{.*}} -> !ta.tensor<f32, [D]>
// CHECK-NEXT:   ta.access "y" %[[TOTALS]][
// CHECK-NEXT:   ta.map cast {{.*}} : <f64> -> <f32>
func.func @any_number_of_rows(%A: !matrix, %n: index) -> !vector {
  %y = ta.nest "y" at [1] fill(0.0 : f32) combiner add -> !vector for (%i < %n, %j < %n) {
    %a = ta.access "A" %A[%i, %j] : !matrix
    ta.yield %a : <f32>
  }
  return %y : !vector
}

// CHECK-LABEL: @four_rows
// CHECK: ta.nest "y" {{.*}} combiner add -> !ta.tensor<f32, [D]>
func.func @four_rows(%A: !matrix, %n: index) -> !vector {
  %m = arith.constant 4 : index
  %y = ta.nest "y" at [1] fill(0.0 : f32) combiner add -> !vector for (%i < %m, %j < %n) {
    %a = ta.access "A" %A[%i, %j] : !matrix
    ta.yield %a : <f32>
  }
  return %y : !vector
}

// A maximum rounds nothing.
// CHECK-LABEL: @maximum
// CHECK: ta.nest "y" {{.*}} combiner max -> !ta.tensor<f32, [D]>
func.func @maximum(%A: !matrix, %n: index) -> !vector {
  %y = ta.nest "y" at [1] fill(0.0 : f32) combiner max -> !vector for (%i < %n, %j < %n) {
    %a = ta.access "A" %A[%i, %j] : !matrix
    ta.yield %a : <f32>
  }
  return %y : !vector
}
