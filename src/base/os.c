#include "base/os.h"

#include "base/text.h"

#include <string.h>

atomic_bool os_forked;

bool os_variable_is_on(const char *name) {
    const char *value = os_variable(name);
    return value && !text_has_word("0 off false no", value, strlen(value));
}
