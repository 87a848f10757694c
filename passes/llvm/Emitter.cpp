#include "passes/llvm/Emitter.h"

#include "dialects/ta/Operators.h"
#include "passes/llvm/Codes.h"
#include "runtime/Abi.h"

using namespace mlir;

namespace halley {

//===-- Constants ---------------------------------------------------------===//

Value Emitter::number(int64_t value) {
  return LLVM::ConstantOp::create(*this, getI64Type(), value);
}

Value Emitter::orNull(Value pointer) {
  return pointer ? pointer : LLVM::ZeroOp::create(*this, pointerType());
}

Value Emitter::isNotNull(Value pointer) {
  return LLVM::ICmpOp::create(*this, LLVM::ICmpPredicate::ne, pointer,
                              orNull({}));
}

Value Emitter::addressOf(Attribute contents, Type type) {
  LLVM::GlobalOp &global = state.constants[contents];
  if (!global) {
    InsertionGuard guard(*this);
    setInsertionPointToStart(state.module.getBody());
    global = LLVM::GlobalOp::create(
        *this, type, /*isConstant=*/true, LLVM::Linkage::Private,
        "constant." + std::to_string(state.constants.size()), contents);
  }
  return LLVM::AddressOfOp::create(*this, global);
}

Value Emitter::text(StringRef text) {
  return addressOf(getStringAttr(text.str() + '\0'),
                   LLVM::LLVMArrayType::get(getI8Type(), text.size() + 1));
}

Value Emitter::numbers(ArrayRef<int64_t> values) {
  return addressOf(getI64TensorAttr(values),
                   LLVM::LLVMArrayType::get(getI64Type(), values.size()));
}

Value Emitter::typeCode(ta::TensorType type) {
  return number(static_cast<int64_t>(runtimeTypeOf(type).encode()));
}

Value Emitter::elementCode(Type type) {
  return number(runtimeElementOf(type).encode());
}

Value Emitter::foldCode(ta::Operator op) {
  return number(llvm::to_underlying(*ta::traitsOf(op).fold));
}

//===-- Memory ------------------------------------------------------------===//

int slotCount(Type type) {
  return runtime::slotCount(DataLayout().getTypeSize(type));
}

static std::optional<int64_t> constantBits(Value value) {
  Attribute constant;
  if (!matchPattern(value, m_Constant(&constant)))
    return std::nullopt;
  if (auto real = dyn_cast<FloatAttr>(constant))
    return real.getValue().bitcastToAPInt().getZExtValue();
  auto whole = dyn_cast<IntegerAttr>(constant);
  return whole ? std::optional<int64_t>(whole.getValue().getZExtValue())
               : std::nullopt;
}

Value Emitter::stackSlots(int64_t count) {
  InsertionGuard guard(*this);
  setInsertionPointToStart(&function().front());
  return LLVM::AllocaOp::create(*this, pointerType(), getI64Type(),
                                number(count));
}

/// Where each value starts, and then where they all end.
static SmallVector<int> slotsOf(TypeRange types) {
  SmallVector<int> places = {0};
  for (Type type : types)
    places.push_back(places.back() + slotCount(type));
  return places;
}

Value Emitter::slots(ValueRange values) {
  if (values.empty())
    return orNull({});
  if (llvm::all_of(values, [](Value v) { return constantBits(v).has_value(); }))
    return numbers(llvm::map_to_vector(
        values, [](Value v) { return constantBits(v).value_or(0); }));
  SmallVector<int> places = slotsOf(values.getTypes());
  Value array = stackSlots(places.back());
  for (auto [value, place] : llvm::zip(values, places))
    store(value, array, place * sizeof(HalleySlot));
  return array;
}

Results Emitter::throughSlots(TypeRange types, function_ref<void(Value)> fill) {
  SmallVector<int> places = slotsOf(
      llvm::map_to_vector(types, [&](Type type) { return convert(type); }));
  Value room = stackSlots(places.back());
  fill(room);
  Results results;
  for (auto [type, place] : llvm::zip(types, places))
    results.push_back(load(room, place * sizeof(HalleySlot), type));
  return results;
}

Value Emitter::list(SmallVector<Value> pointers) {
  if (!pointers.empty())
    pointers.push_back(orNull({}));
  return slots(pointers);
}

Value Emitter::offsetBy(Value base, size_t offset) {
  if (offset == 0)
    return base;
  return LLVM::GEPOp::create(*this, pointerType(), getI8Type(), base,
                             LLVM::GEPArg(static_cast<int32_t>(offset)));
}

Value Emitter::load(Value base, size_t offset, Type type) {
  return LLVM::LoadOp::create(*this, convert(type), offsetBy(base, offset));
}

Value Emitter::loadCount(Value base, size_t offset) {
  auto count = LLVM::LoadOp::create(*this, getI64Type(),
                                    load(base, offset, pointerType()));
  count.setOrdering(LLVM::AtomicOrdering::acquire);
  count.setAlignment(sizeof(int64_t));
  return count;
}

void Emitter::store(Value value, Value base, size_t offset) {
  LLVM::StoreOp::create(*this, value, offsetBy(base, offset));
}

/// The lowerings of loads and stores use no other fields.
Value Emitter::view(Type memref, Value data, Value length) {
  auto descriptor = MemRefDescriptor::poison(*this, getLoc(), convert(memref));
  descriptor.setAlignedPtr(*this, getLoc(), data);
  if (length)
    descriptor.setSize(*this, getLoc(), 0, length);
  return descriptor;
}

//===-- Calls -------------------------------------------------------------===//

LLVM::LLVMFuncOp Emitter::function() {
  return getBlock()->getParent()->getParentOfType<LLVM::LLVMFuncOp>();
}

Value Emitter::owner() { return function().getArgument(0); }

Value Emitter::call(StringRef name, Type result, ValueRange arguments) {
  LLVM::LLVMFuncOp &callee = state.declarations[name];
  if (!callee) {
    InsertionGuard guard(*this);
    setInsertionPointToStart(state.module.getBody());
    callee = LLVM::LLVMFuncOp::create(
        *this, name,
        LLVM::LLVMFunctionType::get(result ? result
                                           : getType<LLVM::LLVMVoidType>(),
                                    llvm::to_vector(arguments.getTypes())));
  }
  auto op = LLVM::CallOp::create(*this, callee, arguments);
  return result ? op.getResult() : Value();
}

Value Emitter::callWithContext(StringRef name, Type result,
                               ValueRange arguments) {
  SmallVector<Value> all = {owner(), number(siteOf(getLoc()))};
  llvm::append_range(all, arguments);
  return call(name, result, all);
}

Results Emitter::callForResults(StringRef name, TypeRange results,
                                SmallVector<Value> arguments) {
  return throughSlots(results, [&](Value room) {
    arguments.push_back(room);
    callWithContext(name, {}, arguments);
  });
}

Value Emitter::rarely(Value condition, Value usual,
                      function_ref<Value()> emit) {
  Block *before = getBlock();
  Block *after = IRRewriter(*this).splitBlock(before, getInsertionPoint());
  Value result = usual ? after->addArgument(usual.getType(), getLoc()) : usual;
  auto passed = [](const Value &v) { return v ? ValueRange(v) : ValueRange(); };
  Block *rare = createBlock(after);
  LLVM::BrOp::create(*this, passed(emit()), after);
  setInsertionPointToEnd(before);
  LLVM::CondBrOp::create(*this, condition, rare, ValueRange(), after,
                         passed(usual), std::pair(1U, 1000U));
  setInsertionPointToStart(after);
  return result;
}

} // namespace halley
