/* Moving a Buffer's elements. Each function does nothing if there is an exception already. */
#pragma once

#include "handle.h"

/* A new NumPy array; and the only element of a buffer, as a NumPy scalar. */
PyObject *transfer_array(PyObject *buffer, oclet_queue *queue);
PyObject *transfer_item(PyObject *buffer);

/* Broadcasts a Buffer, an array or a number into the buffer. */
bool transfer_assign(PyObject *buffer, oclet_queue *queue, PyObject *data);

/* The methods read, write, copy and __array__. */
PyObject *transfer_read(PyObject *self, PyObject *args, PyObject *keywords);
PyObject *transfer_write(PyObject *self, PyObject *args, PyObject *keywords);
PyObject *transfer_copy(PyObject *self, PyObject *args, PyObject *keywords);
PyObject *transfer_to_numpy(PyObject *self, PyObject *args, PyObject *keywords);
