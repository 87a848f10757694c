// A result shares an operand's pos and crd arrays only if it is sure to have the same entries.

// RUN: halley-opt --ta-infer-output-domain %s | FileCheck %s --implicit-check-not='shares('
// RUN: halley-opt --ta-infer-output-domain=share=false %s \
// RUN:   | FileCheck %s --check-prefix=PLAIN --implicit-check-not='shares('
// PLAIN-COUNT-3: ta.compute

!csr = !ta.tensor<f64, [D, CU]>
!coo = !ta.tensor<f64, [CN, S]>
!vector = !ta.tensor<f64, [D]>

// CHECK-LABEL: @times_dense
// CHECK: ta.compute "C" {{.*}} shares(%arg0 : {{.*}}sharedLevels = 2
func.func @times_dense(%A: !csr, %x: !vector, %n: index) -> !csr {
  %C = ta.compute "C" at [0, 1] fill(0.0 : f64) -> !csr for (%i < %n, %j < %n) {
    %a = ta.access "A" %A[%i, %j] : !csr
    %b = ta.access "x" %x[%j] : !vector
    %c = ta.meet mul %a, %b : <f64>, <f64> -> <f64>
    ta.yield %c : <f64>
  }
  return %C : !csr
}

// The levels differ, but the entries come in the same order.
// CHECK-LABEL: @into_another_format
// CHECK: ta.compute "C" {{.*}} shares(%arg0 : {{.*}}sharesLeaves
func.func @into_another_format(%A: !csr, %n: index) -> !coo {
  %C = ta.compute "C" at [0, 1] fill(0.0 : f64) -> !coo for (%i < %n, %j < %n) {
    %a = ta.access "A" %A[%i, %j] : !csr
    %b = ta.map neg %a : <f64> -> <f64>
    ta.yield %b : <f64>
  }
  return %C : !coo
}

// Either side may lack an entry that the other has.
// CHECK-LABEL: @times_sparse
// CHECK: ta.compute "C"
func.func @times_sparse(%A: !csr, %B: !csr, %n: index) -> !csr {
  %C = ta.compute "C" at [0, 1] fill(0.0 : f64) -> !csr for (%i < %n, %j < %n) {
    %a = ta.access "A" %A[%i, %j] : !csr
    %b = ta.access "B" %B[%i, %j] : !csr
    %c = ta.meet mul %a, %b : <f64>, <f64> -> <f64>
    ta.yield %c : <f64>
  }
  return %C : !csr
}
