// Of two intersected fibres, one gets a table only if it stays the same while the other changes.

// RUN: halley-opt --it-tabulate %s | FileCheck %s --implicit-check-not=tabulated

!csr = !ta.tensor<f64, [D, CU]>
!vector = !ta.tensor<f64, [D]>
!sparse = !ta.tensor<f64, [CU]>

// The table is filled once, before the loop over the rows.
// CHECK-LABEL: @each_row_meets_a_vector
// CHECK: %[[TABLE:.*]] = it.level {{.*}} tabulated : <<f64, [CU]>, 0>
// CHECK: it.for %i
// CHECK:   it.intersect {{.*}}, %[[TABLE]]
func.func @each_row_meets_a_vector(%A: !csr, %s: !sparse, %x: f64, %n: index) {
  %y = it.kernel "y"[%n] fill(0.0 : f64) -> !vector {
    %matrix = it.root %A : !csr
    %vector = it.root %s : !sparse
    %all = it.range
    it.for %i < %n in %all parallel {
      %at = it.locate %matrix[%i < %n] : <!csr, 0>
      %row = it.level %at : <!csr, 1>
      %stored = it.level %vector : <!sparse, 0>
      %both = it.intersect %row, %stored
      %sum = it.for %j < %n, %a : <!csr, 2>, %b : <!sparse, 1> in %both reduction(add) -> f64 {
        it.yield %x : f64
      }
      it.write store %sum : f64 at[%i]
      it.yield
    }
    it.yield
  }
  return
}

// CHECK-LABEL: @each_row_searches_a_vector
// CHECK: %[[TABLE:.*]] = it.level {{.*}} tabulated : <<f64, [CU]>, 0>
// CHECK: it.locate {{.*}} in %[[TABLE]]
func.func @each_row_searches_a_vector(%s: !sparse, %x: f64, %n: index) {
  %y = it.kernel "y"[%n] fill(0.0 : f64) -> !vector {
    %vector = it.root %s : !sparse
    %all = it.range
    it.for %i < %n in %all parallel {
      %sum = it.for %j < %n in %all reduction(add) -> f64 {
        %at = it.locate %vector[%j < %n] : <!sparse, 0>
        %found = it.load %s[%at] : !sparse, <!sparse, 1>
        it.yield %found : f64
      }
      it.write store %sum : f64 at[%i]
      it.yield
    }
    it.yield
  }
  return
}

// CHECK-LABEL: @two_vectors_meet_once
func.func @two_vectors_meet_once(%s: !sparse, %u: !sparse, %x: f64, %n: index) {
  %y = it.kernel ""[] fill(0.0 : f64) -> f64 {
    %first = it.root %s : !sparse
    %second = it.root %u : !sparse
    %left = it.level %first : <!sparse, 0>
    %right = it.level %second : <!sparse, 0>
    %both = it.intersect %left, %right
    %sum = it.for %j < %n, %a : <!sparse, 1>, %b : <!sparse, 1> in %both reduction(add) -> f64 {
      it.yield %x : f64
    }
    it.yield %sum : f64
  }
  return
}
