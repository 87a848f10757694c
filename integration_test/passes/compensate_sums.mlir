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

// One part of a complex sum may be a vector, and the other not.
// CHECK-LABEL: @two_types
// CHECK: scf.while {{.*}} : (index, vector<4xf32>, f32, vector<4xf32>, f32)
rt.kernel @two_types(%end: index, %x: f32) -> f32 attributes {label = "y"} {
  %one = arith.constant 1 : index
  %lanes = arith.constant dense<1.0> : vector<4xf32>
  %total:2 = scf.for %i = %one to %end step %one iter_args(%a = %lanes, %b = %x) -> (vector<4xf32>, f32) {
    %next_a = arith.addf %a, %lanes : vector<4xf32>
    %next_b = arith.addf %b, %x : f32
    scf.yield %next_a, %next_b : vector<4xf32>, f32
  } {rt.long_sum}
  rt.return %total#1 : f32
}
