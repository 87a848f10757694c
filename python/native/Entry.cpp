#include "python/native/Entry.h"

#include "python/native/Gil.h"
#include "python/native/Value.h"
#include "runtime/support/Fault.h"

namespace nb = nanobind;
using namespace halley::runtime;

namespace halley::python {

Entry::~Entry() {
  if (code.memory.use_count() == 1)
    forgetPatterns(*engine);
}

static void writeTo(nb::handle file, std::string_view text) {
  nb::object string = nb::steal(
      PyUnicode_DecodeUTF8(text.data(), Py_ssize_t(text.size()), "replace"));
  if (string.is_valid() && !file.is_none())
    PyFile_WriteObject(string.ptr(), file.ptr(), Py_PRINT_RAW);
}

/// Returns whether it printed.
static bool runWithoutGil(HalleyFunction *function, RunOptions &options,
                          nb::handle output, const HalleySlot *arguments,
                          HalleySlot *results) {
  std::optional<RunError> error;
  bool hasPrinted = false;
  {
    ReleasedGil gil;
    options.shouldStop = [&] { return !gil.visit(PyErr_CheckSignals); };
    options.print = [&](std::string_view text) {
      hasPrinted = true;
      return gil.visit([&] { writeTo(output, text); });
    };
    error = run(engine, function, options, arguments, results);
  }
  // What a signal's handler raised, or the file.
  if (PyErr_Occurred())
    throw nb::python_error();
  if (error)
    throw Fault{error->report};
  return hasPrinted;
}

nb::list Entry::call(const nb::list &arguments, int threads,
                     std::uintptr_t team, int64_t seed, const nb::tuple &paths,
                     nb::handle output) const {
  std::vector<Value> widened;
  std::vector<HalleySlot> slots;
  constexpr int mostSlots = slotCount(maxElementBytes);
  slots.reserve(mostSlots * (arguments.size() + resultTypes.size()));
  for (nb::handle each : arguments) {
    const auto *value = nb::cast<const Value *>(each);
    if (value->tensor && value->type.wideIndices != wideIndices)
      value = &widened.emplace_back(value->rebuilt(wideIndices, {}, threads));
    value->appendTo(slots);
  }
  std::size_t taken = slots.size();
  slots.resize(taken + mostSlots * resultTypes.size());
  HalleySlot *next = slots.data() + taken;
  RunOptions options{.sourceName = program.name,
                     .sourceText = program.text,
                     .threads = threads,
                     .team = std::bit_cast<decltype(RunOptions::team)>(team),
                     .seed = seed,
                     .leavesResultsOnGpu = true};
  for (nb::handle path : paths)
    options.inputs.push_back(textOf(nb::cast<nb::bytes>(path)));
  bool hasPrinted =
      runWithoutGil(code.function, options, output, slots.data(), next);
  nb::list results;
  for (HalleyType code : resultTypes) {
    TensorType type = TensorType::decode(code);
    results.append(Value(type, next, usesGpu));
    next += slotCount(type);
  }
  if (hasPrinted && nb::hasattr(output, "flush"))
    output.attr("flush")();
  return results;
}

} // namespace halley::python
