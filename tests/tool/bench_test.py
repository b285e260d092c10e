"""`oclet bench`: what it reports, and that it checks its results. How fast anything is does not matter here."""
import json
import os
import pty
import subprocess
import unittest

from support import TOOL, FakeTest, ToolTest

QUICK = ["bench", "--milliseconds", "0"]
TRANSFERS = [f"{way}, {memory}" for way in ["write", "read"] for memory in ["plain", "pinned", "mapped"]] + [
    "copy on the device", "fill on the device"]


class RealDevice(ToolTest):
    def test_every_measure_gives_the_right_result(self):
        result = self.oclet(*QUICK, "--items", 1003, "--json")
        self.assertEqual(result.message, "")
        rows = {row["name"]: row for row in json.loads(result.stdout)["results"]}
        self.assertEqual([row["group"] for row in rows.values()], ["transfer"] * 8 + ["launch"] * 3 + ["algorithm"] * 7)
        self.assertTrue(all(row["seconds"] > 0 for row in rows.values()))
        for name, key, amount in [("read, mapped", "bytes_per_second", 4012), ("sort pairs", "items_per_second", 1003),
                                  ("copy on the device", "bytes_per_second", 8024)]:
            self.assertAlmostEqual(rows[name][key] * rows[name]["seconds"], amount, delta=0.5)


class FakeDevice(FakeTest):
    def test_table(self):
        lines = self.oclet(*QUICK, "transfer", "--items", 5, "--device", "cpu").stdout.decode().splitlines()
        self.assertEqual(lines[0], "Many cores (Soft, driver 1)")
        self.assertEqual([line.split("  ")[0] for line in lines[3:]], TRANSFERS)
        for line in lines[3:]:
            self.assertRegex(line, r" 5 +[\d.]+ [mu]s +[\d.]+$")

    def test_a_small_device_gets_small_sizes(self):
        self.environment["FAKE_MEMORY_BYTES"] = str(1 << 20)
        rows = json.loads(self.oclet(*QUICK, "transfer", "--json").stdout)["results"]
        self.assertEqual([row["name"] for row in rows], TRANSFERS)
        self.assertTrue(all(10000 < row["items"] <= 52428 for row in rows))
        self.oclet(*QUICK, "transfer", "--items", 52428)
        self.assertIn("room for 52428", self.oclet(*QUICK, "--items", 52429, status=1).message)

    def test_a_wrong_result_gets_no_figure(self):
        result = self.oclet(*QUICK, "launch", "--json", status=1)  # the fake's saxpy does nothing
        for row in json.loads(result.stdout)["results"]:
            self.assertEqual(row, {"group": "launch", "name": row["name"], "error": "the result is wrong"})
        self.assertIn("3 of 3 measures failed", result.message)

    def test_a_failure_does_not_stop_the_rest(self):
        self.environment["FAKE_FAILING_CALL"] = "clEnqueueCopyBuffer"
        result = self.oclet(*QUICK, "transfer", "--items", 100, status=1)
        self.assertRegex(result.message, "(?s)copy on the device: .*CL_OUT_OF_RESOURCES.*1 of 8 measures failed")
        self.assertNotIn(b"copy on the device", result.stdout)
        self.assertIn(b"fill on the device", result.stdout)

    def test_progress_on_a_terminal_is_wiped(self):
        screen, terminal = pty.openpty()
        result = subprocess.run([TOOL, *QUICK, "transfer", "--items", "5", "--json"], env=self.environment, check=True,
                                stdout=subprocess.PIPE, stderr=terminal, timeout=120)
        os.write(terminal, b"$")
        shown = b""
        while not shown.endswith(b"$"):
            shown += os.read(screen, 4096)
        os.close(screen)
        os.close(terminal)
        self.assertRegex(shown.decode(),
                         r"\r\[1/8\] write, plain\.\.\..*\r\[8/8\] fill on the device\.\.\. *\r\r +\r\$$")
        self.assertEqual(len(json.loads(result.stdout)["results"]), 8)


if __name__ == "__main__":
    unittest.main()
