// An element-wise statement moves into its only user, unless that would add work.

// RUN: halley-opt --ta-fuse %s | FileCheck %s --implicit-check-not=ta.compute

!csr = !ta.tensor<f64, [D, CU]>
!vector = !ta.tensor<f64, [D]>

// CHECK-LABEL: @one_user
// CHECK:      ta.compute "y"
// CHECK-NEXT:   ta.access "x"
// CHECK-NEXT:   ta.map exp
// CHECK-NEXT:   ta.map neg
func.func @one_user(%x: !vector, %n: index) -> !vector {
  %t = ta.compute "t" at [0] fill(0.0 : f64) -> !vector for (%i < %n) {
    %a = ta.access "x" %x[%i] : !vector
    %b = ta.map exp %a : <f64> -> <f64>
    ta.yield %b : <f64>
  }
  %y = ta.compute "y" at [0] fill(0.0 : f64) -> !vector for (%i < %n) {
    %a = ta.access "t" %t[%i] : !vector
    %b = ta.map neg %a : <f64> -> <f64>
    ta.yield %b : <f64>
  }
  return %y : !vector
}

// Fused, exp would run once for each entry of A.
// CHECK-LABEL: @read_many_times
// CHECK: ta.compute "t"
// CHECK: ta.compute "C"
func.func @read_many_times(%A: !csr, %x: !vector, %n: index) -> !csr {
  %t = ta.compute "t" at [0] fill(0.0 : f64) -> !vector for (%i < %n) {
    %a = ta.access "x" %x[%i] : !vector
    %b = ta.map exp %a : <f64> -> <f64>
    ta.yield %b : <f64>
  }
  %C = ta.compute "C" at [0, 1] fill(0.0 : f64) -> !csr for (%i < %n, %j < %n) {
    %a = ta.access "A" %A[%i, %j] : !csr
    %b = ta.access "t" %t[%j] : !vector
    %c = ta.meet mul %a, %b : <f64>, <f64> -> <f64>
    ta.yield %c : <f64>
  }
  return %C : !csr
}

// CHECK-LABEL: @two_users
// CHECK: ta.compute "t"
// CHECK: ta.compute "y"
func.func @two_users(%x: !vector, %n: index) -> (!vector, !vector) {
  %t = ta.compute "t" at [0] fill(0.0 : f64) -> !vector for (%i < %n) {
    %a = ta.access "x" %x[%i] : !vector
    %b = ta.map exp %a : <f64> -> <f64>
    ta.yield %b : <f64>
  }
  %y = ta.compute "y" at [0] fill(0.0 : f64) -> !vector for (%i < %n) {
    %a = ta.access "t" %t[%i] : !vector
    %b = ta.map neg %a : <f64> -> <f64>
    ta.yield %b : <f64>
  }
  return %t, %y : !vector, !vector
}

// CHECK-LABEL: @across_the_clock
// CHECK: ta.compute "t"
// CHECK: ta.time
// CHECK: ta.compute "y"
func.func @across_the_clock(%x: !vector, %n: index) -> !vector {
  %t = ta.compute "t" at [0] fill(0.0 : f64) -> !vector for (%i < %n) {
    %a = ta.access "x" %x[%i] : !vector
    %b = ta.map exp %a : <f64> -> <f64>
    ta.yield %b : <f64>
  }
  %now = ta.time
  %y = ta.compute "y" at [0] fill(0.0 : f64) -> !vector for (%i < %n) {
    %a = ta.access "t" %t[%i] : !vector
    %b = ta.map neg %a : <f64> -> <f64>
    ta.yield %b : <f64>
  }
  return %y : !vector
}

// Fused, the old x would outlive the ta.set, which would then have to copy it.
// CHECK-LABEL: @across_an_update
// CHECK: ta.compute "t"
// CHECK: ta.set
// CHECK: ta.compute "y"
func.func @across_an_update(%x: !vector, %n: index, %at: index, %value: f64) -> !vector {
  %t = ta.compute "t" at [0] fill(0.0 : f64) -> !vector for (%i < %n) {
    %a = ta.access "x" %x[%i] : !vector
    %b = ta.map exp %a : <f64> -> <f64>
    ta.yield %b : <f64>
  }
  %changed = ta.set %x[%at] = %value : !vector
  %y = ta.compute "y" at [0] fill(0.0 : f64) -> !vector for (%i < %n) {
    %a = ta.access "t" %t[%i] : !vector
    %b = ta.access "changed" %changed[%i] : !vector
    %c = ta.join add %a, %b : <f64>
    ta.yield %c : <f64>
  }
  return %y : !vector
}
