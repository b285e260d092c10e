#pragma once

#include "base/text.h"

#include <oclet/error.h>

/* Appends a whole file, which may be a pipe, to `contents`. One longer than `limit_bytes` is refused. */
oclet_status file_read(const char *path, size_t limit_bytes, text *contents);
