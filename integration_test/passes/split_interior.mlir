// The middle one of three loops has no edge test, even if a loop inside it moves the offset.

// RUN: halley-opt --split-interior %s | FileCheck %s

// CHECK-LABEL: @window
// CHECK:     scf.for {{.*}} = %begin
// CHECK:       arith.cmpi ult
// CHECK:     scf.for
// CHECK:       scf.for
// CHECK-NOT:     arith.cmpi
// CHECK:     {rt.independent}
// CHECK:     scf.for {{.*}} to %end
// CHECK:       arith.cmpi ult
rt.kernel @window(%begin: index, %end: index, %n: index, %width: index, %x: memref<?xf64>,
                  %y: memref<?xf64>) attributes {label = "y"} {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  scf.for %i = %begin to %end step %one {
    scf.for %k = %zero to %width step %one {
      %at = arith.subi %i, %k : index
      %inside = arith.cmpi ult, %at, %n : index
      %safe = arith.select %inside, %at, %zero : index
      %a = memref.load %x[%safe] : memref<?xf64>
      memref.store %a, %y[%i] : memref<?xf64>
    }
  } {rt.independent}
  rt.return
}
