"""epochs.py NETWORK GRAPH SIDE: prints the memory, an early loss, and each epoch's time."""

import resource
import sys
import time
import warnings
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp
import torch

from learning.sides import SIDES


class Sizes(NamedTuple):
    nodes: int
    edges: int
    features: int
    classes: int
    heads: int
    width: int
    epochs: int


GRAPHS = {
    "arxiv": Sizes(169_343, 1_166_243, 128, 40, 4, 32, 6),
    "Cora": Sizes(2_708, 5_278, 1_433, 7, 8, 8, 100),
}


def draw_graph(sizes: Sizes) -> Any:
    """Return an undirected graph with hubs and self-loops, normalised as for a GCN."""
    dice = np.random.default_rng(0)
    ends = (dice.random((2, sizes.edges)) ** [[1], [2.5]] * sizes.nodes).astype(np.int32)
    ends = dice.permutation(sizes.nodes).astype(np.int32)[ends]
    links = sp.csr_array((np.ones(sizes.edges), ends), shape=(sizes.nodes,) * 2)
    links = (links + links.T + sp.eye_array(sizes.nodes)).sign()
    scale = sp.diags_array(links.sum(1) ** -0.5)
    graph = (scale @ links @ scale).astype(np.float32).tocsr()
    graph.sort_indices()
    return graph


def _peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    network, name, side = sys.argv[1:]
    warnings.simplefilter("ignore")
    sizes = GRAPHS[name]
    torch.manual_seed(0)
    features = torch.randn(sizes.nodes, sizes.features)
    labels = torch.randint(sizes.classes, (sizes.nodes,))
    hidden = sizes.heads * sizes.width

    def weights(inputs: int, heads: int, width: int) -> list[torch.Tensor]:
        shapes = [(heads * width, inputs)] + [(heads, width)] * (2 if network == "GAT" else 0)
        return [(torch.randn(shape) / shape[1] ** 0.5).requires_grad_() for shape in shapes]

    first = weights(sizes.features, sizes.heads, sizes.width)
    second = weights(hidden, 1, sizes.classes)
    optimizer = torch.optim.Adam(first + second, lr=0.01)
    graph, times = draw_graph(sizes), []
    before = _peak_megabytes()
    layer = SIDES[network][side](graph)
    for _ in range(sizes.epochs):
        start = time.perf_counter()
        optimizer.zero_grad()
        loss = torch.nn.functional.cross_entropy(
            layer(layer(features, *first).relu(), *second), labels
        )
        loss.backward()
        optimizer.step()
        times.append(time.perf_counter() - start)
        if len(times) == GRAPHS["arxiv"].epochs:
            early_loss = loss.item()
    print(_peak_megabytes() - before, early_loss, *(1e3 * seconds for seconds in times))


if __name__ == "__main__":
    main()
