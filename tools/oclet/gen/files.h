#pragma once

#include "bundle.h"

/* Writes the depfile, unless its path is NULL, and last the header. Neither may be one of the bundle's files. */
oclet_status files_write(const bundle *inputs, const char *contents, const char *path, const char *depfile_path);
