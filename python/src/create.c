#include "create.h"

#include "element.h"
#include "sizes.h"

// Every buffer has a shape, as the rules for flat ones are not NumPy's.
static oclet_buffer_desc describe(PyObject *element, const oclet_shape *shape, const char *label) {
    oclet_buffer_desc desc = {label, ELEMENT_FIELDS(element), .rank = shape->rank};
    memcpy(desc.shape, shape->shape, sizeof desc.shape);
    return desc;
}

static PyObject *create(PyObject *queue, PyObject *element, const oclet_buffer_desc *desc) {
    oclet_context *context = oclet_context_of(object_of(queue));
    return handle_wrap(buffer_type, MAKE(oclet_buffer_create(context, desc)), queue, element);
}

PyObject *create_empty(PyObject *queue, PyObject *element, const oclet_shape *shape, const char *label) {
    if (PyErr_Occurred())
        return NULL;
    oclet_buffer_desc desc = describe(element, shape, label);
    desc.scratch = true;
    desc.queue = object_of(queue);
    return create(queue, element, &desc);
}

PyObject *create_from(PyObject *queue, PyObject *data, PyObject *dtype, const char *label) {
    PyObject *packed = calls_helper("pack", "(OO)", data, dtype), *array, *element, *sizes, *self = NULL;
    Py_buffer host;
    if (packed && PyArg_ParseTuple(packed, "OOO", &array, &element, &sizes) &&
        PyObject_GetBuffer(array, &host, PyBUF_SIMPLE) == 0) {
        const oclet_shape shape = sizes_read_shape(sizes);
        oclet_buffer_desc desc = describe(element, &shape, label);
        desc.data = host.buf;
        self = create(queue, element, &desc);
        PyBuffer_Release(&host);
    }
    Py_XDECREF(packed);
    return self;
}

PyObject *create_copy(PyObject *queue, PyObject *buffer, const char *label) {
    oclet_buffer *from = object_of(buffer);
    const oclet_shape shape = sizes_of_buffer(from);
    PyObject *self = create_empty(queue, as_handle(buffer)->detail, &shape, label);
    if (self && !CALL(oclet_copy(object_of(queue), object_of(self), 0, from, 0, sizes_count(&shape), NULL)))
        Py_CLEAR(self);
    return self;
}

// Whether the data is a Buffer that needs no trip through the host, as one of another context or dtype does.
static bool is_at_hand(PyObject *queue, PyObject *data, PyObject *dtype) {
    if (!Py_IS_TYPE(data, buffer_type) || oclet_context_of(object_of(data)) != oclet_context_of(object_of(queue)))
        return false;
    PyObject *own = as_handle(data)->detail;
    if (dtype == Py_None) // NumPy makes the numbers of a subarray a last axis
        return !element_has_kind(own, 'V') || element_struct_name(own);
    PyObject *wanted = element_of(dtype);
    bool is_same = wanted && PyObject_RichCompareBool(wanted, own, Py_EQ) > 0;
    Py_XDECREF(wanted);
    return is_same;
}

static PyObject *upload(PyObject *queue, PyObject *args, PyObject *keywords) {
    PyObject *data, *dtype = Py_None;
    const char *label = NULL;
    if (!PARSE(args, keywords, "O|O$z:buffer", NAMES("data", "dtype", "label"), &data, &dtype, &label))
        return NULL;
    return is_at_hand(queue, data, dtype) ? create_copy(queue, data, label) : create_from(queue, data, dtype, label);
}

static PyObject *allocate(PyObject *queue, PyObject *args, PyObject *keywords, bool zeroed) {
    PyObject *sizes, *dtype;
    const char *label = NULL;
    if (!PARSE(args, keywords, zeroed ? "OO|$z:zeros" : "OO|$z:empty", NAMES("shape", "dtype", "label"), &sizes, &dtype,
               &label))
        return NULL;
    const oclet_shape shape = sizes_read_shape(sizes);
    PyObject *element = element_of(dtype);
    if (!element)
        return NULL;
    const oclet_buffer_desc desc = describe(element, &shape, label);
    PyObject *self = zeroed ? create(queue, element, &desc) : create_empty(queue, element, &shape, label);
    Py_DECREF(element);
    return self;
}

static PyObject *zeros(PyObject *queue, PyObject *args, PyObject *keywords) {
    return allocate(queue, args, keywords, true);
}

static PyObject *empty(PyObject *queue, PyObject *args, PyObject *keywords) {
    return allocate(queue, args, keywords, false);
}

static PyObject *adopt(PyObject *queue, PyObject *args, PyObject *keywords) {
    PyObject *memory, *dtype, *sizes = Py_None;
    const char *label = NULL;
    if (!PARSE(args, keywords, "OO|O$z:adopt_buffer", NAMES("memory", "dtype", "shape", "label"), &memory, &dtype,
               &sizes, &label))
        return NULL;
    cl_mem foreign = handle_foreign(memory, "memory", "MemoryObjectHolder");
    oclet_shape shape = sizes == Py_None ? (oclet_shape){0} : sizes_read_shape(sizes);
    PyObject *element = element_of(dtype);
    if (!element)
        return NULL;
    const oclet_buffer_desc desc = describe(element, &shape, label);
    oclet_buffer *adopted = MAKE(oclet_buffer_adopt(oclet_context_of(object_of(queue)), foreign, &desc));
    shape = sizes_of_buffer(adopted);
    PyObject *self = handle_wrap(buffer_type, MAKE(oclet_buffer_reshape(adopted, &shape)), queue, element);
    calls_release(adopted);
    Py_DECREF(element);
    return self;
}

PyMethodDef create_queue_methods[] = {
    KEYWORD_METHOD("buffer", upload, "($self, /, data, dtype=None, *, label=None)",
                   "A contiguous copy on the device of anything that np.asarray takes."),
    KEYWORD_METHOD("zeros", zeros, "($self, /, shape, dtype, *, label=None)", "A buffer of zeros."),
    KEYWORD_METHOD("empty", empty, "($self, /, shape, dtype, *, label=None)",
                   "A buffer whose contents are undefined. Its memory comes from a pool."),
    KEYWORD_METHOD("adopt_buffer", adopt, "($self, /, memory, dtype, shape=None, *, label=None)",
                   "A buffer that is a pyopencl.Buffer, or a cl_mem, of the same context."),
    {NULL},
};
