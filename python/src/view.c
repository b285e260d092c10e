#include "view.h"

#include "element.h"
#include "sizes.h"

static PyObject *wrap_like(PyObject *self, oclet_buffer *view) {
    return handle_wrap(buffer_type, view, as_handle(self)->queue, as_handle(self)->detail);
}

// A view's strides count through its parent's elements in their order, as if that were contiguous.
typedef struct indexing {
    const oclet_buffer_info *parent;
    unsigned axis; // the parent's next
    oclet_view_desc view;
} indexing;

static ptrdiff_t next_stride(const indexing *self) {
    size_t stride = 1;
    for (unsigned axis = self->axis + 1; axis < self->parent->rank; axis++)
        stride *= self->parent->shape[axis];
    return (ptrdiff_t)stride;
}

static void add_axis(indexing *self, size_t size, ptrdiff_t stride) {
    if (self->view.rank == OCLET_MAX_RANK) {
        PyErr_Format(PyExc_IndexError, "a Buffer has at most %d axes", OCLET_MAX_RANK);
        return;
    }
    self->view.shape[self->view.rank] = size;
    self->view.strides[self->view.rank++] = stride;
}

static void keep_axes(indexing *self, Py_ssize_t count) {
    for (; count > 0; count--, self->axis++)
        add_axis(self, self->parent->shape[self->axis], next_stride(self));
}

static void take_slice(indexing *self, PyObject *slice) {
    Py_ssize_t start, stop, step;
    if (PySlice_Unpack(slice, &start, &stop, &step) < 0)
        return;
    Py_ssize_t count = PySlice_AdjustIndices((Py_ssize_t)self->parent->shape[self->axis], &start, &stop, step);
    self->view.offset += count > 0 ? (size_t)(start * next_stride(self)) : 0;
    add_axis(self, (size_t)count, count > 1 ? step * next_stride(self) : 0);
    self->axis++;
}

static void take_one(indexing *self, PyObject *given) {
    Py_ssize_t index = PyNumber_AsSsize_t(given, PyExc_IndexError), size = (Py_ssize_t)self->parent->shape[self->axis];
    if (PyErr_Occurred())
        return;
    if (index < -size || index >= size) {
        PyErr_Format(PyExc_IndexError, "index %zd is out of bounds for axis %u with size %zd", index, self->axis, size);
        return;
    }
    self->view.offset += (size_t)((index < 0 ? index + size : index) * next_stride(self));
    self->axis++;
}

// How many of the parent's axes the keys leave to an ellipsis, or else to the end.
static Py_ssize_t count_spare_axes(const indexing *self, PyObject *keys) {
    Py_ssize_t spare = self->parent->rank, ellipses = 0;
    for (Py_ssize_t i = 0; i < PyTuple_Size(keys); i++) {
        PyObject *key = PyTuple_GetItem(keys, i);
        ellipses += key == Py_Ellipsis;
        spare -= key != Py_Ellipsis && key != Py_None;
    }
    if (spare < 0 || ellipses > 1)
        PyErr_Format(PyExc_IndexError, "%R has too many indices for %u axes", keys, self->parent->rank);
    return spare;
}

static void take_keys(indexing *self, PyObject *keys) {
    Py_ssize_t spare = count_spare_axes(self, keys);
    for (Py_ssize_t i = 0; !PyErr_Occurred() && i < PyTuple_Size(keys); i++) {
        PyObject *key = PyTuple_GetItem(keys, i);
        if (key == Py_None)
            add_axis(self, 1, 0);
        else if (key == Py_Ellipsis)
            keep_axes(self, spare);
        else if (PySlice_Check(key))
            take_slice(self, key);
        else if (PyIndex_Check(key) && !PyBool_Check(key) && !PySequence_Check(key))
            take_one(self, key);
        else
            calls_refuse_type(key, "an index", "an integer, a slice, ... or None (to gather, use a Table or select)");
    }
    if (!PyErr_Occurred())
        keep_axes(self, self->parent->rank - self->axis);
}

// A field starts inside an element, so it is reached through a view of all the allocation's bytes.
static oclet_buffer *view_field(const oclet_buffer_info *parent, oclet_view_desc *field) {
    const oclet_view_desc all = {.count = oclet_buffer_get_info(parent->whole)->layout.count, .type = OCLET_UCHAR};
    field->offset += parent->offset_bytes;
    field->rank = parent->rank;
    field->has_strides = true;
    for (unsigned axis = 0; axis < parent->rank; axis++) {
        field->shape[axis] = parent->shape[axis];
        field->strides[axis] = parent->strides[axis] * (ptrdiff_t)(parent->layout.element_bytes / field->element_bytes);
    }
    oclet_buffer *bytes = oclet_buffer_view(parent->whole, &all), *view = oclet_buffer_view(bytes, field);
    oclet_release(bytes);
    return view;
}

static PyObject *take_field(PyObject *self, PyObject *name) {
    PyObject *found = calls_helper("field", "(OO)", as_handle(self)->detail, name), *element, *view = NULL;
    Py_ssize_t offset;
    if (found && PyArg_ParseTuple(found, "On", &element, &offset)) {
        oclet_view_desc field = {.offset = (size_t)offset, ELEMENT_FIELDS(element)};
        view = handle_wrap(buffer_type, MAKE(view_field(oclet_buffer_get_info(object_of(self)), &field)),
                           as_handle(self)->queue, element);
    }
    Py_XDECREF(found);
    return view;
}

PyObject *view_index(PyObject *self, PyObject *key, bool *is_item) {
    *is_item = false;
    if (PyUnicode_Check(key))
        return take_field(self, key);
    indexing made = {oclet_buffer_get_info(object_of(self)), .view.has_strides = true};
    PyObject *keys = PyTuple_Check(key) ? Py_NewRef(key) : PyTuple_Pack(1, key);
    if (keys)
        take_keys(&made, keys);
    Py_XDECREF(keys);
    if ((*is_item = made.view.rank == 0))
        add_axis(&made, 1, 0);
    return wrap_like(self, MAKE(oclet_buffer_view(object_of(self), &made.view)));
}

// Both f(2, 3) and f((2, 3)).
static PyObject *numbers_in(PyObject *args) {
    return PyTuple_Size(args) == 1 ? PyTuple_GetItem(args, 0) : args;
}

PyObject *view_reshape(PyObject *self, PyObject *args) {
    Py_ssize_t sizes[OCLET_MAX_RANK];
    oclet_shape shape = {sizes_read_signed(numbers_in(args), "shape", sizes, OCLET_MAX_RANK)};
    size_t *unknown = NULL;
    for (unsigned axis = 0; axis < shape.rank; axis++) {
        shape.shape[axis] = (size_t)sizes[axis];
        if (sizes[axis] == -1 && !unknown)
            *(unknown = &shape.shape[axis]) = 1;
    }
    if (unknown && sizes_count(&shape) > 0)
        *unknown = oclet_buffer_get_info(object_of(self))->layout.count / sizes_count(&shape);
    return wrap_like(self, MAKE(oclet_buffer_reshape(object_of(self), &shape)));
}

PyObject *view_transpose(PyObject *self, PyObject *args) {
    int order[OCLET_MAX_RANK];
    unsigned rank = oclet_buffer_get_info(object_of(self))->rank;
    unsigned count = args && PyTuple_Size(args) > 0 ? sizes_read_axes(numbers_in(args), rank, order) : 0;
    return wrap_like(self, MAKE(oclet_buffer_transpose(object_of(self), count > 0 ? order : NULL, count)));
}

PyObject *view_broadcast_to(PyObject *self, PyObject *sizes) {
    const oclet_shape shape = sizes_read_shape(sizes);
    return wrap_like(self, MAKE(oclet_buffer_broadcast(object_of(self), &shape)));
}

PyObject *view_as(PyObject *self, PyObject *dtype) {
    const oclet_buffer_info *info = oclet_buffer_get_info(object_of(self));
    PyObject *found =
        calls_helper("reinterpret", "(ONO)", as_handle(self)->detail, sizes_tuple(info->shape, info->rank), dtype);
    PyObject *element, *sizes, *view = NULL;
    if (found && PyArg_ParseTuple(found, "OO", &element, &sizes)) {
        oclet_view_desc desc = {ELEMENT_FIELDS(element)};
        desc.rank = sizes_read(sizes, "shape", desc.shape, OCLET_MAX_RANK);
        view =
            handle_wrap(buffer_type, MAKE(oclet_buffer_view(object_of(self), &desc)), as_handle(self)->queue, element);
    }
    Py_XDECREF(found);
    return view;
}
