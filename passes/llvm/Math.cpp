// The operator table's library functions, as calls of the C library. MLIR's own
// lowering would make log(1 + x) of log1p, and LLVM would use a vector function
// only for a vector of exactly one register.
#include "dialects/ta/Operators.h"
#include "passes/llvm/Emitter.h"
#include "passes/support/Target.h"

#include "llvm/Support/DynamicLibrary.h"

using namespace mlir;

namespace halley {

static Value shuffle(Emitter &e, Value a, Value b, int64_t lanes,
                     function_ref<int32_t(int64_t)> from) {
  return LLVM::ShuffleVectorOp::create(
      e, a, b, llvm::map_to_vector(llvm::seq(lanes), from));
}

namespace {

class LibraryCall : public ConvertToLLVMPattern {
public:
  LibraryCall(const ta::OperatorTraits &traits, const Lowerings &lowerings,
              bool hasVectorMath)
      : ConvertToLLVMPattern(traits.libraryOp, lowerings.patterns.getContext(),
                             lowerings.converter, /*benefit=*/2),
        function(traits.function), state(lowerings.state),
        hasVectorMath(hasVectorMath) {}

  LogicalResult
  matchAndRewrite(Operation *op, ArrayRef<Value> operands,
                  ConversionPatternRewriter &rewriter) const override {
    Emitter e(rewriter, op->getLoc(), state, *getTypeConverter());
    Value x = operands.front();
    std::string name =
        function.str() + (getElementTypeOrSelf(x).isF32() ? "f" : "");
    rewriter.replaceOp(op, isa<VectorType>(x.getType())
                               ? callOnVector(e, op, name, x)
                               : call(e, name, x));
    return success();
  }

private:
  Value call(Emitter &e, StringRef name, Value x) const {
    Value result = e.call(name, x.getType(), x);
    LLVM::LLVMFuncOp callee = state.declarations[name];
    callee.setMemoryEffectsAttr(LLVM::MemoryEffectsAttr::get(
        e.getContext(),
        SmallVector<LLVM::ModRefInfo>(6, LLVM::ModRefInfo::NoModRef)));
    callee.setNoUnwind(true);
    callee.setWillReturn(true);
    return result;
  }

  Value callLaneByLane(Emitter &e, StringRef name, Value x) const {
    for (int64_t lane :
         llvm::seq(cast<VectorType>(x.getType()).getNumElements())) {
      Value at = e.number(lane);
      x = LLVM::InsertElementOp::create(
          e, x, call(e, name, LLVM::ExtractElementOp::create(e, x, at)), at);
    }
    return x;
  }

  Value callOnVector(Emitter &e, Operation *op, StringRef name, Value x) const {
    auto type = cast<VectorType>(x.getType());
    int64_t bytes = TargetDescription::of(op).vectorBytes,
            total = type.getNumElements();
    int64_t lanes = 8 * bytes / type.getElementTypeBitWidth();
    // By x86's vector function ABI, in which a letter names the registers.
    // Looking also loads the library for the JIT; a linker adds it by itself
    // for `-lm`.
    std::string symbol = llvm::formatv("_ZGV{0}N{1}v_{2}",
                                       bytes == 64   ? 'e'
                                       : bytes == 32 ? 'd'
                                                     : 'b',
                                       lanes, name);
    if (!hasVectorMath ||
        !llvm::sys::DynamicLibrary::getPermanentLibrary("libmvec.so.1")
             .getAddressOfSymbol(symbol.c_str()))
      return callLaneByLane(e, name, x);
    Value result = x;
    for (int64_t first = 0; first < total; first += lanes) {
      // Spare lanes repeat the last, lest garbage send the call down a slow
      // path.
      Value piece = call(e, symbol, shuffle(e, x, x, lanes, [&](int64_t n) {
                           return std::min(first + n, total - 1);
                         }));
      piece =
          shuffle(e, piece, piece, total, [&](int64_t n) { return n % lanes; });
      result = shuffle(e, result, piece, total,
                       [&](int64_t n) { return n < first ? n : total + n; });
    }
    return result;
  }

  StringRef function;
  ModuleState &state;
  bool hasVectorMath;
};

} // namespace

void addMathLowerings(Lowerings &lowerings, bool hasVectorMath) {
  for (ta::Operator op : ta::allOperators())
    if (ta::OperatorTraits traits = ta::traitsOf(op); !traits.libraryOp.empty())
      lowerings.patterns.add<LibraryCall>(traits, lowerings, hasVectorMath);
}

} // namespace halley
