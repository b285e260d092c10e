/* Element-wise work on matrices that have been checked. */
#pragma once

#include "math/matrix/matrix.h"

/* Copies one to another of the same shape and type. */
oclet_status elements_move(operation *self, const oclet_matrix *to, const oclet_matrix *from, const oclet_sync *sync);

/* Multiplies it by `factor`, or clears it if that is 0, as the call's last command. */
oclet_status elements_scale(operation *self, const oclet_matrix *matrix, double factor);
