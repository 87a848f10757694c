// Lanes go across a dense loop, and along the fibre inside it.

// RUN: halley-opt --gpu-map-threads %s | halley-opt | FileCheck %s

!csr = !ta.tensor<f64, [D, CU]>

// CHECK: it.for %i {{.*}} on tasks
// CHECK:   it.for %r {{.*}} on across
// CHECK:     it.for %j {{.*}} on along
func.func @rows(%A: !csr, %x: f64, %n: index) {
  %Y = it.kernel "Y"[%n, %n] fill(0.0 : f64) {ta.gpu} -> !ta.tensor<f64, [D, D]> {
    %top = it.root %A : !csr
    %all = it.range
    it.for %i < %n in %all parallel {
      %at = it.locate %top[%i < %n] : <!csr, 0>
      it.for %r < %n in %all parallel {
        %row = it.level %at : <!csr, 1>
        %sum = it.for %j < %n, %a : <!csr, 2> in %row reduction(add) -> f64 {
          it.yield %x : f64
        }
        it.write store %sum : f64 at[%i, %r]
        it.yield
      }
      it.yield
    }
    it.yield
  }
  return
}
