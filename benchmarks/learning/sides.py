"""One layer of each network, as each side writes it. All take the same weights."""

from collections.abc import Callable
from typing import Any

import halley as hl
import halley.torch
import numpy as np
import torch
from torch.func import functional_call
from torch.nn.functional import leaky_relu
from torch_geometric.nn import GATConv, GCNConv
from train_attention import LAYER

# From the features, a weight matrix, and for attention two more of heads x width.
Layer = Callable[..., torch.Tensor]


def _edges(graph: Any) -> torch.Tensor:
    """Return the sources and the targets. A row of the graph gathers from its columns."""
    return torch.from_numpy(np.stack(graph.tocoo().coords[::-1])).long()


def _csr(graph: Any) -> torch.Tensor:
    arrays = map(torch.from_numpy, (graph.indptr, graph.indices, graph.data))
    return torch.sparse_csr_tensor(*arrays, graph.shape)


def halley_gcn(graph: Any) -> Layer:
    held = hl.tensor(graph)
    return lambda x, weight: halley.torch.einsum("ij,jf->if", held, x @ weight.T)


def sparse_gcn(graph: Any) -> Layer:
    held = _csr(graph)
    return lambda x, weight: torch.sparse.mm(held, x @ weight.T)


def geometric_gcn(graph: Any, *, is_csr: bool) -> Layer:
    given = (_csr(graph),) if is_csr else (_edges(graph), torch.from_numpy(graph.data))
    layer = GCNConv(1, 1, normalize=False, bias=False)
    return lambda x, weight: functional_call(layer, {"lin.weight": weight}, (x, *given))


def halley_gat(graph: Any) -> Layer:
    held = hl.tensor(graph)

    def layer(x: torch.Tensor, weight: torch.Tensor, own: Any, other: Any) -> torch.Tensor:
        return LAYER.attend(held, (x @ weight.T).unflatten(1, own.shape), own, other).flatten(1)

    return layer


def sparse_gat(graph: Any) -> Layer:
    sources, targets = _edges(graph)
    where = torch.stack([targets, sources])

    def head(h: torch.Tensor, own: torch.Tensor, other: torch.Tensor) -> torch.Tensor:
        scores = leaky_relu((h @ own)[targets] + (h @ other)[sources], 0.2)
        listed = torch.sparse_coo_tensor(where, scores, graph.shape, is_coalesced=True)
        return torch.sparse.mm(torch.sparse.softmax(listed, 1).to_sparse_csr(), h)

    def layer(x: torch.Tensor, weight: torch.Tensor, own: Any, other: Any) -> torch.Tensor:
        return torch.cat([*map(head, (x @ weight.T).chunk(len(own), 1), own, other)], 1)

    return layer


def geometric_gat(graph: Any) -> Layer:
    edges, layers = _edges(graph), {}

    def layer(x: torch.Tensor, weight: torch.Tensor, own: Any, other: Any) -> torch.Tensor:
        heads, width = own.shape
        if own.shape not in layers:
            layers[own.shape] = GATConv(1, width, heads, add_self_loops=False, bias=False)
        weights = {"lin.weight": weight, "att_dst": own[None], "att_src": other[None]}
        return functional_call(layers[own.shape], weights, (x, edges))

    return layer


SIDES: dict[str, dict[str, Callable[[Any], Layer]]] = {
    "GCN": {
        "Halley": halley_gcn,
        "torch.sparse": sparse_gcn,
        "PyG on edges": lambda graph: geometric_gcn(graph, is_csr=False),
        "PyG on CSR": lambda graph: geometric_gcn(graph, is_csr=True),
    },
    "GAT": {"Halley": halley_gat, "torch.sparse": sparse_gat, "PyG on edges": geometric_gat},
}
