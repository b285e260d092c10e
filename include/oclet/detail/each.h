/* Counting and mapping macro arguments. Nothing here is for direct use. */
#ifndef OCLET_DETAIL_EACH_H
#define OCLET_DETAIL_EACH_H

#include <oclet/base.h>

/* clang-format off */

#define OCLET_JOIN_(a, b) OCLET_PASTE_(a, b)
#define OCLET_PASTE_(a, b) a##b

/* How many arguments follow the first. Microsoft's old preprocessor would miscount, so it gets an error with advice. */
#if !OCLET_GNU_ && defined(_MSVC_TRADITIONAL) && _MSVC_TRADITIONAL
#define OCLET_COUNT_(...) needs_the_option_Zc_preprocessor
#else
#define OCLET_COUNT_(...) OCLET_PICK_( \
    __VA_ARGS__, 64, 63, 62, 61, 60, 59, 58, 57, 56, 55, 54, 53, 52, 51, 50, 49, 48, 47, 46, 45, 44, 43, 42, 41, 40, \
    39, 38, 37, 36, 35, 34, 33, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, \
    11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, ~)
#endif
#define OCLET_PICK_( \
    _0, _1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, _16, _17, _18, _19, _20, _21, _22, _23, \
    _24, _25, _26, _27, _28, _29, _30, _31, _32, _33, _34, _35, _36, _37, _38, _39, _40, _41, _42, _43, _44, _45, \
    _46, _47, _48, _49, _50, _51, _52, _53, _54, _55, _56, _57, _58, _59, _60, _61, _62, _63, _64, n, ...) n

/* Sets a rank and an array of three sizes. */
#define OCLET_SIZES_1(field, x) .rank = 1, .field = {(size_t)(x), 0, 0}
#define OCLET_SIZES_2(field, x, y) .rank = 2, .field = {(size_t)(x), (size_t)(y), 0}
#define OCLET_SIZES_3(field, x, y, z) .rank = 3, .field = {(size_t)(x), (size_t)(y), (size_t)(z)}

/* Casts each of one to eight values. */
#define OCLET_CAST_EACH_(type, ...) OCLET_JOIN_(OCLET_CAST_, OCLET_COUNT_(~, __VA_ARGS__))(type, __VA_ARGS__)
#define OCLET_CAST_1(type, x) (type)(x)
#define OCLET_CAST_2(type, x, ...) (type)(x), OCLET_CAST_1(type, __VA_ARGS__)
#define OCLET_CAST_3(type, x, ...) (type)(x), OCLET_CAST_2(type, __VA_ARGS__)
#define OCLET_CAST_4(type, x, ...) (type)(x), OCLET_CAST_3(type, __VA_ARGS__)
#define OCLET_CAST_5(type, x, ...) (type)(x), OCLET_CAST_4(type, __VA_ARGS__)
#define OCLET_CAST_6(type, x, ...) (type)(x), OCLET_CAST_5(type, __VA_ARGS__)
#define OCLET_CAST_7(type, x, ...) (type)(x), OCLET_CAST_6(type, __VA_ARGS__)
#define OCLET_CAST_8(type, x, ...) (type)(x), OCLET_CAST_7(type, __VA_ARGS__)

/* Two values, of which the one for the other kind of number is 0, so that no fraction is lost unseen. */
#if OCLET_GNU_
#define OCLET_IS_REAL_(x) (__builtin_classify_type(x) == __builtin_classify_type(0.0))
#else
#define OCLET_IS_REAL_(x) ((1 ? 1 : (x)) / 2 > 0)
#endif
#define OCLET_INTEGER_AND_REAL_(x) (OCLET_IS_REAL_(x) ? 0 : (int64_t)(x)), (OCLET_IS_REAL_(x) ? (double)(x) : 0)

/* Sets a pointer to an array of the other arguments, and its count. */
#define OCLET_LIST_(type, field, count_field, ...) \
    .field = (const type[]){__VA_ARGS__}, .count_field = sizeof((const type[]){__VA_ARGS__}) / sizeof(type)

/* Converts the first N arguments, and ends with a spare element so that no array is empty. */
#define OCLET_EACH_0(...) OCLET_NULL
#define OCLET_EACH_1(x, ...) OCLET_ARG_(x), OCLET_EACH_0(__VA_ARGS__)
#define OCLET_EACH_2(x, ...) OCLET_ARG_(x), OCLET_EACH_1(__VA_ARGS__)
#define OCLET_EACH_3(x, ...) OCLET_ARG_(x), OCLET_EACH_2(__VA_ARGS__)
#define OCLET_EACH_4(x, ...) OCLET_ARG_(x), OCLET_EACH_3(__VA_ARGS__)
#define OCLET_EACH_5(x, ...) OCLET_ARG_(x), OCLET_EACH_4(__VA_ARGS__)
#define OCLET_EACH_6(x, ...) OCLET_ARG_(x), OCLET_EACH_5(__VA_ARGS__)
#define OCLET_EACH_7(x, ...) OCLET_ARG_(x), OCLET_EACH_6(__VA_ARGS__)
#define OCLET_EACH_8(x, ...) OCLET_ARG_(x), OCLET_EACH_7(__VA_ARGS__)
#define OCLET_EACH_9(x, ...) OCLET_ARG_(x), OCLET_EACH_8(__VA_ARGS__)
#define OCLET_EACH_10(x, ...) OCLET_ARG_(x), OCLET_EACH_9(__VA_ARGS__)
#define OCLET_EACH_11(x, ...) OCLET_ARG_(x), OCLET_EACH_10(__VA_ARGS__)
#define OCLET_EACH_12(x, ...) OCLET_ARG_(x), OCLET_EACH_11(__VA_ARGS__)
#define OCLET_EACH_13(x, ...) OCLET_ARG_(x), OCLET_EACH_12(__VA_ARGS__)
#define OCLET_EACH_14(x, ...) OCLET_ARG_(x), OCLET_EACH_13(__VA_ARGS__)
#define OCLET_EACH_15(x, ...) OCLET_ARG_(x), OCLET_EACH_14(__VA_ARGS__)
#define OCLET_EACH_16(x, ...) OCLET_ARG_(x), OCLET_EACH_15(__VA_ARGS__)
#define OCLET_EACH_17(x, ...) OCLET_ARG_(x), OCLET_EACH_16(__VA_ARGS__)
#define OCLET_EACH_18(x, ...) OCLET_ARG_(x), OCLET_EACH_17(__VA_ARGS__)
#define OCLET_EACH_19(x, ...) OCLET_ARG_(x), OCLET_EACH_18(__VA_ARGS__)
#define OCLET_EACH_20(x, ...) OCLET_ARG_(x), OCLET_EACH_19(__VA_ARGS__)
#define OCLET_EACH_21(x, ...) OCLET_ARG_(x), OCLET_EACH_20(__VA_ARGS__)
#define OCLET_EACH_22(x, ...) OCLET_ARG_(x), OCLET_EACH_21(__VA_ARGS__)
#define OCLET_EACH_23(x, ...) OCLET_ARG_(x), OCLET_EACH_22(__VA_ARGS__)
#define OCLET_EACH_24(x, ...) OCLET_ARG_(x), OCLET_EACH_23(__VA_ARGS__)
#define OCLET_EACH_25(x, ...) OCLET_ARG_(x), OCLET_EACH_24(__VA_ARGS__)
#define OCLET_EACH_26(x, ...) OCLET_ARG_(x), OCLET_EACH_25(__VA_ARGS__)
#define OCLET_EACH_27(x, ...) OCLET_ARG_(x), OCLET_EACH_26(__VA_ARGS__)
#define OCLET_EACH_28(x, ...) OCLET_ARG_(x), OCLET_EACH_27(__VA_ARGS__)
#define OCLET_EACH_29(x, ...) OCLET_ARG_(x), OCLET_EACH_28(__VA_ARGS__)
#define OCLET_EACH_30(x, ...) OCLET_ARG_(x), OCLET_EACH_29(__VA_ARGS__)
#define OCLET_EACH_31(x, ...) OCLET_ARG_(x), OCLET_EACH_30(__VA_ARGS__)
#define OCLET_EACH_32(x, ...) OCLET_ARG_(x), OCLET_EACH_31(__VA_ARGS__)
#define OCLET_EACH_33(x, ...) OCLET_ARG_(x), OCLET_EACH_32(__VA_ARGS__)
#define OCLET_EACH_34(x, ...) OCLET_ARG_(x), OCLET_EACH_33(__VA_ARGS__)
#define OCLET_EACH_35(x, ...) OCLET_ARG_(x), OCLET_EACH_34(__VA_ARGS__)
#define OCLET_EACH_36(x, ...) OCLET_ARG_(x), OCLET_EACH_35(__VA_ARGS__)
#define OCLET_EACH_37(x, ...) OCLET_ARG_(x), OCLET_EACH_36(__VA_ARGS__)
#define OCLET_EACH_38(x, ...) OCLET_ARG_(x), OCLET_EACH_37(__VA_ARGS__)
#define OCLET_EACH_39(x, ...) OCLET_ARG_(x), OCLET_EACH_38(__VA_ARGS__)
#define OCLET_EACH_40(x, ...) OCLET_ARG_(x), OCLET_EACH_39(__VA_ARGS__)
#define OCLET_EACH_41(x, ...) OCLET_ARG_(x), OCLET_EACH_40(__VA_ARGS__)
#define OCLET_EACH_42(x, ...) OCLET_ARG_(x), OCLET_EACH_41(__VA_ARGS__)
#define OCLET_EACH_43(x, ...) OCLET_ARG_(x), OCLET_EACH_42(__VA_ARGS__)
#define OCLET_EACH_44(x, ...) OCLET_ARG_(x), OCLET_EACH_43(__VA_ARGS__)
#define OCLET_EACH_45(x, ...) OCLET_ARG_(x), OCLET_EACH_44(__VA_ARGS__)
#define OCLET_EACH_46(x, ...) OCLET_ARG_(x), OCLET_EACH_45(__VA_ARGS__)
#define OCLET_EACH_47(x, ...) OCLET_ARG_(x), OCLET_EACH_46(__VA_ARGS__)
#define OCLET_EACH_48(x, ...) OCLET_ARG_(x), OCLET_EACH_47(__VA_ARGS__)
#define OCLET_EACH_49(x, ...) OCLET_ARG_(x), OCLET_EACH_48(__VA_ARGS__)
#define OCLET_EACH_50(x, ...) OCLET_ARG_(x), OCLET_EACH_49(__VA_ARGS__)
#define OCLET_EACH_51(x, ...) OCLET_ARG_(x), OCLET_EACH_50(__VA_ARGS__)
#define OCLET_EACH_52(x, ...) OCLET_ARG_(x), OCLET_EACH_51(__VA_ARGS__)
#define OCLET_EACH_53(x, ...) OCLET_ARG_(x), OCLET_EACH_52(__VA_ARGS__)
#define OCLET_EACH_54(x, ...) OCLET_ARG_(x), OCLET_EACH_53(__VA_ARGS__)
#define OCLET_EACH_55(x, ...) OCLET_ARG_(x), OCLET_EACH_54(__VA_ARGS__)
#define OCLET_EACH_56(x, ...) OCLET_ARG_(x), OCLET_EACH_55(__VA_ARGS__)
#define OCLET_EACH_57(x, ...) OCLET_ARG_(x), OCLET_EACH_56(__VA_ARGS__)
#define OCLET_EACH_58(x, ...) OCLET_ARG_(x), OCLET_EACH_57(__VA_ARGS__)
#define OCLET_EACH_59(x, ...) OCLET_ARG_(x), OCLET_EACH_58(__VA_ARGS__)
#define OCLET_EACH_60(x, ...) OCLET_ARG_(x), OCLET_EACH_59(__VA_ARGS__)
#define OCLET_EACH_61(x, ...) OCLET_ARG_(x), OCLET_EACH_60(__VA_ARGS__)
#define OCLET_EACH_62(x, ...) OCLET_ARG_(x), OCLET_EACH_61(__VA_ARGS__)
#define OCLET_EACH_63(x, ...) OCLET_ARG_(x), OCLET_EACH_62(__VA_ARGS__)
#define OCLET_EACH_64(x, ...) OCLET_ARG_(x), OCLET_EACH_63(__VA_ARGS__)

/* clang-format on */
#endif
