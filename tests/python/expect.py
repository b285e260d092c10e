import numpy as np


def same(found, expected):
    """In shape, type and every element."""
    np.testing.assert_array_equal(np.asarray(found), expected, strict=True)


def close(found, expected, tolerance=1e-5):
    found = np.asarray(found)
    assert (found.shape, found.dtype) == (expected.shape, expected.dtype)
    np.testing.assert_allclose(found, expected, rtol=tolerance, atol=tolerance)
