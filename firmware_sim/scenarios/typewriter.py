"""The typewriter and the mapper among the towns, with an n-gram of their names."""

from firmware_sim.emulator import Run, as_shown, event, run, spoken
from firmware_sim.figures import Figures, noisy_clips, per_second, sizes, worst_ending
from firmware_sim.scenarios.names import TOWNS
from pygrapheme import Endpointing, NameList, NGram, Recognizer, Typewriter
from pygrapheme.audio import Pcm

NGRAM_BYTES = 300_000


def run_exactly(target: str, ngram: NGram, clips: list[Pcm]) -> Run:
    """Fails unless chains, names, costs and confidence are those of the desktop."""
    result = run(
        target, event("N", bytes(ngram.image)) + b"".join(map(spoken, clips)), "typewriter"
    )
    desktop = Recognizer(NameList(), method=Typewriter(ngram))
    for pcm, shown in zip(clips, result.utterances, strict=True):
        stream = desktop.stream(endpointing=Endpointing())
        stream.feed(pcm)
        found = stream.finish()
        names = as_shown(found.results)
        expected = [["heard", found.heard]], names, found.confidence * 2**15
        if (shown.lines, shown.names, shown.confidence_q15) != expected:
            raise RuntimeError(f"{target} shows {shown.lines, shown.names}, not {expected}")
    return result


def measure() -> dict[str, Figures]:
    ngram, clips = NGram.of_names(NameList(), NGRAM_BYTES), noisy_clips(TOWNS)
    result = run_exactly("cortex-m4", ngram, [pcm for _, pcm in clips])
    figures = sizes("cortex-m4", result, "typewriter")
    figures["flash_bytes"] += len(ngram.image)
    return {
        "typewriter": figures
        | {
            "ngram_bytes": len(ngram.image),
            "instructions_per_second": per_second(result, clips)["total"],
            "result_after_endpoint": worst_ending(result.utterances),
        }
    }
