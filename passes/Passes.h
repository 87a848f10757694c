// Passes.td says what each pass does.
#pragma once

#include "dialects/it/IT.h"
#include "dialects/rt/RT.h"
#include "dialects/ta/TA.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace halley {
#define GEN_PASS_DECL
#include "passes/Passes.h.inc"
} // namespace halley
