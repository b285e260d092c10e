"""The command line, and `oclet devices`."""
import re
import unittest

from support import FakeTest, ToolTest


class Usage(ToolTest):
    def test_help_has_an_example(self):
        for words in [["--help"], ["-h"], ["devices", "--help"], ["run", "--help"], ["build", "-h"],
                      ["cache", "--help"], ["run", "a.cl", "k", "-h"]]:
            result = self.oclet(*words)
            self.assertRegex(result.stdout.decode(), r"(?s)^Usage: oclet .*Example:\n  oclet ")
            self.assertEqual(result.message, "")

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

    def test_missing_driver_is_status_1(self):
        self.environment["OCLET_DRIVER"] = "./missing.so"
        self.assertIn("missing.so", self.oclet("devices", status=1).message)

    def test_full_standard_output_is_a_failure(self):
        with open("/dev/full", "wb") as full:
            self.assertIn("No space left", self.oclet("--help", stdout=full, status=1).message)

    def test_the_real_machine_has_one_default(self):
        self.assertEqual(self.oclet("devices").stdout.count(b" (default)\n"), 1)


class Devices(FakeTest):
    def headings(self, *selector):
        return re.findall(r"(?m)^\S.*", self.oclet("devices", *selector).stdout.decode())

    def test_ranked_with_the_default_marked(self):
        self.assertEqual(self.headings(), ["0: Large GPU (default)", "1: Small GPU", "2: Many cores", "3: Backward"])

    def test_a_selector_keeps_the_numbers(self):
        self.assertEqual(self.headings("cpu"), ["2: Many cores"])
        self.assertEqual(self.headings("hard,gpu:1"), ["1: Small GPU"])
        for number, heading in enumerate(self.headings()):
            self.assertEqual(self.headings(number), [heading])

    def test_the_variable_moves_the_mark_and_hides_nothing(self):
        self.environment["OCLET_DEVICE"] = "cpu"
        self.assertEqual(self.headings(), ["0: Large GPU", "1: Small GPU", "2: Many cores (default)", "3: Backward"])

    def test_a_variable_that_matches_nothing_still_lists(self):
        self.environment["OCLET_DEVICE"] = "abacus"
        self.assertEqual(self.headings(), ["0: Large GPU", "1: Small GPU", "2: Many cores", "3: Backward"])
        self.assertIn('OCLET_DEVICE="abacus"', self.oclet("devices").message)

    def test_facts(self):
        listing = self.oclet("devices", "gpu").stdout.decode()
        for fact in ["Hard, OpenCL 3.0", "64 units at 1000 MHz", "1 GiB, 256 MiB a buffer, 32 KiB local", "doubles",
                     "ab010203-0405-0607-0809-0a0b0c0d0e00", "0000:3b:00.0"]:
            self.assertIn(fact, listing)

    def test_what_cannot_be_used_is_named(self):
        message = self.oclet("devices").message
        self.assertIn("platform Broken failed: CL_OUT_OF_RESOURCES", message)
        self.assertIn("Sleeping GPU (Hard) is not available", message)

    def test_no_match_says_why(self):
        result = self.oclet("devices", "abacus", status=1)
        self.assertIn('Large GPU (Hard): does not match "abacus"', result.message)
        self.assertEqual(result.stdout, b"")

    def test_run_takes_the_device_option_over_the_variable(self):
        self.environment["OCLET_DEVICE"] = "cpu"
        words = ["global int *to, int from", 0, "null", 0, "--repeat", 1]
        self.assertIn("on Many cores", self.copy(*words).message)
        self.assertIn("on Small GPU", self.copy(*words, "--device=1").message)
        self.assertIn("byte order", self.copy(*words, "--device", "backward", status=1).message)


if __name__ == "__main__":
    unittest.main()
