"""What fixed point and the beam cost on dev, against a float network and an exhaustive search."""

from pathlib import Path

import numpy as np
import torch

from benchmarks.task import load_task
from pygrapheme import Recognizer
from pygrapheme.costs import LIST_NAT, NAT
from pygrapheme.lexicon.builder import entries_of
from pygrapheme.training.export import Scoring
from pygrapheme.training.frontend import patches_of
from pygrapheme.training.weights import Weights
from tests import reference

_LEAD_IN = 280  # GR_LEAD_IN, which the core adds to push-to-talk audio


def main() -> None:
    torch.set_num_threads(1)
    task = load_task("dev")
    weights = Weights.load(Path("models/recipes/de/weights.npz"))
    recognizer = Recognizer(task.names)
    names, stream, image = recognizer.lists[0], recognizer.stream(), bytes(recognizer.model.image)
    handles, rows, priors = entries_of(names.handle).T
    forms = [names.labels_at(handle) for handle in handles.tolist()]
    search = reference.ExhaustiveSearch(forms, weights.tying)

    def ranking(costs: np.typing.NDArray[np.float64]) -> list[str]:
        best = rows[np.lexsort((rows, search(costs) + priors / LIST_NAT))[:200]]
        return [task.names[row] for row in dict.fromkeys(best.tolist())]

    floats, integers = [], []
    for clip in task.clips:
        pcm = np.pad(clip, (_LEAD_IN, 0), "edge")
        logits, _ = reference.float_outputs(weights.network, reference.patches(pcm))
        floats.append(
            ranking(reference.unit_costs(logits, weights.tying, weights.unit_counts, Scoring()))
        )
        logits, _ = reference.core_outputs(stream, patches_of(image, pcm))
        integers.append(ranking(reference.core_search(stream, logits)[0] / NAT))
    print(f"Top-1 and top-10: {task.title}")
    for name, rankings in [
        ("float, exhaustive", floats),
        ("fixed point, exhaustive", integers),
        ("fixed point, default beam", task.rankings(recognizer)),
    ]:
        print("  {:28}{:7.2f}{:7.2f}".format(name, *task.accuracy(rankings)))


if __name__ == "__main__":
    main()
