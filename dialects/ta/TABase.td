//===- The ta dialect, its types and its enums ---------------*- tablegen -*-===//

#ifndef HALLEY_TA_BASE
#define HALLEY_TA_BASE

include "dialects/Enum.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"

def TA_Dialect : Dialect {
  let name = "ta";
  let cppNamespace = "::halley::ta";
  let summary = "Tensor algebra: what a program computes";
  let description = [{
    Tensors are SSA values whose type names their format. One `ta.compute`
    holds a statement's expression, in terms of *entries*: numbers that may be
    absent. Control flow is `scf` and `func`, and scalars are `arith` and `complex`.

    Four words are kept apart. A *dimension* is an axis as the program names
    it, and a *level* is an axis as a format stores it. A *coordinate* is a
    place along either, and a *position* is a place in a level's arrays.
    Sizes and subscripts are listed by dimension.

    A module's `ta.vector_bytes` is the size of its target's vector registers. `ta.gpu` marks
    a module whose target has a GPU, and then each op that runs there. `ta.ranks` marks one
    that the processes of an MPI job run together.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect", "::mlir::complex::ComplexDialect",
                           "::mlir::math::MathDialect"];
  let useDefaultTypePrinterParser = 1;
  let hasConstantMaterializer = 1;
  let discardableAttrs = (ins "::mlir::IntegerAttr":$vector_bytes, "::mlir::UnitAttr":$gpu,
                              "::mlir::UnitAttr":$ranks);
}

class TA_Op<string mnemonic, list<Trait> traits = []>
    : Op<TA_Dialect, mnemonic, traits>;

def TA_LevelKind : Halley_Enum<"ta", "LevelKind", "a level's storage",
    ["D", "CU", "CN", "S", "LU", "LN"]>;

// Operators.cpp says what each one is.
def TA_Operator : Halley_Enum<"ta", "Operator", "an operator on numbers",
    ["add", "sub", "mul", "div", "quot", "rem", "pow", "min", "max", "first", "second",
     "pair", "and", "or", "any", "lt", "le", "gt", "ge", "eq", "ne", "ult",
     "neg", "abs", "sqrt", "exp", "expm1", "log", "log1p", "log2", "sin", "cos", "tan",
     "atan", "tanh", "erf", "floor", "ceil", "rint", "sign", "re", "im", "conj", "angle",
     "compose", "cast", "argmin", "argmax"]>;

def TA_Along : Halley_Enum<"ta", "Along", "what to work out along each fibre",
    ["sum", "rank", "top"]>;

def TA_Factorisation : Halley_Enum<"ta", "Factorisation", "what to do with a matrix",
    ["solve", "cholesky", "qr", "eigh", "svd"]>;

def TA_Direction : Halley_Enum<"ta", "Direction", "how to run a masked product",
    ["push", "pull"]>;

def TA_Number : AnyTypeOf<[I32, I64, F32, F64, Complex<F32>, Complex<F64>], "a number">;

def TA_Tensor : TypeDef<TA_Dialect, "Tensor"> {
  let mnemonic = "tensor";
  let summary = "a tensor in some format";
  let description = [{
    The element type, each level's kind and, unless they are in order, the
    dimension that each level stores. CSC is
    `!ta.tensor<f64, [D, CU], [1, 0]>`. Its pos and crd arrays hold `i32`
    unless the type ends in `, i64`; a dense tensor's width is that of the
    temporaries made from it. Sizes are SSA values, not part of the type, so
    that one compiled statement serves every size.
  }];
  let parameters = (ins "::mlir::Type":$elementType,
                        ArrayRefParameter<"LevelKind">:$levels,
                        ArrayRefParameter<"unsigned">:$dimensions,
                        "unsigned":$indexWidth);
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    static constexpr unsigned maxRank = 8;

    /// With the levels in the order of the dimensions.
    static TensorType inOrder(::mlir::Type elementType,
                              ::llvm::ArrayRef<LevelKind> levels,
                              unsigned indexWidth);

    TensorType withElementType(::mlir::Type type) const {
      return get(getContext(), type, getLevels(), getDimensions(), getIndexWidth());
    }
    TensorType withIndexWidth(unsigned width) const {
      return get(getContext(), getElementType(), getLevels(), getDimensions(), width);
    }
    /// Of an element of a pos or crd array.
    ::mlir::Type getIndexType() const {
      return ::mlir::IntegerType::get(getContext(), getIndexWidth());
    }

    unsigned getRank() const { return getLevels().size(); }
    bool isDense() const { return getNumSparseLevels() == 0; }
    /// How many levels there are down to the last that is not dense.
    unsigned getNumSparseLevels() const;
    /// Whether it is sparse, and its last level dense.
    bool hasDenseFibres() const { return !isDense() && getNumSparseLevels() < getRank(); }
    /// Whether a coordinate is stored at most once per parent.
    bool isUnique(unsigned level) const;
    /// The number of pos and crd arrays.
    unsigned getNumIndexArrays() const;

    /// Puts what is listed by dimension into the order of the levels.
    template <typename Range> auto byLevel(const Range &byDimension) const {
      return ::llvm::map_to_vector(getDimensions(), [&](unsigned dimension) {
        return byDimension[dimension];
      });
    }
  }];
}

def TA_Entry : TypeDef<TA_Dialect, "Entry"> {
  let mnemonic = "entry";
  let summary = "a number that may be absent";
  let description = [{
    An expression's value at one point. Absent is not zero: `min`, `div` and
    `exp` tell them apart.
  }];
  let parameters = (ins TA_Number:$elementType);
  let assemblyFormat = "`<` $elementType `>`";
  let builders = [TypeBuilderWithInferredContext<
      (ins "::mlir::Type":$elementType),
      "return $_get(elementType.getContext(), elementType);">];
}

class TA_PerDimension<string what, string items, string tensor = "getType()">
    : PredOpTrait<"it has " # what # " for each dimension",
                  CPred<items # ".size() == " # tensor # ".getRank()">>;

def TA_LeadsToFibres : PredOpTrait<
    "its prefix has some, but not all, of a sparse tensor's levels",
    CPred<"!getType().isDense() && !getPrefix().empty() && "
          "getPrefix().size() < getType().getRank()">>;

class TA_ElementOf<string tensor, string number>
    : TypesMatchWith<"the " # number # " has the element type", tensor, number,
                     "::halley::ta::elementTypeOf($_self)">;

#endif
