#pragma once

#include <stdbool.h>

/* Whether it lies in something that clSVMAlloc gave and that has not been freed. */
bool svm_contains(const void *address);
