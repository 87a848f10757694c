// A loop over rows and the loop over each row's entries become one, unless the body needs a
// row's number and the entries do not store it.

// RUN: halley-opt --it-flatten %s | FileCheck %s --implicit-check-not=it.for \
// RUN:   --implicit-check-not=it.span

!csr = !ta.tensor<f64, [D, CU]>
!coo = !ta.tensor<f64, [CN, S]>

// CHECK-LABEL: @same_pattern
// CHECK:      %[[ROWS:.*]] = it.span
// CHECK:      %[[ENTRIES:.*]] = it.level %[[ROWS]]
// CHECK-NEXT: it.for %j {{.*}} in %[[ENTRIES]] parallel
func.func @same_pattern(%A: !csr, %n: index) {
  %C = it.kernel "C"[%n, %n] fill(0.0 : f64) shares(%A : !csr) {sharedLevels = 2} -> !csr {
    %top = it.root %A : !csr
    %all = it.range
    it.for %i < %n in %all parallel {
      %at = it.locate %top[%i < %n] : <!csr, 0>
      %row = it.level %at : <!csr, 1>
      it.for %j < %n, %a : <!csr, 2> in %row parallel {
        %x = it.load %A[%a] : !csr, <!csr, 2>
        it.write store %x : f64 at[%i, %j] near %a : !it.cursor<!csr, 2>
        it.yield
      }
      it.yield
    }
    it.yield
  }
  return
}

// CHECK-LABEL: @needs_the_row
// CHECK: it.for %i
// CHECK: it.for %j
func.func @needs_the_row(%A: !csr, %n: index) {
  %y = it.kernel ""[] fill(0 : i64) -> i64 {
    %top = it.root %A : !csr
    %all = it.range
    %total = it.for %i < %n in %all reduction(add) -> i64 {
      %at = it.locate %top[%i < %n] : <!csr, 0>
      %row = it.level %at : <!csr, 1>
      %sum = it.for %j < %n, %a : <!csr, 2> in %row reduction(add) -> i64 {
        %number = arith.index_cast %i : index to i64
        it.yield %number : i64
      }
      it.yield %sum : i64
    }
    it.yield %total : i64
  }
  return
}

// CHECK-LABEL: @each_entry_stores_its_row
// CHECK:      it.span
// CHECK:      it.for %j {{.*}} reduction(add)
// CHECK-NEXT:   %[[ROW:.*]] = it.coordinate %at level 0
// CHECK-NEXT:   arith.index_cast %[[ROW]]
func.func @each_entry_stores_its_row(%A: !coo, %n: index) {
  %y = it.kernel ""[] fill(0 : i64) -> i64 {
    %top = it.root %A : !coo
    %rows = it.level %top : <!coo, 0>
    %total = it.for %i < %n, %at : <!coo, 1> in %rows reduction(add) -> i64 {
      %row = it.level %at : <!coo, 1>
      %sum = it.for %j < %n, %a : <!coo, 2> in %row reduction(add) -> i64 {
        %number = arith.index_cast %i : index to i64
        it.yield %number : i64
      }
      it.yield %sum : i64
    }
    it.yield %total : i64
  }
  return
}
