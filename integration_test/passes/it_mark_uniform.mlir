// Only a kernel that may run again gets a form for equal values.

// RUN: halley-opt --it-mark-uniform %s | FileCheck %s
// RUN: sed s/@again/@main/ %s | halley-opt --it-mark-uniform | not grep uniform

!csr = !ta.tensor<f64, [D, CU]>

// CHECK: it.load {{.*}} uniform
func.func @again(%A: !csr, %n: index) {
  %y = it.kernel "y"[%n] fill(0.0 : f64) -> !ta.tensor<f64, [D]> {
    %part = it.part of %n disjoint weights(%A : !csr)
    %top = it.root %A : !csr
    %all = it.range
    it.for %i < %n in %all within %part parallel {
      %at = it.locate %top[%i < %n] : <!csr, 0>
      %row = it.level %at : <!csr, 1>
      %sum = it.for %j < %n, %a : <!csr, 2> in %row reduction(add) -> f64 {
        %x = it.load %A[%a] : !csr, <!csr, 2>
        it.yield %x : f64
      }
      it.write store %sum : f64 at[%i]
      it.yield
    }
    it.yield
  }
  return
}
