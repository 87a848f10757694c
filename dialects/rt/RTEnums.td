include "dialects/Enum.td"

def RT_ArrayKind : Halley_Enum<"rt", "ArrayKind", "one of a tensor's arrays",
    ["pos", "crd", "values"]>;
