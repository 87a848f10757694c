//===- The runtime's services --------------------------------*- tablegen -*-===//

include "dialects/rt/RTEnums.td"
include "dialects/ta/TABase.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/FunctionInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def RT_Dialect : Dialect {
  let name = "rt";
  let cppNamespace = "::halley::rt";
  let summary = "The runtime: references, arrays, parts and assembly";
  let description = [{
    Each op is a call or a load that `runtime/Abi.h` describes, with types that
    keep `--emit-loops` readable. A tensor is a counted reference here.

    What the index tree knew of a loop stays as attributes of its `scf.for`.

    | Attribute | Meaning |
    | --- | --- |
    | `rt.independent` | Several iterations may run side by side. |
    | `rt.long_sum` | It first carries a sum of reals, which may have many terms. |
    | `rt.fibre` | It walks one fibre, for each iteration of a loop around it. |
  }];
  let dependentDialects = ["::halley::ta::TADialect"];
  let discardableAttrs = (ins "::mlir::UnitAttr":$independent,
                              "::mlir::UnitAttr":$long_sum, "::mlir::UnitAttr":$fibre);
}

class RT_Op<string mnemonic, list<Trait> traits = []>
    : Op<RT_Dialect, mnemonic, traits>;

defvar RT_Indices = MemRefRankOf<[I32, I64], [1]>;
defvar RT_Values = MemRefRankOf<[TA_Number], [1]>;

//===-- Tensors -----------------------------------------------------------===//

class RT_CountOp<string mnemonic> : RT_Op<mnemonic> {
  let arguments = (ins TA_Tensor:$tensor);
  let assemblyFormat = "$tensor attr-dict `:` type($tensor)";
}

def RT_RetainOp : RT_CountOp<"retain"> {
  let summary = "Takes one more reference";
  let description = [{
    For an op that takes a tensor which is used again later.

    ```mlir
    rt.retain %A : <f64, [D, CU]>
    ```
  }];
}

def RT_ReleaseOp : RT_CountOp<"release"> {
  let summary = "Gives up one reference";
  let description = [{
    The last one frees the arrays that no other tensor shares.

    ```mlir
    rt.release %A : <f64, [D, CU]>
    ```
  }];
}

def RT_AllocateOp : RT_Op<"allocate", [AttrSizedOperandSegments,
    TA_PerDimension<"a size", "getSizes()">]> {
  let summary = "A result whose levels are all shared or dense";
  let description = [{
    Only its values are new, and not even those if it `reuses` a tensor that
    nobody else can see. Without a `fill` they are uninitialised.

    ```mlir
    %C = rt.allocate[%m, %n] shares(%A : !ta.tensor<f64, [D, CU]>) : <f64, [D, CU]>
    ```
  }];
  let arguments = (ins Variadic<Index>:$sizes, Optional<TA_Tensor>:$shares,
                       Optional<TA_Number>:$fill, Optional<TA_Tensor>:$reuses);
  let results = (outs TA_Tensor:$result);
  let assemblyFormat = [{
    `[` $sizes `]` oilist(`shares` `(` $shares `:` type($shares) `)`
      | `fill` `(` $fill `:` type($fill) `)`
      | `reuses` `(` $reuses `:` type($reuses) `)`)
    attr-dict `:` type($result)
  }];
  let hasVerifier = 1;
}

def RT_WritableOp : RT_Op<"writable", [AllTypesMatch<["tensor", "result"]>]> {
  let summary = "The tensor itself if nobody else can see its values, else a copy";
  let description = [{
    It takes over its operand's reference.

    ```mlir
    %w = rt.writable %y : <f64, [D]>
    ```
  }];
  let arguments = (ins TA_Tensor:$tensor);
  let results = (outs TA_Tensor:$result);
  let assemblyFormat = "$tensor attr-dict `:` type($tensor)";
}

def RT_SetEntryOp : RT_Op<"set_entry", [AllTypesMatch<["tensor", "result"]>,
    TA_ElementOf<"tensor", "value">, TA_PerDimension<"a coordinate", "getCoordinates()">]> {
  let summary = "`ta.set` that takes over its operand's reference";
  let description = [{
    It changes the tensor in place if that was the last reference. If `lazy`,
    it may leave work for `rt.settle`.

    ```mlir
    %changed = rt.set_entry %w[%m] = %zero : <f64, [D]>
    ```
  }];
  let arguments = (ins TA_Tensor:$tensor, Variadic<Index>:$coordinates, TA_Number:$value,
                       UnitAttr:$lazy);
  let results = (outs TA_Tensor:$result);
  let assemblyFormat = [{
    $tensor `[` $coordinates `]` `=` $value (`lazy` $lazy^)? attr-dict `:` type($tensor)
  }];
}

def RT_SetSliceOp : RT_Op<"set_slice", [AllTypesMatch<["tensor", "slice", "result"]>,
                                        TA_LeadsToFibres]> {
  let summary = "`ta.set_slice` that takes over both its operands' references";
  let description = [{
    Otherwise it is like `rt.set_entry`.

    ```mlir
    %spliced = rt.set_slice %C[%m] = %A lazy : <f64, [D, CU]>
    ```
  }];
  let arguments = (ins TA_Tensor:$tensor, TA_Tensor:$slice, Variadic<Index>:$prefix,
                       UnitAttr:$lazy);
  let results = (outs TA_Tensor:$result);
  let assemblyFormat = [{
    $tensor `[` $prefix `]` `=` $slice (`lazy` $lazy^)? attr-dict `:` type($tensor)
  }];
}

def RT_SettleOp : RT_Op<"settle"> {
  let summary = "Brings a pos array up to date after `lazy` changes";
  let description = [{
    With `last`, only as far as that coordinate of the first level.

    ```mlir
    rt.settle %spliced through %m : <f64, [D, CU]>
    ```
  }];
  let arguments = (ins TA_Tensor:$tensor, Optional<Index>:$last);
  let assemblyFormat = "$tensor (`through` $last^)? attr-dict `:` type($tensor)";
}

def RT_IsUniformOp : RT_Op<"is_uniform"> {
  let summary = "Whether a tensor's values are known to have all the same bits";
  let description = [{
    That is found out only for many values, and once they have been asked about before.

    ```mlir
    %same = rt.is_uniform %A : <f64, [D, CU]>
    ```
  }];
  let arguments = (ins TA_Tensor:$tensor);
  let results = (outs I1:$result);
  let assemblyFormat = "$tensor attr-dict `:` type($tensor)";
}

def RT_LikelyOp : RT_Op<"likely", [Pure]> {
  let summary = "A condition, with the hint that it mostly holds";
  let description = [{
    The other branch's code is then laid out of the way.

    ```mlir
    %mostly = rt.likely %same
    ```
  }];
  let arguments = (ins I1:$condition);
  let results = (outs I1:$result);
  let assemblyFormat = "$condition attr-dict";
}

def RT_AsRealsOp : RT_Op<"as_reals", [Pure]> {
  let summary = "Views complex values as twice as many reals";
  let description = [{
    Each real part comes before its imaginary part. There are no vectors of
    complex numbers, so vectors load and store through this view.

    ```mlir
    %reals = rt.as_reals %complexes : memref<?xcomplex<f64>> -> memref<?xf64>
    ```
  }];
  let arguments = (ins MemRefRankOf<[AnyComplex], [1]>:$array);
  let results = (outs MemRefRankOf<[AnyFloat], [1]>:$result);
  let assemblyFormat = "$array attr-dict `:` type($array) `->` type($result)";
}

def RT_ArrayOp : RT_Op<"array", [Pure,
    DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmResultNames"]>]> {
  let summary = "A level's pos or crd array, or a tensor's values";
  let description = [{
    The view lasts as long as the tensor. Its first two elements can be loaded
    even if it is empty.

    ```mlir
    %crd = rt.array %A crd level 1 : <f64, [D, CU]> -> memref<?xi32>
    ```
  }];
  let arguments = (ins TA_Tensor:$tensor, RT_ArrayKind:$kind,
                       OptionalAttr<I64Attr>:$level);
  let results = (outs RT_Values:$result);
  let assemblyFormat = [{
    $tensor $kind (`level` $level^)? attr-dict `:` type($tensor) `->` type($result)
  }];
  let hasVerifier = 1;
}

def RT_SeekOp : RT_Op<"seek", [MemoryEffects<[MemRead]>]> {
  let summary = "The first position in a range with a coordinate of at least `target`";
  let description = [{
    Gives `end` if there is none. It gallops, so it costs the logarithm of the
    distance.

    ```mlir
    %p = rt.seek %j in %crd[%begin to %end] : memref<?xi32>
    ```
  }];
  let arguments = (ins RT_Indices:$crd, Index:$begin, Index:$end, Index:$target);
  let results = (outs Index:$result);
  let assemblyFormat =
      "$target `in` $crd `[` $begin `to` $end `]` attr-dict `:` type($crd)";
}

//===-- Running kernels ---------------------------------------------------===//

def RT_KernelOp : RT_Op<"kernel", [FunctionOpInterface, IsolatedFromAbove,
    DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmBlockArgumentNames"]>]> {
  let summary = "The loops of one statement, as a function of arrays and scalars";
  let description = [{
    Its first two arguments bound its part of the outer loop. An index array has
    the attribute `rt.pos` or `rt.crd`, with a number that the arrays of one level
    share. `label` names the result, for explanations.

    ```mlir
    rt.kernel @summing(%begin: index, %end: index, %crd: memref<?xi32> {rt.crd = 0}) -> f64
        attributes {label = "scalar"} {
      %zero = arith.constant 0.0 : f64
      rt.return %zero : f64
    }
    ```
  }];
  let arguments = (ins SymbolNameAttr:$sym_name, TypeAttrOf<FunctionType>:$function_type,
                       StrAttr:$label, OptionalAttr<DictArrayAttr>:$arg_attrs,
                       OptionalAttr<DictArrayAttr>:$res_attrs);
  let regions = (region MinSizedRegion<1>:$body);
  let extraClassDeclaration = [{
    ::mlir::Region *getCallableRegion() { return &getBody(); }
    ::llvm::ArrayRef<::mlir::Type> getArgumentTypes() { return getFunctionType().getInputs(); }
    ::llvm::ArrayRef<::mlir::Type> getResultTypes() { return getFunctionType().getResults(); }
  }];
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def RT_ReturnOp : RT_Op<"return", [Pure, Terminator, HasParent<"KernelOp">,
    PredOpTrait<"it gives what its kernel returns", CPred<[{ $_op.getOperandTypes() ==
      ::llvm::cast<KernelOp>($_op.getParentOp()).getResultTypes() }]>>]> {
  let summary = "Ends a kernel, with its part's share of a scalar result";
  let description = [{
    ```mlir
    rt.return %zero : f64
    ```
  }];
  let arguments = (ins Optional<TA_Number>:$value);
  let assemblyFormat = "($value^ `:` type($value))? attr-dict";
}

class RT_LaunchingOp<string mnemonic, dag own, string ownFormat,
                     list<Trait> traits = []>
    : RT_Op<mnemonic, !listconcat(traits, [
        AttrSizedOperandSegments, DeclareOpInterfaceMethods<SymbolUserOpInterface>,
        PredOpTrait<"it has parts for its weights to balance, and for its feeds",
                      CPred<"getExtent() || (!getWeights() && getFeeds().empty())">>])> {
  let arguments = !con(
      (ins FlatSymbolRefAttr:$kernel, Variadic<AnyType>:$arguments,
           Optional<Index>:$extent, Optional<TA_Tensor>:$weights,
           Variadic<Index>:$work, DefaultValuedAttr<I64Attr, "1">:$workFactor, Variadic<TA_Tensor>:$feeds),
      own);
  let assemblyFormat = [{
    $kernel `(` ($arguments^ `:` type($arguments))? `)`
    (`in_parts_of` $extent^)? (`weights` `(` $weights^ `:` type($weights) `)`)?
    (`work` `(` $work^ `)`)? (`feeds` `(` $feeds^ `:` type($feeds) `)`)?
  }] # ownFormat;
  let extraClassDefinition = [{
    ::llvm::LogicalResult
    $cppClass::verifySymbolUses(::mlir::SymbolTableCollection &symbols) {
      return verifyKernel(*this, getKernelAttr(), getArguments(), symbols);
    }
  }];
}

def RT_LaunchOp : RT_LaunchingOp<"launch", (ins TA_Tensor:$written),
    "`writes` $written attr-dict `:` type($written)"> {
  let summary = "Runs a kernel whose parts store to places of their own";
  let description = [{
    Calls `kernel(begin, end, arguments...)` on parts of the coordinates below
    `extent`, or once if there is none. `weights`, `work` and `workFactor` are
    as for `it.part`. The values of the tensor that it `writes` are the only argument that any kernel may store to.

    `feeds` are the `deferred` tensors whose arrays it takes. The kernel then
    runs on a few coordinates at a time, with their fibres alone in those arrays.

    ```mlir
    rt.launch @kernel(%n : index) in_parts_of %m work(%m, %n) writes %w : <f64, [D]>
    ```
  }];
}

def RT_ReduceOp : RT_LaunchingOp<"reduce", (ins TA_Operator:$combiner),
    "`combiner` $combiner attr-dict `:` type($result)"> {
  let summary = "Runs a kernel, and folds what its parts return, in order";
  let description = [{
    The parts are as for `rt.launch`.

    ```mlir
    %sum = rt.reduce @summing(%crd : memref<?xi32>) in_parts_of %m combiner add : f64
    ```
  }];
  let results = (outs TA_Number:$result);
  let hasVerifier = 1;
}

def RT_AccumulateOp : RT_LaunchingOp<"accumulate",
    (ins TA_Tensor:$target, TA_Operator:$combiner),
    "`into` $target `combiner` $combiner attr-dict `:` type($target)"> {
  let summary = "Runs a kernel whose parts fold into `rt.accumulators`";
  let description = [{
    The parts are as for `rt.launch`. Their accumulators are folded into
    `target` in order.

    ```mlir
    rt.accumulate @kernel(%n : index) in_parts_of %m into %w combiner add : <f64, [D]>
    ```
  }];
  let hasVerifier = 1;
}

def RT_AssembleOp : RT_LaunchingOp<"assemble",
    (ins Variadic<Index>:$sizes, TA_Number:$fill, UnitAttr:$ordered,
         TA_Operator:$combiner, Optional<TA_Tensor>:$shares,
         DefaultValuedAttr<I64Attr, "0">:$sharedLevels,
         Optional<I64>:$largest, UnitAttr:$deferred,
         Variadic<TA_Tensor>:$patterns, Variadic<TA_Tensor>:$values, Variadic<AnyType>:$numbers,
         UnitAttr:$repeats, UnitAttr:$entrywise,
         DefaultValuedAttr<RT_Refill, "Refill::None">:$refill,
         DefaultValuedAttr<I64Attr, "0">:$columns), [{
    `sizes` `[` $sizes `]` `fill` `(` $fill `:` type($fill) `)` (`ordered` $ordered^)?
    `combiner` $combiner (`shares` `(` $shares^ `:` type($shares) `)`)? (`largest` $largest^)?
       (`deferred` $deferred^)? (`patterns` `(` $patterns^ `:` type($patterns) `)`)?
    (`values` `(` $values^ `:` type($values) `)`)? (`numbers` `(` $numbers^ `:` type($numbers) `)`)?
    (`repeats` $repeats^)? (`entrywise` $entrywise^)? (`refill` $refill^)? attr-dict `:` type($result)}],
    [TA_PerDimension<"a size", "getSizes()">, TA_ElementOf<"result", "fill">]> {
  let summary = "Runs a kernel, and builds a tensor from its parts' entries";
  let description = [{
    The parts are as for `rt.launch`. If `ordered`, their fibres already come in
    storage order. Otherwise the entries are sorted, and `combiner` folds those
    that meet. The first `sharedLevels` levels are those of `shares`.
    `largest` and `deferred` are as for `it.kernel`.

    The result shares the index arrays of one of `patterns` if it turns out to
    have the same. What follows that is as in `HalleyReuse`: if it `repeats`, its
    pattern is remembered while `patterns`, `values` and `numbers` stay the same.

    ```mlir
    %S = rt.assemble @kernel(%n : index) in_parts_of %m sizes[%m, %n]
        fill(%zero : f64) ordered combiner any : <f64, [D, CU]>
    ```
  }];
  let results = (outs TA_Tensor:$result);
}

//===-- Sweeps ------------------------------------------------------------===//

def RT_SweepOp : RT_Op<"sweep", [DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Calls a private function that holds one of the program's loops";
  let description = [{
    The function is optimised as a kernel is, but runs on the caller's thread,
    and may do all that its caller may. Passing a tensor changes no count.

    ```mlir
    %last = rt.sweep @sweep(%n) : (index) -> f64
    ```
  }];
  let arguments = (ins FlatSymbolRefAttr:$callee, Variadic<AnyType>:$arguments);
  let results = (outs Variadic<AnyType>:$results);
  let assemblyFormat = [{
    $callee `(` $arguments `)` attr-dict `:` functional-type($arguments, $results)
  }];
}

def RT_ListOp : RT_Op<"list"> {
  let summary = "Room for `count` coordinates, after the first `kept` of a list";
  let description = [{
    `which` tells a run's lists apart. A list keeps its memory, so a sweep can
    fill it again and again. The view lasts until the next one of that list.

    ```mlir
    %found = rt.list 0[%m, %n] : memref<?xi32>
    ```
  }];
  let arguments = (ins I64Attr:$which, Index:$kept, Index:$count);
  let results = (outs RT_Indices:$result);
  let assemblyFormat = "$which `[` $kept `,` $count `]` attr-dict `:` type($result)";
}

//===-- Inside a kernel ---------------------------------------------------===//

def RT_InKernel : PredOpTrait<"is inside a kernel", CPred<"$_op.getParentOfType<KernelOp>()">>;

class RT_PartOp<string mnemonic> : RT_Op<mnemonic, [RT_InKernel]>;

def RT_AccumulatorsOp : RT_PartOp<"accumulators"> {
  let summary = "This part's own copy of the values that `rt.accumulate` folds into";
  let description = [{
    They are indexed as the target's values are.

    ```mlir
    %sums = rt.accumulators : memref<?xf64>
    ```
  }];
  let results = (outs RT_Values:$result);
  let assemblyFormat = "attr-dict `:` type($result)";
}

def RT_ReserveOp : RT_PartOp<"reserve"> {
  let summary = "Room for a fibre of `count` entries, and one more";
  let description = [{
    The spare place lets a loop write an entry before it knows whether to keep
    it.

    ```mlir
    %room:2 = rt.reserve %n : memref<?xi32>, memref<?xf64>
    ```
  }];
  let arguments = (ins Index:$count);
  let results = (outs RT_Indices:$crd, RT_Values:$values);
  let assemblyFormat = "$count attr-dict `:` type($crd) `,` type($values)";
}

def RT_CloseFibreOp : RT_PartOp<"close_fibre"> {
  let summary = "Keeps the first `count` entries of that room, beneath `prefix`";
  let description = [{
    `prefix` has a coordinate for every level of the result but the last.

    ```mlir
    rt.close_fibre %n beneath[%i]
    ```
  }];
  let arguments = (ins Variadic<Index>:$prefix, Index:$count);
  let assemblyFormat = "$count `beneath` `[` $prefix `]` attr-dict";
}

def RT_WorkspaceOp : RT_PartOp<"workspace"> {
  let summary = "The dense workspace with its marks, if there is one yet";
  let description = [{
    `touched` has a bit for each coordinate, and `marks` a byte for each 4,096.
    Whoever folds into `values` sets both. A sum of `f32` is kept in `f64`.

    ```mlir
    %dense:4 = rt.workspace : i1, memref<?xf64>, memref<?xi64>, memref<?xi8>
    ```
  }];
  let results = (outs I1:$exists, RT_Values:$values, MemRefRankOf<[I64], [1]>:$touched,
                      MemRefRankOf<[I8], [1]>:$marks);
  let assemblyFormat = "attr-dict `:` type(results)";
}

def RT_WorkspaceAddOp : RT_PartOp<"workspace_add"> {
  let summary = "Folds a value into the workspace, dense or not";
  let description = [{
    The combiner is that of `rt.assemble`, and the type that of `rt.workspace`.

    ```mlir
    rt.workspace_add %x at %j : f64
    ```
  }];
  let arguments = (ins Index:$coordinate, TA_Number:$value);
  let assemblyFormat = "$value `at` $coordinate attr-dict `:` type($value)";
}

def RT_InPhaseOp : RT_PartOp<"in_phase"> {
  let summary = "Whether this call of the kernel is to do a certain one of its jobs";
  let description = [{
    All but the `usual` one serve to compute only the values of a result whose pattern is known. A *tape*
    has a row of `columns` numbers for each write: the positions and
    coordinates that its value comes from.

    | Phase | The kernel |
    | --- | --- |
    | `refill` | folds into a dense workspace, with no marks. |
    | `record` | has `rt.record` in place of each write. |
    | `replay` | gives a value for each row of `rt.tape` between its first two arguments. |

    ```mlir
    %replays = rt.in_phase replay
    ```
  }];
  let arguments = (ins RT_Phase:$phase);
  let results = (outs I1:$result);
  let assemblyFormat = "$phase attr-dict";
}

def RT_RecordOp : RT_Op<"record", [RT_InKernel, AttrSizedOperandSegments]> {
  let summary = "Adds a row to the tape";
  let description = [{
    The coordinates are those of the write, by level.

    ```mlir
    rt.record[%n] at[%i, %j]
    ```
  }];
  let arguments = (ins Variadic<Index>:$row, Variadic<Index>:$coordinates);
  let assemblyFormat = "`[` $row `]` `at` `[` $coordinates `]` attr-dict";
}

def RT_TapeOp : RT_PartOp<"tape"> {
  let summary = "The rows to replay, one after another, and room for their values";
  let description = [{
    ```mlir
    %tape:2 = rt.tape : memref<?xi32>, memref<?xf64>
    ```
  }];
  let results = (outs MemRefRankOf<[I32], [1]>:$rows, RT_Values:$values);
  let assemblyFormat = "attr-dict `:` type(results)";
}

def RT_DrainOp : RT_PartOp<"drain"> {
  let summary = "Empties the workspace into the fibre beneath `prefix`";
  let description = [{
    The entries come out in the order of their coordinates, which are `known`
    in the phase `refill`.

    ```mlir
    rt.drain beneath[%i]
    ```
  }];
  let arguments = (ins Variadic<Index>:$prefix, UnitAttr:$known);
  let assemblyFormat = "`beneath` `[` $prefix `]` (`known` $known^)? attr-dict";
}

def RT_CollectOp : RT_PartOp<"collect"> {
  let summary = "Adds one entry, in any order";
  let description = [{
    The coordinates are by level.

    ```mlir
    rt.collect %x at[%i, %j] : f64
    ```
  }];
  let arguments = (ins Variadic<Index>:$coordinates, TA_Number:$value);
  let assemblyFormat =
      "$value `at` `[` $coordinates `]` attr-dict `:` type($value)";
}

def RT_TableOp : RT_PartOp<"table"> {
  let summary = "This thread's table of zeros, if the work pays for one";
  let description = [{
    `which` tells a kernel's tables apart. A table keeps its contents from one
    part of a launch to the next on the same thread.

    ```mlir
    %exists, %table = rt.table 0[%n] : memref<?xi8>
    ```
  }];
  let arguments = (ins I64Attr:$which, Index:$length);
  let results = (outs I1:$exists, MemRefRankOf<[I8, I32, I64], [1]>:$table);
  let assemblyFormat = "$which `[` $length `]` attr-dict `:` type($table)";
}

//===-- On a GPU ----------------------------------------------------------===//

def RT_UploadOp : RT_Op<"upload"> {
  let summary = "`rt.array` in the GPU's memory, for a kernel that runs there";
  let description = [{
    It is copied only if it is not there yet.

    ```mlir
    %there = rt.upload %A crd level 1 : <f64, [D, CU]> -> memref<?xi32>
    ```
  }];
  let arguments = (ins TA_Tensor:$tensor, RT_ArrayKind:$kind, OptionalAttr<I64Attr>:$level);
  let results = (outs RT_Values:$result);
  let assemblyFormat = [{
    $tensor $kind (`level` $level^)? attr-dict `:` type($tensor) `->` type($result)
  }];
}

def RT_FetchOp : RT_CountOp<"fetch"> {
  let summary = "Copies to the host those of a tensor's arrays that only the GPU has";
  let description = [{
    ```mlir
    rt.fetch %A : <f64, [D, CU]>
    ```
  }];
}

def RT_GridOp : RT_Op<"grid", [AttrSizedOperandSegments, DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Runs a kernel on a GPU's threads";
  let description = [{
    A kernel that `stores` writes `target`'s values. One that `accumulates` emits positions in them, and one that `assembles`
    the coordinates of its result. The rest is as for `rt.accumulate`, `rt.reduce` and `rt.assemble`.

    The runtime chooses the numbers of threads. The outer loop has at most `extent` coordinates, and may be over the level `walkedLevel`
    of the tensors that it `walks`. Lanes go `across` a loop of that size, and `along` one of that size or the level `fibreLevel` of `fibres`.

    | Attribute | Meaning |
    | --- | --- |
    | `spansFibres` | The outer loop runs over all of that level's fibres at once. |
    | `cut` | It is on the axis `parts`. |
    | `strided` | Neighbouring tasks read neighbouring values, and lanes along do not. |
    | `balanced` | Task `t` runs along the fibre beneath position `t` of the first level, and asks `rt.task`. |
    | `cooperates` | Lanes along exchange values, or wait for each other. |
    | `tiles` | Lanes across do neither. |

    ```mlir
    rt.grid stores @kernel(%n : index) over %m along %n into(%w : !ta.tensor<f64, [D]>) {cooperates}
    ```
  }];
  let arguments = (ins RT_Outcome:$outcome, FlatSymbolRefAttr:$kernel, Variadic<AnyType>:$arguments, Index:$extent,
      Variadic<TA_Tensor>:$walks, DefaultValuedAttr<I64Attr, "0">:$walkedLevel,
      Optional<Index>:$across, Optional<Index>:$along, Optional<TA_Tensor>:$fibres, DefaultValuedAttr<I64Attr, "0">:$fibreLevel,
      UnitAttr:$spansFibres, UnitAttr:$cut, UnitAttr:$strided, UnitAttr:$balanced, UnitAttr:$cooperates, UnitAttr:$tiles,
      OptionalAttr<TA_Operator>:$combiner, Optional<TA_Tensor>:$target, Variadic<Index>:$sizes, Optional<TA_Number>:$fill,
      UnitAttr:$ordered, Optional<TA_Tensor>:$shares, DefaultValuedAttr<I64Attr, "0">:$sharedLevels);
  let results = (outs Optional<AnyTypeOf<[TA_Tensor, TA_Number]>>:$result);
  let assemblyFormat = [{
    $outcome $kernel `(` ($arguments^ `:` type($arguments))? `)` `over` $extent
    oilist(`walks` `(` $walks `:` type($walks) `)` | `across` $across | `along` $along
      | `fibres` `(` $fibres `:` type($fibres) `)` | `combiner` $combiner | `into` `(` $target `:` type($target) `)`
      | `sizes` `[` $sizes `]` | `fill` `(` $fill `:` type($fill) `)` | `shares` `(` $shares `:` type($shares) `)`)
    attr-dict (`->` type($result)^)?
  }];
  let hasVerifier = 1;
}

def RT_TasksOp : RT_PartOp<"tasks"> {
  let summary = "The bounds and the step of a loop over this group's share of `count` tasks";
  let description = [{
    If `ordered`, they are neighbours. Otherwise neighbours go to neighbouring groups.

    ```mlir
    %mine:3 = rt.tasks %n
    ```
  }];
  let arguments = (ins Index:$count, UnitAttr:$ordered);
  let results = (outs Index:$begin, Index:$end, Index:$step);
  let assemblyFormat = "$count (`ordered` $ordered^)? attr-dict";
}

def RT_TaskOp : RT_PartOp<"task"> {
  let summary = "The task that a `balanced` grid runs in place of this one, or -1";
  let description = [{
    Long fibres are left to grids of their own, with more lanes.

    ```mlir
    %instead = rt.task %i
    ```
  }];
  let arguments = (ins Index:$task);
  let results = (outs Index:$result);
  let assemblyFormat = "$task attr-dict";
}

def RT_LanesOp : RT_PartOp<"lanes"> {
  let summary = "This thread's lane along or `across`, and the numbers of lanes and of rounds";
  let description = [{
    After so many rounds of `rt.exchange`, each lane has heard from all.

    ```mlir
    %lane:3 = rt.lanes across
    ```
  }];
  let arguments = (ins UnitAttr:$across);
  let results = (outs Index:$lane, Index:$count, Index:$rounds);
  let assemblyFormat = "(`across` $across^)? attr-dict";
}

def RT_ExchangeOp : RT_Op<"exchange", [RT_InKernel, AllTypesMatch<["value", "result"]>]> {
  let summary = "The value of the lane whose number differs from this one's in bit `round`";
  let description = [{
    All the group's lanes must call it, or if it is `across` all that have this lane along.

    ```mlir
    %theirs = rt.exchange %x in %i : f64
    ```
  }];
  let arguments = (ins AnyTypeOf<[I1, I32, I64, F32, F64]>:$value, Index:$round, UnitAttr:$across);
  let results = (outs AnyTypeOf<[I1, I32, I64, F32, F64]>:$result);
  let assemblyFormat = "$value `in` $round (`across` $across^)? attr-dict `:` type($value)";
}

def RT_BarrierOp : RT_PartOp<"barrier"> {
  let summary = "Waits for the group's lanes, and for their stores";
  let description = [{
    ```mlir
    rt.barrier
    ```
  }];
  let assemblyFormat = "attr-dict";
}

def RT_EmitOp : RT_PartOp<"emit"> {
  let summary = "`rt.collect` on a GPU";
  let description = [{
    The kernel runs twice, and the first time this only counts.

    ```mlir
    rt.emit %x at[%i, %j] : f64
    ```
  }];
  let arguments = (ins TA_Number:$value, Variadic<Index>:$coordinates);
  let assemblyFormat = "$value `at` `[` $coordinates `]` attr-dict `:` type($value)";
}
