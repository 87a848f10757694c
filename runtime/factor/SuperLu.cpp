#include "runtime/factor/SuperLu.h"

#include "runtime/support/Complex.h"

#include <dlfcn.h>
#include <superlu/slu_ddefs.h>

namespace halley::runtime {

static_assert(sizeof(int_t) == sizeof(int));

/// The library that goes with the header. It stays loaded.
static void *openSuperLu() {
  std::string name = "libsuperlu.so." + std::to_string(SUPERLU_MAJOR_VERSION);
  if (void *library = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL))
    return library;
  throw Fault{"solve: a sparse matrix that is not triangular needs SuperLU, "
              "which cannot be loaded (" +
              std::string(dlerror()) + ")"};
}

struct SuperLu::State {
  explicit State(bool isComplex) : type(isComplex ? SLU_Z : SLU_D) {}

  Dtype_t type;
  void *library = openSuperLu();
// The names are SuperLU's, and the macro declares them.
// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming)
#define HALLEY_FUNCTION(name)                                                  \
  decltype(::name) *name =                                                     \
      reinterpret_cast<decltype(::name) *>(dlsym(library, #name));
  HALLEY_FUNCTION(set_default_options)
  HALLEY_FUNCTION(StatInit)
  HALLEY_FUNCTION(StatFree)
  HALLEY_FUNCTION(Destroy_SuperNode_Matrix)
  HALLEY_FUNCTION(Destroy_CompCol_Matrix)
#undef HALLEY_FUNCTION
  // NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)

  // The complex routines take the same arguments as the real ones.
  decltype(dgssv) *factorise = reinterpret_cast<decltype(dgssv) *>(
      dlsym(library, type == SLU_Z ? "zgssv" : "dgssv"));
  decltype(dgstrs) *solve = reinterpret_cast<decltype(dgstrs) *>(
      dlsym(library, type == SLU_Z ? "zgstrs" : "dgstrs"));

  ~State() {
    if (lower.Store)
      Destroy_SuperNode_Matrix(&lower);
    if (upper.Store)
      Destroy_CompCol_Matrix(&upper);
  }

  /// Calls `call(sides, statistics, info)`, and returns that info.
  int run(void *values, int count, auto call) const {
    int size = int(rowOrder.size()), info = 0;
    DNformat store{size, values};
    SuperMatrix sides{SLU_DN, type, SLU_GE, size, count, &store};
    SuperLUStat_t statistics;
    StatInit(&statistics);
    call(&sides, &statistics, &info);
    StatFree(&statistics);
    return info;
  }

  SuperMatrix lower{}, upper{};
  /// The step that eliminates each.
  std::vector<int> columnOrder, rowOrder;
};

SuperLu::SuperLu(const Columns &matrix, Element element)
    : state(std::make_unique<State>(isComplex(element))) {
  int size = matrix.size;
  NCformat store{matrix.pos.as<int>()[size], matrix.values.data(),
                 matrix.rows.as<int>(), matrix.pos.as<int>()};
  SuperMatrix given{SLU_NC, state->type, SLU_GE, size, size, &store};
  superlu_options_t options;
  state->set_default_options(&options);
  state->columnOrder.resize(size);
  state->rowOrder.resize(size);
  std::vector<ComplexDouble> zeros(size);
  int info = state->run(zeros.data(), 1, [&](auto... rest) {
    state->factorise(&options, &given, state->columnOrder.data(),
                     state->rowOrder.data(), &state->lower, &state->upper,
                     rest...);
  });
  // Past the size, it counts bytes, and that may overflow.
  if (info < 0 || info > size || !state->lower.Store)
    throw Fault{"out of memory: SuperLU has no room for the factors"};
}

SuperLu::~SuperLu() = default;

/// L is stored in dense blocks of columns, which also hold U's diagonal.
std::vector<std::pair<int, double>> SuperLu::pivots() const {
  const auto &blocks = *static_cast<const SCformat *>(state->lower.Store);
  std::vector<std::pair<int, double>> found(state->columnOrder.size());
  for (int column = 0; column < std::ssize(found); ++column) {
    int step = state->columnOrder[column];
    int first = blocks.sup_to_col[blocks.col_to_sup[step]];
    int at = blocks.nzval_colptr[step] + step - first;
    found[step] = {
        column,
        state->type == SLU_Z
            ? magnitude(static_cast<const ComplexDouble *>(blocks.nzval)[at])
            : magnitude(static_cast<const double *>(blocks.nzval)[at])};
  }
  return found;
}

void SuperLu::solve(void *sides, int count) const {
  state->run(sides, count, [&](auto... rest) {
    state->solve(NOTRANS, &state->lower, &state->upper,
                 state->columnOrder.data(), state->rowOrder.data(), rest...);
  });
}

} // namespace halley::runtime
