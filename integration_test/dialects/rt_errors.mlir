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
func.func @f() {
  // expected-error @+1 {{does not name a kernel}}
  rt.launch @plain()
  return
}

// -----

func.func private @kernel(index, index) attributes {rt.kernel}
func.func @f(%x: f64) {
  // expected-error @+1 {{needs the kernel's arguments after its two bounds}}
  rt.launch @kernel(%x : f64)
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

func.func private @kernel(index, index) attributes {rt.kernel}
func.func @f(%s: !ta.tensor<f64, [CU]>) {
  // expected-error @+1 {{it has parts for its weights to balance}}
  rt.launch @kernel() weights(%s : !ta.tensor<f64, [CU]>)
  return
}

// -----

func.func private @kernel(index, index) -> i64 attributes {rt.kernel}
func.func @f(%n: index) {
  // expected-error @+1 {{cannot fold the results of parts by its combiner}}
  %0 = rt.reduce @kernel() in_parts_of %n combiner argmin : i64
  return
}

// -----

func.func private @kernel(index, index) attributes {rt.kernel}
func.func @f(%y: !ta.tensor<f64, [D]>) {
  // expected-error @+1 {{needs a combiner with an identity}}
  rt.scatter @kernel() into %y combiner any : <f64, [D]>
  return
}

// -----

func.func private @kernel(index, index) attributes {rt.kernel}
func.func @f(%n: index, %x: f64) {
  // expected-error @+1 {{it has a size for each dimension}}
  %0 = rt.assemble @kernel() sizes[%n] fill(%x : f64) combiner any : <f64, [D, CU]>
  return
}

// -----

func.func private @kernel(index, index) attributes {rt.kernel}
func.func @f(%n: index, %x: f32) {
  // expected-error @+1 {{the fill has the element type}}
  %0 = rt.assemble @kernel() sizes[%n] fill(%x : f32) combiner any : <f64, [CU]>
  return
}
