#include "tools/library/Interface.h"

#include "runtime/Formats.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace halley {

using runtime::TensorType;

/// The keywords of C and C++, and the macros of their headers and compilers
/// that do not look like macros.
static constexpr StringLiteral reservedWords =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch "
    "char class co_await co_return co_yield compl concept const const_cast "
    "consteval constexpr constinit continue contract_assert decltype default "
    "delete do double dynamic_cast else enum explicit export extern false "
    "float for friend goto if inline int long mutable namespace new noexcept "
    "not not_eq nullptr operator or or_eq private protected public register "
    "reinterpret_cast requires restrict return short signed sizeof static "
    "static_assert static_cast struct switch template this thread_local throw "
    "true try typedef typeid typename typeof typeof_unqual union unsigned "
    "using virtual void volatile while xor xor_eq "
    "I complex errno imaginary linux noreturn stderr stdin stdout unix";

static constexpr std::string_view runtimePrefix = "halley_";

namespace {
/// The identifiers of a scope.
class Names {
public:
  Names() {
    taken.insert_range(split(reservedWords, ' '));
    taken.insert("error");
  }

  /// `wish`, with as many underscores after it as make it free.
  std::string claim(std::string wish) {
    if (wish.starts_with('_') || wish.starts_with(runtimePrefix))
      wish.insert(0, "v");
    if (mayBeInSystemHeader(wish))
      wish += '_';
    while (!taken.insert(wish).second)
      wish += '_';
    return wish;
  }

private:
  static bool mayBeInSystemHeader(StringRef name) {
    return name.ends_with("_t") || (name.size() > 2 && none_of(name, isLower));
  }

  StringSet<> taken;
};
} // namespace

static std::string prefixFor(StringRef libraryName) {
  std::string prefix;
  for (char each : libraryName)
    prefix += isAlnum(each) ? each : '_';
  prefix += '_';
  return isAlpha(prefix.front()) && !prefix.starts_with(runtimePrefix)
             ? prefix
             : "lib" + prefix;
}

/// As in `csr`, or `cu_cu_d` for a format with no name.
static std::string nameOfFormat(const TensorType &type) {
  if (const runtime::NamedFormat *format = findFormat(type);
      format && type.rank <= 2)
    if (const char *name = type.rank == 1 ? format->cVector : format->cMatrix)
      return name;
  SmallVector<std::string> words;
  std::string order;
  for (int level : seq(type.rank)) {
    words.push_back(
        StringRef(runtime::levelNames[int(type.kinds[level])]).lower());
    order += utostr(type.dimensions[level]);
  }
  if (!is_sorted(order))
    words.push_back(order);
  return join(words, "_");
}

/// Adds a struct for a tensor of a type that has none yet.
static std::string cTypeOf(const TensorType &type, Interface &interface,
                           Names &globals) {
  if (type.rank == 0)
    return traitsOf(type.element).cType;
  for (const Interface::Struct &known : interface.structs)
    if (known.type == type)
      return known.name;
  std::string name = nameOfFormat(type) + '_' + traitsOf(type.element).suffix;
  interface.structs.push_back(
      {type, globals.claim(interface.prefix + name),
       globals.claim(interface.prefix + "check_" + name)});
  return interface.structs.back().name;
}

Interface designInterface(StringRef libraryName,
                          ArrayRef<Signature> functions) {
  Names globals;
  std::string prefix = prefixFor(libraryName);
  Interface interface{.prefix = prefix,
                      .release = globals.claim(prefix + "release"),
                      .setThreads = globals.claim(prefix + "set_threads"),
                      .setChecks = globals.claim(prefix + "set_checks")};
  for (const Signature &signature : functions) {
    Interface::Function function{.signature = &signature};
    for (bool isResult : {false, true})
      for (const Signature::Variable &variable :
           isResult ? signature.results : signature.parameters)
        function.parameters.push_back(
            {.variable = &variable,
             .isResult = isResult,
             .type = cTypeOf(variable.type, interface, globals)});
    interface.functions.push_back(function);
  }
  // Now that the types have names, which nothing may hide.
  for (Interface::Function &function : interface.functions) {
    function.name = globals.claim(prefix + function.signature->name);
    Names locals = globals;
    for (Interface::Parameter &parameter : function.parameters)
      parameter.name = locals.claim(parameter.variable->name);
  }
  return interface;
}

} // namespace halley
