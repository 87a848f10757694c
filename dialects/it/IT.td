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
    says how a level is stored, and only `it.part`, `it.span`, `tabulated`, `deferred` and `reuse` are particular to CPUs.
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

def IT_Part : TypeDef<IT_Dialect, "Part"> {
  let mnemonic = "part";
  let summary = "the coordinates that one run of a kernel covers";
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
    `fill`, `combiner`, `into` and `shares` are as for `ta.nest`. A scalar
    result is what the region yields; a tensor has what the region writes.

    `prefills` says that the region does not store every value. It reads an
    `overwritable` tensor only where it is about to write, so that tensor's
    values could become the result's. A kernel changes no operand but its
    `destination`, which `place-ownership` allocates, and which is its result.

    A kernel may drop all but the `largest` entries of each fibre. A `deferred`
    one does not run where it stands: its only user is a kernel that runs it on
    a few coordinates of the first level at a time.

    With `reuse operands`, a result that turns out to have an operand's entries
    shares its index arrays. With `reuse history`, it may also share those of an
    earlier run.

    ```mlir
    %y = it.kernel "y"[%n] fill(0.0 : f64) -> !ta.tensor<f64, [D]> {
      %all = it.range
      it.for %i < %n in %all ordered {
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
                       UnitAttr:$prefills, Variadic<TA_Tensor>:$overwritable,
                       Optional<TA_Tensor>:$destination,
                       Optional<I64>:$largest, UnitAttr:$deferred,
                       OptionalAttr<IT_Reuse>:$reuse);
  let results = (outs AnyTypeOf<[TA_Tensor, TA_Number]>:$result);
  let regions = (region SizedRegion<1>:$bodyRegion);
  let assemblyFormat = [{
    $label `[` $sizes `]` `fill` `(` $fill `)` oilist(
        `combiner` $combiner | `into` `(` $into `:` type($into) `)`
      | `shares` `(` $shares `:` type($shares) `)` | `prefills` $prefills
      | `overwritable` `(` $overwritable `:` type($overwritable) `)`
      | `destination` `(` $destination `:` type($destination) `)`
      | `largest` $largest | `deferred` $deferred | `reuse` $reuse)
    attr-dict `->` type($result) $bodyRegion
  }];
  let extraClassDeclaration = [{
    /// What to call the result in an explanation.
    ::llvm::StringRef getResultName() {
      return ::halley::ta::resultNameOf(getLabel());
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
    /// Null if the kernel runs whole.
    PartOp getPart();
    /// Whether it runs in parts, whose results become one in this way.
    bool combines(Combination combination);
    /// Whether an assembled result's entries come in the order of its levels.
    bool assemblesInOrder();
    /// For a scalar that is a loop's total: how that loop folds it.
    ::halley::ta::Operator getCombinerOfTotal();
    /// Whether `value` is computed inside it.
    bool defines(::mlir::Value value) {
      return getBodyRegion().isAncestor(value.getParentRegion());
    }
  }];
  let hasRegionVerifier = 1;
}

def IT_PartOp : IT_Op<"part", [AttrSizedOperandSegments, HasParent<"KernelOp">]> {
  let summary = "Lets threads each run the kernel on some of the coordinates";
  let description = [{
    Those below `extent` are cut into parts, balanced by the entries of
    `weights`. The one loop or span that is `within` the result visits only the
    current part. The kernel's work is about those entries times the sizes in
    `work` times `workFactor`.

    | Combination | The parts |
    | --- | --- |
    | `disjoint` | write to different places of the result. |
    | `fold` | each give a scalar, and those are folded in order. |
    | `accumulate` | each have their own copy of the result's values, folded in order. |
    | `concatenate` | each give a run of fibres, in storage order. |
    | `sort` | give entries in any order, which are sorted and folded. |

    ```mlir
    %part = it.part of %m sort weights(%A : !ta.tensor<f64, [D, CU]>)
    ```
  }];
  let arguments = (ins Index:$extent, IT_Combination:$combination,
                       Optional<TA_Tensor>:$weights, Variadic<Index>:$work,
                       DefaultValuedAttr<I64Attr, "1">:$workFactor);
  let results = (outs IT_Part:$result);
  let assemblyFormat = [{
    `of` $extent $combination (`weights` `(` $weights^ `:` type($weights) `)`)?
    (`work` `(` $work^ `)`)? attr-dict
  }];
}

defvar IT_Carried = AnyTypeOf<[TA_Number, I1]>;

def IT_ForOp : IT_Op<"for", [SingleBlock, RecursiveMemoryEffects, AttrSizedOperandSegments,
    DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmBlockArgumentNames"]>]> {
  let summary = "Visits the coordinates of a domain";
  let description = [{
    Binds the coordinate, and one cursor for each `it.level` of the domain, from
    left to right.

    | Kind | Its iterations | Its results |
    | --- | --- | --- |
    | `parallel` | write different places, and may run in any order | none |
    | `reduction` | write nothing, and may run in any order | for each combiner, the fold of what they yield, from its identity |
    | `ordered` | run by ascending coordinate, and each yields what the next one is to `carry` | what the last one yields |

    An ordered loop with `until` stops once that carried value, counted from 0, is true.

    On a GPU, a loop may be `on` an axis. Each *group* of threads then runs some of the
    outer loop's `tasks`, or if they cannot be counted one of its `parts`. A
    group's *lanes* share a loop that is `along` or `across`, and all run what is outside it.

    ```mlir
    %sum = it.for %j < %n, %a : <<f64, [D, CU]>, 2> in %row reduction(add) -> f64 {
      %x = it.load %A[%a] : <f64, [D, CU]>, <<f64, [D, CU]>, 2>
      it.yield %x : f64
    }
    %found = it.for %j < %n in %all ordered carry(%seen = %no) until 0 -> i1 {
      it.yield %has : i1
    }
    ```
  }];
  let arguments = (ins Index:$size, IT_Domain:$domain, Optional<IT_Part>:$part,
                       Variadic<IT_Carried>:$initial, StrAttr:$indexName, IT_LoopKind:$kind,
                       TypedArrayAttrBase<TA_Operator, "operators">:$combiners,
                       OptionalAttr<I64Attr>:$until, OptionalAttr<IT_Axis>:$axis);
  let results = (outs Variadic<IT_Carried>:$results);
  let regions = (region SizedRegion<1>:$bodyRegion);
  let builders = [
    // Makes the region's block, empty. With `combiners`, the loop is a
    // reduction, and otherwise ordered.
    OpBuilder<(ins "::mlir::Value":$size, "::mlir::Value":$domain,
                   "::llvm::StringRef":$indexName, CArg<"::mlir::TypeRange", "{}">:$results,
                   CArg<"::mlir::ValueRange", "{}">:$initial,
                   CArg<"::llvm::ArrayRef<::halley::ta::Operator>", "{}">:$combiners)>];
  let extraClassDeclaration = [{
    ::mlir::Value getCoordinate() { return getBody()->getArgument(0); }
    ::mlir::Block::BlockArgListType getCursors() {
      return getBody()->getArguments().drop_front().drop_back(getInitial().size());
    }
    ::mlir::Block::BlockArgListType getCarried() {
      return getBody()->getArguments().take_back(getInitial().size());
    }
    ::halley::ta::Operator getCombiner(unsigned result) {
      return ::llvm::cast<::halley::ta::OperatorAttr>(getCombiners()[result]).getValue();
    }
    YieldOp getYield();
  }];
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
  let hasCanonicalizeMethod = 1;
}

def IT_YieldOp : IT_Op<"yield", [Pure, Terminator, ParentOneOf<["KernelOp", "ForOp"]>]> {
  let summary = "Ends a region, with a value for each result of its loop, or a scalar result";
  let description = [{
    ```mlir
    it.yield %x : f64
    ```
  }];
  let arguments = (ins Variadic<IT_Carried>:$values);
  let assemblyFormat = "($values^ `:` type($values))? attr-dict";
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
    result is absent if the coordinate, or the parent, is. `table` is the same
    level, `tabulated`.

    ```mlir
    %at = it.locate %top[%i < %m] : <<f64, [D, CU]>, 0>
    ```
  }];
  let arguments = (ins IT_Cursor:$parent, Index:$coordinate, Index:$size,
                       Optional<IT_Domain>:$table);
  let results = (outs IT_Cursor:$result);
  let assemblyFormat = [{
    $parent `[` $coordinate `<` $size `]` (`in` $table^)? attr-dict `:` type($parent)
  }];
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
  let arguments = (ins IT_Cursor:$parent, Index:$size, Optional<IT_Part>:$part);
  let results = (outs IT_Cursor:$result);
  let assemblyFormat =
      "$parent `[` `<` $size `]` (`within` $part^)? attr-dict `:` type($parent)";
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
    If `uniform`, the kernel has a second form, for when all the values are the same.

    ```mlir
    %x = it.load %A[%a] : <f64, [D, CU]>, <<f64, [D, CU]>, 2>
    ```
  }];
  let arguments = (ins TA_Tensor:$tensor, IT_Cursor:$cursor, UnitAttr:$uniform);
  let results = (outs TA_Number:$result);
  let assemblyFormat = [{
    $tensor `[` $cursor `]` (`uniform` $uniform^)? attr-dict `:` type($tensor) `,` type($cursor)
  }];
  let hasVerifier = 1;
}

def IT_GatherOp : IT_Op<"gather", [Pure, TA_ElementOf<"tensor", "result">]> {
  let summary = "A tensor's value at a position that is in range, or at 0";
  let description = [{
    Position 0 stands in for an absent one, and then gives any number.

    ```mlir
    %g = it.gather %A[%i] : <f64, [D, CU]>
    ```
  }];
  let arguments = (ins TA_Tensor:$tensor, Index:$position);
  let results = (outs TA_Number:$result);
  let assemblyFormat = "$tensor `[` $position `]` attr-dict `:` type($tensor)";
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

def IT_PointOp : IT_DomainOp<"point"> {
  let summary = "One coordinate, or none if that is out of range";
  let description = [{
    It solves a `ta.match`. An intersection with it may also give the other
    side's next coordinate, so the loop's body must still test the match.

    ```mlir
    %only = it.point %i
    ```
  }];
  let arguments = (ins Index:$coordinate);
  let assemblyFormat = "$coordinate attr-dict";
}

def IT_LevelOp : IT_DomainOp<"level"> {
  let summary = "The coordinates that a cursor's next level stores";
  let description = [{
    If `tabulated`, they may be entered here into a table, in which the loops
    that intersect or search them again and again look them up.

    ```mlir
    %row = it.level %at : <<f64, [D, CU]>, 1>
    ```
  }];
  let arguments = (ins IT_Cursor:$parent, UnitAttr:$tabulated);
  let assemblyFormat = [{
    $parent (`tabulated` $tabulated^)? attr-dict `:` type($parent)
  }];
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
    | `workspace` | The entry is folded into a workspace, which `it.drain` empties. |
    | `collect` | Any order: the runtime sorts, folds and builds. |

    ```mlir
    it.write workspace %x : f64 at[%i, %j] if %has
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
    /// Whether the kind gives the result whole fibres, in storage order.
    bool keepsOrder() {
      return getKind() == WriteKind::Append || getKind() == WriteKind::Workspace;
    }
    /// Whether different iterations of `loop` write different entries.
    bool divides(ForOp loop);
    /// The loops around this, from the outermost.
    ::llvm::SmallVector<ForOp> getLoops();
    /// Theirs, but for those that run at most once and divide nothing.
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
