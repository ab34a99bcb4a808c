"""The static six-beam cell in NumPy, vectorised across episodes, in float32.

Usage: beam_numpy.py [EPISODES]. Prints one line of JSON.
"""

import json
import sys
import time

import numpy as np

BATCH, PREAMBLES, BEAMS, STOP_BACKLOG = 100, 48, 6, 10
SECTOR_RATES = np.array([300 * 20 / 21] + [300 / 21 / 5] * 5)
f32 = np.float32


def batch_delays(rng: np.random.Generator) -> np.ndarray:
    """The mean delay in slots of each of BATCH episodes. Their devices share flat arrays."""
    counts = rng.poisson(SECTOR_RATES, (BATCH, 6))
    arrived = counts.sum(1)
    episode = np.repeat(np.arange(BATCH), arrived)
    beam = np.repeat(np.tile(np.arange(6), BATCH), counts.ravel())
    angle = (beam.astype(f32) + rng.random(beam.size, f32) - f32(0.5)) * f32(np.pi / 3)
    km = np.maximum(10 * np.sqrt(rng.random(beam.size, f32)), f32(1e-3))
    mean_snr = f32(10**3.01) * km ** f32(-3.76)
    centres = np.arange(BEAMS, dtype=f32) * f32(np.pi / 3)
    half_phase = f32(np.pi / 4) * np.sin(angle - centres[:, None]) + f32(1e-9)
    # Beams x devices.
    snr = (np.sin(4 * half_phase) / (4 * np.sin(half_phase))) ** 2 * mean_snr
    failures, unserved = np.zeros(BATCH), arrived.copy()
    while episode.size:
        received = snr * np.exp(rng.standard_normal(episode.size, f32) * f32(0.8 * np.log(10)))
        preamble = episode * PREAMBLES + rng.integers(0, PREAMBLES, episode.size)
        total = np.stack([np.bincount(preamble, row, BATCH * PREAMBLES) for row in received])
        failed = 2 * received[beam, np.arange(beam.size)] <= total[beam, preamble] + 1
        waiting = np.bincount(episode[failed], minlength=BATCH)
        failures += waiting
        unserved[episode] = waiting[episode]
        keep = failed & (waiting[episode] > STOP_BACKLOG)
        episode, beam, snr = episode[keep], beam[keep], snr[:, keep]
    return failures / (arrived - unserved)


def simulate(episodes: int) -> dict:
    rng = np.random.default_rng(1)
    start = time.process_time()
    delays = np.concatenate([batch_delays(rng) for _ in range(episodes // BATCH)])
    return {"meanDelay": delays.mean(), "episodes": delays.size, "seconds": time.process_time() - start}


if __name__ == "__main__":
    print(json.dumps(simulate(int(sys.argv[1]) if len(sys.argv) > 1 else 4000)))
