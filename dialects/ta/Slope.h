// A partial derivative, as a formula in an operator's operands and result.
#pragma once

#include "dialects/ta/TA.h"

#include <vector>

namespace halley::ta {

struct Slope {
  enum Kind : uint8_t { Number, Left, Right, Result, Applied };

  Slope(double number) : number(number) {}
  explicit Slope(Kind kind) : kind(kind) {}
  Slope(Operator op, std::initializer_list<Slope> operands)
      : kind(Applied), op(op), operands(operands) {}

  bool is(double wanted) const { return kind == Number && number == wanted; }

  Kind kind = Number;
  double number = 0;
  Operator op{};
  std::vector<Slope> operands;

  // A comparison is 1 or 0.
  // clang-format off
  friend Slope operator+(const Slope &a, const Slope &b) { return {Operator::Add, {a, b}}; }
  friend Slope operator-(const Slope &a, const Slope &b) { return {Operator::Sub, {a, b}}; }
  friend Slope operator*(const Slope &a, const Slope &b) { return {Operator::Mul, {a, b}}; }
  friend Slope operator/(const Slope &a, const Slope &b) { return {Operator::Div, {a, b}}; }
  friend Slope operator<(const Slope &a, const Slope &b) { return {Operator::Lt, {a, b}}; }
  friend Slope operator==(const Slope &a, const Slope &b) { return {Operator::Eq, {a, b}}; }
  friend Slope operator!=(const Slope &a, const Slope &b) { return {Operator::Ne, {a, b}}; }
  // clang-format on
};

/// By the left operand, and by the right one if there is one.
using Slopes = std::vector<Slope>;

} // namespace halley::ta
