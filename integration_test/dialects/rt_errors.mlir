// Each rule of the rt dialect's verifiers rejects IR that breaks it.

// RUN: halley-opt %s -split-input-file -verify-diagnostics

func.func @f(%n: index) {
  // expected-error @+1 {{it has a size for each dimension}}
  %0 = rt.allocate[%n] : !ta.tensor<f64, [D, D]>
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{shares its levels if, and only if, it is sparse}}
  %0 = rt.allocate[%n] : !ta.tensor<f64, [CU]>
  return
}

// -----

func.func @f(%A: !ta.tensor<f64, [D, CU]>) {
  // expected-error @+1 {{gives values of the tensor's type}}
  %0 = rt.array %A values : !ta.tensor<f64, [D, CU]> -> memref<?xf32>
  return
}

// -----

func.func @f(%A: !ta.tensor<f64, [D, CU]>) {
  // expected-error @+1 {{names an array that the format lacks}}
  %0 = rt.array %A crd level 0 : !ta.tensor<f64, [D, CU]> -> memref<?xi32>
  return
}

// -----

func.func private @plain(index, index)
func.func @f(%y: !ta.tensor<f64, [D]>) {
  // expected-error @+1 {{does not name a kernel}}
  rt.launch @plain() writes %y : <f64, [D]>
  return
}

// -----

rt.kernel @kernel(%begin: index, %end: index) attributes {label = "y"} {
  rt.return
}
func.func @f(%x: f64, %y: !ta.tensor<f64, [D]>) {
  // expected-error @+1 {{needs the kernel's arguments after its two bounds}}
  rt.launch @kernel(%x : f64) writes %y : <f64, [D]>
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{is inside a kernel}}
  rt.drain beneath[%n]
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  // expected-error @+1 {{needs a fill of its result's element type}}
  %0 = rt.allocate[%n] fill(%x : f32) : !ta.tensor<f64, [D]>
  return
}

// -----

rt.kernel @kernel(%begin: index, %end: index) attributes {label = "y"} {
  rt.return
}
func.func @f(%s: !ta.tensor<f64, [CU]>) {
  // expected-error @+1 {{it has parts for its weights to balance}}
  rt.launch @kernel() weights(%s : !ta.tensor<f64, [CU]>) writes %s : <f64, [CU]>
  return
}

// -----

rt.kernel @kernel(%begin: index, %end: index) -> i64 attributes {label = "scalar"} {
  %zero = arith.constant 0 : i64
  rt.return %zero : i64
}
func.func @f(%n: index) {
  // expected-error @+1 {{cannot fold the results of parts by its combiner}}
  %0 = rt.reduce @kernel() in_parts_of %n combiner argmin : i64
  return
}

// -----

rt.kernel @kernel(%begin: index, %end: index) attributes {label = "y"} {
  rt.return
}
func.func @f(%y: !ta.tensor<f64, [D]>) {
  // expected-error @+1 {{needs a combiner with an identity}}
  rt.accumulate @kernel() into %y combiner any : <f64, [D]>
  return
}

// -----

rt.kernel @kernel(%begin: index, %end: index) attributes {label = "y"} {
  rt.return
}
func.func @f(%n: index, %x: f64) {
  // expected-error @+1 {{it has a size for each dimension}}
  %0 = rt.assemble @kernel() sizes[%n] fill(%x : f64) combiner any : <f64, [D, CU]>
  return
}

// -----

rt.kernel @kernel(%begin: index, %end: index) attributes {label = "y"} {
  rt.return
}
func.func @f(%n: index, %x: f32) {
  // expected-error @+1 {{the fill has the element type}}
  %0 = rt.assemble @kernel() sizes[%n] fill(%x : f32) combiner any : <f64, [CU]>
  return
}

// -----

func.func @f(%A: !ta.tensor<f64, [D, CU], i64>) {
  // expected-error @+1 {{gives indices of the tensor's width}}
  %0 = rt.array %A crd level 1 : <f64, [D, CU], i64> -> memref<?xi32>
  return
}

// -----

// expected-error @+1 {{takes arrays and scalars, not tensors}}
rt.kernel @kernel(%begin: index, %end: index, %x: !ta.tensor<f64, [D]>) attributes {label = "y"} {
  rt.return
}

// -----

rt.kernel @kernel(%begin: index, %end: index) -> f64 attributes {label = "scalar"} {
  // expected-error @+1 {{it gives what its kernel returns}}
  rt.return
}

// -----

rt.kernel @kernel(%begin: index, %end: index, %array: memref<?xf64>, %x: f64)
    attributes {label = "y"} {
  memref.store %x, %array[%begin] : memref<?xf64>
  rt.return
}
func.func @f(%named: !ta.tensor<f64, [D]>, %other: !ta.tensor<f64, [D]>, %x: f64) {
  %values = rt.array %other values : <f64, [D]> -> memref<?xf64>
  // expected-error @+1 {{stores to a tensor that it does not name}}
  rt.launch @kernel(%values, %x : memref<?xf64>, f64) writes %named : <f64, [D]>
  return
}

// -----

// Other tensors may share the index arrays of the tensor that is written.
rt.kernel @kernel(%begin: index, %end: index, %array: memref<?xi32>, %x: i32)
    attributes {label = "y"} {
  memref.store %x, %array[%begin] : memref<?xi32>
  rt.return
}
func.func @f(%s: !ta.tensor<f64, [CU]>, %x: i32) {
  %crd = rt.array %s crd level 0 : <f64, [CU]> -> memref<?xi32>
  // expected-error @+1 {{stores to a tensor that it does not name}}
  rt.launch @kernel(%crd, %x : memref<?xi32>, i32) writes %s : <f64, [CU]>
  return
}

// -----

// The parts of rt.accumulate may store only to their own accumulators.
rt.kernel @kernel(%begin: index, %end: index, %array: memref<?xf64>, %x: f64)
    attributes {label = "y"} {
  memref.store %x, %array[%begin] : memref<?xf64>
  rt.return
}
func.func @f(%y: !ta.tensor<f64, [D]>, %x: f64) {
  %values = rt.array %y values : <f64, [D]> -> memref<?xf64>
  // expected-error @+1 {{stores to a tensor that it does not name}}
  rt.accumulate @kernel(%values, %x : memref<?xf64>, f64) into %y combiner add : <f64, [D]>
  return
}

// -----

func.func @f(%n: index, %x: f64, %A: !ta.tensor<f64, [D, CU]>) {
  // expected-error @+1 {{it has a coordinate for each dimension}}
  %0 = rt.set_entry %A[%n] = %x : <f64, [D, CU]>
  return
}

// -----

func.func @f(%n: index, %x: f32, %y: !ta.tensor<f64, [D]>) {
  // expected-error @+1 {{the value has the element type}}
  %0 = "rt.set_entry"(%y, %n, %x) : (!ta.tensor<f64, [D]>, index, f32) -> !ta.tensor<f64, [D]>
  return
}

// -----

rt.kernel @kernel(%begin: index, %end: index, %x: f32) -> f32 attributes {label = "y"} {
  rt.return %x : f32
}
func.func @f(%x: f32) {
  // expected-error @+1 {{needs a kernel that returns what it folds}}
  %sum = rt.reduce @kernel(%x : f32) combiner add : f64
  return
}
