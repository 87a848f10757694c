#include "passes/ranks/Layout.h"

#include "passes/support/Flow.h"

using namespace mlir;

namespace halley {

bool Layout::isWhole(Value tensor) const {
  return wholes.contains(tensor) ||
         isa_and_present<ta::WholeOp, ta::LiteralOp, ta::PackOp, ta::UnpackOp,
                         ta::FactoriseOp>(tensor.getDefiningOp());
}

Value Layout::markWhole(Value tensor) {
  wholes.insert(tensor);
  return tensor;
}

Value Layout::whole(OpBuilder &builder, Location loc, Value tensor) {
  if (isWhole(tensor))
    return tensor;
  Operation *outermost = outermostLoopWithout(tensor, builder.getBlock());
  if (!outermost)
    return ta::WholeOp::create(builder, loc, tensor);
  Value &known = gathered[{tensor, outermost}];
  if (OpBuilder outside(outermost); !known)
    known = ta::WholeOp::create(outside, loc, tensor);
  return known;
}

Value Layout::size(OpBuilder &builder, Location loc, Value tensor,
                   unsigned level) const {
  if (level == 0 && !isWhole(tensor))
    return ta::WholeSizeOp::create(builder, loc, tensor);
  return builder.createOrFold<ta::DimOp>(
      loc, tensor, formatOf(tensor).getDimensions()[level]);
}

StringRef nameOfTensor(Value tensor) {
  for (Operation *user : tensor.getUsers())
    if (auto access = dyn_cast<ta::AccessOp>(user))
      return access.getLabel();
  if (auto own = tensor.getDefiningOp<ta::OwnOp>())
    tensor = own.getTensor();
  if (auto combine = tensor.getDefiningOp<ta::CombineOp>())
    tensor = combine.getPartial();
  auto nest = tensor.getDefiningOp<ta::NestOp>();
  return nest ? nest.getLabel() : "an operand";
}

} // namespace halley
