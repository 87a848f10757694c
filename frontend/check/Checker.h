// What the checks of one function share. A check that fails has reported why,
// unless the cause is an earlier error; it returns null or a failure.
#pragma once

#include "frontend/check/Scope.h"
#include "frontend/syntax/Ast.h"

namespace halley::frontend {

using FunctionTable = llvm::StringMap<Function *>;

/// A place that needs a tensor, and so its sizes.
struct TensorUse {
  Span place;
  const Variable *tensor;
};

class Checker {
public:
  Checker(Function &function, Program &program, const FunctionTable &functions,
          mlir::MLIRContext &context, Diagnostics &diagnostics)
      : function(function), program(program), functions(functions),
        context(context), diagnostics(diagnostics), scope(diagnostics) {}

  template <typename... Values>
  Diagnostic &error(Span place, const char *format, const Values &...values) {
    return diagnostics.error(place, format, values...);
  }

  /// Runs `checkStatements` in a scope of their own, and collects them.
  Block checkBlock(llvm::function_ref<void()> checkStatements);
  /// Adds to the innermost block.
  void append(Statement::Action action);
  /// Tells the blocks inside the variable's own that they change it.
  void noteAssigned(const Variable *variable);

  /// Notes that the statement just added may `break` or `continue`.
  void noteJump() { openBlocks.back().statements.back().jump = jump; }

  Variable *makeScalar(Span name, NumberKind kind);
  Label *makeLabel(llvm::StringRef name, Span place);

  Function &function;
  Program &program;
  const FunctionTable &functions;
  mlir::MLIRContext &context;
  Diagnostics &diagnostics;
  Scope scope;

  /// The start of the statement being checked.
  Span statement;
  /// Those of its tensors whose sizes have not been looked into yet.
  llvm::SmallVector<TensorUse> tensorUses;
  /// Labels that count on a later `read`, each with the use that needs it.
  llvm::SmallDenseMap<Label *, TensorUse> awaitingRead;
  /// The innermost loop's, if any, and how many times it has been assigned.
  const Variable *jump = nullptr;
  unsigned jumpCount = 0;
  /// The open blocks' statements so far that may jump. Each nests what follows
  /// it.
  unsigned guards = 0;
  /// A call has gone past a limit, so later ones need not be reported.
  bool isTooLarge = false;
  /// An assignment's target was unknown, and might have been meant to set
  /// sizes.
  bool hasLostTarget = false;

private:
  std::vector<Block> openBlocks;
};

// Statements.cpp

void checkFunction(Checker &checker, const ast::Function &syntax);

// Declarations.cpp

void checkParameter(Checker &checker, const ast::Parameter &syntax);
void check(Checker &checker, const ast::LabelDeclaration &syntax);
void check(Checker &checker, const ast::TensorDeclaration &syntax);
void check(Checker &checker, const ast::ScalarDeclaration &syntax);

// Formats.cpp

ta::TensorType checkTensorType(Checker &checker,
                               const ast::TensorDeclaration &syntax);

// Assignments.cpp

void check(Checker &checker, const ast::Assignment &syntax);

// Computations.cpp

/// An assignment whose one target has subscripts, and whose value is a formula.
/// `result`, if given, is a scalar that stands for the value.
llvm::LogicalResult checkComputation(Checker &checker,
                                     const ast::Expression &target,
                                     const ast::Assignment &syntax,
                                     const Variable *result = nullptr);

// Sources.cpp: what gives a whole tensor its data.

llvm::LogicalResult checkRead(Checker &checker, const Variable *target,
                              const ast::Expression &call);
llvm::LogicalResult checkFind(Checker &checker, const Variable *target,
                              const ast::Expression &call);
llvm::LogicalResult checkLiteral(Checker &checker, const Variable *target,
                                 const ast::Expression &literal);
llvm::LogicalResult checkPack(Checker &checker, const Variable *target,
                              const ast::Expression &call);
llvm::LogicalResult checkUnpack(Checker &checker,
                                llvm::ArrayRef<TensorUse> targets,
                                const ast::Expression &call);
/// The arguments of a factorisation.
llvm::LogicalResult
checkMatrices(Checker &checker, const ast::Expression &call,
              llvm::SmallVectorImpl<const Variable *> &matrices);

// Gradients.cpp

/// Sets the call and the inputs.
llvm::LogicalResult checkGrad(Checker &checker, const ast::Expression &syntax,
                              Differentiate &grad);

// Output.cpp

void check(Checker &checker, const ast::CallStatement &syntax);

} // namespace halley::frontend
