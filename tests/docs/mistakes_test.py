"""The mistakes that the manual says do not compile, and the advice that the compiler then gives."""
import re
import subprocess
import unittest

from compilers import COMPILERS, CXX20, FLAGS

LAUNCH = """#include <oclet/oclet.h>
struct pair { int a, b; };
extern struct table { int items[100]; } table;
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

    def test_a_float_is_no_halfs_bits(self):
        self.assert_advice("OCLET_HALF_BITS(1.5f)", "invalid operands")

    def test_a_large_struct_is_not_kept(self):
        for result in self.compile("OCLET_VALUE(table), OCLET_ARG(OCLET_VALUE_AT(&table))"):
            self.assertEqual((result.returncode, result.stderr), (0, ""))
        self.assert_advice("OCLET_ARG(OCLET_VALUE(table))", "use OCLET VALUE AT")
        self.assert_advice("({ oclet_arg kept; kept = OCLET_VALUE(table); kept; })", "use OCLET VALUE AT")

    def test_a_pointer_to_a_temporary_range(self):
        _, cpp = self.compile("[] { const oclet_launch_desc *kept = OCLET_RANGE(1); return kept->rank; }()")
        self.assertIn("keep the range or region in an auto variable", cpp.stderr)


class CxxMistakes(unittest.TestCase):
    """One run of the compiler judges them all, as each takes most of a second."""

    RIGHT = ["q.write(x, floats)", "q.read(x, floats)", "q.run(k, {1, 2}, x, 2, pair{})", "q.fill(x, 2)",
             "oclet::buffer<float>(ctx, floats)", "oclet::reduce<float>(q, {.in = x, .op = OCLET_MAX}, {{\"a\", 2}})"]
    WRONG = [
        "q.write(x, doubles)",
        "q.read(x, doubles)",
        "q.read(x, std::as_const(floats))",
        "q.copy(x, ints)",
        "q.read_async(x, oclet::host_block<int>{})",
        "q.map_to_read(x)[0] = 1",
        "oclet::buffer<float>(ctx, doubles)",
        "oclet::buffer<float>(ctx, {2, 3})",
        "oclet::buffer<std::string>()",
        "x = ints",
        "q.run(k, 1, floats)",
        "q.run(k, 1, floats.data())",
        "q.run(k, 1, std::span{floats})",
        "q.run(k, 1, oclet::host_block<int>{})",
        "q.run(k, 1.5, x)",
        "q.run(k, {1, 2, 3, 4}, x)",
        "x.reshape({1, 1, 1, 1, 1, 1, 1, 1, 1})",
        "oclet::reduce<pair>(q, {.in = x})",
        "oclet::evaluate(q, {.out = x}, {{\"a\", floats}})",
    ]

    def test_each_wrong_call_is_refused_and_no_right_one(self):
        calls = [*self.RIGHT, *self.WRONG]
        source = ("#include <oclet/oclet.hpp>\nstruct pair { int a, b; };\n"
                  "extern oclet::context ctx; extern oclet::queue q; extern oclet::kernel k;\n"
                  "extern oclet::buffer<float> x; extern oclet::buffer<int> ints;\n"
                  "extern std::vector<float> floats; extern std::vector<double> doubles;\n")
        source += "".join(f'#line 1 "call{i}"\nvoid f{i}() {{ (void)({call}); }}\n' for i, call in enumerate(calls))
        compiler = COMPILERS["cpp"]
        version = subprocess.run([compiler[0], "--version"], capture_output=True, text=True, check=True).stdout
        unlimited = ["-ferror-limit=0"] if "clang" in version else []
        messages = subprocess.run([*compiler, *FLAGS, *CXX20, *unlimited, "-w", "-fsyntax-only", "-"], input=source,
                                  capture_output=True, text=True, timeout=120).stderr
        refused = sorted({int(number) for number in re.findall(r"(?m)^call(\d+):\d", messages)})
        self.assertEqual([calls[i] for i in refused], self.WRONG)
        for advice in ["put the host's arrays in an oclet::buffer", "a range has one to three counts"]:
            self.assertIn(advice, messages)


if __name__ == "__main__":
    unittest.main()
