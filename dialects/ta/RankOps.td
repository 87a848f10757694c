//===- Tensors on several ranks ------------------------------*- tablegen -*-===//
//
// Every rank runs the whole program. At run time a tensor is *whole* on each, or
// *blocked*: a rank then holds a range of its first level. Only these ops,
// control flow, `ta.read`, `ta.write`, `ta.show`, `ta.save` and `ta.keep` may
// meet a blocked tensor.

#ifndef HALLEY_TA_RANK_OPS
#define HALLEY_TA_RANK_OPS

include "dialects/ta/TensorOps.td"

def TA_SplitOp : TA_Op<"split", [AttrSizedOperandSegments]> {
  let summary = "This rank's share of an index, whose size is the first of `sizes`";
  let description = [{
    The ranks share the index if one of the tensors is blocked or large, or the
    product of the sizes is. `cut` is then its size. Otherwise `cut` is -1, and
    every rank gets all of it. Indices of one size are always cut alike.

    ```mlir
    %begin, %own, %cut = ta.split [%m] (%A : !csr)
    ```
  }];
  let arguments = (ins Variadic<Index>:$sizes, Variadic<TA_Tensor>:$tensors);
  let results = (outs Index:$begin, Index:$count, Index:$cut);
  let assemblyFormat = "` ` `[` $sizes `]` (` ` `(` $tensors^ `:` type($tensors) `)`)? attr-dict";
}

class TA_LayoutOp<string mnemonic, list<Trait> traits = []>
    : TA_Op<mnemonic, !listconcat(traits, [AllTypesMatch<["tensor", "result"]>])> {
  let results = (outs TA_NewTensor:$result);
}

def TA_BlockOp : TA_LayoutOp<"block"> {
  let summary = "This rank's share of one level, as a tensor of its own";
  let description = [{
    Its coordinates there start at 0. Nothing is sent, unless the tensor is blocked
    and the level is not its first.

    ```mlir
    %local = ta.block %A level 0 of %cut : <f64, [D, CU]>
    ```
  }];
  let arguments = (ins TA_Tensor:$tensor, I64Attr:$level, Index:$cut);
  let assemblyFormat = "$tensor `level` $level `of` $cut attr-dict `:` type($tensor)";
}

def TA_OwnOp : TA_LayoutOp<"own"> {
  let summary = "The tensor whose blocks the ranks have computed";
  let description = [{
    It undoes a `ta.block` of the first level, and sends nothing.

    ```mlir
    %blocked = ta.own %local of %cut : <f64, [D, CU]>
    ```
  }];
  let arguments = (ins TA_Tensor:$tensor, Index:$cut);
  let assemblyFormat = "$tensor `of` $cut attr-dict `:` type($tensor)";
}

def TA_WholeOp : TA_LayoutOp<"whole"> {
  let summary = "All of a tensor, on every rank";
  let description = [{
    Any op can take this. It warns if it gathers much.

    ```mlir
    %all = ta.whole %A : <f64, [D, CU]>
    ```
  }];
  let arguments = (ins TA_Tensor:$tensor);
  let assemblyFormat = "$tensor attr-dict `:` type($tensor)";
}

defvar TA_Rows = (ins Index:$begin, Index:$count, Variadic<TA_Tensor>:$lists,
                      DenseI64ArrayAttr:$levels);
defvar TA_RowsFormat =
    " `rows` $begin `+` $count (`and` $lists^ `:` type($lists))? `levels` $levels attr-dict";
def TA_HasLevelOfEachList : PredOpTrait<"it has a level for each list",
                                        CPred<"getLists().size() == getLevels().size()">>;

def TA_HaloOp : TA_LayoutOp<"halo", [TA_HasLevelOfEachList]> {
  let summary = "As `ta.whole`, but right only beneath some coordinates of the first level";
  let description = [{
    Those are `count` from `begin`, and all that each of the `lists` stores at its
    level. The plan of the messages is kept until a list changes.

    ```mlir
    %near = ta.halo %v : <f64, [D]> rows %begin + %own and %local : !csr levels [1]
    ```
  }];
  let arguments = !con((ins TA_Tensor:$tensor), TA_Rows);
  let assemblyFormat = !strconcat("$tensor `:` type($tensor)", TA_RowsFormat);
}

def TA_CombineOp : TA_Op<"combine", [TA_HasLevelOfEachList, TA_ElementOf<"result", "fill">]> {
  let summary = "Sends the entries of each rank's partial result to their owners";
  let description = [{
    With a `level`, each rank has computed its share of that one. Otherwise entries
    that meet are folded in the order of the ranks. A dense partial result then holds
    the identity where it has nothing, which is all but the rows that `lists` give, as
    for `ta.halo`, if there are any.

    ```mlir
    %summed = ta.combine add %v of %cut fill %zero : <f64, [D]> -> <f64, [D]>
        rows %begin + %own levels []
    ```
  }];
  let arguments = !con((ins TA_Operator:$op, TA_Tensor:$partial, Index:$cut,
                            TA_Number:$fill, OptionalAttr<I64Attr>:$level), TA_Rows);
  let results = (outs TA_NewTensor:$result);
  let assemblyFormat = !strconcat([{
    $op $partial (`level` $level^)? `of` $cut `fill` $fill `:` type($partial) `->`
    type($result)
  }], TA_RowsFormat);
}

def TA_RedistributeOp : TA_Op<"redistribute", [TA_PerDimension<"a source", "getFrom()">]> {
  let summary = "A `ta.convert` that puts another dimension first";
  let description = [{
    A blocked tensor's entries go to their new owners.

    ```mlir
    %across = ta.redistribute %A [1, 0] : <f64, [D, CU]> -> <f64, [D, CU]>
    ```
  }];
  let arguments = (ins TA_Tensor:$source, DenseI64ArrayAttr:$from);
  let results = (outs TA_NewTensor:$result);
  let assemblyFormat = "$source $from attr-dict `:` type($source) `->` type($result)";
}

def TA_FoldRanksOp : TA_Op<"fold_ranks", [AllTypesMatch<["value", "result"]>]> {
  let summary = "Folds each rank's number, in order, so that all get the same bits";
  let description = [{
    A rank whose `present` is 0 is left out.

    ```mlir
    %overall = ta.fold_ranks add %scale of %cut : f64
    ```
  }];
  let arguments = (ins TA_Operator:$op, TA_Number:$value, Index:$cut, Optional<I64>:$present);
  let results = (outs TA_Number:$result);
  let assemblyFormat = "$op $value `of` $cut (`if` $present^)? attr-dict `:` type($value)";
}

def TA_WholeSizeOp : TA_Op<"whole_size", [Pure]> {
  let summary = "The size of the first level, over all blocks";
  let description = [{
    `ta.dim` serves for the other levels.

    ```mlir
    %height = ta.whole_size %A : <f64, [D, CU]>
    ```
  }];
  let arguments = (ins TA_Tensor:$tensor);
  let results = (outs Index:$result);
  let assemblyFormat = "$tensor attr-dict `:` type($tensor)";
}

def TA_WholeNnzOp : TA_Op<"whole_nnz"> {
  let summary = "`ta.nnz`, over all blocks";
  let description = [{
    The ranks add up their counts.

    ```mlir
    %everyone = ta.whole_nnz %A : <f64, [D, CU]>
    ```
  }];
  let arguments = (ins TA_Tensor:$tensor);
  let results = (outs I64:$result);
  let assemblyFormat = "$tensor attr-dict `:` type($tensor)";
}

#endif
