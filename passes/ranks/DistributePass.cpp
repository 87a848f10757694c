// Lets several ranks run one program. They share an index of each statement,
// and a rank's work is an ordinary statement on its own blocks. Around that
// stand the ops that fetch what else it reads, and that combine the ranks'
// results.
//
//   %y = ta.nest for i < %n { A[i, j] * x[j] }
//   =>  %begin, %count, %cut = ta.split [%n]
//       %a = ta.block %A;  %near = ta.halo %x, by the columns of %a
//       %y = ta.own (ta.nest for i < %count { a[i, j] * near[j] })
#include "passes/Passes.h"
#include "passes/ranks/Needs.h"
#include "passes/ranks/Nests.h"
#include "passes/support/Explain.h"
#include "passes/support/Flow.h"
#include "passes/support/Target.h"

#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_DISTRIBUTE
#include "passes/Passes.h.inc"

/// Whether `op` has work for all ranks, or may give a blocked tensor.
static bool involvesAllRanks(Operation *op) {
  if (auto nest = dyn_cast<ta::NestOp>(op)) {
    TermPool pool;
    return !isSerial(readStatement(nest, pool));
  }
  return isa<ta::ReadOp, ta::ConvertOp, ta::ContractOp, ta::AlongOp>(op) ||
         (isa<ta::RestoreOp>(op) && formatOf(op->getResult(0)));
}

static bool takesBlocks(Operation *op) {
  return isControl(op) ||
         isa<arith::SelectOp, ta::ReadOp, ta::WriteOp, ta::ShowOp, ta::SaveOp,
             ta::RestoreOp, ta::KeepOp>(op);
}

namespace {

class Distributor {
public:
  void visit(Block &block);

private:
  /// Null if `op` needs whole operands.
  Value rewrite(OpBuilder &builder, Operation *op);
  Value onBlock(OpBuilder &builder, Operation *op);
  Value rewriteEmpty(OpBuilder &builder, ta::EmptyOp empty);
  Value rewriteSet(OpBuilder &builder, ta::SetOp set);
  Value rewriteConvert(OpBuilder &builder, ta::ConvertOp convert);
  Value rewriteContract(OpBuilder &builder, ta::ContractOp contract);
  void gatherOperands(Operation *op);

  Layout layout;
};

} // namespace

/// For an op whose first operand's rows give its result's.
Value Distributor::onBlock(OpBuilder &builder, Operation *op) {
  Location loc = op->getLoc();
  Value source = op->getOperand(0);
  auto split = ta::SplitOp::create(
      builder, loc, layout.size(builder, loc, source, 0), source);
  IRMapping local;
  local.map(source,
            ta::BlockOp::create(builder, loc, source, 0, split.getCut()));
  return ta::OwnOp::create(
      builder, loc, builder.clone(*op, local)->getResult(0), split.getCut());
}

Value Distributor::rewriteEmpty(OpBuilder &builder, ta::EmptyOp empty) {
  Location loc = empty.getLoc();
  ta::TensorType format = empty.getType();
  SmallVector<Value> sizes = format.byLevel(empty.getSizes());
  auto split = ta::SplitOp::create(
      builder, loc,
      ArrayRef(sizes).take_front(format.isDense() ? sizes.size() : 1),
      ValueRange());
  sizes.front() = split.getCount();
  return ta::OwnOp::create(
      builder, loc,
      ta::EmptyOp::create(builder, loc, format,
                          byDimension<Value>(format, sizes)),
      split.getCut());
}

Value Distributor::rewriteSet(OpBuilder &builder, ta::SetOp set) {
  Location loc = set.getLoc();
  Value tensor = set.getTensor();
  auto split = ta::SplitOp::create(
      builder, loc, layout.size(builder, loc, tensor, 0), tensor);
  Value block = ta::BlockOp::create(builder, loc, tensor, 0, split.getCut());
  SmallVector<Value> coordinates = set.getCoordinates();
  Value &row = coordinates[set.getType().getDimensions().front()];
  row = arith::SubIOp::create(builder, loc, row, split.getBegin());
  auto change = [&](OpBuilder &inside, Location) {
    scf::YieldOp::create(
        inside, loc,
        ta::SetOp::create(inside, loc, block, coordinates, set.getValue())
            .getResult());
  };
  auto keep = [&](OpBuilder &inside, Location) {
    scf::YieldOp::create(inside, loc, block);
  };
  Value isOwn = arith::CmpIOp::create(builder, loc, arith::CmpIPredicate::ult,
                                      row, split.getCount());
  return ta::OwnOp::create(
      builder, loc,
      scf::IfOp::create(builder, loc, isOwn, change, keep).getResult(0),
      split.getCut());
}

Value Distributor::rewriteConvert(OpBuilder &builder, ta::ConvertOp convert) {
  if (std::cmp_equal(convert.getType().byLevel(convert.getFrom()).front(),
                     convert.getSource().getType().getDimensions().front()))
    return onBlock(builder, convert);
  explain(convert.getLoc(), "{0}: the ranks exchange {1} all-to-all",
          convert.getLabel(), convert.getSourceLabel());
  return ta::RedistributeOp::create(builder, convert.getLoc(),
                                    convert.getType(), convert.getSource(),
                                    convert.getFrom());
}

/// Shares the index that most of the three tensors have first.
Value Distributor::rewriteContract(OpBuilder &builder,
                                   ta::ContractOp contract) {
  Location loc = contract.getLoc();
  SmallVector<Value> tensors = {contract.getLhs(), contract.getRhs(), contract};
  SmallVector<SmallVector<int64_t>> indices;
  ArrayRef<int64_t> rest = contract.getIndices();
  for (Value tensor : tensors) {
    indices.emplace_back(formatOf(tensor).byLevel(rest));
    rest = rest.drop_front(formatOf(tensor).getRank());
  }
  size_t lead = indices[1].front() == indices[2].front() ? 1 : 0;
  auto levelIn = [&](size_t which) -> std::optional<int64_t> {
    const int64_t *found = llvm::find(indices[which], indices[lead].front());
    return found == indices[which].end()
               ? std::nullopt
               : std::optional(found - indices[which].begin());
  };
  auto split = ta::SplitOp::create(
      builder, loc, layout.size(builder, loc, tensors[lead], 0), tensors[lead]);
  Operation *local = builder.clone(*contract);
  OpBuilder before(local);
  for (unsigned which : {0, 1})
    local->setOperand(which,
                      levelIn(which)
                          ? ta::BlockOp::create(before, loc, tensors[which],
                                                *levelIn(which), split.getCut())
                          : layout.whole(before, loc, tensors[which]));
  explain(loc, "{0}: ranks take blocks of one factor, {1}{2}",
          contract.getLabel(),
          !levelIn(1 - lead)       ? "and gather all of the other"
          : levelIn(1 - lead) == 0 ? "and of the other"
                                   : "and exchange the other all-to-all",
          levelIn(2) == 0 ? "" : "; their results go to the owners");
  if (levelIn(2) == 0)
    return ta::OwnOp::create(builder, loc, local->getResult(0), split.getCut());
  return ta::CombineOp::create(
      builder, loc, contract.getType(), ta::Operator::Add, local->getResult(0),
      split.getCut(),
      ta::emitNumber(builder, loc, contract.getType().getElementType(), 0),
      levelIn(2) ? builder.getI64IntegerAttr(*levelIn(2)) : nullptr,
      split.getBegin(), split.getCount(), ValueRange(), ArrayRef<int64_t>());
}

Value Distributor::rewrite(OpBuilder &builder, Operation *op) {
  Location loc = op->getLoc();
  if (auto nest = dyn_cast<ta::NestOp>(op)) {
    TermPool pool;
    return distributeNest(builder, readStatement(nest, pool), layout, pool);
  }
  if (auto empty = dyn_cast<ta::EmptyOp>(op))
    return rewriteEmpty(builder, empty);
  if (auto contract = dyn_cast<ta::ContractOp>(op))
    return rewriteContract(builder, contract);
  if (op->getNumOperands() == 0 || layout.isWhole(op->getOperand(0)))
    return {};
  return llvm::TypeSwitch<Operation *, Value>(op)
      .Case([&](ta::DimOp dim) {
        ArrayRef<unsigned> dimensions =
            dim.getTensor().getType().getDimensions();
        return layout.size(builder, loc, dim.getTensor(),
                           llvm::find(dimensions, dim.getDimension()) -
                               dimensions.begin());
      })
      .Case([&](ta::NnzOp nnz) {
        return ta::WholeNnzOp::create(builder, loc, nnz.getTensor());
      })
      .Case([&](ta::SetOp set) { return rewriteSet(builder, set); })
      .Case([&](ta::ConvertOp from) { return rewriteConvert(builder, from); })
      .Case([&](ta::AlongOp along) {
        return along.getType().getRank() > 1 ? onBlock(builder, op) : Value();
      })
      .Case([&](ta::ShiftOp shift) {
        return shift.getLevel() > 0 ? onBlock(builder, op) : Value();
      })
      .Default(Value());
}

/// The path that is always right: `op` runs on every rank, as on one process.
void Distributor::gatherOperands(Operation *op) {
  llvm::SetVector<Value> used(llvm::from_range, op->getOperands());
  getUsedValuesDefinedAbove(op->getRegions(), used);
  OpBuilder builder(op);
  for (Value tensor : used) {
    if (!formatOf(tensor) || layout.isWhole(tensor))
      continue;
    explain(op->getLoc(), "{0}: every rank gathers all of {1}, and does it all",
            isControl(op) ? "loop" : op->getName().stripDialect(),
            nameOfTensor(tensor));
    tensor.replaceUsesWithIf(
        layout.whole(builder, op->getLoc(), tensor),
        [&](OpOperand &use) { return op->isAncestor(use.getOwner()); });
  }
  for (Value result : op->getResults())
    layout.markWhole(result);
}

void Distributor::visit(Block &block) {
  for (Operation &op : llvm::make_early_inc_range(block)) {
    IRRewriter rewriter(&op);
    bool isSerialLoop =
        isa<LoopLikeOpInterface>(op) &&
        llvm::none_of(opsIn<Operation *>(&op), involvesAllRanks);
    if (!isSerialLoop && takesBlocks(&op)) {
      for (Region &region : op.getRegions())
        for (Block &inner : region)
          visit(inner);
    } else if (Value replacement = rewrite(rewriter, &op)) {
      rewriter.replaceOp(&op, replacement);
    } else {
      gatherOperands(&op);
    }
  }
}

namespace {
struct Distribute : impl::DistributeBase<Distribute> {
  void runOnOperation() override {
    if (!TargetDescription::of(getOperation()).hasRanks)
      return;
    for (Block &block : getOperation().getBody())
      Distributor().visit(block);
  }
};
} // namespace
} // namespace halley
