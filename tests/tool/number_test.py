"""Numbers on the command line reach the kernel with exactly the right bits."""
import random
import unittest
from decimal import Decimal, getcontext

import numpy as np

from support import DTYPES, FakeTest

INTEGERS = {name: np.iinfo(dtype) for name, dtype in DTYPES.items() if np.issubdtype(dtype, np.integer)}


class Numbers(FakeTest):
    def pass_value(self, type_name, text, byte_count=1, **options):
        return self.copy(f"global uchar *to, {type_name} value", byte_count, f"out:o.npy:{byte_count}", text, **options)

    def check(self, scalar, texts, values):
        expected = np.array(values, DTYPES[scalar])
        with self.subTest(scalar=scalar, texts=texts):
            self.pass_value(scalar + (str(len(values)) if len(values) > 1 else ""), texts, expected.nbytes)
            self.assert_saved("o.npy", expected.view(np.uint8))

    def test_integer_limits(self):
        for name, limits in INTEGERS.items():
            self.check(name, f"{limits.min},{limits.max}", [limits.min, limits.max])
            for beyond in limits.min - 1, limits.max + 1:
                message = self.pass_value(name, beyond, status=1).message
                self.assertIn(f"argument 2 (value) is {name}, but {beyond} is out of its range", message)

    def test_random_vectors_of_every_type(self):
        generator = random.Random(1)
        for name, dtype in DTYPES.items():
            for lanes in 1, 2, 3, 4, 8, 16:
                values = np.frombuffer(generator.randbytes(lanes * dtype().nbytes), dtype)
                values = np.where(values == values, values, dtype(0)).tolist()
                spell = generator.choice([str, hex] if name in INTEGERS else [repr, float.hex])
                self.check(name, ",".join(map(spell, values)), values)

    def test_spellings(self):
        self.check("int", "+7,010,0XfF,-0x10,1e6,2.0,-0,-2.5e1", [7, 10, 255, -16, 10**6, 2, 0, -25])
        self.check("ulong", "9007199254740993,1e19", [2**53 + 1, 10**19])
        self.check("float", "-.5,0xff,-0,1e-60", [-0.5, 255, -0.0, 0])
        for text in "-inf", "-Inf", "-INFINITY", "inf", "nan":
            self.check("float", text, [float(text)])

    def test_rounding_happens_once(self):
        """Just beside the midpoint of two neighbours, where the nearest double is the midpoint itself."""
        getcontext().prec = 200
        generator = np.random.default_rng(2)
        for name in "half", "float":
            below = generator.uniform(-100, 100, 8).astype(DTYPES[name])
            above = np.nextafter(below, DTYPES[name](np.inf))
            middles = [(Decimal(float(a)) + Decimal(float(b))) / 2 for a, b in zip(below, above)]
            texts = [str(middle + sign * Decimal("1e-40")) for sign in (-1, 1) for middle in middles]
            self.check(name, ",".join(texts), [*below, *above])

    def test_refusals(self):
        for type_name, text, cause in [
            ("int", "2.5", "2.5 is not a whole number"),
            ("int", "1.00000000000000000000001", "not a whole number"),
            ("int", "nan", "not a whole number"),
            ("int", "inf", "out of its range"),
            ("int", "0xffffffff", "out of its range"),
            ("long", "9007199254740993.0", "write out its digits"),
            ("half", "65520", "out of its range"),
            ("float", "-1e39", "out of its range"),
            ("double", "1e309", "1e309 is out of its range"),
            ("float", "2,5", "2,5 is 2 numbers, not 1"),
            ("float4", "1", "1 is 1 number, not 4"),
            ("float3", "1,2,3,4", "4 numbers, not 3"),
            ("float", "null", "it takes a number"),
            ("global float *", "1", "it takes in:, out:, inout: or null"),
            ("local float *", "null", "it takes local:COUNT"),
        ]:
            with self.subTest(type_name=type_name, text=text):
                self.assertIn(cause, self.pass_value(type_name, text, status=1).message)

    def test_a_value_from_a_file(self):
        np.save("v.npy", np.array([1, 2, 3], ">f4"))
        self.pass_value("float3", "in:v.npy", 12)
        self.assert_saved("o.npy", np.float32([1, 2, 3]).view(np.uint8))
        self.assertIn("holds 3 of them, not one", self.pass_value("float", "in:v.npy", status=1).message)

    def test_a_wrong_count_lists_the_parameters(self):
        message = self.copy("global int *to, float from", 1, "null", status=1).message
        self.assertIn("copy takes 2 arguments, but was given 1\n  1. to: global int *\n  2. from: float\n", message)

    def test_a_driver_without_argument_information(self):
        np.save("a.npy", np.int32([1, 2]))
        np.save("b.npy", np.int32([3, 4]))
        self.copy("??", 4, "inout:a.npy:o.npy", "in:b.npy")
        self.assert_saved("o.npy", np.int32([3, 2]))
        self.assertIn("does not describe argument 2", self.copy("??", 4, "in:a.npy", 1, status=1).message)


if __name__ == "__main__":
    unittest.main()
