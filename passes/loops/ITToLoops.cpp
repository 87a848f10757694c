#include "passes/Explain.h"
#include "passes/Passes.h"
#include "passes/loops/KernelEmitter.h"

using namespace mlir;

namespace halley {
#define GEN_PASS_DEF_ITTOLOOPS
#include "passes/Passes.h.inc"

namespace {

struct Call {
  FlatSymbolRefAttr function;
  Values arguments;
};

class KernelLowering {
public:
  KernelLowering(ModuleOp module, unsigned indexWidth)
      : symbols(module), builder(module.getContext()), indexWidth(indexWidth) {}

  void lower(it::KernelOp kernel);

private:
  Value lowerScalar(it::KernelOp kernel);
  Value lowerPositional(it::KernelOp kernel, it::WriteOp write);
  Value lowerAssembled(it::KernelOp kernel, it::WriteOp write);
  Value allocate(it::KernelOp kernel);
  Call outline(it::KernelOp kernel, Value result);
  func::FuncOp keepUnlessKnown(func::FuncOp function);

  template <typename Op, typename... Own>
  Op launch(it::KernelOp kernel, TypeRange results, const Call &call,
            Own... own);

  SymbolTable symbols;
  OpBuilder builder;
  unsigned indexWidth;
  DenseMap<Type, SmallVector<func::FuncOp>> functionsByType;
};

} // namespace

func::FuncOp KernelLowering::keepUnlessKnown(func::FuncOp function) {
  SmallVector<func::FuncOp> &alike =
      functionsByType[function.getFunctionType()];
  for (func::FuncOp known : alike)
    if (OperationEquivalence::isRegionEquivalentTo(
            &known.getBody(), &function.getBody(),
            OperationEquivalence::IgnoreLocations)) {
      function.erase();
      return known;
    }
  symbols.insert(function);
  return alike.emplace_back(function);
}

Call KernelLowering::outline(it::KernelOp kernel, Value result) {
  Location loc = kernel.getLoc();
  Type index = builder.getIndexType();
  // A program's own functions cannot have a dot in their names.
  auto function = func::FuncOp::create(
      loc,
      llvm::formatv("line{0}.{1}", lineOf(loc), kernel.getResultName()).str(),
      builder.getFunctionType({index, index}, {}));
  function.setPrivate();
  rt::kernelMark(builder.getContext()).setAttr(function, builder.getUnitAttr());
  Block *entry = function.addEntryBlock();
  Frame frame(loc, OpBuilder::atBlockEnd(entry), entry, indexWidth);
  Values results =
      KernelEmitter(frame, kernel,
                    {entry->getArgument(0), entry->getArgument(1)}, result)
          .emit();
  func::ReturnOp::create(frame, results);
  function.setType(builder.getFunctionType(entry->getArgumentTypes(),
                                           ValueRange(results).getTypes()));
  return {SymbolRefAttr::get(keepUnlessKnown(function)),
          Values(frame.captured())};
}

template <typename Op, typename... Own>
Op KernelLowering::launch(it::KernelOp kernel, TypeRange results,
                          const Call &call, Own... own) {
  Value extent;
  if (Operation *divided = partitionedOp(kernel))
    extent =
        llvm::TypeSwitch<Operation *, Value>(divided)
            .Case<it::ForOp, it::SpanOp>([](auto op) { return op.getSize(); });
  return Op::create(builder, kernel.getLoc(), results, call.function.getValue(),
                    call.arguments, extent, kernel.getWeights(),
                    kernel.getWork(), kernel.getWorkFactor(), own...);
}

Value KernelLowering::lowerScalar(it::KernelOp kernel) {
  if (kernel.getBody()->getOps<it::ForOp>().empty()) {
    Frame inPlace(kernel.getLoc(), builder, nullptr, indexWidth);
    return KernelEmitter(inPlace, kernel, {}, {}).emit().front();
  }
  std::optional<ta::Operator> combiner;
  if (kernel.getPartitioned())
    combiner = kernel.getOuterLoop().getReduction();
  return launch<rt::ReduceOp>(kernel, kernel.getType(), outline(kernel, {}),
                              combiner.value_or(ta::Operator::Any));
}

Value KernelLowering::allocate(it::KernelOp kernel) {
  Location loc = kernel.getLoc();
  Value dying =
      kernel.getOverwrites().empty() ? Value() : kernel.getOverwrites().front();
  if (Value into = kernel.getInto())
    return rt::WritableOp::create(builder, loc, into, dying == into);
  Value fill = kernel.getPrefills()
                   ? arith::ConstantOp::create(builder, loc, kernel.getFill())
                   : Value();
  return rt::AllocateOp::create(builder, loc, kernel.getType(),
                                kernel.getSizes(), kernel.getShares(), fill,
                                dying);
}

Value KernelLowering::lowerPositional(it::KernelOp kernel, it::WriteOp write) {
  Value result = allocate(kernel);
  std::optional<ta::Operator> combiner = kernel.getCombiner();
  if (combiner && kernel.getPartitioned() &&
      !write.divides(kernel.getOuterLoop()))
    launch<rt::ScatterOp>(kernel, {}, outline(kernel, {}), result, *combiner);
  else
    launch<rt::LaunchOp>(kernel, {}, outline(kernel, result));
  return result;
}

Value KernelLowering::lowerAssembled(it::KernelOp kernel, it::WriteOp write) {
  bool isOrdered =
      write.getKind() == it::WriteKind::Append ||
      (write.getKind() == it::WriteKind::Scatter &&
       (!kernel.getPartitioned() || write.divides(kernel.getOuterLoop())));
  Value fill =
      arith::ConstantOp::create(builder, kernel.getLoc(), kernel.getFill());
  return launch<rt::AssembleOp>(kernel, kernel.getType(), outline(kernel, {}),
                                kernel.getSizes(), fill, isOrdered,
                                kernel.getCombinerOrAny(), kernel.getShares(),
                                kernel.getSharedLevels());
}

void KernelLowering::lower(it::KernelOp kernel) {
  builder.setInsertionPoint(kernel);
  it::WriteOp write = kernel.getWrite();
  kernel.replaceAllUsesWith(!write ? lowerScalar(kernel)
                            : write.isPositional()
                                ? lowerPositional(kernel, write)
                                : lowerAssembled(kernel, write));
  kernel.erase();
}

namespace {
struct ITToLoops : impl::ITToLoopsBase<ITToLoops> {
  using ITToLoopsBase::ITToLoopsBase;

  void runOnOperation() override {
    SmallVector<it::KernelOp> kernels;
    getOperation().walk(
        [&](it::KernelOp kernel) { kernels.push_back(kernel); });
    KernelLowering lowering(getOperation(), indexWidth);
    for (it::KernelOp kernel : kernels)
      lowering.lower(kernel);
  }
};
} // namespace
} // namespace halley
