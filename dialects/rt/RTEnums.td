include "dialects/Enum.td"

def RT_ArrayKind : Halley_Enum<"rt", "ArrayKind", "one of a tensor's arrays",
    ["pos", "crd", "values"]>;

def RT_Phase : Halley_Enum<"rt", "Phase", "what a call of a kernel is to do",
    ["usual", "refill", "record", "replay"]>;

def RT_Refill : Halley_Enum<"rt", "Refill", "how a known pattern gets its values",
    ["none", "workspace", "appended", "sorted"]>;

def RT_Outcome : Halley_Enum<"rt", "Outcome", "what becomes of what a GPU's kernel makes",
    ["stores", "accumulates", "reduces", "assembles"]>;
