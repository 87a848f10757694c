// The table of element types, in MLIR's terms.
#pragma once

#include "runtime/Elements.h"

#include "mlir/IR/BuiltinTypes.h"

namespace halley::ta {

inline mlir::Type typeOfElement(runtime::Element element,
                                mlir::MLIRContext *context) {
  return runtime::visitElement(element, [&]<class T>() -> mlir::Type {
    if constexpr (std::is_integral_v<T>)
      return mlir::IntegerType::get(context, 8 * sizeof(T));
    else if constexpr (std::is_same_v<T, float>)
      return mlir::Float32Type::get(context);
    else if constexpr (std::is_same_v<T, double>)
      return mlir::Float64Type::get(context);
    else if constexpr (runtime::ComplexNumber<T>)
      return mlir::ComplexType::get(
          typeOfElement(runtime::elementOf<runtime::PartOf<T>>, context));
    else
      static_assert(false, "give the new element its MLIR type");
  });
}

/// Null unless a tensor can hold `type`.
inline const runtime::ElementTraits *findElement(mlir::Type type) {
  for (const runtime::ElementTraits &traits : runtime::elementTypes)
    if (typeOfElement(traits.element, type.getContext()) == type)
      return &traits;
  return nullptr;
}

} // namespace halley::ta
