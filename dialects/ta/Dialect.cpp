#include "dialects/ta/TA.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/Transforms/InliningUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace halley::ta;

/// `for (%i < %m, %j < %n) { ... }`. The SSA names are the index names.
static ParseResult
parseIndices(OpAsmParser &parser,
             SmallVectorImpl<OpAsmParser::UnresolvedOperand> &sizes,
             ArrayAttr &indexNames, Region &body) {
  SmallVector<OpAsmParser::Argument> indices;
  SmallVector<StringRef> names;
  auto parseIndex = [&]() -> ParseResult {
    OpAsmParser::Argument &index = indices.emplace_back();
    index.type = parser.getBuilder().getIndexType();
    if (parser.parseArgument(index))
      return failure();
    names.push_back(index.ssaName.name.drop_front());
    return failure(parser.parseLess() ||
                   parser.parseOperand(sizes.emplace_back()));
  };
  if (parser.parseKeyword("for") ||
      parser.parseCommaSeparatedList(AsmParser::Delimiter::Paren, parseIndex))
    return failure();
  indexNames = parser.getBuilder().getStrArrayAttr(names);
  return parser.parseRegion(body, indices);
}

static void printIndices(OpAsmPrinter &printer, Operation *, OperandRange sizes,
                         ArrayAttr, Region &body) {
  printer << "for (";
  llvm::interleaveComma(
      llvm::zip(body.getArguments(), sizes), printer, [&](auto pair) {
        printer << std::get<0>(pair) << " < " << std::get<1>(pair);
      });
  printer << ") ";
  printer.printRegion(body, /*printEntryBlockArgs=*/false);
}

static void nameIndices(Region &body, ArrayAttr names,
                        OpAsmSetValueNameFn setName) {
  for (auto [index, name] :
       llvm::zip(body.getArguments(), names.getAsValueRange<StringAttr>()))
    setName(index, name);
}

void ReduceOp::getAsmBlockArgumentNames(Region &body,
                                        OpAsmSetValueNameFn setName) {
  nameIndices(body, getIndexNames(), setName);
}

/// A tensor type, which also gives the type of each value.
static ParseResult
parseElementsOf(OpAsmParser &parser,
                ArrayRef<OpAsmParser::UnresolvedOperand> values,
                SmallVectorImpl<Type> &valueTypes, Type &tensorType) {
  if (parser.parseType(tensorType))
    return failure();
  valueTypes.assign(values.size(), elementTypeOf(tensorType));
  return success();
}

static void printElementsOf(OpAsmPrinter &printer, Operation *, OperandRange,
                            TypeRange, Type tensorType) {
  printer << tensorType;
}

#include "dialects/ta/Interfaces.cpp.inc"
#include "dialects/ta/TADialect.cpp.inc"
#include "dialects/ta/TAEnums.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "dialects/ta/TATypes.cpp.inc"
#define GET_OP_CLASSES
#include "dialects/ta/TAOps.cpp.inc"

namespace {
struct AlwaysInline : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;
  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const final {
    return true;
  }
  bool isLegalToInline(Region *, Region *, bool, IRMapping &) const final {
    return true;
  }
};
} // namespace

void TADialect::initialize() {
  // NOLINTNEXTLINE(clang-analyzer-core.StackAddressEscape): inside MLIR.
  addTypes<
#define GET_TYPEDEF_LIST
#include "dialects/ta/TATypes.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "dialects/ta/TAOps.cpp.inc"
      >();
  addInterfaces<AlwaysInline>();
}

Operation *TADialect::materializeConstant(OpBuilder &builder, Attribute value,
                                          Type type, Location loc) {
  return arith::ConstantOp::materialize(builder, value, type, loc);
}
