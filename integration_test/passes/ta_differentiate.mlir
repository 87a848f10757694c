// A ta.grad becomes its region, and then a backward pass.

// RUN: halley-opt --ta-differentiate --canonicalize %s | FileCheck %s --implicit-check-not=ta.grad

!sparse = !ta.tensor<f64, [CU]>

// The gradient is limited to the operand's entries. The slope of exp is its stored result.
// CHECK-LABEL: @statement(
// CHECK-SAME:  %[[X:[^:]*]]:
// CHECK:      %[[Y:.*]] = ta.compute "y"
// CHECK:      ta.compute "dx"
// CHECK-NOT:    ta.map exp
// CHECK:        ta.access "y" %[[Y]]
// CHECK:        ta.access "x" %[[X]]
// CHECK-NEXT:   ta.meet first
func.func @statement(%x: !sparse, %n: index) -> !sparse {
  %value, %dx = ta.grad %x : !sparse -> f64, !sparse {
  ^bb0(%input: !sparse):
    %y = ta.compute "y" at [0] fill(0.0 : f64) -> !sparse for (%i < %n) {
      %entry = ta.access "x" %input[%i] : <f64, [CU]>
      %raised = ta.map exp %entry : <f64> -> <f64>
      ta.yield %raised : <f64>
    }
    %total = ta.compute "" at [] fill(0.0 : f64) -> f64 for () {
      %sum = ta.reduce add -> <f64> for (%i < %n) {
        %entry = ta.access "y" %y[%i] : <f64, [CU]>
        ta.yield %entry : <f64>
      }
      ta.yield %sum : <f64>
    }
    ta.objective %total : f64
  }
  return %dx : !sparse
}

// Each iteration saves what its backward step reads, and then a mark.
// CHECK-LABEL: @loop
// CHECK:      ta.save %c0_i64
// CHECK-NEXT: scf.for {{.*}} iter_args(%[[POWER:[^ ]*]] =
// CHECK:        ta.save %[[POWER]]
// CHECK-NEXT:   ta.save %c1_i64
// CHECK:      scf.while
// CHECK-NEXT:   ta.restore : i64
// CHECK:      do
// CHECK:        ta.restore : f64
func.func @loop(%x: f64, %first: index, %last: index, %step: index) -> f64 {
  %value, %dx = ta.grad %x : f64 -> f64, f64 {
  ^bb0(%input: f64):
    %raised = scf.for %t = %first to %last step %step iter_args(%power = %input) -> f64 {
      %next = arith.mulf %power, %input : f64
      scf.yield %next : f64
    }
    ta.objective %raised : f64
  }
  return %dx : f64
}
