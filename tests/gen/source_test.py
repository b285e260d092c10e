"""The files that the generator reads, embeds and writes."""
import os
import shutil
import unittest
from pathlib import Path

from support import GenTest, write

KERNEL = "\nkernel void k(global int *out) {}\n"

TREE = {
    "src/a.cl": '#pragma once\n#include "lib/one.h"\n#include <config.h>\n#include "../outside/config.h"\n'
                '#include <oclet/grey.cl>\n#if 0\n#include "absent.h"\n#endif\n// #include "commented.h"\n'
                "kernel void k(global int *out) {\n"
                "    out[0] = ONE, out[1] = NEAR, out[2] = SEARCHED, out[3] = OUTSIDE, out[4] = GIVEN;\n}\n",
    "src/lib/one.h": '#include "config.h"\n#include "../a.cl"\n#define ONE 1\n',
    "src/lib/config.h": "#define NEAR 2\n",
    "it's a $ #folder é/config.h": "#define SEARCHED 3\n",
    "outside/config.h": "#define OUTSIDE 4\n",
}
TREE_WORDS = ["src/a.cl", "-I", "it's a $ #folder é", "-D", "GIVEN=(2 + 3)"]


class Embedding(GenTest):
    def test_includes_mean_what_they_did_on_disk(self):
        write(TREE)
        self.oclet_gen(*TREE_WORDS, "-o", "a.h")
        self.assertEqual(self.run_for_ints(5), "1 2 3 4 5")

    def test_the_bytes_are_the_same_from_anywhere(self):
        write(TREE)
        self.oclet_gen(*TREE_WORDS, "-o", "first.h")
        shutil.copytree(".", "moved", ignore=shutil.ignore_patterns("moved"))
        moved = Path("moved").resolve()
        self.oclet_gen(moved / TREE_WORDS[0], "-I", moved / TREE_WORDS[2], *TREE_WORDS[3:], "-o", "second.h")
        self.assertEqual(Path("first.h").read_bytes(), Path("second.h").read_bytes())
        self.assertEqual(self.oclet_gen(*TREE_WORDS, "-o", "-"), Path("first.h").read_text())

    def test_a_byte_order_mark_and_line_ends_make_no_difference(self):
        source = "#define N \\\n    4\n// note" + KERNEL
        self.gen(source)
        clean = Path("a.h").read_bytes()
        for saved in ["\ufeff" + source, source.replace("\n", "\r\n"), source.replace("\n", "\r"), source.rstrip()]:
            self.gen(saved)
            self.assertEqual(Path("a.h").read_bytes(), clean)
        self.assertIn("UTF-16", self.gen(source.encode("utf-16"), status=1))

    def test_any_text_stays_text_at_any_length(self):
        literal = r'é1\\\"*/ ?\?! %s' + "\t"
        self.gen('// what??! caf\xe9\n'.encode("latin-1") + ("// padding\n" * 8000 + "//" + "x" * 70000).encode()
                 + f'\nconstant uchar text[] = "{literal}";\nkernel void k(global int *out) {{\n'
                   "for (int i = 0; i < sizeof text; i++) out[i] = text[i]; }\n".encode())
        self.assertTrue(Path("a.h").read_bytes().isascii())
        self.assert_compiles('#include "a.h"\n')
        expected = 'é1\\"*/ ??! %s\t\0'.encode()
        self.assertEqual(self.run_for_ints(len(expected)).split(), [str(byte) for byte in expected])

    def test_macros_may_name_includes(self):
        write({"lib/chooser.h": '#ifndef CHOICE\n#define CHOICE "default.h"\n#endif\n#include CHOICE\n',
               "lib/given.h": '#include "value.h"\n', "lib/value.h": "#define A 1\n", "more/b.h": "#define B 2\n"})
        source = ('#define QUOTE(x) #x\n#include "lib/chooser.h"\n#include QUOTE(b.h)\n'
                  "kernel void k(global int *out) { out[0] = A, out[1] = B; }\n")
        self.assertRegex(self.gen(source, "-Imore", status=1), r"lib/chooser.h:4:\d+: .*default.h")
        self.gen(source, "-Imore", '-DCHOICE="given.h"', "--depfile=a.d")
        self.assertIn("value.h", Path("a.d").read_text())
        self.assertEqual(self.run_for_ints(2), "1 2")

    def test_a_macro_may_name_a_folder_in_any_way(self):
        source = ("#define QUOTE_NOW(x) #x\n#define QUOTE(x) QUOTE_NOW(x)\n#include \\\n QUOTE(FOLDER/one.h) // why\n"
                  "kernel void k(global int *out) { out[0] = ONE, out[1] = TWO, out[2] = __LINE__; }\n")
        for folder in Path("lib").resolve(), "../lib", "./lib", "lib":
            write({"src/a.cl": source, "lib/one.h": "#define ONE 1\n#include QUOTE(FOLDER/two.h)\n",
                   "lib/two.h": "#define TWO 2\n"})
            self.oclet_gen("src/a.cl", "-o", "a.h", f"-DFOLDER={folder}", "--depfile=a.d")
            self.assertIn("two.h", Path("a.d").read_text())
            if folder != "./lib":
                self.assertEqual(self.run_for_ints(3), "1 2 5")
        write({"lib/each.h": "#include NAME\n", "x.h": "", "y.h": ""})
        twice = "".join(f'#undef NAME\n#define NAME "../{name}.h"\n#include "lib/each.h"\n' for name in "xy")
        self.assertIn("names both", self.gen(twice + KERNEL, status=1))

    @unittest.skipIf("oclgrind" in os.environ.get("LD_PRELOAD", ""), "Oclgrind ignores -cl-single-precision-constant")
    def test_options_reach_clang_and_the_device(self):
        self.gen("#define R 0.1\nkernel void k(global int *out) { out[0] = sizeof R; }\n", "--options",
                 "-cl-single-precision-constant")
        self.assertIn("#define a_R 0.1f\n", Path("a.h").read_text())
        self.assertEqual(self.run_for_ints(1), "4")
        self.gen("kernel void k(global int *out) { *out = work_group_reduce_add(1); }", "--options=-cl-std=CL3.0")
        self.assertIn("-DN", self.gen(KERNEL, "--options=-DN", status=1))
        self.assertIn("CL9", self.gen(KERNEL, "--options=-cl-std=CL9", status=1))


class Files(GenTest):
    def test_make_follows_the_depfile(self):
        write({**TREE, "Makefile": "include a.d\nout\\ put.h:\n\t@echo stale\n"})
        self.oclet_gen(*TREE_WORDS, "-o", "out put.h", "--depfile", "a.d")
        self.assertNotIn("stale", self.command("make", "out put.h"))
        for name in TREE:
            os.utime(name, (2 ** 33, 2 ** 33))
            self.assertIn("stale", self.command("make", "out put.h"), name)
            os.utime(name, (0, 0))
        os.remove("outside/config.h")
        self.assertIn("stale", self.command("make", "out put.h"))

    def test_a_failure_names_its_place_and_changes_nothing(self):
        write({"a.h": "old", "a.d": "old", "lib/bad.h": "\n\nint f(void) { return missing; }\n"})
        for source, cause in {
            '#include "lib/bad.h"' + KERNEL: r"^lib/bad.h:3:22: error: .*missing",
            '\n#include "absent.h"' + KERNEL: r"^a.cl:2:10: error: 'absent.h' file not found",
            "\nkernel void k() {\n": r"^a.cl:2: error: expected '}'",
            "#error stop" + KERNEL: r"^a.cl:1:2: error: stop",
            "": "a.cl defines no kernel",
        }.items():
            self.assertRegex(self.gen(source, "--depfile=a.d", status=1), cause)
        self.assertIn("none/a.d", self.gen(KERNEL, "--depfile=none/a.d", status=1))
        self.assertIn("none.cl", self.oclet_gen("none.cl", "-o", "a.h", status=1))
        self.assertEqual({path.name: path.read_text() for path in Path().glob("a.[!c]*")}, {"a.h": "old", "a.d": "old"})

    def test_no_input_is_overwritten(self):
        write({"a.h": "#define N 1\n"})
        self.assertIn("overwritten", self.gen('#include "a.h"' + KERNEL, status=1))
        self.assertIn("overwritten", self.oclet_gen("a.cl", "-o", "b.h", "--depfile", "./a.cl", status=1))
        self.assertEqual(Path("a.h").read_text(), "#define N 1\n")

    def test_bodies_may_be_left_to_the_vendors_compiler(self):
        source = "kernel void k(global int *);\nkernel void k(global int *out) { *out = vendor_lane_id(); }\n"
        self.assertRegex(self.gen(source, status=1), "vendor_lane_id.*\n.*--skip-bodies")
        self.gen(source, "--skip-bodies")
        self.assertIn("OCLET_BUFFER_OF_(OCLET_INT, void) out_", Path("a.h").read_text())

    def test_usage(self):
        self.assertRegex(self.oclet_gen("--help"), r"(?s)^Usage: oclet gen .*Example:\n  oclet gen")
        for line, cause in {"": "FILE.cl is missing", "a.cl": "-o FILE.h is missing", "a.cl -o": "-o needs a value",
                            "a.cl b.cl": "one file", "a.cl --fast": "no option --fast", "-D=1": "-D takes",
                            "a.cl -o a.h --prefix 1x": "--prefix"}.items():
            self.assertIn(cause, self.oclet_gen(*line.split(), status=2))

    def test_the_tool_itself_does_not_load_clang(self):
        needed = self.command("env", "-u", "LD_PRELOAD", "ldd", os.environ["OCLET_TOOL"])
        self.assertNotRegex(needed, r"libclang[-.]|libLLVM")


if __name__ == "__main__":
    unittest.main()
