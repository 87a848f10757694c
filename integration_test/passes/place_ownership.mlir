// Each tensor is released after its last use, and only there may its storage be reused.

// RUN: halley-opt --place-ownership %s \
// RUN:   | FileCheck %s --implicit-check-not=rt.retain --implicit-check-not=rt.release

!vector = !ta.tensor<f64, [D]>

// CHECK-LABEL: @after_last_use
// CHECK:      %[[X:.*]] = ta.empty
// CHECK-NEXT: ta.print %[[X]]
// CHECK-NEXT: rt.release %[[X]]
// CHECK-NEXT: ta.poll
func.func @after_last_use(%n: index) {
  %x = ta.empty[%n] : !vector
  ta.print %x : !vector
  ta.poll
  return
}

// An argument is borrowed, and each result is owned.
// CHECK-LABEL: @returned_twice
// CHECK-COUNT-2: rt.retain %arg0
func.func @returned_twice(%x: !vector) -> (!vector, !vector) {
  return %x, %x : !vector, !vector
}

// CHECK-LABEL: @in_one_branch
// CHECK:      %[[X:.*]] = ta.empty
// CHECK:      } else {
// CHECK-NEXT:   rt.release %[[X]]
func.func @in_one_branch(%n: index, %keeps: i1) -> !vector {
  %x = ta.empty[%n] : !vector
  %y = scf.if %keeps -> !vector {
    scf.yield %x : !vector
  } else {
    %other = ta.empty[%n] : !vector
    scf.yield %other : !vector
  }
  return %y : !vector
}

// CHECK-LABEL: @replaced_in_a_loop
// CHECK:      iter_args(%[[OLD:.*]] = %
// CHECK-NEXT:   rt.release %[[OLD]]
func.func @replaced_in_a_loop(%n: index) -> !vector {
  %x = ta.empty[%n] : !vector
  %y = scf.for %t = %n to %n step %n iter_args(%old = %x) -> !vector {
    %new = ta.empty[%t] : !vector
    scf.yield %new : !vector
  }
  return %y : !vector
}

// rt.set_entry takes over a reference, so it needs one more if the old value is used later.
// CHECK-LABEL: @entry_updates
// CHECK:      %[[X:.*]] = ta.empty
// CHECK-NEXT: %[[Y:.*]] = rt.set_entry %[[X]][
// CHECK-NEXT: rt.retain %[[Y]]
// CHECK-NEXT: rt.set_entry %[[Y]][
func.func @entry_updates(%n: index, %at: index, %value: f64) -> (!vector, !vector) {
  %x = ta.empty[%n] : !vector
  %y = ta.set %x[%at] = %value : !vector
  %z = ta.set %y[%at] = %value : !vector
  return %y, %z : !vector, !vector
}

// The first kernel may not overwrite x, which the second one still needs.
// CHECK-LABEL: @destinations
// CHECK:      %[[X:.*]] = ta.empty
// CHECK-NEXT: %[[NEW:.*]] = rt.allocate[%arg0] :
// CHECK-NEXT: it.kernel "y"{{.*}} destination(%[[NEW]] :
// CHECK:      %[[REUSED:.*]] = rt.allocate[%arg0] reuses(%[[X]] :
// CHECK-NEXT: it.kernel "z"{{.*}} destination(%[[REUSED]] :
// CHECK:      rt.release %[[X]]
func.func @destinations(%n: index, %value: f64) -> (!vector, !vector) {
  %x = ta.empty[%n] : !vector
  %y = it.kernel "y"[%n] fill(0.0 : f64) overwritable(%x : !vector) -> !vector {
    %all = it.range
    it.for %i < %n in %all parallel {
      it.write store %value : f64 at[%i]
      it.yield
    }
    it.yield
  }
  %z = it.kernel "z"[%n] fill(0.0 : f64) overwritable(%x : !vector) -> !vector {
    %all = it.range
    it.for %i < %n in %all parallel {
      it.write store %value : f64 at[%i]
      it.yield
    }
    it.yield
  }
  return %y, %z : !vector, !vector
}
