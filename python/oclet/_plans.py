"""The shapes of products and transforms, by NumPy's rules."""
from __future__ import annotations

import importlib
import itertools
import math
from typing import TYPE_CHECKING

import numpy as np

from ._classes import Error
from ._elements import Element, element
from ._host import Shape

if TYPE_CHECKING:
    from ._core import Buffer

REALS = (np.dtype("f4"), np.dtype("f8"))
COMPLEXES = (np.dtype("c8"), np.dtype("c16"))


def load_math() -> object:
    try:
        calls: object = importlib.import_module("oclet._math").calls
    except ModuleNotFoundError:
        raise Error("this Oclet was built without products and Fourier transforms; install CLBlast and VkFFT (Debian: "
                    "libclblast-dev libvkfft-dev), and build it again", "OCLET_ERROR_UNSUPPORTED") from None
    except ImportError as error:
        raise Error(f"cannot load products and Fourier transforms: {error}", "OCLET_ERROR_NOT_FOUND") from None
    return calls


def _check_out(out: Buffer | None, shape: Shape) -> None:
    if out is not None and out.shape != shape:
        raise ValueError(f"out has the shape {out.shape}, but the result has {shape}")


def _as_batch(x: Buffer, batch: Shape) -> Buffer:
    """The library shares a single matrix among a batch by itself. Several must be one stride apart."""
    if math.prod(x.shape[:-2]) == 1:
        return x
    x = x.broadcast_to(batch + x.shape[-2:])
    axes = [(size, stride) for size, stride in zip(batch, x.strides) if size != 1]
    is_even = all(outer == size * inner for (_, outer), (size, inner) in itertools.pairwise(axes))
    return x if is_even else x.copy()


def product_plan(a: Buffer, b: Buffer, out: Buffer | None) -> tuple[Buffer, Buffer, Shape, Shape]:
    """Both operands as matrices, and the result's shape: as the user gets it, and as matrices."""
    if a.ndim == b.ndim == 2:
        sizes = a.shape[0], b.shape[1]
        _check_out(out, sizes)
        return a, b, sizes, sizes
    rows, columns = a.shape[-2:-1], b.shape[-1:] * (b.ndim > 1)
    a, b = a if rows else a.reshape(1, a.size), b if columns else b.reshape(b.size, 1)
    batch = np.broadcast_shapes(a.shape[:-2], b.shape[:-2]) if a.ndim > 2 or b.ndim > 2 else ()
    shape = batch + rows + columns or (1,)
    _check_out(out, shape)
    return _as_batch(a, batch), _as_batch(b, batch), shape, (*batch, a.shape[-2], b.shape[-1])


def transform_plan(name: str, x: Buffer, axis: int, length: int | None, out: Buffer | None) -> tuple[Element, Shape]:
    """The result's element and shape. `axis` is the one that a real transform halves."""
    takes, gives = REALS if name == "rfft" else COMPLEXES, REALS if name == "irfft" else COMPLEXES
    if x.dtype not in takes:
        raise TypeError(f"{name} takes {takes[0]} or {takes[1]}, not {x.dtype}")
    dtype, given = gives[takes.index(x.dtype)], x.shape
    size = given[axis]
    if name == "rfft":
        size = size // 2 + 1
    elif name == "irfft":
        size = out.shape[axis] if out is not None else 2 * (size - 1)
    shape = (*given[:axis], size if length is None else length, *given[axis + 1:])
    _check_out(out, shape)
    if out is not None and out.dtype != dtype:
        raise TypeError(f"out holds {out.dtype}, but the result is {dtype}")
    return element(dtype), shape
