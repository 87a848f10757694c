// The text of it.for, whose cursors no declarative format can bind.
#include "dialects/it/IT.h"

using namespace mlir;

namespace halley::it {

using Operands = SmallVector<OpAsmParser::UnresolvedOperand>;

/// `%i < %n, %cursor : type, ... in %domain`
static ParseResult
parseHead(OpAsmParser &parser, OperationState &state,
          SmallVectorImpl<OpAsmParser::Argument> &arguments) {
  Builder &builder = parser.getBuilder();
  OpAsmParser::UnresolvedOperand size, domain;
  if (parser.parseArgument(arguments.emplace_back()) || parser.parseLess() ||
      parser.parseOperand(size))
    return failure();
  arguments.front().type = builder.getIndexType();
  while (succeeded(parser.parseOptionalComma())) {
    CursorType cursor;
    if (parser.parseArgument(arguments.emplace_back()) || parser.parseColon() ||
        parser.parseCustomTypeWithFallback(cursor))
      return failure();
    arguments.back().type = cursor;
  }
  return failure(
      parser.parseKeyword("in") || parser.parseOperand(domain) ||
      parser.resolveOperand(size, builder.getIndexType(), state.operands) ||
      parser.resolveOperand(domain, builder.getType<DomainType>(),
                            state.operands));
}

ParseResult ForOp::parse(OpAsmParser &parser, OperationState &state) {
  Builder &builder = parser.getBuilder();
  auto &properties = state.getOrAddProperties<Properties>();
  SmallVector<OpAsmParser::Argument> arguments, carried;
  Operands part, initial;
  SmallVector<int32_t> combiners;
  auto has = [&](StringRef word) {
    return succeeded(parser.parseOptionalKeyword(word));
  };
  auto parseCombiner = [&] {
    FailureOr<ta::Operator> op = FieldParser<ta::Operator>::parse(parser);
    combiners.push_back(static_cast<int32_t>(op.value_or(ta::Operator())));
    return failure(failed(op));
  };
  auto parseAxis = [&]() -> ParseResult {
    FailureOr<Axis> axis = FieldParser<Axis>::parse(parser);
    properties.axis =
        AxisAttr::get(builder.getContext(), axis.value_or(Axis()));
    return failure(failed(axis));
  };
  if (parseHead(parser, state, arguments) || (has("on") && parseAxis()) ||
      (has("within") && parser.parseOperand(part.emplace_back())))
    return failure();
  FailureOr<LoopKind> kind = FieldParser<LoopKind>::parse(parser);
  if (failed(kind) ||
      parser.parseCommaSeparatedList(AsmParser::Delimiter::OptionalParen,
                                     parseCombiner) ||
      (has("carry") && parser.parseAssignmentList(carried, initial)) ||
      (has("until") &&
       parser.parseAttribute(properties.until, builder.getI64Type())) ||
      (succeeded(parser.parseOptionalArrow()) &&
       parser.parseTypeList(state.types)) ||
      parser.resolveOperands(part, builder.getType<PartType>(),
                             state.operands) ||
      parser.resolveOperands(initial,
                             ArrayRef(state.types).take_front(initial.size()),
                             parser.getNameLoc(), state.operands))
    return failure();
  for (auto [argument, type] : llvm::zip(carried, state.types))
    arguments.emplace_back(argument).type = type;
  properties.indexName =
      builder.getStringAttr(arguments.front().ssaName.name.drop_front());
  properties.kind = LoopKindAttr::get(builder.getContext(), *kind);
  properties.combiners = builder.getI32ArrayAttr(combiners);
  properties.operandSegmentSizes = {1, 1, int32_t(part.size()),
                                    int32_t(initial.size())};
  return parser.parseRegion(*state.addRegion(), arguments);
}

void ForOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getCoordinate() << " < " << getSize();
  for (Value cursor : getCursors()) {
    printer << ", " << cursor << " : ";
    printer.printStrippedAttrOrType(cast<CursorType>(cursor.getType()));
  }
  printer << " in " << getDomain();
  if (std::optional<Axis> axis = getAxis())
    printer << " on " << stringifyAxis(*axis);
  if (getPart())
    printer << " within " << getPart();
  printer << ' ' << stringifyLoopKind(getKind());
  for (unsigned n : llvm::seq(getCombiners().size()))
    printer << (n == 0 ? "(" : ", ") << stringifyOperator(getCombiner(n));
  for (auto [n, carried, initial] : llvm::enumerate(getCarried(), getInitial()))
    printer << (n == 0 ? " carry(" : ", ") << carried << " = " << initial;
  if (getNumResults() > 0)
    printer << ')'
            << (getUntil() ? " until " + std::to_string(*getUntil()) : "")
            << " -> " << getResultTypes();
  printer << ' ';
  printer.printRegion(getBodyRegion(), /*printEntryBlockArgs=*/false);
}

void ForOp::getAsmBlockArgumentNames(Region &, OpAsmSetValueNameFn setName) {
  setName(getCoordinate(), getIndexName());
  for (Value cursor : getCursors())
    setName(cursor, "at");
}

} // namespace halley::it
