//===- Halley's passes, in the order in which they run -------*- tablegen -*-===//

include "mlir/Pass/PassBase.td"

class Halley_Pass<string name, string root = "::mlir::func::FuncOp">
    : Pass<name, root> {
  let dependentDialects = [
    "::halley::ta::TADialect", "::halley::it::ITDialect", "::halley::rt::RTDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect"];
}

class Halley_VectorPass<string name> : Pass<name, "::mlir::func::FuncOp"> {
  let dependentDialects = [
    "::halley::rt::RTDialect", "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect", "::mlir::vector::VectorDialect"];
}

def IndexWidth : Option<"indexWidth", "index-width", "unsigned", "32",
                        "The bits of a pos or crd element">;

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

def LimitToSupport : Halley_Pass<"ta-limit-to-support"> {
  let summary = "Skips the zeros of an expression that is summed or stored sparse";
  let description = [{
    An expression with entries everywhere has a *background*: its value where
    all its sparse operands are missing. Where that is 0, they alone drive the
    loops. A background that is known only at run time becomes a guard.
  }];
}

def UpdateInPlace : Halley_Pass<"ta-update-in-place"> {
  let summary = "Makes `dense op sparse` visit only the sparse side";
  let description = [{
    The dense operand becomes the statement's `into`. A change that reads that
    operand at other points is first stored sparse, unless its loops walk as
    much as a copy would. A statement is no update if the operator's type would
    round the dense operand's other values.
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
    again for the temporaries.
  }];
  let options = [
    Option<"share", "share", "bool", "true", "Otherwise only explain">,
    Option<"planned", "planned", "bool", "false",
           "The loop orders are final: share only levels that they follow, "
           "and also explain the results that share nothing">];
}

def PlanStatements : Halley_Pass<"ta-plan"> {
  let summary = "Chooses groupings, loop orders, temporaries and copies";
  let description = [{
    Afterwards each statement is one nest, with its indices in loop order. Every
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

def WidenSums : Halley_Pass<"ta-widen-sums"> {
  let summary = "Accumulates a `float` result in `double`";
  let description = [{
    Applies to a statement that adds into its result's values in memory, where
    any one place may get millions of terms. A second statement rounds the totals.
  }];
}

def HoistCopies : Halley_Pass<"ta-hoist-copies"> {
  let summary = "Moves conversions out of the loops that do not change their source";
  let description = [{
    Only those that planning made `hoistable` move. Equal copies become one.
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

def Partition : Halley_Pass<"it-partition"> {
  let summary = "Lets kernels run in parts, and says how to balance them";
  let description = [{
    Marks a kernel `partitioned` unless the results of its outer loop's parts
    could not be merged, and estimates its work.
  }];
}

def MarkIndependent : Halley_Pass<"it-mark-independent"> {
  let summary = "Marks the loops whose passes may run side by side";
  let description = [{
    Such a loop either folds from an identity, or writes each pass's values to
    known positions of its own.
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
  let summary = "Looks coordinates up in a table of a fibre that is intersected often";
  let description = [{
    In an intersection of two levels, marks as `tabulated` the one that changes
    with the outer loop at most. The kernel chooses between the table and
    galloping as it runs.
  }];
}

def PlaceOwnership : Halley_Pass<"place-ownership"> {
  let summary = "Retains and releases whole tensors";
  let description = [{
    A block owns its arguments and what its ops make, and releases each after
    its last use, in every branch. A function's arguments are borrowed.
  }];
}

def ITToLoops : Halley_Pass<"it-to-loops", "::mlir::ModuleOp"> {
  let summary = "Makes a function of each distinct kernel, and launches it";
  let description = [{
    Cursors become positions, and domains become `scf.for` or `scf.while` over
    `rt.array`s. Kernels with equal bodies share one function, and a scalar
    without loops is computed in line.
  }];
  let options = [IndexWidth];
}

def Vectorize : Halley_VectorPass<"vectorize-loops"> {
  let summary = "Runs independent loops, with the loops inside them, on vectors";
  let description = [{
    Takes the outermost `rt.independent` loop whose passes all take the same
    branches and store side by side. It becomes whole tiles and then a
    remainder, masked or scalar.
  }];
  let options = [Option<"vectorBytes", "vector-bytes", "unsigned", "32",
                        "The size of a vector register">];
}

def Prefetch : Halley_VectorPass<"prefetch-rows"> {
  let summary = "Prefetches what a sparse loop is about to read or gather";
  let description = [{
    Covers the rows that coordinates gather, if a sample shows them to be
    scattered; the fibres that coordinates pick; and the arrays that a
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
  let options = [IndexWidth];
}
