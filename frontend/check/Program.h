// A checked program. Every rule that depends on spelling is settled, so
// emitting it cannot fail.
#pragma once

#include "frontend/check/Formula.h"

#include "llvm/ADT/SetVector.h"

#include <deque>
#include <variant>

namespace halley::frontend {

struct Read {
  /// Its start, which is needed where it runs ahead of its turn.
  Span statement;
  const Variable *target;
  std::optional<llvm::StringRef> path;
  /// Without a path: the number of an input, or -1 for `read()`.
  int64_t input = -1;
  unsigned triangle = 1;
  bool isTable = false;
};

/// A size that tensors share.
struct Label {
  /// Empty for a number or a `?` in a tensor's declaration.
  llvm::StringRef name;
  Span place;
  /// How many blocks enclose it.
  unsigned depth;
  /// If a number stands for it.
  std::optional<int64_t> number;
  /// Whether it has a size by the statement being checked.
  bool isSized = false;
  /// The later statement that gives the size, if it is needed sooner.
  std::optional<Read> readAhead;
};

struct Variable {
  std::string name;
  Span place;
  /// How many blocks enclose it.
  unsigned depth;
  /// Of the scalar, or of the tensor's elements.
  NumberKind kind;
  mlir::Type type;
  /// One for each dimension of a tensor.
  llvm::SmallVector<Label *, 2> labels;
  /// Of a `for` loop.
  bool isCounter = false;

  bool isTensor() const { return !labels.empty(); }
  unsigned rank() const { return labels.size(); }
  ta::TensorType tensorType() const { return cast<ta::TensorType>(type); }
};

struct Statement;

struct Block {
  std::vector<Statement> statements;
  /// The variables of enclosing blocks that it assigns.
  llvm::SetVector<const Variable *> assigned;
};

/// The size is `end`, or with a `begin`, how many steps lie between them.
struct SizeLabels {
  llvm::SmallVector<const Label *> labels;
  const Formula *begin = nullptr;
  const Formula *end = nullptr;
  const Formula *step = nullptr;
};

struct DeclareTensor {
  const Variable *tensor;
};

/// Runs a label's `readAhead`.
struct ReadAhead {
  const Label *label;
};

struct AssignScalar {
  const Variable *target;
  const Formula *value;
};

/// Masks and `+=` are part of the formula.
struct Compute {
  const Variable *target;
  /// The index of each dimension of the target.
  llvm::SmallVector<int64_t, 2> at;
  const Formula *value;
  /// The reduction whose identity fills dense levels, in place of 0.
  std::optional<ta::Operator> filledBy;
  std::optional<ta::Direction> direction;
  /// Whether a dense target keeps its values off the diagonal that is assigned.
  bool keepsTheRest = false;
};

/// An assignment to a slice, or a scatter: it keeps the rest of the target.
struct Update {
  /// A dimension has its own subscript's index if that is bare and not
  /// repeated, and otherwise an index that must match the subscript.
  Compute compute;
  /// The left side, and its indices.
  const Term *target;
  IndexSet left;
  /// How a scatter's entries combine with the target's.
  std::optional<ta::Operator> scatter;
  /// Has an entry, over `compute.at`, where a scatter may land. A slice's mask
  /// and `+=` are part of its formula instead.
  const Term *mask = nullptr;
};

struct Find {
  const Variable *target;
  const Formula *condition;
};

struct SetEntry {
  const Variable *target;
  std::vector<Subscript> subscripts;
  const Formula *value;
};

struct Copy {
  const Variable *target;
  const Variable *source;
};

struct Literal {
  const Variable *target;
  llvm::SmallVector<int64_t, 2> shape;
  /// The last dimension varies fastest.
  std::vector<const Formula *> values;
};

struct Pack {
  const Variable *target;
  llvm::SmallVector<const Variable *> arrays;
};

struct Unpack {
  llvm::SmallVector<const Variable *> arrays;
  const Variable *source;
};

struct Factorise {
  Span name;
  ta::Factorisation kind;
  llvm::SmallVector<const Variable *> arguments;
  /// Temporaries.
  llvm::SmallVector<const Variable *> results;
};

struct Invoke {
  const Call *call;
  /// Temporaries of the callee's result types, or none.
  llvm::SmallVector<const Variable *> results;
};

struct Differentiate {
  Span name;
  const Call *call;
  /// Those of its arguments that the gradient is by.
  llvm::SmallVector<const Variable *> inputs;
  /// Temporaries: the value, and then the gradients.
  llvm::SmallVector<const Variable *> results;
};

struct PrintTensor {
  const Variable *tensor;
};

struct Show {
  const Variable *tensor;
};

struct Write {
  const Variable *tensor;
  std::optional<llvm::StringRef> path;
  /// Without a path: its number on the command line.
  int64_t input = 0;
};

struct PrintLine {
  std::vector<std::variant<llvm::StringRef, const Formula *>> items;
};

struct PrintElapsed {
  const Formula *start;
  const Formula *end;
};

/// What `break` and `continue` assign to their loop's `jump`, which starts at
/// None.
enum class Jump : uint8_t { None, Continue, Break };

struct For {
  const Variable *counter = nullptr;
  const Formula *begin = nullptr;
  const Formula *end = nullptr;
  const Formula *step = nullptr;
  /// In place of a range, the condition of a `find`.
  const Formula *condition = nullptr;
  Block body;
  /// Null unless the body may jump.
  const Variable *jump = nullptr;
};

struct GuardedBlock {
  const Formula *condition;
  Block body;
};

struct While {
  GuardedBlock loop;
  const Variable *jump = nullptr;
};

struct If {
  std::vector<GuardedBlock> arms;
  Block otherwise;
};

struct Statement {
  using Action =
      std::variant<SizeLabels, DeclareTensor, ReadAhead, AssignScalar, Compute,
                   Update, Find, SetEntry, Copy, Read, Literal, Pack, Unpack,
                   Factorise, Invoke, Differentiate, PrintTensor, Show, Write,
                   PrintLine, PrintElapsed, For, While, If>;

  /// The start of the source statement, which may have become several.
  Span place;
  Action action;
  /// If it may jump: the rest of its block runs only while this is None.
  const Variable *jump = nullptr;
};

struct Parameter {
  const Variable *variable;
  const Formula *defaultValue = nullptr;
};

struct Function {
  Span name;
  std::vector<Parameter> parameters;
  Block body = {};
  std::vector<Argument> results;

  /// Its parameters and results are free of errors, so calls can be checked.
  bool isCallable = true;
  /// Its own terms and statements, and those that inlining will add.
  uint64_t size = 0;
  uint64_t inlinedSize = 0;
  /// Of its blocks, with every call inlined.
  unsigned depth = 0;
};

class Program {
public:
  /// Keeps `node` at one address for as long as the program lives.
  template <typename Node> Node *keep(Node node) {
    return &std::get<std::deque<Node>>(nodes).emplace_back(std::move(node));
  }

  /// Each after those that it calls.
  llvm::SmallVector<const Function *> functions;

private:
  template <typename... Nodes> using Pools = std::tuple<std::deque<Nodes>...>;
  Pools<Function, Variable, Label, Formula, Term, Call> nodes;
};

} // namespace halley::frontend
