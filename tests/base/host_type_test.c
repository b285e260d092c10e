#include "support/test.h"

// clang-format off
#define ROW(name, NAME, scalar, lanes) {#name, sizeof(cl_##name), NAME, scalar, lanes}
#define ROWS(name, NAME) ROW(name, NAME, NAME, 1), ROW(name##2, NAME##2, NAME, 2), ROW(name##3, NAME##3, NAME, 3), \
    ROW(name##4, NAME##4, NAME, 4), ROW(name##8, NAME##8, NAME, 8), ROW(name##16, NAME##16, NAME, 16)
// clang-format on

TEST(types_agree_with_the_khronos_headers) {
    static const struct {
        const char *name;
        size_t bytes;
        oclet_type type, scalar;
        unsigned lanes;
    } rows[] = {
        ROWS(char, OCLET_CHAR), ROWS(uchar, OCLET_UCHAR), ROWS(short, OCLET_SHORT),   ROWS(ushort, OCLET_USHORT),
        ROWS(int, OCLET_INT),   ROWS(uint, OCLET_UINT),   ROWS(long, OCLET_LONG),     ROWS(ulong, OCLET_ULONG),
        ROWS(half, OCLET_HALF), ROWS(float, OCLET_FLOAT), ROWS(double, OCLET_DOUBLE),
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        oclet_type type = rows[i].type;
        assert_string_equal(oclet_type_name(type), rows[i].name);
        assert_int_equal(oclet_type_from_name(rows[i].name), type);
        assert_int_equal(oclet_type_size(type), rows[i].bytes);
        assert_int_equal(oclet_type_scalar(type), rows[i].scalar);
        assert_int_equal(oclet_type_lanes(type), rows[i].lanes);
        assert_int_equal(oclet_type_vector(rows[i].scalar, rows[i].lanes), type);
        assert_int_equal(oclet_type_is_signed(type), rows[i].name[0] != 'u');
        assert_int_equal(oclet_type_is_float(type), strchr("hfd", rows[i].name[0]) != NULL);
    }
}

TEST(other_values_are_not_types) {
    static const unsigned others[] = {0, 12, 0x105, 0x505, 0x200, 0x1105, 0x7fffffff};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_int_equal(oclet_type_size((oclet_type)others[i]), 0);
    assert_int_equal(oclet_type_from_name("Point"), OCLET_STRUCT);
    assert_int_equal(oclet_type_from_name("float5"), OCLET_STRUCT);
}

TEST(the_library_has_the_version_of_its_headers) {
    char expected[32];
    snprintf(expected, sizeof expected, "%d.%d.%d", OCLET_VERSION_MAJOR, OCLET_VERSION_MINOR, OCLET_VERSION_PATCH);
    assert_string_equal(oclet_library_version(), expected);
}

TEST(a_kind_of_image_is_named_as_in_opencl_c) {
    assert_string_equal(oclet_image_kind_name(OCLET_IMAGE_2D_ARRAY), "image2d_array_t");
    assert_string_equal(oclet_image_kind_name(0), "unknown kind");
}
