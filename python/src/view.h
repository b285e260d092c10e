/* Views of a Buffer, as NumPy spells them. */
#pragma once

#include "handle.h"

/* buffer[key]. If that is one element, it is a view of shape (1,), and *is_item is set. */
PyObject *view_index(PyObject *self, PyObject *key, bool *is_item);

/* The methods of those names. */
PyObject *view_reshape(PyObject *self, PyObject *args);
PyObject *view_transpose(PyObject *self, PyObject *args);
PyObject *view_broadcast_to(PyObject *self, PyObject *sizes);
PyObject *view_as(PyObject *self, PyObject *dtype);
