"""All the Python that oclet._core calls, by these names."""
from __future__ import annotations

import os
import sys
from typing import Any, Iterable, Mapping

from ._elements import combined, element, element_named, field, field_checks, reinterpret
from ._host import check_copy, destination, pack, source, value
from ._plans import load_math, product_plan, transform_plan

__all__ = ["build_arguments", "check_copy", "combined", "destination", "element", "element_named", "field",
           "field_checks", "load_math", "pack", "pointer", "product_plan", "reinterpret", "source", "transform_plan",
           "value"]


def build_arguments(path: str | None, folders: Iterable[str] | None,
                    defines: Mapping[str, object] | Iterable[tuple[str, object]] | None
                    ) -> tuple[bytes | None, list[bytes], list[tuple[str, object]]]:
    if isinstance(folders, (str, bytes, os.PathLike)):
        raise TypeError("include_folders must be a list of paths")
    if not isinstance(defines, Mapping) and any(isinstance(each, str) for each in defines or ()):
        raise TypeError("defines must map names to values, as in {'N': 1}")
    return (None if path is None else os.fsencode(path), [os.fsencode(folder) for folder in folders or ()],
            list(dict(defines or {}).items()))


def pointer(given: Any, name: str, class_name: str) -> int:
    """The handle in one of PyOpenCL's objects."""
    if getattr(sys.modules.get("pyopencl"), class_name, None) not in type(given).__mro__:
        raise TypeError(f"{name} must be a pyopencl.{class_name} or the integer of its handle, "
                        f"not {type(given).__name__}")
    return int(given.int_ptr)
