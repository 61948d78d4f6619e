"""Times NumPy and scikit-learn with and without `blasmux run`.

Each round has two fresh processes, which take turns. Every call makes its own result array.
"""

import argparse
import json
import math
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import numpy as np

PRODUCTS = ["matmul", "gram", "complex", "float32", "thin", "stack", "ridge"]
FACTORISATIONS = ["solve", "cholesky", "qr", "eigh", "svd"]
TURNS = [0, 1, 1, 0]  # so that a drift in the machine's speed falls on both
SETTLE_SECONDS = 0.15  # OpenBLAS's threads spin for up to this long after a call

Times = list[float]
Race = tuple[Times, Times, Times]  # without blasmux, with it, and of its warm-up


def prepare(case: str, n: int) -> Callable[[], Any]:
    random = np.random.default_rng(1)
    a, b = random.random((2, n, n)) - 0.5
    if case == "ridge":
        from sklearn.linear_model import Ridge

        x, y = random.random((8 * n, n)), random.random(8 * n)
        return lambda: Ridge(copy_X=False, fit_intercept=False).fit(x, y).coef_
    if case == "complex":
        a, b = a + 1j * b, b - 1j * a
    elif case == "float32":
        a, b = a.astype(np.float32), b.astype(np.float32)
    elif case == "thin":
        a, b = random.random((7 * n + 1, n // 9 + 1)), random.random((n // 2 + 3, n // 9 + 1)).T
    elif case == "stack":
        a, b = random.random((2, n, 7, 7))
    elif case in ("solve", "cholesky", "eigh"):
        a = a + a.T + n * np.eye(n)
    calls: dict[str, Callable[[], Any]] = {
        "gram": lambda: a.T @ a,
        "solve": lambda: np.linalg.solve(a, b),
        "cholesky": lambda: np.linalg.cholesky(a),
        "qr": lambda: np.linalg.qr(a)[0],
        "eigh": lambda: np.linalg.eigh(a)[0],
        "svd": lambda: np.linalg.svd(a)[1],
    }
    return calls.get(case, lambda: a @ b)


def work(case: str, n: int) -> None:
    """For each line of input, repeats the call for that many seconds and reports."""
    call = prepare(case, n)
    print(flush=True)
    for line in sys.stdin:
        times: list[float] = []
        end = time.perf_counter() + float(line)
        while not times or time.perf_counter() < end:
            result = None
            start = time.perf_counter()
            result = call()
            times.append(time.perf_counter() - start)
        sample = np.asarray(result).ravel()[::61][-4096:]
        print(json.dumps([times, (sample.real + sample.imag).tolist()]), flush=True)


def turn(worker: "subprocess.Popen[str]", seconds: float) -> Any:
    assert worker.stdin and worker.stdout
    time.sleep(SETTLE_SECONDS)
    print(seconds, file=worker.stdin, flush=True)
    return json.loads(worker.stdout.readline() or sys.exit("a worker has ended"))


def race(case: str, n: int, options: argparse.Namespace, flips: bool) -> Race:
    """Two fresh processes. `flips` says which starts first, and has the first turn."""
    plain = [sys.executable, __file__, case, "--size", str(n), "--worker"]
    order = -1 if flips else 1
    with ExitStack() as stack:
        workers = [
            stack.enter_context(
                subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
            )
            for command in (plain, [options.blasmux, "run", "--", *plain])[::order]
        ][::order]
        for worker in workers:
            assert worker.stdout
            worker.stdout.readline()
        early = turn(workers[1], options.warm_up)[0] if case in PRODUCTS else []
        times: list[Times] = [[], []]
        samples = [np.zeros(0)] * 2
        for side in TURNS:
            more, sample = turn(workers[side ^ flips], options.seconds)
            times[side ^ flips] += more
            samples[side ^ flips] = np.array(sample)

    expected, got = samples
    if not abs(got - expected).max() <= (1e-4 if case == "float32" else 1e-9) * abs(expected).max():
        sys.exit(f"{case}: the results differ")
    return times[0], times[1], early


def speed_up(races: list[Race], average: Callable[[Times], float]) -> str:
    """The geometric mean over the rounds, and its standard error.

    Each side's first call is left out: OpenBLAS can stall in it for 100 ms, with or without
    blasmux. A factorisation gets no other warm-up, so any start of a device counts against it.
    """
    logarithms = [
        math.log(average(without[1:]) / average(under[1:])) for without, under, _ in races
    ]
    ratio = math.exp(statistics.fmean(logarithms))
    error = statistics.stdev(logarithms) / len(races) ** 0.5 if len(races) > 1 else math.nan
    return f"{ratio:8.2f} +-{ratio * error:5.2f}"


def summary(rounds: list[tuple[Times, Times]]) -> str:
    """Of one side's warm-ups and timed calls."""
    median = statistics.median(t for _, times in rounds for t in times)
    calls = [early + times for early, times in rounds]
    first, slowest = statistics.median(c[0] for c in calls), max(map(max, calls))
    return "".join(f"{1e3 * t:9.4g}" for t in (median, first, slowest))


def compare(case: str, options: argparse.Namespace) -> None:
    n = options.size or (4096 if case in PRODUCTS and case != "ridge" else 2048)
    races = [race(case, n, options, i % 2 == 1) for i in range(options.rounds)]
    without = summary([([], times) for times, _, _ in races])
    under = summary([(early, times) for _, times, early in races])
    ratios = speed_up(races, statistics.median) + speed_up(races, statistics.fmean)
    print(f"{case:9}{n:6}{without}{under}{ratios}", flush=True)


def main() -> None:
    cases = PRODUCTS + FACTORISATIONS
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=cases, help=f"of {', '.join(cases)}")
    parser.add_argument("--blasmux", default="blasmux", help="the command's path")
    parser.add_argument("--size", type=int, help="4096 for products, 2048 for ridge and the rest")
    parser.add_argument("--seconds", type=float, default=0.3, help="of each turn")
    parser.add_argument("--rounds", type=int, default=1, help="several give a standard error")
    parser.add_argument("--warm-up", type=float, default=2.0, help="seconds, for products")
    parser.add_argument("--worker", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.cases) - set(cases):
        parser.error(f"there is no case {', '.join(unknown)}: use {', '.join(cases)}")
    if options.rounds < 1 or (options.size is not None and options.size < 1):
        parser.error("--size and --rounds must be positive")
    if options.worker:
        work(options.cases[0], options.size)
        return
    print(f"NumPy {np.__version__}, in ms: the median call, the first and the slowest")
    headings = "".join(f"{h:>9}{'first':>9}{'slowest':>9}" for h in ("without", "with"))
    print(f"{'case':9}{'n':>6}{headings}{'by medians':>16}{'by means':>16}")
    for case in options.cases:
        compare(case, options)


if __name__ == "__main__":
    main()
