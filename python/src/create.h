/* Making buffers. Each function does nothing if there is an exception already, and returns a new reference. */
#pragma once

#include "handle.h"

/* A Buffer whose contents are undefined, from the pool. */
PyObject *create_empty(PyObject *queue, PyObject *element, const oclet_shape *shape, const char *label);

/* A Buffer with a copy of anything that np.asarray takes. `dtype` may be None. */
PyObject *create_from(PyObject *queue, PyObject *data, PyObject *dtype, const char *label);

extern PyMethodDef create_queue_methods[];

/* A contiguous copy of a Buffer of the queue's context, made on the device. */
PyObject *create_copy(PyObject *queue, PyObject *buffer, const char *label);
