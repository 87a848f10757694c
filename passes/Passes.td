//===- Halley's passes, in the order in which they run -------*- tablegen -*-===//

include "mlir/Pass/PassBase.td"

class Halley_Pass<string name, string root = "::mlir::func::FuncOp">
    : Pass<name, root> {
  let dependentDialects = [
    "::halley::ta::TADialect", "::halley::it::ITDialect", "::halley::rt::RTDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect"];
}

// For kernels and sweeps.
class Halley_VectorPass<string name> : Pass<name> {
  let dependentDialects = [
    "::halley::rt::RTDialect", "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect", "::mlir::vector::VectorDialect"];
}

def Lower : Pass<"halley-lower", "::mlir::ModuleOp"> {
  let summary = "Runs the pipeline, from whatever stage the module is at";
  let options = [
    Option<"to", "to", "std::string", [{"llvm"}],
           "The stage to stop at: planned, trees, owned, loops, vectors or llvm">,
    Option<"optimize", "optimize", "bool", "true", "Otherwise as `halley -O0` does">];
}

def CheckStage : Pass<"check-stage", "::mlir::ModuleOp"> {
  let summary = "Refuses the ops that do not belong to a stage";
  let options = [Option<"stage", "stage", "std::string", "", "As for `halley-lower`, or ta">];
}

def Differentiate : Halley_Pass<"ta-differentiate"> {
  let summary = "Replaces each `ta.grad` by its forward pass and a backward pass";
  let description = [{
    The calls in it must have been inlined. What has no gradient is an error of the program.
  }];
}

def KeepTimed : Halley_Pass<"ta-keep-timed"> {
  let summary = "Keeps the work between two readings of the clock";
  let description = [{
    Puts a `ta.keep` after each such value that no other timed work uses, so
    that no later pass drops it. A loop that reads the clock is timed whole.
  }];
}

def Fuse : Halley_Pass<"ta-fuse"> {
  let summary = "Computes an element-wise statement inside its only user";
  let description = [{
    The user must read each point of it once, in the same block, so that no work
    is repeated. A statement stays if it only copies, if it has a reduction, or
    if moving it would cost an update in place.
  }];
}

def DropEmpty : Halley_Pass<"ta-drop-empty"> {
  let summary = "Spares a scatter the union with a target that has no entry";
  let description = [{
    `A[i, j] = 0` makes such a tensor of a sparse `A`, and so does a declaration.
    The scatter then only has to assemble what it sends.
  }];
}

def LimitToSupport : Halley_Pass<"ta-limit-to-support"> {
  let summary = "Visits only the sparse operands' entries of what is reduced or stored sparse";
  let description = [{
    An expression with entries everywhere has a *background*: its value where all its
    sparse operands are missing. Where that is 0, they alone drive the loops, and so do the
    solutions of `j == e`. Any other background that has fewer indices is reduced apart, or
    tested for 0.
  }];
}

def SplitArgReductions : Halley_Pass<"ta-split-arg-reductions"> {
  let summary = "Makes `ARGMAX` over a contracted index cost what the product does";
  let description = [{
    Where no one sparse operand limits the result, the extreme values are computed
    first, and then the least coordinate that gives each.
  }];
}

def FindNetworks : Halley_Pass<"ta-find-networks"> {
  let summary = "Leaves the order of a product of many tensors to run time";
  let description = [{
    Applies to a sum of products, however it is spelled, whose best order depends on
    sizes and entry counts. That becomes a `ta.network`.
  }];
}

def UpdateInPlace : Halley_Pass<"ta-update-in-place"> {
  let summary = "Makes `dense op sparse` visit only the sparse side";
  let description = [{
    The dense operand becomes the statement's `into`. A change that reads that
    operand at other points is first stored sparse, unless its loops walk as
    much as a copy would. A statement is no update if the operator's type would
    round the dense operand's other values. A sparse tensor is updated by a slice
    or a scatter under its own mask.
  }];
}

def NumberPatterns : Halley_Pass<"ta-number-patterns"> {
  let summary = "Finds the tensors that have equal pos and crd arrays";
  let description = [{
    Gives each sparse access a `pattern` number, by optimistic value numbering
    through branches and loops. Accesses with one number and the same subscripts
    then share a cursor.
  }];
}

def InferOutputDomain : Halley_Pass<"ta-infer-output-domain"> {
  let summary = "Finds the arrays that a result can share with an operand";
  let description = [{
    A result's first levels are an operand's when they have its kinds and
    indices, and both have entries beneath the same coordinates. Records that as
    `shares`. It runs before planning, which must then follow those levels, and
    again for the temporaries. A `ta.nest` shares only levels that its loops follow.
  }];
  let options = [Option<"share", "share", "bool", "true", "Otherwise only explain">];
}

def HoistChecks : Halley_Pass<"ta-hoist-checks"> {
  let summary = "Computes what a check needs before the loops that do not change it";
  let description = [{
    Applies to a scalar statement that only checks use, such as the search for a
    subscript out of range. The check itself stays, and so fails only if reached.
  }];
}

def PlanStatements : Halley_Pass<"ta-plan"> {
  let summary = "Chooses groupings, loop orders, temporaries and copies";
  let description = [{
    Each `ta.compute` becomes a `ta.nest`, after those of its temporaries. Every
    order is correct, so the search weighs only cost. A masked product may
    become a branch between two plans.
  }];
  let options = [Option<"optimize", "optimize", "bool", "true",
      "Otherwise keep each product's grouping, and plan for plain loops">];
}

def UseServices : Halley_Pass<"ta-use-services"> {
  let summary = "Leaves conversions to the runtime and matrix products to BLAS";
  let description = [{
    A statement that only rearranges entries becomes `ta.convert`, and a dense
    product that is not known to be small becomes `ta.contract`.
  }];
}

def HoistCopies : Halley_Pass<"ta-hoist-copies"> {
  let summary = "Moves conversions out of the loops that do not change their source";
  let description = [{
    Only those that planning made `hoistable` move. Equal copies become one.
  }];
}

def Weigh : Halley_Pass<"ta-weigh"> {
  let summary = "States each nest's cost in entries and sizes";
  let description = [{
    That goes to `--explain` and `--stats`. A nest that may visit far more points than its
    tensors have entries gets a `ta.weigh`, which warns if it is about to.
  }];
}

def WidenSums : Halley_Pass<"ta-widen-sums"> {
  let summary = "Accumulates a `float` result in `double`";
  let description = [{
    Applies to a statement that adds into its result's values in memory, where
    any one place may get millions of terms. A second statement rounds the totals.
  }];
}

def Distribute : Halley_Pass<"ta-distribute"> {
  let summary = "Gives each rank of an MPI job its share of each statement";
  let description = [{
    In a module with `ta.ranks`. An operand is aligned with the shared index, or comes as a halo,
    by all-to-all or whole. A loop over single entries and fibres gathers its tensors once,
    and runs on every rank.
  }];
}

def TAToIT : Halley_Pass<"ta-to-it"> {
  let summary = "Builds each statement's index tree: drivers, lookups and an insert";
  let description = [{
    The levels that the loops can follow drive them, and the others are
    searched. Each term is evaluated in the outermost loop that binds its
    indices. A loop that broadcasts a sparse term first tests that the term has
    an entry.
  }];
}

def PlanAssembly : Halley_Pass<"it-plan-assembly"> {
  let summary = "Chooses how each kernel's entries reach its result";
  let description = [{
    Replaces each `insert` by the cheapest kind of `it.write` that the loop
    order allows, and says whether the result needs filling first.
  }];
  let options = [Option<"optimize", "optimize", "bool", "true",
      "Otherwise collect every sparse result, and overwrite no operand">];
}

def MarkParallel : Halley_Pass<"it-mark-parallel"> {
  let summary = "Marks the loops whose iterations may run in any order";
  let description = [{
    Such a loop writes each iteration's values to known positions of its own.
  }];
}

def Partition : Halley_Pass<"it-partition"> {
  let summary = "Lets kernels run in parts, and says how to balance them";
  let description = [{
    Gives a kernel an `it.part` unless the results of its outer loop's parts
    could not be combined, and estimates its work.
  }];
}

def Feed : Halley_Pass<"it-feed"> {
  let summary = "Makes a sparse product a few fibres at a time, for its only user";
  let description = [{
    Marks a kernel as `deferred` if its user's parts divide its first level, and
    read nothing outside their own range. A kernel that only `ta.along top` uses
    keeps just the `largest` entries of each fibre.
  }];
}

def Flatten : Halley_Pass<"it-flatten"> {
  let summary = "Makes one loop of a tensor's fibres where nothing happens between them";
  let description = [{
    The outer loop becomes an `it.span`. Where each entry stores the outer
    coordinate, as in COO, cheap ops between the two loops move into the inner
    one.
  }];
}

def Tabulate : Halley_Pass<"it-tabulate"> {
  let summary = "Looks coordinates up in a table of a fibre that is met often";
  let description = [{
    In an intersection of two levels, marks as `tabulated` the one that changes
    with the outer loop at most. The kernel chooses between the table and
    galloping as it runs. An `it.locate` in such a level gets a table too.
  }];
}

def MarkReuse : Halley_Pass<"it-mark-reuse"> {
  let summary = "Lets an assembled result share index arrays that turn out to fit it";
  let description = [{
    Sets `reuse` on each kernel that assembles a sparse result: `history` if it
    may run again, and otherwise `operands`.
  }];
}

def MarkUniform : Halley_Pass<"it-mark-uniform"> {
  let summary = "Lets a loop that repeats skip values that are all the same";
  let description = [{
    In a kernel that may run again and stores at known positions, marks as
    `uniform` the load from the fibres that the outer loop walks.
  }];
}

def Place : Halley_Pass<"gpu-place"> {
  let summary = "Puts on the GPU all that has work for many threads";
  let description = [{
    In a module with `ta.gpu`, gives that attribute to kernels, conversions, shifts,
    updates of an entry and empty tensors. A kernel that is serial, or walks one fibre, stays on the host,
    and so does a loop that only reads and sets entries.
  }];
}

def MapThreads : Halley_Pass<"gpu-map-threads"> {
  let summary = "Says which of a GPU's threads share each loop";
  let description = [{
    Puts the outer loop on the axis `tasks` or `parts`, and inner loops on `along` and `across`.
  }];
  let options = [Option<"optimize", "optimize", "bool", "true", "Otherwise no inner loop gets lanes">];
}

def Fetch : Halley_Pass<"gpu-fetch"> {
  let summary = "Brings a tensor back from the GPU before the host looks into it";
  let description = [{
    Puts an `rt.fetch` before each op on the host that reads or changes a tensor's arrays.
  }];
}

def PlaceOwnership : Halley_Pass<"place-ownership"> {
  let summary = "Retains and releases whole tensors";
  let description = [{
    A block owns its arguments and what its ops make, and releases each after
    its last use, in every branch. A function's arguments are borrowed. Each
    kernel that stores at known positions gets its destination.
  }];
}

def SettleAppends : Halley_Pass<"settle-appends"> {
  let summary = "Puts off the work that an append makes for later rows";
  let description = [{
    Marks the changes in loops to a sparse tensor with a dense first level as
    `lazy`, and adds an `rt.settle` before each op that reads its pos arrays.
  }];
}

def ITToLoops : Halley_Pass<"it-to-loops", "::mlir::ModuleOp"> {
  let summary = "Makes a function of each distinct kernel, and launches it";
  let description = [{
    Cursors become positions, and domains become `scf.for` or `scf.while` over
    arrays. Kernels with equal bodies share one `rt.kernel`, and a scalar
    without loops is computed in line.
  }];
}

def SplitComplex : Pass<"split-complex"> {
  let summary = "Has loops, branches and selects carry a complex number as two reals";
}

def FormSweeps : Pass<"form-sweeps", "::mlir::ModuleOp"> {
  let summary = "Makes one function of a loop over scalars, entries and slices";
  let description = [{
    Takes each outermost loop that, outside its branches, makes no tensor and
    walks no sparse operand whole. Its kernels are inlined, but one whose dense
    work turns out large is still launched.
  }];
  let dependentDialects = ["::mlir::memref::MemRefDialect", "::mlir::ub::UBDialect"];
}

def SplitInterior : Halley_VectorPass<"split-interior"> {
  let summary = "Splits off the iterations of a loop that are far from every edge";
  let description = [{
    An edge test is an unsigned comparison of the counter, plus an offset, with a size.
    The offset may depend on the loops inside. The loop becomes three, and the middle one has no such tests.
  }];
}

def Vectorize : Halley_VectorPass<"vectorize-loops"> {
  let summary = "Runs independent loops, with the loops inside them, on vectors";
  let description = [{
    Takes the outermost `rt.independent` loop whose iterations all take the same
    branches and store side by side. It becomes whole tiles and then a
    remainder, masked or scalar.
  }];
}

def Prefetch : Halley_VectorPass<"prefetch-rows"> {
  let summary = "Prefetches what a sparse loop is about to read or gather";
  let description = [{
    Covers the rows that coordinates gather, if a sample shows them to lie
    far apart; the fibres that coordinates pick; and the arrays that a
    vectorised loop over a fibre reads in order.
  }];
}

def StreamStores : Halley_VectorPass<"stream-stores"> {
  let summary = "Stores a large result past the caches, which spares reading it first";
  let description = [{
    A vector store of whole lines, to an array that the kernel never reads,
    becomes non-temporal where the array turns out large and the store aligned.
  }];
}

def CompensateSums : Halley_VectorPass<"compensate-sums"> {
  let summary = "Adds up a long sum of reals in blocks, and keeps the rounding errors";
  let description = [{
    Applies to each loop marked `rt.long_sum`. The error of the sum then does
    not grow with its length.
  }];
}

def LowerToLLVM : Pass<"lower-to-llvm", "::mlir::ModuleOp"> {
  let summary = "Lowers everything to the LLVM dialect and the runtime's ABI";
  let description = [{
    A tensor becomes a pointer, and an op on tensors a call or a load that
    `runtime/Abi.h` describes. Control flow must already be `cf`.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
  let options = [Option<"vectorMath", "vector-math", "bool", "false",
      "Call the vector functions that this machine's C library has">];
}

def AddRunnerMain : Pass<"add-runner-main", "::mlir::ModuleOp"> {
  let summary = "Adds a `main` with which `mlir-runner` can run a module in the LLVM dialect";
  let options = [
    Option<"sourceName", "source-name", "std::string", "", "For error messages">,
    Option<"sourceText", "source-text", "std::string", "", "For error messages">,
    Option<"seed", "seed", "int64_t", "0", "As `halley --seed`">,
    Option<"precision", "precision", "int64_t", "0", "As `halley --precision`">];
}
