// Only a kernel that may run again remembers its pattern.

// RUN: halley-opt --it-mark-reuse %s | FileCheck %s

!sparse = !ta.tensor<f64, [CU]>

func.func @main(%s: !sparse, %x: f64, %n: index) {
  // CHECK: it.kernel "once"{{.*}} reuse operands
  %once = it.kernel "once"[%n] fill(0.0 : f64) -> !sparse {
    %top = it.root %s : !sparse
    %stored = it.level %top : <!sparse, 0>
    it.for %i < %n, %a : <!sparse, 1> in %stored ordered {
      it.write append %x : f64 at[%i]
      it.yield
    }
    it.yield
  }
  scf.for %t = %n to %n step %n {
    // CHECK: it.kernel "again"{{.*}} reuse history
    %again = it.kernel "again"[%n] fill(0.0 : f64) -> !sparse {
      %top = it.root %s : !sparse
      %stored = it.level %top : <!sparse, 0>
      it.for %i < %n, %a : <!sparse, 1> in %stored ordered {
        it.write append %x : f64 at[%i]
        it.yield
      }
      it.yield
    }
  }
  return
}
