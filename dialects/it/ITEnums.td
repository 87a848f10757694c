include "dialects/Enum.td"

def IT_LoopKind : Halley_Enum<"it", "LoopKind", "in what order a loop's iterations may run",
    ["ordered", "parallel", "reduction"]>;

def IT_WriteKind : Halley_Enum<"it", "WriteKind", "how an entry reaches the result",
    ["insert", "store", "accumulate", "append", "workspace", "collect"]>;

def IT_Combination : Halley_Enum<"it", "Combination", "how the results of parts become one",
    ["disjoint", "fold", "accumulate", "concatenate", "sort"]>;

def IT_Reuse : Halley_Enum<"it", "Reuse", "whose index arrays a result may turn out to share",
    ["operands", "history"]>;

def IT_Axis : Halley_Enum<"it", "Axis", "which of a GPU's threads share a loop",
    ["tasks", "parts", "along", "across"]>;
