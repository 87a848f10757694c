//===- What statements and reductions have in common ---------*- tablegen -*-===//

#ifndef HALLEY_TA_INTERFACES
#define HALLEY_TA_INTERFACES

include "mlir/IR/Interfaces.td"

def TA_Binder : OpInterface<"Binder"> {
  let cppNamespace = "::halley::ta";
  let description = [{
    An op whose region's arguments are indices, and which yields an entry at
    each of their points.
  }];
  let methods = [
    InterfaceMethod<"Each index's size.", "::mlir::OperandRange", "getSizes">,
    InterfaceMethod<"Each index's name.", "::mlir::ArrayAttr", "getIndexNames">,
    InterfaceMethod<"The expression.", "::mlir::Block *", "getBody">];
}

def TA_StatementOp : OpInterface<"StatementOp", [TA_Binder]> {
  let cppNamespace = "::halley::ta";
  let description = "A ta.compute or a ta.nest, which describes each method.";
  let methods = [
    InterfaceMethod<"", "::mlir::StringAttr", "getLabelAttr">,
    InterfaceMethod<"", "::llvm::ArrayRef<int64_t>", "getAt">,
    InterfaceMethod<"", "::mlir::TypedAttr", "getFill">,
    InterfaceMethod<"", "std::optional<Operator>", "getCombiner">,
    InterfaceMethod<"", "::mlir::TypedValue<::halley::ta::TensorType>", "getInto">,
    InterfaceMethod<"", "::mlir::TypedValue<::halley::ta::TensorType>", "getShares">,
    InterfaceMethod<"", "uint64_t", "getSharedLevels">,
    InterfaceMethod<"", "bool", "getSharesLeaves">,
    InterfaceMethod<"", "::mlir::OperandRange", "getUnlessZero">,
    InterfaceMethod<"", "::mlir::Value", "getResult">];
}

#endif
