"""For each model, and each assignment of its first N variables, print the lowest energy and how often it occurs."""
import json
import sys

import dimod
import dimod.serialization.coo
import numpy

for n, path in zip(map(int, sys.argv[1::2]), sys.argv[2::2]):
    with open(path) as file:
        if path.endswith(".coo"):
            model = dimod.serialization.coo.load(file)
        else:
            model = dimod.BinaryQuadraticModel.from_serializable(json.load(file))
    size = model.num_variables
    states = (numpy.arange(2**size)[:, None] >> numpy.arange(size) & 1).astype(numpy.int8)
    if model.vartype is dimod.SPIN:
        states = 2 * states - 1
    energies = model.energies((states, range(1, size + 1))).reshape(-1, 2**n)
    lowest = energies.min(axis=0)
    print(json.dumps({"lowest": lowest.tolist(), "times": (energies == lowest).sum(axis=0).tolist()}))
