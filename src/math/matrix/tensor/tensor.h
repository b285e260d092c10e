/* Products of halves, floats and doubles on NVIDIA's tensor cores. */
#pragma once

#include "math/matrix/product.h"

/* Issues the product as the operation's last command, if it `is_preferred` there and the device has a kernel for it
 * that works. $OCLET_TENSOR_CORES overrules both. */
oclet_status tensor_multiply(operation *self, const product *wanted, bool is_preferred, bool *is_done);
