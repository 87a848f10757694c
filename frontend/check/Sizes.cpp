#include "frontend/check/Sizes.h"

using namespace llvm;

namespace halley::frontend {

static std::string describe(const Label *label, const Variable *tensor) {
  if (!label->name.empty())
    return formatv("the size '{0}' of '{1}'", label->name, tensor->name);
  return formatv("the size of dimension {0} of '{1}'",
                 find(tensor->labels, label) - tensor->labels.begin(),
                 tensor->name);
}

static void report(Checker &checker, const Label *label, TensorUse use,
                   StringRef problem) {
  checker.error(use.place, "{0} {1}", describe(label, use.tensor), problem)
      .note(label->place, "the size is left open here");
}

static void reportUnknown(Checker &checker, const Label *label, TensorUse use) {
  if (!checker.hasLostTarget)
    report(checker, label, use,
           "is not known yet; give it a number, or first read or assign a "
           "tensor that has it");
}

static void giveSize(Checker &checker, Label *label, TensorUse target) {
  if (!std::exchange(label->isSized, true) &&
      label->depth != checker.scope.depth())
    report(checker, label, target,
           "cannot be set in an inner block, which may never run; set it "
           "earlier, in the block that declares it");
}

void giveSizes(Checker &checker, TensorUse target) {
  for (Label *label : target.tensor->labels)
    giveSize(checker, label, target);
}

void giveSizes(Checker &checker, const Read &read) {
  for (Label *label : read.target->labels)
    if (label->depth == checker.scope.depth() &&
        checker.awaitingRead.erase(label))
      label->readAhead = read;
  giveSizes(checker, TensorUse{read.statement, read.target});
}

/// Afterwards the labels count as sized, so that each is reported once.
static void require(Checker &checker, bool mayReadAhead) {
  for (TensorUse use : std::exchange(checker.tensorUses, {})) {
    bool isReported = false;
    for (Label *label : use.tensor->labels) {
      if (std::exchange(label->isSized, true))
        continue;
      if (mayReadAhead && label->depth == checker.scope.depth()) {
        checker.awaitingRead[label] = use;
        checker.append(ReadAhead{label});
      } else if (!std::exchange(isReported, true)) {
        reportUnknown(checker, label, use);
      }
    }
  }
}

void requireSizes(Checker &checker) {
  require(checker, /*mayReadAhead=*/false);
}

void requireSizesOrReadAhead(Checker &checker) {
  require(checker, /*mayReadAhead=*/true);
}

static void takeSizesOfIndices(Checker &checker, const Compute &compute) {
  auto isSized = [](const Index::Use &use) { return use.label->isSized; };
  // One label's size may, through an operand that has it, give another's.
  for (unsigned round = 0; round < compute.target->rank(); ++round)
    for (auto [label, index] : zip_equal(compute.target->labels, compute.at))
      if (any_of(compute.value->indices[index].uses, isSized))
        giveSize(checker, label, {checker.statement, compute.target});
}

void settleSizes(Checker &checker, const Compute &compute) {
  takeSizesOfIndices(checker, compute);
  erase_if(checker.tensorUses,
           [&](TensorUse use) { return use.tensor == compute.target; });
  requireSizesOrReadAhead(checker);
  takeSizesOfIndices(checker, compute);
  checker.tensorUses.push_back({checker.statement, compute.target});
  requireSizesOrReadAhead(checker);
}

void assumeSized(Checker &checker, Label *label) {
  label->isSized = true;
  checker.awaitingRead.erase(label);
}

void reportMissingReads(Checker &checker) {
  SmallVector<std::pair<Label *, TensorUse>> missing;
  for (auto [label, use] : checker.awaitingRead)
    if (label->depth == checker.scope.depth())
      missing.emplace_back(label, use);
  std::ranges::sort(missing, {},
                    [](auto &entry) { return entry.first->place.data(); });
  SmallPtrSet<const char *, 4> reported;
  for (auto [label, use] : missing) {
    if (reported.insert(use.place.begin()).second)
      reportUnknown(checker, label, use);
    checker.awaitingRead.erase(label);
  }
}

} // namespace halley::frontend
