"""--check, in oclet run and oclet build."""
import unittest
from pathlib import Path

import numpy as np

from support import TOOL, ToolTest

SOURCE = """kernel void shift(global int *out, global const int *in) {
    out[get_global_id(0)] = in[get_global_id(0) + 1];
}
"""


@unittest.skipUnless(Path(TOOL).with_name("oclet-gen").exists(), "oclet-gen was not built")
class Check(ToolTest):
    def setUp(self):
        super().setUp()
        Path("shift.cl").write_text(SOURCE)
        np.save("in.npy", np.arange(100, dtype=np.int32))

    def shift(self, items, *options, status=0):
        return self.oclet("run", "shift.cl", "shift", "--global", items, *options, f"out:out.npy:{items}", "in:in.npy",
                          status=status)

    def test_an_overrun_fails_and_saves_nothing(self):
        self.assertIn("shift.cl:2: shift: work-item 99 reads element 100 of argument 2 (in)",
                      self.shift(128, "--check", status=1).message)
        self.environment["OCLET_CHECK"] = "1"
        self.assertIn("shift.cl:2: shift: work-item 99", self.shift(128, status=1).message)
        self.assertFalse(Path("out.npy").exists())

    def test_a_right_run_is_silent(self):
        self.assertEqual(self.shift(99, "--check").message, "")
        self.assert_saved("out.npy", np.arange(1, 100, dtype=np.int32))

    def test_build_says_what_can_be_checked(self):
        self.assertIn(b"checks   complete", self.oclet("build", "shift.cl", "--check").stdout)
        self.oclet("build", "shift.cl", "-o", "shift.oclet", "--no-source")
        self.assertIn(b"not complete: its source is not known", self.oclet("build", "shift.oclet", "--check").stdout)


if __name__ == "__main__":
    unittest.main()
