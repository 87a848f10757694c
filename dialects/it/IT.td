//===- The index tree ----------------------------------------*- tablegen -*-===//

include "dialects/it/ITEnums.td"
include "dialects/ta/TABase.td"
include "mlir/IR/BuiltinAttributeInterfaces.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def IT_Dialect : Dialect {
  let name = "it";
  let cppNamespace = "::halley::it";
  let summary = "The index tree: in what order a statement is computed";
  let description = [{
    A kernel nests one `it.for` per index. *Cursors* walk down the levels of
    its operands, and a loop's *domain* is a formula over the levels that drive
    it. Numbers are `arith`; an entry is a number and an `i1`. Nothing here
    says how a level is stored or how threads are made.
  }];
  let dependentDialects = ["::halley::ta::TADialect"];
  let useDefaultTypePrinterParser = 1;
}

def IT_Cursor : TypeDef<IT_Dialect, "Cursor"> {
  let mnemonic = "cursor";
  let summary = "the positions of a tensor that lie beneath some coordinates";
  let description = [{
    `depth` levels have a coordinate. The range of positions is empty if the
    tensor has nothing there, and longer than one where a coordinate repeats.
  }];
  let parameters = (ins "::halley::ta::TensorType":$format, "unsigned":$depth);
  let assemblyFormat = "`<` $format `,` $depth `>`";
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    CursorType child() const {
      return get(getContext(), getFormat(), getDepth() + 1);
    }
    /// Whether `level` stores a coordinate for each of this cursor's positions.
    bool hasPositionsOf(unsigned level) const;
    bool isLeaf() const { return getDepth() == getFormat().getRank(); }
  }];
}

def IT_Domain : TypeDef<IT_Dialect, "Domain"> {
  let mnemonic = "domain";
  let summary = "a set of coordinates";
  let description = [{
    A formula that a loop reads when it is lowered, never a value at run time.
    So a domain is always the result of an op.
  }];
}

class IT_Op<string mnemonic, list<Trait> traits = []>
    : Op<IT_Dialect, mnemonic, traits>;

def IT_TakesFormulas : PredOpTrait<"each domain is the result of an op", CPred<[{
  ::llvm::none_of($_op.getOperands(), [](::mlir::Value operand) {
    return ::llvm::isa<DomainType>(operand.getType()) && !operand.getDefiningOp();
  })}]>>;

def IT_Descends : TypesMatchWith<"descends one level", "parent", "result",
    "::llvm::cast<::halley::it::CursorType>($_self).child()">;

//===-- Structure ---------------------------------------------------------===//

def IT_KernelOp : IT_Op<"kernel", [AttrSizedOperandSegments, SingleBlock]> {
  let summary = "One nest of loops, and the tensor or scalar that it makes";
  let description = [{
    `fill`, `combiner`, `into` and `shares` are as for `ta.compute`. A scalar
    result is what the region yields; a tensor has what the region writes.

    `prefills` says that the region does not store every value. The values of
    an `overwrites` tensor may become the result's, as the region reads them
    only where it is about to write.

    A `partitioned` kernel may run as several parts of its outer loop, which
    are balanced by the entries of `weights`. Its work is about those entries
    times the sizes in `work` times `workFactor`.

    ```mlir
    %y = it.kernel "y"[%n] fill(0.0 : f64) -> !ta.tensor<f64, [D]> {
      %all = it.range
      it.for %i < %n in %all {
        it.write insert %scale : f64 at[%i]
        it.yield
      }
      it.yield
    }
    ```
  }];
  let arguments = (ins StrAttr:$label, Variadic<Index>:$sizes,
                       TypedAttrInterface:$fill,
                       OptionalAttr<TA_Operator>:$combiner,
                       Optional<TA_Tensor>:$into, Optional<TA_Tensor>:$shares,
                       DefaultValuedAttr<I64Attr, "0">:$sharedLevels,
                       UnitAttr:$prefills, Variadic<TA_Tensor>:$overwrites,
                       UnitAttr:$partitioned, Optional<TA_Tensor>:$weights,
                       Variadic<Index>:$work,
                       DefaultValuedAttr<I64Attr, "1">:$workFactor);
  let results = (outs AnyTypeOf<[TA_Tensor, TA_Number]>:$result);
  let regions = (region SizedRegion<1>:$bodyRegion);
  let assemblyFormat = [{
    $label `[` $sizes `]` `fill` `(` $fill `)` oilist(
        `combiner` $combiner | `into` `(` $into `:` type($into) `)`
      | `shares` `(` $shares `:` type($shares) `)` | `prefills` $prefills
      | `overwrites` `(` $overwrites `:` type($overwrites) `)`
      | `partitioned` $partitioned | `weights` `(` $weights `:` type($weights) `)`
      | `work` `(` $work `)`)
    attr-dict `->` type($result) $bodyRegion
  }];
  let extraClassDeclaration = [{
    /// What to call the result in an explanation.
    ::llvm::StringRef getResultName() {
      return getLabel().empty() ? "scalar" : getLabel();
    }
    /// Null if the result is a scalar.
    ::halley::ta::TensorType getFormat() {
      return ::llvm::dyn_cast<::halley::ta::TensorType>(getType());
    }
    /// Whether every level of the result is shared or dense.
    bool knowsPositions() {
      return getFormat() &&
             getSharedLevels() == getFormat().getNumSparseLevels();
    }
    /// The combiner, where any of the entries that meet will do without one.
    ::halley::ta::Operator getCombinerOrAny() {
      return getCombiner().value_or(::halley::ta::Operator::Any);
    }
    /// The one op that writes the result's entries; null for a scalar.
    WriteOp getWrite();
    /// The loop that parts would divide, if there is one.
    ForOp getOuterLoop();
  }];
  let hasRegionVerifier = 1;
}

def IT_ForOp : IT_Op<"for", [SingleBlock, RecursiveMemoryEffects,
    DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmBlockArgumentNames"]>]> {
  let summary = "Visits the coordinates of a domain, in order";
  let description = [{
    Binds the coordinate, and one cursor for each `it.level` of the domain, from
    left to right. With a `reduction`, it folds what the region yields and gives
    the total, which is the identity if nothing was present, and whether
    anything was. The passes of an `independent` loop may run side by side.

    ```mlir
    %sum, %found = it.for %j < %n, %a : <<f64, [D, CU]>, 2> in %row reduce add : f64 {
      %x = it.load %A[%a] : <f64, [D, CU]>, <<f64, [D, CU]>, 2>
      it.yield %x : f64
    }
    ```
  }];
  let arguments = (ins Index:$size, IT_Domain:$domain, StrAttr:$indexName,
                       OptionalAttr<TA_Operator>:$reduction,
                       UnitAttr:$independent);
  let results = (outs Variadic<AnyTypeOf<[TA_Number, I1]>>:$results);
  let regions = (region SizedRegion<1>:$bodyRegion);
  let skipDefaultBuilders = 1;
  let builders = [
    // Makes the region's block, empty. `total` is the type of a reduction.
    OpBuilder<(ins "::mlir::Value":$size, "::mlir::Value":$domain,
                   "::llvm::StringRef":$indexName,
                   CArg<"std::optional<::halley::ta::Operator>", "{}">:$reduction,
                   CArg<"::mlir::Type", "{}">:$total)>];
  let extraClassDeclaration = [{
    ::mlir::Value getCoordinate() { return getBody()->getArgument(0); }
    ::mlir::Block::BlockArgListType getCursors() {
      return getBody()->getArguments().drop_front();
    }
    ::mlir::Value getTotal() { return getResult(0); }
    ::mlir::Value getFound() { return getResult(1); }
    YieldOp getYield();
  }];
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
  let hasCanonicalizeMethod = 1;
}

def IT_YieldOp : IT_Op<"yield", [Pure, Terminator, AttrSizedOperandSegments,
                                 ParentOneOf<["KernelOp", "ForOp"]>]> {
  let summary = "Ends a region, with a term of a reduction or a scalar result";
  let description = [{
    Where the term is not `present`, its value must be the reduction's identity,
    if that has one.

    ```mlir
    it.yield %x : f64 if %has
    ```
  }];
  let arguments = (ins Optional<TA_Number>:$value, Optional<I1>:$present);
  let assemblyFormat =
      "($value^ `:` type($value))? (`if` $present^)? attr-dict";
}

//===-- Cursors -----------------------------------------------------------===//

def IT_RootOp : IT_Op<"root", [Pure, TypesMatchWith<"starts above all levels",
    "tensor", "result", [{
      ::halley::it::CursorType::get($_self.getContext(),
                                    ::llvm::cast<::halley::ta::TensorType>($_self), 0)
    }]>]> {
  let summary = "A cursor above a tensor's first level";
  let description = [{
    It has one position, and is always present.

    ```mlir
    %top = it.root %A : <f64, [D, CU]>
    ```
  }];
  let arguments = (ins TA_Tensor:$tensor);
  let results = (outs IT_Cursor:$result);
  let assemblyFormat = "$tensor attr-dict `:` type($tensor)";
}

def IT_LocateOp : IT_Op<"locate", [Pure, IT_Descends]> {
  let summary = "Finds one coordinate, below `size`, in a cursor's next level";
  let description = [{
    A dense level's position is computed, and any other level is searched. The
    result is absent if the coordinate, or the parent, is.

    ```mlir
    %at = it.locate %top[%i < %m] : <<f64, [D, CU]>, 0>
    ```
  }];
  let arguments = (ins IT_Cursor:$parent, Index:$coordinate, Index:$size);
  let results = (outs IT_Cursor:$result);
  let assemblyFormat =
      "$parent `[` $coordinate `<` $size `]` attr-dict `:` type($parent)";
  let hasVerifier = 1;
}

def IT_SpanOp : IT_Op<"span", [Pure, IT_Descends]> {
  let summary = "All the coordinates, below `size`, of a cursor's next level";
  let description = [{
    A loop over the level beneath a span visits its fibres one after another, as
    if they were one.

    ```mlir
    %rows = it.span %top[< %m] : <<f64, [D, CU]>, 0>
    ```
  }];
  let arguments = (ins IT_Cursor:$parent, Index:$size);
  let results = (outs IT_Cursor:$result);
  let assemblyFormat = "$parent `[` `<` $size `]` attr-dict `:` type($parent)";
  let hasVerifier = 1;
}

def IT_CoordinateOp : IT_Op<"coordinate", [Pure]> {
  let summary = "The coordinate of a level above a cursor, with the same positions";
  let description = [{
    Where coordinates repeat, as in COO, each entry has its own copy of the
    outer ones. A flattened loop reads them this way.

    ```mlir
    %r = it.coordinate %entry level 0 : <<f64, [CN, S]>, 2>
    ```
  }];
  let arguments = (ins IT_Cursor:$cursor, I64Attr:$level);
  let results = (outs Index:$result);
  let assemblyFormat = "$cursor `level` $level attr-dict `:` type($cursor)";
  let hasVerifier = 1;
}

def IT_PresentOp : IT_Op<"present", [Pure]> {
  let summary = "Whether a cursor has any position";
  let description = [{
    Beneath a dense level a cursor is present even if the next level is empty
    there.

    ```mlir
    %has = it.present %a : <<f64, [D, CU]>, 2>
    ```
  }];
  let arguments = (ins IT_Cursor:$cursor);
  let results = (outs I1:$result);
  let assemblyFormat = "$cursor attr-dict `:` type($cursor)";
}

def IT_LoadOp : IT_Op<"load", [Pure, TA_ElementOf<"tensor", "result">]> {
  let summary = "A tensor's value at a cursor, or any number if that is absent";
  let description = [{
    The cursor may be that of another tensor with the same pos and crd arrays.

    ```mlir
    %x = it.load %A[%a] : <f64, [D, CU]>, <<f64, [D, CU]>, 2>
    ```
  }];
  let arguments = (ins TA_Tensor:$tensor, IT_Cursor:$cursor);
  let results = (outs TA_Number:$result);
  let assemblyFormat =
      "$tensor `[` $cursor `]` attr-dict `:` type($tensor) `,` type($cursor)";
  let hasVerifier = 1;
}

//===-- Domains -----------------------------------------------------------===//

class IT_DomainOp<string mnemonic> : IT_Op<mnemonic, [Pure, IT_TakesFormulas]> {
  let results = (outs IT_Domain:$result);
}

def IT_RangeOp : IT_DomainOp<"range"> {
  let summary = "Every coordinate";
  let description = [{
    The loop that visits it gives the size.

    ```mlir
    %all = it.range
    ```
  }];
  let assemblyFormat = "attr-dict";
}

def IT_LevelOp : IT_DomainOp<"level"> {
  let summary = "The coordinates that a cursor's next level stores";
  let description = [{
    If `tabulated`, they may be entered here into a table, in which the loops
    that intersect them again and again look them up.

    ```mlir
    %row = it.level %at : <<f64, [D, CU]>, 1>
    ```
  }];
  let arguments = (ins IT_Cursor:$parent, UnitAttr:$tabulated);
  let assemblyFormat =
      "$parent (`tabulated` $tabulated^)? attr-dict `:` type($parent)";
  let extraClassDeclaration = [{
    /// The type of the cursor that a loop over this level binds.
    CursorType getCursorType() { return getParent().getType().child(); }
    /// Whether a coordinate is stored at most once beneath the parent.
    bool isUnique() {
      CursorType parent = getParent().getType();
      return parent.getFormat().isUnique(parent.getDepth());
    }
  }];
  let hasVerifier = 1;
}

class IT_SetOp<string mnemonic> : IT_DomainOp<mnemonic> {
  let arguments = (ins IT_Domain:$lhs, IT_Domain:$rhs);
  let assemblyFormat = "$lhs `,` $rhs attr-dict";
}

def IT_UnionOp : IT_SetOp<"union"> {
  let summary = "The coordinates in either domain";
  let description = [{
    A loop over it merges both sides. A side's cursors are absent where it lacks
    the coordinate.

    ```mlir
    %either = it.union %row, %other
    ```
  }];
}

def IT_IntersectOp : IT_SetOp<"intersect"> {
  let summary = "The coordinates in both domains";
  let description = [{
    In a loop over it, the side that lags gallops to the other.

    ```mlir
    %both = it.intersect %row, %other
    ```
  }];
}

def IT_WhenOp : IT_DomainOp<"when"> {
  let summary = "A domain if a condition holds, and otherwise nothing";
  let description = [{
    In `b[i] + c[j]`, `j` covers its range only where `b` has an entry.

    ```mlir
    %guarded = it.when %has, %all
    ```
  }];
  let arguments = (ins I1:$condition, IT_Domain:$domain);
  let assemblyFormat = "$condition `,` $domain attr-dict";
}

//===-- Results -----------------------------------------------------------===//

def IT_WriteOp : IT_Op<"write", [AttrSizedOperandSegments]> {
  let summary = "Gives the kernel's result an entry, if it is `present`";
  let description = [{
    The coordinates are by level. `near` is a cursor on the shared levels, whose
    position is the result's too.

    | Kind | Meaning |
    | --- | --- |
    | `insert` | Always right; `it-plan-assembly` replaces it by one of the others. |
    | `store` | The position is known, and written once. |
    | `accumulate` | The position is known; the combiner folds the entry into it. |
    | `append` | Entries come in storage order. |
    | `scatter` | The entry is folded into a workspace, which `it.drain` empties. |
    | `collect` | Any order: the runtime sorts, folds and builds. |

    ```mlir
    it.write scatter %x : f64 at[%i, %j] if %has
    ```
  }];
  let arguments = (ins IT_WriteKind:$kind, TA_Number:$value,
                       Variadic<Index>:$coordinates, Optional<IT_Cursor>:$near,
                       Optional<I1>:$present);
  let assemblyFormat = [{
    $kind $value `:` type($value) `at` `[` $coordinates `]`
    (`near` $near^ `:` type($near))? (`if` $present^)? attr-dict
  }];
  let extraClassDeclaration = [{
    /// Whether the kind writes values alone, at positions that it computes.
    bool isPositional() {
      return getKind() == WriteKind::Store || getKind() == WriteKind::Accumulate;
    }
    /// Whether different passes of `loop` write different entries.
    bool divides(ForOp loop);
    /// The loops around this, from the outermost.
    ::llvm::SmallVector<ForOp> getLoops();
    ::llvm::SmallVector<::mlir::Value> getLoopCoordinates();
  }];
  let hasVerifier = 1;
}

def IT_DrainOp : IT_Op<"drain"> {
  let summary = "Empties the workspace into the fibre beneath some coordinates";
  let description = [{
    The coordinates are those of every level of the result but the last.

    ```mlir
    it.drain[%i]
    ```
  }];
  let arguments = (ins Variadic<Index>:$coordinates);
  let assemblyFormat = "`[` $coordinates `]` attr-dict";
  let hasVerifier = 1;
}
