#include "passes/sweep/Inline.h"

#include "dialects/ta/Operators.h"
#include "passes/loops/Levels.h"
#include "passes/support/Statement.h"
#include "passes/support/Target.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

using namespace mlir;

namespace halley {

/// Calls `visit` on a launch that needs no assembly, or else gives false.
static bool visitLaunch(Operation *op, auto visit) {
  return llvm::TypeSwitch<Operation *, bool>(op)
      .Case<rt::LaunchOp, rt::ReduceOp, rt::AccumulateOp>(visit)
      .Default(false);
}

static Value valuesOf(IndexBuilder &builder, Value tensor) {
  return rt::ArrayOp::create(
      builder, Frame::arrayOf(ta::elementTypeOf(tensor.getType())), tensor,
      rt::ArrayKind::Values, IntegerAttr());
}

/// Emits the kernel's body, as one part. Each op that would use the part goes
/// to `replace`, but for a table, which so little work does not pay for.
static Values cloneKernel(IndexBuilder &builder, auto launch,
                          SymbolTable &symbols,
                          function_ref<void(Operation *)> replace) {
  auto kernel = symbols.lookup<rt::KernelOp>(launch.getKernel());
  Values arguments = {builder.index(0)};
  arguments.push_back(launch.getExtent() ? launch.getExtent() : arguments[0]);
  llvm::append_range(arguments, launch.getArguments());
  IRMapping mapping;
  mapping.map(kernel.getArguments(), arguments);
  SmallVector<Operation *> services;
  for (Operation &op : kernel.front().without_terminator())
    builder.clone(op, mapping)->walk([&](Operation *inner) {
      if (isa<rt::RTDialect>(inner->getDialect()) && !isa<rt::SeekOp>(inner))
        services.push_back(inner);
    });
  for (Operation *op : services) {
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPoint(op);
    if (auto table = dyn_cast<rt::TableOp>(op))
      IRRewriter(op).replaceOp(
          op, {builder.truth(false),
               ub::PoisonOp::create(builder, table.getTable().getType())});
    else
      replace(op);
  }
  return llvm::map_to_vector(
      kernel.front().getTerminator()->getOperands(),
      [&](Value result) { return mapping.lookup(result); });
}

//===-- Launches ----------------------------------------------------------===//

bool launchesSlice(Operation *op) {
  return visitLaunch(op, [](auto launch) {
    return !launch.getWeights() && launch.getFeeds().empty();
  });
}

static Value emitIsSmall(IndexBuilder &builder, auto launch) {
  int64_t limit = TargetDescription::of(launch).serialWork;
  Value work = builder.index(launch.getWorkFactor());
  for (Value factor : launch.getWork())
    work = builder.mul(builder.min(work, builder.index(limit + 1)),
                       builder.min(factor, builder.index(limit + 1)));
  return builder.atMost(work, builder.index(limit));
}

void inlineLaunch(Operation *op, SymbolTable &symbols) {
  visitLaunch(op, [&](auto launch) {
    IndexBuilder builder(op);
    auto inLine = [&] {
      return cloneKernel(builder, launch, symbols, [&](Operation *sums) {
        IRRewriter(sums).replaceOp(
            sums, valuesOf(builder, cast<rt::AccumulateOp>(op).getTarget()));
      });
    };
    IRRewriter(op).replaceOp(
        op, builder.branch(emitIsSmall(builder, launch), inLine, [&] {
          return Values(builder.clone(*op)->getResults());
        }));
    return true;
  });
}

//===-- Lists -------------------------------------------------------------===//

/// The one user of `tensor` other than its release, if that is an `Op`.
template <typename Op> static Op onlyUserOf(Value tensor) {
  auto users = llvm::filter_to_vector(tensor.getUsers(), [](Operation *user) {
    return !isa<rt::ReleaseOp>(user);
  });
  return users.size() == 1 ? dyn_cast<Op>(users.front()) : Op();
}

bool listsCoordinates(Operation *op, SymbolTable &symbols) {
  auto assemble = dyn_cast<rt::AssembleOp>(op);
  if (!assemble || !assemble.getOrdered() || assemble.getWeights() ||
      !assemble.getFeeds().empty() ||
      assemble.getType().getLevels() != ArrayRef{ta::LevelKind::CU})
    return false;
  auto unpack = onlyUserOf<ta::UnpackOp>(assemble);
  auto onlyReads = [](Operation *user) {
    return isa<ta::NnzOp, rt::ReleaseOp>(user) || isOpTriviallyDead(user) ||
           (isa<rt::ArrayOp>(user) &&
            llvm::all_of(user->getUsers(), llvm::IsaPred<memref::LoadOp>));
  };
  constexpr int crd = 2;
  return unpack && unpack.getWhich() == crd &&
         unpack.getType().getElementType().isInteger(64) &&
         llvm::all_of(unpack->getUsers(), onlyReads) &&
         opsIn<rt::DrainOp>(symbols.lookup(assemble.getKernel())).empty();
}

/// Has the users of `unpack` read the `count` coordinates of `list` instead.
static void readFromList(ta::UnpackOp unpack, Value list, Value count) {
  for (Operation *user : llvm::to_vector(unpack->getUsers())) {
    IRRewriter rewriter(user);
    Type whole = rewriter.getI64Type();
    if (isa<ta::NnzOp>(user))
      rewriter.replaceAllOpUsesWith(
          user, ta::emitCast(rewriter, user->getLoc(), count, whole));
    for (Operation *load : llvm::to_vector(user->getUsers())) {
      IndexBuilder builder(load);
      rewriter.replaceOp(
          load, ta::emitCast(builder, load->getLoc(),
                             builder.load(list, load->getOperand(1)), whole));
    }
    rewriter.eraseOp(user);
  }
}

void inlineList(rt::AssembleOp op, int64_t which, SymbolTable &symbols) {
  IndexBuilder builder(op);
  Value zero = builder.index(0);
  Value length = emitCounter(op, zero);
  MemRefType type = Frame::arrayOf(op.getType().getIndexType());
  cloneKernel(builder, op, symbols, [&](Operation *service) {
    Value kept = memref::LoadOp::create(builder, length);
    if (auto room = dyn_cast<rt::ReserveOp>(service)) {
      room.getCrd().replaceAllUsesWith(rt::ListOp::create(
          builder, type, which, kept, builder.add(room.getCount(), 1)));
      for (Operation *store : llvm::to_vector(room.getValues().getUsers()))
        store->erase();
    } else {
      Value count = cast<rt::CloseFibreOp>(service).getCount();
      memref::StoreOp::create(builder, builder.add(kept, count), length);
    }
    service->erase();
  });
  Value count = memref::LoadOp::create(builder, length);
  readFromList(onlyUserOf<ta::UnpackOp>(op),
               rt::ListOp::create(builder, type, which, zero, count), count);
  for (Operation *user : llvm::to_vector(op->getUsers()))
    user->erase();
  op.erase();
}

Value emitCounter(Operation *op, Value initial) {
  auto atEntry =
      OpBuilder::atBlockBegin(&op->getParentOfType<func::FuncOp>().front());
  Value counter = memref::AllocaOp::create(
      atEntry, op->getLoc(), MemRefType::get({}, initial.getType()));
  OpBuilder builder(op);
  memref::StoreOp::create(builder, op->getLoc(), initial, counter);
  return counter;
}

//===-- Entries -----------------------------------------------------------===//

void inlineSetEntry(rt::SetEntryOp set) {
  Frame frame(set, nullptr);
  Value tensor = set.getTensor();
  Cursor cursor{tensor, 0, frame.index(0), {}, frame.truth(true)};
  for (unsigned dimension : set.getType().getDimensions())
    cursor = Level(frame, cursor)
                 .locate(set.getCoordinates()[dimension],
                         ta::DimOp::create(frame, tensor, dimension));
  auto store = [&] {
    Value writable = rt::WritableOp::create(frame, tensor);
    frame.store(set.getValue(), valuesOf(frame, writable), cursor.position);
    return Values{writable};
  };
  IRRewriter(set).replaceOp(set, frame.branch(cursor.present, store, [&] {
    return Values(frame.clone(*set)->getResults());
  }));
}

} // namespace halley
