"""Files as NumPy writes them give the same result, and all others a message that names the cause."""
import gzip
import io
import pickle
import random
import struct
import subprocess
import unittest
from pathlib import Path

import numpy as np

from support import DTYPES, TOOL, FakeTest, npy_bytes

FLOATS = np.arange(6, dtype=np.float32).reshape(2, 3)


def with_header(text, data=b""):
    return b"\x93NUMPY\x02\x00" + struct.pack("<I", len(text)) + text.encode() + data


def with_fields(descr="'<f4'", shape="(6,)"):
    return with_header(f"{{'descr': {descr}, 'fortran_order': False, 'shape': {shape}}}", FLOATS.tobytes())


def native(array):
    return array.astype(array.dtype.newbyteorder("="), order="C")


def random_record(generator, depth=0):
    def field(index):
        nested = depth < 2 and generator.random() < 0.25
        dtype = random_record(generator, depth + 1) if nested else generator.choice("<>") + generator.choice(
            ["i1", "u2", "i4", "u8", "f2", "f4", "f8", "c8", "c16", "?", "S3", "U2", "M8[s]"])
        name = generator.choice(["f", "it's", 'a "b\' (', "\\", "é", "温度", "<f4"]) + str(index)
        return (name, dtype, generator.choice([(), (), (3,), (2, 2)]))
    return np.dtype([field(index) for index in range(generator.randint(1, 4))], align=generator.random() < 0.5)


def fill(array, generator):
    for name in array.dtype.names or []:
        fill(array[name], generator)
    if not array.dtype.names:
        array[...] = np.reshape([generator.randrange(100) for _ in range(array.size)], array.shape).astype(array.dtype)


class NpyTest(FakeTest):
    def load(self, type_name, contents, byte_count=0, **options):
        """Leaves the kernel's view of the file in seen.npy, and the file's round trip in back.npy."""
        Path("a.npy").write_bytes(contents)
        return self.copy(f"global uchar *to, global {type_name} *from", byte_count, f"out:seen.npy:{byte_count}",
                         "inout:a.npy:back.npy", **options)

    def check(self, type_name, array, version=None, seen=None, back=None):
        seen = np.frombuffer((native(array) if seen is None else seen).tobytes(), np.uint8)
        self.load(type_name, npy_bytes(array, version), seen.size)
        self.assert_saved("seen.npy", seen)
        self.assert_saved("back.npy", native(array) if back is None else back)

    def refused(self, type_name, contents, *causes):
        message = self.load(type_name, contents, status=1).message
        for cause in "a.npy", *causes:
            self.assertIn(cause, message)
        self.assertFalse(Path("back.npy").exists())


class GoodFiles(NpyTest):
    def test_random_dtype_shape_order_and_version(self):
        generator = random.Random(3)
        for name in list(DTYPES) * 8:
            dtype = np.dtype(DTYPES[name]).newbyteorder(generator.choice("<>"))
            shape = [generator.choice([1, 2, 3, 5, 9]) for _ in range(generator.randint(0, 5))]
            array = np.frombuffer(generator.randbytes(int(np.prod(shape)) * dtype.itemsize), dtype).reshape(shape)
            order, version = generator.choice("CF"), generator.randint(1, 3)
            with self.subTest(dtype=dtype, shape=shape, order=order, version=version):
                self.check(name, array.copy(order), (version, 0))

    def test_inout_keeps_a_shape_of_any_rank(self):
        for shape in (), (2, 1, 2, 1, 1, 3, 1, 2, 2), (2,) + (1,) * 30 + (3,):
            for order in "CF":
                with self.subTest(shape=shape, order=order):
                    self.check("int", np.arange(int(np.prod(shape)), dtype=np.int32).reshape(shape).copy(order))

    def test_fortran_order_across_tiles(self):
        self.check("int", np.arange(301 * 3 * 70, dtype=np.int32).reshape(70, 3, 301).T)

    def test_random_records(self):
        generator = random.Random(4)
        for _ in range(40):
            array = np.zeros((2, 3), random_record(generator), generator.choice("CF"))
            fill(array, generator)
            with self.subTest(dtype=array.dtype):
                self.load("void", npy_bytes(array))
                self.assert_saved("back.npy", native(array))

    def test_titles_and_a_header_beyond_64_kib(self):
        array = np.ones(2, [((f"title {i}", f"name {i}"), ">i2") for i in range(3000)])
        self.check("void", array)

    def test_fields_without_bytes_cost_nothing(self):
        """Visiting each of them for each item would take many minutes."""
        items = np.arange(4_000_000, dtype=">u2")
        fields = "".join(f"('{i}','>u2',(0,))," for i in range(45000))
        header = f"{{'descr':[{fields}('a','>u2')],'fortran_order':False,'shape':({items.size},)}}"
        self.load("void", with_header(header, items.tobytes()))
        self.assertTrue(Path("back.npy").read_bytes().endswith(native(items).tobytes()))

    def test_empty(self):
        for shape in (0,), (0, 4), (3, 0, 2):
            self.check("float", np.zeros(shape, ">f4", "F"))

    def test_bool_is_saved_as_the_parameters_type(self):
        mask = np.array([True, False, True])
        self.check("char", mask, back=mask.astype(np.int8))
        self.check("uchar", mask, back=mask.astype(np.uint8))

    def test_byte_strings(self):
        self.check("char", np.array([b"abc", b"de"]))

    def test_complex(self):
        values = np.array([[1 + 2j, 3 - 4j], [5j, 6]]).T
        for type_name, dtype in ("float2", ">c8"), ("float", "<c8"), ("double2", ">c16"), ("double4", "<c16"):
            self.check(type_name, values.astype(dtype))

    def test_vectors(self):
        for shape in (6, 4), (24,), (2, 12), (2, 3, 4):
            self.check("int4", np.arange(24, dtype=np.int32).reshape(shape))

    def test_three_vectors_are_padded_on_the_device_only(self):
        points = np.arange(1, 13, dtype=np.float32).reshape(4, 3)
        padded = np.pad(points, [(0, 0), (0, 1)])
        self.check("float3", points, seen=padded)
        self.check("float3", np.asfortranarray(points), seen=padded)
        self.check("float3", padded)
        self.check("float3", padded.ravel())

    def test_an_array_of_several_pieces(self):
        points = np.arange(3 * 700_001, dtype=np.int32).reshape(-1, 3)
        self.check("int3", points, seen=np.pad(points, [(0, 0), (0, 1)]))

    def test_out_has_the_parameters_type(self):
        for type_name, dtype, shape in [("half", "f2", 5), ("uchar", "u1", 5), ("long16", "i8", (5, 16)),
                                        ("float3", "f4", (5, 4)), ("void", "u1", 5)]:
            self.copy(f"global {type_name} *to, int from", 0, "out:o.npy:5", 0)
            self.assert_saved("o.npy", np.zeros(shape, dtype))

    def test_other_writers(self):
        for text in ['{"shape":(2,3),"fortran_order":False,"descr":"<f4"}',
                     "{u'descr': u'=f4', 'fortran_order': False, 'shape': (2L, 3L), }  \n"]:
            self.load("float", with_header(text, FLOATS.tobytes()))
            self.assert_saved("back.npy", FLOATS)

    def test_the_data_is_aligned(self):
        self.check("float", FLOATS)
        self.assertEqual(Path("back.npy").read_bytes(), npy_bytes(FLOATS))

    def test_pipes(self):
        array = np.arange(100_000, dtype=">i4").reshape(100, -1).T
        words = ["global int *to, int from", 0, "inout:/dev/stdin:/dev/stdout", 0]
        self.assert_saved(io.BytesIO(self.copy(*words, input=npy_bytes(array)).stdout), native(array))
        self.assertIn("truncated", self.copy(*words, input=npy_bytes(array)[:-1], status=1).message)
        self.assertIn("extra bytes", self.copy(*words, input=npy_bytes(array) + b"\n", status=1).message)


class BadFiles(NpyTest):
    def test_a_wrong_dtype_says_what_to_do(self):
        for type_name, dtype, held, remedy in [
            ("float", "f8", "float64", "astype(np.float32)"),
            ("float4", "i4", "int32", "astype(np.float32)"),
            ("int", "i8", "int64", "astype(np.int32)"),
            ("uint", "i4", "int32", "astype(np.uint32)"),
            ("half", "u2", "uint16", "astype(np.float16)"),
            ("int", "?", "bool", "astype(np.int32)"),
            ("float2", "c16", "complex128", "astype(np.complex64)"),
            ("double", "c8", "complex64", "astype(np.complex128)"),
            ("long", "M8[s]", "datetime64", "astype(np.int64)"),
            ("uint", "U1", "strings", "astype(np.uint32)"),
            ("uchar", "i4,i4", "records of 8 bytes", "view(np.uint8)"),
        ]:
            with self.subTest(dtype):
                self.refused(type_name, npy_bytes(np.zeros(4, dtype)), f"holds {held};", remedy)

    def test_shapes_that_would_shift_lanes(self):
        self.refused("float4", npy_bytes(np.zeros(6, "f4")), "not a multiple of 4")
        self.refused("float4", npy_bytes(np.zeros((4, 3), "f4")), "last axis")
        self.refused("float3", npy_bytes(np.zeros(12, "f4")), "last axis of 3 or 4")

    def test_other_kinds_of_file(self):
        archive = io.BytesIO()
        np.savez(archive, a=FLOATS)
        clean = npy_bytes(FLOATS)
        for contents, cause in [
            (b"", "empty"),
            (archive.getvalue(), ".npz"),
            (gzip.compress(clean), "gzip"),
            (pickle.dumps(FLOATS), "pickle"),
            (npy_bytes(np.array([1, "a", None], object)), "pickled Python objects"),
            (npy_bytes(np.zeros(1, "i4,O")), "pickled Python objects"),
            (b"1.0,2.0\n3.0,4.0\n", "np.loadtxt"),
            (FLOATS.tobytes(), "tofile"),
            (clean.decode("latin-1").encode(), "handled as text"),
            (clean + clean, "several arrays"),
            (clean + b"\n", "extra bytes"),
            (clean[:6] + b"\x04" + clean[7:], "version 4.0"),
        ]:
            with self.subTest(cause):
                self.refused("float", contents, cause)

    def test_damaged_headers(self):
        for contents, cause in [
            (b"\x93NUMPY\x02\x00\xff\xff\xff\xff{", "header of 4294967295 bytes"),
            (with_fields(shape="(4294967296, 4294967296)"), "too large"),
            (with_fields(shape=f"({2**62},)"), "too large"),
            (with_fields(shape=f"({10**30},)"), "too large"),
            (with_fields(shape=f"({2**40},)"), "allocates at most"),
            (with_fields(shape="(-6,)"), "length of an axis"),
            (with_fields(shape="(" + "1," * 65 + ")"), "64 axes"),
            (with_fields(shape="(6,), 'shape': (6,)"), "once each"),
            (with_fields(descr="'<q4'"), "a dtype such as"),
            (with_fields(descr="''"), "a dtype such as"),
            (with_fields(descr="[('a'," * 10_000), "nested deeper"),
            (with_header("{'descr': '<f4', 'shape': (0,)}"), "fortran_order"),
            (with_header("{'descr': '<f4"), "closing quote"),
        ]:
            with self.subTest(cause):
                self.refused("float", contents, cause)

    def test_truncation_anywhere(self):
        clean = npy_bytes(FLOATS)
        for length in [*range(1, 12), 64, 127, 128, len(clean) - 1]:
            self.refused("float", clean[:length], "truncated")

    def test_missing_file_and_folder(self):
        parameters = "global int *to, int from"
        self.assertIn("cannot read no.npy: No such file", self.copy(parameters, 0, "in:no.npy", 0, status=1).message)
        self.assertIn("Is a directory", self.copy(parameters, 0, "in:.", 0, status=1).message)

    def test_random_damage_is_refused_or_read_as_numpy_reads_it(self):
        generator = random.Random(5)
        clean = npy_bytes(np.arange(24, dtype=np.uint8).view([("a", ">i2", (2,)), ("b", [("c", "<u2")])]).reshape(2, 2))
        self.environment["FAKE_PARAMETERS"] = "global void *to, int from"
        for _ in range(100):
            damaged = bytearray(clean)
            damaged[generator.randrange(8, clean.index(b"}") + 2)] = generator.choice(b"\0 '\\()[],0129<>")
            result = subprocess.run([TOOL, "run", "copy.cl", "copy", "--global=0", "inout:/dev/stdin:/dev/stdout", "0"],
                                    input=damaged, capture_output=True, env=self.environment)
            with self.subTest(damaged):
                if result.returncode != 0:
                    self.assertRegex(result.stderr, rb"^oclet: .*/dev/stdin .*\n$")
                    continue
                try:
                    expected = np.load(io.BytesIO(damaged))
                except Exception:  # NumPy also judges the fields' names, which the tool only carries
                    continue
                self.assert_saved(io.BytesIO(result.stdout), native(expected))


if __name__ == "__main__":
    unittest.main(warnings="ignore")  # NumPy warns whenever it needs version 2 or 3
