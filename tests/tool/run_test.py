"""`oclet run` on a real device."""
import io
import unittest
from pathlib import Path

import numpy as np

from support import ToolTest

KERNELS = Path(__file__).resolve().with_name("kernels.cl")
PARTICLE = np.dtype({"names": ["tag", "position", "age"], "formats": ["i1", (">f4", 2), ">i4"],
                     "offsets": [0, 8, 16], "itemsize": 24})


class Run(ToolTest):
    def kernel(self, line, **options):
        return self.oclet("run", KERNELS, *line.split(), **options)

    def save_x_and_y(self, dtype):
        x, y = np.random.default_rng(6).integers(-1000, 1000, (2, 991)).astype(dtype)
        np.save("x.npy", x)
        np.save("y.npy", y)
        return x, y

    def test_saxpy(self):
        x, y = self.save_x_and_y(np.float32)
        result = self.kernel("saxpy --global 991 inout:y.npy:r.npy in:x.npy -2.5 991")
        self.assert_saved("r.npy", y - np.float32(2.5) * x)
        self.assertEqual(result.stdout, b"")

    def test_a_define_changes_the_types(self):
        if b"doubles" not in self.oclet("devices", self.environment.get("OCLET_DEVICE") or "0").stdout:
            self.skipTest("the device has no doubles")
        x, y = self.save_x_and_y(np.float64)
        line = "saxpy --global 1024 --local 64 inout:y.npy:r.npy in:x.npy 0x1.00000001p0 991"
        self.assertIn("astype(np.float32)", self.kernel(line, status=1).message)
        self.kernel(line + " -DREAL=double")
        self.assert_saved("r.npy", y + (1 + 2.0**-32) * x)

    def test_repeat_works_on_the_same_buffers(self):
        x, y = self.save_x_and_y(np.float32)
        result = self.kernel("saxpy --global 991 --repeat 3 -- inout:y.npy:y.npy in:x.npy 2 991")
        self.assert_saved("y.npy", y + 6 * x)
        self.assertRegex(result.message, r"saxpy: 3 launches on .*: first [\d.]+ ms, then min [\d.]+, mean [\d.]+, max")
        self.assertRegex(result.message, r"\n  range 991, group .+ \(the best so far\)\n")
        result = self.kernel("saxpy --global 990 --local 10 --repeat 1 -- inout:y.npy:y.npy in:x.npy 2 991")
        self.assertIn("\n  range 990, group 10 (as given)\n", result.message)

    def test_three_dimensions_with_groups_and_offsets(self):
        np.save("bias.npy", np.int32(40))
        self.kernel("place --global 4,6,2 --local 2,3,1 --offset 10,20,30 out:ids.npy:48 in:bias.npy null")
        ids = [(x, y, z, 43) for z in range(30, 32) for y in range(20, 26) for x in range(10, 14)]
        self.assert_saved("ids.npy", np.int32(ids))

    def test_local_memory_and_atomics(self):
        np.save("values.npy", np.arange(1024, dtype=np.int32))
        line = "sum --global 1024 --local 64 in:values.npy out:total.npy:1 local:"
        self.kernel(line + "64")
        self.assert_saved("total.npy", np.int32([1023 * 512]))
        self.assertIn("local memory", self.kernel(line + "1e9", status=1).message)

    def test_structs_and_enums(self):
        particles = np.array([(1, (1, 2), 10), (2, (3, 4), 20)], PARTICLE)
        np.save("p.npy", particles)
        np.save("step.npy", np.array((0, (0.5, 1), 7), PARTICLE))
        line = "advance --global 2 inout:p.npy:after.npy out:before.npy:2 in:step.npy -1"
        self.kernel(line)
        native = PARTICLE.newbyteorder("=")
        self.assert_saved("after.npy", np.array([(1, (0.5, 1), 17), (2, (2.5, 3), 27)], native))
        np.testing.assert_array_equal(np.load("before.npy").view(native), particles.astype(native))

        self.assertIn("in:FILE.npy with one item", self.kernel(line.replace("in:step.npy", "1"), status=1).message)
        np.save("p.npy", np.zeros(2, "i1,2f4,i4"))
        self.assertIn("records of 13 bytes, not 24", self.kernel(line, status=1).message)
        np.save("p.npy", np.zeros((2, 3)))
        self.assertIn("holds float64; save an array with a structured dtype", self.kernel(line, status=1).message)

    def test_three_vectors(self):
        vectors = np.arange(1, 16, dtype=np.float32).reshape(5, 3) ** 2
        np.save("v.npy", vectors)
        self.kernel("cross_with --global 5 inout:v.npy:v.npy -1,2,3")
        self.assert_saved("v.npy", np.cross(vectors, np.float32([-1, 2, 3])))

    def test_printf_stays_out_of_a_piped_array(self):
        self.assertEqual(self.kernel("greet --global 1 out:o.npy:1 5").stdout, b"hello 5\n")
        result = self.kernel("greet --global 1 out:/dev/stdout:1 5")
        self.assert_saved(io.BytesIO(result.stdout), np.int64([5]))
        self.assertIn("hello 5", result.message)

    def test_defines_folders_and_options(self):
        folder = Path('my "own" en-têtes')
        folder.mkdir()
        (folder / "base.h").write_text("#define BASE 100\n")
        Path("k.cl").write_text('#include "base.h"\nkernel void k(global int *o) { *o = BASE + SUM + ON + MORE; }')
        self.oclet("run", "k.cl", "k", "--global", 1, "-I", folder, "-D", 'SUM=17 + sizeof "a -w "', "-DON",
                   "--options", "-D MORE=4000 -cl-mad-enable", "out:o.npy:1")
        self.assert_saved("o.npy", np.int32([4124]))

    def test_failures_name_the_cause_and_save_nothing(self):
        Path("bad.cl").write_text("kernel void k(global int *o) { *o = undeclared; }")
        self.assertIn("undeclared", self.oclet("run", "bad.cl", "k", "--global=1", "out:o.npy:1", status=1).message)
        self.assertIn("no.cl", self.oclet("run", "no.cl", "k", "--global=1", "out:o.npy:1", status=1).message)
        self.assertIn("saxpy", self.kernel("daxpy --global 1 out:o.npy:1", status=1).message)
        self.assertRegex(self.kernel("greet --global 757 --local 8 out:o.npy:1 5", status=1).message, "757.*8|8.*757")
        self.assertFalse(Path("o.npy").exists())


if __name__ == "__main__":
    unittest.main()
