// Index trees that no statement gives still run correctly, whichever passes they go through.

// DEFINE: %{run} = halley-opt --halley-lower --add-runner-main \
// DEFINE:   | mlir-runner -e main -entry-point-result=void -shared-libs=%runtime \
// DEFINE:   | grep -v 'data =' | FileCheck %s --match-full-lines
// RUN: cat %s | %{run}
// RUN: halley-opt --it-mark-parallel --it-partition --it-flatten --it-tabulate %s | %{run}
// RUN: halley-opt --it-partition --halley-lower=to=loops %s \
// RUN:   | FileCheck %s --check-prefix=PARTS --implicit-check-not=in_parts_of

!vector = !ta.tensor<f64, [D]>
!sparse = !ta.tensor<f64, [CU]>

func.func @main() {
  %zero = arith.constant 0.0 : f64
  %one = arith.constant 1.0 : f64
  %two = arith.constant 2.0 : f64
  %five = arith.constant 5.0 : f64
  %minus = arith.constant -3.0 : f64
  %n = arith.constant 9 : index
  %x = ta.literal [9](%one, %two, %minus, %five, %one, %one, %two, %minus, %one) : !vector

  // A running total, stored at each coordinate.
  // CHECK: 1,3,0,5,6,7,9,6,7,
  %totals = it.kernel "totals"[%n] fill(0.0 : f64) -> !vector {
    %top = it.root %x : !vector
    %all = it.range
    %last = it.for %i < %n in %all ordered carry(%total = %zero) -> f64 {
      %at = it.locate %top[%i < %n] : <!vector, 0>
      %value = it.load %x[%at] : !vector, <!vector, 1>
      %next = arith.addf %total, %value : f64
      it.write store %next : f64 at[%i]
      it.yield %next : f64
    }
    it.yield
  }
  ta.print %totals : !vector

  // The same total, appended where it is above 5.
  // CHECK-NEXT: 0,5,
  // CHECK-NEXT: 4,5,6,7,8,
  // CHECK-NEXT: 6,7,9,6,7,
  %large = it.kernel "large"[%n] fill(0.0 : f64) -> !sparse {
    %top = it.root %x : !vector
    %all = it.range
    %last = it.for %i < %n in %all ordered carry(%total = %zero) -> f64 {
      %at = it.locate %top[%i < %n] : <!vector, 0>
      %value = it.load %x[%at] : !vector, <!vector, 1>
      %next = arith.addf %total, %value : f64
      %above = arith.cmpf ogt, %next, %five : f64
      it.write append %next : f64 at[%i] if %above
      it.yield %next : f64
    }
    it.yield
  }
  ta.print %large : !sparse

  // The total before each coordinate, appended at all of them.
  // CHECK-NEXT: 0,9,
  // CHECK-NEXT: 0,1,2,3,4,5,6,7,8,
  // CHECK-NEXT: 0,1,3,0,5,6,7,9,6,
  %starts = it.kernel "starts"[%n] fill(0.0 : f64) -> !sparse {
    %top = it.root %x : !vector
    %all = it.range
    %last = it.for %i < %n in %all ordered carry(%total = %zero) -> f64 {
      %at = it.locate %top[%i < %n] : <!vector, 0>
      %value = it.load %x[%at] : !vector, <!vector, 1>
      it.write append %total : f64 at[%i]
      %next = arith.addf %total, %value : f64
      it.yield %next : f64
    }
    it.yield
  }
  ta.print %starts : !sparse

  // One loop with two combiners: the sum, 7, less the minimum, -3.
  // CHECK-NEXT: 10
  %difference = it.kernel ""[] fill(0.0 : f64) -> f64 {
    %top = it.root %x : !vector
    %all = it.range
    %sum, %least = it.for %i < %n in %all reduction(add, min) -> f64, f64 {
      %at = it.locate %top[%i < %n] : <!vector, 0>
      %value = it.load %x[%at] : !vector, <!vector, 1>
      it.yield %value, %value : f64, f64
    }
    %result = arith.subf %sum, %least : f64
    it.yield %result : f64
  }
  ta.print_line "{0}"(%difference : f64)

  // Only the second result is wanted, so parts must be folded by the second combiner.
  // PARTS: rt.reduce {{.*}} in_parts_of {{.*}} combiner max
  // CHECK-NEXT: 5
  %greatest = it.kernel ""[] fill(0.0 : f64) -> f64 {
    %top = it.root %x : !vector
    %all = it.range
    %sum, %most = it.for %i < %n in %all reduction(add, max) -> f64, f64 {
      %at = it.locate %top[%i < %n] : <!vector, 0>
      %value = it.load %x[%at] : !vector, <!vector, 1>
      it.yield %value, %value : f64, f64
    }
    it.yield %most : f64
  }
  ta.print_line "{0}"(%greatest : f64)

  // A range long enough for vectors and for a sum in blocks: 100000 + (0 + 1 + ... + 100000).
  // CHECK-NEXT: 5000150000
  %many = arith.constant 100001 : index
  %long = it.kernel ""[] fill(0.0 : f64) -> f64 {
    %all = it.range
    %most, %sum = it.for %i < %many in %all reduction(max, add) -> f64, f64 {
      %whole = arith.index_cast %i : index to i64
      %value = arith.sitofp %whole : i64 to f64
      it.yield %value, %value : f64, f64
    }
    %result = arith.addf %most, %sum : f64
    it.yield %result : f64
  }
  ta.print_line "{0}"(%long : f64)
  return
}
