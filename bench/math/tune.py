#!/usr/bin/env python3
"""Searches for CLBlast's parameters on the default device, and prints them as lines for src/math/tuning.c.

Each worker builds one candidate at a time: at first a seed, and then a near neighbour of one of the best so far. A GPU
times one candidate at a time. On a CPU, each worker has one core of PoCL.
"""
import argparse
import math
import os
import random
import select
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Callable, ContextManager

Values = tuple[int, ...]
Settings = dict[str, Values]

LOCAL_BYTES = 48 << 10  # which the H100 has, and PoCL on any processor
GPU_LOCK = threading.Lock()
PATIENCE_SECONDS = 90
LEAST_THRESHOLD = 80  # thin products are cut into pieces below the threshold, which must be worth a launch


def powers(least: int, most: int) -> list[int]:
    return [1 << i for i in range(least.bit_length() - 1, most.bit_length())]


def tiles_evenly(tile: int, depth: int, items: int, computing: int, loading: int, width: int) -> bool:
    """Whether a group's items can share out one operand's tile, both to load it and to multiply it."""
    return (tile % (computing * width) == 0 and tile % (loading * width) == 0 and items % loading == 0
            and depth % (items // loading) == 0)


def large_is_valid(p: dict[str, int], size: int) -> bool:
    items = p["MDIMC"] * p["NDIMC"]
    return (items <= 512 and p["KWG"] % p["KWI"] == 0 and 8 <= p["MWG"] * p["NWG"] // items <= 512
            and p["KWG"] * (p["SA"] * p["MWG"] + p["SB"] * p["NWG"]) * size <= LOCAL_BYTES
            and tiles_evenly(p["MWG"], p["KWG"], items, p["MDIMC"], p["MDIMA"], p["VWM"])
            and tiles_evenly(p["NWG"], p["KWG"], items, p["NDIMC"], p["NDIMB"], p["VWN"]))


def turn_is_valid(side: int, each: int, size: int) -> bool:
    return side * each * (side * each + each) * size <= LOCAL_BYTES


@dataclass
class Kernel:
    choices: dict[str, list[int]]
    is_valid: Callable[[dict[str, int], int], bool]
    share: float  # of the time
    shapes: dict[str, list[str]]  # by the device's type, as are the seeds
    seeds: dict[str, list[Values]]


FLAG, GROUP, WIDTH = [0, 1], powers(1, 32), powers(1, 16)
KERNELS = {
    "Transpose": Kernel(
        {"TRA_DIM": powers(2, 32), "TRA_PAD": FLAG, "TRA_SHUFFLE": FLAG, "TRA_WPT": WIDTH},
        lambda p, size: turn_is_valid(p["TRA_DIM"], p["TRA_WPT"], size), 0.04,
        {"gpu": ["transpose 1024 1024", "transpose 4096 4096"], "cpu": ["transpose 1024 1024"]},
        {"gpu": [(16, 1, 0, 2), (8, 1, 0, 4), (16, 1, 1, 4)], "cpu": [(4, 0, 0, 8), (4, 0, 0, 16)]}),
    "Padtranspose": Kernel(
        {"PADTRA_PAD": FLAG, "PADTRA_TILE": powers(4, 32), "PADTRA_WPT": powers(1, 8)},
        lambda p, size: turn_is_valid(p["PADTRA_TILE"], p["PADTRA_WPT"], size), 0.03,
        {"gpu": ["transpose 1000 1100", "transpose 4000 3001"], "cpu": ["transpose 1000 1100"]},
        {"gpu": [(1, 16, 2), (1, 32, 2)], "cpu": [(0, 8, 4), (0, 32, 1)]}),
    "Pad": Kernel(
        {"PAD_DIMX": powers(8, 128), "PAD_DIMY": powers(1, 8), "PAD_WPTX": powers(1, 4), "PAD_WPTY": powers(1, 4)},
        lambda p, size: True, 0.03,
        {"gpu": ["copy 1001 1100", "copy 4001 3001"], "cpu": ["copy 1001 1100"]},
        {"gpu": [(32, 8, 1, 2), (32, 8, 2, 2)], "cpu": [(32, 8, 1, 1), (128, 2, 1, 1)]}),
    # GEMMK is 0, the kernel that needs the fewest copies of column-major matrices.
    "Xgemm": Kernel(
        {"GEMMK": [0], "KREG": [1], "KWG": powers(8, 128), "KWI": powers(1, 32), "MDIMA": GROUP, "MDIMC": GROUP,
         "MWG": powers(16, 256), "NDIMB": GROUP, "NDIMC": GROUP, "NWG": powers(8, 256), "SA": FLAG, "SB": FLAG,
         "STRM": FLAG, "STRN": FLAG, "VWM": WIDTH, "VWN": WIDTH},
        large_is_valid, 0.9,
        {"gpu": ["gemm 1024 1024 1024", "gemm 4096 4096 4096"], "cpu": ["gemm 500 500 500", "gemm 1024 1024 1024"]},
        {"gpu": [(0, 1, k, unroll, 16, m_items, m, 16, n_items, n, 1, 1, 1, 1, width, width)
                 for m, n, m_items, n_items in [(128, 64, 16, 8), (64, 128, 8, 16), (128, 128, 16, 16), (64, 64, 8, 8),
                                                (64, 64, 16, 8), (128, 64, 16, 16), (128, 128, 16, 8)]
                 for k, unroll, width in [(16, 16, 4), (32, 8, 4), (16, 8, 2)]],
         "cpu": [(0, 1, 32, 8, 16, 16, 64, 16, 16, 64, 1, 1, 1, 1, 1, 1),
                 *((0, 1, k, 4, 4, 4, 4 * m, 16, 16, 16 * n, 1, 1, 0, 0, width, n)
                   for m, n, width in [(16, 4, 8), (8, 4, 4), (32, 4, 16), (16, 8, 16), (16, 4, 16), (8, 8, 8)]
                   for k in (64, 32))]}),
}
NAMES = {name: list(kernel.choices) for name, kernel in KERNELS.items()} | {
    "GemmRoutine": ["XGEMM_MIN_INDIRECT_SIZE"],
    "XgemmDirect": ["KWID", "MDIMAD", "MDIMCD", "NDIMBD", "NDIMCD", "PADA", "PADB", "VWMD", "VWND", "WGD"]}
ALWAYS_LARGE: Settings = {"GemmRoutine": (0,)}
ALWAYS_SMALL: Settings = {"GemmRoutine": (1 << 16,)}

# The kernel for small products is in every candidate's program, so it is made quick to build.
PLAIN: Settings = {"XgemmDirect": (1, 8, 8, 8, 8, 0, 0, 1, 1, 8)}


class Worker:
    """A process of the benchmark (candidate.c), which is started again if a candidate crashes or hangs it."""

    def __init__(self, command: list[str]) -> None:
        self.command = command
        self.start()

    def start(self) -> None:
        self.process = subprocess.Popen(self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
                                        stderr=subprocess.DEVNULL, env=os.environ | {"POCL_MAX_PTHREAD_COUNT": "1"})
        self.device = self.read_line()

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()

    def read_line(self) -> str:
        assert self.process.stdout
        ready = select.select([self.process.stdout], [], [], PATIENCE_SECONDS)[0]
        return self.process.stdout.readline().strip() if ready else ""

    def ask(self, line: str) -> float:
        print(line, file=self.process.stdin, flush=True)
        return float(self.read_line())

    def measure(self, settings: Settings, shapes: list[str], turn: ContextManager[object]) -> list[float]:
        try:
            for kernel, values in settings.items():
                self.ask(f"set {kernel} " + " ".join(f"{n}={v}" for n, v in zip(NAMES[kernel], values)))
            if self.ask(shapes[0].split()[0] + " 1 1 1") < math.inf:  # builds it, out of turn
                with turn:
                    return [self.ask(shape) for shape in shapes]
        except (ValueError, BrokenPipeError):
            self.stop()
            self.start()
        return [math.inf] * len(shapes)


@dataclass
class Search:
    workers: list[Worker]
    kind: str
    size: int
    best: Settings = field(default_factory=dict)

    def turn(self) -> ContextManager[object]:
        return threading.Lock() if self.kind == "cpu" else GPU_LOCK

    def is_valid(self, kernel: Kernel, values: Values) -> bool:
        return kernel.is_valid(dict(zip(kernel.choices, values)), self.size)

    def propose(self, kernel: Kernel, times: dict[Values, list[float]]) -> Values | None:
        for seed in kernel.seeds[self.kind]:
            if seed not in times and self.is_valid(kernel, seed):
                return seed
        ranked = sorted(times, key=lambda values: math.prod(times[values]))
        for _ in range(10000):
            values = list(ranked[min(int(random.expovariate(0.3)), len(ranked) - 1)])
            for at, choices in random.sample(list(enumerate(kernel.choices.values())), random.randint(1, 3)):
                step = choices.index(values[at]) + random.choice((-1, 1))
                values[at] = choices[max(0, min(step, len(choices) - 1))]
            if tuple(values) not in times and self.is_valid(kernel, tuple(values)):
                return tuple(values)
        return None

    def tune(self, name: str, seconds: float) -> None:
        kernel, deadline, lock = KERNELS[name], time.monotonic() + seconds, threading.Lock()
        times: dict[Values, list[float]] = {}
        others = self.best | PLAIN | ALWAYS_LARGE

        def work(worker: Worker) -> None:
            while time.monotonic() < deadline:
                with lock:
                    if not (values := self.propose(kernel, times)):
                        return
                    times[values] = [math.inf]
                times[values] = worker.measure(others | {name: values}, kernel.shapes[self.kind], self.turn())

        with ThreadPoolExecutor(len(self.workers)) as pool:
            list(pool.map(work, self.workers))
        ranked = sorted(times, key=lambda values: math.prod(times[values]))
        print(f"// {name}: the best of {len(ranked)}, in microseconds for {', '.join(kernel.shapes[self.kind])}")
        for values in ranked[:6]:
            print("//  ", *values, "took", *(f"{t * 1e6:.1f}" for t in times[values]), flush=True)
        self.best[name] = ranked[0]

    def find_threshold(self) -> None:
        """The kernel for small products has no copies to make, and is used up to the last size at which it wins."""
        sides = [95, 127, 191, 255, 383, 511, 639, 767, 831, 895, 1023]
        self.workers[0].stop()  # to forget PLAIN
        self.workers[0].start()
        shapes = [f"gemm {side} {side} {side}" for side in sides]
        small, large = (self.workers[0].measure(self.best | way, shapes, self.turn())
                        for way in (ALWAYS_SMALL, ALWAYS_LARGE))
        print("// small over large:", *(f"{side}: {s / t:.2f}" for side, s, t in zip(sides, small, large)))
        wins = [side + 1 for side, s, t in zip(sides, small, large) if s < t]
        self.best["GemmRoutine"] = (max([LEAST_THRESHOLD, *wins]),)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", help="the path of the benchmark program")
    parser.add_argument("type", choices=["float", "double"])
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    options = parser.parse_args()

    with ThreadPoolExecutor(options.workers) as pool:
        workers = list(pool.map(Worker, [[options.bench, "--child", "candidate", options.type]] * options.workers))
    try:
        if not workers[0].device:
            parser.error(f"{options.bench} did not start on a device")
        print(f"// {options.type} on {workers[0].device}")
        on_cpu = workers[0].device.startswith("cpu")
        search = Search(workers, "cpu" if on_cpu else "gpu", 8 if options.type == "double" else 4)
        for name, kernel in KERNELS.items():
            search.tune(name, options.seconds * kernel.share)
        search.find_threshold()
        print("{" + ", ".join("{" + ", ".join(map(str, values)) + "}" for values in search.best.values()) + "}")
    finally:
        for worker in workers:
            worker.stop()


if __name__ == "__main__":
    main()
