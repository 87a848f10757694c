// A loop is parallel only if each iteration writes to known positions of its own.

// RUN: halley-opt --it-mark-parallel %s | FileCheck %s --implicit-check-not=parallel

!vector = !ta.tensor<f64, [D]>
!sparse = !ta.tensor<f64, [CU]>

// Every k adds to the same places.
// CHECK-LABEL: @accumulates
// CHECK: it.for %k {{.*}} ordered
// CHECK: it.for %i {{.*}} parallel
func.func @accumulates(%x: f64, %n: index) {
  %y = it.kernel "y"[%n] fill(0.0 : f64) combiner add prefills -> !vector {
    %all = it.range
    it.for %k < %n in %all ordered {
      it.for %i < %n in %all ordered {
        it.write accumulate %x : f64 at[%i]
        it.yield
      }
      it.yield
    }
    it.yield
  }
  return
}

// CHECK-LABEL: @appends
// CHECK: it.for %i {{.*}} ordered
func.func @appends(%x: f64, %n: index) {
  %s = it.kernel "s"[%n] fill(0.0 : f64) -> !sparse {
    %all = it.range
    it.for %i < %n in %all ordered {
      it.write append %x : f64 at[%i]
      it.yield
    }
    it.yield
  }
  return
}

// CHECK-LABEL: @carries_a_total
// CHECK: it.for %i {{.*}} ordered carry
func.func @carries_a_total(%x: f64, %n: index) {
  %y = it.kernel "y"[%n] fill(0.0 : f64) -> !vector {
    %all = it.range
    %last = it.for %i < %n in %all ordered carry(%total = %x) -> f64 {
      it.write store %total : f64 at[%i]
      %next = arith.addf %total, %x : f64
      it.yield %next : f64
    }
    it.yield
  }
  return
}

// A scalar's kernel has no write, and this loop has no result either.
// CHECK-LABEL: @reduces_nothing
// CHECK: it.for %i {{.*}} ordered
func.func @reduces_nothing(%x: f64, %n: index) -> f64 {
  %y = it.kernel ""[] fill(0.0 : f64) -> f64 {
    %all = it.range
    it.for %i < %n in %all ordered {
      it.yield
    }
    it.yield %x : f64
  }
  return %y : f64
}
