// A product is deferred only if each part of its user reads no rows but its own.

// RUN: halley-opt --it-feed %s | FileCheck %s --implicit-check-not=deferred

!dcsr = !ta.tensor<f64, [CU, CU]>
!vector = !ta.tensor<f64, [D]>

// CHECK-LABEL: @own_row
// CHECK: it.kernel "T"{{.*}} deferred
func.func @own_row(%x: f64, %n: index, %row: index) -> !vector {
  %T = it.kernel "T"[%n, %n] fill(0.0 : f64) combiner add -> !dcsr {
    %part = it.part of %n concatenate
    %all = it.range
    it.for %i < %n in %all within %part ordered {
      it.for %k < %n in %all ordered {
        it.for %j < %n in %all ordered {
          it.write workspace %x : f64 at[%i, %j]
          it.yield
        }
        it.yield
      }
      it.drain[%i]
      it.yield
    }
    it.yield
  }
  %y = it.kernel "y"[%n] fill(0.0 : f64) -> !vector {
    %part = it.part of %n disjoint
    %top = it.root %T : !dcsr
    %all = it.range
    it.for %i < %n in %all within %part parallel {
      %fibre = it.locate %top[%i < %n] : <!dcsr, 0>
      %at = it.locate %fibre[%i < %n] : <!dcsr, 1>
      %value = it.load %T[%at] : !dcsr, <!dcsr, 2>
      it.write store %value : f64 at[%i]
      it.yield
    }
    it.yield
  }
  return %y : !vector
}

// CHECK-LABEL: @another_row
func.func @another_row(%x: f64, %n: index, %row: index) -> !vector {
  %T = it.kernel "T"[%n, %n] fill(0.0 : f64) combiner add -> !dcsr {
    %part = it.part of %n concatenate
    %all = it.range
    it.for %i < %n in %all within %part ordered {
      it.for %k < %n in %all ordered {
        it.for %j < %n in %all ordered {
          it.write workspace %x : f64 at[%i, %j]
          it.yield
        }
        it.yield
      }
      it.drain[%i]
      it.yield
    }
    it.yield
  }
  %y = it.kernel "y"[%n] fill(0.0 : f64) -> !vector {
    %part = it.part of %n disjoint
    %top = it.root %T : !dcsr
    %all = it.range
    it.for %i < %n in %all within %part parallel {
      %fibre = it.locate %top[%row < %n] : <!dcsr, 0>
      %at = it.locate %fibre[%i < %n] : <!dcsr, 1>
      %value = it.load %T[%at] : !dcsr, <!dcsr, 2>
      it.write store %value : f64 at[%i]
      it.yield
    }
    it.yield
  }
  return %y : !vector
}
