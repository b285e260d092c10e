"""oclet filter on a driver that fails. Its pictures are checked in tests/picture/."""
import unittest
from pathlib import Path

from support import FakeTest

PICTURE = Path(__file__).resolve().parents[2] / "docs" / "filter.png"


class Faults(FakeTest):
    def test_a_kernel_that_cannot_be_opened_is_named(self):
        if b"\n  filter " not in self.oclet("--help").stdout:
            self.skipTest("the tool was built without filter")
        self.environment.update(FAKE_ODD_DEVICE="1", FAKE_FAILING_CALL="clGetKernelWorkGroupInfo")
        Path("a.cl").write_text("saxpy")
        result = self.oclet("filter", "a.cl", PICTURE, "-o", "out.png", status=1)
        self.assertRegex(result.message, '(?s)kernel "saxpy" .*CL_OUT_OF_RESOURCES')


if __name__ == "__main__":
    unittest.main()
