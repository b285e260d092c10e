"""examples/saxpy.py, with the library that OCLET_LIBRARY names."""
import ctypes
import os
import runpy
import subprocess
import sys
import unittest
from pathlib import Path

from support import ToolTest

ROOT = Path(__file__).resolve().parents[2]
EXAMPLE = ROOT / "examples/saxpy.py"


@unittest.skipIf(os.environ.get("OCLET_SANITIZE"), "Python cannot load a sanitized library")
class Example(ToolTest):
    def run_example(self):
        return subprocess.run([sys.executable, EXAMPLE, os.environ["OCLET_LIBRARY"]], env=self.environment,
                              capture_output=True, text=True, timeout=120)

    def test_result(self):
        result = self.run_example()
        self.assertEqual(list(map(float, result.stdout.split())), [1 + 2.5 * i for i in range(8)], result.stderr)

    def test_a_failure_is_an_exception_with_the_message(self):
        self.environment["OCLET_DRIVER"] = "./missing.so"
        self.assertIn("RuntimeError: no OpenCL loader", self.run_example().stderr)


class Structures(unittest.TestCase):
    def test_they_are_as_in_c(self):
        example = runpy.run_path(str(EXAMPLE))
        printed = subprocess.run([os.environ["OCLET_LAYOUTS"]], capture_output=True, text=True, check=True).stdout
        in_c = {name: int(value) for name, value in map(str.split, printed.splitlines())}
        in_python = {name: example[name] if name.isupper() else ctypes.sizeof(example[name]) for name in in_c}
        self.assertEqual(in_python, in_c)


if __name__ == "__main__":
    unittest.main()
