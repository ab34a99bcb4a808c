"""Times scikit-learn's KNNImputer on a JSON matrix with null for gaps. Usage: complete_sklearn.py FILE"""
import json, sys, timeit
import numpy as np
from sklearn.impute import KNNImputer

with open(sys.argv[1]) as file:
    values = np.array(json.load(file), dtype=float)
print(json.dumps({"seconds": timeit.timeit(lambda: KNNImputer().fit_transform(values), number=1)}))
