#include "frontend/check/Scope.h"

using namespace llvm;

namespace halley::frontend {

static StringRef describe(const Symbol &symbol) {
  if (symbol.label)
    return "a label";
  return symbol.variable->isTensor() ? "a tensor" : "a scalar";
}

void Scope::endHead() {
  for (auto &entry : blocks.back())
    entry.second.mayBeHidden = true;
}

void Scope::declare(const Symbol &symbol) {
  Span name = symbol.place;
  auto [entry, isNew] = blocks.back().try_emplace(name, symbol);
  isNew |= entry->second.mayBeHidden;
  if (!isNew)
    diagnostics
        .error(name,
               "'{0}' is already declared in this block; choose another "
               "name",
               name)
        .note(entry->second.place, "'{0}' is first declared here", name);
  else if (symbol.label || (symbol.variable && !symbol.variable->isTensor()))
    claim(name, symbol.label != nullptr);
  entry->second = isNew ? symbol : Symbol{entry->second.place};
}

const Symbol *Scope::find(StringRef name) const {
  for (const StringMap<Symbol> &block : reverse(blocks))
    if (auto entry = block.find(name); entry != block.end())
      return &entry->second;
  return nullptr;
}

const Variable *Scope::findVariable(StringRef name) const {
  const Symbol *symbol = find(name);
  return symbol ? symbol->variable : nullptr;
}

const Variable *Scope::tensor(Span name) {
  const Variable *found = findVariable(name);
  if (found && found->isTensor())
    return found;
  reportMismatch(name, "a tensor", "");
  return nullptr;
}

const Variable *Scope::variable(Span name) {
  const Variable *found = findVariable(name);
  if (!found)
    reportMismatch(name, "a tensor or a scalar",
                   "; a variable is declared with 'var' or 'Tensor'");
  return found;
}

Label *Scope::label(Span name) {
  const Symbol *symbol = find(name);
  if (symbol && symbol->label)
    return symbol->label;
  reportMismatch(name, "a label",
                 "; a label is declared as in 'IndexLabel [i] = [4];'");
  return nullptr;
}

void Scope::reportMismatch(Span name, StringRef wanted, StringRef wayOut) {
  const Symbol *symbol = find(name);
  if (!symbol)
    return reportUndeclared(name, wayOut);
  if (!symbol->isBroken())
    diagnostics
        .error(name, "'{0}' is {1}, not {2}{3}", name, describe(*symbol),
               wanted, wayOut)
        .note(symbol->place, "'{0}' is declared here", name);
}

void Scope::reportUndeclared(Span name, StringRef wayOut) {
  if (!reported.insert(name).second)
    return;
  // The search is quadratic over a file, and only so many errors are shown.
  SmallVector<StringRef> names;
  if (reported.size() <= limits::diagnostics)
    names = visibleNames();
  diagnostics
      .error(name, "'{0}' is not declared{1}", name,
             closestTo(name, names).empty() ? wayOut : "")
      .suggest(name, names);
}

SmallVector<StringRef> Scope::visibleNames() const {
  SmallVector<StringRef> names;
  for (const StringMap<Symbol> &block : blocks)
    append_range(names, block.keys());
  sort(names);
  return names;
}

void Scope::claim(Span name, bool isIndex) {
  const Role &first = roles.try_emplace(name, name, isIndex).first->second;
  if (first.isIndex == isIndex || !reported.insert(name).second)
    return;
  diagnostics
      .error(name,
             "'{0}' is both a scalar and an index or label in this function; "
             "rename one of them",
             name)
      .note(first.place, "'{0}' is {1} here", name,
            first.isIndex ? "an index or label" : "a scalar");
}

} // namespace halley::frontend
