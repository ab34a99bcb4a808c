"""Prints the numbers that the C-RAN and kernel tests quote. Usage: cran_numbers.py [LAYOUT_SEED]. It takes a minute."""

import sys

import numpy as np
from cran_classifiers import BeliefClassifier, centroid_distances, complete_by_als, complete_by_gradient
from cran_numpy import Frame, World, best_probability, sector_pattern

DEVICES, WARMUP_FRAMES, TEST_FRAMES = 506, 16, 4
FALSE_ALARMS = np.array([1e-4, 3e-4, 1e-3, 3e-3, 1e-2, 3e-2])


def print_closed_forms():
    print("Sector gains of eq. 16 (test/kernels/pilots.test.ts)")
    for antennas, degrees in [(8, -45), (8, 135), (64, 30), (64, 75)]:
        print(
            f"  {antennas} antennas at {degrees}°:", sector_pattern(np.cos(np.radians(degrees)), antennas, 4).round(6)
        )
    print("A beam's gain at 10°, its edge and 90° (test/radio/kernels.test.ts)")
    for width in [15, 30, 60, 120]:
        elements = np.ceil(1.391 * 4 / (np.pi * np.sin(np.radians(width / 2))))
        half_phase = np.pi / 4 * np.sin(np.radians([10, width / 2, 90]))
        gains = (np.sin(elements * half_phase) / (elements * np.sin(half_phase))) ** 2
        print(f"  {width}° wide, {elements:.0f} elements:", gains.round(6))
    print("p* (test/cran/model.test.ts)")
    for overhead in [0.1, 0.15, 0.2, 0.3, 0.5]:
        print(f"  overhead {overhead}: {best_probability(500 * overhead):.8f}")


def print_detection(world):
    print("Detection, and the end points of the baseline (test/cran/model.test.ts)")
    for slots, probability in [(25, None), (50, None), (100, None), (250, None), (100, 0.02), (100, 0.3)]:
        rng = np.random.default_rng(1)
        frames = [Frame(world, rng, slots, DEVICES, probability) for _ in range(12)]
        detected, measured, strong, unknown_weak, weak = np.sum(
            [
                (len(f.sent), f.measured.sum(), f.truth.sum(), (f.unknown & ~f.truth).sum(), (~f.truth).sum())
                for f in frames
            ],
            axis=0,
        )
        print(
            f"  overhead {slots / 500}, p {frames[0].probability:.4f}: detectionRate {detected / DEVICES / len(frames):.3f},",
            f"measuredShare {measured / strong:.3f}, maxFalseAlarm {unknown_weak / weak:.4f},",
            f"strongLinksPerDevice {strong / detected:.1f}",
        )


def judge(frames, scores):
    """The share of strong links missed at each of FALSE_ALARMS (eq. 2), and the AUC. Ties fall at random."""
    score = np.concatenate(scores)
    is_strong = np.concatenate([frame.truth[frame.unknown] for frame in frames])
    is_strong = is_strong[np.lexsort((np.random.default_rng(0).random(len(score)), -score))]
    hits, false_alarms = np.r_[0, np.cumsum(is_strong)], np.r_[0, np.cumsum(~is_strong)]
    strong, weak, measured = np.sum([(f.truth.sum(), (~f.truth).sum(), f.measured.sum()) for f in frames], axis=0)
    accepted = np.searchsorted(false_alarms, FALSE_ALARMS * weak, "right") - 1
    return 1 - (measured + hits[accepted]) / strong, hits[1:][~is_strong].sum() / (hits[-1] * false_alarms[-1])


def print_classifiers(world):
    rng = np.random.default_rng(1)
    frames = [Frame(world, rng) for _ in range(WARMUP_FRAMES + TEST_FRAMES)]
    trained = BeliefClassifier(world)
    for frame in frames[:WARMUP_FRAMES]:
        trained(frame)
    classifiers = {
        "baseline": lambda f: np.zeros(f.unknown.sum()),
        "centroid": lambda f: -np.repeat(centroid_distances(world, f), world.sectors, 0)[f.unknown],
        "gradient, 1,000 steps": lambda f: complete_by_gradient(f.gains_db, f.unknown, tolerance=0)[f.unknown],
        "als": lambda f: complete_by_als(f.gains_db, f.unknown)[f.unknown],
        "belief, first frame": lambda f: BeliefClassifier(world)(f),
        "belief, with memory": trained,
    }
    print("Strong links missed, in % (test/links/classifiers)")
    print(f"  {'at a false-alarm rate of':26}" + "".join(f"{rate:8g}" for rate in FALSE_ALARMS) + "     AUC")
    for name, classify in classifiers.items():
        missed, auc = judge(frames[WARMUP_FRAMES:], [classify(frame) for frame in frames[WARMUP_FRAMES:]])
        print(f"  {name:26}" + "".join(f"{100 * share:8.2f}" for share in missed) + f"{auc:8.4f}", flush=True)


if __name__ == "__main__":
    layout = World(int(sys.argv[1]) if len(sys.argv) > 1 else 0)
    print_closed_forms()
    print_detection(layout)
    print_classifiers(layout)
