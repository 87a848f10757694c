// Reading a statement into Terms and emitting it again changes nothing, and keeps locations.
// The statements here have every entry op, and every attribute of ta.compute and ta.nest.
//
// Two ops have no Term to keep a location in. A ta.yield takes its parent's, and a constant
// outside the statement takes its user's, so they are written with those here. Equal
// subexpressions are one Term, with the location of the first, as they are after --cse.

// Emitting repeats a subexpression at each use, so both sides end in --cse.
// DEFINE: %{opt} = halley-opt %s --mlir-print-debuginfo --mlir-print-local-scope --canonicalize
// RUN: %{opt} --cse > %t
// RUN: %{opt} --test-round-trip-statements --cse | diff -u %t -

// The clean-ups have dropped none of what is to be compared.
// RUN: for word in ta.{access,coordinate,full,join,map,meet,nonzero,random,reduce,scalar} \
// RUN:     ta.{compute,nest} combiner hint hoistable into pattern rare shares sharedLevels \
// RUN:     sharesLeaves unless_zero zero_filled; do \
// RUN:   grep -qwF $word %t || { echo "no $word"; exit 1; }; \
// RUN: done

// The rewrite does take place: without --cse, it leaves the repeats.
// RUN: %{opt} --test-round-trip-statements | FileCheck %s
// CHECK-LABEL: @repeats
// CHECK-COUNT-2: ta.access "x"

!csr = !ta.tensor<f64, [D, CU]>
!coo = !ta.tensor<f64, [CN, S]>
!csc = !ta.tensor<f64, [D, CU], [1, 0]>
!vector = !ta.tensor<f64, [D]>
!sparse = !ta.tensor<f64, [CU]>

func.func @entries(%A: !csr, %K: !csc, %n: index, %row: index, %scale: f64, %key: i64) -> !csc {
  %C = ta.compute "C" at [1, 0] fill(1.5 : f64) hint pull -> !csc for (%i < %n, %j < %n) {
    %a = ta.access "A" %A[%i, %j] {pattern = 3} : !csr loc("p.ta":1:1)
    %k = ta.access "K" %K[%row, %j] : !csc loc("p.ta":1:2)
    %difference = ta.join sub %a, %k zero_filled : <f64> loc("p.ta":1:3)
    %s = ta.scalar %scale : f64 loc("p.ta":1:4)
    %scaled = ta.meet div %difference, %s : <f64>, <f64> -> <f64> loc("p.ta":1:5)
    %exp = ta.map exp %scaled : <f64> -> <f64> loc("p.ta":1:6)
    %full = ta.full %exp, %scale : <f64> loc("p.ta":1:7)
    %random = ta.random %key[%j, %i] : <f64> loc("p.ta":1:8)
    %kept = ta.nonzero %random : <f64> loc("p.ta":1:9)
    %least = ta.join min %full, %kept : <f64> loc("p.ta":1:10)
    %number = ta.coordinate %i : <i64> loc("p.ta":1:11)
    %real = ta.map cast %number : <i64> -> <f64> loc("p.ta":1:12)
    %rare = ta.nonzero %real rare : <f64> loc("p.ta":1:13)
    %masked = ta.meet first %least, %rare : <f64>, <f64> -> <f64> loc("p.ta":1:14)
    ta.yield %masked : <f64> loc("p.ta":1:20)
  } loc("p.ta":1:20)
  return %C : !csc
}

func.func @reductions(%A: !csr, %m: index, %n: index) -> i64 {
  %best = ta.compute "" at [] fill(-1 : i64) hint push -> i64 for () {
    %where = ta.reduce argmax -> <i64> for (%i < %m) {
      %total = ta.reduce add -> <f64> for (%k < %n, %j < %m) {
        %a = ta.access "A" %A[%i, %k] : !csr loc("p.ta":2:1)
        %b = ta.access "A" %A[%j, %k] : !csr loc("p.ta":2:2)
        %c = ta.meet mul %a, %b : <f64>, <f64> -> <f64> loc("p.ta":2:3)
        ta.yield %c : <f64> loc("p.ta":2:4)
      } loc("p.ta":2:4)
      ta.yield %total : <f64> loc("p.ta":2:5)
    } loc("p.ta":2:5)
    ta.yield %where : <i64> loc("p.ta":2:6)
  } loc("p.ta":2:6)
  return %best : i64
}

func.func @results(%A: !csr, %x: !vector, %s: !sparse, %m: index, %n: index)
    -> (!vector, !vector, !coo, !csr, !csc) {
  %updated = ta.compute "x" at [0] fill(0.0 : f64) combiner sub into(%x : !vector)
      -> !vector for (%i < %n) {
    %a = ta.access "s" %s[%i] : !sparse
    ta.yield %a : <f64> loc("p.ta":3:1)
  } loc("p.ta":3:1)
  %folded = ta.nest "x" at [1] fill(0.0 : f64) combiner max into(%x : !vector) -> !vector
      for (%i < %m, %j < %n) {
    %a = ta.access "A" %A[%i, %j] : !csr
    ta.yield %a : <f64> loc("p.ta":4:1)
  } loc("p.ta":4:1)
  %listed = ta.compute "L" at [0, 1] fill(0.0 : f64) shares(%A : !csr) unless_zero(%m)
      {sharesLeaves} -> !coo for (%i < %n, %j < %n) {
    %a = ta.access "A" %A[%i, %j] : !csr
    ta.yield %a : <f64> loc("p.ta":5:1)
  } loc("p.ta":5:1)
  %shared = ta.nest "B" at [0, 1] fill(0.0 : f64) shares(%A : !csr) unless_zero(%m, %n)
      {sharedLevels = 2, sharesLeaves} -> !csr for (%i < %n, %j < %n) {
    %a = ta.access "A" %A[%i, %j] : !csr
    ta.yield %a : <f64> loc("p.ta":6:1)
  } loc("p.ta":6:1)
  %copy = ta.nest "A'" at [0, 1] fill(0.0 : f64) hoistable -> !csc for (%i < %m, %j < %n) {
    %a = ta.access "A" %A[%i, %j] : !csr
    ta.yield %a : <f64> loc("p.ta":7:1)
  } loc("p.ta":7:1)
  return %updated, %folded, %listed, %shared, %copy : !vector, !vector, !coo, !csr, !csc
}

// Nothing is simplified on the way: not a cast of a cast, nor a constant, nor a factor of 1.
func.func @unsimplified(%x: !vector, %n: index) -> !vector {
  %one = arith.constant 1 : i32 loc("p.ta":8:2)
  %y = ta.compute "y" at [0] fill(0.0 : f64) -> !vector for (%i < %n) {
    %a = ta.access "x" %x[%i] : !vector
    %narrow = ta.map cast %a : <f64> -> <f32>
    %wide = ta.map cast %narrow : <f32> -> <f64>
    %same = ta.map cast %wide : <f64> -> <f64>
    %whole = ta.scalar %one : i32 loc("p.ta":8:2)
    %real = ta.map cast %whole : <i32> -> <f64>
    %product = ta.meet mul %same, %real : <f64>, <f64> -> <f64>
    ta.yield %product : <f64> loc("p.ta":8:1)
  } loc("p.ta":8:1)
  return %y : !vector
}

func.func @repeats(%x: !vector, %n: index) -> !vector {
  %y = ta.compute "y" at [0] fill(0.0 : f64) -> !vector for (%i < %n) {
    %a = ta.access "x" %x[%i] : !vector
    %square = ta.meet mul %a, %a : <f64>, <f64> -> <f64>
    ta.yield %square : <f64> loc("p.ta":9:1)
  } loc("p.ta":9:1)
  return %y : !vector
}
