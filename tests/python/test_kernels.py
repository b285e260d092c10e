import pathlib
import pickle

import numpy as np
import pytest
from expect import same

import oclet

SOURCE = """
typedef struct { float2 place; float mass; int id; } particle;
kernel void scale(global float *x, float a) { x[get_global_id(0)] *= a; }
kernel void store(global float *out, char a, ulong b, float2 c, int3 d, float e, global int *none) {
    float all[] = {a, b >> 60, c.x, c.y, d.x, d.y, d.z, e, !none};
    for (int i = 0; i < 9; i++) out[i] = all[i];
}
kernel void places(global int *out, local int *mirror) {
    mirror[get_local_id(0)] = get_global_id(0) + 100 * get_global_id(1);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(1) * 8 + get_global_id(0)] = mirror[get_local_size(0) - 1 - get_local_id(0)];
}
kernel void merge(global particle *all, particle other) { all[get_global_id(0)].mass += other.mass * other.id; }
kernel void save(global int *x, %s) { *x = a0 + a19; }
""" % ", ".join(f"int a{i}" for i in range(20))
PARTICLE = np.dtype([("place", "f4", (2,)), ("mass", "f4"), ("id", "i4")])


@pytest.fixture(scope="module")
def program(ctx):
    return ctx.build(SOURCE, options="-Werror")


def test_numbers_convert_to_the_parameters(ctx, program):
    out = ctx.zeros(9, "f4")
    program.store(1, out, -3, 2 ** 64 - 1, 1 + 2j, (4, 5, 6), 7, None)
    same(out, np.float32([-3, 15, 1, 2, 4, 5, 6, 7, 1]))
    program.store(1, out, np.bool_(1), np.uint64(2 ** 63), np.float32([3, 4]), [7, 8, 9], np.float16(0.5),
                  ctx.zeros(1, "i4"))
    same(out, np.float32([1, 8, 3, 4, 7, 8, 9, 0.5, 0]))


def test_ranges_and_local_memory(ctx, program):
    out = ctx.zeros((3, 8), "i4")
    program["places"]((7, 2), out, oclet.Local(4), local=(4, 1), offset=(0, 1), round_up=True)
    expected = np.int32([3, 2, 1, 0, 7, 6, 5, 4]) + np.int32([[0], [100], [200]])
    expected[0] = 0
    same(out, expected)


def test_a_kernel_wins_over_a_method_and_takes_many_arguments(ctx, program):
    x = ctx.zeros(1, "i4")
    program.save(1, x, *range(1, 21))
    assert x[0] == 21


def test_structs(ctx, program):
    particles = np.array([((1, 2), 3, 4), ((5, 6), 7, 8)], PARTICLE)
    x = ctx.buffer(particles)
    program.merge(2, x, particles[1])
    particles["mass"] += 56
    same(x, particles)


@pytest.mark.parametrize("fields, words", [
    ([("place", "f4", (2,)), ("id", "i4"), ("mass", "f4")], "id_must_be_int_at_byte_8"),
    ([("place", "f4", (2,)), ("mass", "i4"), ("id", "i4")], "mass_must_be_int_at_byte_8"),
    ([("place", "f8"), ("mass", "f4"), ("id", "i4")], "place_must_be_double_at_byte_0"),
    ([("place", "c8"), ("weight", "f4"), ("id", "i4")], "weight"),
])
def test_fields_are_checked(ctx, program, fields, words):
    with pytest.raises(oclet.Error, match=f"(?s)argument 1 .* fields .*{words}"):
        program.merge(1, ctx.zeros(1, fields), np.zeros((), PARTICLE))
    with pytest.raises(oclet.Error, match="argument 2 .* fields"):
        program.merge(1, ctx.zeros(1, PARTICLE), np.zeros((), fields))


def test_declare_matches_any_layout(ctx):
    inner = np.dtype([("flag", "u1"), ("sum", "f8")], align=True)
    dtype = np.dtype([("tag", "S3"), ("grid", "i2", (2, 3)), ("*/ no name", "u1"), ("parts", inner, (2,)),
                      ("small", "f2"), ("z", "c8")])
    source = "kernel void add(global odd *x) { x->parts[1].sum = x->grid[1][2] + x->z.y + x->tag[1]; }"
    array = np.zeros(1, dtype)
    array["grid"][0, 1, 2], array["z"], array["tag"] = 5, 2j, b"abc"
    x = ctx.buffer(array)
    ctx.build(oclet.declare(dtype, "odd") + source).add(1, x)
    array["parts"]["sum"][0, 1] = 5 + 2 + ord("b")
    same(x, array)
    with pytest.raises(ValueError, match="identifier"):
        oclet.declare(dtype, "odd; int")


def test_files_defines_and_saving(ctx, tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner/one.h").write_text("#define ONE 1\n")
    (tmp_path / "k.cl").write_text("#include <one.h>\nkernel void k(global T *x) { *x = ONE + N + F + sizeof F + O; }")
    program = ctx.build(path=tmp_path / "k.cl", include_folders=[tmp_path / "inner"], options="-D O=100",
                        defines={"T": "float", "N": -20, "F": np.float32(0.5)})
    program.save(tmp_path / "k.oclet")
    x = ctx.zeros(1, "f4")
    ctx.build(path=str(tmp_path / "k.oclet")).k(1, x)
    assert x[0] == 85.5


def test_descriptions(program):
    assert program.kernel_names == ["merge", "places", "save", "scale", "store"]
    assert program.scale is program["scale"] and program.scale.name == "scale"
    assert repr(program.scale) == "<oclet.Kernel scale(global float *x, float a)>"
    assert 1 <= program.scale.max_group_size <= oclet.Context().device.max_group_size


def test_a_build_error_has_the_log(ctx):
    with pytest.raises(oclet.Error, match="undeclared") as caught:
        ctx.build("kernel void k(void) { nothing; }")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (copy.status, copy.cl_code, str(copy)) == ("OCLET_ERROR_BUILD", -11, str(caught.value))


def test_events(ctx, program):
    timed, x = ctx.queue(profiling=True), ctx.buffer(np.ones(4, "f4"))
    start = timed.marker()
    first = program.scale(4, x, 2, queue=timed, event=True)
    second = program.scale(4, x, 3, wait_for=[first], event=True)
    end = timed.marker(second)
    end.wait(timeout=100)
    assert first.done and second.done
    assert start.ended <= first.started <= first.ended <= end.ended
    assert first.seconds == pytest.approx((first.ended - first.started) / 1e9)
    with pytest.raises(oclet.Error, match="profiling"):
        second.seconds
    same(x, np.full(4, 6, "f4"))


@pytest.mark.parametrize("mistake, error, words", [
    ("scale(4, ctx.zeros(4, 'f8'), 2)", oclet.Error, r"argument 1 \(x\) is global float \*, but .* holds double"),
    ("scale(4, x)", oclet.Error, "2 arguments"),
    ("scale(4, x, 2, 3)", oclet.Error, "2 arguments"),
    ("scale(2, x[::2], 2)", oclet.Error, "contiguous"),
    ("scale(4, np.ones(4, 'f4'), 2)", TypeError, "x must be a Buffer, such as ctx.buffer.*not ndarray"),
    ("scale(4, x, '2')", TypeError, "a must be a number"),
    ("scale(4, x, x)", oclet.Error, r"argument 2 \(a\)"),
    ("scale(4, x, 1e300)", oclet.Error, "out of its range"),
    ("scale(4, x, 2 ** 64)", OverflowError, "a does not fit"),
    ("scale(4, x, (1, 2))", oclet.Error, "long2"),
    ("scale(x, 2)", TypeError, "the range, which comes first"),
    ("scale()", TypeError, "work-items"),
    ("scale(-4, x, 2)", ValueError, "negative"),
    ("scale(4, x, 2, local=(2, 2))", ValueError, "1 dimension"),
    ("scale(4, x, 2, local=3)", oclet.Error, "3"),
    ("scale(4, x, 2, group=2)", TypeError, "group"),
    ("scale(4, x, 2, wait_for=[x])", TypeError, "Event"),
    ("scale(4, x, 2, queue=x)", TypeError, "a Queue"),
    ("program.places((4, 1), ctx.zeros(4, 'i4'), 4)", TypeError, r"oclet.Local\(count\)"),
    ("program.scael", AttributeError, "scael.*'scale'"),
    ("program['scael']", oclet.Error, "scale"),
    ("ctx.build(path='nowhere.cl')", oclet.Error, "nowhere.cl"),
    ("ctx.build('blur.cl')", oclet.Error, 'the text "blur.cl"; to read that file, give it as the path'),
    ("ctx.build(Path('blur.cl'))", TypeError, "a file goes in path="),
    ("ctx.build('', options=['-w'])", TypeError, "options must be one str"),
    ("ctx.build('', defines=['N=1'])", TypeError, "map names to values"),
    ("ctx.build('', include_folders='here')", TypeError, "list"),
    ("ctx.build('', defines={'A': (1.0, 2.0)})", TypeError, "real number"),
    ("ctx.build('a\\0b')", ValueError, "null"),
])
def test_mistakes(ctx, program, mistake, error, words):
    scale, x = program.scale, ctx.buffer(np.ones(4, "f4"))
    with pytest.raises(error, match=words):
        exec(mistake, globals(), {**locals(), "Path": pathlib.Path})
    scale(4, x, 2)
    same(x, np.full(4, 2, "f4"))


def test_a_checking_context_says_what_it_lacks(monkeypatch, capfd):
    monkeypatch.setenv("OCLET_GENERATOR", "/nonexistent")
    monkeypatch.setenv("OCLET_CACHE", "0")
    checking = oclet.Context(check=True)
    x = checking.buffer(np.ones(3, "f4"))
    checking.build("kernel void twice(global float *x) { x[get_global_id(0)] *= 2; }").twice(3, x)
    same(x, np.full(3, 2, "f4"))
    assert "oclet-gen" in capfd.readouterr().err
