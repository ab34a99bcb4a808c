"""Kernels in NumPy or PyTorch, in float32 and in place. Usage: kernels.py numpy|torch JOB. Prints the best seconds a call."""
import json
import sys
import timeit

import numpy as np

LIBRARY, JOB = sys.argv[1:]
ROWS, DEPTH, COLUMNS, DRAWS = 400, 200, 500, 100_000

rng = np.random.Generator(np.random.SFC64(1))
a, b = rng.random((ROWS, DEPTH), np.float32), rng.random((DEPTH, COLUMNS), np.float32)
c, draws = np.empty((ROWS, COLUMNS), np.float32), np.empty(DRAWS, np.float32)

if LIBRARY == "torch":
    import torch

    torch.set_num_threads(1)
    a, b, c, draws = map(torch.from_numpy, (a, b, c, draws))
    jobs = {"gemm": lambda: torch.mm(a, b, out=c), "normals": draws.normal_, "uniforms": draws.uniform_}
else:
    jobs = {
        "gemm": lambda: np.matmul(a, b, out=c),
        "normals": lambda: rng.standard_normal(dtype=np.float32, out=draws),
        "uniforms": lambda: rng.random(dtype=np.float32, out=draws),
    }

print(json.dumps({"seconds": min(timeit.repeat(jobs[JOB], number=50, repeat=7)) / 50}))
