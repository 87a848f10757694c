//===- What ta.compute and ta.reduce have in common ----------*- tablegen -*-===//

#ifndef HALLEY_TA_BINDER
#define HALLEY_TA_BINDER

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

#endif
