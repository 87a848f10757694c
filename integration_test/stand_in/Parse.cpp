#include "integration_test/stand_in/Ptx.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <sstream>

namespace halley::stand_in {
namespace {

#define STAND_IN_QUOTE(...) #__VA_ARGS__
#define STAND_IN_NAMES(list) numbered(STAND_IN_QUOTE(list))

std::map<std::string, int> numbered(std::string names) {
  std::ranges::transform(names, names.begin(), [](char c) {
    return c == ',' ? ' ' : char(std::tolower(c));
  });
  std::map<std::string, int> numbers;
  std::istringstream stream(names);
  for (std::string name; stream >> name;)
    numbers.emplace(name, numbers.size());
  return numbers;
}

Type typeOf(const std::string &name) {
  if (name == "pred")
    return {'p', 1};
  return name.size() > 1 && std::strchr("bsuf", name[0]) &&
                 std::isdigit(name[1])
             ? Type{name[0], std::stoi(name.substr(1))}
             : Type();
}

/// A real is written as its bits.
Word literal(const std::string &text) {
  if (text.size() > 2 && text[0] == '0' && std::strchr("fFdD", text[1]))
    return std::stoull(text.substr(2), nullptr, 16);
  return std::stoull(text, nullptr, 0);
}

class Parser {
public:
  explicit Parser(std::string_view text) {
    auto isInWord = [](char c) {
      return std::isalnum(c) || std::strchr("_$%.", c);
    };
    int line = 1;
    for (std::size_t at = 0, start; (start = at) < text.size();)
      if (text.substr(at).starts_with("//")) {
        at = text.find('\n', at);
      } else if (char first = text[at++]; std::isspace(first)) {
        line += first == '\n';
      } else {
        while ((isInWord(first) || first == '-') && at < text.size() &&
               isInWord(text[at]))
          ++at;
        tokens.push_back({std::string(text.substr(start, at - start)), line});
      }
    tokens.push_back({"", line});
  }

  Module parseModule() {
    Module module;
    while (!peek().empty()) {
      std::string word = next();
      if (word == ".entry")
        parseKernel(module[peek()]);
      else if (word == ".func")
        fail("calls are not supported");
      else if (word == ".shared")
        place(sharedBytes, parseVariable());
      else if (word == ".global" || word == ".const")
        parseGlobal();
    }
    return module;
  }

private:
  struct Token {
    std::string text;
    int line;
  };
  struct Variable {
    std::string name;
    std::size_t itemBytes = 1, bytes = 0, alignment = 0;
  };

  [[noreturn]] void fail(const std::string &cause) const {
    throw Error{"PTX line " + std::to_string(tokens[at].line) + ": " + cause,
                cuda::InvalidPtx};
  }
  const std::string &peek() const { return tokens[at].text; }
  std::string next() {
    if (peek().empty())
      fail("it ends too soon");
    return tokens[at++].text;
  }
  bool take(const char *text) { return peek() == text && ++at; }
  void skipPast(const char *text) {
    while (next() != text) {
    }
  }

  /// The alignment after `.ptr` is that of what it points to.
  Variable parseVariable() {
    Variable variable;
    for (bool isPointer = false; peek().starts_with('.');) {
      std::string word = next().substr(1);
      isPointer |= word == "ptr";
      if (Word alignment = word == "align" ? literal(next()) : 0;
          alignment && !isPointer)
        variable.alignment = alignment;
      if (Type type = typeOf(word); type.kind)
        variable.itemBytes = type.bits / 8;
    }
    variable.name = next();
    variable.bytes = variable.itemBytes;
    variable.alignment = std::max(variable.alignment, variable.itemBytes);
    if (take("[")) {
      variable.bytes *= literal(next());
      next();
    }
    return variable;
  }

  std::size_t place(std::size_t &used, const Variable &variable) {
    std::size_t offset = (used + variable.alignment - 1) / variable.alignment *
                         variable.alignment;
    used = offset + variable.bytes;
    return symbols[variable.name] = offset;
  }

  void parseGlobal() {
    Variable variable = parseVariable();
    Word address = symbols[variable.name] = allocate(variable.bytes);
    std::memset(bytesAt(address, variable.bytes), 0, variable.bytes);
    while (!take(";"))
      if (std::string word = next(); !std::strchr("={},", word[0])) {
        Word item = literal(word);
        std::memcpy(bytesAt(address, variable.itemBytes), &item,
                    variable.itemBytes);
        address += variable.itemBytes;
      }
  }

  int slotOf(Kernel &kernel, const std::string &name) {
    constexpr Word garbage = 0xDEADBEEFDEADBEEF;
    auto [entry, isNew] = slots.try_emplace(name, kernel.slots.size());
    if (isNew && name.find('.') != std::string::npos)
      fail(name + " is not supported");
    if (isNew)
      kernel.slots.push_back(std::isdigit(name[0]) || name[0] == '-'
                                 ? literal(name)
                             : symbols.contains(name) ? symbols[name]
                                                      : garbage);
    return entry->second;
  }

  void parseName(Instruction &instruction) {
    static const auto opcodes = STAND_IN_NAMES(STAND_IN_OPCODES),
                      modifiers = STAND_IN_NAMES(STAND_IN_MODIFIERS),
                      comparisons = STAND_IN_NAMES(STAND_IN_COMPARISONS);
    auto find = [&](const auto &names, const std::string &name) {
      if (!names.contains(name))
        fail(instruction.text + " is not supported");
      return names.at(name);
    };
    std::istringstream parts(instruction.text = next());
    auto nextPart = [&] {
      std::string part;
      std::getline(parts, part, '.');
      return part;
    };
    instruction.opcode = Opcode(find(opcodes, nextPart()));
    if (instruction.opcode == Opcode::Setp)
      instruction.comparison = Comparison(find(comparisons, nextPart()));
    for (std::string part; !(part = nextPart()).empty();)
      if (Type type = typeOf(part); type.kind)
        (instruction.type.kind ? instruction.source : instruction.type) = type;
      else
        instruction.modifiers |= Word{1} << find(modifiers, part);
  }

  /// Gives a branch's label.
  std::string parseInstruction(Kernel &kernel) {
    Instruction &instruction =
        kernel.code.emplace_back(Instruction{.line = tokens[at].line});
    if (take("@")) {
      instruction.isNegated = take("!");
      instruction.guard = slotOf(kernel, next());
    }
    parseName(instruction);
    std::string label = instruction.opcode == Opcode::Bra ? next() : "";
    while (!take(";"))
      if (take("{"))
        (instruction.operands.empty() ? instruction.unpacks
                                      : instruction.packs) = true;
      else if (take("+"))
        instruction.offset = std::int64_t(literal(next()));
      else if (take("|") || take("!"))
        fail("this form of " + instruction.text + " is not supported");
      else if (std::string word = next(); !std::strchr(",}[]", word[0]))
        instruction.operands.push_back(slotOf(kernel, word));
    return label;
  }

  void parseKernel(Kernel &kernel) {
    kernel = {.name = next(),
              .slots = std::vector<Word>(BlockInGrid + 1),
              .sharedBytes = sharedBytes};
    slots = {{"%tid.x", ThreadInBlock},
             {"%ntid.x", BlockSize},
             {"%ctaid.x", BlockInGrid}};
    for (next(); !take(")"); take(",")) {
      Variable parameter = parseVariable();
      kernel.parameters.emplace_back(place(kernel.parameterBytes, parameter),
                                     parameter.bytes);
    }
    skipPast("{");
    std::map<std::string, std::size_t> labels;
    std::vector<std::string> targets;
    for (int depth = 1; depth > 0;)
      if (peek() == "{" || peek() == "}") {
        depth += next() == "{" ? 1 : -1;
      } else if (take(".reg") || take(".pragma")) {
        skipPast(";");
      } else if (peek() == ".shared" || peek() == ".local") {
        std::size_t &used =
            next() == ".shared" ? kernel.sharedBytes : kernel.localBytes;
        place(used, parseVariable());
        next();
      } else if (!peek().empty() && tokens[at + 1].text == ":") {
        labels[next()] = kernel.code.size();
        next();
      } else {
        targets.push_back(parseInstruction(kernel));
      }
    for (std::size_t place = 0; place < targets.size(); ++place)
      if (!targets[place].empty())
        kernel.code[place].offset = std::int64_t(labels.at(targets[place]));
  }

  std::vector<Token> tokens;
  std::size_t at = 0, sharedBytes = 0;
  std::map<std::string, Word> symbols;
  /// Of the current kernel.
  std::map<std::string, int> slots;
};

} // namespace

Module parse(std::string_view ptx) { return Parser(ptx).parseModule(); }

} // namespace halley::stand_in
