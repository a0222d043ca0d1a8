"""A run's folder: its settings, its tokenizer and its last checkpoint."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import torch
from pydantic import BaseModel
from tokenizers import Tokenizer
from transformers import AutoConfig

from humaninv_core.manifest import TOKENIZER_FILE, Labeller, ModelError, Scale
from humaninv_core.training.network import Network
from humaninv_core.training.recipe import Recipe

CHECKPOINT_FILE = "checkpoint.pt"
_FACTS_FILE = "run.json"


class Facts(BaseModel, frozen=True):
    """What a run was started with. It can only be resumed with the same."""

    recipe: Recipe
    labeller: Labeller
    scale: Scale
    data: dict[str, int]
    data_digest: str


@dataclass
class Run:
    folder: Path
    facts: Facts
    network: Network
    tokenizer: Tokenizer
    step: int = 0
    trained_tokens: int = 0
    optimiser_state: dict[str, Any] | None = None

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not (folder / CHECKPOINT_FILE).exists():
            raise ModelError(f"{folder} has no checkpoint. Give a folder made by `humaninv train`.")
        facts = Facts.model_validate_json((folder / _FACTS_FILE).read_bytes())
        state = torch.load(folder / CHECKPOINT_FILE, map_location="cpu", weights_only=True)
        config = AutoConfig.from_pretrained(folder)
        network = Network.restored(config, facts.recipe, state.pop("weights")).eval()
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        return cls(folder, facts, network, tokenizer, **state)

    def save(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        if not (self.folder / CHECKPOINT_FILE).exists():
            (self.folder / _FACTS_FILE).write_text(self.facts.model_dump_json(indent=1))
            self.network.config.save_pretrained(self.folder)
            self.tokenizer.save(str(self.folder / TOKENIZER_FILE), pretty=False)
        state = {
            "weights": self.network.state_dict(),
            "step": self.step,
            "trained_tokens": self.trained_tokens,
            "optimiser_state": self.optimiser_state,
        }
        # Written aside first, so that a kill in mid-write leaves the last checkpoint whole.
        partial = self.folder / f"{CHECKPOINT_FILE}.partial"
        torch.save(state, partial)
        partial.replace(self.folder / CHECKPOINT_FILE)
