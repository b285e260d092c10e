#include "program/freedom/telling.h"

#include "base/util.h"

#include <string.h>

// These tell a part of a range from the whole, but not one group size from another.
static const char range_functions[] = "get_global_size get_global_offset get_global_linear_id";

// The rest speak of work-groups or sub-groups, or are a vendor's.
static const char group_functions[] =
    "get_local_id get_local_size get_local_linear_id get_group_id get_num_groups get_enqueued_local_size barrier "
    "wait_group_events enqueue_kernel enqueue_marker to_local get_fence";
static const char *const vendors_queries[] = {"amd_get_", "arm_get_", "intel_get_", "qcom_get_", "named_barrier"};

// A name that starts so may be a compiler's way in to the hardware, unless it is known not to be.
static const char *const reserved_prefixes[] = {
    "__",          "_Z",        "_cl_",        "_pocl",      "_local_id",
    "_local_size", "_group_id", "_num_groups", "_global_id", "_global_offset"};
static const char harmless_reserved_names[] =
    "__kernel __global __constant __private __generic __read_only __write_only __read_write __attribute__ "
    "__attribute __restrict __restrict__ __inline __inline__ __const __const__ __volatile __volatile__ __typeof "
    "__typeof__ __alignof__ __packed__ __aligned__ __always_inline__ __noinline__ __unused__ __overloadable__ "
    "__extension__ __func__ __builtin_expect __builtin_assume __builtin_astype __builtin_unreachable "
    "__builtin_clz __builtin_clzl __builtin_ctz __builtin_ctzl __builtin_popcount __builtin_popcountl";

// The last four, like _Generic, name a function in a way that does not look like a call.
static const char telling_attributes[] = "address_space opencl_local alias weakref ifunc cleanup";

static bool starts_with_any(const pp_token *name, const char *const *prefixes, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (pp_starts_with(name, prefixes[i]))
            return true;
    return false;
}

static bool speaks_of_groups(const pp_token *name) {
    return pp_contains(name, "work_group") || pp_contains(name, "sub_group");
}

// Those in capitals are macros for values, and the very short are macros' own variables.
static bool is_reserved(const pp_token *name) {
    return *name->start == '_' && name->length >= strlen("__asm") &&
           starts_with_any(name, reserved_prefixes, COUNT_OF(reserved_prefixes)) && pp_has_small_letters(name) &&
           !pp_is(name, harmless_reserved_names);
}

oclet_freedom freedom_despite(const pp_token *name, name_use use) {
    bool tells = pp_is(name, "local asm _Generic") || is_reserved(name);
    if (use == USE_IN_ATTRIBUTE)
        tells |= pp_is(name, telling_attributes) || speaks_of_groups(name);
    if (use == USE_CALL)
        tells |= pp_is(name, group_functions) || speaks_of_groups(name) ||
                 starts_with_any(name, vendors_queries, COUNT_OF(vendors_queries));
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
