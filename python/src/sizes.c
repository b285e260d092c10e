#include "sizes.h"

unsigned sizes_read_signed(PyObject *given, const char *what, Py_ssize_t *numbers, unsigned capacity) {
    if (PyErr_Occurred())
        return 0;
    bool is_one = !PyTuple_Check(given) && !PyList_Check(given);
    Py_ssize_t count = is_one ? 1 : PySequence_Size(given);
    if (count < 1 || count > (Py_ssize_t)capacity) {
        PyErr_Format(PyExc_ValueError, "%s has %zd numbers, but must have from 1 to %u", what, count, capacity);
        return 0;
    }
    for (Py_ssize_t i = 0; i < count; i++) {
        PyObject *item = is_one ? Py_NewRef(given) : PySequence_GetItem(given, i);
        if (item && PyIndex_Check(item))
            numbers[i] = PyNumber_AsSsize_t(item, PyExc_OverflowError);
        else if (item)
            calls_refuse_type(item, what, "an integer or a tuple of integers");
        Py_XDECREF(item);
        if (PyErr_Occurred())
            return 0;
    }
    return (unsigned)count;
}

unsigned sizes_read(PyObject *given, const char *what, size_t *sizes, unsigned capacity) {
    Py_ssize_t numbers[OCLET_MAX_RANK] = {0};
    unsigned count = sizes_read_signed(given, what, numbers, capacity);
    for (unsigned i = 0; i < count; i++) {
        if (numbers[i] < 0) {
            PyErr_Format(PyExc_ValueError, "%s is %R, but must not be negative", what, given);
            return 0;
        }
        sizes[i] = (size_t)numbers[i];
    }
    return count;
}

oclet_shape sizes_read_shape(PyObject *given) {
    oclet_shape shape = {0};
    shape.rank = sizes_read(given, "shape", shape.shape, OCLET_MAX_RANK);
    return shape;
}

unsigned sizes_read_axes(PyObject *given, unsigned rank, int axes[OCLET_MAX_RANK]) {
    Py_ssize_t numbers[OCLET_MAX_RANK] = {0}, limit = rank;
    unsigned count = sizes_read_signed(given, "axis", numbers, OCLET_MAX_RANK), seen = 0;
    for (unsigned i = 0; i < count; i++) {
        Py_ssize_t axis = numbers[i] < 0 ? numbers[i] + limit : numbers[i];
        if (axis < 0 || axis >= limit || (seen >> axis & 1)) {
            PyErr_Format(PyExc_ValueError, "axis is %R, but must name distinct axes of the %u that there are", given,
                         rank);
            return 0;
        }
        seen |= 1u << axis;
        axes[i] = (int)axis;
    }
    return count;
}

oclet_axes sizes_read_axis_set(PyObject *given, unsigned rank) {
    int axes[OCLET_MAX_RANK];
    oclet_axes set = 0;
    for (unsigned i = given == Py_None ? 0 : sizes_read_axes(given, rank, axes); i-- > 0;)
        set |= OCLET_AXIS(axes[i]);
    return set;
}

oclet_shape sizes_of_buffer(const oclet_buffer *buffer) {
    const oclet_buffer_info *info = oclet_buffer_get_info(buffer);
    oclet_shape shape = {info ? info->rank : 0};
    if (info)
        memcpy(shape.shape, info->shape, sizeof shape.shape);
    return shape;
}

size_t sizes_count(const oclet_shape *shape) {
    size_t count = 1;
    for (unsigned axis = 0; axis < shape->rank; axis++)
        count *= shape->shape[axis];
    return count;
}

// As signed numbers, so that this serves for strides too.
PyObject *sizes_tuple(const size_t *sizes, size_t count) {
    PyObject *tuple = PyErr_Occurred() ? NULL : PyTuple_New((Py_ssize_t)count);
    for (size_t i = 0; tuple && i < count; i++) {
        PyObject *size = PyLong_FromSsize_t((Py_ssize_t)sizes[i]);
        if (!size || PyTuple_SetItem(tuple, (Py_ssize_t)i, size) < 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

void sizes_read_unsigned(PyObject *given, const char *what, uint64_t most, uint64_t *number) {
    PyObject *integer = given && !PyErr_Occurred() ? PyNumber_Index(given) : NULL;
    if (!integer)
        return;
    *number = PyLong_AsUnsignedLongLong(integer);
    if (PyErr_Occurred() || *number > most) {
        PyErr_Clear();
        PyErr_Format(PyExc_ValueError, "%s is %R, but must be from 0 to %llu", what, integer, (unsigned long long)most);
    }
    Py_DECREF(integer);
}
