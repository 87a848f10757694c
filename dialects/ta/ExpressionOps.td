//===- A statement and the ops of its expression -------------*- tablegen -*-===//

#ifndef HALLEY_TA_EXPRESSION_OPS
#define HALLEY_TA_EXPRESSION_OPS

include "dialects/ta/Interfaces.td"
include "dialects/ta/TABase.td"
include "mlir/IR/BuiltinAttributeInterfaces.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

defvar TA_NamesIndices = [
  SingleBlock,
  DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmBlockArgumentNames"]>];

class TA_Statement<string mnemonic, dag own, string ownFormat>
    : TA_Op<mnemonic, !listconcat(TA_NamesIndices, [
        TA_StatementOp, AttrSizedOperandSegments,
        DeclareOpInterfaceMethods<MemoryEffectsOpInterface>])> {
  let arguments = !con(
      (ins StrAttr:$label, Variadic<Index>:$sizes, StrArrayAttr:$indexNames,
           DenseI64ArrayAttr:$at, TypedAttrInterface:$fill,
           OptionalAttr<TA_Operator>:$combiner, Optional<TA_Tensor>:$into,
           Optional<TA_Tensor>:$shares, DefaultValuedAttr<I64Attr, "0">:$sharedLevels,
           UnitAttr:$sharesLeaves, Variadic<Index>:$unlessZero),
      own);
  let results = (outs AnyTypeOf<[TA_Tensor, TA_Number]>:$result);
  let regions = (region SizedRegion<1>:$bodyRegion);
  let assemblyFormat = "$label `at` $at `fill` `(` $fill `)` oilist(" # ownFormat # [{
      | `combiner` $combiner | `into` `(` $into `:` type($into) `)`
      | `shares` `(` $shares `:` type($shares) `)`
      | `unless_zero` `(` $unlessZero `)`)
    attr-dict `->` type($result) custom<Indices>($sizes, $indexNames, $bodyRegion)
  }];
  let extraClassDefinition = [{
    void $cppClass::getAsmBlockArgumentNames(Region &body, OpAsmSetValueNameFn setName) {
      nameIndices(body, getIndexNames(), setName);
    }
    void $cppClass::getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
      if (isa<TensorType>(getType()))
        effects.emplace_back(MemoryEffects::Allocate::get(), (*this)->getOpResult(0));
    }
  }];
  let hasRegionVerifier = 1;
}

def TA_ComputeOp : TA_Statement<"compute", (ins OptionalAttr<TA_Direction>:$direction, UnitAttr:$grouped),
                                "`hint` $direction | `grouped` $grouped"> {
  let summary = "A statement: an expression at every point of its result, in no order";
  let description = [{
    The region's arguments are the indices, each below its size. `at` says
    which index each dimension of the result has. The result has the entries
    that the region yields, and `fill` wherever else its format stores a value.
    A scalar result has no indices, and is `fill` if the entry is absent.

    ```mlir
    %C = ta.compute "C" at [0, 1] fill(0.0 : f64) -> !ta.tensor<f64, [D, CU]>
        for (%i < %m, %j < %n) {
      %a = ta.access "A" %A[%i, %j] : <f64, [D, CU]>
      %b = ta.access "B" %B[%i, %j] : <f64, [D, D]>
      %c = ta.meet mul %a, %b : <f64>, <f64> -> <f64>
      ta.yield %c : <f64>
    }
    ```

    With `into`, the result starts as that dense tensor, and `combiner` combines
    the entries with its values, in the entries' type. A sparse tensor will do
    if the result shares all its levels, and the entries lie within it. `hint` is a mask's. Planning does not
    regroup the product of a statement that is `grouped`.

    `shares` is what output-domain inference found: the first `sharedLevels`
    levels are that tensor's. With `sharesLeaves`, the result also has that
    tensor's entries in the same order, though in other levels. If a size in
    `unless_zero` is 0, the result is empty instead.
  }];
  let builders = [
    // Makes the region's block, empty. A null `fill` is zero.
    OpBuilder<(ins "::mlir::Type":$result, "::llvm::StringRef":$label,
                   "::mlir::ValueRange":$sizes,
                   "::llvm::ArrayRef<::llvm::StringRef>":$indexNames,
                   "::llvm::ArrayRef<int64_t>":$at,
                   CArg<"::mlir::TypedAttr", "{}">:$fill)>];
}

def TA_NestOp : TA_Statement<"nest", (ins UnitAttr:$hoistable), "`hoistable` $hoistable"> {
  let summary = "A planned statement: one nest of loops, in the order of its indices";
  let description = [{
    It has the form of `ta.compute`, but its indices are loops, from the
    outermost. One that is not in `at` is folded into the result by `combiner`.
    Without `into`, the levels that it shares are its first loops.

    ```mlir
    %y = ta.nest "y" at [1] fill(0.0 : f64) combiner add -> !ta.tensor<f64, [D]>
        for (%i < %m, %j < %n) {
      %a = ta.access "A" %A[%i, %j] : <f64, [D, CU]>
      ta.yield %a : <f64>
    }
    ```

    A `hoistable` nest only copies a tensor, and may run before any loop that
    does not change that tensor.
  }];
}

class TA_EntryOp<string mnemonic, list<Trait> traits = []>
    : TA_Op<mnemonic, !listconcat(traits,
                                  [Pure, ParentOneOf<["ComputeOp", "NestOp", "ReduceOp"]>])> {
  let results = (outs TA_Entry:$result);
}

class TA_EntryOf<string source>
    : TypesMatchWith<"the entry has the type of its " # source, source, "result",
        "::halley::ta::EntryType::get(::halley::ta::elementTypeOf($_self))">;

def TA_AccessOp : TA_EntryOp<"access", [TA_EntryOf<"tensor">,
    TA_PerDimension<"a subscript", "getSubscripts()", "getTensor().getType()">]> {
  let summary = "A tensor's entry";
  let description = [{
    A subscript is an index of an enclosing op, or a value from outside the
    statement that is known to be in range. Tensors with the same `pattern`
    number have equal pos and crd arrays.

    ```mlir
    %a = ta.access "A" %A[%i, %j] : <f64, [D, CU]>
    ```
  }];
  let arguments = (ins StrAttr:$label, TA_Tensor:$tensor,
                       Variadic<Index>:$subscripts,
                       OptionalAttr<I64Attr>:$pattern);
  let assemblyFormat =
      "$label $tensor `[` $subscripts `]` attr-dict `:` type($tensor)";
  let builders = [OpBuilder<(ins "::llvm::StringRef":$label,
      "::mlir::Value":$tensor, "::mlir::ValueRange":$subscripts), [{
    build($_builder, $_state, $_builder.getStringAttr(label), tensor,
          subscripts, ::mlir::IntegerAttr());
  }]>];
}

def TA_WholeEntry
    : Type<CPred<"$_self == EntryType::get(::mlir::IntegerType::get($_self.getContext(), 64))">,
           "an entry of i64", "::halley::ta::EntryType">,
      BuildableType<"EntryType::get($_builder.getI64Type())">;

def TA_GatherOp : TA_EntryOp<"gather", [TA_EntryOf<"tensor">,
    PredOpTrait<"its tensor is dense", CPred<"getTensor().getType().isDense()">>]> {
  let summary = "A dense tensor's value at a computed position, where that has an entry";
  let description = [{
    The position counts the values in storage order, and must be in range
    wherever it is present. It also lies beneath the coordinates in `prefix`,
    which are those of the first levels, from outside the statement.

    ```mlir
    %g = ta.gather %B[%row] : <f64, [D, D]>
    ```
  }];
  let arguments = (ins TA_Tensor:$tensor, TA_WholeEntry:$position, Variadic<Index>:$prefix);
  let assemblyFormat = [{
    $tensor `[` $position `]` (`beneath` `[` $prefix^ `]`)? attr-dict `:` type($tensor)
  }];
}

def TA_MatchOp : TA_EntryOp<"match"> {
  let summary = "The entry, where it equals an index's coordinate";
  let description = [{
    Loops solve it instead of testing each coordinate. Every computed subscript
    but a dense gather's is one: `A[e]` reduces `A[k]` over the `k` that match
    `e`, and a scatter reduces what it sends over the points that match.

    ```mlir
    %on = ta.match %j = %row
    ```
  }];
  let arguments = (ins Index:$index, TA_WholeEntry:$operand);
  let results = (outs TA_WholeEntry:$result);
  let assemblyFormat = "$index `=` $operand attr-dict";
  let hasVerifier = 1;
}

def TA_ScalarOp : TA_EntryOp<"scalar", [TA_EntryOf<"value">]> {
  let summary = "A number from outside the statement, present everywhere";
  let description = [{
    Literals and variables enter an expression this way.

    ```mlir
    %s = ta.scalar %scale : f64
    ```
  }];
  let arguments = (ins TA_Number:$value);
  let assemblyFormat = "$value attr-dict `:` type($value)";
}

def TA_CoordinateOp : TA_EntryOp<"coordinate"> {
  let summary = "An index's coordinate, as a long, present everywhere";
  let description = [{
    An index name that is used as a number.

    ```mlir
    %row = ta.coordinate %i : <i64>
    ```
  }];
  let arguments = (ins Index:$index);
  let assemblyFormat = "$index attr-dict `:` type($result)";
  let hasVerifier = 1;
}

def TA_RandomOp : TA_EntryOp<"random"> {
  let summary = "A double in [0, 1), present everywhere";
  let description = [{
    A function of a `ta.random_key` and the coordinates of some indices, so it
    depends on neither the loop order nor the threads.

    ```mlir
    %r = ta.random %key[%i, %j] : <f64>
    ```
  }];
  let arguments = (ins I64:$key, Variadic<Index>:$indices);
  let assemblyFormat = "$key `[` $indices `]` attr-dict `:` type($result)";
  let hasVerifier = 1;
}

def TA_MapOp : TA_EntryOp<"map"> {
  let summary = "Applies a unary operator where there is an entry";
  let description = [{
    Only `cast` changes the type. It wraps integers, and truncates and
    saturates reals.

    ```mlir
    %e = ta.map exp %a : <f64> -> <f64>
    ```
  }];
  let arguments = (ins TA_Operator:$op, TA_Entry:$operand);
  let assemblyFormat =
      "$op $operand attr-dict `:` type($operand) `->` type($result)";
  let hasVerifier = 1;
}

def TA_MeetOp : TA_EntryOp<"meet"> {
  let summary = "Applies a binary operator where both sides have an entry";
  let description = [{
    All three types are the same, except that an operand whose value is ignored
    (by `first`, `second` or `pair`) may have any, and so may a result that is
    0 or 1.

    ```mlir
    %product = ta.meet mul %a, %b : <f64>, <f64> -> <f64>
    ```
  }];
  let arguments = (ins TA_Operator:$op, TA_Entry:$lhs, TA_Entry:$rhs);
  let assemblyFormat = [{
    $op $lhs `,` $rhs attr-dict `:` type($lhs) `,` type($rhs) `->` type($result)
  }];
  let hasVerifier = 1;
}

def TA_JoinOp : TA_EntryOp<"join", [AllTypesMatch<["lhs", "rhs", "result"]>]> {
  let summary = "Has an entry where either side has one";
  let description = [{
    A lone side passes as it is or, if `zero_filled`, meets a 0.

    ```mlir
    %difference = ta.join sub %a, %b zero_filled : <f64>
    ```
  }];
  let arguments = (ins TA_Operator:$op, TA_Entry:$lhs, TA_Entry:$rhs,
                       UnitAttr:$zeroFilled);
  let assemblyFormat = [{
    $op $lhs `,` $rhs (`zero_filled` $zeroFilled^)? attr-dict `:` type($result)
  }];
  let hasVerifier = 1;
}

def TA_FullOp : TA_EntryOp<"full", [AllTypesMatch<["operand", "result"]>,
    TypesMatchWith<"the default has the entry's type", "operand", "otherwise",
                   "::halley::ta::elementTypeOf($_self)">]> {
  let summary = "The entry or, where it is absent, a scalar";
  let description = [{
    The result is present everywhere. A comparison reads each side through one
    of these.

    ```mlir
    %f = ta.full %a, %zero : <f64>
    ```
  }];
  let arguments = (ins TA_Entry:$operand, TA_Number:$otherwise);
  let assemblyFormat = "$operand `,` $otherwise attr-dict `:` type($operand)";
}

def TA_NonzeroOp : TA_EntryOp<"nonzero", [AllTypesMatch<["operand", "result"]>]> {
  let summary = "The entry, unless it is 0";
  let description = [{
    `select(a, c)` is `ta.meet first %a, (ta.nonzero %c)`, and so are masks.
    A `rare` one tests for what data hardly ever has, such as an infinity, so
    planning expects no entries from it.

    ```mlir
    %kept = ta.nonzero %a : <f64>
    ```
  }];
  let arguments = (ins TA_Entry:$operand, UnitAttr:$rare);
  let assemblyFormat = "$operand (`rare` $rare^)? attr-dict `:` type($operand)";
}

def TA_ReduceOp : TA_EntryOp<"reduce", !listconcat(TA_NamesIndices, [TA_Binder])> {
  let summary = "Folds the entries along indices of its own";
  let description = [{
    The result is absent where there was nothing to fold. `argmin` and `argmax`
    have one index and give a long; the others keep the entries' type.

    ```mlir
    %total = ta.reduce add -> <f64> for (%k < %n) {
      %term = ta.access "A" %A[%i, %k] : <f64, [D, CU]>
      ta.yield %term : <f64>
    }
    ```
  }];
  let arguments = (ins TA_Operator:$op, Variadic<Index>:$sizes,
                       StrArrayAttr:$indexNames);
  let regions = (region SizedRegion<1>:$bodyRegion);
  let assemblyFormat = [{
    $op attr-dict `->` type($result) custom<Indices>($sizes, $indexNames, $bodyRegion)
  }];
  let skipDefaultBuilders = 1;
  let builders = [
    // Makes the region's block, empty.
    OpBuilder<(ins "::mlir::Type":$result, "Operator":$op,
                   "::mlir::ValueRange":$sizes,
                   "::llvm::ArrayRef<::llvm::StringRef>":$indexNames)>];
  let hasRegionVerifier = 1;
}

def TA_YieldOp : TA_Op<"yield", [Pure, Terminator,
                                 ParentOneOf<["ComputeOp", "NestOp", "ReduceOp"]>]> {
  let summary = "The value of a statement's or a reduction's expression";
  let description = [{
    It is evaluated at each point of the enclosing indices.

    ```mlir
    ta.yield %c : <f64>
    ```
  }];
  let arguments = (ins TA_Entry:$entry);
  let assemblyFormat = "$entry attr-dict `:` type($entry)";
}

#endif
