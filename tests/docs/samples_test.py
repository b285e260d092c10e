"""Compiles every sample in the manual, and runs those that are whole programs. Each page is one case.

A block whose first line is a comment with a file's name is also that file, for the later blocks of its page.
A C or C++ block with a `main` stands alone, and must print what its `// prints:` comments say. Any other is a fragment:
its includes and definitions go at file scope, the rest in a function, and given.h declares the names that it assumes.
C++ is C++20, with given.hpp, unless it includes <oclet/oclet.h>.
A line that starts with `...` is left out, and so is the body of `{ ... words ... }`.
"""
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from compilers import COMPILERS, CXX20, FLAGS
from pages import PAGES, ROOT

TOOL = os.environ["OCLET_TOOL"]
LIBRARY = Path(os.environ["OCLET_LIBRARY"])
FRAGMENT_FLAGS = ["-fsyntax-only", "-Wno-unused", "-Wno-unused-parameter", "-Wno-unused-result"]

# A directive, or a function from its first line to the brace that ends a later or the same one.
AT_FILE_SCOPE = re.compile(r"^#.*\n|^struct .*\n|^template .*\n|^typedef .*\{\n(?: .*\n)*\}.*\n|^typedef .*\n"
                           r"|^\w+ [\w *]+\([^;{]*\) \{(?:.*\}\n|.*\n(?:(?: .*)?\n)*\}\n)", re.M)


def is_cxx20(block):
    return block.language == "cpp" and "<oclet/oclet.h>" not in block.code


def fragment(page, block):
    code = re.sub(r"^ *\.\.\..*", "", block.code, flags=re.M)
    code = re.sub(r"\{ \.\.\. .* \.\.\. \}", "{ abort(); }", code)
    place = f'#line {block.line} "{page.path}"\n'

    def blank(text):
        return "\n" * text.count("\n")

    # Both halves keep every line, so that messages give the page's own numbers.
    outside = "".join(part if i % 2 else blank(part)
                      for i, part in enumerate(re.split(f"({AT_FILE_SCOPE.pattern})", code, flags=re.M)))
    inside = AT_FILE_SCOPE.sub(lambda found: blank(found[0]), code)
    macros = [re.sub(r"\W", "_", name) for name in (f"PAGE_{page.name}", f"SECTION_{block.section}")]
    given = "given.hpp" if is_cxx20(block) else "given.h"
    return ("".join(f"#define {macro}\n" for macro in macros) + f'#include "{ROOT}/tests/docs/{given}"\n'
            f"{place}{outside}void sample(void) {{\n{place}{inside};}}\n")


class Samples(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def call(self, *command, source=None):
        result = subprocess.run(command, input=source, cwd=self.folder, capture_output=True, text=True, timeout=240)
        self.assertEqual(result.returncode, 0, "\n" + result.stderr)
        return result.stdout

    def check_host_code(self, page, block):
        for kernels in re.findall(r'#include "(.*\.cl)\.h"', block.code):
            if os.environ["OCLET_HAS_GEN"] != "1":
                self.skipTest("oclet gen was not built")
            self.call(TOOL, "gen", kernels, "-o", f"{kernels}.h")
        compiler = [*COMPILERS[block.language], *FLAGS, "-"]
        if is_cxx20(block):
            compiler += CXX20
        if "int main(" not in block.code:
            self.call(*compiler, *FRAGMENT_FLAGS, source=fragment(page, block))
            return
        self.call(*compiler, "-o", "program", f"-L{LIBRARY.parent}", f"-Wl,-rpath,{LIBRARY.parent}", "-loclet",
                  source=f'#line {block.line} "{page.path}"\n{block.code}')
        self.assertEqual(self.call("./program").splitlines(), re.findall(r"// prints: (.*)", block.code))

    def check(self, page, block):
        named = re.match(r"// (\w+\.\w+)\n", block.code)
        name = named[1] if named else "sample"
        (self.folder / name).write_text(block.code, encoding="utf-8")
        if block.language in COMPILERS:
            self.check_host_code(page, block)
        elif block.language == "opencl":
            self.call(TOOL, "build", name, "--options", "-Werror")
        elif block.language == "sh":
            self.call("sh", "-n", name)
        elif block.language == "python":
            compile(block.code, name, "exec")
        else:
            not_compiled = ["text", "cmake", "make", "meson", "c declaration"]
            self.assertIn(block.language, not_compiled, "label the block's language")


def case(page):
    def test(self):
        for block in page.blocks:
            with self.subTest(line=block.line):
                self.check(page, block)
    return test


for each in PAGES.values():
    if each.blocks:
        setattr(Samples, f"test_{each.name}", case(each))

if __name__ == "__main__":
    unittest.main()
