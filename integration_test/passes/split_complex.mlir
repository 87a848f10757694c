// Loops and selects handle two reals, and memory keeps whole numbers.

// RUN: halley-opt --split-complex --canonicalize %s | FileCheck %s

// CHECK:      scf.for {{.*}} -> (f64, f64)
// CHECK-NEXT:   memref.load {{.*}} : memref<?xcomplex<f64>>
// CHECK-COUNT-2: arith.select {{.*}} : f64
// CHECK:      } {rt.long_sum}
// CHECK-NEXT: %[[WHOLE:.*]] = complex.create
// CHECK-NEXT: rt.return %[[WHOLE]]
rt.kernel @last(%begin: index, %end: index, %z: memref<?xcomplex<f64>>, %x: f64, %takes: i1)
    -> complex<f64> attributes {label = "y"} {
  %one = arith.constant 1 : index
  %start = complex.create %x, %x : complex<f64>
  %last = scf.for %i = %begin to %end step %one iter_args(%old = %start) -> complex<f64> {
    %new = memref.load %z[%i] : memref<?xcomplex<f64>>
    %next = arith.select %takes, %new, %old : complex<f64>
    scf.yield %next : complex<f64>
  } {rt.long_sum}
  rt.return %last : complex<f64>
}
