// The text of it.for, whose cursors no declarative format can bind.
#include "dialects/it/IT.h"

using namespace mlir;

namespace halley::it {

ParseResult ForOp::parse(OpAsmParser &parser, OperationState &state) {
  Builder &builder = parser.getBuilder();
  auto &properties = state.getOrAddProperties<Properties>();
  SmallVector<OpAsmParser::Argument> arguments = {
      {.type = builder.getIndexType()}};
  OpAsmParser::UnresolvedOperand size, domain;
  if (parser.parseArgument(arguments.front()) || parser.parseLess() ||
      parser.parseOperand(size))
    return failure();
  properties.indexName =
      builder.getStringAttr(arguments.front().ssaName.name.drop_front());
  while (succeeded(parser.parseOptionalComma())) {
    CursorType cursor;
    if (parser.parseArgument(arguments.emplace_back()) || parser.parseColon() ||
        parser.parseCustomTypeWithFallback(cursor))
      return failure();
    arguments.back().type = cursor;
  }
  if (parser.parseKeyword("in") || parser.parseOperand(domain) ||
      parser.resolveOperand(size, builder.getIndexType(), state.operands) ||
      parser.resolveOperand(domain, builder.getType<DomainType>(),
                            state.operands))
    return failure();
  if (succeeded(parser.parseOptionalKeyword("independent")))
    properties.independent = builder.getUnitAttr();
  if (succeeded(parser.parseOptionalKeyword("reduce"))) {
    auto reduction = FieldParser<ta::Operator>::parse(parser);
    Type total;
    if (failed(reduction) || parser.parseColonType(total))
      return failure();
    properties.reduction =
        ta::OperatorAttr::get(builder.getContext(), *reduction);
    state.addTypes({total, builder.getI1Type()});
  }
  return parser.parseRegion(*state.addRegion(), arguments);
}

void ForOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getCoordinate() << " < " << getSize();
  for (Value cursor : getCursors()) {
    printer << ", " << cursor << " : ";
    printer.printStrippedAttrOrType(cast<CursorType>(cursor.getType()));
  }
  printer << " in " << getDomain()
          << (getIndependent() ? " independent " : " ");
  if (std::optional<ta::Operator> reduction = getReduction())
    printer << "reduce " << stringifyOperator(*reduction) << " : "
            << getTotal().getType() << ' ';
  printer.printRegion(getBodyRegion(), /*printEntryBlockArgs=*/false);
}

void ForOp::getAsmBlockArgumentNames(Region &, OpAsmSetValueNameFn setName) {
  setName(getCoordinate(), getIndexName());
  for (Value cursor : getCursors())
    setName(cursor, "at");
}

} // namespace halley::it
