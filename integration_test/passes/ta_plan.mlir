// Each ta.compute becomes a ta.nest whose loops follow its sparse operands' storage. An operand
// is copied only if no order can follow it.

// RUN: halley-opt --ta-plan %s \
// RUN:   | FileCheck %s --implicit-check-not=ta.compute --implicit-check-not=ta.nest

!csr = !ta.tensor<f64, [D, CU]>
!csc = !ta.tensor<f64, [D, CU], [1, 0]>
!vector = !ta.tensor<f64, [D]>

// Gustavson's order: rows times rows, with no dot product for each (i, j).
// CHECK-LABEL: @sparse_product
// CHECK:     ta.nest "C" at [0, 2] {{.*}} combiner add {{.*}} for (%i < {{.*}}, %k < {{.*}}, %j <
// CHECK-NOT: ta.reduce
func.func @sparse_product(%A: !csr, %B: !csr, %n: index) -> !csr {
  %C = ta.compute "C" at [0, 1] fill(0.0 : f64) -> !csr for (%i < %n, %j < %n) {
    %total = ta.reduce add -> <f64> for (%k < %n) {
      %a = ta.access "A" %A[%i, %k] : !csr
      %b = ta.access "B" %B[%k, %j] : !csr
      %c = ta.meet mul %a, %b : <f64>, <f64> -> <f64>
      ta.yield %c : <f64>
    }
    ta.yield %total : <f64>
  }
  return %C : !csr
}

// CHECK-LABEL: @rows_plus_columns
// CHECK: %[[COPY:.*]] = ta.nest "K'" {{.*}} -> !ta.tensor<f64, [D, CU]> for
// CHECK: ta.nest "C"
// CHECK:   ta.access "K'" %[[COPY]][
func.func @rows_plus_columns(%A: !csr, %K: !csc, %n: index) -> !csr {
  %C = ta.compute "C" at [0, 1] fill(0.0 : f64) -> !csr for (%i < %n, %j < %n) {
    %a = ta.access "A" %A[%i, %j] : !csr
    %b = ta.access "K" %K[%i, %j] : !csc
    %c = ta.join add %a, %b : <f64>
    ta.yield %c : <f64>
  }
  return %C : !csr
}

// A nest keeps its order, even a poor one.
// CHECK-LABEL: @already_planned
// CHECK: ta.nest "y" {{.*}} for (%j < {{.*}}, %i <
func.func @already_planned(%A: !csr, %n: index) -> !vector {
  %y = ta.nest "y" at [1] fill(0.0 : f64) combiner add -> !vector for (%j < %n, %i < %n) {
    %a = ta.access "A" %A[%i, %j] : !csr
    ta.yield %a : <f64>
  }
  return %y : !vector
}
