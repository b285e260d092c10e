"""Compares examples/lens_blur with the same blur as a plain sum."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import Image

RADIUS, GAMMA = 2, 2.2


def blur(pixels):
    light = np.dstack([pixels[..., :3] ** GAMMA * pixels[..., 3:], pixels[..., 3:]])
    padded = np.pad(light, ((RADIUS, RADIUS), (RADIUS, RADIUS), (0, 0)), "edge")
    disc = np.clip(RADIUS + 1 - np.hypot(*np.mgrid[-RADIUS:RADIUS + 1, -RADIUS:RADIUS + 1]), 0, 1)
    windows = np.lib.stride_tricks.sliding_window_view(padded, disc.shape, (0, 1))
    light = (windows * disc).sum(axis=(3, 4)) / disc.sum()
    return np.dstack([(light[..., :3] / light[..., 3:]) ** (1 / GAMMA), light[..., 3:]])


class Example(unittest.TestCase):
    @unittest.skipUnless(os.environ.get("OCLET_EXAMPLE"), "the example is not built")
    def test_blur(self):
        example = Path(os.environ["OCLET_EXAMPLE"])
        pixels = np.random.default_rng(1).integers(0, 256, (4, 5, 4), np.uint8)
        with tempfile.TemporaryDirectory() as folder:
            Image.fromarray(pixels).save(f"{folder}/in.png")
            subprocess.run([example, f"{folder}/in.png", f"{folder}/out.png", str(RADIUS)], cwd=example.parent,
                           env=os.environ | {"OCLET_CACHE": "0"}, check=True)
            with Image.open(f"{folder}/out.png") as result:
                np.testing.assert_allclose(np.asarray(result), 255 * blur(pixels / 255), atol=0.6)


if __name__ == "__main__":
    unittest.main()
