#include "runtime/reuse/Reuse.h"

#include "runtime/memory/Pool.h"

#include <algorithm>
#include <variant>

namespace halley::runtime {

struct Reuse::Memory : Cache::Item {
  /// The result's index arrays. One that is an operand's own is named by its
  /// place in the key, or it would keep itself alive.
  std::vector<std::variant<Buffer, std::size_t>> arrays;
  Tape tape;
  mutable std::atomic<int64_t> uses = 0;
  /// In place of all that, the entries of a result that was made in strips.
  std::shared_ptr<std::atomic<int64_t>> tally;
};

Reuse::Reuse(Context &context, const void *operation, const TensorType &type,
             const int64_t *sizes)
    : context(context), type(type), sizes(sizes) {
  key.add(std::bit_cast<std::uintptr_t>(operation));
  // The order of a kernel's writes may depend on its parts.
  for (int64_t number : {context.site, int64_t(type.encode()),
                         int64_t(context.threads), context.grain})
    key.add(number);
  for (int dimension = 0; dimension < type.rank; ++dimension)
    key.add(sizes[dimension]);
}

void Reuse::dependOnPattern(const Tensor &tensor) {
  if (tensor.isIncomplete())
    key.spoil();
  entries += tensor.values.length;
  for (int level = 0; level < tensor.rank(); ++level) {
    key.add(tensor.levelSize(level));
    for (const Buffer *array :
         {&tensor.posBuffer(level), &tensor.crdBuffer(level)})
      if (*array)
        key.add(*array);
  }
}

void Reuse::dependOnValues(const Tensor &tensor) {
  entries += tensor.values.length;
  key.add(tensor.valuesBuffer());
}

Cache::Found Reuse::find() {
  if (!key.isUsable())
    return {};
  if (key.buffers().empty())
    key.add(context.lifetime());
  return context.pool().cache.find(key);
}

void Reuse::keep(const Tensor &result, Tape tape) {
  auto memory = std::make_shared<Memory>();
  for (auto [array, length] : result.indexArrays()) {
    auto own = std::ranges::find(key.buffers(), array.data(), &Buffer::data);
    if (own != key.buffers().end()) {
      memory->arrays.emplace_back(std::size_t(own - key.buffers().begin()));
    } else {
      memory->arrays.emplace_back(array);
      memory->bytes += length * indexBytes(type.wideIndices);
    }
  }
  memory->bytes += tape.rows.capacity() + tape.places.capacity();
  memory->tape = std::move(tape);
  context.pool().cache.keep(key, std::move(memory),
                            context.pool().cacheBudget());
}

TensorRef Reuse::patternIn(const Memory &memory) const {
  auto next = [&, array = memory.arrays.begin()]() mutable {
    const std::size_t *place = std::get_if<std::size_t>(&*array++);
    return place ? *key.buffers()[*place] : std::get<Buffer>(array[-1]);
  };
  TensorRef result = Tensor::make(type, sizes);
  for (int level = 0; level < type.rank; ++level) {
    if (hasPos(type.kinds[level]))
      result->setPos(level, next());
    if (hasCrd(type.kinds[level]))
      result->setCrd(level, next());
  }
  return result;
}

TensorRef Reuse::result(const Ways &ways) {
  // A tape costs about two runs to record.
  constexpr int64_t usesBeforeRecording = 1;
  auto [item, isRepeat] = find();
  const auto *memory = static_cast<const Memory *>(item.get());
  if (!memory || memory->tally) {
    TensorRef made = ways.make();
    if (isRepeat)
      keep(*made, {});
    return made;
  }

  TensorRef result = patternIn(*memory);
  Tape tape = memory->tape;
  if (!tape.writes && memory->uses++ == usesBeforeRecording) {
    tape = ways.record(*result);
    if (tape.writes)
      keep(*result, tape);
  }
  if (ways.refill(*result, tape)) {
    context.note("reused its pattern, and computed only the values");
  } else {
    context.note("reused its pattern's index arrays");
    result->setValues(ways.make()->valuesBuffer());
  }
  return result;
}

bool Reuse::provedSmall(std::shared_ptr<std::atomic<int64_t>> &tally) {
  constexpr int64_t mostPerOperandEntry = 4;
  auto [item, isRepeat] = find();
  if (const auto *memory = static_cast<const Memory *>(item.get()))
    // A run that still holds the counter has not finished counting.
    return !memory->tally || (memory->tally.use_count() == 1 &&
                              *memory->tally <= mostPerOperandEntry * entries);
  if (isRepeat) {
    auto memory = std::make_shared<Memory>();
    tally = memory->tally = std::make_shared<std::atomic<int64_t>>(0);
    context.pool().cache.keep(key, std::move(memory),
                              context.pool().cacheBudget());
  }
  return false;
}

} // namespace halley::runtime
