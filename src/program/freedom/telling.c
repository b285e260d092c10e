#include "program/freedom/telling.h"

#include "base/util.h"

#include <string.h>

// These tell a part of a range from the whole, but not one group size from another.
static const char range_functions[] = "get_global_size get_global_offset get_global_linear_id";

// By their beginnings, so that those of extensions are caught too.
static const char *const group_functions[] = {
    "get_local_",  "get_group_",     "get_num_groups", "get_enqueued_", "get_kernel_",
    "wait_group_", "enqueue_kernel", "enqueue_marker", "named_barrier", "amd_",
    "arm_",        "intel_",         "qcom_",          "img_",
};

// A name that starts so may be a compiler's way in to the hardware, unless it is known not to be.
static const char *const reserved_prefixes[] = {"__", "_Z", "_cl_", "_local_", "_group_", "_num_", "_global_"};
static const char harmless_reserved_names[] =
    "__kernel __global __constant __private __generic __read_only __write_only __read_write __attribute__ "
    "__attribute __restrict __restrict__ __inline __inline__ __const __const__ __volatile __volatile__ __typeof "
    "__typeof__ __alignof__ __packed__ __aligned__ __always_inline__ __noinline__ __unused__ __overloadable__ "
    "__extension__ __func__ __builtin_expect __builtin_assume __builtin_astype __builtin_unreachable";

// The last four, like _Generic, name a function in a way that does not look like a call.
static const char telling_attributes[] = "address_space opencl_local alias weakref ifunc cleanup";

static bool has_part_at(const pp_token *name, size_t at, const char *part) {
    return name->start[at] == *part && name->length - at >= strlen(part) &&
           memcmp(name->start + at, part, strlen(part)) == 0;
}

static bool starts_with_any(const pp_token *name, const char *const *prefixes, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (has_part_at(name, 0, prefixes[i]))
            return true;
    return false;
}

static bool speaks_of_groups(const pp_token *name) {
    for (size_t at = 0; at < name->length; at++)
        if (has_part_at(name, at, "work_group") || has_part_at(name, at, "sub_group"))
            return true;
    return false;
}

static bool is_reserved(const pp_token *name) {
    if (!starts_with_any(name, reserved_prefixes, COUNT_OF(reserved_prefixes)))
        return false;
    size_t capitals = 0;
    while (capitals < name->length && (name->start[capitals] < 'a' || name->start[capitals] > 'z'))
        capitals++;
    return capitals < name->length && !pp_is(name, harmless_reserved_names);
}

oclet_freedom freedom_despite(const pp_token *name, name_use use) {
    bool tells = pp_is(name, "local asm _Generic") || is_reserved(name);
    if (use == USE_IN_ATTRIBUTE)
        tells |= pp_is(name, telling_attributes) || speaks_of_groups(name);
    if (use == USE_CALL)
        tells |= pp_is(name, "barrier to_local get_fence") || speaks_of_groups(name) ||
                 starts_with_any(name, group_functions, COUNT_OF(group_functions));
    return tells                                             ? OCLET_NOT_FREE
           : use == USE_CALL && pp_is(name, range_functions) ? OCLET_FREE_TO_REGROUP
                                                             : OCLET_FREE;
}

bool function_approximates(const pp_token *name) {
    static const char *const families[] = {"native_", "half_", "fast_"};
    static const char names[] =
        "acos acosh acospi asin asinh asinpi atan atan2 atanh atanpi atan2pi cbrt cos cosh cospi erf erfc exp exp2 "
        "exp10 expm1 hypot lgamma lgamma_r log log2 log10 log1p mad pow pown powr rootn rsqrt sin sincos sinh sinpi "
        "tan tanh tanpi tgamma degrees radians mix smoothstep cross dot distance length normalize";
    return starts_with_any(name, families, COUNT_OF(families)) || pp_is(name, names);
}
