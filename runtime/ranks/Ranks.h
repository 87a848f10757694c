// The processes of an MPI job. The library is loaded only under a launcher, and
// no mpi.h is needed: Open MPI and MPICH differ in just two handles.
#pragma once

#include "runtime/support/Range.h"

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace halley::runtime {

/// Bytes on their way to or from a rank.
struct Parcel {
  int peer;
  void *data;
  int64_t bytes;
};

/// Every rank must make each of these calls, in the same order.
class Ranks {
public:
  /// One rank, which needs no library.
  Ranks();
  ~Ranks();

  /// Whether a launcher has started several processes, to work together.
  static bool isLaunched();
  /// For such a process. Faults if no library suits the launcher.
  static std::unique_ptr<Ranks> join();
  /// The launcher's number for this process, even if `join` has failed.
  static int launchedAs();

  void allGather(const void *own, int bytes, void *all) const;
  template <class T> std::vector<T> gather(const T &own) const {
    std::vector<T> all(count);
    allGather(&own, sizeof own, all.data());
    return all;
  }
  /// One number for each rank, and one from each.
  void allToAll(const int64_t *sent, int64_t *received) const;
  /// From rank 0.
  void broadcast(std::string &text) const;
  /// Two ranks list the parcels between them in the same order. MPI counts in
  /// `int`s, so each goes in pieces of at most `pieceBytes`.
  void transfer(std::span<const Parcel> sends, std::span<const Parcel> receives,
                int pieceBytes) const noexcept;

  /// The threads that every rank can have, if `asked` is 0, without taking the
  /// cores of another on its machine.
  int agreeOnThreads(int asked) const;

  int rank = 0, count = 1;
  /// How many are on this machine.
  int countHere = 1;

private:
  struct Library;
  std::unique_ptr<Library> mpi;
};

} // namespace halley::runtime
