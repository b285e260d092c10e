#pragma once

#include "base/text.h"

#include <oclet/build_config.h>

/* Appends one #define line for each. */
oclet_status defines_write(const oclet_define *defines, size_t count, text *lines);
