// The syntax tree: a program as it is spelled, before any name has a meaning.
#pragma once

#include "frontend/syntax/SourceFile.h"

#include <optional>
#include <variant>
#include <vector>

namespace halley::frontend::ast {

struct Expression {
  enum Kind {
    Number,
    String,
    Name,
    /// The `?` that stands for a size.
    Unknown,
    Access,
    Call,
    Unary,
    Binary,
    Literal,
    /// The `{j, i}` of a transpose.
    Order
  };

  Kind kind;
  /// The number, the string with its quotes, the name or the operator.
  Span token;
  /// All of it.
  Span text;
  /// Also subscripts, arguments and a literal's elements.
  std::vector<Expression> operands;
  /// What stands in `@( )`, `@|( )` or an order's braces.
  std::vector<Span> names;
  bool isParenthesised = false;

  Span unquoted() const { return token.drop_front().drop_back(); }
};

struct Statement;
using Block = std::vector<Statement>;

struct LabelDeclaration {
  std::vector<Span> names;
  /// Nothing, `size`, `begin:end` or `begin:end:step`.
  std::vector<Expression> extent;
};

struct TensorDeclaration {
  Span elementType;
  Span name;
  std::vector<Expression> dimensions;
  /// A format's name, or a kind for each level.
  std::vector<Span> format;
  std::vector<Span> levelOrder;
};

struct ScalarDeclaration {
  Span type;
  Span name;
  std::optional<Expression> value;
};

struct Mask {
  Span tensor;
  bool isComplement;
  /// Empty if there is none.
  Span hint;
};

struct Assignment {
  /// Names and accesses.
  std::vector<Expression> targets;
  std::optional<Mask> mask;
  /// `=`, `+=`, `-=`, `*=` or `/=`, or the `min` or `max` before an `=`.
  Span assigner;
  Expression value;
};

struct CallStatement {
  Expression call;
};

struct Return {
  std::vector<Expression> values;
};

/// `break` or `continue`.
struct Jump {
  Span word;
};

struct For {
  Span counter;
  Expression range;
  Block body;
};

struct GuardedBlock {
  Expression condition;
  Block body;
};

struct While {
  GuardedBlock loop;
};

struct If {
  /// The `if` and each `else if`.
  std::vector<GuardedBlock> arms;
  Block otherwise;
};

struct Statement {
  /// Its first token.
  Span place;
  std::variant<LabelDeclaration, TensorDeclaration, ScalarDeclaration,
               Assignment, CallStatement, Return, Jump, For, While, If>
      form;
};

struct UntypedParameter {
  Span name;
};

using Parameter =
    std::variant<TensorDeclaration, ScalarDeclaration, UntypedParameter>;

struct Function {
  Span name;
  std::vector<Parameter> parameters;
  Block body;
  /// The name in each call that the function makes, built-ins included.
  std::vector<Span> callees;
};

using Program = std::vector<Function>;

void print(const Program &program, const SourceFile &file,
           llvm::raw_ostream &stream);

} // namespace halley::frontend::ast
