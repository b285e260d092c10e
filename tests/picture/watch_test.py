"""oclet filter --watch, under the hands of a user who edits, slips and mends."""
import os
import queue
import subprocess
import threading
import unittest
from pathlib import Path

from numpy.testing import assert_array_equal

from pictures import FILTER_PRELUDE, TOOL, DeviceTest, noise, png_bytes, read_png

PATIENCE_SECONDS = 60
KEEP_RED = FILTER_PRELUDE + "FILTER(f, c * (float4)(1, 0, 0, 1))"
KEEP_MASK = FILTER_PRELUDE + '#include "mask.h"\nFILTER(f, c * (float4)(MASK, 1))'


def save_by_rename(path, text):
    Path("draft").write_text(text)
    os.replace("draft", path)


class Watch(DeviceTest):
    def start(self, source, *words):
        Path("filter.cl").write_text(source)
        Path("in.png").write_bytes(png_bytes(noise(3)))
        self.tool = subprocess.Popen([TOOL, "filter", "filter.cl", "in.png", "-o", "out.png", "--watch", *words],
                                     stderr=subprocess.PIPE, text=True)
        self.lines = queue.Queue()
        self.reader = threading.Thread(target=lambda: [self.lines.put(line) for line in self.tool.stderr], daemon=True)
        self.reader.start()
        self.addCleanup(self.stop)

    def stop(self):
        self.assertIsNone(self.tool.poll())
        self.tool.terminate()
        self.tool.wait()
        self.reader.join(PATIENCE_SECONDS)
        self.assertFalse(self.reader.is_alive(), "a round outlived the watcher")
        self.tool.stderr.close()

    def read_until(self, text):
        said = ""
        while text not in said:
            try:
                said += self.lines.get(timeout=PATIENCE_SECONDS)
            except queue.Empty:
                self.fail(f"no '{text}' after: {said}")
        self.assertNotIn("Sanitizer", said)

    def expect(self, text, samples):
        """A round says `text`, and leaves these samples."""
        self.read_until(text)
        self.read_until("Waiting for changes")
        assert_array_equal(read_png("out.png")[0], samples)

    def test_it_follows_every_file_and_survives_errors(self):
        Path("headers").mkdir()
        self.start(FILTER_PRELUDE + "FILTER(f, slip)", "-I", "headers")
        self.read_until("undeclared identifier 'slip'")
        save_by_rename("filter.cl", KEEP_RED)
        self.expect(" ms", noise(3) * [1, 0, 0])

        Path("filter.cl").write_text(KEEP_MASK)
        self.expect("file not found", noise(3) * [1, 0, 0])
        Path("headers/mask.h").write_text("#define MASK 0, 1, 0")
        self.expect(" ms", noise(3) * [0, 1, 0])

        old = os.stat("headers/mask.h")
        Path("headers/mask.h").write_text("#define MASK 0, 0, 1")
        os.utime("headers/mask.h", ns=(old.st_atime_ns, old.st_mtime_ns))
        self.expect(" ms", noise(3) * [0, 0, 1])

        os.remove("in.png")
        self.expect("cannot read in.png", noise(3) * [0, 0, 1])
        Path("in.png").write_bytes(png_bytes(noise(3, 16, seed=2), 16))
        self.expect(" ms", noise(3, 16, seed=2) * [0, 0, 1])

    def test_a_save_ends_a_kernel_that_never_would(self):
        if "cpu," not in self.device:
            self.skipTest("an endless kernel could stall a GPU's display")
        self.start(FILTER_PRELUDE + """
            FILTER(first, c)
            kernel void endless(PICTURES) { while (READ.x >= 0) WRITE(READ); }""")
        self.read_until("first: ")
        save_by_rename("filter.cl", KEEP_RED)
        self.expect("f: ", noise(3) * [1, 0, 0])


if __name__ == "__main__":
    unittest.main()
