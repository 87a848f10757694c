// From ANTLR's parse tree to the syntax tree.

#include "frontend/syntax/Limits.h"
#include "frontend/syntax/ParseTree.h"

#include "llvm/Support/SaveAndRestore.h"

using antlr4::ParserRuleContext;
using antlr4::tree::ParseTree;
using antlr4::tree::TerminalNode;

namespace halley::frontend {
namespace {

using namespace ast;

struct TooManyOperators {
  Span place;
};

class AstBuilder {
public:
  explicit AstBuilder(const SourceFile &file) : file(file) {}

  Function build(Grammar::FunctionContext *function);

private:
  template <typename Node> auto buildAll(const std::vector<Node *> &nodes) {
    std::vector<decltype(build(nodes[0]))> built;
    built.reserve(nodes.size());
    for (Node *node : nodes)
      built.push_back(build(node));
    return built;
  }

  Span text(antlr4::Token *token) { return spanOf(token, file); }
  Span text(ParserRuleContext *rule) {
    return spanning(text(rule->getStart()), text(rule->getStop()));
  }
  Span build(TerminalNode *node) { return text(node->getSymbol()); }
  Span build(Grammar::NameContext *name) { return text(name); }
  Span build(Grammar::OperatorNameContext *name) { return text(name); }

  Parameter build(Grammar::ParameterContext *parameter);
  Block build(Grammar::BlockContext *block) {
    return buildStatements(block->statement());
  }
  Block buildStatements(const std::vector<Grammar::StatementContext *> &nodes);
  Statement build(Grammar::StatementContext *statement);
  For build(Grammar::ForLoopContext *loop);
  GuardedBlock build(Grammar::GuardedBlockContext *guarded) {
    return {build(guarded->expression()), build(guarded->block())};
  }
  If build(Grammar::ConditionalContext *conditional);
  LabelDeclaration build(Grammar::LabelDeclarationContext *labels);
  TensorDeclaration build(Grammar::TensorDeclarationContext *tensor);
  ScalarDeclaration build(Grammar::ScalarDeclarationContext *scalar);
  Assignment build(Grammar::CallOrAssignmentContext *statement);
  Mask build(Grammar::MaskContext *mask);

  Expression build(Grammar::TargetContext *target) {
    return buildNamed(target->name(), target->subscripts());
  }
  Expression build(Grammar::BoundContext *bound);
  Expression build(Grammar::ArgumentContext *argument);
  Expression build(Grammar::ExpressionContext *expression);
  std::vector<Expression> build(Grammar::ExpressionsContext *list);
  Expression build(Grammar::UnaryContext *unary);
  Expression build(Grammar::PrimaryContext *primary);
  Expression build(Grammar::LiteralContext *literal);
  Expression buildChain(ParserRuleContext *chain);
  Expression buildBinary(Expression left, ParseTree *infix, Expression right);
  Expression buildNamed(Grammar::NameContext *name,
                        Grammar::SubscriptsContext *subscripts);
  Expression buildCall(Grammar::NameContext *name,
                       Grammar::ArgumentsContext *arguments);

  /// Bounds the height of an expression's tree while it is being built.
  void countOperator(Span place) {
    if (++operators > limits::operators)
      throw TooManyOperators{place};
  }

  const SourceFile &file;
  std::vector<Span> callees;
  /// In the outermost expression so far.
  unsigned operators = 0;
  bool isInExpression = false;
};

Function AstBuilder::build(Grammar::FunctionContext *function) {
  std::vector<Parameter> parameters = buildAll(function->parameter());
  Block body = build(function->block());
  return {build(function->name()), std::move(parameters), std::move(body),
          std::move(callees)};
}

Parameter AstBuilder::build(Grammar::ParameterContext *parameter) {
  if (auto *tensor = parameter->tensorDeclaration())
    return build(tensor);
  if (auto *scalar = parameter->scalarDeclaration())
    return build(scalar);
  return UntypedParameter{build(parameter->name())};
}

Block AstBuilder::buildStatements(
    const std::vector<Grammar::StatementContext *> &nodes) {
  Block block;
  for (auto *statement : nodes)
    if (statement->getStart()->getType() != Grammar::SEMICOLON)
      block.push_back(build(statement));
  return block;
}

Statement AstBuilder::build(Grammar::StatementContext *statement) {
  Span place = text(statement->getStart());
  if (auto *loop = statement->forLoop())
    return {place, build(loop)};
  if (auto *loop = statement->whileLoop())
    return {place, While{build(loop->guardedBlock())}};
  if (auto *conditional = statement->conditional())
    return {place, build(conditional)};
  if (auto *labels = statement->labelDeclaration())
    return {place, build(labels)};
  if (auto *tensor = statement->tensorDeclaration())
    return {place, build(tensor)};
  if (auto *scalar = statement->scalarDeclaration())
    return {place, build(scalar)};
  if (auto *exit = statement->returnStatement())
    return {place, Return{build(exit->expressions())}};
  if (statement->jump())
    return {place, Jump{place}};
  auto *rest = statement->callOrAssignment();
  if (rest->arguments())
    return {place, CallStatement{buildCall(rest->name(), rest->arguments())}};
  return {place, build(rest)};
}

For AstBuilder::build(Grammar::ForLoopContext *loop) {
  return {build(loop->name()), build(loop->expression()),
          loop->block() ? build(loop->block())
                        : buildStatements(loop->colonBlock()->statement())};
}

If AstBuilder::build(Grammar::ConditionalContext *conditional) {
  return {buildAll(conditional->guardedBlock()),
          conditional->block() ? build(conditional->block()) : Block()};
}

LabelDeclaration AstBuilder::build(Grammar::LabelDeclarationContext *labels) {
  LabelDeclaration built{.names = buildAll(labels->name())};
  if (auto *extent = labels->extent())
    built.extent = buildAll(extent->bound());
  return built;
}

TensorDeclaration AstBuilder::build(Grammar::TensorDeclarationContext *tensor) {
  TensorDeclaration built{text(tensor->numberType()),
                          build(tensor->name()),
                          buildAll(tensor->bound()),
                          {},
                          {}};
  if (auto *levels = tensor->format()->nameList())
    built.format = buildAll(levels->name());
  else
    built.format = {text(tensor->format())};
  if (auto *order = tensor->levelOrder())
    built.levelOrder = buildAll(order->WHOLE());
  return built;
}

ScalarDeclaration AstBuilder::build(Grammar::ScalarDeclarationContext *scalar) {
  ScalarDeclaration built{text(scalar->getStart()), build(scalar->name()), {}};
  if (auto *value = scalar->expression())
    built.value = build(value);
  return built;
}

Assignment AstBuilder::build(Grammar::CallOrAssignmentContext *statement) {
  std::vector<Expression> targets = buildAll(statement->target());
  targets.insert(targets.begin(),
                 buildNamed(statement->name(), statement->subscripts()));
  auto *rest = statement->assignment();
  auto *spelled = rest->mask() ? rest->maskEnd()->assigner() : rest->assigner();
  Span assigner =
      spelled ? text(spelled->getStart()) : text(rest->maskEnd()).drop_front();
  return {std::move(targets),
          rest->mask() ? std::optional(build(rest->mask())) : std::nullopt,
          assigner, build(rest->expression())};
}

Mask AstBuilder::build(Grammar::MaskContext *mask) {
  std::vector<Span> names = buildAll(mask->name());
  return {names[0], mask->complement != nullptr,
          names.size() > 1 ? names[1] : Span()};
}

Expression AstBuilder::build(Grammar::BoundContext *bound) {
  if (bound->expression())
    return build(bound->expression());
  return {Expression::Unknown, text(bound), text(bound)};
}

Expression AstBuilder::build(Grammar::ArgumentContext *argument) {
  if (argument->expression())
    return build(argument->expression());
  return {Expression::Order,
          text(argument->getStart()),
          text(argument),
          {},
          buildAll(argument->nameList()->name())};
}

Expression AstBuilder::build(Grammar::ExpressionContext *expression) {
  if (!isInExpression)
    operators = 0;
  llvm::SaveAndRestore inside(isInExpression, true);
  return buildChain(expression);
}

std::vector<Expression> AstBuilder::build(Grammar::ExpressionsContext *list) {
  return list ? buildAll(list->expression()) : std::vector<Expression>();
}

/// Each level of precedence is `operand (infix operand)*`.
Expression AstBuilder::buildChain(ParserRuleContext *chain) {
  if (chain->getRuleIndex() == Grammar::RuleUnary)
    return build(static_cast<Grammar::UnaryContext *>(chain));
  auto operand = [&](size_t child) {
    return buildChain(static_cast<ParserRuleContext *>(chain->children[child]));
  };
  Expression result = operand(0);
  for (size_t infix = 1; infix < chain->children.size(); infix += 2)
    result = buildBinary(std::move(result), chain->children[infix],
                         operand(infix + 1));
  return result;
}

Expression AstBuilder::buildBinary(Expression left, ParseTree *infix,
                                   Expression right) {
  Expression binary{Expression::Binary, {}, spanning(left.text, right.text)};
  if (auto *named = dynamic_cast<ParserRuleContext *>(infix)) {
    binary.token = text(named->getStart());
    binary.names =
        buildAll(named->getRuleContexts<Grammar::OperatorNameContext>());
  } else {
    binary.token = build(static_cast<TerminalNode *>(infix));
  }
  countOperator(binary.token);
  binary.operands.push_back(std::move(left));
  binary.operands.push_back(std::move(right));
  return binary;
}

Expression AstBuilder::build(Grammar::UnaryContext *unary) {
  Expression result = build(unary->primary());
  for (antlr4::Token *token : llvm::reverse(unary->signs)) {
    Span sign = text(token);
    countOperator(sign);
    Expression outer{Expression::Unary, sign, spanning(sign, result.text)};
    outer.operands.push_back(std::move(result));
    result = std::move(outer);
  }
  return result;
}

Expression AstBuilder::build(Grammar::PrimaryContext *primary) {
  Span all = text(primary);
  if (primary->number())
    return {Expression::Number, all, all};
  if (primary->STRING())
    return {Expression::String, all, all};
  if (primary->literal())
    return build(primary->literal());
  if (primary->arguments())
    return buildCall(primary->name(), primary->arguments());
  if (primary->name())
    return buildNamed(primary->name(), primary->subscripts());
  Expression inner = build(primary->expression());
  inner.text = all;
  inner.isParenthesised = true;
  return inner;
}

/// A literal is as tall as its tallest element, however many it has.
Expression AstBuilder::build(Grammar::LiteralContext *literal) {
  Expression built{Expression::Literal, text(literal->getStart()),
                   text(literal)};
  if (!literal->expressions())
    return built;
  unsigned before = operators, most = operators;
  for (auto *element : literal->expressions()->expression()) {
    operators = before;
    built.operands.push_back(build(element));
    most = std::max(most, operators);
  }
  operators = most;
  return built;
}

Expression AstBuilder::buildNamed(Grammar::NameContext *name,
                                  Grammar::SubscriptsContext *subscripts) {
  if (!subscripts)
    return {Expression::Name, text(name), text(name)};
  return {Expression::Access, text(name),
          spanning(text(name), text(subscripts)),
          build(subscripts->expressions())};
}

Expression AstBuilder::buildCall(Grammar::NameContext *name,
                                 Grammar::ArgumentsContext *arguments) {
  callees.push_back(text(name));
  if (isInExpression)
    countOperator(text(name));
  return {Expression::Call, text(name), spanning(text(name), text(arguments)),
          buildAll(arguments->argument())};
}

} // namespace

Program buildAst(Grammar::ProgramContext *tree, const SourceFile &file,
                 Diagnostics &diagnostics) {
  Program program;
  for (auto *function : tree->function()) {
    try {
      program.push_back(AstBuilder(file).build(function));
    } catch (const TooManyOperators &excess) {
      diagnostics.error(excess.place,
                        "this expression has more than {0} operators; split "
                        "it over several statements",
                        limits::operators);
    }
  }
  return program;
}

} // namespace halley::frontend
