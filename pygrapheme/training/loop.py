"""Trains the network: losses, optimiser, checkpoints."""

import io
import time
from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from pickle import UnpicklingError

import torch
from torch import Tensor, distributed
from torch.nn import functional

from pygrapheme.errors import GraphemeError
from pygrapheme.files import write_atomically
from pygrapheme.lexicon.alphabet import MAX_GRAPHEMES
from pygrapheme.progress import note, tracked
from pygrapheme.training.batches import BATCHES_PER_DRAW, Batch, Batches
from pygrapheme.training.hardware import best_device, fast_dtype
from pygrapheme.training.network import PATCH_SCALE, Network
from pygrapheme.training.weights import start_from

CHECKPOINT = "checkpoint.pt"
_SAVE_STEPS = 40 * BATCHES_PER_DRAW
_SAVE_SECONDS = 90
"""At the least, or a GPU would spend much of its time waiting for the dev scores."""
_WARM_UP_STEPS = 200
_DECAY_SHARE = 0.5
_AVERAGE_STEPS = 1000
_WEIGHT_DECAY = 0.05
_SPEECH_WEIGHT = 0.2

Parts = dict[str, Network | torch.optim.Optimizer]


def _ctc(log_probabilities: Tensor, targets: Tensor, counts: Tensor) -> Tensor:
    frames = torch.full_like(counts, log_probabilities.shape[1])
    by_time = log_probabilities.transpose(0, 1)
    return functional.ctc_loss(
        by_time, targets, frames, counts, reduction="sum", zero_infinity=True
    )


def _losses(network: Network, batch: Batch, graphemes: Tensor, dtype: torch.dtype) -> Tensor:
    """Units, graphemes, speech detection and teacher, each as a mean over the batch's frames."""
    with torch.autocast(graphemes.device.type, dtype, enabled=dtype != torch.float32):
        outputs = network(batch.patches.to(dtype) * PATCH_SCALE)
    units = by_grapheme = outputs.units[:0].float().sum()
    if len(batch.unit_counts):
        scores = outputs.units[: len(batch.unit_counts)].float().log_softmax(dim=-1)
        # A grapheme's probability is the sum over its units, so both peak in the same frame.
        sums = scores.exp() @ functional.one_hot(graphemes, MAX_GRAPHEMES + 1).float() + 1e-26
        units = _ctc(scores, batch.units, batch.unit_counts)
        by_grapheme = _ctc(sums.log(), graphemes[batch.units], batch.unit_counts)
    speech = functional.binary_cross_entropy_with_logits(
        outputs.speech.float(), batch.speech, reduction="sum"
    )
    misses = (outputs.teacher.float() - batch.teacher.float()).square().mean(dim=-1)
    teacher = (misses * batch.taught).sum()
    return torch.stack([units, by_grapheme, speech, teacher]) / batch.speech.numel()


def _optimisers(network: Network) -> list[torch.optim.Optimizer]:
    """Muon for the inner matrices, which it fits in fewer steps; AdamW for the rest."""
    inner = [network.entry.weight, *(p for p in network.blocks.parameters() if p.ndim == 2)]
    rest = [p for p in network.parameters() if not any(p is matrix for matrix in inner)]
    return [
        torch.optim.Muon(inner, weight_decay=_WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0.01, fused=True),
    ]


def _share_gradients(network: Network) -> None:
    gradients = [p.grad for p in network.parameters() if p.grad is not None]
    flat = torch.cat([gradient.flatten() for gradient in gradients])
    distributed.all_reduce(flat)
    flat /= distributed.get_world_size()
    for gradient, mean in zip(gradients, flat.split([g.numel() for g in gradients]), strict=True):
        gradient.copy_(mean.view_as(gradient))


def _resume(path: Path, parts: Parts, device: torch.device) -> int:
    """Returns the step that the checkpoint was saved at."""
    try:
        saved = torch.load(path, device, weights_only=True)
        for name, part in parts.items():
            part.load_state_dict(saved[name])
        return int(saved["step"])
    except (OSError, EOFError, LookupError, RuntimeError, ValueError, UnpicklingError) as error:
        raise GraphemeError(
            f"{path}: not this run's checkpoint; remove it to start over"
        ) from error


def fit(
    network: Network, batches: Batches, work: Path, on_save: Callable[[Network], object]
) -> Network:
    """Goes on from the checkpoint in `work`, if any. Returns a running average of the weights."""
    recipe, device = batches.recipe, best_device()
    dtype = fast_dtype(device)
    torch.set_flush_denormal(True)  # tiny probabilities would slow the CPU down by a fifth
    torch.backends.cudnn.enabled = False  # it would plan anew for each shape of batch
    if recipe.start:
        start_from(network, recipe.start, batches.corpus.tying)
    network.to(device)
    at_start = [parameter.detach().clone() for parameter in network.parameters()]
    average, optimisers, first = deepcopy(network), _optimisers(network), 0
    parts: Parts = {
        "network": network,
        "average": average,
        "muon": optimisers[0],
        "adam": optimisers[1],
    }
    if (work / CHECKPOINT).exists():
        first = _resume(work / CHECKPOINT, parts, device)
        note(f"Resuming at step {first:,}")

    graphemes = torch.from_numpy(batches.corpus.tying.graphemes).to(device)
    weights = torch.tensor([0.5, 0.5, _SPEECH_WEIGHT, recipe.teacher_weight], device=device)
    means: list[Tensor] = [*average.parameters()]
    latest: list[Tensor] = [*network.parameters()]
    recent, summed = torch.zeros_like(weights), 0
    started = last_saved = time.monotonic()
    steps = range(first + 1, recipe.steps + 1)
    stream = zip(steps, batches.starting_at(first), strict=False)
    for step, batch in tracked(stream, "Training", len(steps)):
        remaining = (recipe.steps + 1 - step) / (_DECAY_SHARE * recipe.steps)
        rate = recipe.learning_rate * min(step / _WARM_UP_STEPS, 1, remaining)
        moved = Batch(*(part.to(device) for part in batch))
        losses = _losses(network, moved._replace(unit_counts=batch.unit_counts), graphemes, dtype)
        network.zero_grad()
        (losses @ weights).backward()
        if distributed.is_initialized():
            _share_gradients(network)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()
        with torch.no_grad():
            torch._foreach_lerp_(means, latest, max(1 / _AVERAGE_STEPS, min(10 / step, 1)))
        recent, summed = recent + losses.detach(), summed + 1
        is_due = step % _SAVE_STEPS == 0 and time.monotonic() - last_saved > _SAVE_SECONDS
        if (is_due or step == recipe.steps) and batches.rank == 0:
            data = io.BytesIO()
            torch.save(
                {name: part.state_dict() for name, part in parts.items()} | {"step": step}, data
            )
            write_atomically(work / CHECKPOINT, data.getvalue())
            units, by_grapheme, speech, teacher = (recent / summed).tolist()
            note(
                f"Step {step:,} after {time.monotonic() - started:.0f} s. Loss: units {units:.3f},"
                f" graphemes {by_grapheme:.3f}, speech {speech:.3f}, teacher {teacher:.3f}"
            )
            if step < recipe.steps:
                on_save(deepcopy(average).cpu())
            recent, summed, last_saved = torch.zeros_like(weights), 0, time.monotonic()
    for mean, earlier in zip(means, at_start, strict=True):
        mean.data.lerp_(earlier, recipe.start_share)
    return average.cpu()
