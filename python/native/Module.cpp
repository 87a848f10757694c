// halley._native, which _native.pyi describes.
#include "python/native/Arrays.h"
#include "python/native/Compiler.h"
#include "python/native/Entry.h"
#include "python/native/Gil.h"
#include "runtime/Formats.h"
#include "runtime/support/Fault.h"
#include "runtime/system/ThreadPool.h"
#include "tools/driver/CompileError.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

namespace nb = nanobind;
using namespace halley::runtime;

namespace halley::python {
namespace {

using WithoutGil = nb::call_guard<ReleasedGil>;

/// Python's number, which NumPy has brought to the element type.
Value numberValue(std::size_t row, nb::handle number) {
  Element element = elementTypes.at(row).element;
  Bits bits = visitElement(element, [&]<class T>() {
    return toBits(nb::cast<Standard<T>>(number));
  });
  return {{.element = element}, &bits};
}

nb::object itemOf(const Value &value) {
  return visitElement(value.type.element, [&]<class T>() {
    return nb::cast(fromBits<Standard<T>>(value.number));
  });
}

nb::tuple shapeOf(const Value &value) {
  nb::list shape;
  for (int dimension = 0; dimension < value.type.rank; ++dimension)
    shape.append(value.tensor->sizes[dimension]);
  return nb::tuple(shape);
}

/// Of each index array, and then of the values.
std::vector<int64_t> lengthsOf(const Value &value) {
  std::vector<int64_t> lengths;
  for (auto [buffer, length] : value.tensor->indexArrays())
    lengths.push_back(length);
  lengths.push_back(value.tensor->values.length);
  return lengths;
}

nb::tuple decode(HalleyType code) {
  TensorType type = TensorType::decode(code);
  nb::list levels, dimensions;
  for (int level = 0; level < type.rank; ++level) {
    levels.append(levelNames[int(type.kinds[level])]);
    dimensions.append(int(type.dimensions[level]));
  }
  // Python shows a ModeGeneric tensor's levels, and not that name.
  const NamedFormat *format = findFormat(type);
  bool isNamed = format && format->name != "ModeGeneric";
  return nb::make_tuple(rowOf(type.element), nb::tuple(levels),
                        nb::tuple(dimensions),
                        isNamed ? std::string(format->name) : spellLevels(type),
                        type.wideIndices);
}

void raiseError(PyObject *errorClass, std::string report) {
  if (report.ends_with('\n'))
    report.pop_back();
  PyErr_Format(errorClass, "%s", report.c_str());
}

void bindError(nb::module_ &module) {
  PyObject *errorClass = PyErr_NewExceptionWithDoc(
      "halley.Error", "A fault in a program, or in the data given to it.",
      PyExc_ValueError, nullptr);
  module.attr("Error") = nb::handle(errorClass);
  nb::register_exception_translator(
      [](const std::exception_ptr &thrown, void *payload) {
        try {
          std::rethrow_exception(thrown);
        } catch (const Fault &fault) {
          raiseError(static_cast<PyObject *>(payload), fault.message);
        } catch (const CompileError &error) {
          raiseError(static_cast<PyObject *>(payload), error.what());
        }
      },
      errorClass);
}

void bindValues(nb::module_ &module) {
  nb::class_<Value>(module, "Value")
      .def_prop_ro("code", &Value::code)
      .def_prop_ro("shape", shapeOf)
      .def("item", itemOf)
      .def_prop_ro("lengths", lengthsOf)
      .def_prop_ro("shares_values", &Value::sharesValues)
      .def("arrays", exportArrays)
      .def_ro("is_on_gpu", &Value::isOnGpu)
      .def("on_gpu", &Value::onGpu)
      .def("on_host", &Value::onHost)
      .def("shares_pattern", &Value::sharesPattern)
      .def("vectors", &Value::vectors)
      .def("lend_on_gpu", lendOnGpu)
      .def(
          "rebuilt",
          [](const Value &value, bool wideIndices,
             const std::vector<const Value *> &lenders, int threads) {
            return value.rebuilt(wideIndices, lenders, threads);
          },
          WithoutGil());
  module.def("number", numberValue)
      .def("assemble", Value::assemble)
      .def("borrow_dense", borrowDense)
      .def("borrow_compressed", borrowCompressed)
      .def("borrow_coordinates", borrowCoordinates)
      .def("borrow_from_gpu", borrowFromGpu)
      .def("decode", decode);
}

void bindTables(nb::module_ &module) {
  nb::dict elements;
  for (const ElementTraits &traits : elementTypes)
    elements[traits.dtype] = traits.keyword;
  module.attr("elements") = elements;
  nb::list formats;
  for (const NamedFormat &format : namedFormats)
    formats.append(std::string(format.name));
  module.attr("formats") = formats;
}

void bindCompiler(nb::module_ &module) {
  nb::class_<Signature::Variable>(module, "Variable")
      .def_ro("name", &Signature::Variable::name)
      .def_ro("default", &Signature::Variable::defaultValue)
      .def_prop_ro("code", [](const Signature::Variable &variable) {
        return variable.type.encode();
      });
  nb::class_<Signature>(module, "Signature")
      .def_ro("name", &Signature::name)
      .def_ro("parameters", &Signature::parameters, nb::rv_policy::copy)
      .def_ro("results", &Signature::results, nb::rv_policy::copy);
  nb::class_<Entry>(module, "Entry")
      .def("call", &Entry::call, nb::arg(), nb::arg(), nb::arg(), nb::arg(),
           nb::arg(), nb::arg().none());
  auto compile = [](const Program &program, const std::string &function,
                    unsigned indexWidth, bool usesGpu) {
    std::string object =
        (ReleasedGil(), program.compile(function, indexWidth, usesGpu));
    return nb::bytes(object.data(), object.size());
  };
  auto load = [](const Program &program, const nb::bytes &object,
                 const std::string &function, unsigned indexWidth, bool usesGpu,
                 std::vector<HalleyType> results) {
    return Entry{program, link(textOf(object), function), indexWidth == 64,
                 usesGpu, std::move(results)};
  };
  auto inferTarget = [](const Program &program) {
    return program.inferTarget().encode();
  };
  nb::class_<Program>(module, "Program")
      .def(nb::init<std::string, std::string>())
      .def("check", &Program::check, WithoutGil())
      .def("infer_target", inferTarget, WithoutGil())
      .def("compile", compile)
      .def("load", load)
      .def("explain", &Program::explain, WithoutGil());
}

} // namespace
} // namespace halley::python

NB_MODULE(_native, module) {
  using namespace halley::python;
  // Cached code and daemon threads' tensors rightly outlive the interpreter.
  nb::set_leak_warnings(false);
  ReleasedGil::awaitAtExit();
  bindError(module);
  bindValues(module);
  bindCompiler(module);
  bindTables(module);
  module.def("default_threads", defaultThreadCount)
      .def("identify_compiler",
           [](const nb::bytes &path) { return identifyCompiler(textOf(path)); })
      .def("prefer_openblas",
           [](const nb::bytes &path) { preferOpenBlas(textOf(path)); });
  module.attr("version") = HALLEY_VERSION;
}
