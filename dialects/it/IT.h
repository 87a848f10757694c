// The it dialect: in what order a statement is computed.
#pragma once

#include "dialects/ta/TA.h"

#include "dialects/it/ITDialect.h.inc"
#include "dialects/it/ITEnums.h.inc"
#define GET_TYPEDEF_CLASSES
#include "dialects/it/ITTypes.h.inc"
#define GET_OP_CLASSES
#include "dialects/it/ITOps.h.inc"
