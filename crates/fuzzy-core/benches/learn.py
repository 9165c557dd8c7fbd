"""Times `wayfold fuzzy learn` beside anfis-toolbox, and on long tables. It prints the tables of docs/benchmarks.md.

pip install anfis-toolbox==0.2.2
python learn.py path/to/wayfold
"""

import argparse
import os
import resource
import subprocess
import tempfile
import time
from pathlib import Path

# Read when NumPy is loaded. With more threads its CPU time is mostly waiting.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from anfis_toolbox import ANFISRegressor
from numpy.typing import NDArray

Rows = NDArray[np.float64]


def mackey_glass() -> tuple[Rows, Rows]:
    """Jang's task: x(t + 6) from x at t - 18, t - 12, t - 6 and t. The first 500 rows train, and the next 500 test."""
    per_second, delay = 10, 170
    x = [0.0] * delay + [1.2]

    def rate(now: float, delayed: float) -> float:
        return 0.2 * delayed / (1 + delayed**10) - 0.1 * now

    for step in range(1124 * per_second):
        now, early, late = x[-1], x[step], x[step + 1] if step >= delay else 0.0
        slopes = [rate(now, early)]
        for share in (0.5, 0.5, 1.0):
            slopes.append(rate(now + share * slopes[-1] / per_second, early + share * (late - early)))
        x.append(now + float(np.dot(slopes, (1, 2, 2, 1))) / 6 / per_second)
    series = np.array(x[delay::per_second])
    rows = np.column_stack([series[118 + lag : 1118 + lag] for lag in (-18, -12, -6, 0, 6)])
    return rows[:500], rows[500:]


def friedman(count: int, noise: float, seed: int) -> Rows:
    """Friedman's first function, with three more inputs that do nothing."""
    random = np.random.default_rng(seed)
    x = random.random((8, count))
    y = 10 * np.sin(np.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]
    return np.column_stack([*x, y + random.normal(0, noise, count)])


def error(predicted: Rows, unseen: Rows) -> float:
    """RMS, as a share of the target's deviation."""
    return float(np.sqrt(np.mean((predicted - unseen[:, -1]) ** 2)) / unseen[:, -1].std())


def ours(program: Path, seen: Rows, unseen: Rows, *options: str) -> tuple[float, float, float]:
    """The error, the CPU seconds of the whole command, and its peak megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        header = ",".join([*(f"x{column}" for column in range(seen.shape[1] - 1)), "y"])
        for name, rows in (("seen.csv", seen), ("unseen.csv", unseen)):
            np.savetxt(Path(folder, name), rows, "%.12g", ",", header=header, comments="")
        learn = [program, "fuzzy", "learn", "seen.csv", "--target", "y", "-o", "learnt.fll", *options]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        # A child of Python begins with Python's own peak of memory, so GNU time measures that.
        timed = subprocess.run(["time", "-f", "%M", *learn], cwd=folder, check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        evaluate = [program, "fuzzy", "eval", "learnt.fll", "--inputs", "unseen.csv"]
        printed = subprocess.run(evaluate, cwd=folder, check=True, capture_output=True, text=True).stdout
    predicted = np.loadtxt(printed.splitlines(), delimiter=",", skiprows=1)[:, -1]
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return error(predicted, unseen), seconds, int(timed.stderr.split()[-1]) / 1024


def toolbox(seen: Rows, unseen: Rows, curve: str, epochs: int) -> tuple[float, float]:
    """The error, and the CPU seconds of `fit` alone."""
    model = ANFISRegressor(n_mfs=2, mf_type=curve, optimizer="hybrid", epochs=epochs, random_state=0)
    began = time.process_time()
    model.fit(seen[:, :-1], seen[:, -1])
    seconds = time.process_time() - began
    return error(model.predict(unseen[:, :-1]), unseen), seconds


def compare(program: Path) -> None:
    seen, unseen = mackey_glass()
    print("| Mackey-Glass | Error | CPU, s |\n|---|--:|--:|")
    for name, options in (("`--terms 2`", ("--terms", "2")), ("No options", ())):
        print("| {} | {:.4f} | {:.3f} |".format(name, *ours(program, seen, unseen, *options)))
    for curve, epochs in (("gaussian", 100), ("bell", 100), ("bell", 500)):
        print(
            "| anfis-toolbox, {}, {} epochs | {:.4f} | {:.1f} |".format(
                curve, epochs, *toolbox(seen, unseen, curve, epochs)
            )
        )


def grow(program: Path) -> None:
    print("\n| Rows | Noise | Error | CPU, s | MB |\n|--:|--:|--:|--:|--:|")
    for count, noise in ((2000, 1), (25_000, 1), (100_000, 1), (400_000, 1), (100_000, 0)):
        figures = ours(program, friedman(count, noise, 1), friedman(5000, 0, 2))
        print("| {:,} | {} | {:.4f} | {:.2f} | {:.0f} |".format(count, noise, *figures))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="a release build of wayfold")
    wayfold = parser.parse_args().program.resolve()
    compare(wayfold)
    grow(wayfold)
