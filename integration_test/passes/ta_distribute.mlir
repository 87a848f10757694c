// A rank computes its own rows, from its block of the matrix and a halo of the vector.

// RUN: halley-opt --ta-distribute %s | FileCheck %s --implicit-check-not='ta.whole '

!matrix = !ta.tensor<f64, [D, CU]>
!vector = !ta.tensor<f64, [D]>

module attributes {ta.ranks} {
  // CHECK-LABEL: @product(
  // CHECK-SAME:  %[[A:[a-z0-9]*]]: {{.*}}, %[[X:[a-z0-9]*]]: !ta.tensor<f64, [D]>,
  // CHECK:      %{{.*}}, %[[COUNT:.*]], %[[CUT:.*]] = ta.split
  // CHECK-DAG:  %[[BLOCK:.*]] = ta.block %[[A]] level 0 of %[[CUT]]
  // CHECK-DAG:  %[[NEAR:.*]] = ta.halo %[[X]] {{.*}} and %[[BLOCK]] {{.*}} levels [1]
  // CHECK:      %[[Y:.*]] = ta.nest "y" {{.*}} for (%i < %[[COUNT]])
  // CHECK:        ta.access "A" %[[BLOCK]][%i, %j]
  // CHECK:        ta.access "x" %[[NEAR]][%j]
  // CHECK:      ta.own %[[Y]] of %[[CUT]]
  func.func @product(%A: !matrix, %x: !vector, %n: index) -> !vector {
    %y = ta.nest "y" at [0] fill(0.0 : f64) -> !vector for (%i < %n) {
      %sum = ta.reduce add -> <f64> for (%j < %n) {
        %a = ta.access "A" %A[%i, %j] : !matrix
        %b = ta.access "x" %x[%j] : !vector
        %c = ta.meet mul %a, %b : <f64>, <f64> -> <f64>
        ta.yield %c : <f64>
      }
      ta.yield %sum : <f64>
    }
    // CHECK: ta.whole %
    // CHECK: return
    return %y : !vector
  }
}
