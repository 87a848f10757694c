// As much of PTX as Halley emits. Anything else is refused, never guessed at.
#pragma once

#include "integration_test/stand_in/Memory.h"

#include <map>
#include <string_view>

namespace halley::stand_in {

// Each is spelled as in PTX, but for its capital.
// clang-format off
#define STAND_IN_OPCODES \
  Mov, Ld, St, Cvta, Cvt, Add, Sub, Mul, Mad, Fma, Div, Rem, Abs, \
  Neg, Min, Max, And, Or, Xor, Not, Shl, Shr, Shf, Bfe, Bfi, Popc, \
  Clz, Prmt, Setp, Selp, Bra, Ret, Exit, Trap, Bar, Shfl, Match, Atom, Sqrt, \
  Rcp, Ex2, Lg2, Copysign
#define STAND_IN_MODIFIERS \
  Lo, Hi, Wide, Rn, Rz, Rm, Rp, Rni, Rzi, Rmi, Rpi, Sat, Ftz, \
  Approx, Full, Global, Shared, Local, Param, Const, Nc, To, V2, V4, Uni, Sync, \
  Gpu, Relaxed, Warp, Up, Bfly, Any, L, R, Wrap, Clamp, Exch
#define STAND_IN_COMPARISONS Eq, Ne, Lt, Le, Gt, Ge, Equ, Neu, Ltu, Leu, Gtu, Geu, Num, Nan
// clang-format on
enum class Opcode : std::uint8_t { STAND_IN_OPCODES };
enum class Modifier : std::uint8_t { STAND_IN_MODIFIERS };
enum class Comparison : std::uint8_t { STAND_IN_COMPARISONS };

/// The kind is b, s, u or f, or p for a predicate.
struct Type {
  char kind = 0;
  int bits = 0;

  /// Cuts `word` down to this type, and widens it again.
  Word extend(Word word) const {
    int unused = 64 - bits;
    return kind == 's' ? Word(std::int64_t(word << unused) >> unused)
                       : word << unused >> unused;
  }
};

/// Registers, literals and symbols are all *slots* of a thread. These come
/// first.
enum SpecialSlot : std::uint8_t { ThreadInBlock, BlockSize, BlockInGrid };

struct Instruction {
  bool has(Modifier modifier) const {
    return (modifiers >> int(modifier) & 1) != 0;
  }

  Opcode opcode{};
  Word modifiers = 0;
  /// The second is what `cvt` converts from.
  Type type, source;
  Comparison comparison{};
  /// The slot of the predicate that it runs under, if any.
  int guard = -1;
  bool isNegated = false;
  /// Whether its first operands, or its last, are in braces.
  bool unpacks = false, packs = false;
  std::vector<int> operands;
  /// Of an address, or the place that a branch goes to.
  std::int64_t offset = 0;
  int line = 0;
  std::string text;
};

struct Kernel {
  std::string name;
  std::vector<Instruction> code;
  /// Each slot's first value.
  std::vector<Word> slots;
  /// Each one's offset and size.
  std::vector<std::pair<std::size_t, std::size_t>> parameters;
  std::size_t parameterBytes = 0, sharedBytes = 0, localBytes = 0;
};

using Module = std::map<std::string, Kernel>;
Module parse(std::string_view ptx);

/// What an instruction gives that only computes. `slots` are the thread's.
Word compute(const Instruction &instruction, const Word *slots);

/// The parameters are in their region.
void launch(const Kernel &kernel, std::uint32_t blocks,
            std::uint32_t blockSize);

} // namespace halley::stand_in
