#include "buffer.h"

#include "element.h"
#include "sizes.h"
#include "transfer.h"
#include "view.h"

#define GETTER(name, value)                                                                                            \
    static PyObject *get_##name(PyObject *self, void *Py_UNUSED(unused)) {                                             \
        const oclet_buffer_info *info = oclet_buffer_get_info(object_of(self));                                        \
        return value;                                                                                                  \
    }
GETTER(shape, sizes_tuple(info->shape, info->rank))
GETTER(ndim, PyLong_FromSize_t(info->rank))
GETTER(size, PyLong_FromSize_t(info->layout.count))
GETTER(nbytes, PyLong_FromSize_t(info->layout.count * info->layout.element_bytes))
GETTER(contiguous, PyBool_FromLong(info->is_contiguous))

static PyObject *get_strides(PyObject *self, void *Py_UNUSED(unused)) {
    const oclet_buffer_info *info = oclet_buffer_get_info(object_of(self));
    size_t bytes[OCLET_MAX_RANK];
    for (unsigned axis = 0; axis < info->rank; axis++)
        bytes[axis] = (size_t)info->strides[axis] * info->layout.element_bytes;
    return sizes_tuple(bytes, info->rank);
}

static PyObject *get_dtype(PyObject *self, void *Py_UNUSED(unused)) {
    return Py_NewRef(element_field(as_handle(self)->detail, ELEMENT_DTYPE));
}

static PyObject *get_queue(PyObject *self, void *Py_UNUSED(unused)) {
    return Py_NewRef(as_handle(self)->queue);
}

static PyObject *get_transposed(PyObject *self, void *Py_UNUSED(unused)) {
    return view_transpose(self, NULL);
}

static PyObject *get_cl_mem(PyObject *self, void *Py_UNUSED(unused)) {
    cl_mem raw = NULL;
    bool is_empty = oclet_buffer_get_info(object_of(self))->layout.count == 0;
    return is_empty || CALL_FOR(raw, oclet_buffer_handle(object_of(self))) ? PyLong_FromVoidPtr(raw) : NULL;
}

static Py_ssize_t length(PyObject *self) {
    return (Py_ssize_t)oclet_buffer_get_info(object_of(self))->shape[0];
}

// Its length would otherwise decide, and `if found:` would be true for a count of 0.
static int refuse_truth(PyObject *Py_UNUSED(self)) {
    PyErr_SetString(PyExc_TypeError, "a Buffer is neither true nor false; read an element, or test its size");
    return -1;
}

// Identity would otherwise decide, and `x == 0` would be one False. NumPy's arrays make their own comparison.
static PyObject *refuse_comparison(PyObject *Py_UNUSED(self), PyObject *other, int Py_UNUSED(op)) {
    if (Py_IS_TYPE(other, buffer_type) || (PyNumber_Check(other) && !PySequence_Check(other)))
        return PyErr_Format(PyExc_TypeError, "a Buffer has no operators; compare in an expression, or use `is`");
    return Py_NewRef(Py_NotImplemented);
}

static PyObject *get_item(PyObject *self, PyObject *key) {
    bool is_item;
    PyObject *view = view_index(self, key, &is_item);
    PyObject *result = is_item ? transfer_item(view) : Py_XNewRef(view);
    Py_XDECREF(view);
    return result;
}

static int set_item(PyObject *self, PyObject *key, PyObject *value) {
    if (!value) {
        PyErr_SetString(PyExc_TypeError, "the elements of a Buffer cannot be deleted");
        return -1;
    }
    bool is_item;
    PyObject *view = view_index(self, key, &is_item);
    bool is_set = view && transfer_assign(view, handle_queue(self, Py_None), value);
    Py_XDECREF(view);
    return is_set ? 0 : -1;
}

// Single elements are read all at once, as each would otherwise take a trip to the device.
static PyObject *iterate(PyObject *self) {
    if (oclet_buffer_get_info(object_of(self))->rank > 1)
        return PyObject_CallFunction((PyObject *)&PyMap_Type, "NN", PyObject_GetAttrString(self, "__getitem__"),
                                     PyObject_CallFunction((PyObject *)&PyRange_Type, "n", length(self)));
    PyObject *array = transfer_array(self, handle_queue(self, Py_None));
    PyObject *items = array ? PyObject_GetIter(array) : NULL;
    Py_XDECREF(array);
    return items;
}

// It shows no element, so that it never waits.
static PyObject *represent(PyObject *self) {
    const char *label = oclet_label(object_of(self)), *quote = *label ? "'" : "";
    const oclet_device *device = oclet_queue_get_info(handle_queue(self, Py_None))->device;
    PyObject *shape = get_shape(self, NULL);
    PyObject *text =
        shape ? PyUnicode_FromFormat("<oclet.Buffer %s%s%s%s%R of %S%s, on %s>", quote, label, quote, *label ? " " : "",
                                     shape, element_field(as_handle(self)->detail, ELEMENT_DTYPE),
                                     oclet_buffer_get_info(object_of(self))->is_contiguous ? "" : ", strided",
                                     oclet_device_get_info(device)->name)
              : NULL;
    Py_XDECREF(shape);
    return text;
}

static PyMethodDef methods[] = {
    KEYWORD_METHOD("read", transfer_read, "($self, /, out=None, *, queue=None)",
                   "Waits for the elements, and returns them in a new array or in `out`."),
    KEYWORD_METHOD("write", transfer_write, "($self, /, data, *, queue=None)", "The same as self[...] = data."),
    KEYWORD_METHOD("copy", transfer_copy, "($self, /)", "A contiguous copy, on the device."),
    KEYWORD_METHOD("__array__", transfer_to_numpy, "($self, /, dtype=None, copy=None)", "For np.asarray."),
    {"reshape", view_reshape, METH_VARARGS,
     "reshape($self, /, *shape)\n--\n\nA view with another shape, in which one size may be -1. It never copies."},
    {"transpose", view_transpose, METH_VARARGS,
     "transpose($self, /, *axes)\n--\n\nA view with its axes in that order, or reversed."},
    {"broadcast_to", view_broadcast_to, METH_O,
     "broadcast_to($self, shape, /)\n--\n\nA view that repeats the elements, and cannot be written."},
    {"view", view_as, METH_O, "view($self, dtype, /)\n--\n\nThe same bytes as another type."},
    {NULL},
};

static PyGetSetDef properties[] = {
    {"shape", get_shape, NULL, "The size of each axis."},
    {"strides", get_strides, NULL, "In bytes, as in NumPy."},
    {"ndim", get_ndim, NULL, "The number of axes."},
    {"size", get_size, NULL, "The number of elements."},
    {"nbytes", get_nbytes, NULL, "The bytes in those."},
    {"dtype", get_dtype, NULL, "The type of an element."},
    {"contiguous", get_contiguous, NULL, "Whether the elements lie side by side in their order, as a kernel needs."},
    {"T", get_transposed, NULL, "A view with the axes reversed."},
    {"label", handle_label, NULL, "What messages call it."},
    {"queue", get_queue, NULL, "The queue that made it, which its transfers use by default."},
    {"cl_mem", get_cl_mem, NULL, "The driver's handle, or 0 if it is empty."},
    {NULL},
};

bool buffer_init(PyObject *module) {
    PyType_Slot slots[] = {{Py_tp_doc, (void *)"An array on the device, or a view of one."},
                           {Py_tp_dealloc, handle_free},
                           {Py_tp_methods, methods},
                           {Py_tp_getset, properties},
                           {Py_tp_repr, represent},
                           {Py_nb_bool, refuse_truth},
                           {Py_tp_richcompare, refuse_comparison},
                           {Py_tp_hash, PyType_GetSlot(&PyBaseObject_Type, Py_tp_hash)},
                           {Py_tp_iter, iterate},
                           {Py_mp_length, length},
                           {Py_mp_subscript, get_item},
                           {Py_mp_ass_subscript, set_item},
                           {0}};
    return (buffer_type = handle_add_type(module, "oclet.Buffer", slots, NULL, MADE_BY_METHODS));
}
