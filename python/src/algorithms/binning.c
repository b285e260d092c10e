/* The algorithms that find a place for each item: search, histogram and scatter. */
#include "algorithms/algorithms.h"

#include "element.h"
#include "sizes.h"

static PyObject *search(PyObject *queue, PyObject *args, PyObject *keywords) {
    job call;
    oclet_search_desc desc = {0};
    PyObject *sorted, *x;
    int right = false;
    if (!job_begin(&call, queue, args, keywords, "OO|$pzOO:search",
                   NAMES("", "", "right", "expression", "out", "dtype"), &sorted, &x, &right, &desc.expression,
                   &call.out, &call.dtype))
        return job_end(&call, NULL);
    desc.sorted = object_of(job_input(&call, sorted));
    desc.in = object_of(job_input(&call, x));
    desc.right = right;
    JOB_BIND(&call, &desc);
    const oclet_shape shape = sizes_of_buffer(desc.in);
    PyObject *out = job_index_output(&call, &shape);
    desc.out = object_of(out);
    (void)CALL(oclet_search(call.queue, &desc, NULL));
    return job_end(&call, out);
}

static PyObject *histogram(PyObject *queue, PyObject *args, PyObject *keywords) {
    job call;
    oclet_histogram_desc desc = {0};
    PyObject *x, *bins = Py_None, *range = Py_None, *weights = Py_None;
    if (!job_begin(&call, queue, args, keywords, "O|OO$OzzOO:histogram",
                   NAMES("", "bins", "range", "weights", "expression", "predicate", "out", "dtype"), &x, &bins, &range,
                   &weights, &desc.expression, &desc.predicate, &call.out, &call.dtype) ||
        (range != Py_None && !PyArg_Parse(range, "(dd);range must be (low, high)", &desc.low, &desc.high)))
        return job_end(&call, NULL);
    if ((bins == Py_None) == (call.out == Py_None))
        return job_end(&call, PyErr_Format(PyExc_TypeError, "histogram() needs either bins or out"));
    if (range != Py_None && desc.low == desc.high) { // as in NumPy; to the library, two zeros are no range
        desc.low -= 0.5;
        desc.high += 0.5;
    }
    if (PySequence_Check(bins) && PySequence_Size(bins) > 1)
        return job_end(&call, PyErr_Format(PyExc_TypeError, "bins must be a count; for uneven bins, count the places "
                                                            "that search(edges[1:-1], x, right=True) gives"));
    PyErr_Clear(); // a 0-d array has no length
    oclet_shape shape = {1};
    if (bins != Py_None)
        sizes_read(bins, "bins", shape.shape, 1);
    desc.in = object_of(job_input(&call, x));
    desc.weights = object_of(weights = job_optional_input(&call, weights));
    PyObject *element = job_wanted_element(&call);
    if (element_is_bool(element))
        return job_end(&call, PyErr_Format(PyExc_TypeError, "a histogram cannot count in bools"));
    JOB_BIND(&call, &desc);
    if (!element)
        element = weights ? job_keep(&call, calls_helper("combined", "(Os)", as_handle(weights)->detail, "sum"))
                          : job_element(&call, OCLET_LONG);
    PyObject *out = job_output(&call, element, &shape);
    desc.out = object_of(out);
    (void)CALL(oclet_histogram(call.queue, &desc, NULL));
    return job_end(&call, out);
}

static PyObject *scatter(PyObject *queue, PyObject *args, PyObject *keywords) {
    job call;
    oclet_scatter_desc desc = {0};
    PyObject *x, *indices, *out;
    const char *op = NULL;
    if (!job_begin(&call, queue, args, keywords, "OOO|z$zz:scatter",
                   NAMES("", "", "out", "op", "expression", "predicate"), &x, &indices, &out, &op, &desc.expression,
                   &desc.predicate))
        return job_end(&call, NULL);
    desc.combines = op != NULL;
    desc.op = op ? job_operator(op) : OCLET_SUM;
    desc.in = object_of(job_input(&call, x));
    desc.indices = object_of(job_input(&call, indices));
    desc.out = object_of(job_target(&call, out, "out"));
    if (desc.out && element_is_bool(as_handle(out)->detail)) {
        desc.expression = job_truth(&call, desc.expression);
        desc.op = op ? job_bool_operator(desc.op) : desc.op;
    }
    JOB_BIND(&call, &desc);
    (void)CALL(oclet_scatter(call.queue, &desc, NULL));
    return job_end(&call, out);
}

PyMethodDef binning_queue_methods[] = {
    KEYWORD_METHOD("search", search,
                   "($self, sorted, x, /, *, right=False, expression=None, out=None, dtype=None, " JOB_PARAMETERS,
                   "Where each item belongs among sorted keys, as np.searchsorted."),
    KEYWORD_METHOD("histogram", histogram,
                   "($self, x, /, bins=None, range=None, *, weights=None, expression=None, predicate=None, out=None, "
                   "dtype=None, " JOB_PARAMETERS,
                   "Counts the items in even bins over `range`. Without one, each item is the number of its bin."),
    KEYWORD_METHOD("scatter", scatter,
                   "($self, x, indices, /, out, op=None, *, expression=None, predicate=None, " JOB_PARAMETERS,
                   "Stores each item in `out` at its index, or combines it there by `op`. Returns `out`."),
    {NULL},
};
