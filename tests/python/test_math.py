import numpy as np
import pytest
from expect import close

import oclet


def numbers(rng, shape, dtype="f4"):
    real = rng.standard_normal(shape)
    return (real + 1j * rng.standard_normal(shape) if np.dtype(dtype).kind == "c" else real).astype(dtype)


@pytest.mark.parametrize("a, b", [((3, 4), (4, 5)), ((3, 4), (4,)), ((4,), (4, 5)), ((2, 3, 4), (4, 5)),
                                  ((4,), (2, 4, 5)), ((2, 1, 3, 4), (6, 4, 5)), ((1, 1, 3, 4), (4, 5)),
                                  ((0, 3, 4), (4, 5)), ((3, 0), (0, 5))])
def test_products_have_numpys_shapes(ctx, rng, a, b):
    a, b = numbers(rng, a), numbers(rng, b)
    close(ctx.matmul(a, b), a @ b)


def test_a_product_of_views_with_factors(ctx, rng):
    a, c = numbers(rng, (4, 6)), numbers(rng, (3, 6))
    x, out = ctx.buffer(a), ctx.buffer(c)
    ctx.matmul(x[:, :3].T, x[::-1, 3:], alpha=2, beta=-1, out=out[:, ::2])
    c[:, ::2] = 2 * a[:, :3].T @ a[::-1, 3:] - c[:, ::2]
    close(out, c)


def test_products_of_other_types(ctx, rng):
    z, h = numbers(rng, (3, 3), "c8"), numbers(rng, (3, 3), "f2")
    close(ctx.matmul(z, z), z @ z)
    close(ctx.matmul(h, h, dtype="f4"), h.astype("f4") @ h.astype("f4"))


def test_complex_transforms(ctx, rng):
    z = numbers(rng, (8, 3, 4), "c8")
    close(ctx.fft(z), np.fft.fft(z).astype("c8"))
    close(ctx.ifft(z, axis=(2, 0)), np.fft.ifftn(z, axes=(2, 0)).astype("c8"))


def test_real_transforms(ctx, rng):
    x = numbers(rng, (9, 2))
    spectrum = ctx.rfft(x, axis=0)
    close(spectrum, np.fft.rfft(x, axis=0).astype("c8"))
    close(ctx.irfft(spectrum, axis=0, length=9), x)
    close(ctx.irfft(spectrum, axis=0), np.fft.irfft(spectrum, axis=0).astype("f4"))


@pytest.mark.parametrize("mistake, error, words", [
    ("ctx.matmul(x, x)", oclet.Error, "3 x 4"),
    ("ctx.matmul(x, x.T, out=ctx.empty(9, 'f4'))", ValueError, r"the result has \(3, 3\)"),
    ("ctx.matmul(x, x.T, beta=1)", TypeError, "out"),
    ("ctx.matmul(np.ones((2, 3, 1, 1)), np.ones((3, 2, 1, 1)))", ValueError, "broadcast"),
    ("ctx.fft(x)", TypeError, "complex64 or complex128, not float32"),
    ("ctx.rfft(x, axis=2)", ValueError, "axis is 2"),
    ("ctx.rfft(x.reshape(3, 2, 2, 1), axis=(0, 1, 2, 3))", ValueError, "at most 3"),
    ("ctx.irfft(x.view('c8'), length=9)", oclet.Error, "oclet_fft"),
])
def test_mistakes(ctx, mistake, error, words):
    with pytest.raises(error, match=words):
        exec(mistake, globals(), {"ctx": ctx, "x": ctx.zeros((3, 4), "f4")})
