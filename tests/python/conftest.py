"""These tests run on an installed package, with NumPy as the reference: see scripts/test-python."""
import subprocess
import sys
import textwrap

import numpy as np
import pytest

import oclet


@pytest.fixture(scope="session")
def ctx():
    return oclet.Context()


@pytest.fixture
def rng():
    return np.random.default_rng(2718)


@pytest.fixture
def run_script():
    """Runs code in a process of its own, which must succeed, and returns what it printed."""
    def run(code, **options):
        done = subprocess.run([sys.executable, "-c", textwrap.dedent(code)], capture_output=True, text=True,
                              timeout=300, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout
    return run
