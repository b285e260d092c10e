"""oclet filter, the example filters and the bundled headers."""
import colorsys
import math
import os
import re
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageCms

from pictures import (FILTER_PRELUDE, PALETTE, DeviceTest, chunk, noise, photo, pillow_bytes, pillow_pixels, png_bytes,
                      read_png)

EXAMPLES = Path(__file__).resolve().parents[2] / "examples" / "filters"
LUMA = [0.2126, 0.7152, 0.0722]

# One source serves most tests, as each new one costs the driver a build.
AFFINE = "FILTER(affine, c * scale + offset, float4 scale, float4 offset)"


def correlate(samples, weights):
    """With the edges repeated."""
    rows, columns = weights.shape
    padded = np.pad(samples, [(rows // 2, (rows - 1) // 2), (columns // 2, (columns - 1) // 2), (0, 0)], "edge")
    return np.einsum("yxcij,ij->yxc", np.lib.stride_tricks.sliding_window_view(padded, weights.shape, (0, 1)), weights)


def gaussian(sigma):
    line = np.exp(-0.5 * (np.arange(-math.ceil(3 * sigma), math.ceil(3 * sigma) + 1) / sigma) ** 2)
    return np.outer(line, line) / line.sum() ** 2


def richardson_lucy(observed, spread, rounds):
    """`spread` is the picture of one point, and has odd sides."""
    estimate = observed
    for _ in range(rounds):
        blurred = correlate(estimate, np.flip(spread))
        estimate = estimate * correlate(np.divide(observed, blurred, out=0 * observed, where=blurred > 0), spread)
    return estimate


class FilterTest(DeviceTest):
    def filter(self, source, *words, picture=None, output="out.png", **options):
        if not isinstance(source, Path):
            Path("filter.cl").write_text(FILTER_PRELUDE + source)
            source = "filter.cl"
        if picture or not Path("in.png").exists():
            Path("in.png").write_bytes(picture or png_bytes(noise(3)))
        return self.oclet("filter", source, "in.png", "-o", output, *words, **options)

    def affine(self, *words, scale="1,1,1,1", offset="0,0,0,0", **options):
        return self.filter(AFFINE, "--set", f"scale={scale}", f"--set=offset={offset}", *words, **options)

    def assert_output(self, expected, bits=8):
        samples, saved_bits = read_png("out.png")
        self.assertEqual(saved_bits, bits)
        assert_array_equal(samples, expected)


class Pictures(FilterTest):
    def test_a_copy_keeps_the_channels_the_depth_and_every_sample(self):
        for channels, bits in (1, 1), (1, 4), (1, 8), (1, 16), (2, 8), (2, 16), (3, 8), (3, 16), (4, 8), (4, 16):
            with self.subTest(channels=channels, bits=bits):
                self.affine(picture=png_bytes(noise(channels, bits), bits))
                self.assert_output(noise(channels, bits), bits)

    def test_channels_that_the_pixels_do_not_need_are_kept(self):
        samples = np.dstack([noise(1).repeat(3, axis=2), np.full_like(noise(1), 255)])
        self.affine(picture=png_bytes(samples))
        self.assert_output(samples)

    def test_colour_alpha_and_depth_are_added_when_the_filter_needs_them(self):
        grey = noise(1, 16)
        self.affine(scale="1,0,1,1", picture=png_bytes(grey, 16))
        self.assert_output(grey * [1, 0, 1], 16)
        self.affine(scale="1,1,1,0.2")
        self.assert_output(np.dstack([grey, np.full_like(grey, 13107)]), 16)
        self.affine(scale="0.2,0.2,0.2,1", picture=png_bytes(noise(1, 1), 1))
        self.assert_output(noise(1, 1) * 51)

    def test_a_palette_becomes_rgb(self):
        colours = noise(3, height=1, width=4)[0]
        self.affine(picture=png_bytes(noise(1, 2), 2, False, PALETTE, chunk(b"PLTE", colours.tobytes())))
        self.assert_output(colours[noise(1, 2)[..., 0]])

    def test_the_result_is_clamped(self):
        self.affine(offset="2,-2,nan,0")
        self.assert_output(np.zeros_like(noise(3)) + [255, 0, 0])

    def test_a_result_that_cannot_be_seen_gets_a_warning(self):
        self.assertIn("every pixel is transparent", self.affine(scale="-1,-1,-1,-1", offset="1,1,1,1").message)
        self.assertNotIn("warning", self.affine().message)

    def test_a_photo_from_a_phone(self):
        profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
        tags = Image.Exif()
        tags.update({0x112: 6, 0x13b: "An Author"})
        photo().save("in.png", "JPEG", exif=tags, icc_profile=profile)
        upright = np.rot90(pillow_pixels(Image.open("in.png")), -1)
        self.affine("--quality", 100, output="out.jpg")
        saved = Image.open("out.jpg")
        self.assertEqual((saved.format, saved.info["icc_profile"]), ("JPEG", profile))
        self.assertEqual(dict(saved.getexif()), {0x112: 1, 0x13b: "An Author"})
        assert_allclose(pillow_pixels(saved).astype(int), upright, atol=4)
        self.affine("--no-metadata", output="bare.jpg")
        bare = Image.open("bare.jpg")
        self.assertEqual((bare.info["icc_profile"], dict(bare.getexif())), (profile, {}))

    def test_an_animation_is_never_cut_to_one_frame_in_silence(self):
        animation = pillow_bytes(photo(), "PNG", save_all=True, append_images=[photo().rotate(180)])
        os.symlink("in.png", "link.png")
        for output in "in.png", "link.png":
            refusal = self.affine(picture=animation, output=output, status=1)
            self.assertIn("would lose the other frames", refusal.message)
        self.assertEqual(Path("in.png").read_bytes(), animation)
        self.assertIn("without the other frames", self.affine().message)

    def test_the_source_is_not_overwritten(self):
        os.symlink("filter.cl", "link.png")
        self.assertIn("built from", self.affine(output="link.png", status=1).message)

    def test_in_place_and_through_pipes(self):
        self.affine(scale="1,0,1,1", output="in.png")
        result = self.oclet("filter", "filter.cl", "/dev/stdin", "-o", "/dev/stdout", "--set", "scale=0,1,1,1", "--set",
                            "offset=0,0,0,0", input=Path("in.png").read_bytes())
        Path("out.png").write_bytes(result.stdout)
        self.assert_output(noise(3) * [0, 0, 1])


class Kernels(FilterTest):
    def test_they_run_in_the_order_of_their_definitions(self):
        Path("middle.cl").write_text("#pragma once\nFILTER(included, c)")
        result = self.filter("""
            /* kernel void last(), then */ // kernel void alpha()
            typedef float real;
            kernel void last(PICTURES);
            #if 0
            FILTER(last, c)
            #endif
            FILTER(zebra, c)
            #include "middle.cl"
            #define PASTED(x) FILTER(pasted_##x, c)
            PASTED(b) PASTED(a)
            #include "middle.cl"
            __attribute__((reqd_work_group_size(1, 1, 1))) __kernel void sized(PICTURES, real unused) { WRITE(READ); }
            #ifdef WANTED
            FILTER(alpha, c)
            #endif
            kernel void la\\
st(PICTURES) { WRITE(READ); }
            """, "-D", "WANTED", "--set", "unused=1")
        self.assertNotIn("warning", result.message)
        self.assertEqual(re.findall(r"(?m)^(\w+): \d+\.\d{3} ms$", result.message),
                         ["zebra", "included", "pasted_b", "pasted_a", "sized", "alpha", "last"])
        self.assert_output(noise(3))

    def test_nothing_is_rounded_or_clamped_between_them(self):
        self.filter("FILTER(shrink, c / by, float by) FILTER(grow, c * by, int by)",
                    "--set", "by=2", "--set", "by=-4096", picture=png_bytes(noise(4, 16), 16))
        self.assert_output(noise(4, 16), 16)

    def test_mistakes_leave_the_old_output(self):
        Path("out.png").write_text("old")
        mistakes = [
            (AFFINE, ["--set", "scale=1,1,1,1"], "affine: argument 4 (offset) is float4, but it has no value"),
            (AFFINE, ["--set", "scale=1"], "1 is 1 number, not 4"),
            (AFFINE, ["--set=scale=1,1,1,1", "--set=offset=0,0,0,0", "--set=ofset=0"], "--set ofset: no kernel"),
            ("kernel void swapped(write_only image2d_t a, read_only image2d_t b) {}", [], "swapped: a filter's"),
            ("FILTER(f, c, global float *table)", ["--set", "table=1"], "only numbers and vectors"),
            ("FILTER(f, c, read_only image2d_t other)", [], "must be named original or previous"),
            ("", [], "kernels"),
        ]
        for source, words, message in mistakes:
            self.assertIn(message, self.filter(source, *words, status=1).message)
        self.assertIn("in.png is a truncated PNG", self.affine(picture=png_bytes(noise(3))[:99], status=1).message)
        self.assertIn("1000000", self.affine(picture=png_bytes(noise(1, 1, 1, 1000000), 1), status=1).message)
        self.assertEqual(Path("out.png").read_text(), "old")

    def test_wrong_usage(self):
        for words in (["--set", "a"], ["--set", "=1"], ["--set", "a=b"], ["--quality", 0], ["--repeat", 0],
                      ["-o", "a.gif"], ["more.png"]):
            self.affine(*words, status=2)
        self.assertIn("-o OUTPUT is missing", self.oclet("filter", "filter.cl", "in.png", status=2).message)
        os.symlink("in.png", "link.png")
        self.assertIn("its own output", self.affine("--watch", output="link.png", status=2).message)


class Examples(FilterTest):
    """Each runs on 16-bit RGBA, and must be within a step or two of the same sums in double precision."""

    def setUp(self):
        super().setUp()
        samples = noise(4, 16, 23, 31)
        samples[:9, :9, 3] = 0
        samples[-1, :8, :3] = 65535 * (np.arange(8)[:, None] >> np.arange(3) & 1)  # the corners of the colour cube
        samples[-2, :8, :3] = samples[-2, :8, :1]
        Path("in.png").write_bytes(png_bytes(samples, 16))
        self.rgb, self.alpha = np.dsplit(samples / 65535, [3])
        self.luma = np.atleast_3d(self.rgb @ LUMA)

    def check(self, source, words, colours, alpha=None, steps=1):
        self.filter(EXAMPLES / source if source.endswith(".cl") else source, *words)
        expected = np.dstack([np.broadcast_to(colours, self.rgb.shape), self.alpha if alpha is None else alpha])
        assert_allclose(read_png("out.png")[0], expected.clip(0, 1) * 65535, atol=steps, rtol=0)

    def test_blur(self):
        for sigma in 0.7, 12:
            weights = gaussian(sigma)
            alpha, sums = correlate(self.alpha, weights), correlate(self.rgb * self.alpha, weights)
            colours = np.divide(sums, alpha, out=self.rgb.copy(), where=alpha > 0)
            self.check("blur.cl", ["--set", f"sigma={sigma}"], colours, alpha)
        self.check("blur.cl", ["--set", "sigma=0"], self.rgb, steps=0.01)

    def test_a_blurred_grey_picture_stays_grey_and_opaque(self):
        self.filter(EXAMPLES / "blur.cl", "--set", "sigma=40", picture=png_bytes(noise(1, 16, 23, 31), 16))
        self.assertEqual(read_png("out.png")[0].shape, (23, 31, 1))

    def test_deblur(self):
        sharp = np.kron(noise(3, 16, 4, 5) / 65535, np.ones((4, 4, 1))) * 0.8
        sharp[:8, :8] = 0
        samples = (correlate(sharp, gaussian(1)) * 65535).round().astype(np.uint16)
        result = self.filter(EXAMPLES / "deblur.cl", "--set", "sigma=1", "--repeat", 8, picture=png_bytes(samples, 16))
        self.assertEqual(re.findall(r"(?m)^(\w+): .* ms$", result.message),
                         ["blur_estimate", "compare", "blur_ratio", "correct"])
        restored = read_png("out.png")[0]
        assert_allclose(restored, richardson_lucy(samples / 65535, gaussian(1), 8).clip(0, 1) * 65535, atol=1, rtol=0)
        self.assertLess(np.std(restored - sharp * 65535), 0.8 * np.std(samples - sharp * 65535))

    def test_deconvolution_by_a_lopsided_matrix_of_even_width(self):
        source = """
            #include <oclet/convolution.cl>
            #include <oclet/deconvolution.cl>
            constant float shake[] = {0.1f, 0.2f, 0, 0.4f, 0.25f, 0.05f};
            FILTER(compare, oclet_deconvolution_ratio(oclet_pixel(original, oclet_here()),
                            oclet_spread(in, oclet_here(), shake, 2, 3)), read_only image2d_t original)
            FILTER(correct, oclet_deconvolution_update(oclet_pixel(previous, oclet_here()),
                            oclet_convolve(in, oclet_here(), shake, 2, 3)), read_only image2d_t previous)"""
        spread = np.array([[0.1, 0.2, 0], [0, 0.4, 0], [0.25, 0.05, 0]])
        self.check(source, ["--repeat", 3], richardson_lucy(self.rgb, spread, 3))

    def test_sobel(self):
        across = np.outer([1, 2, 1], [-1, 0, 1])
        self.check("sobel.cl", [], np.hypot(correlate(self.luma, across), correlate(self.luma, across.T)))

    def test_gamma(self):
        self.check("gamma.cl", ["--set", "gamma=2.2"], self.rgb ** (1 / 2.2))

    def test_threshold(self):
        self.check("threshold.cl", ["--set", "level=0.4"], self.luma >= 0.4)

    def test_sharpen(self):
        self.check("sharpen.cl", [], correlate(self.rgb, np.array([[0, -1, 0], [-1, 5, -1], [0, -1, 0]])))

    def test_hue(self):
        hls = np.apply_along_axis(lambda rgb: colorsys.rgb_to_hls(*rgb), 2, self.rgb)
        for degrees in 0, 100, -500:
            turned = np.apply_along_axis(lambda each: colorsys.hls_to_rgb(*each), 2, hls + [degrees / 360, 0, 0])
            self.check("hue.cl", ["--set", f"degrees={degrees}"], turned)
        self.check("#include <oclet/hsl.cl>\nFILTER(f, oclet_rgb_to_hsl(c))", [], hls[..., [0, 2, 1]])

    def test_a_lopsided_matrix_and_the_signs_of_the_gradient(self):
        source = """
            #include <oclet/convolution.cl>
            #include <oclet/sobel.cl>
            constant float weights[] = {0.1f, 0.2f, 0, 0.3f, -0.1f, 0.4f};
            FILTER(f, (float4)(oclet_convolve(in, oclet_here(), weights, 3, 2).x,
                               0.5f + 0.5f * oclet_sobel(in, oclet_here()), c.w))"""
        across = np.outer([1, 2, 1], [-1, 0, 1]) / 8
        self.check(source, [], np.dstack([correlate(self.rgb[..., :1], np.array([[0.1, 0.2, 0], [0.3, -0.1, 0.4]])),
                                          0.5 + correlate(self.luma, across), 0.5 + correlate(self.luma, across.T)]))


if __name__ == "__main__":
    unittest.main()
