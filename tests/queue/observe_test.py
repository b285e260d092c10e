"""OCLET_TRACE, OCLET_PROFILE and OCLET_LOG. OCLET_OBSERVED names the build of observed.c."""
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

OBSERVED = os.path.abspath(os.environ["OCLET_OBSERVED"])


class ObserveTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.path = self.folder / "trace.json"

    def observe(self, label=b"data", launches=5, ending="close", **variables):
        result = subprocess.run([OBSERVED, label, str(launches), ending], env={**os.environ, **variables},
                                capture_output=True, timeout=600)
        result.message = result.stderr.decode(errors="replace")
        self.assertEqual(result.returncode, 0, result.message)
        return result

    def trace(self, **options):
        """The slices, each with the name of its track."""
        self.observe(OCLET_TRACE=str(self.path), **options)
        events = json.loads(self.path.read_bytes().decode())
        tracks = {each["tid"]: each["args"]["name"] for each in events if each["name"] == "thread_name"}
        return [{**each, "track": tracks[each["tid"]]} for each in events if each["ph"] == "X"]

    def test_nothing_is_printed_unless_asked_for(self):
        self.assertNotIn("oclet", self.observe(OCLET_TRACE="", OCLET_PROFILE="0", OCLET_LOG="0").message)

    def test_each_queue_has_a_track_whose_slices_do_not_overlap(self):
        slices = self.trace()
        for queue, names in ("first", ["write data"] + 5 * ["add"]), ("data", ["read data", "doomed"]):
            on_track = [each for each in slices if each["track"].startswith(queue + " on ")]
            self.assertEqual([each["name"] for each in on_track], names)
            for earlier, later in zip(on_track, on_track[1:]):
                self.assertLessEqual(earlier["ts"] + earlier["dur"], later["ts"] + 1e-6)

    def test_transfers_have_bytes_and_bandwidth(self):
        transfers = [each for each in self.trace() if each["cat"] in ("read", "write")]
        self.assertEqual([each["args"]["bytes"] for each in transfers], [4000, 4000])
        for each in transfers:
            self.assertAlmostEqual(each["args"]["GB/s"], 4 / max(each["dur"], 0.001), delta=0.002)

    def test_launches_have_their_range_and_group(self):
        launches = [each["args"] for each in self.trace() if each["cat"] == "launch"]
        self.assertEqual(launches, 5 * [{"range": "1", "group": "left to the driver"}])

    def test_builds_and_waits_are_on_the_threads_track(self):
        places = {(each["cat"], each["track"]) for each in self.trace() if each["cat"] in ("build", "wait")}
        self.assertEqual(places, {("build", "host thread 1"), ("wait", "host thread 1")})

    def test_labels_stay_text(self):
        plain = '"},{\\ %s \n\t\x01\x1b\x7f é € 😀'
        broken = b"\xff \xc0\xaf \xed\xa0\x80 \xf4\x90\x80\x80 \xe2"
        for label in plain.encode(), broken:
            expected = label.decode(errors="replace")
            by_kind = {each["cat"]: each for each in self.trace(label=label)}
            self.assertEqual(by_kind["read"]["name"], "read " + expected)
            self.assertTrue(by_kind["read"]["track"].startswith(expected + " on "))
            self.assertEqual(by_kind["host function"]["args"]["failure"], expected)

    def test_the_trace_is_whole_after_an_exit_without_closing(self):
        slices = self.trace(launches=2000, ending="leave")
        self.assertEqual(sum(each["cat"] == "launch" for each in slices), 2000)

    def test_the_traces_name_can_hold_the_process_id(self):
        self.observe(OCLET_TRACE=str(self.folder / "%p.json"))
        (written,) = self.folder.iterdir()
        self.assertRegex(written.name, r"^\d+\.json$")

    def test_a_trace_that_cannot_be_written_is_reported_and_the_program_runs(self):
        for path in self.folder / "missing" / "trace.json", "/dev/full":
            self.assertIn("cannot write the trace", self.observe(OCLET_TRACE=str(path)).message)

    @unittest.skipIf(re.search(rb"__[at]san_init", Path(OBSERVED).read_bytes()), "sanitizers hold on to memory")
    def test_memory_stays_flat(self):
        self.observe()  # so that neither run compiles
        short, long = (int(self.observe(launches=launches, OCLET_TRACE=str(self.path), OCLET_PROFILE="1").stdout)
                       for launches in (3000, 80000))
        self.assertGreater(self.path.stat().st_size, 6 << 20)
        self.assertLess(long - short, 3 << 10)

    def test_the_profile_counts_each_command(self):
        message = self.observe(label=b"a\x1b[2Jb", launches=700, OCLET_PROFILE="1").message
        rows = re.findall(r"^ *[\d.]+ +(\d+) [ \d.]+ ([a-z].*)$", message, re.MULTILINE)
        self.assertEqual({name: int(count) for count, name in rows},
                         {"launch add (range 1, group left to the driver)": 700,
                          "write a?[2Jb": 1, "read a?[2Jb": 1, "host function doomed": 1})

    def test_the_log_shows_driver_calls(self):
        self.assertEqual(self.observe(OCLET_LOG="1").message.count("debug: clEnqueueNDRangeKernel("), 5)

    def test_the_log_names_objects_that_were_never_released(self):
        message = self.observe(ending="leave", OCLET_LOG="warning").message
        self.assertIn('buffer "data" was never released', message)
        self.assertIn('queue "first" was never released', message)
        self.assertNotIn("debug", message)
        self.assertNotIn("never released", self.observe(OCLET_LOG="warning").message)


if __name__ == "__main__":
    unittest.main()
