#include "runtime/embed/Embed.h"

#include "runtime/embed/Layout.h"
#include "runtime/host/Borrow.h"
#include "runtime/host/Check.h"
#include "runtime/system/Fork.h"

#include <atomic>
#include <cstring>
#include <unordered_map>

using namespace halley::runtime;

namespace {

struct Failure {
  HalleyError::Code code;
  std::string message;
  int line = 0;
};

/// The results that the caller has yet to release. One that comes back as an
/// argument needs no check, and keeps alive what later results share with it.
class Results {
public:
  void *add(TensorRef tensor) {
    auto lock = lockAgainstFork();
    void *owner = tensor.get();
    return tensors.emplace(owner, std::move(tensor))->first;
  }

  void remove(void *owner) {
    auto lock = lockAgainstFork();
    if (auto found = tensors.find(owner); found != tensors.end())
      tensors.erase(found);
  }

  /// Null unless `given` is a result as it was returned.
  TensorRef find(const TensorType &type, const TensorStruct &given) {
    auto lock = lockAgainstFork();
    auto found = tensors.find(given.owner);
    if (found == tensors.end() || found->second->type != type ||
        !given.hasArraysOf(type, *found->second))
      return nullptr;
    return found->second->share();
  }

private:
  std::unordered_multimap<void *, TensorRef> tensors;
};

/// Each library has its own.
struct State {
  std::shared_ptr<Engine> engine = makeEngine();
  Results results;
  std::atomic<int> threads = 0;
  std::atomic<bool> checks = true;
};

/// Made as the library loads, since a fork could interrupt a first use.
State state; // NOLINT(bugprone-throwing-static-initialization)

[[noreturn]] void refuse(const char *name, const std::string &problem) {
  throw Failure{HalleyError::BadArgument,
                std::string("'") + name + "': " + problem};
}

void requireAddress(const char *name, const void *address) {
  if (!address)
    refuse(name, "the pointer is null");
}

TensorRef borrow(const char *name, const TensorType &type, const void *address,
                 bool checks) {
  requireAddress(name, address);
  TensorStruct given = TensorStruct::load(type, address);
  if (TensorRef result = state.results.find(type, given))
    return result;
  try {
    TensorRef tensor = borrowTensor(type, given.arrays, nullptr);
    if (checks)
      checkTensor(state.engine, *tensor, state.threads);
    return tensor;
  } catch (const Fault &fault) {
    refuse(name, fault.message);
  }
}

/// A null tensor, like a zero, stands for no result.
void deliver(const TensorType &type, const HalleySlot *slots, void *address) {
  if (type.rank == 0) {
    std::memcpy(address, slots, type.element.bytes);
    return;
  }
  TensorStruct result;
  if (auto *tensor = std::bit_cast<HalleyTensor *>(*slots))
    result = {*tensor, state.results.add(TensorRef(&Tensor::of(tensor)))};
  result.store(type, address);
}

/// One call from C.
class Call {
public:
  Call(const HalleyVariable *variables, void *const *addresses)
      : variables(variables), addresses(addresses) {}

  void run(HalleyFunction *function, const RunOptions &options) {
    std::vector<HalleySlot> arguments, results;
    forEach(/*isResult=*/false,
            [&](auto... each) { append(arguments, each...); });
    forEach(/*isResult=*/true, [&](const char *name, auto type, void *address) {
      requireAddress(name, address);
      results.resize(results.size() + slotCount(type));
    });
    if (auto error = halley::runtime::run(state.engine, function, options,
                                          arguments.data(), results.data()))
      throw Failure{HalleyError::Fault, error->report, error->line};
    forEach(/*isResult=*/true,
            [next = results.data()](auto, auto type, void *address) mutable {
              deliver(type, next, address);
              next += slotCount(type);
            });
  }

  void clearResults() const {
    static constexpr std::array<HalleySlot, slotCount(maxElementBytes)> none{};
    forEach(/*isResult=*/true, [](auto, auto type, void *address) {
      if (address)
        deliver(type, none.data(), address);
    });
  }

private:
  void forEach(bool isResult, auto visit) const {
    for (int at = 0; variables[at].name; ++at)
      if ((variables[at].isResult != 0) == isResult)
        visit(variables[at].name, TensorType::decode(variables[at].type),
              addresses[at]);
  }

  void append(std::vector<HalleySlot> &slots, const char *name,
              const TensorType &type, void *address) {
    slots.resize(slots.size() + slotCount(type));
    HalleySlot *place = &slots.end()[-slotCount(type)];
    if (type.rank == 0) {
      std::memcpy(place, address, type.element.bytes);
      return;
    }
    tensors.push_back(borrow(name, type, address, state.checks));
    *place = std::bit_cast<HalleySlot, HalleyTensor *>(tensors.back().get());
  }

  const HalleyVariable *variables;
  void *const *addresses;
  std::vector<TensorRef> tensors;
};

int report(HalleyError *error, HalleyError::Code code,
           std::string_view message = "", int line = 0) {
  if (!error)
    return code;
  if (message.ends_with('\n'))
    message.remove_suffix(1);
  error->code = code;
  error->line = line;
  error->message[message.copy(error->message, sizeof error->message - 1)] = 0;
  return code;
}

/// No exception may reach C.
int statusOf(HalleyError *error, auto action) {
  try {
    action();
    return report(error, HalleyError::Ok);
  } catch (const Failure &failure) {
    return report(error, failure.code, failure.message, failure.line);
  } catch (const std::bad_alloc &) {
    return report(error, HalleyError::Fault, "out of memory");
  }
}

} // namespace

int halley_embed_call(HalleyFunction *function, const char *sourceName,
                      const char *sourceText, const HalleyVariable *variables,
                      void *const *addresses, HalleyError *error) {
  Call call(variables, addresses);
  int status = statusOf(error, [&] {
    call.run(function, {.sourceName = sourceName,
                        .sourceText = sourceText,
                        .threads = state.threads});
  });
  if (status != HalleyError::Ok)
    call.clearResults();
  return status;
}

int halley_embed_check(HalleyType type, const void *tensor,
                       HalleyError *error) {
  return statusOf(error, [&] {
    borrow("tensor", TensorType::decode(type), tensor, /*checks=*/true);
  });
}

void halley_embed_release(void *owner) { state.results.remove(owner); }

void halley_embed_set_threads(int count) { state.threads = count; }

void halley_embed_set_checks(int enabled) { state.checks = enabled != 0; }
