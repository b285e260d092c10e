/* The Python objects that hold a handle. None refers to an object that was made after it, so there are no cycles. */
#pragma once

#include "calls.h"

typedef struct handle {
    PyObject ob_base;
    void *object;
    PyObject *queue;        /* the Queue that made it, and that its commands go to by default */
    PyObject *detail;       /* a buffer's element, a program's kernels, or the structs that a kernel has checked */
    oclet_program *program; /* a kernel's */
} handle;

extern PyTypeObject *queue_type, *buffer_type, *kernel_type, *event_type;

static inline handle *as_handle(PyObject *self) {
    return (handle *)self;
}

static inline void *object_of(PyObject *self) {
    return self ? as_handle(self)->object : NULL;
}

/* Takes over `object`, and passes on its NULL. The other two may be NULL. */
PyObject *handle_wrap(PyTypeObject *type, void *object, PyObject *queue, PyObject *detail);
void handle_free(PyObject *self);
PyObject *handle_label(PyObject *self, void *unused);

/* The queue for a command of `self`: `given`, unless that is None. NULL on failure. */
oclet_queue *handle_queue(PyObject *self, PyObject *given);

/* The OpenCL handle in an integer, or in PyOpenCL's object of that class. NULL on failure. */
void *handle_foreign(PyObject *given, const char *what, const char *class_name);

/* Makes a type of handles, and adds it to the module. `name` must last. */
#define MADE_BY_METHODS Py_TPFLAGS_DISALLOW_INSTANTIATION
PyTypeObject *handle_add_type(PyObject *module, const char *name, PyType_Slot *slots, PyTypeObject *base,
                              unsigned flags);
