"""A model folder: `model.onnx`, `tokenizer.json`, and the manifest that says how to read them."""

from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError

BUNDLED = Path(__file__).with_name("bundled")
MANIFEST_FILE = "manifest.json"
GRAPH_FILE = "model.onnx"
TOKENIZER_FILE = "tokenizer.json"


class ModelError(ValueError):
    """The model that was asked for cannot be used. The message says why."""


class Labeller(BaseModel, frozen=True):
    """The BERTScore encoder, and the layer whose output is matched."""

    model: str = "distilbert/distilbert-base-uncased"
    layer: int = 5


class Scale(BaseModel, frozen=True):
    """The recalls that count as involvement 0 and 1."""

    low: float = 0.72
    high: float = 1.0

    def involvement(self, recall: float) -> float:
        return min(1.0, max(0.0, (recall - self.low) / (self.high - self.low)))


class Band(BaseModel, frozen=True):
    """The ends of the 90% interval at each knot, for texts of about this many words."""

    words: int
    lower: list[float]
    upper: list[float]


class Calibration(BaseModel, frozen=True):
    """Piecewise-linear maps from the network's mean output, tabulated at `knots`."""

    knots: list[float]
    involvement: list[float]
    bands: list[Band]
    familiar_tokens_per_word: float


class Crf(BaseModel, frozen=True):
    """A two-state chain over words. Each value is a log-odds."""

    bias: float = 0.0
    switch: float = 5.0
    least_evidence: float = 0.0


class ErrorRates(BaseModel, frozen=True):
    """How many wholly human texts got `review` at each threshold in an evaluation."""

    corpora: list[str]
    human_texts: int
    reviewed: dict[str, int]

    def at(self, bst: float) -> float:
        """The rate at the nearest measured threshold that is no lower: never an underestimate."""
        measured = sorted(self.reviewed, key=float)
        nearest = next((key for key in measured if float(key) >= bst), measured[-1])
        return self.reviewed[nearest] / self.human_texts


class Manifest(BaseModel, frozen=True):
    format: Literal[1] = 1
    version: str
    encoder: str
    max_tokens: int
    labeller: Labeller
    scale: Scale
    data: dict[str, int]
    trained_tokens: int
    calibration: Calibration
    crf: Crf
    error_rates: ErrorRates | None = None

    @classmethod
    def load(cls, model: str | Path | None = None) -> Self:
        path = model_folder(model) / MANIFEST_FILE
        try:
            return cls.model_validate_json(path.read_bytes())
        except FileNotFoundError:
            raise ModelError(
                f"{path.parent} has no {MANIFEST_FILE}. Give a folder made by `humaninv export`."
            ) from None
        except ValidationError as error:
            raise ModelError(f"{path} is not a manifest that this release reads: {error}") from None

    def save(self, folder: Path) -> None:
        (folder / MANIFEST_FILE).write_text(self.model_dump_json(indent=1) + "\n")


def model_folder(model: str | Path | None) -> Path:
    """The bundled model, a folder, or a Hugging Face repository (downloaded once)."""
    if not model:
        return BUNDLED
    if Path(model).is_dir():
        return Path(model)
    from huggingface_hub import snapshot_download

    try:
        files = [MANIFEST_FILE, GRAPH_FILE, TOKENIZER_FILE]
        return Path(snapshot_download(str(model), allow_patterns=files))
    except (OSError, ValueError) as error:
        raise ModelError(
            f"The model {model} is neither a folder nor a Hugging Face repository within reach."
        ) from error
