"""Every command's help, and what must agree with it: the options that it takes, the man page, completion and docs."""
import re
import shlex
import shutil
import subprocess
import unittest
from pathlib import Path

from support import TOOL, ToolTest

ROOT = Path(__file__).resolve().parents[2]


class Manual(ToolTest):
    def setUp(self):
        super().setUp()
        self.environment["OCLET_DRIVER"] = "./missing.so"
        names = re.findall(r"(?m)^  (\w+)   *\w", self.oclet("--help").stdout.decode())
        self.helps = {name: self.oclet(name, "--help").stdout.decode() for name in names}
        self.assertLessEqual({"devices", "build", "run", "bench", "cache"}, set(names))

    def options(self, command):
        return re.findall(r"(?m)^  (--?[A-Za-z][\w-]*)", self.helps[command])

    def status_of(self, *words):
        return subprocess.run([TOOL, *words], env=self.environment, capture_output=True, text=True, timeout=120)

    def test_each_example_is_right_usage(self):
        for command, text in self.helps.items():
            self.assertRegex(text, f"(?s)^Usage: oclet {command} .*\nExample:\n  oclet {command}")
            for example in re.findall(r"(?m)^  oclet (.*?)(?: >.*)?$", text):
                with self.subTest(example):
                    self.environment["OCLET_CACHE_DIR"] = "cache"
                    words = [word for word in shlex.split(example) if word != "--watch"]
                    self.assertIn(self.status_of(*words).returncode, [0, 1])

    def test_the_help_lists_exactly_the_options_that_are_taken(self):
        source = "".join(path.read_text() for path in (ROOT / "tools").rglob("*.[ch]"))
        known = {"--" + name for name in re.findall(r'\{"([a-z-]+)", \w+_argument', source)} - {"--help"}
        known |= {"-" + letter for letter in "DIoOMdx"}
        for command in self.helps:
            listed = set(self.options(command))
            for option in known | listed:
                taken = "there is no option" not in self.status_of(command, option).stderr
                abbreviates = any(each.startswith(option) for each in listed - {option})
                self.assertTrue(taken == (option in listed) or abbreviates, f"oclet {command} {option}")

    def test_the_docs_name_every_command_and_option(self):
        docs = "".join(path.read_text() for path in (ROOT / "docs").glob("*.md"))
        for command in self.helps:
            self.assertIn(f"## `oclet {command}", (ROOT / "docs/tool.md").read_text())
            self.assertEqual([option for option in self.options(command) if option not in docs], [])

    @unittest.skipUnless(shutil.which("groff"), "groff is not installed")
    def test_the_man_page_has_every_word_of_the_help(self):
        page = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=1000n", "-rHY=0", TOOL + ".1"],
                              capture_output=True, text=True, check=True)
        self.assertEqual(page.stderr, "")
        for text in self.helps.values():
            words = re.sub(r"^Usage:|(?<=^[A-Z])([a-z]+):$", r"\1", text, flags=re.MULTILINE).split()
            self.assertIn(" ".join(words), " ".join(page.stdout.split()))

    def complete(self, line):
        """What is offered at the end of the line, with "<default>" for Readline's file names."""
        words = [TOOL, *re.findall(r"[=:]|[^ =:]+", line)] + [""] * (line == "" or line.endswith(" "))
        script = f"""
            source {shlex.quote(str(ROOT / "tools/oclet/manual/completion.bash"))}
            compopt() {{ echo "<$2>"; }}
            COMP_WORDS=({shlex.join(words)}) COMP_CWORD={len(words) - 1}
            _oclet {shlex.join([TOOL, "" if words[-1] in "=:" else words[-1], words[-2]])}
            for word in "${{COMPREPLY[@]}}"; do echo "$word"; done
        """
        result = subprocess.run(["bash", "-c", script], env=self.environment, capture_output=True, text=True)
        self.assertEqual(result.stderr, "")
        return sorted(result.stdout.splitlines())

    def test_completion_offers_every_command_and_option(self):
        self.assertEqual(self.complete(""), sorted([*self.helps, "--help", "--version"]))
        for command in self.helps:
            self.assertEqual(self.complete(f"{command} -"), sorted([*self.options(command), "--help"]))

    def test_completion_of_values(self):
        Path("a.cl").write_text("kernel void first() {}\nvoid helper() {}\n"
                                "__kernel __attribute__((reqd_work_group_size(1, 1, 1)))\nvoid second(int a) {}\n"
                                "void kernel third () {}\n#define MAKE(T) kernel void fill_##T() {}")
        for line, expected in {
            "dev": "devices", "walk ": "", "cache ": "clear", "devices g": "gpu",
            "bench ": "algorithm launch sweep transfer",
            "bench --device c": "cpu", "bench --device=c": "cpu", "bench --device=": "accelerator all cpu gpu",
            "bench --items ": "", "build ": "<default>", "build a.cl -o ": "<default>", "build -I ": "<dirnames>",
            "run a.cl ": "first second third", "run --global 4 -D N=1 --device=gpu:1 a.cl s": "second",
            "run gone.cl ": "", "run a.cl first in:": "<default>", "run a.cl first in:x": "<default>",
        }.items():
            with self.subTest(line):
                self.assertEqual(self.complete(line), expected.split())


if __name__ == "__main__":
    unittest.main()
