#!/usr/bin/env python3
"""Oclet from Python, with ctypes alone: y += 2.5 * x on the default device.

    python3 saxpy.py [PATH/liboclet.so.0.3]

Each structure mirrors one of the C headers' in full, as the library reads every field.
"""
import ctypes
import sys
from array import array
from ctypes import POINTER, Structure, c_bool, c_char, c_char_p, c_float, c_int, c_size_t, c_uint, c_uint64, c_void_p
from pathlib import Path
from typing import Any

OCLET_FLOAT = 10
OCLET_ARG_VALUE, OCLET_ARG_OBJECT = 1, 2


class Error(Structure):
    _fields_ = [("status", c_int), ("cl_code", c_int), ("message", c_char_p)]


class CacheDesc(Structure):
    _fields_ = [("off", c_bool), ("eager", c_bool), ("folder", c_char_p), ("max_bytes", c_uint64)]


class ProgramDesc(Structure):
    _fields_ = [("label", c_char_p), ("source", c_char_p), ("path", c_char_p),
                ("sources", c_void_p), ("source_count", c_size_t),
                ("include_folders", c_void_p), ("include_folder_count", c_size_t),
                ("headers", c_void_p), ("header_count", c_size_t),
                ("config", c_void_p), ("options", c_char_p), ("cache", CacheDesc),
                ("spirv", c_void_p), ("spirv_size", c_size_t), ("saved", c_void_p), ("saved_size", c_size_t),
                ("binaries", c_void_p), ("binary_count", c_size_t)]


class HostArray(Structure):
    _fields_ = [("type", c_int), ("bytes", c_size_t)]


class BufferDesc(Structure):
    _fields_ = [("label", c_char_p), ("type", c_int), ("element_bytes", c_size_t), ("count", c_size_t),
                ("data", c_void_p), ("access", c_int), ("scratch", c_bool), ("queue", c_void_p), ("svm", c_bool),
                ("host_byte_order", c_int), ("host", HostArray), ("rank", c_uint), ("shape", c_size_t * 8),
                ("struct_name", c_char_p)]


class LaunchDesc(Structure):
    _fields_ = [("rank", c_uint), ("global_", c_size_t * 3), ("local", c_size_t * 3), ("offset", c_size_t * 3),
                ("round_up", c_bool), ("sync", c_void_p), ("reaches", c_void_p), ("reach_count", c_size_t),
                ("label", c_char_p), ("choice", c_void_p)]


class Arg(Structure):
    _fields_ = [("kind", c_int), ("type", c_int), ("size", c_size_t), ("pointer", c_void_p), ("bytes", c_char * 128)]


def load(path: str) -> ctypes.CDLL:
    """The library, with functions that raise RuntimeError when they fail."""
    oclet = ctypes.CDLL(path)
    oclet.oclet_last_error.restype = POINTER(Error)

    def check(result: Any, function: Any, _: Any) -> Any:
        if result is None or (function.restype is c_int and result != 0):
            raise RuntimeError(oclet.oclet_last_error().contents.message.decode(errors="replace"))
        return result

    def declare(name: str, result: Any, *parameters: Any) -> None:
        function = getattr(oclet, name)
        function.restype, function.argtypes, function.errcheck = result, parameters, check

    declare("oclet_context_create", c_void_p, c_void_p)
    declare("oclet_context_close", c_int, c_void_p)
    declare("oclet_queue_create", c_void_p, c_void_p, c_void_p)
    declare("oclet_program_build", c_void_p, c_void_p, POINTER(ProgramDesc))
    declare("oclet_program_kernel", c_void_p, c_void_p, c_char_p)
    declare("oclet_buffer_create", c_void_p, c_void_p, POINTER(BufferDesc))
    declare("oclet_launch", c_int, c_void_p, c_void_p, POINTER(LaunchDesc), POINTER(Arg), c_size_t)
    declare("oclet_read", c_int, c_void_p, c_void_p, c_size_t, c_size_t, c_void_p, c_void_p)
    return oclet


def saxpy(oclet: ctypes.CDLL, y: "array[float]", x: "array[float]", a: float) -> None:
    context = oclet.oclet_context_create(None)
    try:
        queue = oclet.oclet_queue_create(context, None)
        program = oclet.oclet_program_build(context, ProgramDesc(path=bytes(Path(__file__).with_suffix(".cl"))))
        device_y, device_x = (
            oclet.oclet_buffer_create(context, BufferDesc(type=OCLET_FLOAT, count=len(v), data=v.buffer_info()[0]))
            for v in (y, x))
        factor = c_float(a)
        args = (Arg * 3)(Arg(OCLET_ARG_OBJECT, pointer=device_y), Arg(OCLET_ARG_OBJECT, pointer=device_x),
                         Arg(OCLET_ARG_VALUE, OCLET_FLOAT, ctypes.sizeof(factor), ctypes.addressof(factor)))
        kernel = oclet.oclet_program_kernel(program, b"saxpy")
        oclet.oclet_launch(queue, kernel, LaunchDesc(rank=1, global_=(len(y), 0, 0)), args, len(args))
        oclet.oclet_read(queue, device_y, 0, len(y), y.buffer_info()[0], None)
    finally:
        oclet.oclet_context_close(context)  # frees everything made from it


def main() -> None:
    x, y = array("f", range(8)), array("f", [1] * 8)
    saxpy(load(sys.argv[1] if len(sys.argv) > 1 else "liboclet.so.0.3"), y, x, 2.5)
    print(*y)


if __name__ == "__main__":
    main()
