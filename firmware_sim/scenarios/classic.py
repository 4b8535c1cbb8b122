"""The towns with the paper's acoustic model, on the clips that measure the network."""

from firmware_sim.emulator import event, run, spoken
from firmware_sim.figures import Figures, noisy_clips, per_second, sizes, worst_100_ms
from firmware_sim.scenarios.names import TOWNS
from pygrapheme import Model


def measure() -> dict[str, Figures]:
    model, clips = Model("de-classic"), noisy_clips(TOWNS)
    events = event("M", bytes(model.image)) + b"".join(spoken(pcm) for _, pcm in clips)
    result = run("cortex-m4", events, "classic")
    stages, built = per_second(result, clips), sizes("cortex-m4", result, "classic")
    total = stages.pop("total")
    del stages["network"]
    stages["Gaussians and HMMs"] = total - sum(stages.values())  # nothing else is left
    figures = {
        # The program's arena is as large as the network needs.
        "ram_bytes": built["ram_bytes"] - Model().arena_bytes + model.arena_bytes,
        "flash_bytes": built["flash_bytes"] + len(model.image),
        "instructions_per_second": total,
        **{f"  {stage}": count for stage, count in stages.items()},
        "worst_100_ms": worst_100_ms(result.utterances),
    }
    return {"classic": figures}
