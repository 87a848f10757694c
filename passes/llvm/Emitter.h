// Loads, stores and calls that follow runtime/Abi.h, in the LLVM dialect.
#pragma once

#include "dialects/ta/TA.h"

#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace halley {

/// What the patterns that lower one module share.
struct ModuleState {
  explicit ModuleState(mlir::ModuleOp module) : module(module) {}

  mlir::ModuleOp module;
  llvm::StringMap<mlir::LLVM::LLVMFuncOp> declarations;
  llvm::DenseMap<mlir::Attribute, mlir::LLVM::GlobalOp> constants;
};

/// How many slots a value of this LLVM type takes.
int slotCount(mlir::Type type);

using Results = llvm::SmallVector<mlir::Value>;

class Emitter : public mlir::ImplicitLocOpBuilder {
public:
  using Value = mlir::Value;
  using Type = mlir::Type;

  Emitter(mlir::OpBuilder &builder, mlir::Location loc, ModuleState &state,
          const mlir::LLVMTypeConverter &converter)
      : ImplicitLocOpBuilder(loc, builder), state(state), converter(converter) {
  }

  Type pointerType() { return getType<mlir::LLVM::LLVMPointerType>(); }
  Type convert(Type type) const { return converter.convertType(type); }

  Value number(int64_t value);
  /// `pointer`, or a null one if that is missing.
  Value orNull(Value pointer);
  Value isNotNull(Value pointer);
  Value text(llvm::StringRef text);
  Value numbers(llvm::ArrayRef<int64_t> values);
  Value typeCode(ta::TensorType type);
  Value elementCode(Type type);
  Value foldCode(ta::Operator op);

  Value stackSlots(int64_t count);
  /// An array on the stack with each value in its slots.
  Value slots(mlir::ValueRange values);
  /// The values that `fill` leaves in the slots that it is given.
  Results throughSlots(mlir::TypeRange types,
                       llvm::function_ref<void(Value)> fill);
  /// Null if there are no pointers, and otherwise they end with a null.
  Value list(llvm::SmallVector<Value> pointers);
  Value load(Value base, size_t offset, Type type);
  /// The count of references that a field points to. Other threads may change
  /// it.
  Value loadCount(Value base, size_t offset);
  void store(Value value, Value base, size_t offset);
  /// A memref descriptor for `data`.
  Value view(Type memref, Value data, Value length = {});

  /// The enclosing function's first argument: its context, or a kernel's part.
  Value owner();
  /// `result` is null for a function that returns nothing.
  Value call(llvm::StringRef name, Type result, mlir::ValueRange arguments);
  /// Passes the context and this op's place before the arguments.
  Value callWithContext(llvm::StringRef name, Type result,
                        mlir::ValueRange arguments);
  Results callForTensor(llvm::StringRef name, mlir::ValueRange arguments) {
    return {callWithContext(name, pointerType(), arguments)};
  }
  /// For a function whose last argument is the slots for its results.
  Results callForResults(llvm::StringRef name, mlir::TypeRange results,
                         llvm::SmallVector<Value> arguments);
  /// What `emit` gives if `condition` holds, which is seldom, and otherwise
  /// `usual`. Both may be null.
  Value rarely(Value condition, Value usual, llvm::function_ref<Value()> emit);

private:
  mlir::LLVM::LLVMFuncOp function();
  Value addressOf(mlir::Attribute contents, Type type);
  Value offsetBy(Value base, size_t offset);

  ModuleState &state;
  const mlir::LLVMTypeConverter &converter;
};

/// A pattern that emits through an Emitter.
template <typename Op>
class EmittingPattern : public mlir::ConvertOpToLLVMPattern<Op> {
public:
  EmittingPattern(const mlir::LLVMTypeConverter &converter, ModuleState &state)
      : mlir::ConvertOpToLLVMPattern<Op>(converter), state(state) {}

protected:
  Emitter emitterFor(Op op, mlir::OpBuilder &rewriter) const {
    return {rewriter, op.getLoc(), state, *this->getTypeConverter()};
  }

  /// Ends the entry block of `function` with a branch to the body of `op`,
  /// which it replaces.
  llvm::LogicalResult
  moveBody(Op op, mlir::LLVM::LLVMFuncOp function, Emitter &entry,
           mlir::ValueRange arguments,
           mlir::ConversionPatternRewriter &rewriter) const {
    llvm::FailureOr<mlir::Block *> body =
        rewriter.convertRegionTypes(&op.getBody(), *this->getTypeConverter());
    if (failed(body))
      return llvm::failure();
    mlir::LLVM::BrOp::create(entry, arguments, *body);
    rewriter.inlineRegionBefore(op.getBody(), function.getBody(),
                                function.end());
    rewriter.eraseOp(op);
    return llvm::success();
  }

private:
  ModuleState &state;
};

/// Replaces each `Op` by the values that `lower` emits for it. An op without
/// results may give the null of a call that returns nothing.
template <typename Op> class Lowering : public EmittingPattern<Op> {
public:
  using Adaptor = Op::Adaptor;
  using Function = Results (*)(Emitter &, Op, Adaptor);

  Lowering(const mlir::LLVMTypeConverter &converter, ModuleState &state,
           Function lower)
      : EmittingPattern<Op>(converter, state), lower(lower) {}

  llvm::LogicalResult
  matchAndRewrite(Op op, Adaptor operands,
                  mlir::ConversionPatternRewriter &rewriter) const override {
    Emitter emitter = this->emitterFor(op, rewriter);
    Results results = lower(emitter, op, operands);
    results.truncate(op->getNumResults());
    rewriter.replaceOp(op, results);
    return llvm::success();
  }

private:
  Function lower;
};

/// Adds patterns that are each written as one function.
struct Lowerings {
  mlir::RewritePatternSet &patterns;
  const mlir::LLVMTypeConverter &converter;
  ModuleState &state;

  template <typename Op> void add(Lowering<Op>::Function lower) {
    patterns.add<Lowering<Op>>(converter, state, lower);
  }
};

void addFunctionLowerings(Lowerings &lowerings);
void addTensorLowerings(Lowerings &lowerings);
void addEffectLowerings(Lowerings &lowerings);
void addKernelLowerings(Lowerings &lowerings);
void addRankLowerings(Lowerings &lowerings);
void addGpuLowerings(Lowerings &lowerings);
void addMathLowerings(Lowerings &lowerings, bool hasVectorMath);

} // namespace halley
