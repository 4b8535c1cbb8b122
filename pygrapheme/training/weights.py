"""The float weights of a finished run, from which its model image is made."""

import io
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import torch

from pygrapheme.errors import GraphemeError
from pygrapheme.files import file_error, write_atomically
from pygrapheme.image import MODEL_MAGIC, pack
from pygrapheme.languages.compiler import compile_language
from pygrapheme.training.export import Floats, Scoring, network_section, units_section
from pygrapheme.training.frontend import frontend_section
from pygrapheme.training.network import Network
from pygrapheme.training.tying import Tying


@dataclass(frozen=True)
class Weights:
    network: Network
    tying: Tying
    unit_counts: Floats

    def save(self, path: Path) -> None:
        arrays = {name: value.numpy() for name, value in self.network.state_dict().items()}
        data = io.BytesIO()
        np.savez_compressed(data, tying=self.tying.units, unit_counts=self.unit_counts, **arrays)
        write_atomically(path, data.getvalue())

    @classmethod
    def load(cls, path: Path) -> "Weights":
        try:
            arrays = dict(np.load(path))
            tying, counts = Tying(arrays.pop("tying")), arrays.pop("unit_counts")
            network = Network(len(counts))
            network.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
        except OSError as error:
            raise file_error(path, error) from error
        except (BadZipFile, EOFError, KeyError, RuntimeError, TypeError, ValueError) as error:
            raise GraphemeError(f"{path}: not the weights.npz of a training run") from error
        return cls(network, tying, counts)

    def image(self, language: str, patches: list[torch.Tensor], scoring: Scoring) -> bytes:
        sections = {
            "NETW": network_section(self.network, patches),
            "UNIT": units_section(self.tying, self.unit_counts, scoring),
            "FRNT": frontend_section(),
        }
        return pack(MODEL_MAGIC, sections | compile_language(language))


def start_from(network: Network, path: Path, tying: Tying) -> None:
    """Takes the weights of an earlier run. Its output layer is kept only if its units are."""
    earlier = Weights.load(path)
    state = earlier.network.state_dict()
    if not np.array_equal(earlier.tying.units, tying.units):
        state |= network.units.state_dict(prefix="units.")
    network.load_state_dict(state)
