// Each type prints as it was parsed, less what goes without saying.

// RUN: halley-opt %s | FileCheck %s

// The order of the dimensions is printed only if it is not the plain one.
// CHECK: (!ta.tensor<f64, [D, CU]>, !ta.tensor<i32, [D, CU], [1, 0]>)
func.func private @orders(!ta.tensor<f64, [D, CU], [0, 1]>, !ta.tensor<i32, [D, CU], [1, 0]>)

// CHECK: (!ta.tensor<f32, [CN, S, S, D]>, !ta.tensor<i64, [LU, LN, S]>)
func.func private @levels(!ta.tensor<f32, [CN, S, S, D]>, !ta.tensor<i64, [LU, LN, S]>)

// CHECK: (!ta.entry<f32>, !it.cursor<<f64, [CU]>, 1>, !it.domain)
func.func private @others(!ta.entry<f32>, !it.cursor<!ta.tensor<f64, [CU]>, 1>, !it.domain)

// The index width is printed only if it is 64.
// CHECK: (!ta.tensor<f64, [CU]>, !ta.tensor<f64, [CU], i64>, !ta.tensor<f64, [D, CU], [1, 0], i64>)
func.func private @widths(!ta.tensor<f64, [CU], i32>, !ta.tensor<f64, [CU], i64>,
                          !ta.tensor<f64, [D, CU], [1, 0], i64>)
