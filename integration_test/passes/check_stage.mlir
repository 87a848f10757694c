// A module passes only at the stages that all of its ops belong to, and is never changed.

// RUN: halley-opt %s > %t
// RUN: halley-opt --check-stage=stage=planned %s | diff %t -
// RUN: not halley-opt --check-stage=stage=ta %s 2>&1 | FileCheck %s --check-prefix=EARLY
// RUN: not halley-opt --check-stage=stage=trees %s 2>&1 | FileCheck %s --check-prefix=LATE
// RUN: not halley-opt --check-stage=stage=soon %s 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: 'soon' is not a stage ({{.*}}planned

func.func @f(%x: f64, %n: index) {
  // EARLY: :[[@LINE+2]]:8: error: 'ta.nest' op comes too early for stage 'ta'
  // LATE:  :[[@LINE+1]]:8: error: 'ta.nest' op must be lowered before stage 'trees'
  %y = ta.nest "y" at [0] fill(0.0 : f64) -> !ta.tensor<f64, [D]> for (%i < %n) {
    %a = ta.scalar %x : f64
    ta.yield %a : <f64>
  }
  return
}
