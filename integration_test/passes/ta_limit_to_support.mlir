// A sum whose terms are 0 wherever a sparse operand is missing is limited to that operand's
// entries, by a `ta.meet first` with it.

// RUN: halley-opt --ta-limit-to-support %s | FileCheck %s --implicit-check-not='ta.meet first'

!sparse = !ta.tensor<f64, [CU]>

// SUM(s[i] > 2)
// CHECK-LABEL: @zero_elsewhere
// CHECK: %[[TEST:.*]] = ta.meet gt
// CHECK: %[[S:.*]] = ta.access "s"
// CHECK: %[[LIMITED:.*]] = ta.meet first %[[TEST]], %[[S]]
// CHECK: ta.yield %[[LIMITED]]
func.func @zero_elsewhere(%s: !sparse, %n: index) -> f64 {
  %zero = arith.constant 0.0 : f64
  %two = arith.constant 2.0 : f64
  %count = ta.compute "" at [] fill(0.0 : f64) -> f64 for () {
    %total = ta.reduce add -> <f64> for (%i < %n) {
      %a = ta.access "s" %s[%i] : !sparse
      %b = ta.full %a, %zero : <f64>
      %c = ta.scalar %two : f64
      %d = ta.meet gt %b, %c : <f64>, <f64> -> <f64>
      ta.yield %d : <f64>
    }
    ta.yield %total : <f64>
  }
  return %count : f64
}

// SUM(s[i] < 2) visits the entries, and counts the other points.
// CHECK-LABEL: @one_elsewhere
// CHECK:      %[[TEST:.*]] = ta.meet lt
// CHECK:      ta.meet first %[[TEST]]
// CHECK:      ta.meet pair
// CHECK:      ta.meet sub
// CHECK:      ta.join add
func.func @one_elsewhere(%s: !sparse, %n: index) -> f64 {
  %zero = arith.constant 0.0 : f64
  %two = arith.constant 2.0 : f64
  %count = ta.compute "" at [] fill(0.0 : f64) -> f64 for () {
    %total = ta.reduce add -> <f64> for (%i < %n) {
      %a = ta.access "s" %s[%i] : !sparse
      %b = ta.full %a, %zero : <f64>
      %c = ta.scalar %two : f64
      %d = ta.meet lt %b, %c : <f64>, <f64> -> <f64>
      ta.yield %d : <f64>
    }
    ta.yield %total : <f64>
  }
  return %count : f64
}
