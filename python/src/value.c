#include "value.h"

#include "element.h"

static bool set(oclet_arg *arg, oclet_arg_kind kind, oclet_type type, const void *value, size_t bytes) {
    arg->kind = kind;
    arg->type = type;
    arg->size = bytes;
    arg->pointer = NULL;
    memcpy(arg->bytes, value, bytes);
    return true;
}

#define SET_NUMBER(arg, type, c_type, value)                                                                           \
    set(arg, OCLET_ARG_NUMBER, type, &(c_type){(c_type)(value)}, sizeof(c_type))

static bool read_integer(PyObject *given, const char *what, oclet_arg *arg) {
    int overflow;
    long long value = PyLong_AsLongLongAndOverflow(given, &overflow);
    if (!overflow)
        return value >= INT32_MIN && value <= INT32_MAX ? SET_NUMBER(arg, OCLET_INT, int32_t, value)
                                                        : SET_NUMBER(arg, OCLET_LONG, int64_t, value);
    unsigned long long natural = PyLong_AsUnsignedLongLong(given);
    if (!PyErr_Occurred())
        return SET_NUMBER(arg, OCLET_ULONG, uint64_t, natural);
    PyErr_Format(PyExc_OverflowError, "%s does not fit in 64 bits; pass a float", what);
    return false;
}

// The type of a buffer's format, if that is one plain number.
static oclet_type scalar_type(const Py_buffer *view) {
    static const oclet_type integers[] = {[1] = OCLET_CHAR, [2] = OCLET_SHORT, [4] = OCLET_INT, [8] = OCLET_LONG};
    static const oclet_type floats[] = {[2] = OCLET_HALF, [4] = OCLET_FLOAT, [8] = OCLET_DOUBLE};
    if (view->ndim != 0 || view->len > 8 || strlen(view->format) != 1)
        return OCLET_STRUCT;
    char code = view->format[0];
    return strchr("efd", code)      ? floats[view->len]
           : strchr("bhilq", code)  ? integers[view->len]
           : strchr("BHILQ?", code) ? integers[view->len] + 1 // each unsigned type follows its signed one
                                    : OCLET_STRUCT;
}

// NumPy's scalars are common in launches, and this takes a tenth as long as asking NumPy.
static bool read_scalar(PyObject *given, oclet_arg *arg) {
    Py_buffer view;
    if (PyObject_GetBuffer(given, &view, PyBUF_RECORDS_RO) < 0) {
        PyErr_Clear();
        return false;
    }
    oclet_type type = scalar_type(&view);
    bool is_scalar = type != OCLET_STRUCT && set(arg, OCLET_ARG_COPY, type, view.buf, (size_t)view.len);
    PyBuffer_Release(&view);
    return is_scalar;
}

static bool read_any(PyObject *given, const char *what, oclet_arg *arg, PyObject **kept) {
    PyObject *pair = calls_helper("value", "(Os)", given, what);
    if (!pair)
        return false;
    const char *memory = PyBytes_AsString(PyTuple_GetItem(pair, 0));
    PyObject *element = PyTuple_GetItem(pair, 1);
    if (element_type(element) == OCLET_STRUCT) {
        *arg = (oclet_arg){OCLET_ARG_VALUE, OCLET_STRUCT, element_bytes(element), memory};
        *kept = pair;
        return true;
    }
    set(arg, OCLET_ARG_NUMBER, element_type(element), memory, element_bytes(element));
    Py_DECREF(pair);
    return true;
}

bool value_read(PyObject *given, const char *what, oclet_arg *arg, PyObject **kept) {
    if (PyLong_Check(given))
        return read_integer(given, what, arg);
    if (PyFloat_CheckExact(given))
        return SET_NUMBER(arg, OCLET_DOUBLE, double, PyFloat_AsDouble(given));
    return read_scalar(given, arg) || read_any(given, what, arg, kept);
}
