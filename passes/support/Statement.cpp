#include "passes/support/Statement.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace halley {

using enum TermKind;

Statement Statement::storing(Term term, ArrayRef<Index> levels, Type type,
                             Location loc, StringAttr label) {
  return {.loc = loc,
          .label = label,
          .type = type,
          .fill = ta::numberAttr(term->type, 0),
          .loops = SmallVector<Index>(levels),
          .levels = SmallVector<Index>(levels),
          .root = term};
}

ta::TensorType Statement::temporaryType(Type element,
                                        ArrayRef<ta::LevelKind> kinds) const {
  unsigned width = format() ? format().getIndexWidth() : 32;
  walk(root, [&](Term term) {
    if (auto tensor = term->value ? formatOf(term->value) : nullptr)
      width = std::max(width, tensor.getIndexWidth());
  });
  return ta::TensorType::inOrder(element, kinds, width);
}

size_t Statement::levelsFollowed() const {
  return into ? 0 : sharing.sharesLeaves ? levels.size() : sharing.levels;
}

bool Statement::foldsLoops() const {
  return llvm::any_of(
      loops, [&](Index index) { return !llvm::is_contained(levels, index); });
}

bool Statement::knowsPositions() const {
  return format() && sharing.levels == format().getNumSparseLevels();
}

TypedAttr Statement::valueOfAbsence() const {
  if (!combiner)
    return storesEveryPoint() ? fill : TypedAttr();
  TypedAttr neutral = ta::neutralOf(*combiner, root->type);
  // In a sparse tensor that is updated, an absent entry has no position.
  bool isSameType = root->type == fill.getType();
  return knowsPositions() && (into ? isSameType && isDense() : fill == neutral)
             ? neutral
             : TypedAttr();
}

//===-- Reading -----------------------------------------------------------===//

static Term readTerm(Value entry, TermPool &pool);

static Term readBody(Block &body, TermPool &pool) {
  return readTerm(body.getTerminator()->getOperand(0), pool);
}

static Term readTerm(Value entry, TermPool &pool) {
  Operation *defining = entry.getDefiningOp();
  TermNode node{.type = ta::elementTypeOf(entry.getType()),
                .loc = entry.getLoc()};
  for (Value operand : defining->getOperands())
    if (isa<ta::EntryType>(operand.getType()))
      node.operands.push_back(readTerm(operand, pool));
  auto as = [&](TermKind kind, ta::Operator op = {}) {
    node.kind = kind;
    node.op = op;
    return pool.make(node);
  };
  return llvm::TypeSwitch<Operation *, Term>(defining)
      .Case([&](ta::AccessOp op) {
        node.value = op.getTensor();
        node.format = op.getTensor().getType();
        node.indices = node.format.byLevel(op.getSubscripts());
        node.label = op.getLabelAttr();
        node.pattern = op.getPatternAttr();
        return as(Access);
      })
      .Case(
          [&](ta::ScalarOp op) { return pool.scalar(op.getValue(), node.loc); })
      .Case([&](ta::GatherOp op) {
        node.value = op.getTensor();
        llvm::append_range(node.indices, op.getPrefix());
        return as(Gather);
      })
      .Case([&](ta::MatchOp op) {
        node.indices = {op.getIndex()};
        return as(Match);
      })
      .Case([&](ta::CoordinateOp op) {
        node.indices = {op.getIndex()};
        return as(Coordinate);
      })
      .Case([&](ta::RandomOp op) {
        node.value = op.getKey();
        llvm::append_range(node.indices, op.getIndices());
        return as(Random);
      })
      .Case([&](ta::MapOp op) { return as(Map, op.getOp()); })
      .Case([&](ta::MeetOp op) { return as(Meet, op.getOp()); })
      .Case([&](ta::JoinOp op) {
        node.isZeroFilled = op.getZeroFilled();
        return as(Join, op.getOp());
      })
      .Case([&](ta::FullOp op) {
        node.operands.push_back(pool.scalar(op.getOtherwise()));
        return as(Full);
      })
      .Case([&](ta::NonzeroOp op) {
        node.isRare = op.getRare();
        return as(Nonzero);
      })
      .Case([&](ta::ReduceOp op) {
        llvm::append_range(node.indices, op.getBody()->getArguments());
        node.operands = {readBody(*op.getBody(), pool)};
        return as(Reduce, op.getOp());
      });
}

Statement readStatement(ta::StatementOp op, TermPool &pool) {
  Statement statement{.loc = op.getLoc(),
                      .label = op.getLabelAttr(),
                      .type = op.getResult().getType(),
                      .fill = op.getFill(),
                      .loops = SmallVector<Index>(op.getBody()->getArguments()),
                      .root = readBody(*op.getBody(), pool),
                      .combiner = op.getCombiner(),
                      .into = op.getInto(),
                      .sharing = {op.getShares(),
                                  static_cast<unsigned>(op.getSharedLevels()),
                                  op.getSharesLeaves(), op.getUnlessZero()},
                      .isPlanned = isa<ta::NestOp>(op)};
  if (auto compute = dyn_cast<ta::ComputeOp>(*op)) {
    statement.direction = compute.getDirection();
    statement.isGrouped = compute.getGrouped();
  } else {
    statement.isHoistable = cast<ta::NestOp>(*op).getHoistable();
  }
  if (ta::TensorType format = statement.format())
    for (int64_t number : format.byLevel(op.getAt()))
      statement.levels.push_back(statement.loops[number]);
  return statement;
}

//===-- Emitting ----------------------------------------------------------===//

Value emitScalar(OpBuilder &builder, Location loc, Term scalar) {
  if (scalar->constant)
    return ta::emitConstant(builder, loc, scalar->constant);
  return ta::emitCast(builder, loc, scalar->value, scalar->type);
}

namespace {

class TermEmitter {
public:
  TermEmitter(OpBuilder outside, Location loc)
      : outside(outside), inside(outside), statementLoc(loc) {}

  void emitBody(Block *block, ArrayRef<Index> indices, Term term) {
    OpBuilder::InsertionGuard guard(inside);
    inside.setInsertionPointToEnd(block);
    // A reduction may bind an index again that is bound around it.
    auto outer = llvm::map_to_vector(
        indices, [&](Index index) { return renamed.lookupOrDefault(index); });
    renamed.map(indices, block->getArguments());
    ta::YieldOp::create(inside, block->getParentOp()->getLoc(), emit(term));
    renamed.map(indices, outer);
  }

private:
  Value emit(Term term);
  Value emitAccess(Term access);
  Value emitReduce(Term reduce);

  SmallVector<Value> indicesOf(Term term) {
    return llvm::map_to_vector(term->indices, [&](Value index) {
      return renamed.lookupOrDefault(index);
    });
  }

  OpBuilder outside, inside;
  Location statementLoc;
  IRMapping renamed;
};

} // namespace

Value TermEmitter::emitAccess(Term access) {
  auto op = ta::AccessOp::create(
      inside, access->locOr(statementLoc), access->label.getValue(),
      access->value, byDimension<Value>(access->format, indicesOf(access)));
  op.setPatternAttr(access->pattern);
  return op;
}

Value TermEmitter::emitReduce(Term reduce) {
  auto op = ta::ReduceOp::create(inside, reduce->locOr(statementLoc),
                                 ta::EntryType::get(reduce->type), reduce->op,
                                 llvm::map_to_vector(reduce->indices, sizeOf),
                                 llvm::map_to_vector(reduce->indices, nameOf));
  emitBody(op.getBody(), reduce->indices, reduce->operand());
  return op;
}

Value TermEmitter::emit(Term term) {
  Type type = ta::EntryType::get(term->type);
  Location loc = term->locOr(statementLoc);
  Value lhs =
      term->operands.empty() || term->is(Reduce) ? Value() : emit(term->lhs());
  switch (term->kind) {
  case Access:
    return emitAccess(term);
  case Gather:
    return ta::GatherOp::create(inside, loc, type, term->value, lhs,
                                term->indices);
  case Match:
    return ta::MatchOp::create(inside, loc, type, indicesOf(term).front(), lhs);
  case Scalar:
    return ta::ScalarOp::create(inside, loc, type,
                                emitScalar(outside, loc, term));
  case Coordinate:
    return ta::CoordinateOp::create(inside, loc, type, indicesOf(term).front());
  case Random:
    return ta::RandomOp::create(inside, loc, type, term->value,
                                indicesOf(term));
  case Map:
    return ta::MapOp::create(inside, loc, type, term->op, lhs);
  case Meet:
    return ta::MeetOp::create(inside, loc, type, term->op, lhs,
                              emit(term->rhs()));
  case Join:
    return ta::JoinOp::create(inside, loc, type, term->op, lhs,
                              emit(term->rhs()), term->isZeroFilled);
  case Full:
    return ta::FullOp::create(inside, loc, type, lhs,
                              emitScalar(outside, loc, term->rhs()));
  case Nonzero:
    return ta::NonzeroOp::create(inside, loc, type, lhs, term->isRare);
  case Reduce:
    return emitReduce(term);
  }
}

template <typename Op, typename... Own>
static Operation *createStatement(OpBuilder &builder,
                                  const Statement &statement,
                                  ArrayRef<int64_t> at, Own... own) {
  const Sharing &sharing = statement.sharing;
  MLIRContext *context = builder.getContext();
  return Op::create(
      builder, statement.loc, statement.type, statement.label,
      llvm::map_to_vector(statement.loops, sizeOf),
      builder.getStrArrayAttr(llvm::map_to_vector(statement.loops, nameOf)),
      builder.getDenseI64ArrayAttr(at), statement.fill,
      statement.combiner ? ta::OperatorAttr::get(context, *statement.combiner)
                         : nullptr,
      statement.into, sharing.source, builder.getI64IntegerAttr(sharing.levels),
      sharing.sharesLeaves ? builder.getUnitAttr() : nullptr,
      sharing.unlessZero, own...);
}

Value emitStatement(OpBuilder &builder, const Statement &statement) {
  SmallVector<int64_t> at;
  for (Index index : statement.levels)
    at.push_back(llvm::find(statement.loops, index) - statement.loops.begin());
  if (statement.format())
    at = byDimension<int64_t>(statement.format(), at);
  Operation *op =
      statement.isPlanned
          ? createStatement<ta::NestOp>(
                builder, statement, at,
                statement.isHoistable ? builder.getUnitAttr() : nullptr)
          : createStatement<ta::ComputeOp>(
                builder, statement, at,
                statement.direction
                    ? ta::DirectionAttr::get(builder.getContext(),
                                             *statement.direction)
                    : nullptr,
                statement.isGrouped ? builder.getUnitAttr() : nullptr);
  Block &body = op->getRegion(0).emplaceBlock();
  for (Index index : statement.loops)
    body.addArgument(index.getType(), statement.loc);
  TermEmitter(OpBuilder(op), statement.loc)
      .emitBody(&body, statement.loops, statement.root);
  return op->getResult(0);
}

Value emitChoice(OpBuilder &builder, const Statement &statement,
                 Value condition, function_ref<Value()> first,
                 function_ref<Value()> second) {
  auto branch = scf::IfOp::create(builder, statement.loc, statement.type,
                                  condition, /*withElseRegion=*/true);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToEnd(branch.thenBlock());
  scf::YieldOp::create(builder, statement.loc, first());
  builder.setInsertionPointToEnd(branch.elseBlock());
  scf::YieldOp::create(builder, statement.loc, second());
  return branch.getResult(0);
}

} // namespace halley
