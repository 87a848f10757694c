// Two accesses get one number only if their tensors are sure to have equal pos and crd arrays.

// RUN: halley-opt --ta-number-patterns %s | FileCheck %s

!csr = !ta.tensor<f64, [D, CU]>

// C starts with A's pattern, and adding A keeps it in every iteration.
// CHECK-LABEL: @kept_by_a_loop
// CHECK: ta.access "A" {{.*}}{pattern = [[#A:]] :
// CHECK: scf.for
// CHECK:   ta.access "C" {{.*}}{pattern = [[#A]] :
// CHECK:   ta.access "A" {{.*}}{pattern = [[#A]] :
// CHECK: ta.access "last" {{.*}}{pattern = [[#A]] :
// CHECK-NOT: {pattern = [[#A]] :
func.func @kept_by_a_loop(%A: !csr, %B: !csr, %n: index) -> !csr {
  %first = ta.compute "C" at [0, 1] fill(0.0 : f64) -> !csr for (%i < %n, %j < %n) {
    %a = ta.access "A" %A[%i, %j] : !csr
    %b = ta.map neg %a : <f64> -> <f64>
    ta.yield %b : <f64>
  }
  %last = scf.for %t = %n to %n step %n iter_args(%C = %first) -> !csr {
    %next = ta.compute "C" at [0, 1] fill(0.0 : f64) -> !csr for (%i < %n, %j < %n) {
      %c = ta.access "C" %C[%i, %j] : !csr
      %a = ta.access "A" %A[%i, %j] : !csr
      %sum = ta.join add %c, %a : <f64>
      ta.yield %sum : <f64>
    }
    scf.yield %next : !csr
  }
  %D = ta.compute "D" at [0, 1] fill(0.0 : f64) -> !csr for (%i < %n, %j < %n) {
    %c = ta.access "last" %last[%i, %j] : !csr
    %b = ta.access "B" %B[%i, %j] : !csr
    %sum = ta.join add %c, %b : <f64>
    ta.yield %sum : <f64>
  }
  return %D : !csr
}

// From the second iteration on, C has B's pattern.
// CHECK-LABEL: @changed_by_a_loop
// CHECK:     ta.access "A" {{.*}}{pattern = [[#A:]] :
// CHECK-NOT: {pattern = [[#A]] :
// CHECK:     scf.yield
func.func @changed_by_a_loop(%A: !csr, %B: !csr, %n: index) -> !csr {
  %last = scf.for %t = %n to %n step %n iter_args(%C = %A) -> !csr {
    %D = ta.compute "D" at [0, 1] fill(0.0 : f64) -> !csr for (%i < %n, %j < %n) {
      %a = ta.access "A" %A[%i, %j] : !csr
      %c = ta.access "C" %C[%i, %j] : !csr
      %sum = ta.join add %a, %c : <f64>
      ta.yield %sum : <f64>
    }
    ta.print %D : !csr
    scf.yield %B : !csr
  }
  return %last : !csr
}
