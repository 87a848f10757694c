"""Trains a graph attention network to tell which community each node of a graph belongs to."""

import halley as hl
import halley.torch
import numpy as np
import scipy.sparse as sp
import torch
from torch import nn

LAYER = halley.torch.loads("""
def attend(Tensor<float> A([n, n], CSR), Tensor<float> H([n, heads, width], Dense),
           Tensor<float> own([heads, width], Dense), Tensor<float> other([heads, width], Dense)) {
  Tensor<float> s([n, heads], Dense);
  Tensor<float> t([n, heads], Dense);
  Tensor<float> E([n, n, heads], {D, CU, D});                   # a score for each edge and head
  s[i, h] = H[i, h, f] * own[h, f];
  t[j, h] = H[j, h, f] * other[h, f];
  E[i, j, h] = A[i, j] @(second) (s[i, h] + t[j, h]);
  E[i, j, h] = E[i, j, h] @(max) (0.2 * E[i, j, h]);            # leaky ReLU
  E[i, j, h] = exp(E[i, j, h] @(-) MAX(E[i, k, h]));            # softmax over each node's edges
  E[i, j, h] = E[i, j, h] / SUM(E[i, k, h]);
  H[i, h, f] = E[i, j, h] * H[j, h, f];
  return H;
}
""")


class Attention(nn.Module):
    """One layer, whose heads stand side by side in its result."""

    def __init__(self, inputs: int, heads: int, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(inputs, heads * width, bias=False)
        self.own = nn.Parameter(torch.randn(heads, width) / width**0.5)
        self.other = nn.Parameter(torch.randn(heads, width) / width**0.5)

    def forward(self, graph: hl.Tensor, features: torch.Tensor) -> torch.Tensor:
        """Give each node a weighted mean of its neighbours."""
        projected = self.project(features).unflatten(1, self.own.shape)
        return LAYER.attend(graph, projected, self.own, self.other).flatten(1)


def main() -> None:
    """Make up a graph of three communities, and learn them from a tenth of the nodes."""
    torch.manual_seed(0)
    dice, community = np.random.default_rng(0), np.arange(300) % 3
    chances = np.where(community[:, None] == community, 0.1, 0.005) + np.eye(300)
    graph = hl.tensor(sp.csr_array(dice.random((300, 300)) < chances), dtype=np.float32)
    labels = torch.from_numpy(community)
    features = nn.functional.one_hot(labels, 8) + torch.randn(300, 8)

    first, second = layers = nn.ModuleList([Attention(8, 4, 4), Attention(16, 1, 3)])
    optimizer = torch.optim.Adam(layers.parameters(), lr=0.01)
    for _ in range(50):
        scores = second(graph, nn.functional.elu(first(graph, features)))
        optimizer.zero_grad()
        nn.functional.cross_entropy(scores[:30], labels[:30]).backward()
        optimizer.step()
    print(f"right about {(scores.argmax(1) == labels)[30:].float().mean():.0%} of the other nodes")


if __name__ == "__main__":
    main()
