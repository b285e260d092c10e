/* Shapes and axes, between Python and C. Each does nothing if there is an exception already. */
#pragma once

#include "calls.h"

/* Stores an integer, or a sequence of up to `capacity`, and returns how many there are; 0 on failure. */
unsigned sizes_read_signed(PyObject *given, const char *what, Py_ssize_t *numbers, unsigned capacity);

/* The same, but negative ones are refused. */
unsigned sizes_read(PyObject *given, const char *what, size_t *sizes, unsigned capacity);
oclet_shape sizes_read_shape(PyObject *given);

/* Stores the axes that are given, each from 0 to rank - 1, and returns how many there are. */
unsigned sizes_read_axes(PyObject *given, unsigned rank, int axes[OCLET_MAX_RANK]);

/* The same as a set. None is 0, which the library takes for all axes. */
oclet_axes sizes_read_axis_set(PyObject *given, unsigned rank);

/* One integer from 0 to `most`. If `given` is NULL, *number is left alone. */
void sizes_read_unsigned(PyObject *given, const char *what, uint64_t most, uint64_t *number);

oclet_shape sizes_of_buffer(const oclet_buffer *buffer); /* of rank 0 for NULL */
size_t sizes_count(const oclet_shape *shape);
PyObject *sizes_tuple(const size_t *sizes, size_t count);
