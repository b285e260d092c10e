/* Which of OpenCL's functions a driver has. */
#pragma once

#include "../json.h"

/* The names of those that it lacks, as a new array. */
json_t *entry_points_missing(const oclet_platform *platform);
