// Each rule for tensor types, whole tensors and messages rejects IR that breaks it.

// RUN: halley-opt %s -split-input-file -verify-diagnostics

// expected-error @+1 {{expected int, long, float, double, cfloat or complex elements}}
func.func private @f(!ta.tensor<i8, [D]>)

// -----

// expected-error @+1 {{expected i32 or i64 indices}}
func.func private @f(!ta.tensor<f64, [CU], i16>)

// -----

// expected-error @+1 {{expected 1 to 8 levels}}
func.func private @f(!ta.tensor<f64, [D, D, D, D, D, D, D, D, D]>)

// -----

// expected-error @+1 {{expected each dimension in exactly one level}}
func.func private @f(!ta.tensor<f64, [D, CU], [1, 1]>)

// -----

// expected-error @+1 {{level 1 needs a parent whose coordinates may repeat}}
func.func private @f(!ta.tensor<f64, [CU, S]>)

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{it has a size for each dimension}}
  %0 = ta.empty[%n] : !ta.tensor<f64, [D, CU]>
  return
}

// -----

func.func @f(%n: index, %w: i64) {
  // expected-error @+1 {{it has a size for each dimension}}
  %0 = ta.read input %w triangle 1[%n] : !ta.tensor<f64, [D, CU]>
  return
}

// -----

func.func @f(%n: index, %x: f64, %A: !ta.tensor<f64, [D, CU]>) {
  // expected-error @+1 {{it has a coordinate for each dimension}}
  %0 = ta.set %A[%n] = %x : !ta.tensor<f64, [D, CU]>
  return
}

// -----

func.func @f(%x: f64) {
  // expected-error @+1 {{must be dense}}
  %0 = ta.literal [1](%x) : !ta.tensor<f64, [CU]>
  return
}

// -----

func.func @f(%x: f64) {
  // expected-error @+1 {{needs a value for each point of its shape}}
  %0 = ta.literal [2](%x) : !ta.tensor<f64, [D]>
  return
}

// -----

func.func @f(%x: f64) {
  // expected-error @+1 {{it has a size for each dimension}}
  %0 = ta.literal [1, 1](%x) : !ta.tensor<f64, [D]>
  return
}

// -----

func.func @f(%w: i64) {
  // expected-error @+1 {{needs values of its element type}}
  %0 = "ta.literal"(%w) <{shape = array<i64: 1>}> : (i64) -> !ta.tensor<f64, [D]>
  return
}

// -----

func.func @f(%A: !ta.tensor<f64, [D, CU]>) {
  // expected-error @+1 {{asks for a dimension past the rank}}
  %0 = ta.dim %A, 2 : !ta.tensor<f64, [D, CU]>
  return
}

// -----

func.func @f(%n: index, %v: !ta.tensor<f64, [D]>) {
  // expected-error @+1 {{needs a dense vector for each array of its format}}
  %0 = ta.pack(%v : !ta.tensor<f64, [D]>)[%n] : !ta.tensor<f64, [CU]>
  return
}

// -----

func.func @f(%n: index, %v: !ta.tensor<f64, [D]>) {
  // expected-error @+1 {{it has a size for each dimension}}
  %0 = ta.pack(%v : !ta.tensor<f64, [D]>)[%n] : !ta.tensor<f64, [D, D]>
  return
}

// -----

func.func @f(%A: !ta.tensor<f64, [D, CU]>) {
  // expected-error @+1 {{gives one of the format's arrays}}
  %0 = ta.unpack %A, 3 : !ta.tensor<f64, [D, CU]> -> !ta.tensor<f64, [D]>
  return
}

// -----

func.func @f(%v: !ta.tensor<f64, [D]>) {
  // expected-error @+1 {{must keep the element type}}
  %0 = ta.convert "y" = "v" %v [0] : !ta.tensor<f64, [D]> -> !ta.tensor<i32, [D]>
  return
}

// -----

func.func @f(%v: !ta.tensor<f64, [D]>) {
  // expected-error @+1 {{cannot make a dense tensor sparse}}
  %0 = ta.convert "y" = "v" %v [0] : !ta.tensor<f64, [D]> -> !ta.tensor<f64, [CU]>
  return
}

// -----

func.func @f(%A: !ta.tensor<f64, [D, CU]>) {
  // expected-error @+1 {{must take each dimension of its source once}}
  %0 = ta.convert "B" = "A" %A [0, 0] : !ta.tensor<f64, [D, CU]> -> !ta.tensor<f64, [D, CU]>
  return
}

// -----

func.func @f(%A: !ta.tensor<f64, [D, CU]>) {
  // expected-error @+1 {{it has a source for each dimension}}
  %0 = ta.convert "y" = "A" %A [0, 1] : !ta.tensor<f64, [D, CU]> -> !ta.tensor<f64, [CU]>
  return
}

// -----

func.func @f(%v: !ta.tensor<f64, [D]>, %s: !ta.tensor<f64, [CU]>) {
  // expected-error @+1 {{needs dense tensors of one real or complex type}}
  %0 = ta.contract "y" %s, %v [0, 0, 0] : !ta.tensor<f64, [CU]>, !ta.tensor<f64, [D]> -> !ta.tensor<f64, [D]>
  return
}

// -----

func.func @f(%v: !ta.tensor<f64, [D]>, %M: !ta.tensor<f64, [D, D]>) {
  // expected-error @+1 {{needs an index for each dimension}}
  %0 = ta.contract "y" %M, %v [0, 1] : !ta.tensor<f64, [D, D]>, !ta.tensor<f64, [D]> -> !ta.tensor<f64, [D]>
  return
}

// -----

func.func @f(%x: f64) {
  // expected-error @+1 {{that names no argument}}
  ta.print_line "{1}"(%x : f64)
  return
}

// -----

func.func @f(%ok: i1) {
  // expected-error @+1 {{that names no argument}}
  ta.check %ok, "size {0}"
  return
}

// -----

func.func @f(%ok: i1) {
  // expected-error @+1 {{that names no argument}}
  ta.check %ok, "wrong" {notes = ["{0}"], notePlaces = [loc("a.ta":1:1)]}
  return
}

// -----

func.func @f(%ok: i1) {
  // expected-error @+1 {{needs a place for each note}}
  ta.check %ok, "wrong" {notes = ["here"]}
  return
}

// -----

func.func @f(%x: !ta.tensor<f64, [D]>) {
  // expected-error @+1 {{needs each index in two of its three tensors}}
  %0 = ta.contract "y" %x, %x [0, 1, 0] : <f64, [D]>, <f64, [D]> -> <f64, [D]>
  return
}
