#include "passes/support/Random.h"

#include "dialects/ta/Operators.h"

using namespace mlir;

namespace halley {

Value emitKeyFrom(OpBuilder &builder, Location loc, Value key, Value first) {
  Value goldenRatio = arith::ConstantIntOp::create(
      builder, loc, static_cast<int64_t>(0x9e3779b97f4a7c15), 64);
  return arith::AddIOp::create(
      builder, loc, key,
      arith::MulIOp::create(builder, loc,
                            ta::emitCast(builder, loc, first, key.getType()),
                            goldenRatio));
}

/// Hashes the key with each coordinate in turn, by SplitMix64's finaliser, and
/// takes 52 bits of the result as a fraction.
Value emitRandom(OpBuilder &builder, Location loc, Value key,
                 ArrayRef<Value> coordinates) {
  auto constant = [&](uint64_t bits) -> Value {
    return arith::ConstantIntOp::create(builder, loc,
                                        static_cast<int64_t>(bits), 64);
  };
  auto shifted = [&](Value bits, unsigned by) -> Value {
    return arith::ShRUIOp::create(builder, loc, bits, constant(by));
  };
  auto scrambled = [&](Value bits, unsigned by) -> Value {
    return arith::XOrIOp::create(builder, loc, bits, shifted(bits, by));
  };
  auto times = [&](Value bits, uint64_t factor) -> Value {
    return arith::MulIOp::create(builder, loc, bits, constant(factor));
  };
  for (Value coordinate : coordinates) {
    key = emitKeyFrom(builder, loc, key, coordinate);
    key = times(scrambled(key, 30), 0xbf58476d1ce4e5b9);
    key = scrambled(times(scrambled(key, 27), 0x94d049bb133111eb), 31);
  }
  Type real = builder.getF64Type();
  constexpr uint64_t bitsOfOne = 0x3ff0000000000000;
  Value fromOne = arith::BitcastOp::create(
      builder, loc, real,
      arith::OrIOp::create(builder, loc, shifted(key, 12),
                           constant(bitsOfOne)));
  return arith::SubFOp::create(builder, loc, fromOne,
                               ta::emitNumber(builder, loc, real, 1));
}

} // namespace halley
