"""`oclet bench`: what it reports, and that it checks its results. How fast anything is does not matter here."""
import json
import os
import pty
import re
import subprocess
import unittest
from xml.etree import ElementTree

import numpy as np

from support import TOOL, FakeTest, ToolTest

QUICK = ["bench", "--milliseconds", "0"]
TRANSFERS = [f"{way}, {memory}" for way in ["write", "read"] for memory in ["plain", "pinned", "mapped"]] + [
    "copy on the device", "fill on the device"]
SWEPT = [f"{way}, {memory}" for way in ["write", "read"] for memory in ["plain", "pinned"]]


def element_of(page, tag):
    """The last of its kind."""
    return ElementTree.fromstring(re.findall(f"(?s)<{tag}.*?</{tag}>", page)[-1])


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

    def test_the_sweep_doubles_up_to_the_items(self):
        rows = json.loads(self.oclet(*QUICK, "sweep", "--items", 1500, "--json").stdout)["results"]
        self.assertEqual([(row["group"], row["items"], row["name"]) for row in rows],
                         [("sweep", items, name) for items in [256, 512, 1024, 1500] for name in SWEPT])
        for row in rows:
            self.assertAlmostEqual(row["bytes_per_second"] * row["seconds"], 4 * row["items"], delta=0.5)


class FakeDevice(FakeTest):
    def test_table(self):
        lines = self.oclet(*QUICK, "transfer", "--items", 5, "--device", "cpu").stdout.decode().splitlines()
        self.assertEqual(lines[0], "Many cores (Soft, driver 1)")
        self.assertEqual([line.split("  ")[0] for line in lines[3:]], TRANSFERS)
        for line in lines[3:]:
            self.assertRegex(line, r" 5 +[\d.]+ [mu]s +[\d.]+$")

    def test_the_table_of_a_sweep(self):
        lines = self.oclet(*QUICK, "sweep", "transfer", "--items", 512).stdout.decode().splitlines()
        self.assertEqual([line.split("  ")[0] for line in lines[3:]], TRANSFERS + ["", "GB/s", "1 KiB", "2 KiB"])
        self.assertRegex(lines[-3], " +".join(SWEPT))
        self.assertRegex(lines[-1], r"KiB( +[\d.]+){4}$")

    def test_the_page_draws_its_table_against_its_axes(self):
        page = self.oclet(*QUICK, "sweep", "transfer", "--items", 1536, "--html").stdout.decode()
        self.assertIn("<th>fill on the device</th><td>1536</td>", page)
        heading, *rows = [[cell.text for cell in row] for row in element_of(page, "table")]
        self.assertEqual((heading[1:], [row[0] for row in rows]), (SWEPT, ["1 KiB", "2 KiB", "4 KiB", "6 KiB"]))
        chart = element_of(page, "svg")
        labels = {text.text: text for text in chart.iter("text")}
        left, octave = float(labels["1 KiB"].get("x")), float(labels["2 KiB"].get("x"))
        grid = [(float(text.get("y")), float(name)) for name, text in labels.items() if re.fullmatch(r"[\d.e-]+", name)]
        ys, rates = np.transpose(sorted(grid))
        x, y = np.transpose([(float(dot.get("cx")), float(dot.get("cy"))) for dot in chart.iter("circle")])
        np.testing.assert_allclose(2 ** ((x - left) / (octave - left)), [1, 2, 4, 6] * 4, rtol=0.01)
        np.testing.assert_allclose(np.interp(y, ys, rates), np.array(rows)[:, 1:].astype(float).T.ravel(), rtol=0.01,
                                   atol=rates[0] / 1000)

    def test_a_failure_leaves_a_gap_in_the_sweep(self):
        self.environment["FAKE_FAILING_CALL"] = "clEnqueueWriteBuffer"
        result = self.oclet(*QUICK, "sweep", "--items", 512, "--html", status=1)
        failed = int(re.search(r"(?s)write, plain, 1 KiB: .*(\d) of 8 measures failed", result.message)[1])
        page = result.stdout.decode()
        self.assertEqual(list(map(page.count, ["Failed:", "<td></td>", "<circle"])), [failed, failed, 8 - failed])
        self.assertNotRegex(page, r"\b(nan|inf)\b")

    def test_a_sweep_of_one_size(self):
        page = self.oclet(*QUICK, "sweep", "--items", 1, "--html").stdout.decode()
        self.assertEqual(page.count("<circle"), 4)
        self.assertNotRegex(page, r"\b(nan|inf)\b")
        self.assertIn("not both", self.oclet(*QUICK, "--html", "--json", status=2).message)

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
