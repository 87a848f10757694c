#include "dialects/it/IT.h"

using namespace mlir;
using namespace halley::it;

#include "dialects/it/ITDialect.cpp.inc"
#include "dialects/it/ITEnums.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "dialects/it/ITTypes.cpp.inc"
#define GET_OP_CLASSES
#include "dialects/it/ITOps.cpp.inc"

void ITDialect::initialize() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "dialects/it/ITTypes.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "dialects/it/ITOps.cpp.inc"
      >();
}
