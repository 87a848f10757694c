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

def TA_ReadOp : TA_Op<"read", [TA_PerDimension<"a size", "getSizes()">]> {
  let summary = "A tensor from a file";
  let description = [{
    The file is `path`, or else input number `input`, where -1 is `read()`.
    `triangle` is `read`'s second argument. `sizes` serve only a file that does
    not state its own: an unknown one is -1, or -2 - d if it must equal that of
    dimension d. `table` stands for `read_table`, and needs a dense result.

    ```mlir
    %R = ta.read path "graph.mtx" input %input triangle 1[%m, %n] : <f64, [D, CU]>
    ```
  }];
  let arguments = (ins OptionalAttr<StrAttr>:$path, I64:$input,
                       ConfinedAttr<I64Attr, [IntMinValue<1>, IntMaxValue<5>]>:$triangle,
                       Variadic<Index>:$sizes, UnitAttr:$table);
  let results = (outs TA_Tensor:$result);
  let assemblyFormat = [{
    (`table` $table^)? (`path` $path^)? `input` $input `triangle` $triangle `[` $sizes `]` attr-dict
    `:` type($result)
  }];
}

def TA_WriteOp : TA_Op<"write"> {
  let summary = "Writes a tensor to a file";
  let description = [{
    The file is `path`, or else path number `input` of the command line. Its
    ending chooses the kind of file.

    ```mlir
    ta.write %A, "out.mtx" : <f64, [D, CU]>
    ```
  }];
  let arguments = (ins TA_Tensor:$tensor, OptionalAttr<StrAttr>:$path,
                       DefaultValuedAttr<I64Attr, "0">:$input);
  let assemblyFormat = "$tensor (`,` $path^)? attr-dict `:` type($tensor)";
}

def TA_WriteCountOp : TA_Op<"write_count"> {
  let summary = "How often this run has written a file so far";
  let description = [{
    The file is named as in `ta.read`. While the count stays the same, a tensor
    that was read from it early is still good.

    ```mlir
    %writes = ta.write_count path "graph.mtx" input %input
    ```
  }];
  let arguments = (ins OptionalAttr<StrAttr>:$path, I64:$input);
  let results = (outs I64:$result);
  let assemblyFormat = "(`path` $path^)? `input` $input attr-dict";
}

def TA_PrintOp : TA_Op<"print"> {
  let summary = "Prints a tensor's arrays";
  let description = [{
    Each level's pos and crd, and then the values.

    ```mlir
    ta.print %A : <f64, [D, CU]>
    ```
  }];
  let arguments = (ins TA_Tensor:$tensor);
  let assemblyFormat = "$tensor attr-dict `:` type($tensor)";
}

def TA_ShowOp : TA_Op<"show"> {
  let summary = "Prints a tensor for people";
  let description = [{
    Its shape and format, and then a grid of values or a spy plot.

    ```mlir
    ta.show "A" %A : <f64, [D, CU]>
    ```
  }];
  let arguments = (ins StrAttr:$label, TA_Tensor:$tensor);
  let assemblyFormat = "$label $tensor attr-dict `:` type($tensor)";
}

def TA_PrintLineOp : TA_Op<"print_line"> {
  let summary = "Prints a line, formatted as `ta.check`'s message is";
  let description = [{
    Each `{n}` must name an argument.

    ```mlir
    ta.print_line "entries: {0}"(%count : i64)
    ```
  }];
  let arguments = (ins StrAttr:$format, Variadic<TA_Number>:$arguments);
  let assemblyFormat =
      "$format (`(` $arguments^ `:` type($arguments) `)`)? attr-dict";
  let hasVerifier = 1;
}

def TA_TimeOp : TA_Op<"time"> {
  let summary = "Reads the clock, in seconds";
  let description = [{
    `ta-keep-timed` makes the work between two of these run.

    ```mlir
    %now = ta.time
    ```
  }];
  let results = (outs F64:$result);
  let assemblyFormat = "attr-dict";
}

def TA_KeepOp : TA_Op<"keep"> {
  let summary = "Makes a value be computed, here, even if nothing else uses it";
  let description = [{
    It does nothing, but counts as a side effect. So neither the value nor a
    loop around this op can be dropped or moved.

    ```mlir
    ta.keep %scale : f64
    ```
  }];
  let arguments = (ins AnyTypeOf<[TA_Tensor, TA_Number]>:$value);
  let assemblyFormat = "$value attr-dict `:` type($value)";
}

def TA_PrintElapsedOp : TA_Op<"print_elapsed"> {
  let summary = "Prints a duration";
  let description = [{
    The line starts with `ELAPSED_TIME =`.

    ```mlir
    ta.print_elapsed %seconds
    ```
  }];
  let arguments = (ins F64:$seconds);
  let assemblyFormat = "$seconds attr-dict";
}

def TA_RandomKeyOp : TA_Op<"random_key"> {
  let summary = "A new key for `ta.random` each time it runs";
  let description = [{
    The keys follow from the run's seed.

    ```mlir
    %key = ta.random_key
    ```
  }];
  let results = (outs I64:$result);
  let assemblyFormat = "attr-dict";
}

def TA_BeginStatementOp : TA_Op<"begin_statement"> {
  let summary = "Marks the start of a source statement, for `--stats`";
  let description = [{
    Time and memory are charged to its location until the next one. No statement
    is fused across it.

    ```mlir
    ta.begin_statement
    ```
  }];
  let assemblyFormat = "attr-dict";
}

def TA_NoteOp : TA_Op<"note"> {
  let summary = "Tells `--stats` which plan is running";
  let description = [{
    The text is shown once, beneath the current statement's line.

    ```mlir
    ta.note "y: loop order i, j"
    ```
  }];
  let arguments = (ins StrAttr:$text);
  let assemblyFormat = "$text attr-dict";
}

def TA_WeighOp : TA_Op<"weigh"> {
  let summary = "Warns of a statement that is about to visit far too many points";
  let description = [{
    It does so once in a run, if they will take seconds and are vastly more than the
    entries of the statement's tensors.

    ```mlir
    ta.weigh %points, %entries, "it takes size(i) * size(j) steps"
    ```
  }];
  let arguments = (ins F64:$points, F64:$entries, StrAttr:$cause);
  let assemblyFormat = "$points `,` $entries `,` $cause attr-dict";
}

def TA_PollOp : TA_Op<"poll"> {
  let summary = "Lets the host stop a loop";
  let description = [{
    Raises a fault if the host has asked for the run to stop.

    ```mlir
    ta.poll
    ```
  }];
  let assemblyFormat = "attr-dict";
}

#endif
