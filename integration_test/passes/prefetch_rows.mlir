// A dense row that a coordinate picks is prefetched into L2, from a coordinate further on.

// RUN: halley-opt --prefetch-rows %s | FileCheck %s --implicit-check-not=memref.prefetch

// CHECK-LABEL: @gathers_rows
// CHECK-SAME: %[[U:[a-z_0-9]+]]: memref<?xf64>
// CHECK:      scf.for %[[P:.*]] = %begin to %end
// CHECK:        scf.if
// CHECK:          arith.addi %[[P]], %c32
// CHECK:          memref.load %crd[
// CHECK:          memref.prefetch %[[U]][{{.*}} locality<2>
// CHECK:        vector.load %[[U]][
rt.kernel @gathers_rows(%begin: index, %end: index, %crd: memref<?xi32> {rt.crd = 0},
                        %U: memref<?xf64>) attributes {label = "Y"} {
  %one = arith.constant 1 : index
  %width = arith.constant 8 : index
  scf.for %p = %begin to %end step %one {
    %stored = memref.load %crd[%p] : memref<?xi32>
    %j = arith.index_cast %stored : i32 to index
    %start = arith.muli %j, %width : index
    %row = vector.load %U[%start] : memref<?xf64>, vector<8xf64>
  } {rt.fibre}
  rt.return
}

// The processor foresees rows that are read in order.
// CHECK-LABEL: @reads_rows_in_order
rt.kernel @reads_rows_in_order(%begin: index, %end: index, %U: memref<?xf64>)
    attributes {label = "Y"} {
  %one = arith.constant 1 : index
  %width = arith.constant 8 : index
  scf.for %p = %begin to %end step %one {
    %start = arith.muli %p, %width : index
    %row = vector.load %U[%start] : memref<?xf64>, vector<8xf64>
  } {rt.fibre}
  rt.return
}
