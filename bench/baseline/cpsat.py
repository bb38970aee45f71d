"""Gives a .occ instance to CP-SAT on one worker, and prints the status and the solver's own seconds.

    cpsat.py FILE.occ SECONDS [KEY]    with a key, its solution is forbidden, and so is the complement
"""
import json
import sys

from ortools.sat.python import cp_model

with open(sys.argv[1]) as text:
    header, *rows = [line.split() for line in text if not line.startswith("c")]
vector = header[4]
model = cp_model.CpModel()
x = [model.NewBoolVar(f"x{v + 1}") for v in range(int(header[2]))]
sums = cp_model.Domain.FromValues([s for s, allowed in enumerate(vector) if allowed == "1"])
for row in rows:
    model.AddLinearExpressionInDomain(sum(x[int(v) - 1] for v in row[:-1]), sums)
if len(sys.argv) > 3:
    with open(sys.argv[3]) as key:
        solution = json.load(key)["solution"]
    for true in "10" if vector == vector[::-1] else "1":
        model.AddBoolOr([v.Not() if bit == true else v for v, bit in zip(x, solution)])
solver = cp_model.CpSolver()
solver.parameters.num_search_workers = 1
solver.parameters.max_time_in_seconds = float(sys.argv[2])
print(solver.StatusName(solver.Solve(model)), solver.WallTime())
