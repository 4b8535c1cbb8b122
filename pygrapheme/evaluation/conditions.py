"""What happens to a test clip on its way to the recogniser."""

from dataclasses import dataclass

import numpy as np

from pygrapheme.audio import RATE, Pcm, speech_power, to_pcm


@dataclass(frozen=True)
class Condition:
    noise: Pcm | None = None
    snr: float = 10
    """In dB: the power of active speech over that of the noise, unweighted."""
    rate: int = RATE
    endpointer: bool = False

    def apply(self, pcm: Pcm, seed: int) -> Pcm:
        """Noise also fills half a second on each side; the endpointer gets a second after it."""
        samples = pcm.astype(np.float32) / 32768
        power = speech_power(samples)
        if self.noise is not None or self.endpointer:
            samples = np.pad(samples, (RATE // 2, RATE if self.endpointer else RATE // 2))
        if self.noise is not None:
            start = np.random.default_rng(seed).integers(len(self.noise))
            noise = self.noise.take(start + np.arange(len(samples)), mode="wrap").astype(np.float32)
            samples += noise * np.sqrt(power / 10 ** (self.snr / 10) / (np.mean(noise**2) + 1e-9))
        if self.rate != RATE:
            import soxr

            samples = soxr.resample(samples, RATE, self.rate)
        return to_pcm(samples / max(1.0, float(np.abs(samples).max())))
