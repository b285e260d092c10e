"""What a header declares, judged by the host's compilers."""
import random
import re
import unittest
from pathlib import Path
from unittest import mock

from support import COMPILERS, HERE, GenTest, write

KERNEL = "\nkernel void k(global int *out) {}\n"


class Calls(GenTest):
    def test_each_wrong_call_is_an_error_even_with_warnings_off(self):
        self.oclet_gen(HERE / "shapes.cl", "-o", "a.h", "-DSIDE=2")
        self.oclet_gen(HERE / "shapes.cl", "-o", "b.h", "-DSIDE=2", "--prefix=other")
        right = ["transform(q, k, r, b, pair)", "reverse(q, k, r, b, 4)", "sample(q, k, r, b, image, sampler)",
                 "widen(q, k, r, b, 1.5, small)", "numbers(q, k, r, b, b, 1, 2, v, 1, 1)"]
        wrong = ["transform(q, k, r, b)", "transform(q, k, r, b, pair, 1)", "transform(q, k, r, b, small)",
                 "transform(q, k, r, b, &pair)", "transform(q, k, r, image, pair)", "transform(q, k, r, &pair, pair)",
                 "transform(q, k, r, 1, pair)", "transform(b, k, r, b, pair)", "transform(q, others, r, b, pair)",
                 "transform(q, k, 100, b, pair)", "reverse(q, k, r, b, b)", "reverse(q, k, r, b, 4, 4)",
                 "sample(q, k, r, b, b, sampler)", "sample(q, k, r, b, sampler, image)", "widen(q, k, r, b, b, small)",
                 "widen(q, k, r, b, small.value, small)", "numbers(q, k, r, b, b, b, 2, v, 1, 1)",
                 "numbers(q, k, r, b, b, 1, 2, 3.0f, 1, 1)"]
        only_in_c = ["reverse(q, k, r, b, 2.5)", "reverse(q, k, r, NULL, 4)"]
        parameters = ("oclet_queue *q, shapes_kernels *k, other_kernels *others, oclet_launch_desc *r, oclet_buffer *b,"
                      "oclet_image *image, oclet_sampler *sampler, shapes_Pair pair, shapes_Small small, cl_float3 v")

        def source(calls):
            return '#include "a.h"\n#include "b.h"\n' + "".join(
                f'#line 1 "call{i}"\nint f{i}({parameters}) {{ return shapes_{call}; }}\n'
                for i, call in enumerate(calls))

        for language in COMPILERS:
            calls = right + wrong + (only_in_c if language == "c" else [])
            unlimited = ["-ferror-limit=0"] if "clang" in self.command(COMPILERS[language][0], "--version") else []
            messages = self.compile(language, source(calls), ["-w", *unlimited], status=1)
            refused = sorted({int(number) for number in re.findall(r"(?m)^call(\d+):\d", messages)})
            self.assertEqual([calls[i] for i in refused], calls[len(right):], language)


class Names(GenTest):
    def test_keywords_and_the_c_librarys_names_are_avoided(self):
        write({"atomic.cl": "typedef struct { int new, new_, errno, I, linux, cl_int, atomic_this, x; } this;\n"
                            "struct load { int delete; };\nenum { operator = 3 };\n#define EOF 4\n"
                            "kernel void load(global this *class, int N, int queue, int args, struct load stdin) {}\n"
                            "kernel void template() {}\nkernel void program() {}\nkernel void program_() {}\n"
                            "kernel void kernels() {}\nkernel void printf_() {}\nkernel void größe(int ü) {}\n"})
        self.oclet_gen("atomic.cl", "-o", "a.h")
        libc = "".join(f"#include <{name}.h>\n" for name in "complex errno iso646 stdatomic stdio stdlib".split())
        self.assert_compiles(libc + '#define N 1024\n#include "a.h"\n#include "a.h"\n'
                             'static_assert(atomic_operator == 3 && atomic_EOF == 4, "");\n'
                             '#define AT(field, offset) static_assert(offsetof(atomic_this, field) == offset, "")\n'
                             "AT(new__, 0); AT(new_, 4); AT(errno_, 8); AT(x, 28);\n"
                             "bool f(oclet_queue *q, atomic_kernels *k) {\n"
                             "return atomic_template(q, k, OCLET_RANGE(1)) || k->template_ == k->program__; }\n")

    def test_the_prefix_comes_from_the_files_name(self):
        for name, prefix in {"3d blur.v2.cl": "k3d_blur_v2", "naïve.cl": "na_ve", "plain": "plain"}.items():
            write({name: KERNEL})
            self.oclet_gen(name, "-o", "a.h")
            self.assertIn(f" {prefix}_k(", Path("a.h").read_text())
        for name in ["oclet.cl", "核.cl"]:
            write({name: KERNEL})
            self.assertIn("--prefix", self.oclet_gen(name, "-o", "a.h", status=2))

    def test_one_header_never_hides_another_with_the_same_prefix(self):
        self.gen("#define N 1" + KERNEL)
        Path("a.h").rename("b.h")
        self.gen("#define N 2" + KERNEL)
        self.assertIn("redefin", self.compile("c", '#include "a.h"\n#include "b.h"\n', [], status=1))


class Constants(GenTest):
    def constants(self):
        return re.findall(r"(?m)^#define a_(\w+) ", Path("a.h").read_text())

    def test_numbers_keep_their_value_and_type(self):
        values = {
            "SUM": ("(GIVEN * 2 + 1)", "7"), "MASK": ("(1u << 31)", "2147483648u"), "LEAST": ("INT_MIN", "INT32_MIN"),
            "LOW": ("LONG_MIN", "(long long)INT64_MIN"), "HIGH": ("~0UL", "(unsigned long long)UINT64_MAX"),
            "TENTH": ("0.1f", "0.1f"), "THIRD": ("(1.0 / 3)", "(1.0 / 3)"), "WHOLE": ("-2.f", "-2.0f"),
            "TINY": ("0x1p-149f", "0x1p-149f"), "TURN": ("(2 * M_PI_F)", "6.2831855f"),
            "BYTES": ("sizeof(float3)", "16ull"),
            "LETTER": ("'A'", "65"), "FOLDED": ("((int)(2.5f * 4))", "10"), "FAR": ("-INFINITY", "-HUGE_VALF"),
            "CALLED": ("TWICE(variable)", "1.5f"), "LATER": ("SECOND", "6"),
        }
        self.gen("#define OPEN (\n#define BEGIN {\n#define START BEGIN\n#define TWICE(x) (2 * (x))\n"
                 "constant float variable = 0.75f;\n"
                 + "".join(f"#define {name} {value}\n" for name, (value, _) in values.items())
                 + "enum { FIRST = 5, SECOND };\n#define END }" + KERNEL, "-DGIVEN=3")
        expected = {"GIVEN": "3", "variable": "0.75f", "FIRST": "5", **{name: c for name, (_, c) in values.items()}}
        checks = "".join(f'static_assert(a_{name} == {c} && std::is_same_v<decltype(a_{name}), decltype({c})>, "");\n'
                         for name, c in expected.items())
        self.compile("c++", '#include "a.h"\n#include <math.h>\n' + checks)
        self.compile("c", '#include "a.h"\n#if a_SUM != 7 || a_LOW >= 0\n#error\n#endif\n')

    def test_what_is_not_one_number_is_left_out(self):
        others = ["", "float", '"text"', "16, 16", "get_global_id(0)", "((float2)(1, 2))", "__LINE__", "1; int y",
                  "(CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST)", "do { } while (0)", "(1 / 0)", "unknown", "1 2", "k"]
        self.gen("#include <oclet/random.cl>\n" + "".join(f"#define M{i} {value}\n" for i, value in enumerate(others))
                 + "#define GONE 1\n#undef GONE\n#if OCLET_VERSION\n#define KEPT 2\n#endif\n"
                 "constant int table[] = {1};\n"
                 "constant sampler_t nearest = CLK_FILTER_NEAREST | CLK_ADDRESS_NONE | CLK_NORMALIZED_COORDS_FALSE;"
                 + KERNEL)
        self.assertEqual(self.constants(), ["KEPT"])

    def test_hidden_extensions_do_not_change_a_header(self):
        self.gen("#ifdef cl_khr_fp64\n#define BITS 64\n#else\n#define BITS 32\n#endif" + KERNEL)
        plain = Path("a.h").read_text()
        with mock.patch.dict("os.environ", OCLET_HIDE_EXTENSIONS="cl_khr_fp64"):
            self.oclet_gen("a.cl", "-o", "a.h")
        self.assertEqual(Path("a.h").read_text(), plain)

    def test_what_depends_on_the_device_is_left_out(self):
        conditions = ["defined cl_khr_fp64", "defined __NV_CL_C_VERSION", "__OPENCL_VERSION__ >= 200", "GIVEN",
                      "defined FP_FAST_FMAF", "defined __SPIR__", "defined cl_any_vendors", "__clang_major__ > 9",
                      "defined cl_one && defined cl_two && defined __AVX__", "defined __cplusplus"]
        self.gen("".join(f"#if {condition}\n#define M{i} 1\n#else\n#define M{i} 2\n#endif\n"
                         for i, condition in enumerate(conditions))
                 + "#define TENTH 0.1\n#define HALF (M0 / 2.0f)\n#ifdef cl_khr_fp16\n#define ONLY 3\n#endif\n"
                   "#ifdef __AMD__\n#define WAVE 64\n#elif __NV_CL_C_VERSION\n#define WAVE 32\n"
                   "#else\n#define WAVE 64\n#endif\n#define CLANG __clang_major__\n"
                   "kernel void k(global int *out) { *out = M3; }\n", "-DGIVEN")
        self.assertEqual(self.constants(), ["GIVEN", "M3", "M9", "TENTH", "ONLY"])
        self.assertEqual(self.run_for_ints(1), "1")


class RandomRecords:
    """Seeded structs and unions. A leaf is a number in one: its path on the device, and its path on the host."""
    SCALARS = "char uchar short ushort int uint long ulong float".split()

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.source, self.records, self.names = "", [], (f"f{i}" for i in range(10 ** 6))

    def attribute(self):
        return self.random.choice([""] * 6 + [" __attribute__((packed))"]
                                  + [f" __attribute__((aligned({2 ** self.random.randrange(7)})))"])

    def field(self, depth):
        name, choice = next(self.names), self.random.random()
        if choice < 0.15 and depth < 2:
            body, leaves = self.body(depth + 1)
            if choice < 0.08:
                return body + ";", leaves
            return f"{body} {name};", [(f".{name}{device}", f".{name}{host}") for device, host in leaves]
        if choice < 0.35 and self.records:
            kind, leaves = self.random.choice(self.records[:12])
        else:
            lanes = self.random.choice([1, 1, 1, 2, 3, 4, 8])
            kind = self.random.choice(self.SCALARS) + (str(lanes) if lanes > 1 else "")
            leaves = [(f".s{lanes - 1}", f".s[{lanes - 1}]") if lanes > 1 else ("", "")]
        length = self.random.choice([0, 0, 0, 3])
        path = f".{name}[{length - 1}]" if length else f".{name}"
        return (f"{kind} {name}{f'[{length}]' if length else ''}{self.attribute()};",
                [(path + device, path + host) for device, host in leaves[-2:]])

    def body(self, depth):
        fields = [self.field(depth) for _ in range(self.random.randint(1, 4))]
        is_union = self.random.random() < 0.2
        leaves = [leaf for _, more in (fields[-1:] if is_union else fields) for leaf in more]
        return f"{'union' if is_union else 'struct'} {{ {' '.join(f for f, _ in fields)} }}{self.attribute()}", leaves

    def add(self):
        name, (body, leaves) = f"R{len(self.records)}", self.body(0)
        pack = self.random.choice([""] * 5 + ["2", "4"])
        self.source += f"#pragma pack({pack})\ntypedef {body} {name};\n#pragma pack()\n"
        self.records.append((name, leaves))


class Types(GenTest):
    def test_the_device_and_the_host_agree_on_random_records(self):
        made = RandomRecords(seed=3)
        for _ in range(60):
            made.add()
        leaves = [(name + device, name + host) for name, more in made.records for device, host in more]
        self.gen(made.source + "typedef struct {" + "".join(f"{name} {name};" for name, _ in made.records) + "} All;\n"
                 "kernel void k(global All *out) {\n"
                 + "".join(f"out[1].{device} = {i % 100 + 1};\n" for i, (device, _) in enumerate(leaves)) + "}\n")
        self.assert_compiles('#include "a.h"\n')
        check = "".join(f'printf("%d ", (int)out[1].{host});' for _, host in leaves)
        printed = self.run_kernel(check, "a_All", ".element_bytes = sizeof(a_All)")
        self.assertEqual(printed.split(), [str(i % 100 + 1) for i in range(len(leaves))])

    def test_unusual_fields_and_parameters(self):
        self.gen("typedef float real;\ntypedef real Row[3];\ntypedef int __attribute__((aligned(16))) spaced;\n"
                 "struct Hidden;\ntypedef struct node { global struct node *next; global float4 *data;\n"
                 "bool flag; size_t size; atomic_uint count; spaced s; Row rows[2]; struct Tagged { int x; } tagged;\n"
                 "struct { int y; } first, second; enum { ON = 1 } state; } Node;\n"
                 "struct Unused { local int *inside; };\nkernel void declared_only(int x);\n"
                 "kernel void k(global Node *nodes, global struct Hidden *hidden, global void *any,\n"
                 "local void *bytes, global float array[4], global Row *rows, constant real *c,\n"
                 "read_only pipe int p) {}\n", "--options=-cl-std=CL2.0")
        self.assertNotIn("a_declared_only", Path("a.h").read_text())
        self.assert_compiles('#include "a.h"\nstatic_assert(sizeof(a_Row) == 12 && offsetof(a_Node, s) == 48, "");\n'
                             "void f(a_Node *n, a_Tagged t, a_node_first u, cl_float4 *data, a_real r) {\n"
                             "n->next = n; n->data = data; n->flag = true; n->size = 1; n->count = 2;\n"
                             "n->rows[1][2] = r; n->tagged = t; n->first = n->second = u; n->state = a_ON; }\n")

    def test_what_cannot_be_mapped_fails_at_its_line(self):
        for field, cause in {
            "int rest[];": "rest has no length",
            "local int *p;": "p points to local or private memory",
            "struct {} none;": "has no fields",
            "float5 five;": "five is of the type",
            "long long wide;": "wide is of the type long long",
            "int bits : 3;": "bit-field",
        }.items():
            write({"lib/types.h": "typedef float float5 __attribute__((ext_vector_type(5)));\n"
                                  f"typedef struct {{ int first;\n{field}\n}} T;\n"})
            message = self.gen('#include "lib/types.h"\nkernel void k(global T *t) {}\n', status=1)
            self.assertRegex(message, rf"lib/types.h:3:\d+: .*{cause}")
        for parameter in ["bool flag", "size_t count", "queue_t queue"]:
            message = self.gen(f"\nkernel void k({parameter}) {{}}\n", "--options=-cl-std=CL" +
                               ("2.0" if "queue" in parameter else "1.2"), status=1)
            self.assertRegex(message, r"a.cl:2:\d+: ")

    def test_a_field_that_differs_on_the_device_fails_the_build(self):
        write({"types.h": "#ifdef NARROW\ntypedef int count;\n#else\ntypedef long count;\n#endif\n"})
        self.gen('#include "types.h"\ntypedef struct { count n; long m; } T;\nkernel void k(global T *out) {}\n')
        write({"a.h": Path("a.h").read_text().replace("return desc;", 'desc.options = "-DNARROW"; return desc;')})
        self.assertIn("a_T_differs_from_the_hosts", self.run_kernel("", "a_T", ".element_bytes = sizeof(a_T)"))


if __name__ == "__main__":
    unittest.main()
