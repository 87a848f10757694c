// A nest that only moves entries, or that multiplies large dense matrices, goes to the runtime.

// RUN: halley-opt --ta-use-services %s | FileCheck %s --implicit-check-not=ta.nest \
// RUN:   --implicit-check-not=ta.convert --implicit-check-not=ta.contract

!csr = !ta.tensor<f64, [D, CU]>
!matrix = !ta.tensor<f64, [D, D]>

// CHECK-LABEL: @transpose
// CHECK: ta.convert "B" = "A" %arg0 [1, 0]
func.func @transpose(%A: !csr, %n: index) -> !csr {
  %B = ta.nest "B" at [1, 0] fill(0.0 : f64) -> !csr for (%i < %n, %j < %n) {
    %a = ta.access "A" %A[%i, %j] : !csr
    ta.yield %a : <f64>
  }
  return %B : !csr
}

// CHECK-LABEL: @dense_product
// CHECK: ta.contract "C" %arg0, %arg1
func.func @dense_product(%A: !matrix, %B: !matrix, %n: index) -> !matrix {
  %C = ta.nest "C" at [0, 1] fill(0.0 : f64) -> !matrix for (%i < %n, %j < %n) {
    %total = ta.reduce add -> <f64> for (%k < %n) {
      %a = ta.access "A" %A[%i, %k] : !matrix
      %b = ta.access "B" %B[%k, %j] : !matrix
      %c = ta.meet mul %a, %b : <f64>, <f64> -> <f64>
      ta.yield %c : <f64>
    }
    ta.yield %total : <f64>
  }
  return %C : !matrix
}

// BLAS only adds up products.
// CHECK-LABEL: @least_product
// CHECK: ta.nest "C"
func.func @least_product(%A: !matrix, %B: !matrix, %n: index) -> !matrix {
  %C = ta.nest "C" at [0, 1] fill(0.0 : f64) -> !matrix for (%i < %n, %j < %n) {
    %least = ta.reduce min -> <f64> for (%k < %n) {
      %a = ta.access "A" %A[%i, %k] : !matrix
      %b = ta.access "B" %B[%k, %j] : !matrix
      %c = ta.meet mul %a, %b : <f64>, <f64> -> <f64>
      ta.yield %c : <f64>
    }
    ta.yield %least : <f64>
  }
  return %C : !matrix
}
