// A search that only a check uses leaves the loop, under the checks that came before it.

// RUN: halley-opt --ta-hoist-checks %s | FileCheck %s --implicit-check-not=ta.compute

!vector = !ta.tensor<i64, [D]>

// CHECK-LABEL: @same_subscripts
// CHECK:      scf.if %arg3
// CHECK-NEXT:   ta.compute
// CHECK:      scf.for
// CHECK:        ta.check {{.*}} "out of range"
func.func @same_subscripts(%p: !vector, %n: index, %size: i64, %agree: i1) {
  scf.for %t = %n to %n step %n {
    ta.check %agree, "the sizes disagree"
    %most = ta.compute "range check" at [] fill(0 : i64) -> i64 for () {
      %max = ta.reduce max -> <i64> for (%i < %n) {
        %a = ta.access "p" %p[%i] : !vector
        ta.yield %a : <i64>
      }
      ta.yield %max : <i64>
    }
    %fits = arith.cmpi slt, %most, %size : i64
    ta.check %fits, "out of range"
  }
  return
}

// CHECK-LABEL: @changing_subscripts
// CHECK:      scf.for
// CHECK-NEXT:   ta.compute
func.func @changing_subscripts(%first: !vector, %n: index, %size: i64) {
  %last = scf.for %t = %n to %n step %n iter_args(%p = %first) -> !vector {
    %most = ta.compute "range check" at [] fill(0 : i64) -> i64 for () {
      %max = ta.reduce max -> <i64> for (%i < %n) {
        %a = ta.access "p" %p[%i] : !vector
        ta.yield %a : <i64>
      }
      ta.yield %max : <i64>
    }
    %fits = arith.cmpi slt, %most, %size : i64
    ta.check %fits, "out of range"
    %next = ta.set %p[%t] = %size : !vector
    scf.yield %next : !vector
  }
  return
}
