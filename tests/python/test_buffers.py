import os

import numpy as np
import pytest
from expect import same

import oclet

PARTICLE = np.dtype([("place", "f4", (2,)), ("mass", "f4"), ("id", "i4")])


@pytest.mark.parametrize("dtype", ["?", "i1", "u2", "i4", "u8", "f2", "f4", "f8", "c8", "c16", "S3", "M8[s]"])
def test_any_layout_comes_back(ctx, dtype):
    array = np.arange(24).reshape(2, 3, 4).astype(dtype)
    swapped = array.astype(array.dtype.newbyteorder())
    for given in array, np.asfortranarray(array), array[::-1, 1:, ::2], swapped, np.broadcast_to(array[0], (2, 3, 4)):
        x = ctx.buffer(given)
        assert (x.shape, x.ndim, x.size, x.nbytes) == (given.shape, 3, given.size, given.nbytes)
        same(x, given.astype(array.dtype))


def test_other_sources(ctx):
    same(ctx.buffer([1, 2], "f4"), np.float32([1, 2]))
    same(ctx.buffer(memoryview(b"ab")), np.uint8([97, 98]))
    same(ctx.buffer(np.float32(3)), np.float32([3]))
    same(ctx.buffer(np.frombuffer(bytes(range(9)), "u4", 2, offset=1)), np.frombuffer(bytes(range(1, 9)), "u4"))
    same(ctx.buffer(np.empty((3, 0), "i2")), np.empty((3, 0), "i2"))
    same(ctx.zeros((2, 3), "u2"), np.zeros((2, 3), "u2"))
    same(np.asarray(ctx.buffer([1, 2]), "f4"), np.float32([1, 2]))


def test_a_buffer_of_a_buffer_is_that_of_its_array(ctx):
    array = np.arange(24, dtype="f4").reshape(6, 4)
    x = ctx.buffer(array)
    for given in x, x.T[::-1], x[:0], x.view("4f4"), x.view(PARTICLE):
        for on, dtype in (ctx, None), (ctx.queue(), given.dtype), (oclet.Context(), None):
            copy, expected = on.buffer(given, dtype, label="copy"), ctx.buffer(given.read(), dtype)
            assert (copy.shape, copy.dtype, copy.queue, copy.label) == (expected.shape, expected.dtype, on, "copy")
            same(copy, given.read())
    ctx.buffer(x).write(0)
    same(ctx.buffer(x, "i2"), array.astype("i2"))


def test_a_buffer_of_a_buffer_stays_on_the_device(run_script):
    printed = run_script("""
        import os, oclet
        os.dup2(1, 2)
        ctx = oclet.Context()
        ctx.buffer(ctx.zeros(5, "f4")).queue.finish()
        """, env={**os.environ, "OCLET_LOG": "debug"})
    assert "clEnqueueCopyBuffer" in printed and "clEnqueueReadBuffer" not in printed


@pytest.mark.parametrize("shape", [(), (1,), (4,), (3, 1), (1, 1, 3, 4), (-1, 1, 1), (-1, 1, 4), (1, -1, 3, 4)])
@pytest.mark.parametrize("rows", [1, 5, 6007])
def test_data_is_broadcast(ctx, rng, shape, rows):
    data, expected = rng.random([rows if size < 0 else size for size in shape], "f4"), np.empty((rows, 3, 4), "f4")
    expected[...] = data
    for x in ctx.zeros((rows, 3, 4), "f4"), ctx.zeros((rows, 3), "4f4"), ctx.zeros((4, 3, rows), "f4").T:
        x.write(data)
        same(x, expected)
        x[:0] = expected[0]
        same(x, expected)


def test_structs_of_either_byte_order(ctx):
    particles = np.array([((1, 2), 3, 4), ((5, 6), 7, 8)], PARTICLE)
    x = ctx.buffer(particles.astype(PARTICLE.newbyteorder()))
    same(x, particles)
    assert x[1] == particles[1]
    same(x[::-1]["mass"], particles[::-1]["mass"])
    same(x["place"], particles["place"])
    x["id"] = 9
    particles["id"] = 9
    same(x, particles)


def random_key(rng, shape):
    def bound(size):
        return None if rng.random() < 0.4 else int(rng.integers(-size - 1, size + 2))

    key = [int(rng.integers(-size, size)) if size and rng.random() < 0.25
           else slice(bound(size), bound(size), int(rng.choice([-3, -1, 1, 1, 2]))) for size in shape]
    if rng.random() < 0.3:
        first = rng.integers(len(key) + 1)
        key[first:first + rng.integers(3)] = [...]
    if rng.random() < 0.3:
        key.insert(rng.integers(len(key) + 1), None)
    return tuple(key)


def test_views_of_views_are_numpys(ctx, rng):
    whole = np.arange(7 * 6 * 5 * 4, dtype="i4").reshape(7, 6, 5, 4)
    device = ctx.buffer(whole)
    for _ in range(300):
        array, x = whole, device
        for _ in range(3):
            order = [int(axis) for axis in rng.permutation(array.ndim)]
            key = random_key(rng, np.transpose(array, order).shape)
            array, x = array.transpose(order)[key], x.transpose(order)[key]
            same(x, array)
            if array.ndim == 0:
                break


def test_assignment_is_numpys(ctx, rng):
    array = np.zeros((5, 6, 4), "i4")
    x = ctx.buffer(array)
    for turn in range(90):
        key = random_key(rng, array.shape)
        shape = np.shape(array[key])
        data = rng.integers(99, size=shape[rng.integers(len(shape) + 1):], dtype="i4")
        array[key] = data
        x[key] = ctx.buffer(data) if turn % 3 == 0 else data
        same(x, array)
    x[1:] = x[:-1]
    same(x[1:], array[:-1])


def test_reshapes_and_other_types(ctx):
    array = np.arange(24, dtype="f4").reshape(6, 4)
    x = ctx.buffer(array)
    same(x.reshape(2, -1, 3), array.reshape(2, -1, 3))
    same(x.T.copy().reshape((-1,)), array.T.ravel())
    same(x[0].broadcast_to((3, 4)), np.broadcast_to(array[0], (3, 4)))
    same(x.view("c8"), array.view("c8"))
    same(x[::2].view("u2"), array[::2].view("u2"))
    assert x[::-2, 1:].strides == array[::-2, 1:].strides
    vectors = x.view("4f4")
    assert vectors.shape == ctx.buffer(array, "4f4").shape == (6,)
    same(vectors[2], array[2])
    same(vectors.view("f4"), array)


def test_read_and_write_on_another_queue(ctx, rng):
    array, out, other = rng.random(100_000), np.empty(100_000), ctx.queue()
    x = ctx.empty(array.shape, "f8")
    x.write(array, queue=other)
    assert x.read(out) is out
    same(out, array)


def test_a_loop_runs_along_the_first_axis(ctx):
    array = np.arange(24, dtype="i4").reshape(4, 3, 2)
    x = ctx.buffer(array)
    first, second = x.T
    same(second, array.T[1])
    first[...] = -1
    array.T[0] = -1
    assert [[list(row) for row in plane] for plane in x[::-1]] == array[::-1].tolist()
    assert list(x[:0]) == list(x[0, 0, :0]) == []


def test_repr(ctx):
    x = ctx.zeros((3, 4), "f4", label="heights")
    assert repr(x.T) == f"<oclet.Buffer 'heights' (4, 3) of float32, strided, on {ctx.device.name}>"


def test_an_assignment_drops_leading_axes_of_one(ctx):
    rows = np.arange(6, dtype="i4").reshape(2, 3)
    x = ctx.zeros((2, 3), "i4")
    x[0], x[1] = rows[None, :1], ctx.buffer(rows)[1:]
    same(x, rows)


@pytest.mark.parametrize("mistake, error, words", [
    ("x[3]", IndexError, "index 3 is out of bounds for axis 0"),
    ("x[0, 0, 0]", IndexError, "too many"),
    ("x[..., ...]", IndexError, "too many"),
    ("x[(None,) * 7]", IndexError, "at most 8"),
    ("x[[0, 1]]", TypeError, "Table"),
    ("x[np.ones(3, bool)]", TypeError, "select"),
    ("x[True]", TypeError, "not bool"),
    ("x[::0]", ValueError, "zero"),
    ("x['mass']", ValueError, "no field 'mass'"),
    ("del x[0]", TypeError, "deleted"),
    ("bool(x)", TypeError, "neither true nor false"),
    ("ctx.reduce(x == 0)", TypeError, "no operators"),
    ("x != x.copy()", TypeError, "no operators"),
    ("{x: 1}[x.T]", KeyError, "Buffer"),
    ("x.reshape(5, -1)", oclet.Error, "number of elements"),
    ("x.reshape(-1, -1)", oclet.Error, "negative"),
    ("x.T.reshape(12)", oclet.Error, "not contiguous"),
    ("x.transpose(0, 0)", ValueError, "distinct axes"),
    ("x[:, :3].view('f8')", ValueError, "whole number"),
    ("x[...] = np.ones(3)", ValueError, r"\(3,\) does not broadcast to \(3, 4\)"),
    ("x[...] = np.ones((2, 3, 4))", ValueError, "broadcast"),
    ("x[...] = []", ValueError, "broadcast"),
    ("x[...] = ctx.zeros(4, 'i4')", TypeError, "does not convert int32 to float32"),
    ("x[0].broadcast_to((3, 4)).write(1)", oclet.Error, "overlap|share"),
    ("x.read(np.empty((3, 4)))", TypeError, "array of float32, not float64"),
    ("x.read(np.empty((4, 3), 'f4').T)", ValueError, "contiguous"),
    ("x.read(np.frombuffer(bytes(48), 'f4').reshape(3, 4))", ValueError, "read-only"),
    ("x.read(queue=1)", TypeError, "a Queue"),
    ("x.read(queue=oclet.Context())", oclet.Error, "another context"),
    ("x.__array__(copy=False)", ValueError, "copy"),
    ("ctx.buffer([None])", TypeError, "Python objects"),
    ("ctx.buffer(np.ones((2, 3)), '4f4')", ValueError, r"end with \(4,\)"),
    ("ctx.zeros(-1, 'f4')", ValueError, "negative"),
    ("ctx.zeros((1,) * 9, 'f4')", ValueError, "from 1 to 8"),
    ("ctx.zeros(2.0, 'f4')", TypeError, "integer"),
    ("ctx.zeros(2, None)", TypeError, "dtype"),
    ("ctx.empty(2 ** 50, 'f4')", oclet.Error, "at most"),
    ("oclet.Buffer()", TypeError, "cannot create"),
])
def test_mistakes(ctx, mistake, error, words):
    x = ctx.zeros((3, 4), "f4")
    with pytest.raises(error, match=words):
        exec(mistake, globals(), locals())
    same(x, np.zeros((3, 4), "f4"))
