// `pack`: a tensor from arrays that a program made. They are checked and walked
// from the top, which reads only as much of each as the levels above call for.

#include "runtime/assembly/Build.h"
#include "runtime/io/Text.h"
#include "runtime/io/Values.h"

#include <algorithm>
#include <cmath>

namespace halley::runtime {
namespace {

[[noreturn]] void refuse(const std::string &cause) {
  throw Fault{"pack: " + cause};
}

/// One of pack's arguments, which messages call `values`, `pos1` or `crd1`.
struct Argument {
  const Tensor *vector = nullptr;
  std::string name;

  void requireLength(__int128 length) const {
    if (length > vector->sizes[0])
      refuse(name + " is too short: it has " +
             countOf(vector->sizes[0], "element", "elements") +
             ", but needs at least " +
             std::to_string(int64_t(std::min<__int128>(length, INT64_MAX))));
  }

  /// Such as `crd1[3] = 7`.
  std::string describe(int64_t at) const {
    std::string text = name + "[" + std::to_string(at) + "] = ";
    appendValue(text, *vector, at, 15);
    return text;
  }

  /// What lies outside the used length may be anything, so it is not looked at.
  int64_t index(int64_t at) const {
    Element element = vector->type.element;
    Bits value = vector->valueWords().load(at);
    if (isInteger(element))
      return valueAs<int64_t>(element, value);
    auto real = valueAs<double>(element, value);
    if (real != std::floor(real))
      refuse(describe(at) + " is not a whole number");
    if (std::abs(real) >= 0x1p63)
      refuse(describe(at) + " is out of range");
    return real;
  }
};

class Packer {
public:
  Packer(Context &context, const TensorType &type, const int64_t *sizes,
         HalleyTensor *const *arrays)
      : context(context), type(type), sizes(sizes), last(type.rank - 1),
        values{&Tensor::of(*arrays++), "values"}, writer(context, type) {
    for (int level = 0; level < type.rank; ++level) {
      if (hasPos(type.kinds[level]))
        pos[level] = {&Tensor::of(*arrays++), "pos" + std::to_string(level)};
      if (hasCrd(type.kinds[level]))
        crd[level] = {&Tensor::of(*arrays++), "crd" + std::to_string(level)};
    }
  }

  TensorRef pack() {
    TensorRef tensor = Tensor::make(type, sizes);
    if (isDense(type)) {
      values.requireLength(countDenseValues());
      tensor->setValues(gatherValues({{{0, tensor->entryCount()}}}));
      return tensor;
    }
    walk(0, 0);
    Fibres fibres = std::move(writer).finish();
    fibres.values = gatherValues(valueRuns);
    return buildFromFibres(context, {type, sizes}, std::move(fibres));
  }

private:
  int64_t levelSize(int level) const { return sizes[type.dimensions[level]]; }

  __int128 countDenseValues() const {
    __int128 count = 1;
    for (int level = 0; level < type.rank; ++level)
      count = std::min<__int128>(count * levelSize(level), INT64_MAX);
    return count;
  }

  Range findChildren(int level, int64_t parent) const {
    LevelKind kind = type.kinds[level];
    if (isSingleton(kind))
      return {parent, parent + 1};
    if (isDense(kind)) {
      if ((parent + __int128(1)) * levelSize(level) >= INT64_MAX)
        refuse("no array is long enough for the dense levels");
      return {parent * levelSize(level), (parent + 1) * levelSize(level)};
    }
    int64_t stride = isLoose(kind) ? 2 : 1;
    pos[level].requireLength(__int128(parent) * stride + 2);
    int64_t at = parent * stride;
    Range children{pos[level].index(at), pos[level].index(at + 1)};
    if (children.begin < 0)
      refuse(pos[level].describe(at) + " is negative");
    if (children.end < children.begin)
      refuse("pos descends from " + pos[level].describe(at) + " to " +
             pos[level].describe(at + 1));
    return children;
  }

  /// Reads a child's coordinate into `prefix`.
  void enter(int level, Range children, int64_t position) {
    LevelKind kind = type.kinds[level];
    int64_t before = prefix[level];
    int64_t coordinate = prefix[level] =
        isDense(kind) ? position - children.begin : crd[level].index(position);
    if (coordinate < 0 || coordinate >= levelSize(level))
      refuse(crd[level].describe(position) + " is out of range: the size is " +
             std::to_string(levelSize(level)));
    bool mayRepeat =
        level < last && (kind == LevelKind::CN || kind == LevelKind::LN);
    if (position > children.begin && coordinate < before + !mayRepeat)
      refuse(crd[level].describe(position) + " is out of order after " +
             crd[level].describe(position - 1));
  }

  void walk(int level, int64_t parent) {
    Range children = findChildren(level, parent);
    if (children.empty())
      return;
    if (hasCrd(type.kinds[level]))
      crd[level].requireLength(children.end);
    if (level == last)
      return takeFibre(children);
    for (int64_t at = children.begin; at < children.end; ++at) {
      enter(level, children, at);
      walk(level + 1, at);
    }
  }

  /// Where coordinates may repeat, only whole entries show the order.
  void checkOrder() const {
    if (!valueRuns.empty() && prefix <= previous)
      refuse("the entry at " + describe(prefix) +
             " is out of order after the one at " + describe(previous) +
             "; entries must ascend, without duplicates");
  }

  std::string describe(const Coordinates &byLevel) const {
    Coordinates at = toDimensions(type, byLevel.data());
    return "[" + join(std::span(at).first(type.rank), ", ") + "]";
  }

  void takeFibre(Range entries) {
    values.requireLength(entries.end);
    writer.reserve(entries.size());
    Indices room = writer.crdRoom();
    for (int64_t at = entries.begin; at < entries.end; ++at) {
      enter(last, entries, at);
      if (at == entries.begin)
        checkOrder();
      room.set(at - entries.begin, prefix[last]);
    }
    writer.close(prefix.data(), entries.size());
    previous = prefix;
    if (!valueRuns.empty() && valueRuns.back().end == entries.begin)
      valueRuns.back().end = entries.end;
    else
      valueRuns.push_back(entries);
  }

  /// Without gaps, the argument's own buffer will do.
  Buffer gatherValues(std::span<const Range> runs) const {
    const Tensor &source = *values.vector;
    if (runs.size() == 1 && runs[0].begin == 0)
      return shareOrConvert(context, source.valuesBuffer(), source.type.element,
                            runs[0].end, type.element);
    int64_t count = 0;
    for (Range run : runs)
      count += run.size();
    Buffer buffer = context.allocate(count, type.element.bytes);
    Words room{buffer.data(), type.element.bytes};
    for (Range run : runs) {
      convertValues(source.type.element, source.valueWords().from(run.begin),
                    run.size(), type.element, room);
      room = room.from(run.size());
    }
    return buffer;
  }

  Context &context;
  const TensorType &type;
  const int64_t *sizes;
  int last;
  Argument values;
  std::array<Argument, maxRank> pos, crd;

  FibreWriter writer;
  /// By level: the entry in hand, and the last one of the fibre before.
  Coordinates prefix{}, previous{};
  /// The positions of the values that are used, in order.
  std::vector<Range> valueRuns;
};

} // namespace
} // namespace halley::runtime

using namespace halley::runtime;

HalleyTensor *halley_pack(HalleyContext *opaque, HalleySite site,
                          HalleyType code, const int64_t *sizes,
                          HalleyTensor *const *arrays) {
  Context &context = Context::enter(opaque, site);
  return context.adopt(
      Packer(context, TensorType::decode(code), sizes, arrays).pack());
}
