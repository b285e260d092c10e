/* Element-wise work on matrices that have been checked. */
#pragma once

#include "math/matrix/matrix.h"

/* Multiplies it by `factor`, or clears it if that is 0, as the call's last command. */
oclet_status elements_scale(operation *self, const oclet_matrix *matrix, double factor);
