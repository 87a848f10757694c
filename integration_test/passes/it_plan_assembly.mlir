// Each `insert` becomes the cheapest kind of write that its loop order allows.

// RUN: halley-opt --it-plan-assembly %s | FileCheck %s --implicit-check-not=it.write \
// RUN:   --implicit-check-not=prefills --implicit-check-not=it.drain
// RUN: halley-opt --it-plan-assembly=optimize=false %s \
// RUN:   | FileCheck %s --check-prefix=PLAIN --implicit-check-not='{{append|workspace}}'

!csr = !ta.tensor<f64, [D, CU]>
!vector = !ta.tensor<f64, [D]>
!sparse = !ta.tensor<f64, [CU]>

// CHECK-LABEL: @each_place_once
// CHECK: it.write store
func.func @each_place_once(%x: f64, %n: index) {
  %y = it.kernel "y"[%n] fill(0.0 : f64) -> !vector {
    %all = it.range
    it.for %i < %n in %all ordered {
      it.write insert %x : f64 at[%i]
      it.yield
    }
    it.yield
  }
  return
}

// CHECK-LABEL: @each_place_many_times
// CHECK: it.kernel "y"{{.*}} prefills
// CHECK: it.write accumulate
func.func @each_place_many_times(%x: f64, %n: index) {
  %y = it.kernel "y"[%n] fill(0.0 : f64) combiner add -> !vector {
    %all = it.range
    it.for %k < %n in %all ordered {
      it.for %i < %n in %all ordered {
        it.write insert %x : f64 at[%i]
        it.yield
      }
      it.yield
    }
    it.yield
  }
  return
}

// CHECK-LABEL: @in_storage_order
// CHECK: it.write append
// PLAIN-LABEL: @in_storage_order
// PLAIN: it.write collect
func.func @in_storage_order(%x: f64, %n: index) {
  %s = it.kernel "s"[%n] fill(0.0 : f64) -> !sparse {
    %all = it.range
    it.for %i < %n in %all ordered {
      it.write insert %x : f64 at[%i]
      it.yield
    }
    it.yield
  }
  return
}

// The workspace is emptied after the loop over k, once for each row.
// CHECK-LABEL: @last_level_out_of_order
// CHECK:      it.write workspace
// CHECK-COUNT-2: it.yield
// CHECK-NEXT: }
// CHECK-NEXT: it.drain[%i]
// PLAIN-LABEL: @last_level_out_of_order
// PLAIN: it.write collect
func.func @last_level_out_of_order(%x: f64, %n: index) {
  %C = it.kernel "C"[%n, %n] fill(0.0 : f64) combiner add -> !csr {
    %all = it.range
    it.for %i < %n in %all ordered {
      it.for %k < %n in %all ordered {
        it.for %j < %n in %all ordered {
          it.write insert %x : f64 at[%i, %j]
          it.yield
        }
        it.yield
      }
      it.yield
    }
    it.yield
  }
  return
}

// CHECK-LABEL: @rows_out_of_order
// CHECK: it.write collect
// PLAIN-LABEL: @rows_out_of_order
func.func @rows_out_of_order(%x: f64, %n: index) {
  %C = it.kernel "C"[%n, %n] fill(0.0 : f64) -> !csr {
    %all = it.range
    it.for %j < %n in %all ordered {
      it.for %i < %n in %all ordered {
        it.write insert %x : f64 at[%i, %j]
        it.yield
      }
      it.yield
    }
    it.yield
  }
  return
}

// This could be appended, but its kind is already chosen.
// CHECK-LABEL: @already_chosen
// CHECK: it.write collect
func.func @already_chosen(%x: f64, %n: index) {
  %s = it.kernel "s"[%n] fill(0.0 : f64) -> !sparse {
    %all = it.range
    it.for %i < %n in %all ordered {
      it.write collect %x : f64 at[%i]
      it.yield
    }
    it.yield
  }
  return
}
