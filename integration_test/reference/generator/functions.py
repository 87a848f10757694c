"""Turns a draft and its statements into the text of a function."""

from .draft import Draft, Lines, Variable


def function(head: str, body: Lines) -> Lines:
    return [f"def {head} {{", *(f"  {line}" for line in body), "}"]


def input_labels(draft: Draft) -> set[str]:
    return {label for tensor in draft.inputs for label in tensor.labels}


def definition(draft: Draft, name: str, factor: str, body: Lines, results: list[Variable]) -> Lines:
    """Its parameters are the draft's inputs, and then the scalar `factor`."""
    parameters = [tensor.declaration for tensor in draft.inputs]
    parameters.append(f"{draft.scalars[factor]} {factor}")
    bound = input_labels(draft)
    return function(
        f"{name}({', '.join(parameters)})",
        [
            *(f"IndexLabel [{i}] = [{size}];" for i, size in draft.sizes.items() if i not in bound),
            *(f"{tensor.declaration};" for tensor in draft.tensors if tensor not in draft.inputs),
            *(f"{dtype} {s} = 1;" for s, dtype in draft.scalars.items() if s != factor),
            *body,
            f"return {', '.join(result.name for result in results)};",
        ],
    )


def main_function(draft: Draft, body: Lines) -> Lines:
    return function(
        "main()",
        [
            *label_declarations(draft),
            *(f"{tensor.declaration};" for tensor in draft.tensors),
            *(f"{dtype} {name} = 1;" for name, dtype in draft.scalars.items()),
            *(f"{tensor.name} = read({n});" for n, tensor in enumerate(draft.inputs)),
            *body,
            *(f"print({name});" for name in [*printed_tensors(draft), *draft.scalars]),
        ],
    )


def label_declarations(draft: Draft) -> Lines:
    """Leaves none, some or all of the sizes to the files, so that they are not constants."""
    share, settable = draft.dice.pick(0, 0.5, 1, 1), input_labels(draft)
    return [
        f"IndexLabel [{label}] = [{'?' if label in settable and draft.dice.chance(share) else n}];"
        for label, n in draft.sizes.items()
    ]


def printed_tensors(draft: Draft) -> list[str]:
    """Printing all shows a changed operand; printing few lets the compiler fuse and overwrite."""
    share = draft.dice.pick(0, 0.3, 1)
    results = draft.written[-1:] if draft.dice.chance(0.3) else draft.written
    return [t.name for t in draft.tensors if t in results or draft.dice.chance(share)]
