"""Lays out the host's data as the library takes it: contiguous, in C order and in the host's byte order."""
from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._elements import LANES, Element, element, element_named

Shape = tuple[int, ...]
FEW_NUMBERS = 1 << 16  # up to here, one write is quicker than the several commands that repeat a row


def pack(data: Any, dtype: DTypeLike | None) -> tuple[NDArray[Any], Element, Shape]:
    if dtype is None:
        data = np.asarray(data)
    found = element(data.dtype if dtype is None else dtype)
    array = np.ascontiguousarray(data, found.dtype.base)
    rank = array.ndim - found.dtype.ndim
    if array.shape[rank:] != found.dtype.shape:
        raise ValueError(f"the shape {array.shape} must end with {found.dtype.shape}, for the dtype {found.dtype}")
    return array, found, array.shape[:rank] or (1,)


def source(of: Element, shape: Shape, data: Any) -> NDArray[Any]:
    """What to write to a buffer: all its elements, or those of its last axes, which are repeated."""
    array = np.asarray(data, of.dtype.base)
    whole = shape + of.dtype.shape
    while array.shape != whole and array.shape[:1] == (1,):
        array = array.reshape(array.shape[1:])
    last = whole[max(len(whole) - max(array.ndim, of.dtype.ndim), 0):]
    if len(last) > of.dtype.ndim and math.prod(whole) <= FEW_NUMBERS:
        last = whole
    if array.shape != last:
        try:
            array = np.broadcast_to(array, last)
        except ValueError:
            raise ValueError(f"data of the shape {np.shape(data)} does not broadcast to {whole}") from None
    return np.ascontiguousarray(array)


def destination(of: Element, shape: Shape, out: Any) -> NDArray[Any]:
    if out is None:
        return np.empty(shape, of.dtype)
    if not isinstance(out, np.ndarray) or out.dtype != of.dtype.base:
        raise TypeError(f"out must be an array of {of.dtype.base}, not {getattr(out, 'dtype', type(out).__name__)}")
    if out.shape != shape + of.dtype.shape or not out.flags.c_contiguous:
        raise ValueError(f"out must be contiguous, with the shape {shape + of.dtype.shape}")
    return out


def check_copy(to: Element, of: Element) -> None:
    """The library compares only the sizes of structs, and takes bools for bytes."""
    if to.dtype != of.dtype:
        raise TypeError(f"a copy does not convert {of.dtype} to {to.dtype}; use evaluate('x', x=..., out=...)")


def value(given: Any, name: str) -> tuple[bytes, Element]:
    """A number, a vector or a struct that is passed by value."""
    array = np.asarray(given)
    if array.dtype.kind in "biufc" or array.dtype.names:
        array, found, _ = pack(array, None)
        if array.size == 1:
            return array.tobytes(), found
        if array.ndim == 1 and array.size in (3, *LANES) and array.dtype.kind in "biuf" and found.type_name != "struct":
            vector = element_named(f"{found.type_name}{array.size}")
            return array.tobytes().ljust(vector.size, b"\0"), vector
    raise TypeError(f"{name} must be a number, the numbers of a vector or a NumPy struct, not {type(given).__name__}")
