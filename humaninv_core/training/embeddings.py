"""The embedding table as one byte for every few numbers (product quantisation).

The table is half of a small encoder. It is coded and frozen before training, so the layers learn
on exactly the vectors that ship, and coding costs no agreement with the exported model.
"""

from typing import Self

import torch
from sklearn.cluster import KMeans
from torch import nn

CODES = 256


class CodedEmbedding(nn.Module):
    codes: torch.Tensor
    codebook: torch.Tensor
    mean: torch.Tensor
    sizes: torch.Tensor

    def __init__(self, rows: int, columns: int, width: int) -> None:
        """`width` numbers of a row share one byte."""
        super().__init__()
        self.register_buffer("codes", torch.zeros(rows, columns // width, dtype=torch.uint8))
        self.register_buffer("codebook", torch.zeros(CODES, width))
        self.register_buffer("mean", torch.zeros(columns))
        self.register_buffer("sizes", torch.zeros(rows, 1))

    @classmethod
    @torch.no_grad()
    def of(cls, table: torch.Tensor, width: int) -> Self:
        coded = cls(table.shape[0], table.shape[1], width)
        coded.mean = table.mean(0)
        coded.sizes = (table - coded.mean).std(1, keepdim=True).clamp(min=1e-8)
        pieces = ((table - coded.mean) / coded.sizes).reshape(-1, width).numpy()
        sample = pieces[:: max(1, len(pieces) // 200_000) | 1]
        clusters = KMeans(CODES, n_init=1, max_iter=40, random_state=0).fit(sample)
        coded.codebook = torch.from_numpy(clusters.cluster_centers_)
        coded.codes = torch.from_numpy(clusters.predict(pieces)).byte().reshape(len(table), -1)
        return coded

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return self.codebook[self.codes[ids].long()].flatten(-2) * self.sizes[ids] + self.mean
