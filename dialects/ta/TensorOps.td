//===- Ops on whole tensors ----------------------------------*- tablegen -*-===//

#ifndef HALLEY_TA_TENSOR_OPS
#define HALLEY_TA_TENSOR_OPS

include "dialects/ta/TABase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

// Allocation keeps CSE from merging two tensors that are released separately.
defvar TA_NewTensor = Res<TA_Tensor, "", [MemAlloc]>;

def TA_EmptyOp : TA_Op<"empty", [TA_PerDimension<"a size", "getSizes()">]> {
  let summary = "A tensor with no entries, or zeros if it is dense";
  let description = [{
    What a declared tensor holds before its first assignment.

    ```mlir
    %E = ta.empty[%m, %n] : <f64, [D, CU]>
    ```
  }];
  let arguments = (ins Variadic<Index>:$sizes);
  let results = (outs TA_NewTensor:$result);
  let assemblyFormat = "`[` $sizes `]` attr-dict `:` type($result)";
}

def TA_LiteralOp : TA_Op<"literal", [TA_PerDimension<"a size", "getShape()">]> {
  let summary = "A dense tensor from its values, in storage order";
  let description = [{
    A literal for a sparse target is one of these, and then a statement that
    keeps its non-zeros.

    ```mlir
    %v = ta.literal [2](%zero, %scale) : !ta.tensor<f64, [D]>
    ```
  }];
  let arguments = (ins DenseI64ArrayAttr:$shape, Variadic<TA_Number>:$values);
  let results = (outs TA_NewTensor:$result);
  let assemblyFormat = [{
    $shape `(` $values `)` attr-dict `:`
    custom<ElementsOf>(ref($values), type($values), type($result))
  }];
  let hasVerifier = 1;
}

def TA_SetOp : TA_Op<"set", [AllTypesMatch<["tensor", "result"]>,
    TA_ElementOf<"tensor", "value">,
    TA_PerDimension<"a coordinate", "getCoordinates()">]> {
  let summary = "The tensor with one entry set, at coordinates that are in range";
  let description = [{
    The operand keeps its value. `place-ownership` makes this an `rt.set_entry`,
    which can reuse the operand's storage.

    ```mlir
    %changed = ta.set %A[%i, %j] = %scale : <f64, [D, CU]>
    ```
  }];
  let arguments = (ins TA_Tensor:$tensor, Variadic<Index>:$coordinates,
                       TA_Number:$value);
  let results = (outs TA_NewTensor:$result);
  let assemblyFormat =
      "$tensor `[` $coordinates `]` `=` $value attr-dict `:` type($tensor)";
}

def TA_SetSliceOp : TA_Op<"set_slice", [AllTypesMatch<["tensor", "slice", "result"]>,
                                        TA_LeadsToFibres]> {
  let summary = "A sparse tensor with all beneath some leading coordinates replaced";
  let description = [{
    `prefix` has coordinates, in range, of the first levels. `slice` has size 1
    at those, and the tensor's other sizes. A slice past the last entry costs
    only its own entries, amortised, if the operand's storage can be reused.

    ```mlir
    %spliced = ta.set_slice %A[%i] = %E : <f64, [D, CU]>
    ```
  }];
  let arguments = (ins TA_Tensor:$tensor, TA_Tensor:$slice, Variadic<Index>:$prefix);
  let results = (outs TA_NewTensor:$result);
  let assemblyFormat = "$tensor `[` $prefix `]` `=` $slice attr-dict `:` type($tensor)";
}

def TA_DimOp : TA_Op<"dim", [Pure]> {
  let summary = "The size of one dimension";
  let description = [{
    Folds to the size that the tensor was made with, where that is in sight.

    ```mlir
    %columns = ta.dim %A, 1 : <f64, [D, CU]>
    ```
  }];
  let arguments = (ins TA_Tensor:$tensor, I64Attr:$dimension);
  let results = (outs Index:$result);
  let assemblyFormat = "$tensor `,` $dimension attr-dict `:` type($tensor)";
  let hasVerifier = 1;
  let hasFolder = 1;
}

def TA_NnzOp : TA_Op<"nnz", [Pure]> {
  let summary = "The number of entries";
  let description = [{
    Stored zeros count, and so does every value of a dense level.

    ```mlir
    %count = ta.nnz %A : <f64, [D, CU]>
    ```
  }];
  let arguments = (ins TA_Tensor:$tensor);
  let results = (outs I64:$result);
  let assemblyFormat = "$tensor attr-dict `:` type($tensor)";
}

def TA_PackOp : TA_Op<"pack", [AttrSizedOperandSegments,
    TA_PerDimension<"a size", "getSizes()">]> {
  let summary = "A tensor from its arrays, which are checked";
  let description = [{
    The arrays are dense vectors of any element type: the values, then each
    level's pos and crd where it has them.

    ```mlir
    %P = ta.pack(%v, %pos, %crd : !ta.tensor<f64, [D]>, !ta.tensor<i32, [D]>,
                 !ta.tensor<i32, [D]>)[%m, %n] : <f64, [D, CU]>
    ```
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
  let description = [{
    `which` counts from the values, at 0. The vector has the length that is in
    use.

    ```mlir
    %crd = ta.unpack %A, 2 : <f64, [D, CU]> -> <i32, [D]>
    ```
  }];
  let arguments = (ins TA_Tensor:$tensor, I64Attr:$which);
  let results = (outs TA_NewTensor:$result);
  let assemblyFormat =
      "$tensor `,` $which attr-dict `:` type($tensor) `->` type($result)";
  let hasVerifier = 1;
}

def TA_AlongOp : TA_Op<"along"> {
  let summary = "Works along each fibre of a tensor's last level, which is `D` or `CU`";
  let description = [{
    `sum` gives running totals. `rank` gives each entry's place in ascending
    order, as an `i64`: a NaN is the largest, and ties keep their order. Both
    share the source's pos and crd arrays. `top` keeps the `count` largest
    entries, the earliest of equal ones, in a last level that is `CU`.

    ```mlir
    %ranks = ta.along rank %A : <f64, [D, CU]> -> <i64, [D, CU]>
    ```
  }];
  let arguments = (ins TA_Along:$kind, TA_Tensor:$source, Optional<I64>:$count);
  let results = (outs TA_NewTensor:$result);
  let assemblyFormat = [{
    $kind $source (`keep` $count^)? attr-dict `:` type($source) `->` type($result)
  }];
  let extraClassDeclaration = [{
    static TensorType typeFor(Along kind, TensorType source);
  }];
  let hasVerifier = 1;
}

def TA_FactoriseOp : TA_Op<"factorise", [InferTypeOpAdaptor]> {
  let summary = "A matrix's factors, or the solution of a system";
  let description = [{
    The language's function of that name. `solve` also takes the right side.
    Operands are dense, in any order of dimensions and of any element type,
    except that `solve` takes a sparse matrix too. It fails on sizes that do not
    fit, and on a matrix that has no such factors.

    ```mlir
    %solution = ta.factorise solve %A, %v : !ta.tensor<f64, [D, CU]>, !ta.tensor<f64, [D]>
    ```
  }];
  let arguments = (ins TA_Factorisation:$kind, Variadic<TA_Tensor>:$tensors);
  let results = (outs Variadic<TA_Tensor>:$factors);
  let assemblyFormat = "$kind $tensors attr-dict `:` type($tensors)";
  let extraClassDeclaration = [{
    /// Empty if the operands do not suit.
    static llvm::SmallVector<mlir::Type> typesFor(Factorisation kind, mlir::TypeRange tensors);
  }];
}

def TA_ShiftOp : TA_Op<"shift", [AllTypesMatch<["source", "result"]>]> {
  let summary = "The same entries, with one level's coordinates moved along";
  let description = [{
    That level stores its coordinates, and gets the new `size`, which must hold
    them all. The result shares every array but that level's crd.

    ```mlir
    %moved = ta.shift %A level 1 by 2 size %n : <f64, [D, CU]>
    ```
  }];
  let arguments = (ins TA_Tensor:$source, I64Attr:$level, I64Attr:$distance, Index:$size);
  let results = (outs TA_NewTensor:$result);
  let assemblyFormat = [{
    $source `level` $level `by` $distance `size` $size attr-dict `:` type($source)
  }];
  let hasVerifier = 1;
}

def TA_ConvertOp : TA_Op<"convert", [TA_PerDimension<"a source", "getFrom()">]> {
  let summary = "The same entries in another format, by the runtime's sorting";
  let description = [{
    Dimension `d` of the result is dimension `from[d]` of the source. Planning
    makes this of a statement that only copies. `hoistable` is as for `ta.nest`.

    ```mlir
    %T = ta.convert "T" = "A" %A [1, 0] : <f64, [D, CU]> -> <f64, [D, CU]>
    ```
  }];
  let arguments = (ins StrAttr:$label, StrAttr:$sourceLabel, TA_Tensor:$source,
                       DenseI64ArrayAttr:$from, UnitAttr:$hoistable);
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

    ```mlir
    %G = ta.contract "G" %B, %B [0, 1, 1, 2, 0, 2]
        : <f64, [D, D]>, <f64, [D, D]> -> <f64, [D, D]>
    ```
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

class TA_NetworkLike<string mnemonic> : TA_Op<mnemonic, [AttrSizedOperandSegments]> {
  let arguments = (ins Variadic<TA_Tensor>:$factors, Variadic<Index>:$sizes, StrArrayAttr:$labels,
                       DenseI64ArrayAttr:$indices, DenseI64ArrayAttr:$written);
  let assemblyFormat = [{
    $labels `(` $factors `)` `[` $sizes `]` $indices `written` $written attr-dict `:`
    type($factors) `->` type($result)
  }];
  let hasVerifier = 1;
}

def TA_NetworkOp : TA_NetworkLike<"network"> {
  let summary = "A sum of products of several tensors, in an order chosen as it runs";
  let description = [{
    `indices` has a place in `sizes` for each level of each factor, and then of the
    result, where -1 is a level of size 1. Each index that the result lacks is in two
    or more factors. `written` is the order to prefer, two numbers for each product: the
    factors are numbered first, and then those products.

    The result is dense, or it has a level as COO does for each index that is sparse
    in some factor, or else one of size 1, and then dense levels.

    ```mlir
    %N = ta.network ["A", "B", "B"](%A, %B, %B)[%m, %n, %n, %n] [0, 1, 1, 2, 2, 3, 0, 3]
        written [0, 1, 3, 2] : !csr, !matrix, !matrix -> <f64, [CU, D]>
    ```
  }];
  let results = (outs TA_NewTensor:$result);
  let extraClassDeclaration = [{
    /// Of factors, and of indices.
    static constexpr int most = 64;
  }];
}

def TA_KeepsOrderOp : TA_NetworkLike<"keeps_order"> {
  let summary = "Whether a `ta.network` of these operands would keep the written order";
  let description = [{
    If so, generated loops can multiply them in that order.

    ```mlir
    %keeps = ta.keeps_order ["A", "A", "A"](%A, %A, %A)[%n, %n, %n, %n] [0, 1, 1, 2, 2, 3, 0, 3]
        written [0, 1, 3, 2] : !csr, !csr, !csr -> i1
    ```
  }];
  let results = (outs I1:$result);
}

#endif
