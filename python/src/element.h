/* Reads an Element of oclet._elements: a dtype, with what the library calls it. */
#pragma once

#include "calls.h"

enum {
    ELEMENT_DTYPE,
    ELEMENT_TYPE_NAME,
    ELEMENT_BYTES,
    ELEMENT_STRUCT_NAME,
    ELEMENT_DECLARATION,
    ELEMENT_WIDEST_FLOAT,
    ELEMENT_KIND
};

/* A borrowed reference. */
static inline PyObject *element_field(PyObject *element, int field) {
    return PyTuple_GetItem(element, field);
}

static inline oclet_type element_named_type(PyObject *element, int field) {
    return oclet_type_from_name(PyUnicode_AsUTF8AndSize(element_field(element, field), NULL));
}

static inline oclet_type element_type(PyObject *element) {
    return element_named_type(element, ELEMENT_TYPE_NAME);
}

static inline size_t element_bytes(PyObject *element) {
    return PyLong_AsSize_t(element_field(element, ELEMENT_BYTES));
}

/* False for NULL. */
static inline bool element_has_kind(PyObject *element, Py_UCS4 kind) {
    return element && PyUnicode_ReadChar(element_field(element, ELEMENT_KIND), 0) == kind;
}

static inline bool element_is_bool(PyObject *element) {
    return element_has_kind(element, 'b');
}

/* NULL unless it is a struct with fields. */
static inline const char *element_struct_name(PyObject *element) {
    PyObject *name = element_field(element, ELEMENT_STRUCT_NAME);
    return name == Py_None ? NULL : PyUnicode_AsUTF8AndSize(name, NULL);
}

/* The fields that the descriptors of buffers and of views share. */
#define ELEMENT_FIELDS(element)                                                                                        \
    .type = element_type(element), .element_bytes = element_bytes(element), .struct_name = element_struct_name(element)

/* A new reference, from anything that np.dtype takes. */
static inline PyObject *element_of(PyObject *dtype) {
    return calls_helper("element", "(O)", dtype);
}
