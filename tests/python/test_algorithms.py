"""Each new text or type costs a build, so these cover the binding's own choices, and leave the rest to the C tests."""
import numpy as np
import pytest
from expect import close, same

import oclet

STAR = np.dtype([("mass", "f4"), ("id", "i4")])


@pytest.fixture
def floats(rng):
    return rng.standard_normal((4, 5, 6), "f4")


@pytest.fixture
def ints(rng):
    return rng.integers(0, 9, 200, dtype="i4")


def test_evaluate_broadcasts_and_keeps_floats(ctx, floats):
    bias = floats[0, 0]
    close(ctx.evaluate("a * x + b", a=0.1, x=ctx.buffer(floats), b=bias), 0.1 * floats + bias)


def test_a_python_float_is_exact_among_doubles_and_integers(ctx, ints):
    same(ctx.evaluate("a * x", a=0.1, x=ints), 0.1 * ints)
    same(ctx.evaluate("a * x", a=0.1, x=ints.astype("f8")), 0.1 * ints)


def test_several_outputs_in_place(ctx, floats):
    x, y = ctx.buffer(floats), ctx.buffer(2 * floats)
    assert ctx.evaluate(("y", "x"), out=(x, y), x=x, y=y) == (x, y)
    same(x, 2 * floats)
    same(y, floats)


def test_indices_tables_and_a_preamble(ctx, floats):
    found = ctx.evaluate("FLIPPED", shape=(6, 5), t=oclet.Table(floats[0]), preamble="#define FLIPPED t(i1, i0)")
    same(found, floats[0].T)


def test_a_fault_on_the_device_is_raised_by_the_read(ctx):
    found = ctx.evaluate("t(k)", k=np.int32([0, 7]), t=oclet.Table(np.int32([1, 2])), dtype="i4")
    with pytest.raises(oclet.Error, match="item 1 reads the table t at index 7"):
        np.asarray(found)


def test_complex_numbers_stay_complex(ctx, floats):
    z = floats.view("c8")
    same(ctx.evaluate("z + w", z=z, w=1 + 2j), z + np.complex64(1 + 2j))


def test_structs_need_no_declaration(ctx):
    stars = np.array([(2, 1), (0.1, 2), (3, 3)], STAR)
    same(ctx.select(stars, "x.mass > least", least=0.1), stars[[0, 2]])
    with pytest.raises(oclet.Error, match="preamble:2"):
        ctx.evaluate("x.id", x=stars, preamble="#define A\nnonsense here;")


@pytest.mark.parametrize("axis", [None, 0, (0, -1), (0, 1, 2)])
@pytest.mark.parametrize("keepdims", [False, True])
def test_reduce_along_axes(ctx, floats, axis, keepdims):
    found, expected = ctx.reduce(floats, axis=axis, keepdims=keepdims), floats.sum(axis, keepdims=keepdims)
    close(found, expected)
    assert isinstance(found, oclet.Buffer) == (expected.ndim > 0)


def test_reduce_gives_numpys_types(ctx, floats):
    same(ctx.reduce(np.full(1000, 200, "u1")), np.uint64(200_000))
    same(ctx.reduce(floats, "argmax"), floats.argmax())
    same(ctx.reduce(floats, expression="x > limit", limit=0.5), (floats > 0.5).sum())


def test_reduce_into_a_buffer(ctx, floats):
    floats[1, 2, 3] = np.nan
    out = ctx.zeros(3, "f4")
    ctx.reduce(floats, "min", skip_nan=True, out=out[1:2])
    same(out, np.float32([0, np.nanmin(floats), 0]))


def test_segments(ctx, ints):
    starts = np.int32([0, 3, 50, 200])
    same(ctx.reduce(ints, starts=starts), np.add.reduceat(ints, starts[:-1], dtype="i8"))
    keys, sums = ctx.reduce_by_key(np.sort(ints), ints, expression="x + key", dtype="i4")
    same(keys, np.unique(ints))
    same(sums, np.bincount(np.sort(ints), ints + np.sort(ints)).astype("i4"))


def test_scan(ctx, ints):
    rows = ints.reshape(10, 20)
    same(ctx.scan(rows, axis=0, inclusive=True), rows.cumsum(0))
    same(ctx.scan(np.int32([1, 2, 4, 8]), keys=np.int32([5, 5, 5, 6]), combine="a | b", identity="0"),
         np.int32([0, 1, 3, 0]))


def test_select(ctx, ints):
    same(ctx.select(ints, "x > n", n=4), ints[ints > 4])
    same(ctx.select(ints, "x > n", n=9), ints[:0])
    same(ctx.select(ints, "x > n", n=4, expression="i"), np.flatnonzero(ints > 4))
    with pytest.raises(ValueError, match=f"{(ints > 4).sum()} results, but out has room for 2"):
        ctx.select(ints, "x > n", n=4, out=ctx.empty(2, "i4"))
    count = ctx.zeros(1, "i4")
    assert ctx.select(ints, "x > n", n=4, count=count).shape == ints.shape
    assert count[0] == (ints > 4).sum()


def test_sort(ctx, ints):
    rows = ints.reshape(10, 20)
    keys, values = ctx.buffer(rows), ctx.buffer(-rows)
    assert ctx.sort(keys, values) is None
    same(keys, np.sort(rows))
    same(values, -np.sort(rows))
    ctx.sort(keys, values, axis=None, descending=True)
    same(keys, np.sort(ints)[::-1].reshape(10, 20))


def test_argsort(ctx, ints):
    rows = ints.reshape(10, 20)
    same(ctx.argsort(rows, axis=0), rows.argsort(0, kind="stable"))
    same(ctx.argsort(rows, axis=None), rows.argsort(None, kind="stable"))


def test_sort_by_other_orders(ctx, ints):
    keys = ctx.buffer(ints)
    ctx.sort(keys, less="a % n < b % n", n=3, starts=np.int32([0, 50, 200]))
    same(keys, np.int32([*sorted(ints[:50], key=lambda x: x % 3), *sorted(ints[50:], key=lambda x: x % 3)]))


@pytest.mark.parametrize("options", [{}, {"axis": 0}, {"axis": None}])
def test_top(ctx, floats, options):
    axis = options.get("axis", -1)
    best, which = ctx.top(floats, 3, **options)
    same(best, -np.sort(-floats, axis).take(range(3), axis))
    same(which, np.argsort(-floats, axis).take(range(3), axis))


def test_search(ctx, ints):
    edges = np.int32([2, 4, 4, 7])
    same(ctx.search(edges, ints, right=True), np.searchsorted(edges, ints, "right"))


def test_histogram(ctx, ints, floats):
    same(ctx.histogram(ints, 9), np.bincount(ints))
    close(ctx.histogram(floats, 5, (-1, 1), weights=floats), np.histogram(floats, 5, (-1, 1), weights=floats)[0])


def test_scatter(ctx, ints):
    expected = np.zeros(9, "i4")
    np.add.at(expected, ints, ints)
    same(ctx.scatter(ints, ints, ctx.zeros(9, "i4"), "sum"), expected)


def test_bools_are_stored_as_0_or_1(ctx):
    def same_bytes(found, expected):
        assert found.dtype == bool
        same(found.view("u1"), expected.view("u1"))

    x = np.float32([0, 0.5, 2, 256, np.nan, 0])
    flags = x.astype(bool)
    same_bytes(ctx.evaluate("x // a comment", x=x, dtype=bool), flags)
    same_bytes(ctx.select(x, "i > 1", dtype=bool), flags[2:])
    same_bytes(ctx.scatter(x, np.arange(6)[::-1], ctx.zeros(6, bool)), flags[::-1])
    same_bytes(ctx.scan(x, dtype=bool, inclusive=True), np.cumsum(x, dtype=bool))
    same_bytes(ctx.reduce(flags[:0], "min", keepdims=True), flags[:0].all(keepdims=True))
    same_bytes(ctx.reduce(flags.reshape(3, 2), "min", axis=1), flags.reshape(3, 2).min(axis=1))
    assert set(ctx.random(64, bool, seed=1).view("u1").read()) == {0, 1}


def test_a_real_number_becomes_the_real_part(ctx, floats):
    same(ctx.evaluate("x", x=floats, dtype="c8"), floats.astype("c8"))
    same(ctx.evaluate("i1", out=ctx.empty((2, 3), "c16")), np.complex128([[0, 1, 2]] * 2))
    same(ctx.select(floats, "x > 0", dtype="c8"), floats[floats > 0].astype("c8"))


def test_a_field_of_halves_is_not_taken_for_an_integer(ctx):
    x = np.array([(1, 1.5), (2, -3)], [("id", "i2"), ("weight", "f2")])
    with pytest.raises(oclet.Error, match="2 \\* x.weight"):
        ctx.evaluate("2 * x.weight", x=x, dtype="f4")
    same(ctx.evaluate("vload_half(0, (const half *)&x.weight)", x=x, dtype="f4"), x["weight"].astype("f4"))


@pytest.mark.parametrize("edge", [0, 4])
def test_a_histogram_over_one_value(ctx, ints, edge):
    same(ctx.histogram(ints, 3, (edge, edge)), np.histogram(ints, 3, (edge, edge))[0])


def test_random(ctx):
    # The first answer in the generator's published tests, for a key and a counter of 0.
    same(ctx.random(4, "u4", seed=0), np.uint32([0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8]))
    same(ctx.random(2, "u4", seed=1, stream=2, offset=3), ctx.random(5, "u4", seed=1, stream=2).read()[3:])
    assert set(ctx.random(500, seed=1, below=6).read()) == set(range(6))
    uniform, normal = ctx.random(5000, seed=1, between=(2, 3)).read(), ctx.random(5000, seed=1, normal=(5, 2)).read()
    assert uniform.dtype == "f4" and 2 <= uniform.min() < 2.01 and 2.99 < uniform.max() < 3
    assert (normal.mean(), normal.std()) == pytest.approx((5, 2), abs=0.1)


@pytest.mark.parametrize("numpys, expression", [
    ("x ** 2 + np.maximum(x, 0) ** abs(x)", "x * x + pow(fmax(x, 0), fabs(x))"),
    ("np.where((x > 0) & (x < 1), x, 0) * 0.5", "(x > 0 && x < 1 ? x : 0) * 0.5f"),
    ("x.astype('f8') * 0.5", "x * 0.5"),
])
def test_the_manuals_translations_from_numpy(ctx, rng, numpys, expression):
    x = rng.standard_normal(100, "f4")
    close(ctx.evaluate(expression, x=x), eval(numpys))


@pytest.mark.parametrize("mistake, error, words", [
    ("ctx.reduce(x, axes=1)", TypeError, "no parameter 'axes'"),
    ("ctx.reduce(x, axis=2)", ValueError, "axis is 2"),
    ("ctx.reduce(x, axis=())", ValueError, "axis"),
    ("ctx.reduce(x, 'mean')", ValueError, "op is 'mean'"),
    ("ctx.reduce(x, dtype='i4')", oclet.Error, "fractions"),
    ("ctx.reduce(x.view('c8'), 'product')", TypeError, "complex"),
    ("ctx.reduce(x.view('c8'), 'product', expression='x', dtype='c8')", TypeError, "complex"),
    ("ctx.reduce(x, dtype=bool, skip_nan=True)", TypeError, "skip_nan"),
    ("ctx.random(3, bool, seed=1, below=5)", TypeError, "bools"),
    ("ctx.reduce(x, out=x[0])", ValueError, "one result"),
    ("ctx.reduce(None)", TypeError, "Python objects"),
    ("ctx.reduce_by_key(None, x)", TypeError, "Python objects"),
    ("ctx.scan(x, out=x, dtype='f4')", TypeError, "either out or dtype"),
    ("ctx.scan(x, out=np.empty((3, 4)))", TypeError, "out must be a Buffer"),
    ("ctx.evaluate('x + y', x=x, y=np.ones(3))", oclet.Error, r"y has the shape \(3\).*\(3, 4\)"),
    ("ctx.evaluate('x + y', x=x, y=np.ones(12, 'f4'), out=x)", oclet.Error, "broadcast"),
    ("ctx.evaluate('x + y', x=x)", oclet.Error, r"(?s)^evaluate\(\): .*undeclared identifier 'y'"),
    ("ctx.reduce(x, expression='x', x=x)", oclet.Error, r'^reduce\(\): the input name "x" is taken'),
    ("ctx.evaluate('x', x='one', out=x)", TypeError, "x must be a number"),
    ("ctx.evaluate('1')", TypeError, "shape or out"),
    ("ctx.evaluate('1', out=x, shape=3)", TypeError, "either out or shape"),
    ("ctx.evaluate(1, out=x)", TypeError, "must be a str"),
    ("ctx.evaluate(('1', '2'), out=x)", TypeError, "tuple"),
    ("ctx.evaluate(('1', '2'), out=(x, None))", TypeError, "a Buffer"),
    ("ctx.evaluate(('1',) * 9, shape=1)", ValueError, "1 to 8"),
    ("ctx.sort(np.ones(3))", TypeError, "keys must be a Buffer"),
    ("ctx.top(x, 5)", oclet.Error, "5"),
    ("ctx.histogram(x, np.linspace(0, 1, 5))", TypeError, "for uneven bins"),
    ("ctx.histogram(x)", TypeError, "bins or out"),
    ("ctx.histogram([0, 0], 2, weights=[1, 1], dtype=bool)", TypeError, "bools"),
    ("ctx.random(3)", TypeError, "seed"),
    ("ctx.random(3, seed=-1)", ValueError, "seed is -1"),
    ("ctx.random(3, seed=1, below=2, normal=(0, 1))", TypeError, "only one"),
])
def test_mistakes(ctx, mistake, error, words):
    x = ctx.zeros((3, 4), "f4")
    with pytest.raises(error, match=words):
        exec(mistake, globals(), locals())
    same(x, np.zeros((3, 4), "f4"))
