/* Products by a kernel that runs in groups of any size, for where CLBlast's cannot run. */
#pragma once

#include "math/matrix/blast.h"

oclet_status plain_multiply(const operation *self, const product *wanted, const oclet_sync *sync);
