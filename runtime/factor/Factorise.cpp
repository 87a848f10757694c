// `cholesky`, `qr`, `eigh` and `svd`.
#include "runtime/factor/Lapack.h"

using namespace halley::runtime;

namespace {

/// One call, on a batch of `m` x `n` matrices.
struct Factorisation {
  Factorisation(HalleyContext *opaque, HalleySite site, const char *name,
                const HalleyTensor *handle, const HalleyType *types)
      : context(Context::enter(opaque, site)), name(name),
        a(Tensor::of(handle), Tensor::of(handle).rank() - 2), types(types),
        m(int(a.rows)), n(int(a.columns)), thin(std::min(m, n)) {}

  void requireSquare() const {
    if (m != n)
      throw Fault{std::string(name) + " needs a square matrix, not " +
                  std::to_string(m) + " x " + std::to_string(n)};
  }

  /// LAPACK counts the workspace, of up to 5 thin^2 + 7 thin numbers, in 32
  /// bits.
  void requireCountableWorkspace() const {
    constexpr int most = 20'000;
    if (thin > most)
      throw Fault{std::string(name) + " gives at most " + std::to_string(most) +
                  " values, and this matrix has " + std::to_string(thin)};
  }

  void addResult(std::initializer_list<int64_t> sizes) {
    results.push_back(a.sibling(context, types[results.size()], sizes));
  }

  /// Calls `make<T>()` for a thread's function `(T *matrix, item)`, and that
  /// for a copy of each of the thread's matrices.
  void run(Part part, HalleyTensor **handles, auto make) {
    if (thin > 0 && a.count > 0)
      forEachOnBlas(context, a.count, double(m) * n * thin, [&](Range items) {
        visitLapackType(results.back()->type.element, [&]<class T>() {
          Buffer matrix = context.allocate(a.rows * n, sizeof(T));
          auto factorise = make.template operator()<T>();
          for (int64_t item = items.begin; item < items.end; ++item) {
            if (!copyIn(a[item], a.tensor.type.element, matrix.as<T>(), part))
              a.refuse(name, item, notFinite);
            factorise(matrix.as<T>(), item);
          }
        });
      });
    for (TensorRef &result : results)
      *handles++ = context.adopt(std::move(result));
  }

  template <class T>
  void store(int result, int64_t item, const T *from, int64_t stride,
             Part part = Part::Whole) const {
    copyOut(from, stride, Stack(*results[result], a.batchRank)[item],
            results[result]->type.element, part);
  }

  void requireConvergence(int64_t item, int info) const {
    if (info != 0)
      a.refuse(name, item, "keeps LAPACK's iteration from converging");
  }

  Context &context;
  const char *name;
  Stack a;
  const HalleyType *types;
  int m, n, thin;
  std::vector<TensorRef> results;
};

} // namespace

void halley_cholesky(HalleyContext *opaque, HalleySite site,
                     HalleyTensor *const *operands, const HalleyType *types,
                     HalleyTensor **results) {
  Factorisation f(opaque, site, "cholesky", operands[0], types);
  f.requireSquare();
  f.addResult({f.n, f.n});
  f.run(Part::Lower, results, [&]<class T>() {
    return [&f, potrf = Routine<T>(f.context, "potrf")](T *a, int64_t item) {
      if (int order = potrf("L", f.n, a, f.n))
        f.a.refuse(f.name, item,
                   "is not positive definite, from row " +
                       std::to_string(order - 1) + " on");
      f.store(0, item, a, f.n);
    };
  });
}

void halley_qr(HalleyContext *opaque, HalleySite site,
               HalleyTensor *const *operands, const HalleyType *types,
               HalleyTensor **results) {
  Factorisation f(opaque, site, "qr", operands[0], types);
  f.addResult({f.m, f.thin});
  f.addResult({f.thin, f.n});
  f.run(Part::Whole, results, [&]<class T>() {
    return [&f, geqrf = Routine<T>(f.context, "geqrf"),
            orgqr = routineForQ<T>(f.context),
            scales = f.context.allocate(f.thin, sizeof(T)), forR = Buffer(),
            forQ = Buffer()](T *a, int64_t item) mutable {
      T *tau = scales.template as<T>();
      geqrf.withWork(forR, [&](T *work, int length) {
        return geqrf(f.m, f.n, a, f.m, tau, work, length);
      });
      f.store(1, item, a, f.m, Part::Upper);
      orgqr.withWork(forQ, [&](T *work, int length) {
        return orgqr(f.m, f.thin, f.thin, a, f.m, tau, work, length);
      });
      f.store(0, item, a, f.m);
    };
  });
}

void halley_eigh(HalleyContext *opaque, HalleySite site,
                 HalleyTensor *const *operands, const HalleyType *types,
                 HalleyTensor **results) {
  Factorisation f(opaque, site, "eigh", operands[0], types);
  f.requireSquare();
  f.requireCountableWorkspace();
  f.addResult({f.n});
  f.addResult({f.n, f.n});
  int integerCount = 3 + 5 * f.n, realCount = 1 + 5 * f.n + 2 * f.n * f.n;
  f.run(Part::Lower, results, [&]<class T>() {
    using Real = PartOf<T>;
    return [&,
            evd = Routine<T>(f.context, ComplexNumber<T> ? "heevd" : "syevd"),
            reals = f.context.allocate(ComplexNumber<T> ? realCount : 0,
                                       sizeof(Real)),
            integers = f.context.allocate(integerCount, sizeof(int)),
            room = Buffer()](T *a, int64_t item) mutable {
      Real *w = f.results[0]->valueWords().template as<Real>() + item * f.n;
      f.requireConvergence(item, evd.withWork(room, [&](T *work, int length) {
        if constexpr (ComplexNumber<T>)
          return evd("V", "L", f.n, a, f.n, w, work, length,
                     reals.template as<Real>(), realCount,
                     integers.template as<int>(), integerCount);
        else
          return evd("V", "L", f.n, a, f.n, w, work, length,
                     integers.template as<int>(), integerCount);
      }));
      f.store(1, item, a, f.n);
    };
  });
}

void halley_svd(HalleyContext *opaque, HalleySite site,
                HalleyTensor *const *operands, const HalleyType *types,
                HalleyTensor **results) {
  Factorisation f(opaque, site, "svd", operands[0], types);
  f.requireCountableWorkspace();
  f.addResult({f.m, f.thin});
  f.addResult({f.thin});
  f.addResult({f.thin, f.n});
  f.run(Part::Whole, results, [&]<class T>() {
    using Real = PartOf<T>;
    int64_t thin = f.thin,
            realCount =
                thin * std::max(5 * thin + 7, 2 * (f.a.rows + f.a.columns) + 1);
    return [&f, gesdd = Routine<T>(f.context, "gesdd"),
            left = f.context.allocate(f.a.rows * thin, sizeof(T)),
            right = f.context.allocate(f.a.columns * thin, sizeof(T)),
            reals = f.context.allocate(ComplexNumber<T> ? realCount : 0,
                                       sizeof(Real)),
            integers = f.context.allocate(8 * thin, sizeof(int)),
            room = Buffer()](T *a, int64_t item) mutable {
      T *u = left.template as<T>(), *vt = right.template as<T>();
      Real *s = f.results[1]->valueWords().template as<Real>() + item * f.thin;
      f.requireConvergence(item, gesdd.withWork(room, [&](T *work, int length) {
        auto call = [&](auto... rest) {
          return gesdd("S", f.m, f.n, a, f.m, s, u, f.m, vt, f.thin, work,
                       length, rest..., integers.template as<int>());
        };
        if constexpr (ComplexNumber<T>)
          return call(reals.template as<Real>());
        else
          return call();
      }));
      f.store(0, item, u, f.m);
      f.store(2, item, vt, f.thin);
    };
  });
}
