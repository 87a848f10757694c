"""The kinds of program."""

from . import (
    built_ins,
    complex_numbers,
    control,
    empty,
    expressions,
    factorisations,
    gathers,
    gradients,
    jumps,
    statements,
    sweeps,
    targets,
    transfers,
    wide,
)
from .draft import ExpressionForm, StatementForm, Tier
from .formats import any_format, compressed_format, often_dense_beneath, usual_format

ONE_TYPE = [["double"], ["double"], ["double"], ["float"], ["int"], ["long"]]
MIXED_TYPES = [*ONE_TYPE, *[["double", "float", "int", "long"]] * 3, ["int", "long"]]
COMPLEX_TYPES = [["complex"], ["complex"], ["cfloat"], ["complex", "cfloat", "double", "int"]]

ARITHMETIC: list[ExpressionForm] = [
    expressions.scaled,
    expressions.hadamard,
    expressions.plain_sum,
    expressions.contraction,
    expressions.contraction,
]
# These have entries only where some operand does.
SPARSE_OPERATIONS: list[ExpressionForm] = [
    *ARITHMETIC,
    expressions.any_binary,
    expressions.mapped,
    expressions.selection,
    expressions.semiring_product,
    expressions.reduction,
]
ALL_OPERATIONS: list[ExpressionForm] = [
    *SPARSE_OPERATIONS,
    expressions.filled,
    expressions.comparison,
    expressions.logical,
]

SUBSCRIPTED: list[ExpressionForm] = [
    *[gathers.gather] * 8,
    *[gathers.stencil, gathers.window, built_ins.choice] * 2,
    *[built_ins.along] * 3,
    gathers.limited_by_equality,
    gathers.summed_equality,
    built_ins.quotient,
    built_ins.rounded,
]

COMPUTATIONS: list[StatementForm] = [
    *[statements.assignment] * 6,
    statements.outermost_reduction,
    statements.outermost_reduction,
    statements.diagonal,
    statements.printed_sum,
]
DATA_FLOW: list[StatementForm] = [
    statements.assignment,
    *[statements.pipeline, statements.shared_pattern, statements.update] * 2,
    *[statements.single_entry] * 2,
    statements.scalar_assignment,
    transfers.copy,
    transfers.printed_tensor,
    transfers.repack,
]
CONTROL_FLOW: list[StatementForm] = [
    *[control.for_loop, control.branch, control.call] * 2,
    control.for_loop,
    control.while_loop,
]
PARTS: list[StatementForm] = [
    *[statements.assignment, targets.scatter] * 8,
    *[targets.slice_assignment] * 5,
    *[targets.compound, targets.compound_scalar, gathers.extreme_past_edge] * 2,
    gathers.bands,
    built_ins.found,
    built_ins.real_function,
    statements.printed_sum,
    transfers.copy,
]

OBJECTIVE = Tier(
    any_format,
    [["double"]],
    [*ARITHMETIC, *ALL_OPERATIONS, *SUBSCRIPTED[5:], *[gradients.smooth] * 4],
    [
        *COMPUTATIONS[:-1],
        *DATA_FLOW,
        *[gradients.folding_scatter, targets.slice_assignment, gradients.solved] * 2,
        *[gradients.scalar_function, targets.compound, targets.compound_scalar],
        *[transfers.literal, wide.network],
    ],
    [*CONTROL_FLOW, jumps.for_found, jumps.for_range],
    has_extras=True,
)

TIERS = {
    "core": Tier(usual_format, [["double"]], [], [statements.sparse_times_dense]),
    "algebra": Tier(
        any_format, ONE_TYPE, ARITHMETIC, [*[statements.assignment] * 5, statements.printed_sum]
    ),
    "full": Tier(
        any_format,
        MIXED_TYPES,
        ALL_OPERATIONS,
        [*COMPUTATIONS, statements.rounded_function],
        has_extras=True,
    ),
    "programs": Tier(
        any_format,
        MIXED_TYPES,
        [*ARITHMETIC, *ALL_OPERATIONS],
        [*DATA_FLOW, transfers.literal],
        CONTROL_FLOW,
        has_extras=True,
    ),
    "wide": Tier(
        any_format,
        MIXED_TYPES,
        ALL_OPERATIONS,
        [wide.network, wide.network, wide.dense_network, wide.long_merge],
        labels="ijklmn",
        has_extras=True,
    ),
    "hypersparse": Tier(
        compressed_format,
        MIXED_TYPES,
        SPARSE_OPERATIONS,
        [*COMPUTATIONS, *DATA_FLOW],
        has_extras=True,
        hypersparse=True,
    ),
    "empty": Tier(
        often_dense_beneath,
        MIXED_TYPES,
        [*ARITHMETIC, *ALL_OPERATIONS, *[empty.unassigned] * 3],
        [*[empty.row_lookup] * 10, *COMPUTATIONS, wide.network, statements.update, transfers.copy],
        has_extras=True,
        mostly_empty=True,
    ),
    "subscripts": Tier(
        any_format,
        MIXED_TYPES,
        [*SUBSCRIPTED, *ALL_OPERATIONS],
        PARTS,
        [jumps.for_found, jumps.for_found, jumps.for_range, jumps.endless_while, control.branch],
        has_extras=True,
    ),
    "repeats": Tier(
        any_format,
        MIXED_TYPES,
        [*ARITHMETIC, *ALL_OPERATIONS, *[gathers.gather] * 3],
        [*[statements.assignment] * 3, targets.scatter, transfers.copy, statements.single_entry],
        [control.time_steps] * 6,
        has_extras=True,
    ),
    "factorisations": Tier(
        any_format, MIXED_TYPES + COMPLEX_TYPES, [], [factorisations.factorisation]
    ),
    "complex": Tier(
        any_format,
        COMPLEX_TYPES,
        [
            *ARITHMETIC,
            *ALL_OPERATIONS,
            *SUBSCRIPTED[4:],
            *[complex_numbers.composed, complex_numbers.part] * 3,
        ],
        [
            *COMPUTATIONS,
            *DATA_FLOW,
            *PARTS[10:],
            transfers.literal,
            wide.network,
            wide.dense_network,
            *[complex_numbers.function] * 2,
        ],
        [*CONTROL_FLOW, control.time_steps, control.time_steps],
        has_extras=True,
    ),
    "gradients": Tier(
        any_format, [["double"]], [], [gradients.differentiated], objective=OBJECTIVE
    ),
    "sweeps": Tier(
        any_format,
        [*ONE_TYPE, ["complex"]],
        ARITHMETIC,
        [sweeps.sweep, sweeps.sweep, sweeps.product_by_fibre],
    ),
}
