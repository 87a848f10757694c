// A kernel may write only the room that it has reserved, although the buffer that
// holds the room is larger.

// REQUIRES: sanitizers

// RUN: halley-opt %s --lower-to-llvm --reconcile-unrealized-casts > %t
// RUN: sed 's/12345/3/' %t | run-module
// RUN: sed 's/12345/4/' %t | not --crash run-module 2>&1 | FileCheck %s

// CHECK:      AddressSanitizer: use-after-poison
// CHECK-NEXT: WRITE of size 8

func.func @main() {
  %size = arith.constant 100 : index
  %zero = arith.constant 0.0 : f64
  %x = rt.assemble @append() sizes[%size] fill(%zero : f64) ordered combiner add : <f64, [CU]>
  rt.release %x : <f64, [CU]>
  return
}

rt.kernel @append(%begin: index, %end: index) attributes {label = "x"} {
  %count = arith.constant 3 : index
  %at = arith.constant 12345 : index
  %one = arith.constant 1.0 : f64
  %crd, %values = rt.reserve %count : memref<?xi32>, memref<?xf64>
  memref.store %one, %values[%at] : memref<?xf64>
  rt.return
}
