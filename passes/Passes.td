//===- Halley's passes, in the order in which they run -------*- tablegen -*-===//

include "mlir/Pass/PassBase.td"

class Halley_Pass<string name, string root = "::mlir::func::FuncOp">
    : Pass<name, root> {
  let dependentDialects = [
    "::halley::ta::TADialect", "::halley::it::ITDialect", "::halley::rt::RTDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect"];
}

def MarkTimed : Halley_Pass<"ta-mark-timed"> {
  let summary = "Keeps the statements between two readings of the clock";
  let options = [Option<"keepUnused", "keep-unused", "bool", "false",
      "Also keep statements whose result is never used, to explain them">];
}

def Fuse : Halley_Pass<"ta-fuse"> {
  let summary = "Computes an element-wise statement inside its only user";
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
}

def NumberPatterns : Halley_Pass<"ta-number-patterns"> {
  let summary = "Finds the tensors that have equal pos and crd arrays";
}

def InferOutputDomain : Halley_Pass<"ta-infer-output-domain"> {
  let summary = "Finds the arrays that a result can share with an operand";
  let options = [
    Option<"share", "share", "bool", "true", "Otherwise only explain">,
    Option<"planned", "planned", "bool", "false",
           "The loop orders are final: share only levels that they follow, "
           "and also explain the results that share nothing">];
}

def PlanStatements : Halley_Pass<"ta-plan"> {
  let summary = "Chooses groupings, loop orders, temporaries and copies";
  let options = [Option<"optimize", "optimize", "bool", "true",
      "Otherwise keep each product's grouping, and plan for plain loops">];
}

def UseServices : Halley_Pass<"ta-use-services"> {
  let summary = "Leaves conversions to the runtime and matrix products to BLAS";
}

def HoistCopies : Halley_Pass<"ta-hoist-copies"> {
  let summary = "Moves conversions out of the loops that do not change their source";
}

def TAToIT : Halley_Pass<"ta-to-it"> {
  let summary = "Builds each statement's index tree: drivers, lookups and an insert";
}

def PlanAssembly : Halley_Pass<"it-plan-assembly"> {
  let summary = "Chooses how each kernel's entries reach its result";
  let options = [Option<"optimize", "optimize", "bool", "true",
      "Otherwise collect every sparse result, and overwrite no operand">];
}

def Partition : Halley_Pass<"it-partition"> {
  let summary = "Lets kernels run in parts, and says how to balance them";
}

def MarkIndependent : Halley_Pass<"it-mark-independent"> {
  let summary = "Marks the loops whose passes may run side by side";
}

def Flatten : Halley_Pass<"it-flatten"> {
  let summary = "Makes one loop of a tensor's fibres where nothing happens between them";
}

def Tabulate : Halley_Pass<"it-tabulate"> {
  let summary = "Looks coordinates up in a table of a fibre that is intersected often";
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
  let options = [Option<"indexWidth", "index-width", "unsigned", "32",
                        "The bits of a pos or crd element">];
}

def Vectorize : Pass<"vectorize-loops", "::mlir::func::FuncOp"> {
  let summary = "Runs independent loops, with the loops inside them, on vectors";
  let dependentDialects = ["::mlir::vector::VectorDialect"];
  let options = [Option<"vectorBytes", "vector-bytes", "unsigned", "32",
                        "The size of a vector register">];
}

def Prefetch : Pass<"prefetch-rows", "::mlir::func::FuncOp"> {
  let summary = "Prefetches what a sparse loop is about to read or gather";
}

def StreamStores : Pass<"stream-stores", "::mlir::func::FuncOp"> {
  let summary = "Stores a large result past the caches, which spares reading it first";
}

def LowerToLLVM : Pass<"lower-to-llvm", "::mlir::ModuleOp"> {
  let summary = "Lowers everything to the LLVM dialect and the runtime's ABI";
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
  let options = [Option<"indexWidth", "index-width", "unsigned", "32",
                        "The bits of a pos or crd element">];
}
