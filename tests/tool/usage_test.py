"""The command line."""
import unittest

from support import ToolTest


class Usage(ToolTest):
    def test_help_may_stand_anywhere(self):
        self.assertEqual(self.oclet("-h").stdout, self.oclet("--help").stdout)
        self.assertEqual(self.oclet("run", "a.cl", "k", "-h").stdout, self.oclet("run", "--help").stdout)

    def test_an_optional_command_is_there_or_says_what_it_needs(self):
        overview = self.oclet("--help").stdout.decode()
        for name, package in {"gen": "libclang-dev", "filter": "libpng-dev"}.items():
            if f"\n  {name} " in overview:
                self.assertIn(f"Usage: oclet {name}", self.oclet(name, "--help").stdout.decode())
            else:
                self.assertIn(package, self.oclet(name, "--help", status=1).message)

    def test_version(self):
        self.assertRegex(self.oclet("--version").stdout.decode(), r"^oclet \d+\.\d+\.\d+\n$")

    def test_wrong_usage_is_status_2_and_needs_no_driver(self):
        self.environment["OCLET_DRIVER"] = "./missing.so"
        run = "run a.cl k --global 4 "
        for line, cause in {
            "": "command is missing",
            "walk": "no command walk",
            "--fast": "no option --fast",
            "devices gpu nvidia": "gpu,nvidia",
            "devices --json --html": "not both",
            "bench everything": "launch, algorithm and sweep",
            "bench --items 0": "1 or more",
            "bench --milliseconds 0.5": "whole number",
            "run": "FILE.cl and KERNEL",
            "run a.cl --global 4": "kernel's name",
            "run a.cl k": "--global is missing",
            "run a.cl k --global": "--global needs a value",
            "run a.cl k --global -4": "one to three counts",
            "run a.cl k --global 1,2,3,4": "one to three counts",
            "run a.cl k --global 4,": "one to three counts",
            "run a.cl k --global 2.5": "one to three counts",
            "run a.cl k --global 99999999999999999999": "one to three counts",
            run + "--local 2,2": "as many counts",
            run + "--offset 2,2": "as many counts",
            run + "--local 0": "cannot be 0",
            run + "--repeat 0": "1 or more",
            run + "-D =1": "NAME=VALUE",
            run + "1 " * 4093: "the limit is 4096",
            run + "--fast": "no option --fast",
            run + "-x": "no option -x",
            run + "a.npy": "in:FILE.npy",
            run + "1,,2": "not an argument",
            run + "-2x": "not an argument",
            run + "-- --help": "not an argument",
            run + "in:": "in:FILE.npy",
            run + "out:b.npy": "out:FILE.npy:COUNT",
            run + "out:b.npy:-1": "out:FILE.npy:COUNT",
            run + "out::4": "out:FILE.npy:COUNT",
            run + "inout:a.npy": "inout:FROM.npy:TO.npy",
            run + "inout:a:b:c": "inout:FROM.npy:TO.npy",
            run + "local:many": "local:COUNT",
        }.items():
            with self.subTest(line):
                result = self.oclet(*line.split(), status=2)
                self.assertIn(cause, result.message)
                self.assertIn("--help", result.message)
                self.assertEqual(result.stdout, b"")

    def test_full_standard_output_is_a_failure(self):
        with open("/dev/full", "wb") as full:
            self.assertIn("No space left", self.oclet("--help", stdout=full, status=1).message)


if __name__ == "__main__":
    unittest.main()
