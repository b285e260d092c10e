/* The algorithms that combine items by an operator: reduce and scan. */
#include "algorithms/algorithms.h"

#include "element.h"
#include "sizes.h"
#include "transfer.h"

typedef struct combination {
    const char *op, *expression, *combine, *identity;
    int skip_nan;
    PyObject *x, *keys;
    oclet_shape shape; // of the items
    PyObject *element; // of the output
} combination;

// The keywords that all three methods end with.
#define SHARED_FORMAT "zzzpOO"
#define SHARED_NAMES "expression", "combine", "identity", "skip_nan", "out", "dtype"
#define SHARED_TARGETS(call, how)                                                                                      \
    &(how).expression, &(how).combine, &(how).identity, &(how).skip_nan, &(call).out, &(call).dtype
#define SHARED_PARAMETERS                                                                                              \
    "expression=None, combine=None, identity=None, skip_nan=False, out=None, dtype=None, " JOB_PARAMETERS
#define SHARED_FIELDS(call, how)                                                                                       \
    .in = object_of((how).x), .keys = object_of((how).keys), .op = job_operator((how).op),                             \
    .expression = (how).expression, .combine = (how).combine, .identity = (how).identity, .skip_nan = (how).skip_nan,  \
    .inputs = (call).inputs, .input_count = (call).input_count, .preamble = (call).preamble, .label = (call).label

// The library's identity for a minimum would be 255, so bools have operators of their own.
static void combine_as_bools(job *call, combination *how) {
    oclet_op op = job_bool_operator(job_operator(how->op));
    if (how->skip_nan && !PyErr_Occurred())
        PyErr_Format(PyExc_TypeError, "skip_nan does not apply to bools; test for NaN in the expression");
    how->expression = job_truth(call, how->expression);
    if (how->combine) {
        how->combine = job_truth(call, how->combine);
    } else if (!how->identity && (op == OCLET_MIN || op == OCLET_MAX)) {
        how->op = "sum"; // the default, which gives way to `combine`
        how->combine = op == OCLET_MIN ? "a & b" : "a | b";
        how->identity = op == OCLET_MIN ? "1" : "0";
    }
}

static void prepare(job *call, combination *how) {
    job_operator(how->op);
    how->x = job_input(call, how->x);
    how->keys = job_optional_input(call, how->keys);
    how->shape = sizes_of_buffer(object_of(how->x));
    PyObject *wanted = job_wanted_element(call);
    job_bind(call);
    PyObject *items =
        wanted && how->expression ? wanted : job_item_element(call, how->expression, &how->shape, how->x, how->keys);
    PyObject *usual = how->combine ? items : job_keep(call, calls_helper("combined", "(Os)", items, how->op));
    how->element = wanted ? wanted : usual;
    if (element_is_bool(how->element))
        combine_as_bools(call, how);
}

static oclet_shape shape_after(const oclet_shape *items, oclet_axes axes, bool keeps_axes) {
    oclet_shape left = {0};
    for (unsigned axis = 0; axis < items->rank; axis++) {
        bool is_combined = !axes || (axes & OCLET_AXIS(axis));
        if (!is_combined || keeps_axes)
            left.shape[left.rank++] = is_combined ? 1 : items->shape[axis];
    }
    return left;
}

static PyObject *reduce(PyObject *queue, PyObject *args, PyObject *keywords) {
    job call;
    combination how = {"sum", .keys = Py_None};
    PyObject *axis = Py_None, *starts = Py_None;
    int keeps_axes = false;
    if (!job_begin(&call, queue, args, keywords, "O|s$OpO" SHARED_FORMAT ":reduce",
                   NAMES("", "op", "axis", "keepdims", "starts", SHARED_NAMES), &how.x, &how.op, &axis, &keeps_axes,
                   &starts, SHARED_TARGETS(call, how)))
        return job_end(&call, NULL);
    prepare(&call, &how);
    oclet_reduce_desc desc = {SHARED_FIELDS(call, how)};
    desc.axes = sizes_read_axis_set(axis, how.shape.rank);
    desc.starts = object_of(job_optional_input(&call, starts));
    oclet_shape shape = shape_after(&how.shape, desc.axes, keeps_axes);
    if (desc.starts) {
        size_t count = oclet_buffer_get_info(desc.starts)->layout.count;
        shape = (oclet_shape){OCLET_SHAPE(count - (count > 0))};
    }
    // The library would fill only the first element, which hides a forgotten axis.
    bool is_single = !desc.axes && !desc.starts;
    if (is_single && call.out != Py_None && !PyErr_Occurred() &&
        oclet_buffer_get_info(object_of(call.out))->layout.count != 1)
        PyErr_Format(PyExc_ValueError, "with no axis or starts there is one result, but out is %R", call.out);
    bool is_number = shape.rank == 0 && call.out == Py_None;
    PyObject *out = job_output(&call, how.element, shape.rank > 0 ? &shape : &(oclet_shape){OCLET_SHAPE(1)});
    desc.out = object_of(out);
    (void)CALL(oclet_reduce(call.queue, &desc, NULL));
    return job_end(&call, is_number ? job_keep(&call, transfer_item(out)) : out);
}

static PyObject *reduce_by_key(PyObject *queue, PyObject *args, PyObject *keywords) {
    job call;
    combination how = {"sum"};
    if (!job_begin(&call, queue, args, keywords, "OO|s$" SHARED_FORMAT ":reduce_by_key",
                   NAMES("", "", "op", SHARED_NAMES), &how.keys, &how.x, &how.op, SHARED_TARGETS(call, how)) ||
        !(how.keys = job_input(&call, how.keys)))
        return job_end(&call, NULL);
    PyObject *key_element = as_handle(how.keys)->detail;
    prepare(&call, &how);
    size_t runs = 0;
    const oclet_shape most = {OCLET_SHAPE(sizes_count(&how.shape))};
    PyObject *keys = job_new(&call, key_element, &most), *out = job_output(&call, how.element, &most);
    const oclet_reduce_desc desc = {SHARED_FIELDS(call, how), .out = object_of(out), .out_keys = object_of(keys),
                                    .result = OCLET_RESULT(runs)};
    (void)CALL(oclet_reduce(call.queue, &desc, NULL));
    keys = job_trim(&call, keys, runs);
    out = job_trim(&call, out, runs);
    return job_end(&call, out ? job_keep(&call, PyTuple_Pack(2, keys, out)) : NULL);
}

static PyObject *scan(PyObject *queue, PyObject *args, PyObject *keywords) {
    job call;
    combination how = {"sum", .keys = Py_None};
    PyObject *axis = Py_None, *starts = Py_None;
    int inclusive = false;
    if (!job_begin(&call, queue, args, keywords, "O|s$OpOO" SHARED_FORMAT ":scan",
                   NAMES("", "op", "axis", "inclusive", "starts", "keys", SHARED_NAMES), &how.x, &how.op, &axis,
                   &inclusive, &starts, &how.keys, SHARED_TARGETS(call, how)))
        return job_end(&call, NULL);
    prepare(&call, &how);
    oclet_scan_desc desc = {SHARED_FIELDS(call, how), .inclusive = inclusive};
    desc.axes = sizes_read_axis_set(axis, how.shape.rank);
    desc.starts = object_of(job_optional_input(&call, starts));
    PyObject *out = job_output(&call, how.element, &how.shape);
    desc.out = object_of(out);
    (void)CALL(oclet_scan(call.queue, &desc, NULL));
    return job_end(&call, out);
}

PyMethodDef combining_queue_methods[] = {
    KEYWORD_METHOD("reduce", reduce,
                   "($self, x, /, op='sum', *, axis=None, keepdims=False, starts=None, " SHARED_PARAMETERS,
                   "Combines the items along some axes, in each segment, or all of them.\n\n"
                   "If no axis is left and there is no `out`, it waits, and returns a NumPy scalar."),
    KEYWORD_METHOD("reduce_by_key", reduce_by_key, "($self, keys, x, /, op='sum', *, " SHARED_PARAMETERS,
                   "Combines the items of each run of equal keys. It waits, and returns the runs' keys and results."),
    KEYWORD_METHOD("scan", scan,
                   "($self, x, /, op='sum', *, axis=None, inclusive=False, starts=None, keys=None, " SHARED_PARAMETERS,
                   "Gives each item the combination of those before it and, if `inclusive`, of itself."),
    {NULL},
};
