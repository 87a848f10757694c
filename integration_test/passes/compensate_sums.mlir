// A marked sum that may be long runs in blocks, and keeps what each block's total rounds away.

// RUN: halley-opt --compensate-sums %s | FileCheck %s --implicit-check-not=scf.while

// If the loop turns out short, it runs as it was.
// CHECK-LABEL: @any_length
// CHECK:      scf.if
// CHECK-NEXT:   scf.for {{.*}} = %begin to %end
// CHECK:      } else {
// CHECK:        scf.while
// CHECK:          scf.for
// CHECK:        } do {
// CHECK:          %[[NEXT:.*]] = arith.addf %[[TOTAL:.*]], %[[SUM:.*]] :
// CHECK-NEXT:     %[[ADDED:.*]] = arith.subf %[[NEXT]], %[[TOTAL]]
// CHECK-NEXT:     arith.subf %[[SUM]], %[[ADDED]]
rt.kernel @any_length(%begin: index, %end: index, %x: f32) -> f32 attributes {label = "y"} {
  %one = arith.constant 1 : index
  %total = scf.for %i = %begin to %end step %one iter_args(%sum = %x) -> f32 {
    %next = arith.addf %sum, %x : f32
    scf.yield %next : f32
  } {rt.long_sum}
  rt.return %total : f32
}

// CHECK-LABEL: @known_to_be_short
rt.kernel @known_to_be_short(%begin: index, %end: index, %x: f32) -> f32 attributes {label = "y"} {
  %one = arith.constant 1 : index
  %ten = arith.constant 10 : index
  %total = scf.for %i = %one to %ten step %one iter_args(%sum = %x) -> f32 {
    %next = arith.addf %sum, %x : f32
    scf.yield %next : f32
  } {rt.long_sum}
  rt.return %total : f32
}

// CHECK-LABEL: @not_marked
rt.kernel @not_marked(%begin: index, %end: index, %x: f32) -> f32 attributes {label = "y"} {
  %one = arith.constant 1 : index
  %total = scf.for %i = %begin to %end step %one iter_args(%sum = %x) -> f32 {
    %next = arith.addf %sum, %x : f32
    scf.yield %next : f32
  }
  rt.return %total : f32
}
