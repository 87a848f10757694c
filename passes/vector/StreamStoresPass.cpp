// Writes a large result past the caches. An ordinary store first reads the line
// that it changes, which doubles the memory traffic for an array that is only
// written.
//
//   vector.store %v, %y[%i]
//   =>  if (%y is large and %i starts a line) vector.store {nontemporal}
//       else vector.store
#include "passes/Passes.h"
#include "passes/support/IndexBuilder.h"
#include "passes/vector/CacheLines.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_STREAMSTORES
#include "passes/Passes.h.inc"

/// A smaller result may still be in the last cache when its user reads it.
static constexpr int64_t leastStreamedBytes = 24 << 20;

/// A line that is streamed in part costs far more than one that is not at all.
static bool storesWholeLines(vector::StoreOp store) {
  VectorType type = store.getVectorType();
  auto loop = store->getParentOfType<scf::ForOp>();
  return type.getNumElements() % elementsPerLine(type) == 0 && loop &&
         !rt::fibreMark(loop.getContext()).isAttrPresent(loop);
}

static bool isRead(Value array) {
  return llvm::any_of(array.getUsers(), [](Operation *user) {
    return isa<rt::AsRealsOp>(user) ? isRead(user->getResult(0))
                                    : hasEffect<MemoryEffects::Read>(user);
  });
}

static bool isOnlyWritten(Value array) {
  auto view = array.getDefiningOp<rt::AsRealsOp>();
  return rt::roleOf(array) && !isRead(view ? view.getArray() : array);
}

/// The runtime starts a large buffer at a line, and its threads end each part
/// with an atomic operation, which orders these stores too.
static void streamIfLarge(vector::StoreOp store) {
  IndexBuilder builder(store);
  int64_t perLine = elementsPerLine(store.getVectorType());
  Value length = builder.lengthOf(store.getBase());
  Value isLarge = builder.atMost(
      builder.index(leastStreamedBytes / lineBytes * perLine), length);
  Value offset =
      builder.bitAnd(store.getIndices().front(), builder.index(perLine - 1));
  Value isAligned = builder.equal(offset, builder.index(0));
  auto branch = scf::IfOp::create(builder, builder.both(isLarge, isAligned),
                                  /*withElseRegion=*/true);
  auto streamed =
      cast<vector::StoreOp>(branch.getThenBodyBuilder().clone(*store));
  streamed.setNontemporal(true);
  streamed.setAlignment(lineBytes);
  store->moveBefore(branch.elseYield());
}

namespace {
struct StreamStores : impl::StreamStoresBase<StreamStores> {
  void runOnOperation() override {
    SmallVector<vector::StoreOp> stores;
    getOperation()->walk([&](vector::StoreOp store) {
      if (storesWholeLines(store) && isOnlyWritten(store.getBase()))
        stores.push_back(store);
    });
    llvm::for_each(stores, streamIfLarge);
  }
};
} // namespace
} // namespace halley
