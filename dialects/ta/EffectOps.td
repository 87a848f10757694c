//===- Checks, input and output ------------------------------*- tablegen -*-===//

#ifndef HALLEY_TA_EFFECT_OPS
#define HALLEY_TA_EFFECT_OPS

include "dialects/ta/TABase.td"

def TA_CheckOp : TA_Op<"check"> {
  let summary = "Stops the program with a message unless a condition holds";
  let description = [{
    In the message and its notes, `{1}` stands for the second argument and `{{`
    for a brace. Each note has a place in `notePlaces`. Checks are ops of their
    own, so that they outlive the dead statements that they guard.

    ```mlir
    ta.check %same, "index 'j' has size {0} in 'B' but {1} in 'A'"(%a, %b : i64, i64)
    ```
  }];
  let arguments = (ins I1:$condition, StrAttr:$message,
                       Variadic<TA_Number>:$arguments,
                       OptionalAttr<StrArrayAttr>:$notes,
                       OptionalAttr<LocationArrayAttr>:$notePlaces);
  let assemblyFormat = [{
    $condition `,` $message (`(` $arguments^ `:` type($arguments) `)`)? attr-dict
  }];
  let hasVerifier = 1;
  let hasCanonicalizeMethod = 1;
}

def TA_ReadOp : TA_Op<"read"> {
  let summary = "A tensor from a file";
  let description = [{
    The file is `path`, or else input number `input`, where -1 is `read()`.
    `triangle` is `read`'s second argument. `sizes`, with -1 for unknown, serve
    only a file that does not state its own.
  }];
  let arguments = (ins OptionalAttr<StrAttr>:$path, I64:$input,
                       ConfinedAttr<I64Attr, [IntMinValue<1>, IntMaxValue<5>]>:$triangle,
                       Variadic<Index>:$sizes);
  let results = (outs TA_Tensor:$result);
  let assemblyFormat = [{
    (`path` $path^)? `input` $input `triangle` $triangle `[` $sizes `]` attr-dict
    `:` type($result)
  }];
  let hasVerifier = 1;
}

def TA_WriteOp : TA_Op<"write"> {
  let summary = "Writes a tensor to a file";
  let arguments = (ins TA_Tensor:$tensor, StrAttr:$path);
  let assemblyFormat = "$tensor `,` $path attr-dict `:` type($tensor)";
}

def TA_PrintOp : TA_Op<"print"> {
  let summary = "Prints a tensor's arrays";
  let arguments = (ins TA_Tensor:$tensor);
  let assemblyFormat = "$tensor attr-dict `:` type($tensor)";
}

def TA_ShowOp : TA_Op<"show"> {
  let summary = "Prints a tensor for people";
  let arguments = (ins StrAttr:$label, TA_Tensor:$tensor);
  let assemblyFormat = "$label $tensor attr-dict `:` type($tensor)";
}

def TA_PrintLineOp : TA_Op<"print_line"> {
  let summary = "Prints a line, formatted as `ta.check`'s message is";
  let arguments = (ins StrAttr:$format, Variadic<TA_Number>:$arguments);
  let assemblyFormat =
      "$format (`(` $arguments^ `:` type($arguments) `)`)? attr-dict";
  let hasVerifier = 1;
}

def TA_TimeOp : TA_Op<"time"> {
  let summary = "Reads the clock, in seconds";
  let results = (outs F64:$result);
  let assemblyFormat = "attr-dict";
}

def TA_PrintElapsedOp : TA_Op<"print_elapsed"> {
  let summary = "Prints a duration";
  let arguments = (ins F64:$seconds);
  let assemblyFormat = "$seconds attr-dict";
}

def TA_RandomKeyOp : TA_Op<"random_key"> {
  let summary = "A new key for `ta.random` each time it runs";
  let results = (outs I64:$result);
  let assemblyFormat = "attr-dict";
}

def TA_StatementOp : TA_Op<"statement"> {
  let summary = "Marks the start of a source statement, for `--stats`";
  let assemblyFormat = "attr-dict";
}

def TA_PollOp : TA_Op<"poll"> {
  let summary = "Lets the host stop a loop";
  let assemblyFormat = "attr-dict";
}

#endif
