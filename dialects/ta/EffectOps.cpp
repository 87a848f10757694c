#include "dialects/ta/TA.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace halley::ta {

/// The runtime trusts that each `{n}` has an argument.
static LogicalResult verifyFormat(Operation *op, StringRef format,
                                  size_t argumentCount) {
  while (
      !(format = format.drop_until([](char c) { return c == '{'; })).empty()) {
    if (format.consume_front("{{"))
      continue;
    format = format.drop_front();
    size_t argument = 0;
    if (format.consumeInteger(10, argument) || !format.starts_with("}") ||
        argument >= argumentCount)
      return op->emitOpError("has a '{' that names no argument");
  }
  return success();
}

LogicalResult CheckOp::verify() {
  ArrayAttr none = ArrayAttr::get(getContext(), {});
  ArrayAttr notes = getNotes().value_or(none);
  if (notes.size() != getNotePlaces().value_or(none).size())
    return emitOpError("needs a place for each note");
  for (StringRef note : notes.getAsValueRange<StringAttr>())
    if (failed(verifyFormat(*this, note, getArguments().size())))
      return failure();
  return verifyFormat(*this, getMessage(), getArguments().size());
}

LogicalResult CheckOp::canonicalize(CheckOp op, PatternRewriter &rewriter) {
  if (!matchPattern(op.getCondition(), m_One()))
    return failure();
  rewriter.eraseOp(op);
  return success();
}

LogicalResult PrintLineOp::verify() {
  return verifyFormat(*this, getFormat(), getArguments().size());
}

LogicalResult GradOp::verifyRegions() {
  auto objective = dyn_cast<ObjectiveOp>(getBody()->getTerminator());
  if (!objective || objective.getValue().getType() != getValue().getType())
    return emitOpError("must end in a ta.objective of its value's type");
  if (!llvm::equal(getInputs().getTypes(), getBody()->getArgumentTypes()) ||
      !llvm::equal(getInputs().getTypes(), getGradients().getTypes()))
    return emitOpError(
        "needs an argument and a gradient of each operand's type");
  return success();
}

} // namespace halley::ta
