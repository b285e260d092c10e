/* More than 2^32 keys. They are made and checked on the device, as the host has no room for a reference. */
#include "sort/reference.h"

enum { BEYOND = 100003, ITEMS = 1 << 20 };

// A value is the low 32 bits of where its key started, so among equal keys only those from beyond 2^32 may fall back.
static const char source[] =
    "uint mix(uint x) { x = (x ^ x >> 16) * 0x7feb352d; x = (x ^ x >> 15) * 0x846ca68b; return x ^ x >> 16; }\n"
    "#define FOR_SHARE(i) for (ulong i = get_global_id(0) * share; i < min(count, (get_global_id(0) + 1) * share); "
    "i++)\n"
    "kernel void fill(global KEY *keys, global uint *values, ulong count, ulong share) {\n"
    "    FOR_SHARE(i) { keys[i] = mix(i); if (values) values[i] = i; }\n"
    "}\n"
    "kernel void check(global KEY *keys, global uint *values, ulong count, ulong share, global uint *faults) {\n"
    "    uint sum = 0;\n"
    "    FOR_SHARE(i) {\n"
    "        sum += values ? mix(values[i]) - mix(i) : mix(keys[i]) - mix((KEY)mix(i));\n"
    "        if (i && keys[i - 1] > keys[i]) faults[0] = 1;\n"
    "        if (values && keys[i] != (KEY)mix(values[i])) faults[1] = 1;\n"
    "        if (values && i && keys[i - 1] == keys[i] && values[i - 1] >= values[i] && values[i] >= (uint)count)\n"
    "            faults[2] = 1;\n"
    "    }\n"
    "    atomic_add(&faults[3], sum);\n"
    "}\n";

static void check_large(oclet_type type, bool with_values) {
    skip_unless(is_exhaustive(), "OCLET_TEST_EXHAUSTIVE is not set");
    const uint64_t count = (UINT64_C(1) << 32) + BEYOND, share = count / ITEMS + 1;
    size_t key_bytes = oclet_type_size(type), value_bytes = with_values ? sizeof(cl_uint) : 0;
    skip_unless(count * (with_values ? value_bytes : key_bytes) <= test_device()->max_allocation_bytes &&
                    2.2 * (double)(count * (key_bytes + value_bytes)) <= (double)test_device()->memory_bytes,
                "the device has too little memory");

    char options[32];
    snprintf(options, sizeof options, "-D KEY=%s", oclet_type_name(type));
    oclet_program *program =
        MADE(oclet_program_build(test_context(), &(oclet_program_desc){.source = source, .options = options}));
    oclet_buffer *keys = test_buffer(type, count, NULL), *faults = test_buffer(OCLET_UINT, 4, NULL);
    oclet_buffer *values = with_values ? test_buffer(OCLET_UINT, count, NULL) : NULL;
    oclet_arg maybe_values = values ? OCLET_ARG(values) : OCLET_NULL;
    assert_ok(oclet_run(test_queue(), oclet_program_kernel(program, "fill"), OCLET_RANGE(ITEMS), keys, maybe_values,
                        count, share));
    assert_ok(SORT(.keys = keys, .values = values));
    assert_ok(oclet_run(test_queue(), oclet_program_kernel(program, "check"), OCLET_RANGE(ITEMS), keys, maybe_values,
                        count, share, faults));
    assert_holds(faults, cl_uint, 0, 0, 0, 0);
}

TEST(bytes_beyond_32_bits) {
    check_large(OCLET_UCHAR, false);
}

TEST(pairs_beyond_32_bits) {
    check_large(OCLET_USHORT, true);
}
