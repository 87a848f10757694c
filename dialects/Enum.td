//===- Enums from a list of spellings ------------------------*- tablegen -*-===//

#ifndef HALLEY_ENUM
#define HALLEY_ENUM

include "mlir/IR/EnumAttr.td"

class Halley_Enum<string dialect, string name, string summary, list<string> cases>
    : I32EnumAttr<name, summary, !foreach(i, !range(cases),
        I32EnumAttrCase<!toupper(!substr(cases[i], 0, 1)) # !substr(cases[i], 1),
                        i, cases[i]>)> {
  let cppNamespace = "::halley::" # dialect;
}

#endif
