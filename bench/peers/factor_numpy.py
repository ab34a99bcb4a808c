"""Times one frame of the NumPy reference's `als` or `gradient`. Usage: factor_numpy.py cran_numpy.py METHOD"""
import json, runpy, sys, timeit
import numpy as np

peer = runpy.run_path(sys.argv[1])
frame = peer["make_frame"](peer["make_world"](0), np.random.default_rng(1))
work, repeats = {
    "als": (lambda: peer["paper_als"](frame.Y, frame.unknown), 5),
    "gradient": (lambda: peer["paper_gd"](frame.Y, frame.unknown, eps=0), 1),
}[sys.argv[2]]
print(json.dumps({"seconds": min(timeit.repeat(work, number=1, repeat=repeats))}))
