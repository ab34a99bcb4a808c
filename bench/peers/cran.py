"""Times one frame of the C-RAN reference. Usage: cran.py belief|als|gradient, or cran.py detection SECTORS SLOTS."""

import json
import sys
import time
import timeit

import numpy as np
from cran_classifiers import BeliefClassifier, complete_by_als, complete_by_gradient
from cran_numpy import Frame, World, best_probability, play

rng = np.random.default_rng(1)


def best(work, repeats):
    return min(timeit.repeat(work, number=1, repeat=repeats))


def detection(sectors, slots):
    world = World(0, sectors=sectors)
    return best(lambda: play(world, rng, slots, 506, best_probability(slots)), 4)


def belief():
    """With full memory, which takes 16 frames."""
    world = World(0)
    classify, seconds = BeliefClassifier(world), []
    for _ in range(16 + 4):
        frame = Frame(world, rng)
        start = time.process_time()
        classify(frame)
        seconds.append(time.process_time() - start)
    return min(seconds[-4:])


def als():
    frame = Frame(World(0), rng)
    return best(lambda: complete_by_als(frame.gains_db, frame.unknown), 5)


def gradient():
    frame = Frame(World(0), rng)
    return best(lambda: complete_by_gradient(frame.gains_db, frame.unknown, tolerance=0), 1)


job = {"detection": detection, "belief": belief, "als": als, "gradient": gradient}[sys.argv[1]]
print(json.dumps({"seconds": job(*map(int, sys.argv[2:]))}))
