// A hoistable copy is made once, before the loops that do not change its source.

// RUN: halley-opt --ta-hoist-copies %s | FileCheck %s --implicit-check-not=ta.convert

!csr = !ta.tensor<f64, [D, CU]>

// CHECK-LABEL: @same_source
// CHECK:      %[[COPY:.*]] = ta.convert
// CHECK-NEXT: scf.for
// CHECK-NEXT:   ta.print %[[COPY]]
// CHECK-NEXT:   ta.print %[[COPY]]
func.func @same_source(%A: !csr, %n: index) {
  scf.for %t = %n to %n step %n {
    %first = ta.convert "T" = "A" %A [1, 0] {hoistable} : !csr -> !csr
    ta.print %first : !csr
    %second = ta.convert "T" = "A" %A [1, 0] {hoistable} : !csr -> !csr
    ta.print %second : !csr
  }
  return
}

// CHECK-LABEL: @changing_source
// CHECK:      scf.for
// CHECK-NEXT:   ta.convert
func.func @changing_source(%first: !csr, %n: index) -> !csr {
  %last = scf.for %t = %n to %n step %n iter_args(%A = %first) -> !csr {
    %T = ta.convert "T" = "A" %A [1, 0] {hoistable} : !csr -> !csr
    scf.yield %T : !csr
  }
  return %last : !csr
}

// Only the attribute counts, even if the label is one that planning gives its copies.
// CHECK-LABEL: @not_hoistable
// CHECK:      scf.for
// CHECK-NEXT:   ta.convert
func.func @not_hoistable(%A: !csr, %n: index) {
  scf.for %t = %n to %n step %n {
    %T = ta.convert "A'" = "A" %A [1, 0] : !csr -> !csr
    ta.print %T : !csr
  }
  return
}
