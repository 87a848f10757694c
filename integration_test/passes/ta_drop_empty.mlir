// A scatter into a tensor that is known to be empty is no union.

// RUN: halley-opt --ta-drop-empty %s | FileCheck %s

!sparse = !ta.tensor<f64, [CU]>

// CHECK-LABEL: @cleared_and_not
// CHECK:     ta.empty
// CHECK:     ta.compute "first"
// CHECK-NOT:   ta.join
// CHECK:     ta.compute "second"
// CHECK:       ta.join
func.func @cleared_and_not(%n: index, %place: i64, %x: f64) -> !sparse {
  %zero = arith.constant 0.0 : f64
  %cleared = ta.compute "s" at [0] fill(0.0 : f64) -> !sparse for (%i < %n) {
    %a = ta.scalar %zero : f64
    %b = ta.nonzero %a : <f64>
    ta.yield %b : <f64>
  }
  %first = ta.compute "first" at [0] fill(0.0 : f64) -> !sparse for (%i < %n) {
    %old = ta.access "s" %cleared[%i] : !sparse
    %at = ta.scalar %place : i64
    %on = ta.match %i = %at
    %value = ta.scalar %x : f64
    %sent = ta.meet first %value, %on : <f64>, <i64> -> <f64>
    %new = ta.join add %old, %sent : <f64>
    ta.yield %new : <f64>
  }
  %second = ta.compute "second" at [0] fill(0.0 : f64) -> !sparse for (%i < %n) {
    %old = ta.access "s" %first[%i] : !sparse
    %at = ta.scalar %place : i64
    %on = ta.match %i = %at
    %value = ta.scalar %x : f64
    %sent = ta.meet first %value, %on : <f64>, <i64> -> <f64>
    %new = ta.join add %old, %sent : <f64>
    ta.yield %new : <f64>
  }
  return %second : !sparse
}
