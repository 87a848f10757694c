// A change in a loop is lazy. What then reads a pos array settles it first.

// RUN: halley-opt --settle-appends %s \
// RUN:   | FileCheck %s --implicit-check-not=rt.settle --implicit-check-not=' lazy'

!csr = !ta.tensor<f64, [D, CU]>

// CHECK-LABEL: @in_a_loop
// CHECK:      %[[LAST:.*]] = scf.for %[[T:[a-z0-9]+]] =
// CHECK-NEXT:   rt.settle %{{.*}} through %[[T]]
// CHECK-NEXT:   %[[NEXT:.*]] = rt.set_entry {{.*}} lazy
// CHECK:        ta.nnz
// CHECK-NEXT:   rt.settle %[[NEXT]] :
// CHECK-NEXT:   ta.print
// CHECK:      rt.settle %[[LAST]] :
func.func @in_a_loop(%first: !csr, %n: index, %x: f64) -> !csr {
  %last = scf.for %t = %n to %n step %n iter_args(%A = %first) -> !csr {
    %next = rt.set_entry %A[%t, %t] = %x : !csr
    %count = ta.nnz %next : !csr
    ta.print %next : !csr
    scf.yield %next : !csr
  }
  return %last : !csr
}

// CHECK-LABEL: @once
func.func @once(%A: !csr, %n: index, %x: f64) -> !csr {
  %next = rt.set_entry %A[%n, %n] = %x : !csr
  return %next : !csr
}
