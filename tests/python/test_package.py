"""What is shipped: the binaries, the stubs, the manual's samples and the example."""
import os
import re
import runpy
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import numpy as np
import pytest
from expect import close, same

import oclet

ROOT = Path(__file__).resolve().parents[2]
PACKAGE = Path(oclet.__file__).parent


def samples(page):
    return "\n".join(re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S))


def test_the_version_is_the_librarys():
    assert oclet.__version__ == metadata.version("oclet")


@pytest.mark.skipif(sys.platform != "linux", reason="it reads ELF files")
def test_only_a_driver_is_needed():
    def needs(path):
        listing = subprocess.check_output(["readelf", "-d", path], text=True, env={**os.environ, "LC_ALL": "C"})
        return set(re.findall(r"NEEDED.*\[(?!ld-linux)([\w+]+)", listing))

    system = {"libc", "libm", "libdl", "libpthread"}
    assert needs(PACKAGE / "_core.abi3.so") <= system
    assert needs(PACKAGE / "_math.abi3.so") <= system | {"_core", "libclblast"}
    assert needs(PACKAGE / "libclblast.so.1") <= system | {"libOpenCL", "libstdc++", "libgcc_s"}


def test_without_a_driver_it_imports_and_says_so(run_script, tmp_path):
    printed = run_script("""
        import oclet
        try:
            oclet.Context()
        except oclet.Error as error:
            print(error.status, error)
        """, env={**os.environ, "OCLET_DRIVER": str(tmp_path / "missing.so")})
    assert printed.startswith("OCLET_ERROR_NOT_FOUND") and "missing.so" in printed


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_samples_print_what_they_say(page, capsys):
    code = samples(page)
    exec(compile(code, page, "exec"), {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"# prints: (.*)", code)


def test_the_stubs_match_the_module_and_suit_the_samples(tmp_path):
    (tmp_path / "samples.py").write_text(samples("docs/python.md").replace("import pyopencl as cl", "cl: Any")
                                         .replace("import numpy", "from typing import Any\nimport numpy", 1))
    for command in (["mypy.stubtest", "oclet._core", "--ignore-disjoint-bases"],
                    ["mypy", "--strict", "--allow-redefinition", "samples.py", ROOT / "examples/kmeans.py"]):
        done = subprocess.run([sys.executable, "-m", *command], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


def test_the_example_finds_numpys_clusters(ctx, rng):
    points = (rng.standard_normal((600, 2)) + 3 * rng.integers(3, size=(600, 1))).astype("f4")
    centres, labels = runpy.run_path(ROOT / "examples/kmeans.py")["kmeans"](ctx, points, 3)
    expected = points[:3]
    for _ in range(100):
        nearest = np.square(points[:, None] - expected).sum(-1).argmin(1)
        expected = np.stack([points[nearest == k].mean(0) for k in range(3)])
    same(labels, nearest.astype("i4"))
    close(centres, expected, 1e-4)
