"""The frames that the fractals and mesh examples save, against the same scenes drawn by NumPy in other ways."""
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import Image

FRACTALS, MESH = (Path(os.environ[name]).resolve() for name in ["OCLET_FRACTALS", "OCLET_MESH"])
WIDTH, HEIGHT = 41, 30  # rows of 123 bytes, which OpenGL would pad

# Each pixel's centre, from -1 at the bottom to 1 at the top.
X, Y = np.reshape(np.meshgrid(np.arange(1 - WIDTH, WIDTH, 2), np.arange(HEIGHT - 1, -HEIGHT, -2)), (2, -1)) / HEIGHT
SKY = np.array([0.07, 0.09, 0.15])


def dot(a, b):
    return (a * b).sum(-1, keepdims=True)


def unit(vectors):
    return vectors / np.sqrt(dot(vectors, vectors))


def smoothstep(low, high, x):
    t = np.clip((x - low) / (high - low), 0, 1)
    return 3 * t**2 - 2 * t**3


def mix(a, b, share):
    return (1 - share) * a + share * b


def look(yaw, pitch, lens):
    """The eye, each pixel's ray and the light."""
    back = np.array([np.sin(yaw) * np.cos(pitch), np.sin(pitch), np.cos(yaw) * np.cos(pitch)])
    right = unit(np.cross([0, 1, 0], back))
    axes = np.array([right, np.cross(back, right), back])
    return 4 * back, unit(np.column_stack([X, Y, np.full_like(X, -lens)]) @ axes), unit([-0.5, 0.7, 0.6] @ axes)


def first_hits(inside, starts, rays, stops):
    """Tries every stop along each ray. Gives the first point that is inside, or NaN."""
    points = np.reshape(starts, (-1, 1, 3)) + np.reshape(rays, (-1, 1, 3)) * stops[:, None]
    hits = inside(points)
    return np.where(hits.any(1)[:, None], points[np.arange(len(points)), hits.argmax(1)], np.nan)


def normals(field, points, h):
    return unit(np.column_stack([field(points + step) - field(points - step) for step in h * np.eye(3)]))


def mandelbrot(centre, zoom):
    c = centre + (X + 1j * Y) * 1.25 / zoom
    z, steps = np.zeros_like(c), np.full(c.shape, np.nan)
    for count in range(1, 300 + 60 * int(np.log2(zoom))):
        z = np.where(np.isnan(steps), z * z + c, 0)
        gone = abs(z) >= 16
        steps[gone] = count - np.log2(np.log(abs(z[gone])) / np.log(16))
    steps = steps[:, None]
    return np.nan_to_num(np.cos((0.55 * np.sqrt(steps) + [2.3, 2.7, 3.3]) / 2) ** 2 * smoothstep(-6, 14, steps))


def julia_distance(points):
    """A quaternion is a + bj, with a and b complex."""
    a, b = (points[..., 0] + 1j * points[..., 1]).ravel(), points[..., 2].ravel() + 0j
    distance, left, slope = np.empty(a.size), np.arange(a.size), np.ones(a.size)
    for _ in range(11):
        size = np.sqrt((a * a.conj() + b * b.conj()).real)
        distance[left] = size * np.log(size) / slope / 2
        left, a, b, slope = (each[size < 16] for each in (left, a, b, 2 * size * slope))
        a, b = a * a - b * b.conj() + (-0.2 + 0.6j), a * b + b * a.conj() + (0.2 + 0.2j)
    return distance.reshape(points.shape[:-1])


def julia(yaw, pitch, zoom):
    def inside(points):
        return julia_distance(points) < 0.002

    eye, rays, light = look(yaw, pitch, 3.2 * zoom)
    points = first_hits(inside, eye, rays, np.arange(2.5, 5.5, 0.004))
    points = first_hits(inside, points, rays, np.linspace(-0.004, 0, 20))
    normal = normals(julia_distance, points, 0.002)
    lit = np.isnan(first_hits(inside, points + 0.008 * normal, light, np.arange(0, 1.5, 0.004))[:, :1])
    sun = lit * dot(normal, light).clip(0)
    paint = mix([0.75, 0.12, 0.1], [1, 0.78, 0.35], smoothstep(0.4, 1.1, np.sqrt(dot(points, points))))
    gleam = dot(normal, unit(light - rays)).clip(0) ** 40
    colours = paint * (0.15 + 0.3 * abs(dot(normal, rays)) + 0.65 * sun) + 0.45 * gleam * sun
    return np.where(np.isnan(points), SKY * (1 + Y[:, None] / 2), colours)


def mesh(time, yaw, pitch):
    def above(points):
        place, source = points[..., 0] + 1j * points[..., 2], 0.45 * np.exp(0.3j * time)
        radii = np.hypot(abs(np.array([place - source, place + source])), 0.1)
        return points[..., 1] - 0.09 * (np.exp(-1.6 * radii) * np.sin(22 * radii - 4 * time)).sum(0)

    def crossed(points):
        sides = above(points) > 0
        return np.diff(sides, prepend=sides[:, :1]) & (abs(points[..., ::2]).max(-1) < 1)

    eye, rays, light = look(yaw, pitch, 3.2)
    points = first_hits(crossed, eye, rays, np.arange(2.5, 5.6, 0.004))
    sun = abs(dot(normals(above, points, 1e-5), light))
    water = mix([0.05, 0.3, 0.75], [0.45, 0.95, 0.9], smoothstep(-0.08, 0.1, points[:, 1:2]))
    return np.where(np.isnan(points), SKY, water * (0.25 + 0.75 * sun) + 0.4 * sun**40)


class Examples(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.frame = Path(folder.name, "frame.png")

    def run_example(self, program, *words, status=0):
        result = subprocess.run([program, *map(str, words)], cwd=program.parent, capture_output=True, text=True,
                                timeout=600)
        if re.search("EGL has no surfaceless|has no (doubles|images)", result.stderr):
            self.skipTest(result.stderr.strip())
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stderr

    def share_wrong(self, expected, levels, program, *words):
        """Of the pixels. Some must be let off, as on an edge or in a fractal's dust rounding decides the colour."""
        self.assertEqual(self.run_example(program, *words, "--size", f"{WIDTH},{HEIGHT}", self.frame), "")
        with Image.open(self.frame) as picture:
            self.assertEqual(picture.size, (WIDTH, HEIGHT))
            errors = abs(np.reshape(picture.convert("RGB"), (-1, 3)) - 255 * expected.clip(0, 1))
        return np.mean(errors.max(1) > levels)

    def test_the_mandelbrot_set(self):
        self.assertLess(self.share_wrong(mandelbrot(-0.7, 1), 1, FRACTALS), 0.01)
        words = ["--centre", "-0.1,0.9", "--zoom", 9]
        self.assertLess(self.share_wrong(mandelbrot(-0.1 + 0.9j, 9), 1, FRACTALS, *words), 0.02)

    def test_doubles_zoom_in_where_floats_cannot(self):
        expected, words = mandelbrot(1j, 1e9), ["--centre", "0,1", "--zoom", 1e9]
        self.assertLess(self.share_wrong(expected, 1, FRACTALS, *words, "--double"), 0.01)
        self.assertGreater(self.share_wrong(expected, 1, FRACTALS, *words), 0.5)

    def test_the_julia_set(self):
        words = ["--julia", "--turn", "2,-0.3", "--zoom", 1.2]
        self.assertLess(self.share_wrong(julia(2, -0.3, 1.2), 24, FRACTALS, *words), 0.03)

    @unittest.skipIf("oclgrind" in os.environ.get("LD_PRELOAD", ""), "Mesa's shaders crash in Oclgrind's LLVM")
    def test_the_mesh(self):
        for time, yaw, pitch in (0, 0.5, 0.7), (2.6, -2, -0.4):
            words = ["--time", time, "--turn", f"{yaw},{pitch}"]
            self.assertLess(self.share_wrong(mesh(time, yaw, pitch), 8, MESH, *words), 0.02)

    def test_mistakes(self):
        for words, status, message in [
            (["--turn", "1"], 2, "--turn takes 2 numbers"), (["--zoom"], 2, "--zoom takes 1 number"),
            (["--zoom", "nan"], 2, "--zoom takes"), (["--zoom", 0], 2, "--zoom must be from 0.25"),
            (["--spin"], 2, "--spin is not expected"), (["more.png"], 2, "more.png is not expected"),
            (["--size", "0,9"], 1, "must be from 1 to 8192"),
        ]:
            self.assertIn(message, self.run_example(FRACTALS, self.frame, *words, status=status))
        self.assertFalse(self.frame.exists())
        self.assertIn("frame.png", self.run_example(FRACTALS, "--size", "1,1", self.frame / "a.png", status=1))


if __name__ == "__main__":
    unittest.main()
