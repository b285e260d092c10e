"""What the library and OpenCL C call each of NumPy's dtypes."""
from __future__ import annotations

import functools
import hashlib
import re
from typing import Any, Iterator, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

SCALARS = {"i1": "char", "u1": "uchar", "i2": "short", "u2": "ushort", "i4": "int", "u4": "uint", "i8": "long",
           "u8": "ulong", "f2": "half", "f4": "float", "f8": "double"}
OTHER_NUMBERS = {"b1": "uchar", "c8": "float2", "c16": "double2"}
FLOATS = ["half", "float", "double"]
LANES = (2, 4, 8, 16)
IDENTIFIER = re.compile(r"[A-Za-z_]\w*", re.ASCII)


class Element(NamedTuple):
    """python/src/element.h reads these fields by their places."""

    dtype: np.dtype[Any]
    type_name: str  # "float4", or "struct" for anything that is no number or vector
    size: int
    struct_name: str | None  # if it has fields: the name under which `declaration` gives it to expressions
    declaration: str
    widest_float: str  # among its numbers, or ""
    kind: str  # NumPy's, which alone tells a bool from a uchar, and a complex number from a vector


def element(dtype: DTypeLike) -> Element:
    if dtype is None:  # which NumPy takes for float64
        raise TypeError("a dtype is needed, such as 'f4'")
    return _element(np.dtype(dtype))


@functools.lru_cache(maxsize=1024)
def _element(given: np.dtype[Any]) -> Element:
    if given.hasobject:
        raise TypeError(f"a device cannot hold Python objects, as the dtype {given} does")
    dtype = given if _is_native(given) else given.newbyteorder("=")  # which would lose the titles of fields
    name = _number_name(dtype)
    scalars = {part.rstrip("0123456789") for part in _number_names(dtype)}
    widest = max(scalars.intersection(FLOATS), key=FLOATS.index, default="")
    if name or not dtype.names:
        return Element(dtype, name or "struct", dtype.itemsize, None, "", widest, dtype.kind)
    body = _struct(dtype)
    tag = "numpy_" + hashlib.sha256(body.encode()).hexdigest()[:12]
    declaration = f"#ifndef {tag.upper()}\n#define {tag.upper()}\ntypedef {body} {tag};\n#endif\n"
    return Element(dtype, "struct", dtype.itemsize, tag, declaration, widest, dtype.kind)


@functools.cache
def element_named(type_name: str) -> Element:
    """The usual element for one of OpenCL's numbers or vectors."""
    scalar = type_name.rstrip("0123456789")
    code, lanes = next(code for code, name in SCALARS.items() if name == scalar), int(type_name[len(scalar):] or 1)
    if lanes == 3:
        room = 4 * np.dtype(code).itemsize
        return element(np.dtype({"names": ["s0", "s1", "s2"], "formats": [code] * 3, "itemsize": room}))
    return element(code if lanes == 1 else (code, (lanes,)))


def _code(dtype: np.dtype[Any]) -> str:
    return f"{dtype.kind}{dtype.itemsize}"


def _number_name(dtype: np.dtype[Any]) -> str | None:
    """A vector is a subarray, or has the fields s0, s1 and so on, as PyOpenCL's do."""
    if dtype.subdtype:
        scalar = SCALARS.get(_code(dtype.base))
        return f"{scalar}{dtype.shape[0]}" if scalar and len(dtype.shape) == 1 and dtype.shape[0] in LANES else None
    if not dtype.fields:
        return SCALARS.get(_code(dtype)) or OTHER_NUMBERS.get(_code(dtype))
    lanes = [dtype.fields[f"s{lane}"][:2] for lane in range(16) if f"s{lane}" in dtype.fields]
    if len(lanes) not in (3, *LANES) or _code(first := lanes[0][0]) not in SCALARS:
        return None
    in_order = lanes == [(first, lane * first.itemsize) for lane in range(len(lanes))]
    fills = dtype.itemsize == first.itemsize * (4 if len(lanes) == 3 else len(lanes))
    return f"{SCALARS[_code(first)]}{len(lanes)}" if in_order and fills else None


def _fields(dtype: np.dtype[Any]) -> list[tuple[str, np.dtype[Any], int]]:
    """The name, type and offset of each, in the order of memory."""
    fields = dtype.fields
    found = [(name, fields[name][0], fields[name][1]) for name in dtype.names or () if fields]
    return sorted(found, key=lambda each: each[2])


def _is_native(dtype: np.dtype[Any]) -> bool:
    """NumPy's own test does not look into subarrays."""
    return dtype.base.isnative and all(_is_native(inner) for _, inner, _ in _fields(dtype.base))


def _number_names(dtype: np.dtype[Any]) -> Iterator[str]:
    if name := _number_name(dtype.base):
        yield name
    for _, inner, _ in _fields(dtype.base):
        yield from _number_names(inner)


def _member(name: str, dtype: np.dtype[Any]) -> tuple[str, int]:
    """A field's declaration, and the alignment that OpenCL C gives it."""
    if (number := _number_name(dtype)) and not number.startswith("half"):
        return f"{number} {name}", dtype.itemsize
    if dtype.subdtype:
        return _member(name + "".join(f"[{size}]" for size in dtype.shape), dtype.base)
    if number:  # a device need not have halves, so these are their bits, in a struct that cannot pass for a number
        return f"struct {{ {number.replace('half', 'ushort')} half_bits; }} {name}", dtype.itemsize
    if dtype.names:
        return f"{_struct(dtype)} {name}", max(_member(*field[:2])[1] for field in _fields(dtype))
    return f"uchar {name}[{dtype.itemsize}]", 1


def _struct(dtype: np.dtype[Any]) -> str:
    """Every gap is spelt out. A field that C cannot name, or that overlaps the one before, is a gap too."""
    members, end, is_packed = [], 0, False
    for name, inner, offset in _fields(dtype):
        if IDENTIFIER.fullmatch(name) and offset >= end:
            member, alignment = _member(name, inner)
            members += [f"uchar gap_at_{end}[{offset - end}]"] * (offset > end) + [member]
            is_packed |= offset % alignment != 0 or dtype.itemsize % alignment != 0
            end = offset + inner.itemsize
    members += [f"uchar gap_at_{end}[{dtype.itemsize - end}]"] * (dtype.itemsize > end)
    return f"struct {'__attribute__((packed)) ' * is_packed}{{ {'; '.join(members)}; }}"


def declare(dtype: DTypeLike, name: str) -> str:
    """OpenCL C that declares a struct with that name, and with the layout of a structured dtype."""
    found = element(dtype)
    if not found.struct_name:
        raise TypeError(f"declare needs a struct, and the dtype {found.dtype} is none")
    if not IDENTIFIER.fullmatch(name):
        raise ValueError(f"the name {name!r} is not a C identifier")
    return f"typedef {_struct(found.dtype)} {name};\n"


def field_checks(of: Element, type_name: str) -> str:
    """OpenCL C that compiles only if the type has the dtype's fields. A compiler names the array that is wrong."""
    def checks(dtype: np.dtype[Any], path: str, start: int) -> Iterator[str]:
        for name, inner, offset in _fields(dtype):
            if not IDENTIFIER.fullmatch(name):
                continue
            member, base = path + name, inner.base
            number = _number_name(base)
            # A vector and an array of its numbers may stand for each other, and both can be indexed.
            first = member + "[0]" * (len(inner.shape) + bool(number and number[-1].isdigit()))
            tests = [f"__builtin_offsetof({type_name}, {member}) == {start + offset}"]
            sizes = [inner.itemsize] + [4 * base.itemsize] * (inner.shape == (3,))
            tests.append("(" + " || ".join(f"sizeof oclet_value.{member} == {size}" for size in sizes) + ")")
            if number and not number.startswith("half"):
                is_float = number.startswith(("float", "double"))
                tests.append(f"(__builtin_classify_type(oclet_value.{first}) == 8) == {is_float:d}")  # 8 is for reals
            claim = re.sub(r"\W+", "_", f"{member} must be {_number_name(inner) or number or 'so large'}")
            yield f"typedef char {claim}_at_byte_{start + offset}[{' && '.join(tests)} ? 1 : -1];\n"
            if base.names and not number:
                yield from checks(base, first + ".", start + offset)

    return ('#pragma clang diagnostic ignored "-Weverything"\n'  # the program may be built with -Werror
            f"void oclet_check_fields(void) {{ {type_name} oclet_value;\n{''.join(checks(of.dtype, '', 0))}}}\n")


def field(of: Element, name: str) -> tuple[Element, int]:
    """A field's element and offset."""
    if not of.dtype.fields or name not in of.dtype.fields:
        raise ValueError(f"there is no field {name!r} in the dtype {of.dtype}")
    inner, offset = of.dtype.fields[name][:2]
    if of.size % inner.itemsize:
        raise ValueError(f"no stride leads from one {name!r} to the next, as it has {inner.itemsize} bytes and the "
                         f"struct has {of.size}; evaluate 'x.{name}' instead")
    return element(inner), offset


def reinterpret(old: Element, shape: tuple[int, ...], dtype: DTypeLike) -> tuple[Element, tuple[int, ...]]:
    """The element and the shape of a view as another type, in which the numbers of a subarray count as a last axis."""
    new = element(dtype)
    if new.size == old.size:
        return new, shape
    *rows, length = shape + old.dtype.shape
    count, left = divmod(length * old.dtype.base.itemsize, new.size or 1)
    if left:
        raise ValueError(f"the last axis does not hold a whole number of {new.dtype}")
    return new, tuple(rows) if rows and count == 1 and new.dtype.shape else (*rows, count)


@functools.lru_cache(maxsize=256)
def combined(items: Element, op: str) -> Element:
    """The element that NumPy gives to the result of an operator."""
    kind = items.dtype.kind
    if kind == "c" and op != "sum":
        raise TypeError(f"to a device a complex number is a vector, so its {op} would be that of each part; "
                        "give `combine`, or view it as a vector")
    if op.startswith("arg"):
        return element_named("long" + items.type_name.lstrip("abcdefghijklmnopqrstuvwxyz"))
    return element("u8" if kind == "u" else "i8") if kind in "biu" and op in ("sum", "product") else items
