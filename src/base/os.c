#include "base/os.h"

#include <string.h>

atomic_bool os_forked;

bool os_variable_is_on(const char *name) {
    const char *value = os_variable(name);
    return value && strcmp(value, "0") != 0;
}
