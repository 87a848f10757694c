// The new `main` runs the program's entry with the given settings, and exits only if that fails.

// RUN: halley-opt --add-runner-main='source-name=walk.ta seed=7 precision=3' %s | FileCheck %s

// CHECK: llvm.mlir.global {{.*}}("walk.ta\00")

// The entry itself stays as it is.
// CHECK:      llvm.func @halley_entry_main(
// CHECK-NEXT:   llvm.return
llvm.func @halley_entry_main(%context: !llvm.ptr, %slots: !llvm.ptr) {
  llvm.return
}

// CHECK:      llvm.func @main()
// CHECK-DAG:    %[[ENTRY:.*]] = llvm.mlir.addressof @halley_entry_main
// CHECK-DAG:    %[[SEED:.*]] = llvm.mlir.constant(7 :
// CHECK-DAG:    %[[DIGITS:.*]] = llvm.mlir.constant(3 :
// CHECK:        %[[STATUS:.*]] = llvm.call @halley_main(%[[ENTRY]], {{.*}}, %[[SEED]], %[[DIGITS]])
// CHECK:        %[[OK:.*]] = llvm.icmp "eq" %[[STATUS]]
// CHECK-NEXT:   llvm.cond_br %[[OK]], ^[[DONE:.*]], ^[[FAILED:.*]]
// CHECK-NEXT: ^[[DONE]]:
// CHECK-NEXT:   llvm.return
// CHECK-NEXT: ^[[FAILED]]:
// CHECK-NEXT:   llvm.call @exit(%[[STATUS]])
