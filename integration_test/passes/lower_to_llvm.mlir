// An op on a tensor becomes a call of the runtime, or only loads if it reads the tensor's handle.

// RUN: halley-opt --lower-to-llvm %s \
// RUN:   | FileCheck %s --implicit-check-not='{{ (ta|rt|arith|memref|func)\.[a-z]}}'

// CHECK-LABEL: llvm.func {{.*}}calls(
// CHECK: %[[X:.*]] = llvm.call @halley_allocate({{.*}} -> !llvm.ptr
// CHECK: llvm.call @halley_release({{.*}}%[[X]])
func.func @calls(%n: index) {
  %x = rt.allocate[%n] : <f64, [D]>
  rt.release %x : <f64, [D]>
  return
}

// CHECK-LABEL: llvm.func {{.*}}only_loads(
// CHECK-NOT: llvm.call
// CHECK:     llvm.load
// CHECK-NOT: llvm.call
// CHECK:     llvm.return
func.func @only_loads(%A: !ta.tensor<f64, [D, CU]>) -> i64 {
  %columns = ta.dim %A, 1 : <f64, [D, CU]>
  %number = arith.index_cast %columns : index to i64
  return %number : i64
}

// The search is the one for the array's width.
// CHECK-LABEL: llvm.func {{.*}}searches(
// CHECK: llvm.call @halley_seek32(
// CHECK: llvm.call @halley_seek64(
rt.kernel @searches(%begin: index, %end: index, %narrow: memref<?xi32>, %wide: memref<?xi64>)
    attributes {label = "y"} {
  %p = rt.seek %end in %narrow[%begin to %end] : memref<?xi32>
  %q = rt.seek %end in %wide[%begin to %end] : memref<?xi64>
  rt.return
}
