#!/usr/bin/env python3
"""compare.py PEER.so: times the installed Python package beside the same jobs in C and in PyOpenCL.

It needs NumPy, PyOpenCL and Mako, and no compiler or network. The contenders take turns, so that a noisy machine treats
them alike. PyOpenCL gets its best case: kernels that are built beforehand, and a memory pool.
"""
from __future__ import annotations

import ctypes
import os
import statistics
import sys
import time
from typing import Any, Callable

import numpy as np
import pyopencl as cl
from numpy.typing import NDArray
from pyopencl import algorithm, array, elementwise, scan, tools

import oclet

SOURCE = """kernel void saxpy(global float *y, global const float *x, float a, uint n) {
    if (get_global_id(0) < n) y[get_global_id(0)] += a * x[get_global_id(0)];
}"""
QUEUED = 2000
Floats = NDArray[np.float32]
Jobs = dict[str, Callable[[], Any]]


def oclet_jobs(ctx: oclet.Context, data: Floats, host: Floats) -> Jobs:
    saxpy, n = ctx.build(SOURCE).saxpy, data.size
    x, y, z, out = (ctx.buffer(data) for _ in range(4))
    first = out[:1]

    def launch(times: int) -> None:
        for _ in range(times):
            saxpy(n, out, x, 2.0, n)

    def launch_and_read() -> None:
        saxpy(n, out, x, 2.0, n)
        first.read(host[:1])

    def sort() -> oclet.Buffer:
        keys = x.copy()
        ctx.sort(keys)
        return keys

    return {"launch, queued": lambda: launch(QUEUED), "launch": lambda: launch(1), "launch and read": launch_and_read,
            "write": lambda: out.write(data), "read": lambda: x.read(host),
            "expression": lambda: ctx.evaluate("a * x + b * y + z", a=2.0, b=3.0, x=x, y=y, z=z, out=out),
            "sum": lambda: ctx.reduce(x), "scan": lambda: ctx.scan(x, out=out),
            "select": lambda: ctx.select(x, "x < 0.5f"), "sort": sort}


def pyopencl_jobs(queue: Any, data: Floats, host: Floats) -> Jobs:
    context, n = queue.context, data.size
    pool = tools.MemoryPool(tools.ImmediateAllocator(queue))
    x, y, z, out = (array.to_device(queue, data, allocator=pool) for _ in range(4))
    saxpy = cl.Program(context, SOURCE).build().saxpy
    saxpy.set_scalar_arg_dtypes([None, None, np.float32, np.uint32])
    to, of = out.data, x.data
    terms = elementwise.ElementwiseKernel(context, "float *out, float a, float b, float *x, float *y, float *z",
                                          "out[i] = a * x[i] + b * y[i] + z[i]")
    sums = scan.ExclusiveScanKernel(context, np.float32, "a + b", "0")
    # Floats that are not negative sort as their bits do.
    sorter = algorithm.RadixSort(context, "float *x", key_expr="as_uint(x[i])", sort_arg_names=["x"])

    def launch(times: int) -> None:
        for _ in range(times):
            saxpy(queue, (n,), None, to, of, 2.0, n)

    def launch_and_read() -> None:
        saxpy(queue, (n,), None, to, of, 2.0, n)
        cl.enqueue_copy(queue, host[:1], to)

    def evaluate() -> Any:
        terms(out, 2.0, 3.0, x, y, z)
        return out

    def select() -> Any:
        kept, count, _ = algorithm.copy_if(x, "ary[i] < 0.5f")
        return kept[:int(count.get())]

    return {"launch, queued": lambda: launch(QUEUED), "launch": lambda: launch(1), "launch and read": launch_and_read,
            "write": lambda: out.set(data), "read": lambda: x.get(ary=host), "expression": evaluate,
            "operators": lambda: 2 * x + 3 * y + z, "sum": lambda: array.sum(x).get(),
            "scan": lambda: sums(x, out, allocator=pool), "select": select,
            "sort": lambda: sorter(x, allocator=pool)[0][0]}


def check(name: str, result: Any, data: Floats) -> None:
    """A figure for a wrong result is worthless."""
    wide = data.astype("f8")
    references: Jobs = {"read": lambda: data, "expression": lambda: 6 * wide, "sum": wide.sum,
                        "scan": lambda: wide.cumsum() - wide, "select": lambda: data[data < 0.5],
                        "sort": lambda: np.sort(data)}
    if name in references:
        found = result.get() if isinstance(result, array.Array) else np.asarray(result)
        np.testing.assert_allclose(found, references[name](), rtol=1e-2, atol=1e-3, err_msg=name)


def median_seconds(contenders: dict[str, tuple[Callable[[], Any], Callable[[], Any]]]) -> dict[str, float]:
    """Of each job and the wait for it. Each runs at least five times, in about a second in all."""
    samples: dict[str, list[float]] = {name: [] for name in contenders}
    end = time.perf_counter() + 1
    while len(samples["Python"]) < 5 or time.perf_counter() < end:
        for name, (job, finish) in contenders.items():
            job()  # which also has a GPU switch to this contender's context
            finish()
            start = time.perf_counter()
            job()
            finish()
            samples[name].append(time.perf_counter() - start)
    return {name: statistics.median(times) for name, times in samples.items()}


def succeed(message: bytes | None) -> None:
    if message:
        sys.exit(message.decode())


def compare(ctx: oclet.Context, queue: Any, peer: ctypes.CDLL, count: int) -> None:
    data = np.random.default_rng(1).random(count, np.float32)
    host = np.zeros_like(data)
    succeed(peer.peer_open(SOURCE.encode(), ctypes.c_void_p(data.ctypes.data), ctypes.c_size_t(count)))
    ours, theirs = oclet_jobs(ctx, data, host), pyopencl_jobs(queue, data, host)
    for name in ours:
        times = QUEUED if name == "launch, queued" else 1
        if name.startswith("launch") and count > 10_000:
            continue
        check(name, ours[name](), data)
        check(name, theirs[name](), data)
        in_c = name.split(",")[0].encode(), times, ctypes.c_void_p(host.ctypes.data)
        contenders = {"Python": (ours[name], ctx.finish), "C": (lambda: succeed(peer.peer_run(*in_c)), lambda: None),
                      "PyOpenCL": (theirs[name], queue.finish)}
        if name == "expression":
            contenders["its operators"] = theirs["operators"], queue.finish
        seconds = median_seconds(contenders)
        cells = [f"{who} {taken / times * 1e6:10.2f} us" + f" {seconds['Python'] / taken:5.2f}x" * (who != "Python")
                 for who, taken in seconds.items()]
        print(f"  {f'{name}, {count:,} floats':34}" + " | ".join(cells), flush=True)
    succeed(peer.peer_close())


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    peer = ctypes.CDLL(os.path.abspath(sys.argv[1]))
    peer.peer_open.restype = peer.peer_run.restype = peer.peer_close.restype = ctypes.c_char_p
    ctx = oclet.Context()
    # Asking `ctx` for its handle would have it allow for raw commands, which takes time.
    spare = ctx.queue()
    context = cl.Context([cl.CommandQueue.from_int_ptr(spare.cl_queue).device])
    del spare
    print(f"\npython: {ctx.device.name}, PyOpenCL {cl.VERSION_TEXT}. \"x\" is Python's time over the other's.")
    for count in 256, 1 << (22 if ctx.device.type == "cpu" else 24):
        compare(ctx, cl.CommandQueue(context), peer, count)


if __name__ == "__main__":
    main()
