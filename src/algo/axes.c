#include "algo/axes.h"

#include "base/error.h"
#include "base/util.h"

oclet_status axes_resolve(const char *call, const shape *items, oclet_axes given, unsigned *axes) {
    if (!shape_resolve_axes(items->rank, given, axes))
        return FAIL_INVALID("%s: axes has an axis that the shape %s lacks; write each as OCLET_AXIS(axis)", call,
                            SHAPE_NAME(items));
    if (given == 0)
        *axes = (1u << items->rank) - 1;
    return OCLET_OK;
}

oclet_status axes_resolve_one(const char *call, const shape *items, oclet_axes given, unsigned *axes) {
    TRY(axes_resolve(call, items, given, axes));
    if (given && (*axes & (*axes - 1)))
        return FAIL_INVALID("%s: axes has several axes; give one axis, or none to take all the items together", call);
    return OCLET_OK;
}
