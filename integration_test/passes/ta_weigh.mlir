// A nest is weighed before it runs, unless its tensors' own sizes bound its work.

// RUN: halley-opt --ta-plan --ta-weigh %s | FileCheck %s --implicit-check-not=ta.weigh

!vector = !ta.tensor<f64, [D]>

// CHECK-LABEL: @all_pairs
// CHECK:      ta.weigh {{.*}} "it takes size(i) * size(j) steps
// CHECK-NEXT: ta.nest "y"
func.func @all_pairs(%x: !vector, %n: index) -> !vector {
  %y = ta.compute "y" at [0] fill(0.0 : f64) -> !vector for (%i < %n) {
    %most = ta.reduce max -> <f64> for (%j < %n) {
      %a = ta.access "x" %x[%i] : !vector
      %b = ta.access "x" %x[%j] : !vector
      %c = ta.meet mul %a, %b : <f64>, <f64> -> <f64>
      ta.yield %c : <f64>
    }
    ta.yield %most : <f64>
  }
  return %y : !vector
}

// CHECK-LABEL: @one_pass
// CHECK: ta.nest "y"
func.func @one_pass(%x: !vector, %n: index) -> !vector {
  %y = ta.compute "y" at [0] fill(0.0 : f64) -> !vector for (%i < %n) {
    %a = ta.access "x" %x[%i] : !vector
    %c = ta.meet mul %a, %a : <f64>, <f64> -> <f64>
    ta.yield %c : <f64>
  }
  return %y : !vector
}
