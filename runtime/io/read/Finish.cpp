#include "runtime/io/read/Finish.h"

#include "runtime/assembly/InPlace.h"
#include "runtime/io/FileError.h"
#include "runtime/ranks/Mail.h"

#include <array>

namespace halley::runtime {

void checkSize(const Request &request, int64_t size, int64_t line) {
  try {
    checkIndexWidth(request.type, size, "a size");
  } catch (const Fault &fault) {
    throw FileError{line, fault.message};
  }
}

static Coordinates getSizes(const Request &request) {
  Coordinates sizes{};
  for (int dimension = 0; dimension < request.type.rank; ++dimension)
    sizes[dimension] = request.header.sizes[request.header.columns[dimension]];
  return sizes;
}

TensorRef makeBlank(Context &context, const Request &request) {
  return buildFromFibres(context, {request.type, getSizes(request).data()}, {});
}

static void appendImages(const Request &request, Listing &listing) {
  EntryChunk &entries = listing.entries;
  listing.makeRoom(entries.count);
  for (int64_t at = 0, listed = entries.count; at < listed; ++at) {
    std::array image = {entries.crd[1][at], entries.crd[0][at]};
    if (image[0] != image[1])
      entries.append(image.data(), request.mirror(entries.values.load(at)));
  }
}

/// At most one of an entry and its image lies in a triangle, so that one can
/// take the entry's place.
static void foldIntoTriangle(const Request &request, EntryChunk &chunk) {
  int rowLevel = request.type.dimensions[0];
  auto isKept = [&](const Coordinates &entry) {
    return contains(request.triangle, entry[rowLevel], entry[1 - rowLevel]);
  };
  for (int64_t at = 0, count = std::exchange(chunk.count, 0); at < count;
       ++at) {
    Coordinates entry{chunk.crd[0][at], chunk.crd[1][at]};
    Coordinates image{entry[1], entry[0]};
    if (isKept(entry))
      chunk.append(entry.data(), chunk.values.load(at));
    else if (isKept(image))
      chunk.append(image.data(), request.mirror(chunk.values.load(at)));
  }
}

template <class T>
static void addToDense(const EntryChunk &chunk, Tensor &tensor) {
  // Integers are added as words, which wrap: only their final sum must fit.
  using Number = Wrapping<T>;
  auto *values = tensor.valueWords().as<Number>();
  for (int64_t at = 0; at < chunk.count; ++at)
    values[chunk.positionIn(tensor, at)] += chunk.values.as<Number>()[at];
}

/// A dense tensor needs no sort.
static TensorRef sumIntoDense(Context &context, const Request &request,
                              const EntryChunk &entries) {
  TensorRef tensor = makeBlank(context, request);
  visitElement(request.type.element,
               [&]<class T>() { addToDense<T>(entries, *tensor); });
  return tensor;
}

/// Lets `send` have the listing as mail, which uses it up.
static auto post(const Request &request, Listing &listing, int otherLevel,
                 auto send) {
  auto list = [&](Range range) { return listing.slice(range); };
  auto release = [&](int64_t end) { listing.discard(end); };
  return send(Mail{request.entryType(),
                   listing.entries.count,
                   list,
                   release,
                   {0, otherLevel}});
}

Listing bringTogether(Context &context, const Request &request,
                      Listing &listing) {
  int64_t size = request.header.sizes[request.columnOf(0)];
  return post(request, listing, request.isMirrored(), [&](const Mail &mail) {
    return deliver(context, mail, balance(context, mail, size));
  });
}

static TensorRef build(Context &context, const Request &request,
                       Listing listing) {
  if (isDense(request.type))
    return sumIntoDense(context, request, listing.entries);
  return buildFromListing(context, {request.type, getSizes(request).data()},
                          std::move(listing));
}

static TensorRef buildOwnBlock(Context &context, Request request,
                               Listing listing) {
  Coordinates sizes = getSizes(request);
  int64_t whole = sizes[request.type.dimensions[0]];
  TensorRef block = post(request, listing, 0, [&](const Mail &mail) {
    // An array file's values are stored, not added to 0, which would lose a -0.
    if (request.header.isArray())
      return buildBlock(context, {request.type, sizes.data()}, mail, {});
    Listing own = deliverToOwners(context, mail, whole);
    request.header.sizes[request.columnOf(0)] =
        blockOf(Group::of(context).boundsFor(whole), context.rank).size();
    return build(context, request, std::move(own));
  });
  block->wholeSize = whole;
  return block;
}

TensorRef finishTensor(Context &context, const Request &request,
                       Listing listing) {
  if (request.isMirrored() && request.triangle == Triangle::All)
    appendImages(request, listing);
  else if (request.isMirrored())
    foldIntoTriangle(request, listing.entries);
  return request.isShared ? buildOwnBlock(context, request, std::move(listing))
                          : build(context, request, std::move(listing));
}

} // namespace halley::runtime
