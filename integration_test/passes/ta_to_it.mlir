// The sparse levels that a loop can follow drive it, and all other levels are looked up.

// RUN: halley-opt --ta-to-it %s | FileCheck %s --implicit-check-not=ta.nest

!csr = !ta.tensor<f64, [D, CU]>
!csc = !ta.tensor<f64, [D, CU], [1, 0]>
!matrix = !ta.tensor<f64, [D, D]>
!vector = !ta.tensor<f64, [D]>
!sparse = !ta.tensor<f64, [CU]>

// CHECK-LABEL: @product
// CHECK: it.kernel "y"
// CHECK: %[[BOTH:.*]] = it.intersect
// CHECK: it.for %i {{.*}} in %[[BOTH]] ordered
// CHECK:   it.locate {{.*}} : <<f64, [D]>, 0>
// CHECK:   it.write insert {{.*}} at[%i]{{$}}
func.func @product(%s: !sparse, %u: !sparse, %x: !vector, %n: index) -> !sparse {
  %y = ta.nest "y" at [0] fill(0.0 : f64) -> !sparse for (%i < %n) {
    %a = ta.access "s" %s[%i] : !sparse
    %b = ta.access "u" %u[%i] : !sparse
    %c = ta.access "x" %x[%i] : !vector
    %ab = ta.meet mul %a, %b : <f64>, <f64> -> <f64>
    %abc = ta.meet mul %ab, %c : <f64>, <f64> -> <f64>
    ta.yield %abc : <f64>
  }
  return %y : !sparse
}

// CHECK-LABEL: @sum
// CHECK: %[[EITHER:.*]] = it.union
// CHECK: it.for %i {{.*}} in %[[EITHER]] ordered
// CHECK:   it.present
func.func @sum(%s: !sparse, %u: !sparse, %n: index) -> !sparse {
  %y = ta.nest "y" at [0] fill(0.0 : f64) -> !sparse for (%i < %n) {
    %a = ta.access "s" %s[%i] : !sparse
    %b = ta.access "u" %u[%i] : !sparse
    %c = ta.join add %a, %b : <f64>
    ta.yield %c : <f64>
  }
  return %y : !sparse
}

// j covers its whole range only where s has an entry.
// CHECK-LABEL: @broadcast
// CHECK: it.for %i {{.*}} ordered {
// CHECK:   %[[HAS:.*]] = it.present
// CHECK:   it.when %[[HAS]],
// CHECK:   it.for %j
func.func @broadcast(%s: !sparse, %u: !sparse, %n: index) -> !csr {
  %C = ta.nest "C" at [0, 1] fill(0.0 : f64) -> !csr for (%i < %n, %j < %n) {
    %a = ta.access "s" %s[%i] : !sparse
    %b = ta.access "u" %u[%j] : !sparse
    %c = ta.join add %a, %b : <f64>
    ta.yield %c : <f64>
  }
  return %C : !csr
}

// CHECK-LABEL: @maximum
// CHECK: it.for %i {{.*}} reduction(max
func.func @maximum(%x: !vector, %n: index) -> f64 {
  %y = ta.nest "" at [] fill(0.0 : f64) -> f64 for () {
    %greatest = ta.reduce max -> <f64> for (%i < %n) {
      %a = ta.access "x" %x[%i] : !vector
      ta.yield %a : <f64>
    }
    ta.yield %greatest : <f64>
  }
  return %y : f64
}

// The loops go by rows and K is stored by columns, so K drives nothing and is searched.
// CHECK-LABEL: @against_the_storage
// CHECK-NOT: it.level
// CHECK:     it.locate {{.*}}[%i<{{.*}}] : <<f64, [D, CU], [1, 0]>, 1>
// CHECK-NOT: it.level
func.func @against_the_storage(%K: !csc, %n: index) -> !matrix {
  %C = ta.nest "C" at [0, 1] fill(0.0 : f64) -> !matrix for (%i < %n, %j < %n) {
    %a = ta.access "K" %K[%i, %j] : !csc
    ta.yield %a : <f64>
  }
  return %C : !matrix
}
