// What the emitters of one function share.
#pragma once

#include "frontend/emit/Emit.h"

#include "llvm/ADT/MapVector.h"

namespace halley::frontend {

/// Part of a line that is printed at run time: words, or a number.
struct Piece {
  Piece(const char *words) : words(words) {}
  Piece(llvm::StringRef words) : words(words) {}
  Piece(std::string words) : words(std::move(words)) {}
  Piece(mlir::Value number) : number(number) {}

  std::string words;
  mlir::Value number;
};

using Text = std::vector<Piece>;

struct Note {
  Span place;
  Text text;
};

struct Size {
  mlir::Value value;
  /// Says where the size comes from, when another disagrees with it.
  Note origin;
};

struct EarlyRead {
  ta::ReadOp op;
  llvm::SmallVector<mlir::Value> shape;
  /// The emitter's `possibleWrites` at the time.
  unsigned possibleWrites;
};

class Emitter {
public:
  Emitter(mlir::MLIRContext &context, const SourceFile &file,
          const Options &options);

  mlir::Location locate(Span place) const;
  mlir::Type typeOf(NumberKind kind) const {
    return frontend::typeOf(kind, builder.getContext());
  }
  mlir::Value index(Span place, int64_t number);
  mlir::Value cast(Span place, mlir::Value value, mlir::Type type);
  mlir::Value compare(Span place, mlir::arith::CmpIPredicate predicate,
                      mlir::Value left, mlir::Value right);

  /// Nothing if `condition` is known to hold.
  void check(Span place, mlir::Value condition, const Text &message,
             llvm::ArrayRef<Note> notes = {});

  mlir::OpBuilder builder;
  const Options &options;

  /// The start of the statement being emitted.
  Span statement;
  llvm::DenseMap<const Variable *, mlir::Value> values;
  llvm::DenseMap<const Label *, Size> sizes;
  /// Declared tensors that wait for a size before they can be made.
  llvm::SmallVector<const Variable *> unsized;
  /// The subscripts of the entry being set, which `+=` also reads.
  llvm::DenseMap<const Formula *, mlir::Value> targetCoordinates;

  /// By the place of the statement that will use them.
  llvm::DenseMap<const char *, EarlyRead> earlyReads;
  /// Counts the writes and calls so far, any of which may replace a file.
  unsigned possibleWrites = 0;

private:
  const SourceFile &file;
  mlir::StringAttr fileName;
};

/// The format strings of one ta.check or ta.print_line, which share arguments.
class Format {
public:
  std::string add(const Text &text);
  llvm::SmallVector<mlir::Value> arguments(Emitter &emitter, Span place) const;

private:
  llvm::MapVector<mlir::Value, unsigned> numbers;
};

// ControlFlow.cpp

void emitBlock(Emitter &emitter, const Block &block);
void emit(Emitter &emitter, const For &loop);
void emit(Emitter &emitter, const While &statement);
void emit(Emitter &emitter, const If &branch);

// Functions.cpp

mlir::ValueRange emitCall(Emitter &emitter, const Call &call);
void emit(Emitter &emitter, const Invoke &invoke);
void emit(Emitter &emitter, const Differentiate &grad);

// Scalars.cpp

/// In its own type, unless one is given.
mlir::Value emitScalar(Emitter &emitter, const Formula &formula,
                       mlir::Type type = {});
/// An i1.
mlir::Value emitCondition(Emitter &emitter, const Formula &formula);
/// An i64, checked to have no fraction. `what` is as in "a size".
mlir::Value emitWhole(Emitter &emitter, const Formula &formula,
                      llvm::StringRef what);
mlir::Value requireWhole(Emitter &emitter, Span place, mlir::Value number,
                         llvm::StringRef what);
void checkSubscript(Emitter &emitter, Span place, mlir::Value isInRange,
                    mlir::Value subscript, const Variable &tensor,
                    unsigned dimension);
/// An index, checked to lie within a dimension of `tensor`.
mlir::Value emitCoordinate(Emitter &emitter, const Formula &subscript,
                           const Variable &tensor, unsigned dimension);
void emit(Emitter &emitter, const AssignScalar &assignment);

// Sizes.cpp

/// Where a tensor's data comes from, as in "read" and "a.mtx".
struct Provenance {
  llvm::StringRef verb;
  Text source;
};

llvm::SmallVector<mlir::Value> shapeOf(Emitter &emitter,
                                       const Variable &tensor);
llvm::SmallVector<mlir::Value> measure(Emitter &emitter, Span place,
                                       mlir::Value tensor);
/// Sizes the tensor's labels that have no size, and checks the others.
void bindShape(Emitter &emitter, Span place, const Variable &tensor,
               mlir::ValueRange shape, const Provenance &provenance);
/// Gives the target's labels that have no size those of their indices.
void bindShape(Emitter &emitter, const Compute &compute);
/// Each index's size, checked against every dimension that it subscripts.
llvm::SmallVector<mlir::Value> sizeIndices(Emitter &emitter,
                                           const Formula &formula);
void emit(Emitter &emitter, const SizeLabels &sizing);
void emit(Emitter &emitter, const DeclareTensor &declaration);

// Tensors.cpp

/// `source`'s value in the type of `target`, whose shape is bound to it.
mlir::Value emitConversion(Emitter &emitter, Span place, const Variable &source,
                           const Variable &target);
/// Makes `tensor` the variable's value, after which it has its shape.
void receive(Emitter &emitter, Span place, const Variable &target,
             mlir::Value tensor, const Provenance &provenance);
void emit(Emitter &emitter, const SetEntry &set);
void emit(Emitter &emitter, const Copy &copy);
void emit(Emitter &emitter, const Literal &literal);
void emit(Emitter &emitter, const Pack &pack);
void emit(Emitter &emitter, const Unpack &unpack);
void emit(Emitter &emitter, const Factorise &factorise);

// Reads.cpp

void emit(Emitter &emitter, const Read &read);
void emit(Emitter &emitter, const ReadAhead &ahead);

// Statements.cpp

void emit(Emitter &emitter, const Compute &compute);
void emit(Emitter &emitter, const Find &find);

// Updates.cpp

void emit(Emitter &emitter, const Update &update);

// Output.cpp

void emit(Emitter &emitter, const PrintTensor &print);
void emit(Emitter &emitter, const Show &show);
void emit(Emitter &emitter, const Write &write);
void emit(Emitter &emitter, const PrintLine &line);
void emit(Emitter &emitter, const PrintElapsed &elapsed);

} // namespace halley::frontend
