//===- Ops on whole tensors ----------------------------------*- tablegen -*-===//

#ifndef HALLEY_TA_TENSOR_OPS
#define HALLEY_TA_TENSOR_OPS

include "dialects/ta/TABase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

// Allocation keeps CSE from merging two tensors that are released separately.
defvar TA_NewTensor = Res<TA_Tensor, "", [MemAlloc]>;

def TA_EmptyOp : TA_Op<"empty"> {
  let summary = "A tensor with no entries, or zeros if it is dense";
  let arguments = (ins Variadic<Index>:$sizes);
  let results = (outs TA_NewTensor:$result);
  let assemblyFormat = "`[` $sizes `]` attr-dict `:` type($result)";
  let hasVerifier = 1;
}

def TA_LiteralOp : TA_Op<"literal"> {
  let summary = "A dense tensor from its values, in storage order";
  let arguments = (ins DenseI64ArrayAttr:$shape, Variadic<TA_Number>:$values);
  let results = (outs TA_NewTensor:$result);
  let assemblyFormat = [{
    $shape `(` $values `)` attr-dict `:`
    custom<ElementsOf>(ref($values), type($values), type($result))
  }];
  let hasVerifier = 1;
}

def TA_SetOp : TA_Op<"set", [AllTypesMatch<["tensor", "result"]>,
    TypesMatchWith<"the value has the element type", "tensor", "value",
      "::llvm::cast<::halley::ta::TensorType>($_self).getElementType()">]> {
  let summary = "The tensor with one entry set, at coordinates that are in range";
  let arguments = (ins TA_Tensor:$tensor, Variadic<Index>:$coordinates,
                       TA_Number:$value);
  let results = (outs TA_NewTensor:$result);
  let assemblyFormat =
      "$tensor `[` $coordinates `]` `=` $value attr-dict `:` type($tensor)";
  let hasVerifier = 1;
}

def TA_DimOp : TA_Op<"dim", [Pure]> {
  let summary = "The size of one dimension";
  let arguments = (ins TA_Tensor:$tensor, I64Attr:$dimension);
  let results = (outs Index:$result);
  let assemblyFormat = "$tensor `,` $dimension attr-dict `:` type($tensor)";
  let hasVerifier = 1;
  let hasFolder = 1;
}

def TA_NnzOp : TA_Op<"nnz", [Pure]> {
  let summary = "The number of entries";
  let arguments = (ins TA_Tensor:$tensor);
  let results = (outs I64:$result);
  let assemblyFormat = "$tensor attr-dict `:` type($tensor)";
}

def TA_PackOp : TA_Op<"pack", [AttrSizedOperandSegments]> {
  let summary = "A tensor from its arrays, which are checked";
  let description = [{
    The arrays are dense vectors of any element type: the values, then each
    level's pos and crd where it has them.
  }];
  let arguments = (ins Variadic<TA_Tensor>:$arrays, Variadic<Index>:$sizes);
  let results = (outs TA_Tensor:$result);
  let assemblyFormat = [{
    `(` $arrays `:` type($arrays) `)` `[` $sizes `]` attr-dict `:` type($result)
  }];
  let hasVerifier = 1;
}

def TA_UnpackOp : TA_Op<"unpack"> {
  let summary = "One of the arrays that `ta.pack` takes, as a dense vector";
  let arguments = (ins TA_Tensor:$tensor, I64Attr:$which);
  let results = (outs TA_NewTensor:$result);
  let assemblyFormat =
      "$tensor `,` $which attr-dict `:` type($tensor) `->` type($result)";
  let hasVerifier = 1;
}

def TA_ConvertOp : TA_Op<"convert"> {
  let summary = "The same entries in another format, by the runtime's sorting";
  let description = [{
    Dimension `d` of the result is dimension `from[d]` of the source. Planning
    makes this of a statement that only copies. `timed` is as for `ta.compute`.
  }];
  let arguments = (ins StrAttr:$label, StrAttr:$sourceLabel, TA_Tensor:$source,
                       DenseI64ArrayAttr:$from, UnitAttr:$timed);
  let results = (outs TA_Tensor:$result);
  let assemblyFormat = [{
    $label `=` $sourceLabel $source $from attr-dict `:` type($source) `->`
    type($result)
  }];
  let hasVerifier = 1;
}

def TA_ContractOp : TA_Op<"contract"> {
  let summary = "A sum of products of two dense tensors of reals, by BLAS";
  let description = [{
    `indices` numbers each dimension of `lhs`, then of `rhs`, then of the
    result. Planning makes this of a statement that is a matrix product once
    its dimensions are grouped.
  }];
  let arguments = (ins StrAttr:$label, TA_Tensor:$lhs, TA_Tensor:$rhs,
                       DenseI64ArrayAttr:$indices);
  let results = (outs TA_Tensor:$result);
  let assemblyFormat = [{
    $label $lhs `,` $rhs $indices attr-dict `:` type($lhs) `,` type($rhs) `->`
    type($result)
  }];
  let hasVerifier = 1;
}

#endif
