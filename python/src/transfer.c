#include "transfer.h"

#include "create.h"
#include "sizes.h"

static const oclet_layout *layout_of(PyObject *buffer) {
    return &oclet_buffer_get_info(object_of(buffer))->layout;
}

static PyObject *shape_of(PyObject *buffer) {
    const oclet_buffer_info *info = oclet_buffer_get_info(object_of(buffer));
    return sizes_tuple(info->shape, info->rank);
}

// `out` may be None.
static PyObject *read_into(PyObject *buffer, oclet_queue *queue, PyObject *out) {
    PyObject *array = calls_helper("destination", "(ONO)", as_handle(buffer)->detail, shape_of(buffer), out);
    Py_buffer host;
    if (array && PyObject_GetBuffer(array, &host, PyBUF_WRITABLE) == 0) {
        const oclet_host_array room = {.bytes = (size_t)host.len};
        (void)CALL(oclet_read_typed(room, queue, object_of(buffer), 0, layout_of(buffer)->count, host.buf, NULL));
        PyBuffer_Release(&host);
    }
    if (PyErr_Occurred())
        Py_CLEAR(array);
    return array;
}

PyObject *transfer_array(PyObject *buffer, oclet_queue *queue) {
    return PyErr_Occurred() ? NULL : read_into(buffer, queue, Py_None);
}

PyObject *transfer_item(PyObject *buffer) {
    PyObject *array = buffer ? transfer_array(buffer, handle_queue(buffer, Py_None)) : NULL;
    PyObject *item = array ? PySequence_GetItem(array, 0) : NULL;
    Py_XDECREF(array);
    return item;
}

static bool copy_from(PyObject *buffer, oclet_queue *queue, PyObject *source) {
    // As in NumPy, the source may have more axes, if those lead and have a size of 1.
    const oclet_shape own = sizes_of_buffer(object_of(buffer));
    oclet_shape shape = {0};
    while (shape.rank + own.rank < oclet_buffer_get_info(object_of(source))->rank)
        shape.shape[shape.rank++] = 1;
    for (unsigned axis = 0; axis < own.rank; axis++)
        shape.shape[shape.rank++] = own.shape[axis];
    PyObject *agrees = calls_helper("check_copy", "(OO)", as_handle(buffer)->detail, as_handle(source)->detail);
    Py_XDECREF(agrees);
    oclet_buffer *from = MAKE(oclet_buffer_broadcast(object_of(source), &shape));
    bool copied = CALL(oclet_copy(queue, object_of(buffer), 0, from, 0, layout_of(buffer)->count, NULL));
    calls_release(from);
    return copied;
}

bool transfer_assign(PyObject *buffer, oclet_queue *queue, PyObject *data) {
    if (PyErr_Occurred())
        return false;
    if (Py_IS_TYPE(data, buffer_type))
        return copy_from(buffer, queue, data);
    PyObject *array = calls_helper("source", "(ONO)", as_handle(buffer)->detail, shape_of(buffer), data);
    Py_buffer host;
    if (array && PyObject_GetBuffer(array, &host, PyBUF_SIMPLE) == 0) {
        const oclet_host_array room = {.bytes = (size_t)host.len};
        size_t count = layout_of(buffer)->count, given = room.bytes / layout_of(buffer)->element_bytes;
        (void)CALL(given < count ? oclet_fill_typed(room, queue, object_of(buffer), 0, count, host.buf, given, NULL)
                                 : oclet_write_typed(room, queue, object_of(buffer), 0, count, host.buf, NULL));
        PyBuffer_Release(&host);
    }
    Py_XDECREF(array);
    return !PyErr_Occurred();
}

PyObject *transfer_read(PyObject *self, PyObject *args, PyObject *keywords) {
    PyObject *out = Py_None, *on = Py_None;
    oclet_queue *queue =
        PARSE(args, keywords, "|O$O:read", NAMES("out", "queue"), &out, &on) ? handle_queue(self, on) : NULL;
    return queue ? read_into(self, queue, out) : NULL;
}

PyObject *transfer_write(PyObject *self, PyObject *args, PyObject *keywords) {
    PyObject *data, *on = Py_None;
    return PARSE(args, keywords, "O|$O:write", NAMES("data", "queue"), &data, &on) &&
                   transfer_assign(self, handle_queue(self, on), data)
               ? Py_NewRef(Py_None)
               : NULL;
}

PyObject *transfer_copy(PyObject *self, PyObject *args, PyObject *keywords) {
    return PARSE(args, keywords, ":copy", (char *[]){NULL})
               ? create_copy(as_handle(self)->queue, self, oclet_label(object_of(self)))
               : NULL;
}

// NumPy converts the result to `dtype` itself.
PyObject *transfer_to_numpy(PyObject *self, PyObject *args, PyObject *keywords) {
    PyObject *dtype = Py_None, *copy = Py_None;
    if (!PARSE(args, keywords, "|OO:__array__", NAMES("dtype", "copy"), &dtype, &copy))
        return NULL;
    if (copy == Py_False)
        return PyErr_Format(PyExc_ValueError, "a Buffer is on the device, so an array of it must be a copy");
    return transfer_array(self, handle_queue(self, Py_None));
}
