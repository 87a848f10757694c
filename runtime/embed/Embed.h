// What the generated C of a library calls. It declares these for itself, in
// tools/library/Sources.cpp, since no header is installed.
#pragma once

#include "runtime/Abi.h"

extern "C" {

/// The header's halley_error.
struct HalleyError {
  enum Code : int { Ok, Fault, BadArgument };

  Code code;
  int line;
  char message[512];
};

/// A parameter or a result. A scalar's type has rank 0.
struct HalleyVariable {
  const char *name;
  HalleyType type;
  int isResult;
};

/// `variables` ends with a null name. For each, `addresses` has that of a
/// number or of one of the header's structs.
int halley_embed_call(HalleyFunction *function, const char *sourceName,
                      const char *sourceText, const HalleyVariable *variables,
                      void *const *addresses, HalleyError *error);

int halley_embed_check(HalleyType type, const void *tensor, HalleyError *error);
void halley_embed_release(void *owner);
void halley_embed_set_threads(int count);
void halley_embed_set_checks(int enabled);
}
