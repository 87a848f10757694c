#include "runtime/kernel/Refill.h"

#include "runtime/kernel/Runner.h"
#include "runtime/kernel/Workspace.h"

namespace halley::runtime {

static int64_t seek(Indices crd, Range positions, int64_t target) {
  return crd.bytes == 4 ? halley_seek32(crd.as<std::int32_t>(), positions.begin,
                                        positions.end, target)
                        : halley_seek64(crd.as<int64_t>(), positions.begin,
                                        positions.end, target);
}

Range FibreFinder::beneath(const int64_t *coordinates, int count) {
  Range found{0, 1};
  for (int at = 0; at < tensor.rank() && !found.empty(); ++at) {
    Level level = tensor.level(at);
    found = {level.firstChild(found.begin), level.firstChild(found.end)};
    if (at == count)
      break;
    if (isDense(level.kind)) {
      found = {found.begin + coordinates[at],
               found.begin + coordinates[at] + 1};
      continue;
    }
    if (at == 0 && latest > 0 && level.crd[latest - 1] < coordinates[0])
      found.begin = latest;
    found.begin = seek(level.crd, found, coordinates[at]);
    found.end = seek(level.crd, found, coordinates[at] + 1);
    if (at == 0)
      latest = found.begin;
  }
  return found;
}

namespace {
class Refiller : public Runner {
public:
  Refiller(Context &context, int thread, const Assembly &assembly,
           const Tensor &result)
      : Runner(context, assembly.launch),
        gathered(context, context.workspaces[thread], assembly), result(result),
        finder(result) {
    phase = Phase::Refill;
  }

  void drain(const int64_t *prefix) {
    gathered.refill(result, finder.beneath(prefix, result.rank() - 1));
  }

  Workspace gathered;

private:
  const Tensor &result;
  FibreFinder finder;
};
} // namespace

bool refillByWorkspace(Context &context, const Assembly &assembly,
                       Tensor &result) {
  int64_t parts = partCount(context, assembly.launch),
          count = result.entryCount();
  PerThread refillers(context, parts, [&](int thread) {
    return Refiller(context, thread, assembly, result);
  });
  if (!refillers[0].gathered.suitsDense(
          count, std::min<int64_t>(parts, context.threads)))
    return false;
  result.setValues(context.allocate(count, result.type.element.bytes));
  context.forEachPart(parts, [&](int64_t part, int thread) {
    Refiller &refiller = refillers[thread];
    if (!refiller.gathered.isDense())
      refiller.gathered.becomeDense(refiller);
    refiller.run(part, parts);
  });
  return true;
}

} // namespace halley::runtime

void halley_workspace_refill(HalleyPart *part, const int64_t *prefix) {
  static_cast<halley::runtime::Refiller *>(part)->drain(prefix);
}
