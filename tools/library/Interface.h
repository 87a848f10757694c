// The C names of a library's types, functions and parameters.
#pragma once

#include "tools/driver/Signature.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace halley {

/// Every name is an identifier that C and C++ allow, and none hides another.
struct Interface {
  struct Struct {
    runtime::TensorType type;
    std::string name;
    /// The function that checks one.
    std::string check;
  };

  struct Parameter {
    const Signature::Variable *variable;
    bool isResult;
    std::string type;
    std::string name;
  };

  struct Function {
    const Signature *signature;
    std::string name;
    /// Those of the `def`, then its results.
    std::vector<Parameter> parameters;
  };

  std::string prefix;
  std::string release, setThreads, setChecks;
  std::vector<Struct> structs;
  std::vector<Function> functions;
};

/// `libraryName` may be any text.
Interface designInterface(llvm::StringRef libraryName,
                          llvm::ArrayRef<Signature> functions);

} // namespace halley
