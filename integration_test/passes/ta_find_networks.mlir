// A product whose best order depends on sizes goes to the runtime. One with an order that suits
// all sizes does not.

// RUN: halley-opt --ta-find-networks %s | FileCheck %s

!matrix = !ta.tensor<f64, [D, D]>
!vector = !ta.tensor<f64, [D]>

// CHECK-LABEL: @three_matrices
// CHECK:      %[[Y:.*]] = ta.network ["A", "B", "C"]
// CHECK-SAME:   [0, 1, 1, 2, 2, 3, 0, 3] written [0, 1, 3, 2]
// CHECK:      return %[[Y]]
func.func @three_matrices(%A: !matrix, %B: !matrix, %C: !matrix, %n: index) -> !matrix {
  %Y = ta.compute "Y" at [0, 1] fill(0.0 : f64) -> !matrix for (%i < %n, %l < %n) {
    %total = ta.reduce add -> <f64> for (%j < %n, %k < %n) {
      %a = ta.access "A" %A[%i, %j] : !matrix
      %b = ta.access "B" %B[%j, %k] : !matrix
      %c = ta.access "C" %C[%k, %l] : !matrix
      %ab = ta.meet mul %a, %b : <f64>, <f64> -> <f64>
      %abc = ta.meet mul %ab, %c : <f64>, <f64> -> <f64>
      ta.yield %abc : <f64>
    }
    ta.yield %total : <f64>
  }
  return %Y : !matrix
}

// CHECK-LABEL: @ends_in_a_vector
// CHECK-NOT: ta.network
func.func @ends_in_a_vector(%A: !matrix, %B: !matrix, %x: !vector, %n: index) -> !vector {
  %y = ta.compute "y" at [0] fill(0.0 : f64) -> !vector for (%i < %n) {
    %total = ta.reduce add -> <f64> for (%j < %n, %k < %n) {
      %a = ta.access "A" %A[%i, %j] : !matrix
      %b = ta.access "B" %B[%j, %k] : !matrix
      %c = ta.access "x" %x[%k] : !vector
      %ab = ta.meet mul %a, %b : <f64>, <f64> -> <f64>
      %abc = ta.meet mul %ab, %c : <f64>, <f64> -> <f64>
      ta.yield %abc : <f64>
    }
    ta.yield %total : <f64>
  }
  return %y : !vector
}
