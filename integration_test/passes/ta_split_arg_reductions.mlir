// ARGMAX over a contracted index becomes a MAX and then a MIN of coordinates. Over one operand's
// index it is cheap as it is.

// RUN: halley-opt --ta-split-arg-reductions %s | FileCheck %s

!csr = !ta.tensor<f64, [D, CU]>

// CHECK-LABEL: @contracted
// CHECK:     %[[BEST:.*]] = ta.compute "W#best"
// CHECK:       ta.reduce max
// CHECK:     ta.compute "W"
// CHECK-NOT:   argmax
// CHECK:       ta.reduce min
// CHECK:         ta.access "W#best" %[[BEST]]
func.func @contracted(%A: !csr, %n: index) -> !ta.tensor<i64, [D, CU]> {
  %W = ta.compute "W" at [0, 1] fill(0 : i64) -> !ta.tensor<i64, [D, CU]> for (%i < %n, %j < %n) {
    %where = ta.reduce argmax -> <i64> for (%k < %n) {
      %a = ta.access "A" %A[%i, %k] : !csr
      %b = ta.access "A" %A[%k, %j] : !csr
      %c = ta.meet mul %a, %b : <f64>, <f64> -> <f64>
      ta.yield %c : <f64>
    }
    ta.yield %where : <i64>
  }
  return %W : !ta.tensor<i64, [D, CU]>
}

// CHECK-LABEL: @one_operand
// CHECK-NOT: best
// CHECK:     ta.reduce argmax
func.func @one_operand(%A: !csr, %n: index) -> !ta.tensor<i64, [CU]> {
  %w = ta.compute "w" at [0] fill(0 : i64) -> !ta.tensor<i64, [CU]> for (%i < %n) {
    %where = ta.reduce argmax -> <i64> for (%k < %n) {
      %a = ta.access "A" %A[%i, %k] : !csr
      ta.yield %a : <f64>
    }
    ta.yield %where : <i64>
  }
  return %w : !ta.tensor<i64, [CU]>
}
