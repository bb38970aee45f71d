"""Usage: gap.py FILE.occ S. Prints as JSON the gap of H(S) by SciPy's ARPACK, and the seconds that ARPACK took."""

import json
import sys
import time

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import eigsh

with open(sys.argv[1]) as file:
    header, *constraints = [line.split() for line in file if not line.startswith("c")]
n, vector, s = int(header[2]), header[4], float(sys.argv[2])
even = vector == vector[::-1]
states = np.arange(2 ** (n - even), dtype=np.int32)
forbidden = np.array([digit == "0" for digit in vector], dtype=float)
violated = sum(forbidden[sum(states >> int(v) - 1 & 1 for v in constraint[:-1])] for constraint in constraints)
flips = [1 << v for v in range(n - even)] + [len(states) - 1] * even
columns = (states[:, None] ^ np.array(flips, dtype=np.int32)).ravel()
field = sparse.csr_matrix((np.full(len(columns), s - 1), columns, np.arange(0, len(columns) + 1, n)))
hamiltonian = field + sparse.diags(s * violated)

start = time.perf_counter()
levels = eigsh(hamiltonian, k=2, which="SA", tol=1e-5, return_eigenvectors=False)
print(json.dumps({"gap": np.ptp(levels), "seconds": time.perf_counter() - start}))
