#!/usr/bin/env python3
"""Clusters the rows of a matrix by k-means.

    kmeans.py [POINTS.npy K [LABELS.npy]]

With no arguments, it makes up a million points. They stay on the device: each round brings back only one number.
"""
from __future__ import annotations

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

import oclet

SOURCE = """
kernel void assign(global int *labels, global const float *points, global const float *centres, int k) {
    global const float *point = points + get_global_id(0) * WIDTH;
    float least = INFINITY;
    for (int centre = 0; centre < k; centre++) {
        float distance = 0;
        for (int axis = 0; axis < WIDTH; axis++) {
            float step = point[axis] - centres[centre * WIDTH + axis];
            distance += step * step;
        }
        if (distance < least) {
            least = distance;
            labels[get_global_id(0)] = centre;
        }
    }
}
"""


def kmeans(ctx: oclet.Context, data: NDArray[Any], k: int, most_rounds: int = 100) -> tuple[NDArray[Any], NDArray[Any]]:
    """The centres, and the number of each point's. The first k points are the first centres."""
    count, width = data.shape
    assign = ctx.build(SOURCE, defines={"WIDTH": width}).assign
    points = ctx.buffer(data, "f4", label="points")
    centres = points[:k].copy()
    labels, before = ctx.zeros(count, "i4"), ctx.buffer(np.full(count, -1), "i4")

    for _ in range(most_rounds):
        assign(count, labels, points, centres, k)
        if ctx.reduce(labels, expression="x != before", before=before) == 0:
            break
        before[...] = labels
        sizes = ctx.histogram(labels, k)
        # Each coordinate of each point is the weight of a bin, and there is a bin for each coordinate of each centre.
        sums = ctx.histogram(points, k * width, weights=points, expression="centre * width + i1",
                             centre=labels[:, None], width=width)
        ctx.evaluate("size ? sum / size : old", out=centres, sum=sums.reshape(k, width), size=sizes[:, None],
                     old=centres)
    return np.asarray(centres), np.asarray(labels)


def main() -> None:
    if len(sys.argv) > 2:
        data, k = np.load(sys.argv[1]), int(sys.argv[2])
    else:
        k, rng = 8, np.random.default_rng(1)
        data = np.resize(rng.uniform(-20, 20, (k, 3)), (1_000_000, 3)) + rng.standard_normal((1_000_000, 3))
    centres, labels = kmeans(oclet.Context(), data, k)
    for centre, size in zip(centres, np.bincount(labels, minlength=k)):
        print(f"{size:9} points around {centre.round(2)}")
    if len(sys.argv) > 3:
        np.save(sys.argv[3], labels)


if __name__ == "__main__":
    main()
