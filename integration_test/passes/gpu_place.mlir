// A kernel goes to the GPU if threads can share its outer loop.

// RUN: halley-opt --gpu-place %s | FileCheck %s
// RUN: sed 's/attributes {ta.gpu}//' %s | halley-opt --gpu-place | not grep ta.gpu

module attributes {ta.gpu} {
  func.func @sums(%x: f64, %n: index) {
    // CHECK: it.kernel "shared"{{.*}} {ta.gpu}
    %shared = it.kernel "shared"[] fill(0.0 : f64) -> f64 {
      %all = it.range
      %sum = it.for %i < %n in %all reduction(add) -> f64 {
        it.yield %x : f64
      }
      it.yield %sum : f64
    }
    // CHECK: it.kernel "serial"[] fill({{.*}}) -> f64
    %serial = it.kernel "serial"[] fill(0.0 : f64) -> f64 {
      %all = it.range
      %last = it.for %i < %n in %all ordered carry(%before = %x) -> f64 {
        it.yield %before : f64
      }
      it.yield %last : f64
    }
    return
  }
}
