#include "passes/support/Explain.h"

#include "dialects/rt/RT.h"

#include "mlir/IR/Remarks.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace halley {

static constexpr llvm::StringLiteral category = "explain";

FileLineColLoc placeOf(Location loc) {
  return loc->findInstanceOf<FileLineColLoc>();
}

unsigned lineOf(Location loc) {
  FileLineColLoc place = placeOf(loc);
  return place ? place.getLine() : 0;
}

StringRef labelOf(Operation *op) {
  auto kernel = op->getParentOfType<rt::KernelOp>();
  return kernel ? kernel.getLabel() : "loop";
}

void addExplanation(Location loc, const llvm::formatv_object_base &text) {
  if (auto remark = remark::analysis(
          loc, remark::RemarkOpts::name("plan").category(category)))
    remark << StringRef(text.str());
}

void refuseProgram(Location loc, const Twine &cause) {
  emitError(loc, cause)
      .getUnderlyingDiagnostic()
      ->getMetadata()
      .emplace_back(UnitAttr::get(loc.getContext()));
}

bool isRefusal(Diagnostic &problem) { return !problem.getMetadata().empty(); }

RewriterBase::Listener *explainerOfDroppedStatements() {
  static struct : RewriterBase::Listener {
    void notifyOperationErased(Operation *op) override {
      if (auto statement = dyn_cast<ta::ComputeOp>(op);
          statement && !statement.getLabel().empty())
        explain(op->getLoc(),
                "{0}: not computed, as it is never used or never reached",
                statement.getLabel());
    }
  } explainer;
  return &explainer;
}

namespace {
struct Gatherer : remark::detail::MLIRRemarkStreamerBase {
  explicit Gatherer(std::map<unsigned, std::vector<std::string>> &lines)
      : lines(lines) {}

  void streamOptimizationRemark(const remark::detail::Remark &remark) override {
    // A function that is inlined twice is planned twice.
    std::vector<std::string> &said = lines[lineOf(remark.getLocation())];
    if (const std::string &text = remark.getArgs().back().val;
        !llvm::is_contained(said, text))
      said.push_back(text);
  }

  std::map<unsigned, std::vector<std::string>> &lines;
};
} // namespace

Explanation::Explanation(MLIRContext &context) {
  remark::RemarkCategories categories;
  categories.analysis = category.str();
  (void)remark::enableOptimizationRemarks(
      context, std::make_unique<Gatherer>(remarksByLine),
      std::make_unique<remark::RemarkEmittingPolicyAll>(), categories);
}

static StringRef takeLine(StringRef &text) {
  StringRef line = text.take_front(text.find_first_of("\r\n"));
  text = text.drop_front(line.size());
  if (!text.consume_front("\r\n"))
    text = text.substr(1);
  return line;
}

/// Remarks arrive pass by pass. This groups them by the tensor that each names
/// first.
static SmallVector<StringRef> groupedByName(ArrayRef<std::string> remarks) {
  llvm::MapVector<StringRef, SmallVector<StringRef>> groups;
  for (StringRef remark : remarks)
    groups[remark.take_front(remark.find_first_of(".:["))].push_back(remark);
  SmallVector<StringRef> grouped;
  for (const auto &[name, group] : groups)
    grouped.append(group);
  return grouped;
}

void Explanation::print(StringRef sourceText, raw_ostream &output) const {
  for (unsigned number = 1; !sourceText.empty(); ++number) {
    StringRef line = takeLine(sourceText);
    auto remarks = remarksByLine.find(number);
    if (remarks == remarksByLine.end())
      continue;
    output << "line " << number << ": " << line.trim() << '\n';
    for (StringRef remark : groupedByName(remarks->second))
      output << "  " << remark << '\n';
  }
}

} // namespace halley
