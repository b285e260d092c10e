"""The mistakes that the manual says do not compile, and the advice that the compiler then gives."""
import subprocess
import unittest

from compilers import COMPILERS, FLAGS

LAUNCH = """#include <oclet/oclet.h>
struct pair { int a, b; };
oclet_status launch(oclet_queue *q, oclet_kernel *k, struct pair pair, float *host) {
    (void)pair, (void)host;
    return oclet_run(q, k, OCLET_RANGE(1), %s);
}
"""


class Mistakes(unittest.TestCase):
    def compile(self, argument):
        return [subprocess.run([*compiler, *FLAGS, "-fsyntax-only", "-"], input=LAUNCH % argument, capture_output=True,
                               text=True, timeout=60) for compiler in COMPILERS.values()]

    def assert_advice(self, argument, advice):
        for result in self.compile(argument):
            self.assertNotEqual(result.returncode, 0)
            self.assertIn(advice, result.stderr.replace("_", " "))

    def test_a_wrapped_struct_compiles(self):
        for result in self.compile("OCLET_VALUE(pair)"):
            self.assertEqual((result.returncode, result.stderr), (0, ""))

    def test_a_bare_struct(self):
        self.assert_advice("pair", "wrap a struct in OCLET VALUE")

    def test_a_host_pointer(self):
        self.assert_advice("host", "put an array in a buffer")

    def test_a_pointer_as_large_as_the_struct(self):
        self.assert_advice("OCLET_VALUE(&pair)", "not a pointer to it")


if __name__ == "__main__":
    unittest.main()
