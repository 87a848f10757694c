// Of the work between two readings of the clock, the end of each chain gets a ta.keep.

// RUN: halley-opt --ta-keep-timed %s | FileCheck %s --implicit-check-not=ta.keep

!vector = !ta.tensor<f64, [D]>

// CHECK-LABEL: @end_of_a_chain
// CHECK:      ta.compute "first"
// CHECK:      %[[LAST:.*]] = ta.compute "last"
// CHECK:      ta.keep %[[LAST]] :
// CHECK-NEXT: ta.time
func.func @end_of_a_chain(%x: !vector, %n: index) {
  %start = ta.time
  %first = ta.compute "first" at [0] fill(0.0 : f64) -> !vector for (%i < %n) {
    %a = ta.access "x" %x[%i] : !vector
    ta.yield %a : <f64>
  }
  %last = ta.compute "last" at [0] fill(0.0 : f64) -> !vector for (%i < %n) {
    %a = ta.access "first" %first[%i] : !vector
    ta.yield %a : <f64>
  }
  %stop = ta.time
  return
}

// CHECK-LABEL: @before_and_after_the_clock
func.func @before_and_after_the_clock(%x: f64) {
  %before = math.exp %x : f64
  %start = ta.time
  %stop = ta.time
  %after = math.exp %x : f64
  return
}

// The second iteration's work comes after the first one's reading.
// CHECK-LABEL: @loop_that_reads_the_clock
// CHECK:      %[[WORK:.*]] = math.exp
// CHECK-NEXT: ta.keep %[[WORK]] :
func.func @loop_that_reads_the_clock(%x: f64, %n: index) {
  scf.for %t = %n to %n step %n {
    %work = math.exp %x : f64
    %now = ta.time
  }
  return
}
