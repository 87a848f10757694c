// Prints a syntax tree, a node to a line.

#include "frontend/syntax/Ast.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace halley::frontend::ast {
namespace {

std::string listed(StringRef open, ArrayRef<Span> names, StringRef close) {
  return names.empty() ? "" : (open + join(names, ", ") + close).str();
}

class Printer {
public:
  Printer(const SourceFile &file, raw_ostream &stream)
      : file(file), stream(stream) {}

  void print(const Function &function) {
    place = function.name;
    node("Function " + function.name, function.parameters,
         Group{"Body", function.body});
  }

private:
  struct Group {
    StringRef title;
    const Block &statements;
  };

  void node(const Twine &title, const auto &...children) {
    stream.indent(2 * depth) << title;
    if (Span start = std::exchange(place, Span()); start.data()) {
      auto [line, column] = file.positionOf(start);
      stream << " <" << line << ':' << column << '>';
    }
    stream << '\n';
    SaveAndRestore deeper(depth, depth + 1);
    (print(children), ...);
  }

  template <typename T> void print(const std::vector<T> &nodes) {
    for (const T &each : nodes)
      print(each);
  }
  template <typename T> void print(const std::optional<T> &maybe) {
    if (maybe)
      print(*maybe);
  }
  template <typename... Ts> void print(const std::variant<Ts...> &either) {
    std::visit([&](const auto &form) { print(form); }, either);
  }

  void print(const Group &group) {
    if (!group.statements.empty())
      node(group.title, group.statements);
  }

  void print(const Expression &expression) {
    static constexpr StringLiteral titles[] = {
        "Number ", "String ", "Name ",   "Unknown ", "Access ",
        "Call ",   "Unary ",  "Binary ", "Literal",  "Order "};
    bool isBracket = expression.kind >= Expression::Literal;
    node(titles[expression.kind] + (isBracket ? "" : expression.token) +
             listed("(", expression.names, ")"),
         expression.operands);
  }

  void print(const Statement &statement) {
    place = statement.place;
    print(statement.form);
  }
  void print(const LabelDeclaration &labels) {
    node(listed("IndexLabel [", labels.names, "]"), labels.extent);
  }
  void print(const TensorDeclaration &tensor) {
    node("Tensor<" + tensor.elementType + "> " + tensor.name +
             listed(" {", tensor.format, "}") +
             listed(" {", tensor.levelOrder, "}"),
         tensor.dimensions);
  }
  void print(const ScalarDeclaration &scalar) {
    node("Scalar " + scalar.type + " " + scalar.name, scalar.value);
  }
  void print(const UntypedParameter &parameter) {
    node("Untyped " + parameter.name);
  }
  void print(const Mask &mask) {
    node(Twine(mask.isComplement ? "Mask !" : "Mask ") + mask.tensor +
         (mask.hint.empty() ? "" : ", ") + mask.hint);
  }
  void print(const Assignment &assignment) {
    node("Assign " + assignment.assigner, assignment.targets, assignment.mask,
         assignment.value);
  }
  void print(const CallStatement &statement) { print(statement.call); }
  void print(const Return &statement) { node("Return", statement.values); }
  void print(const Jump &jump) { node("Jump " + jump.word); }
  void print(const For &loop) {
    node("For " + loop.counter, loop.range, Group{"Body", loop.body});
  }
  void print(const GuardedBlock &guarded) {
    print(guarded.condition);
    print(Group{"Body", guarded.body});
  }
  void print(const While &statement) { node("While", statement.loop); }
  void print(const If &statement) {
    node("If", statement.arms, Group{"Else", statement.otherwise});
  }

  const SourceFile &file;
  raw_ostream &stream;
  unsigned depth = 0;
  /// Shown on the next line that is printed.
  Span place;
};

} // namespace

void print(const Program &program, const SourceFile &file,
           raw_ostream &stream) {
  for (const Function &function : program)
    Printer(file, stream).print(function);
}

} // namespace halley::frontend::ast
