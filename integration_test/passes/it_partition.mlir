// A kernel gets an it.part that says how the results of its outer loop's parts are combined,
// unless they cannot be.

// RUN: halley-opt --it-partition %s | FileCheck %s --implicit-check-not=it.part

!csr = !ta.tensor<f64, [D, CU]>
!vector = !ta.tensor<f64, [D]>
!sparse = !ta.tensor<f64, [CU]>

// CHECK-LABEL: @column_sums
// CHECK: %[[PART:.*]] = it.part of %arg1 accumulate weights(%arg0 :
// CHECK: it.for %i {{.*}} within %[[PART]]
func.func @column_sums(%A: !csr, %n: index) {
  %y = it.kernel "y"[%n] fill(0.0 : f64) combiner add prefills -> !vector {
    %top = it.root %A : !csr
    %all = it.range
    it.for %i < %n in %all ordered {
      %at = it.locate %top[%i < %n] : <!csr, 0>
      %row = it.level %at : <!csr, 1>
      it.for %j < %n, %a : <!csr, 2> in %row parallel {
        %x = it.load %A[%a] : !csr, <!csr, 2>
        it.write accumulate %x : f64 at[%j]
        it.yield
      }
      it.yield
    }
    it.yield
  }
  return
}

// CHECK-LABEL: @by_kind_of_result
// CHECK: it.part of %arg1 disjoint work(%arg1)
// CHECK: it.part of %arg1 concatenate
// CHECK: it.part of %arg1 sort
// CHECK: it.part of %arg1 fold
func.func @by_kind_of_result(%x: f64, %n: index) {
  %all = it.range
  %stored = it.kernel "stored"[%n] fill(0.0 : f64) -> !vector {
    it.for %i < %n in %all parallel {
      it.write store %x : f64 at[%i]
      it.yield
    }
    it.yield
  }
  %appended = it.kernel "appended"[%n] fill(0.0 : f64) -> !sparse {
    it.for %i < %n in %all ordered {
      it.write append %x : f64 at[%i]
      it.yield
    }
    it.yield
  }
  %collected = it.kernel "collected"[%n] fill(0.0 : f64) -> !sparse {
    it.for %i < %n in %all ordered {
      it.write collect %x : f64 at[%i]
      it.yield
    }
    it.yield
  }
  %summed = it.kernel "summed"[] fill(0.0 : f64) -> f64 {
    %total = it.for %i < %n in %all reduction(add) -> f64 {
      it.yield %x : f64
    }
    it.yield %total : f64
  }
  return
}

// A part would not know the total of the parts before it.
// CHECK-LABEL: @carries_a_total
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
