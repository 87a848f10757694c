#include "runtime/ranks/Ranks.h"

#include "runtime/support/Fault.h"
#include "runtime/system/Clock.h"
#include "runtime/system/ThreadPool.h"

#include <algorithm>
#include <climits>
#include <cstring>
#include <dlfcn.h>
#include <sched.h>
#include <unistd.h>

namespace halley::runtime {

/// A pointer in Open MPI, and an `int` in MPICH.
using Handle = std::uintptr_t;

/// By default, MPI ends the job on an error, so no result is checked.
struct Ranks::Library {
  template <class Function> void bind(Function *&function, const char *name) {
    function = reinterpret_cast<Function *>(dlsym(file, name));
    if (!function)
      throw Fault{std::string("the MPI library has no ") + name};
  }

  explicit Library(void *file) : file(file) {
    if (void *openWorld = dlsym(file, "ompi_mpi_comm_world")) {
      world = reinterpret_cast<Handle>(openWorld);
      byte = reinterpret_cast<Handle>(dlsym(file, "ompi_mpi_byte"));
    }
    bind(start, "MPI_Init_thread");
    bind(finish, "MPI_Finalize");
    bind(askRank, "MPI_Comm_rank");
    bind(askCount, "MPI_Comm_size");
    bind(allGather, "MPI_Iallgather");
    bind(allToAll, "MPI_Ialltoall");
    bind(broadcast, "MPI_Ibcast");
    bind(send, "MPI_Isend");
    bind(receive, "MPI_Irecv");
    bind(test, "MPI_Test");
  }

  /// MPI's own wait may spin, and starve a rank that shares the core. One that
  /// `maySleep` can last as long as another rank's work does.
  void wait(Handle request, bool maySleep) const {
    constexpr double patientSeconds = 5e-3;
    constexpr int napMicroseconds = 100;
    std::array<int64_t, 8> status;
    double began = monotonicSeconds();
    for (int isDone = 0; test(&request, &isDone, status.data()), !isDone;)
      if (maySleep && monotonicSeconds() > began + patientSeconds)
        usleep(napMicroseconds);
      else
        sched_yield();
  }

  void *file;
  Handle world = 0x44000000, byte = 0x4c00010d;
  using Collective = int(const void *, int, Handle, void *, int, Handle, Handle,
                         Handle *);
  using PointToPoint = int(void *, int, Handle, int, int, Handle, Handle *);
  int (*start)(int *, char ***, int, int *);
  int (*finish)();
  int (*askRank)(Handle, int *), (*askCount)(Handle, int *);
  Collective *allGather, *allToAll;
  int (*broadcast)(void *, int, Handle, int, Handle, Handle *);
  PointToPoint *send, *receive;
  int (*test)(Handle *, int *, void *);
};

//===-- Joining -----------------------------------------------------------===//

static int firstNumberIn(std::initializer_list<const char *> variables) {
  for (const char *name : variables)
    if (const char *text = std::getenv(name))
      return static_cast<int>(std::strtol(text, nullptr, 10));
  return 0;
}

/// Slurm's tasks are an MPI job only if it offers them PMI or PMIx.
static int launchedCount() {
  int count = firstNumberIn({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"});
  return count == 0 && std::getenv("PMIX_RANK")
             ? firstNumberIn({"SLURM_STEP_NUM_TASKS"})
             : count;
}

bool Ranks::isLaunched() {
  const char *chosen = std::getenv("HALLEY_MPI");
  return launchedCount() > 1 && !(chosen && std::string_view(chosen) == "none");
}

int Ranks::launchedAs() {
  return firstNumberIn({"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK"});
}

static std::pair<void *, std::string> openLibrary(const char *chosen) {
  std::vector<const char *> names = {"libmpich.so.12", "libmpi.so.12"};
  names.insert(std::getenv("PMI_SIZE") ? names.end() : names.begin(),
               "libmpi.so.40");
  std::string reasons;
  for (const char *name : chosen ? std::vector{chosen} : names) {
    // Open MPI's plug-ins look for its symbols.
    if (void *file = dlopen(name, RTLD_NOW | RTLD_GLOBAL))
      return {file, name};
    reasons += std::string("\n") + dlerror();
  }
  throw Fault{"cannot load MPI; set HALLEY_MPI to the path of its library" +
              reasons};
}

/// How many ranks on this machine have the same `trait`.
static int countAlike(const Ranks &ranks, std::string_view trait) {
  std::array<char, HOST_NAME_MAX + 1> host{};
  gethostname(host.data(), host.size());
  std::vector<std::size_t> all =
      ranks.gather(std::hash<std::string>()(host.data() + std::string(trait)));
  return static_cast<int>(std::ranges::count(all, all[ranks.rank]));
}

Ranks::Ranks() = default;

Ranks::~Ranks() {
  if (mpi)
    mpi->finish();
}

std::unique_ptr<Ranks> Ranks::join() {
  const char *chosen = std::getenv("HALLEY_MPI");
  int launched = launchedCount();
  auto [file, name] = openLibrary(chosen && *chosen ? chosen : nullptr);
  auto ranks = std::make_unique<Ranks>();
  ranks->mpi = std::make_unique<Library>(file);
  Library &mpi = *ranks->mpi;
  int funneled = 1, provided = 0;
  mpi.start(nullptr, nullptr, funneled, &provided);
  mpi.askRank(mpi.world, &ranks->rank);
  mpi.askCount(mpi.world, &ranks->count);
  if (ranks->count != launched)
    throw Fault{"the launcher started " + std::to_string(launched) +
                " processes, but " + name + " sees " +
                std::to_string(ranks->count) +
                "; use that library's own launcher, or set HALLEY_MPI to the "
                "launcher's library"};
  ranks->countHere = countAlike(*ranks, {});
  return ranks;
}

int Ranks::agreeOnThreads(int asked) const {
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  int sharers =
      countAlike(*this, {reinterpret_cast<const char *>(&cores), sizeof cores});
  asked = asked > 0 ? asked : askedThreadCount();
  // What all ranks compute must come out with the same bits on each.
  return std::ranges::min(
      gather(asked > 0 ? asked : std::max(1, defaultThreadCount() / sharers)));
}

//===-- Messages ----------------------------------------------------------===//

void Ranks::allGather(const void *own, int bytes, void *all) const {
  if (!mpi) {
    std::memcpy(all, own, bytes);
    return;
  }
  Handle request = 0;
  mpi->allGather(own, bytes, mpi->byte, all, bytes, mpi->byte, mpi->world,
                 &request);
  mpi->wait(request, /*maySleep=*/true);
}

void Ranks::allToAll(const int64_t *sent, int64_t *received) const {
  if (!mpi) {
    *received = *sent;
    return;
  }
  Handle request = 0;
  mpi->allToAll(sent, sizeof *sent, mpi->byte, received, sizeof *sent,
                mpi->byte, mpi->world, &request);
  mpi->wait(request, /*maySleep=*/false);
}

void Ranks::broadcast(std::string &text) const {
  text.resize(gather(text.size()).front());
  if (!mpi)
    return;
  Handle request = 0;
  mpi->broadcast(text.data(), static_cast<int>(text.size()), mpi->byte, 0,
                 mpi->world, &request);
  mpi->wait(request, /*maySleep=*/false);
}

void Ranks::transfer(std::span<const Parcel> sends,
                     std::span<const Parcel> receives,
                     int pieceBytes) const noexcept {
  std::vector<Handle> requests;
  std::vector<const Parcel *> toSelf, fromSelf;
  auto post = [&](const Parcel &parcel, bool isSent) {
    if (parcel.peer == rank && parcel.bytes > 0)
      return (isSent ? toSelf : fromSelf).push_back(&parcel);
    for (int64_t at = 0; at < parcel.bytes; at += pieceBytes)
      (isSent ? mpi->send : mpi->receive)(
          static_cast<char *>(parcel.data) + at,
          static_cast<int>(std::min<int64_t>(pieceBytes, parcel.bytes - at)),
          mpi->byte, parcel.peer, /*tag=*/0, mpi->world,
          &requests.emplace_back());
  };
  for (const Parcel &parcel : receives)
    post(parcel, false);
  for (const Parcel &parcel : sends)
    post(parcel, true);
  for (std::size_t at = 0; at < toSelf.size(); ++at)
    std::memcpy(fromSelf[at]->data, toSelf[at]->data, toSelf[at]->bytes);
  for (Handle request : requests)
    mpi->wait(request, /*maySleep=*/false);
}

} // namespace halley::runtime
