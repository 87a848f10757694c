// Only what the host looks into is fetched, and only once.

// RUN: halley-opt --gpu-fetch %s | FileCheck %s --implicit-check-not=rt.fetch

module attributes {ta.gpu} {
  func.func @uses(%A: !ta.tensor<f64, [D, CU]>) {
    // CHECK: rt.upload
    %there = rt.upload %A values : <f64, [D, CU]> -> memref<?xf64>
    // CHECK-NEXT: rt.fetch
    // CHECK-NEXT: rt.array
    %values = rt.array %A values : <f64, [D, CU]> -> memref<?xf64>
    %crd = rt.array %A crd level 1 : <f64, [D, CU]> -> memref<?xi32>
    rt.release %A : <f64, [D, CU]>
    return
  }
}
