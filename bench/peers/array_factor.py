"""The array factor in NumPy float32, in place. Usage: array_factor.py ANGLES. Prints the best seconds a call."""
import json
import sys
import time

import numpy as np

COUNT = int(sys.argv[1])
ELEMENTS, CENTRE_DEG = 7, 15
f32 = np.float32
angles = np.random.default_rng(1).uniform(-180, 180, COUNT).astype(f32)
h, gains = np.empty(COUNT, f32), np.empty(COUNT, f32)


def array_factor(angles_deg, out):
    np.subtract(angles_deg, f32(CENTRE_DEG), out=h)
    np.multiply(h, f32(np.pi / 180), out=h)
    np.sin(h, out=h)
    np.multiply(h, f32(np.pi / 4), out=h)
    np.add(h, f32(1e-20), out=h)  # keeps 0/0 off the boresight
    np.sin(np.multiply(h, f32(ELEMENTS), out=out), out=out)
    np.multiply(np.sin(h, out=h), f32(ELEMENTS), out=h)
    return np.square(np.divide(out, h, out=out), out=out)


def seconds_a_call(calls):
    start = time.process_time()
    for _ in range(calls):
        array_factor(angles, gains)
    return (time.process_time() - start) / calls


seconds = min(seconds_a_call(1 + 4_000_000 // COUNT) for _ in range(5))
print(json.dumps({"seconds": seconds, "meanGain": float(gains.mean())}))
