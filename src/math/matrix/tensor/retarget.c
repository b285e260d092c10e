#include "math/matrix/tensor/retarget.h"

#include "base/error.h"

#include <string.h>

// Appends the text up to the first `old`, and then `replacement`. Returns what follows, or NULL if there is no `old`.
static const char *replace_first(text *out, const char *from, const char *old, const char *replacement) {
    const char *found = strstr(from, old);
    if (!found)
        return NULL;
    text_append(out, from, (size_t)(found - from));
    text_append(out, replacement, strlen(replacement));
    return found + strlen(old);
}

oclet_status ptx_retarget(oclet_bytes ptx, text *changed) {
    text original = {0};
    text_append(&original, ptx.data, ptx.size);
    const char *rest = replace_first(changed, text_string(&original), ".target sm_90", ".target sm_90a");
    if (rest && *rest == 'a')
        rest++;
    for (const char *next = rest; next; next = replace_first(changed, rest, PTX_HIDDEN, ""))
        rest = next;
    if (rest)
        text_append(changed, rest, strlen(rest));
    oclet_status status = original.failed || changed->failed ? error_out_of_memory()
                          : !rest ? FAIL(OCLET_ERROR_UNSUPPORTED, "the driver's binary is not PTX for sm_90")
                                  : OCLET_OK;
    text_free(&original);
    return status;
}
