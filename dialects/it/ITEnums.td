include "dialects/Enum.td"

def IT_WriteKind : Halley_Enum<"it", "WriteKind", "how an entry reaches the result",
    ["insert", "store", "accumulate", "append", "scatter", "collect"]>;
