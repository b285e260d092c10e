"""Files as people have them, loaded and saved on the host. OCLET_RECODE names the build of recode.c."""
import itertools
import random
import re
import struct
import subprocess
import unittest
import zlib
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageCms, ImageOps

from pictures import (PALETTE, RECODE, FileTest, chunk, chunks_of, header, noise, opened, photo, pillow_bytes,
                      pillow_pixels, png_bytes, read_png, segment)

DEPTHS = [(1, 1), (1, 2), (1, 4), *itertools.product((1, 2, 3, 4), (8, 16))]  # channels and bits


def scaled(samples, bits):
    return samples * (255 // ((1 << bits) - 1)) if bits < 8 else samples


def patched(file, marker, offset, data):
    at = file.index(marker) + offset
    return file[:at] + data + file[at + len(data):]


def with_restarts(image):
    """A marker after each row of blocks. Older Pillows cannot write them, so each row is encoded alone."""
    height = 8 if image.mode == "L" else 16
    rows = [pillow_bytes(image.crop((0, top, image.width, top + height)), "JPEG")
            for top in range(0, image.height, height)]
    scan = rows[0].index(b"\xff\xda")
    start = scan + 2 + rows[0][scan + 3]
    head = patched(rows[0][:scan], b"\xff\xc0", 5, struct.pack(">H", image.height))
    data = b"".join(row[start:-2] + bytes([0xff, 0xd0 + number % 8]) for number, row in enumerate(rows))
    interval = segment(0xdd, struct.pack(">H", -(-image.width // height)))
    return head + interval + rows[0][scan:start] + data[:-1] + b"\xd9"


def exif(orientation, order):
    """The tag follows another, as it does from a camera."""
    entries = struct.pack(order + "HHI4sHHIH2x", 0x10f, 2, 4, b"cam\0", 0x112, 3, 1, orientation)
    return (b"II" if order == "<" else b"MM") + struct.pack(order + "HIH", 42, 8, 2) + entries + bytes(4)


class Png(FileTest):
    def test_every_depth_loads_and_saves_exactly(self):
        for (channels, bits), interlaced in itertools.product(DEPTHS, (False, True)):
            with self.subTest(channels=channels, bits=bits, interlaced=interlaced):
                samples = noise(channels, bits)
                file = png_bytes(samples, bits, interlaced)
                assert_array_equal(self.load(file), scaled(samples, bits), strict=True)
                self.recode(file, "out.png")
                saved, saved_bits = read_png("out.png")
                self.assertEqual(saved_bits, bits)
                assert_array_equal(saved, samples)

    def test_interlaced_pictures_too_small_for_some_passes(self):
        for height, width in (1, 1), (1, 9), (9, 1), (2, 3):
            samples = noise(3, 16, height, width)
            assert_array_equal(self.load(png_bytes(samples, 16, interlaced=True)), samples)

    def test_palettes(self):
        for bits, transparent in itertools.product((1, 2, 4, 8), (False, True)):
            colours = noise(4, height=1, width=1 << bits, seed=2)[0]
            listed = len(colours) // 2  # the rest are opaque
            colours[listed:, 3] = 255
            chunks = chunk(b"PLTE", colours[:, :3].tobytes())
            if transparent:
                chunks += chunk(b"tRNS", colours[:listed, 3].tobytes())
            indices = noise(1, bits)
            loaded = self.load(png_bytes(indices, bits, bits == 2, PALETTE, chunks))
            assert_array_equal(loaded, colours[indices[..., 0], :3 + transparent])

    def test_a_colour_key_becomes_alpha(self):
        for channels, bits in (1, 1), (1, 4), (1, 8), (1, 16), (3, 8), (3, 16):
            samples = noise(channels, bits)
            key = samples[3, 4]
            samples[5, 6] = key ^ 1
            alpha = (samples != key).any(axis=2) * (65535 if bits == 16 else 255)
            loaded = self.load(png_bytes(samples, bits, before=chunk(b"tRNS", key.astype(">u2").tobytes())))
            assert_array_equal(loaded, np.dstack([scaled(samples, bits), alpha]))

    def test_gamma_and_chromaticities_are_passed_on_and_not_applied(self):
        tags = {b"gAMA": struct.pack(">I", 100000),
                b"cHRM": struct.pack(">8I", 31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000)}
        self.recode(png_bytes(noise(3), before=b"".join(itertools.starmap(chunk, tags.items()))), "out.png")
        assert_array_equal(read_png("out.png")[0], noise(3))
        self.assertLessEqual(tags.items(), chunks_of(Path("out.png").read_bytes()).items())

    def test_what_does_not_touch_the_pixels_is_passed_over(self):
        extras = [chunk(b"iCCP", b"faulty\0\0" + zlib.compress(bytes(200))), chunk(b"gAMA", bytes(4)),
                  chunk(b"zTXt", b"bomb\0\0" + zlib.compress(bytes(20 << 20))), chunk(b"prVt", bytes(9 << 20)),
                  chunk(b"eXIf", b"MM\0*\xff\xff\xff\xff"), chunk(b"acTL", struct.pack(">II", 1, 0))]
        for extra in extras:
            assert_array_equal(self.load(png_bytes(noise(3), before=extra) + b"trailing bytes"), noise(3))

    def test_a_picture_wider_than_libpng_allows_by_default(self):
        samples = np.tile(noise(1, height=1, width=1001), (1, 1000, 1))
        self.recode(png_bytes(samples), "out.png")
        assert_array_equal(pillow_pixels(Image.open("out.png")), samples)

    def test_damage_is_refused(self):
        file = png_bytes(noise(3), before=chunk(b"tRNS", bytes(6)))
        for length in range(1, len(file) - 12, 23):
            self.assert_refused(file[:length], "truncated PNG")
        for name in b"IHDR", b"tRNS", b"IDAT":
            self.assert_refused(patched(file, name, 7, b"\x55"), "OCLET_ERROR_INVALID", "damaged PNG")
        self.assert_refused(header(13, 12, 8, 2) + file[file.index(b"IDAT") - 4:], "Not enough image data")
        self.assert_refused(file.replace(b"\r\n", b"\n"), "ASCII conversion")

    def test_damage_that_leaves_every_pixel_is_passed_over(self):
        file = png_bytes(noise(3), before=chunk(b"tEXt", b"Title\0edited by hand"))
        for each in file[:-12], file[:-3], file[:-4] + bytes(4), file.replace(b"hand", b"HAND"):
            assert_array_equal(self.load(each), noise(3))
        self.assert_refused(file[:-13], "truncated PNG")
        self.assert_refused(patched(png_bytes(noise(3), before=chunk(b"gAMA", b"\0\1\0\0")), b"gAMA", 5, b"\2"), "CRC")
        self.assert_refused(png_bytes(noise(3), before=chunk(b"CgBI", bytes(4))), "CgBI")

    def test_a_palette_that_is_too_short_is_refused(self):
        colours = chunk(b"PLTE", bytes(9))
        self.assert_refused(png_bytes(noise(1, 2), 2, False, PALETTE, colours), "not in the palette")
        assert_array_equal(self.load(png_bytes(noise(4), before=chunk(b"tRNS", bytes(6)))), noise(4))

    def test_alphas_past_the_end_of_the_palette_are_passed_over(self):
        colours, indices = noise(4, height=1, width=4, seed=2)[0], noise(1, 2)
        for spare in 1, 253, 5000:
            chunks = chunk(b"PLTE", colours[:, :3].tobytes()) + chunk(b"tRNS", colours[:, 3].tobytes() + bytes(spare))
            file = png_bytes(indices, 2, False, PALETTE, chunks)
            assert_array_equal(self.load(file), colours[indices[..., 0]])
            self.assert_refused(patched(file, b"tRNS", 8, b"\1"), "CRC")

    def test_bombs_are_refused_from_the_header(self):
        for width, height in (16385, 16384), (2 ** 31 - 1, 2 ** 31 - 1), (2 ** 31 - 1, 1):
            self.assert_refused(header(width, height, 16, 6) + chunk(b"IDAT", b""), f"{width} x {height}", "268435456")
        self.assert_refused(header(1 << 28, 1, 16, 6) + chunk(b"IDAT", b""), "wide, more than the limit of 4194304")


class Jpeg(FileTest):
    def test_every_kind_loads_as_in_pillow(self):
        kinds = itertools.product(("L", "RGB", "CMYK"), (False, True), (0, 1, 2))
        for mode, progressive, subsampling in kinds:
            with self.subTest(mode=mode, progressive=progressive, subsampling=subsampling):
                file = pillow_bytes(photo(mode), "JPEG", progressive=progressive, subsampling=subsampling)
                expected = opened(file).convert("L" if mode == "L" else "RGB")
                assert_array_equal(self.load(file), pillow_pixels(expected))

    def test_ycck(self):
        file = patched(pillow_bytes(photo("CMYK"), "JPEG"), b"Adobe", 11, b"\2")
        assert_array_equal(self.load(file), pillow_pixels(opened(file).convert("RGB")))

    def test_padding_with_zeros(self):
        for progressive, count in itertools.product((False, True), (3, 20, 9000)):
            file = pillow_bytes(photo(), "JPEG", progressive=progressive)
            assert_array_equal(self.load(file[:-2] + bytes(count) + file[-2:]), pillow_pixels(opened(file)))
            self.assert_refused(file[:-200] + bytes(count), "JPEG")

    def test_spare_bytes_after_a_progressive_picture(self):
        spare = bytes(range(1, 30))
        for mode, quality in itertools.product(("L", "RGB"), (20, 75, 98)):
            file = pillow_bytes(photo(mode), "JPEG", progressive=True, quality=quality)
            assert_array_equal(self.load(file[:-2] + spare + file[-2:]), pillow_pixels(opened(file)))
            self.assert_refused(file[:file.rindex(b"\xff\xc4")] + spare + file[-2:], "damaged JPEG")
        self.assert_refused(file[:-200] + spare + file[-2:], "damaged JPEG")

    def test_spare_bytes_before_restart_markers(self):
        generator = random.Random(1)
        fillers = [lambda: bytes(4), lambda: b"\x55" * 4, lambda: b"\x2a" * 40, lambda: b"\1",
                   lambda: generator.randbytes(generator.randrange(30)).replace(b"\xff", b"")]
        for mode, filler in itertools.product(("L", "RGB"), fillers):
            file = with_restarts(photo(mode, (40, 300)))
            padded = re.sub(rb"\xff[\xd0-\xd7\xd9]", lambda marker: filler() + marker[0], file)
            assert_array_equal(self.load(padded), pillow_pixels(opened(file)))

    def test_pixels_lost_between_restart_markers_are_not_taken_for_spare_bytes(self):
        file = with_restarts(photo(size=(400, 100)))
        first, second, third = (file.index(bytes([0xff, 0xd0 + number])) for number in (1, 2, 3))
        for filler in b"", b"\x55" * 20:
            for damaged in (file[:first] + file[second:], file[:second - 50] + file[second:],
                            file[:second - 50] + bytes(900) + file[second:], file[:second] + file[second + 2:],
                            file[:first + 2] + file[second + 2:third] + file[first + 2:]):
                self.assert_refused(damaged.replace(b"\xff\xd0", filler + b"\xff\xd0"), "damaged JPEG")

    def test_only_the_end_marker_may_be_missing(self):
        for progressive in False, True:
            file = pillow_bytes(photo(), "JPEG", progressive=progressive)
            assert_array_equal(self.load(file[:-2]), pillow_pixels(opened(file)))
            self.assert_refused(file[:-6], "truncated JPEG")

    def test_a_great_many_segments_cost_only_their_bytes(self):
        file = pillow_bytes(photo(), "JPEG")
        assert_array_equal(self.load(file[:2] + segment(0xe1, b"") * 2_000_000 + file[2:]), pillow_pixels(opened(file)))

    def test_harmless_oddities(self):
        file = pillow_bytes(photo(), "JPEG")
        odd = [file + b"a motion photo's video" * 999, file + file, patched(file, b"JFIF", 5, b"\3"),
               file.replace(b"\xff\xdb", b"\0\0\xff\xdb", 1), patched(file, b"\xff\xda", 12, b"\0"),
               file[:2] + segment(0xe2, b"ICC_PROFILE\0\7\2part") + file[2:],
               file[:-2] + segment(0xfe, b"end") + b"xyz\xff\xd9",
               file[:2] + segment(0xee, b"Adobe\0d\0\0\0\0\7") + file[20:]]
        for each in odd:
            assert_array_equal(self.load(each), pillow_pixels(opened(file)))

    def test_damage_is_refused(self):
        for progressive in False, True:
            file = pillow_bytes(photo(), "JPEG", progressive=progressive)
            for length in *range(1, len(file), 97), file.rindex(b"\xff\xda"):
                self.assert_refused(file[:length], "truncated JPEG")
            self.assert_refused(file[:-60] + b"\xff\xd9", "damaged JPEG")
            self.assert_refused(file[:-90] + file[-40:], "damaged JPEG")

    def test_bombs_are_refused(self):
        file = pillow_bytes(photo("L"), "JPEG", progressive=True)
        self.assert_refused(patched(file, b"\xff\xc2", 5, struct.pack(">HH", 65000, 64000)), "64000 x 65000", "limit")
        first = file.index(b"\xff\xda")
        scan = patched(file[first:file.index(b"\xff\xc4", first)], b"\xff\xda", 9, b"\0")
        self.assert_refused(file[:first] + scan * 5000 + b"\xff\xd9", "limit of 100 progressive scans")

    def test_kinds_that_are_not_read(self):
        file = pillow_bytes(photo(), "JPEG")
        self.assert_refused(patched(file, b"\xff\xc0", 4, b"\x0c"), "OCLET_ERROR_UNSUPPORTED", "12-bit")
        self.assert_refused(patched(file, b"\xff\xc0", 1, b"\xc3"), "OCLET_ERROR_UNSUPPORTED", "lossless")

    def test_saving_rounds_16_bits_and_lays_alpha_over_white(self):
        for mode in "L", "LA", "RGB", "RGBA":
            source = photo(mode, (200, 150))
            self.recode(png_bytes(pillow_pixels(source).astype("u2") * 257, 16), "out.JPEG")
            flat = Image.alpha_composite(Image.new("RGBA", source.size, "white"), source.convert("RGBA"))
            saved = Image.open("out.JPEG")
            self.assertEqual((saved.format, saved.mode), ("JPEG", mode.rstrip("A")))
            assert_allclose(pillow_pixels(saved).astype(int), pillow_pixels(flat.convert(saved.mode)), atol=8)


class EitherKind(FileTest):
    def test_exif_orientation_is_applied(self):
        source = photo(size=(131, 70))
        plain = pillow_bytes(source, "JPEG")
        for orientation in range(10):
            tags = exif(orientation, "<>"[orientation % 2])
            xmp = segment(0xe1, b"http://ns.adobe.com/xap/1.0/\0<x/>")
            jpeg = plain[:2] + xmp + segment(0xe1, b"Exif\0\0" + tags) + plain[2:]
            png = png_bytes(pillow_pixels(source), **{"before" if orientation < 6 else "after": chunk(b"eXIf", tags)})
            for file in jpeg, png:
                image = opened(file)
                image.load()
                assert_array_equal(self.load(file), pillow_pixels(ImageOps.exif_transpose(image)))
            doubled = plain[:2] + segment(0xe1, b"Exif\0\0" * 2 + tags) + plain[2:]
            assert_array_equal(self.load(doubled), self.load(jpeg))

    def test_a_colour_profile_is_passed_on(self):
        profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
        for kind, output in itertools.product(("PNG", "JPEG"), ("out.png", "out.jpg")):
            self.recode(pillow_bytes(photo(), kind, icc_profile=profile), output)
            self.assertEqual(opened(Path(output).read_bytes()).info["icc_profile"], profile)
        for unfit in profile[:16] + b"CMYK" + profile[20:], profile[:200]:
            self.recode(pillow_bytes(photo(), "JPEG", icc_profile=unfit), "out.png")
            self.assertNotIn("icc_profile", opened(Path("out.png").read_bytes()).info)

    def test_other_kinds_are_named(self):
        for kind in "GIF", "BMP", "TIFF", "PDF":
            self.assert_refused(pillow_bytes(photo(), kind), "OCLET_ERROR_UNSUPPORTED", f"is a {kind}")
        starts = {b"RIFF\x20\0\0\0WEBPVP8 ": "WebP", b"\0\0\0\x18ftypheic": "HEIC", b"\0\0\0\x1cftypavif": "AVIF",
                  b"<!DOCTYPE html>": "web page", b"": "is empty", b"hello": "neither", b"\xff\xfeh\0i\0": "neither"}
        for start, name in starts.items():
            self.assert_refused(start, name)

    def test_a_pipe(self):
        result = subprocess.run([RECODE, "/dev/stdin", "out.png"], input=png_bytes(noise(4)), timeout=60)
        self.assertEqual(result.returncode, 0)
        assert_array_equal(read_png("out.png")[0], noise(4))


if __name__ == "__main__":
    unittest.main()
