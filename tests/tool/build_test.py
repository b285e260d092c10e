"""`oclet build`, saved programs and `oclet cache`."""
import json
import os
import unittest
from pathlib import Path

import numpy as np

from support import FakeTest, ToolTest

KERNEL = """#include "types.h"
#warning mind this
kernel __attribute__((reqd_work_group_size(2, 1, 1))) void fill(global real *out, real value, global const pair *p) {
    local real room[512];
    room[get_local_id(0)] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = room[1 - get_local_id(0)] * SCALE;
}
"""


class Build(ToolTest):
    def test_a_saved_program_runs_without_its_files(self):
        Path("types.h").write_text("typedef float real;\ntypedef struct { int a; long b; } pair;\n")
        Path("fill.cl").write_text(KERNEL)
        result = self.oclet("build", "fill.cl", "-D", "SCALE=3", "-o", "fill.oclet")
        if b"rusticl" not in self.oclet("devices").stdout:  # which keeps no log of a build that succeeds
            self.assertEqual(result.message.count("fill.cl:2:2: warning: mind this"), 1)
        lines = result.stdout.decode().splitlines()
        self.assertEqual(lines[:4], ["fill(global real *out, real value, global const pair *p)",
                                     "    type     real is float",
                                     "    type     pair takes 16 bytes",
                                     "    groups   exactly 2 x 1 x 1 items"])
        if b"driver 6.0" not in self.oclet("devices").stdout:  # PoCL 6 reports none
            self.assertIn("2 KiB local", lines[4])
        self.assertRegex(lines[5], r"^    range    not free: fill.cl:\d+ uses reqd_work_group_size$")
        os.remove("fill.cl")
        os.remove("types.h")
        self.oclet("run", "fill.oclet", "fill", "--global", 4, "out:out.npy:4", 1.5, "null")
        self.assert_saved("out.npy", np.full(4, 4.5, np.float32))

    def test_an_error_reads_as_a_compilers_and_saves_nothing(self):
        Path("bad.h").write_text("\nconstant int a = b;\n")
        Path("main.cl").write_text('#include "bad.h"\n')
        self.assertRegex(self.oclet("build", "main.cl", "-o", "a", status=1).message, r"(?m)^bad.h:2:18: error: ")
        self.assertFalse(Path("a").exists())

    def test_oclgrind_quotes_the_line_of_a_fault(self):
        if b"Oclgrind" not in self.oclet("devices").stdout:
            self.skipTest("only the simulator reports overruns")
        Path("over.cl").write_text("/* one */\nkernel void over(global int *out) {\n  int a = N;\n  out[100] = a;\n}\n")
        self.environment.update(OCLET_CACHE="1", OCLET_CACHE_DIR="cache")
        for _ in range(2):
            result = self.oclet("run", "over.cl", "over", "-D", "N=1", "--global", 1, "out:out.npy:1")
            self.assertRegex(result.message, r"At line 4 .* of over.cl:\s+out\[100\] = a;")

    def test_a_pointer_to_arrays_is_printed_as_written_and_counted_in_arrays(self):
        head = "fill(global const uchar (*p)[6], global int (*rows)[3])"
        Path("rows.cl").write_text(f"kernel void {head} {{ rows[1][2] = p[0][5]; }}")
        self.assertIn(head, self.oclet("build", "rows.cl").stdout.decode())
        np.save("in.npy", np.arange(6, dtype=np.uint8).reshape(1, 6))
        self.oclet("run", "rows.cl", "fill", "--global", 1, "in:in.npy", "out:out.npy:2")
        self.assert_saved("out.npy", np.array([[0, 0, 0], [0, 0, 5]], np.int32))

    def test_a_kernel_that_traps_is_reported(self):
        if any(name in self.oclet("devices").stdout for name in (b"Oclgrind", b"llvmpipe")):
            self.skipTest("the driver carries on after a trap")
        Path("trap.cl").write_text("kernel void trap(global int *out) { __builtin_trap(); }")
        result = self.oclet("run", "trap.cl", "trap", "--global", 1, "out:out.npy:1", status=1)
        self.assertIn("oclet: ", result.message)
        self.assertFalse(Path("out.npy").exists())


class Files(FakeTest):
    def setUp(self):
        super().setUp()
        self.environment["FAKE_PARAMETERS"] = "global int *to, int from"

    def test_wrong_usage(self):
        for line in ["build", "build a.cl b.cl", "build copy.cl --no-source", "build copy.cl -o", "cache wipe"]:
            self.oclet(*line.split(), status=2)

    def test_a_source_is_never_overwritten_but_a_saved_program_may_be(self):
        Path("main.cl").write_text('#include "copy.cl"\n')
        for path in ["main.cl", "./copy.cl"]:
            self.assertIn("would overwrite", self.oclet("build", "main.cl", "-o", path, status=1).message)
        Path("computed.cl").write_text("#define QUOTE(x) #x\n#include QUOTE(copy.cl)\n")
        result = self.oclet("build", "computed.cl", "-o", "copy.cl", "--no-source", status=1)
        self.assertIn("would overwrite", result.message)
        self.assertEqual(Path("copy.cl").read_text(), "copy")
        self.oclet("build", "main.cl", "-o", "saved")
        size = Path("saved").stat().st_size
        self.oclet("build", "saved", "-o", "saved", "--no-source")
        self.assertLess(Path("saved").stat().st_size, size)
        self.assertIn("cannot change", self.oclet("build", "saved", "-D", "A", status=1).message)

    def test_a_program_saved_to_a_pipe_runs_from_one_unless_it_is_cut_short(self):
        saved = self.oclet("build", "copy.cl", "-o", "/dev/stdout").stdout
        words = ["run", "/dev/stdin", "copy", "--global", 4, "out:out.npy:1", 7]
        self.oclet(*words, input=saved)
        self.assert_saved("out.npy", np.array([7], np.int32))
        self.assertIn("cut short", self.oclet(*words, input=saved[:-1], status=1).message)

    def test_the_trace_shows_builds_and_their_origins(self):
        self.oclet("build", "copy.cl", "-o", "saved")
        self.environment.update(OCLET_CACHE="1", OCLET_CACHE_DIR="cache", OCLET_TRACE="trace.json")
        again = "compiled" if b"Oclgrind" in self.oclet("devices").stdout else "from the cache"
        for path, origin in [("copy.cl", "compiled"), ("copy.cl", again), ("saved", "from a saved program")]:
            self.oclet("build", path)
            events = json.loads(Path("trace.json").read_text())
            self.assertEqual([each["name"] for each in events if each.get("cat") == "build"], [f"{path} ({origin})"])

    def test_only_the_header_folders_of_killed_builds_are_swept_away(self):
        self.environment["TMPDIR"] = str(Path("tmp").absolute())
        for name in ["oclet-headers-killed", "oclet-headers-in_use", "oclet-master"]:
            Path("tmp", name).mkdir(0o700, parents=True)
            Path("tmp", name, "copy1").touch()
        Path("tmp/oclet-headers-linked").symlink_to("oclet-master")
        for name in ["oclet-headers-killed", "oclet-headers-linked", "oclet-master"]:
            os.utime(Path("tmp", name), (0, 0), follow_symlinks=False)
        Path("main.cl").write_text('#include "copy.cl"\n')
        self.oclet("build", "main.cl")
        self.assertEqual(sorted(os.listdir("tmp")), ["oclet-headers-in_use", "oclet-headers-linked", "oclet-master"])
        self.assertTrue(Path("tmp/oclet-master/copy1").exists())

    def test_the_cache_is_shown_and_cleared(self):
        self.environment.update(OCLET_CACHE="1", OCLET_CACHE_DIR="a cache")
        self.oclet("build", "copy.cl")
        self.environment["OCLET_DRIVER"] = "missing.so"
        self.assertIn(f"folder   {Path.cwd()}/a cache\nentries  1\n", self.oclet("cache").stdout.decode())
        self.assertIn("entries  0\nsize     0 B of 256 MiB\n", self.oclet("cache", "clear").stdout.decode())
        self.assertEqual(os.listdir("a cache"), [])


if __name__ == "__main__":
    unittest.main()
