"""Outputs are written whole or not at all, wherever the path leads."""
import os
import resource
import signal
import stat
import subprocess
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from support import TOOL, FakeTest, needs_signals, npy_bytes

SEVEN = np.int32([7, 0])
TWO_BUFFERS = "global int *to, global int *from"


class Outputs(FakeTest):
    def write(self, path, **options):
        return self.copy("global int *to, int from", 4, f"out:{path}:2", 7, **options)

    def test_in_place(self):
        np.save("a.npy", np.int32([[1], [2]]))
        self.copy("global int *to, int from", 4, "inout:a.npy:a.npy", 7)
        self.assert_saved("a.npy", np.int32([[7], [2]]))
        self.copy(TWO_BUFFERS, 4, "out:a.npy:2", "in:a.npy")
        self.assert_saved("a.npy", SEVEN)

    def test_awkward_names(self):
        for name in "a b'é%s.npy", "12:30.npy", "-o", "n" * 255:
            self.write(name)
            self.assert_saved(name, SEVEN)
        self.copy("global int *to, int from", 0, "inout:12:30.npy:12:45.npy", 0)
        self.assert_saved("12:45.npy", SEVEN)

    def test_permissions(self):
        self.write("a.npy", umask=0o027)
        self.assertEqual(stat.S_IMODE(os.stat("a.npy").st_mode), 0o640)
        os.chmod("a.npy", 0o664)
        self.write("a.npy", umask=0o077)
        self.assertEqual(stat.S_IMODE(os.stat("a.npy").st_mode), 0o664)

    def test_what_may_be_overwritten_follows_the_user(self):
        Path("a.npy").write_text("old")
        os.chmod("a.npy", 0o444)
        if os.geteuid() == 0:
            os.chown("a.npy", 1234, 5678)
            self.write("a.npy")
            self.assertEqual((os.stat("a.npy").st_uid, os.stat("a.npy").st_gid), (1234, 5678))
        else:
            self.assertIn("Permission denied", self.write("a.npy", status=1).message)
            self.assertEqual(Path("a.npy").read_text(), "old")

    def test_symbolic_links_are_followed(self):
        os.mkdir("far")
        os.symlink("far/second", "first")
        os.symlink("real.npy", "far/second")
        for _ in "dangling", "existing":
            self.write("first")
            self.assertTrue(os.path.islink("first") and os.path.islink("far/second"))
            self.assert_saved("far/real.npy", SEVEN)

    def test_unwritable_paths_are_found_first(self):
        os.symlink("loop", "loop")
        self.environment["OCLET_DRIVER"] = "./missing.so"
        for path, cause in [("no/a.npy", "No such file"), (".", "Is a directory"), ("copy.cl/a", "Not a directory"),
                            ("new/", "No such file"), ("loop", "symbolic links"), ("n" * 300, "too long"),
                            ("/dev/fd/99", "Bad file descriptor")]:
            with self.subTest(path):
                self.assertRegex(self.write(path, status=1).message, f"cannot write {path}: .*{cause}")

    def test_two_outputs_to_one_file(self):
        os.symlink("a.npy", "link")
        Path("old").touch()
        os.link("old", "twin")
        for first, second in [("a.npy", "a.npy"), ("a.npy", "./a.npy"), ("link", "a.npy"), ("old", "twin"),
                              ("/dev/stdout", "/dev/fd/1")]:
            message = self.copy(TWO_BUFFERS, 4, f"out:{first}:1", f"out:{second}:1", status=2).message
            self.assertIn(f"same file: {first} and {second}", message)
        self.assertFalse(os.path.exists("a.npy"))
        self.copy(TWO_BUFFERS, 4, "out:/dev/null:1", "out:/dev/null:1")

    def test_standard_output_is_written_where_it_stands(self):
        with tempfile.TemporaryFile(buffering=0) as file:
            file.write(b"before")
            self.write("/dev/stdout", stdout=file)
            file.seek(0)
            self.assertEqual(file.read(), b"before" + npy_bytes(SEVEN))

    def test_fifo(self):
        os.mkfifo("fifo")
        with ThreadPoolExecutor() as pool:
            writer = pool.submit(self.write, "fifo")
            self.assertEqual(subprocess.check_output(["cat", "fifo"], timeout=60), npy_bytes(SEVEN))
            writer.result()
        self.assertTrue(Path("fifo").is_fifo())


class Failures(FakeTest):
    """Whatever goes wrong with the kernel or a second output, the first keeps its old contents."""

    def setUp(self):
        super().setUp()
        Path("a.npy").write_text("old")

    def tearDown(self):
        self.assertEqual(Path("a.npy").read_text(), "old")
        self.assertEqual(set(os.listdir()), {"a.npy", "copy.cl"})

    def fail_with(self, second, **options):
        return self.copy(TWO_BUFFERS, 4, "out:a.npy:1", second, status=1, **options).message

    def test_device_fault(self):
        self.environment["FAKE_FAILING_CALL"] = "clEnqueueNDRangeKernel"
        self.assertIn("CL_OUT_OF_RESOURCES", self.fail_with("out:b.npy:1"))

    @needs_signals
    def test_crash_in_the_kernel(self):
        self.assertIn("the kernel crashed", self.fail_with("null"))

    def test_full_disk(self):
        self.assertIn("cannot write /dev/full: No space left", self.fail_with("out:/dev/full:100000"))

    def test_file_size_limit(self):
        message = self.fail_with("out:b.npy:100000",
                                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
        self.assertIn("cannot write b.npy: File too large", message)

    def test_reader_that_has_gone(self):
        reading, writing = os.pipe()
        os.close(reading)
        self.addCleanup(os.close, writing)
        self.assertIn("Broken pipe", self.fail_with("out:/dev/stdout:1", stdout=writing))

    @needs_signals
    def test_termination_while_saving(self):
        self.environment["FAKE_PARAMETERS"] = TWO_BUFFERS
        words = ["run", "copy.cl", "copy", "--global=4", "out:a.npy:1", "out:/dev/stdout:1000000"]
        with subprocess.Popen([TOOL, *words], env=self.environment, stdout=subprocess.PIPE) as process:
            process.stdout.read(1)
            self.assertEqual(len(list(Path().glob("a.npy.*.draft"))), 1)
            process.terminate()
            self.assertEqual(process.wait(), -signal.SIGTERM)


if __name__ == "__main__":
    unittest.main()
