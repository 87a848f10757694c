//===- Gradients ----------------------------------------------*- tablegen -*-===//

#ifndef HALLEY_TA_GRADIENT_OPS
#define HALLEY_TA_GRADIENT_OPS

include "dialects/ta/TABase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def TA_GradOp : TA_Op<"grad", [SingleBlock]> {
  let summary = "A number, and its gradient by each operand";
  let description = [{
    The region runs once, with the operands as its arguments. A gradient has its operand's
    type and entries. `ta-differentiate` replaces this op by ordinary statements.

    ```mlir
    %value, %slope = ta.grad %scale : f64 -> f64, f64 {
    ^bb0(%x: f64):
      %square = arith.mulf %x, %x : f64
      ta.objective %square : f64
    }
    ```
  }];
  let arguments = (ins Variadic<AnyTypeOf<[TA_Tensor, F32, F64]>>:$inputs);
  let results = (outs AnyTypeOf<[F32, F64]>:$value, Variadic<AnyType>:$gradients);
  let regions = (region SizedRegion<1>:$bodyRegion);
  let assemblyFormat = [{
    $inputs attr-dict `:` type($inputs) `->` type($value) `,` type($gradients) $bodyRegion
  }];
  let hasRegionVerifier = 1;
}

def TA_ObjectiveOp : TA_Op<"objective", [Pure, Terminator, HasParent<"GradOp">]> {
  let summary = "The number that a `ta.grad` differentiates";
  let description = [{
    It ends that op's region.

    ```mlir
    ta.objective %square : f64
    ```
  }];
  let arguments = (ins AnyTypeOf<[F32, F64]>:$value);
  let assemblyFormat = "$value attr-dict `:` type($value)";
}

defvar TA_Saved = AnyTypeOf<[TA_Tensor, I32, I64, F32, F64]>;

def TA_SaveOp : TA_Op<"save"> {
  let summary = "Puts a value on the run's stack of saved values";
  let description = [{
    That is how a value of a loop or a branch reaches the backward pass.

    ```mlir
    ta.save %scale : f64
    ```
  }];
  let arguments = (ins TA_Saved:$value);
  let assemblyFormat = "$value attr-dict `:` type($value)";
}

def TA_RestoreOp : TA_Op<"restore"> {
  let summary = "Takes the last saved value off the stack";
  let description = [{
    It must have been saved with this type.

    ```mlir
    %again = ta.restore : f64
    ```
  }];
  let results = (outs TA_Saved:$result);
  let assemblyFormat = "attr-dict `:` type($result)";
}

#endif
