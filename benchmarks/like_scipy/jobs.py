"""Three jobs as a user of SciPy would write them. Nothing here knows of Halley."""

from typing import Any

import numpy as np
import scipy.sparse as sp
from scipy.sparse.linalg import cg

STEPS = 30


def page_rank(links: Any) -> Any:
    count = links.shape[0]
    degree = links.sum(axis=1)
    walk = sp.diags_array(np.divide(1, degree, np.zeros(count), where=degree != 0)) @ links
    rank, is_dangling = np.full(count, 1 / count), degree == 0
    for _ in range(STEPS):
        rank = 0.85 * (rank @ walk) + (0.15 + 0.85 * rank[is_dangling].sum()) / count
    return rank


def conjugate_gradients(stiffness: Any) -> Any:
    return cg(stiffness, np.ones(stiffness.shape[0]), rtol=0, maxiter=STEPS)[0]


def tf_idf(counts: Any) -> Any:
    rarity = np.log((1 + counts.shape[0]) / (1 + (counts > 0).sum(axis=0))) + 1
    weights = counts.log1p().multiply(rarity)
    lengths = np.sqrt(weights.power(2).sum(axis=1))
    return weights.multiply(1 / np.maximum(lengths, 1e-12)[:, None]).tocsr()
