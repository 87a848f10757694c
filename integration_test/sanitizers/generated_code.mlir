// Each kind of access in generated code is checked: every kernel here runs on an
// array that just holds it, and is caught on one that is an element shorter.

// REQUIRES: sanitizers

// DEFINE: %{kernel} =
// DEFINE: %{size} = 24
// DEFINE: %{flags} =
// DEFINE: %{report} =
// DEFINE: %{check} = \
// DEFINE:   sed 's/KERNEL/%{kernel}/; s/SIZE/%{size}/' %s \
// DEFINE:     | halley-opt --lower-to-llvm --reconcile-unrealized-casts > %t && \
// DEFINE:   sed 's/12345/0/' %t | run-module %{flags} && \
// DEFINE:   sed 's/12345/1/' %t | not --crash run-module %{flags} 2>&1 \
// DEFINE:     | FileCheck %s --check-prefix=%{report}

// READ:       AddressSanitizer: heap-buffer-overflow
// READ-NEXT:  READ of size
// WRITE:      AddressSanitizer: heap-buffer-overflow
// WRITE-NEXT: WRITE of size
// FENCE:      AddressSanitizer: use-after-poison
// FENCE-NEXT: WRITE of size 8

!vector = !ta.tensor<f64, [D]>

func.func @main() {
  %size = arith.constant SIZE : index
  %missing = arith.constant 12345 : index
  %length = arith.subi %size, %missing : index
  %x = rt.allocate[%length] : !vector
  %values = rt.array %x values : !vector -> memref<?xf64>
  rt.launch @KERNEL(%values, %size : memref<?xf64>, index) writes %x : !vector
  rt.release %x : !vector
  return
}

// REDEFINE: %{kernel} = load
// REDEFINE: %{report} = READ
// RUN: %{check}
rt.kernel @load(%begin: index, %end: index, %values: memref<?xf64>, %size: index)
    attributes {label = "x"} {
  %back = arith.constant 1 : index
  %at = arith.subi %size, %back : index
  %loaded = memref.load %values[%at] : memref<?xf64>
  memref.store %loaded, %values[%begin] : memref<?xf64>
  rt.return
}

// REDEFINE: %{kernel} = vector_load
// REDEFINE: %{report} = READ
// RUN: %{check}
rt.kernel @vector_load(%begin: index, %end: index, %values: memref<?xf64>, %size: index)
    attributes {label = "x"} {
  %back = arith.constant 4 : index
  %at = arith.subi %size, %back : index
  %loaded = vector.load %values[%at] : memref<?xf64>, vector<4xf64>
  vector.store %loaded, %values[%begin] : memref<?xf64>, vector<4xf64>
  rt.return
}

// REDEFINE: %{kernel} = masked_load
// REDEFINE: %{report} = READ
// RUN: %{check}
rt.kernel @masked_load(%begin: index, %end: index, %values: memref<?xf64>, %size: index)
    attributes {label = "x"} {
  %back = arith.constant 2 : index
  %at = arith.subi %size, %back : index
  %mask = arith.constant dense<[true, true, false, false]> : vector<4xi1>
  %ones = arith.constant dense<1.0> : vector<4xf64>
  %loaded = vector.maskedload %values[%at], %mask, %ones
      : memref<?xf64>, vector<4xi1>, vector<4xf64> into vector<4xf64>
  vector.store %loaded, %values[%begin] : memref<?xf64>, vector<4xf64>
  rt.return
}

// REDEFINE: %{kernel} = gather
// REDEFINE: %{report} = READ
// RUN: %{check}
rt.kernel @gather(%begin: index, %end: index, %values: memref<?xf64>, %size: index)
    attributes {label = "x"} {
  %back = arith.constant 2 : index
  %at = arith.subi %size, %back : index
  %mask = arith.constant dense<[true, true, false, false]> : vector<4xi1>
  %ones = arith.constant dense<1.0> : vector<4xf64>
  %lanes = arith.constant dense<[1, 0, 2, 3]> : vector<4xi64>
  %loaded = vector.gather %values[%at][%lanes], %mask, %ones
      : memref<?xf64>, vector<4xi64>, vector<4xi1>, vector<4xf64> into vector<4xf64>
  vector.store %loaded, %values[%begin] : memref<?xf64>, vector<4xf64>
  rt.return
}

// REDEFINE: %{kernel} = masked_store
// REDEFINE: %{report} = WRITE
// RUN: %{check}
rt.kernel @masked_store(%begin: index, %end: index, %values: memref<?xf64>, %size: index)
    attributes {label = "x"} {
  %back = arith.constant 2 : index
  %at = arith.subi %size, %back : index
  %mask = arith.constant dense<[true, true, false, false]> : vector<4xi1>
  %ones = arith.constant dense<1.0> : vector<4xf64>
  vector.maskedstore %values[%at], %mask, %ones : memref<?xf64>, vector<4xi1>, vector<4xf64>
  rt.return
}

// REDEFINE: %{kernel} = streamed_store
// REDEFINE: %{report} = WRITE
// RUN: %{check}
rt.kernel @streamed_store(%begin: index, %end: index, %values: memref<?xf64>, %size: index)
    attributes {label = "x"} {
  %back = arith.constant 8 : index
  %at = arith.subi %size, %back : index
  %ones = arith.constant dense<1.0> : vector<8xf64>
  vector.store %ones, %values[%at] {alignment = 64, nontemporal = true}
      : memref<?xf64>, vector<8xf64>
  rt.return
}

// REDEFINE: %{kernel} = store
// REDEFINE: %{report} = WRITE
// RUN: %{check}
// REDEFINE: %{flags} = -O0
// RUN: %{check}
// An array this large is a mapping of its own, not a part of the heap.
// REDEFINE: %{size} = 67108864
// REDEFINE: %{report} = FENCE
// RUN: %{check}
rt.kernel @store(%begin: index, %end: index, %values: memref<?xf64>, %size: index)
    attributes {label = "x"} {
  %back = arith.constant 1 : index
  %at = arith.subi %size, %back : index
  %one = arith.constant 1.0 : f64
  memref.store %one, %values[%at] : memref<?xf64>
  rt.return
}
