/* The algorithms that pick or order items: select, sort and top. */
#include "algorithms/algorithms.h"

#include "sizes.h"

static PyObject *select_items(PyObject *queue, PyObject *args, PyObject *keywords) {
    job call;
    oclet_select_desc desc = {0};
    PyObject *x, *count = Py_None;
    if (!job_begin(&call, queue, args, keywords, "Os|$zOOO:select",
                   NAMES("", "predicate", "expression", "count", "out", "dtype"), &x, &desc.predicate, &desc.expression,
                   &count, &call.out, &call.dtype))
        return job_end(&call, NULL);
    desc.in = object_of(x = job_input(&call, x));
    PyObject *element = job_wanted_element(&call);
    JOB_BIND(&call, &desc);
    const oclet_shape items = sizes_of_buffer(desc.in), most = {OCLET_SHAPE(sizes_count(&items))};
    PyObject *out =
        job_output(&call, element ? element : job_item_element(&call, desc.expression, &items, x, NULL), &most);
    desc.out = object_of(out);
    desc.expression = job_convert(&call, desc.expression, element, &items, x);
    size_t kept = 0;
    if (count == Py_None)
        desc.result = OCLET_RESULT(kept);
    else
        desc.count = object_of(job_target(&call, count, "count"));
    (void)CALL(oclet_select(call.queue, &desc, NULL));
    return job_end(&call, count == Py_None ? job_trim(&call, out, kept) : out);
}

// As in NumPy, the default is the last axis, and None means all the items as one line. Segments have no axis.
static oclet_axes read_axis(PyObject *given, const oclet_buffer *items, bool has_segments) {
    return given ? sizes_read_axis_set(given, sizes_of_buffer(items).rank) : has_segments ? 0 : OCLET_AXIS(-1);
}

typedef struct ordering {
    PyObject *keys, *axis, *starts, *runs;
    int descending;
    oclet_sort_desc desc;
} ordering;

#define ORDER_FORMAT "OpzzOO"
#define ORDER_NAMES "axis", "descending", "expression", "less", "starts", "runs"
#define ORDER_TARGETS(how)                                                                                             \
    &(how).axis, &(how).descending, &(how).desc.expression, &(how).desc.less, &(how).starts, &(how).runs
#define ORDER_PARAMETERS "axis=-1, descending=False, expression=None, less=None, starts=None, runs=None, "

static void order(job *call, ordering *how) {
    oclet_sort_desc *desc = &how->desc;
    desc->keys = object_of(how->keys);
    desc->descending = how->descending;
    desc->starts = object_of(job_optional_input(call, how->starts));
    desc->runs = object_of(job_optional_input(call, how->runs));
    desc->axes = read_axis(how->axis, desc->keys, desc->starts || desc->runs);
    JOB_BIND(call, desc);
    (void)CALL(oclet_sort(call->queue, desc, NULL));
}

static PyObject *sort(PyObject *queue, PyObject *args, PyObject *keywords) {
    job call;
    ordering how = {.starts = Py_None, .runs = Py_None};
    PyObject *values = Py_None;
    if (!job_begin(&call, queue, args, keywords, "O|O$" ORDER_FORMAT ":sort", NAMES("", "values", ORDER_NAMES),
                   &how.keys, &values, ORDER_TARGETS(how)))
        return job_end(&call, NULL);
    how.keys = job_target(&call, how.keys, "keys");
    how.desc.values = values == Py_None ? NULL : object_of(job_target(&call, values, "values"));
    order(&call, &how);
    return job_end(&call, Py_None);
}

static PyObject *argsort(PyObject *queue, PyObject *args, PyObject *keywords) {
    job call;
    ordering how = {.starts = Py_None, .runs = Py_None};
    if (!job_begin(&call, queue, args, keywords, "O|$" ORDER_FORMAT "OO:argsort",
                   NAMES("", ORDER_NAMES, "out", "dtype"), &how.keys, ORDER_TARGETS(how), &call.out, &call.dtype))
        return job_end(&call, NULL);
    how.keys = job_input(&call, how.keys);
    const oclet_shape shape = sizes_of_buffer(object_of(how.keys));
    PyObject *out = job_index_output(&call, &shape);
    how.desc.indices = object_of(out);
    order(&call, &how);
    return job_end(&call, how.axis == Py_None && call.out == Py_None ? job_trim(&call, out, sizes_count(&shape)) : out);
}

static PyObject *top(PyObject *queue, PyObject *args, PyObject *keywords) {
    job call;
    oclet_top_desc desc = {0};
    PyObject *x, *how_many, *axis = NULL;
    int smallest = false;
    if (!job_begin(&call, queue, args, keywords, "OO|$Opz:top", NAMES("", "count", "axis", "smallest", "expression"),
                   &x, &how_many, &axis, &smallest, &desc.expression))
        return job_end(&call, NULL);
    size_t count = 0;
    sizes_read(how_many, "count", &count, 1);
    desc.in = object_of(x = job_input(&call, x));
    desc.smallest = smallest;
    desc.axes = read_axis(axis, desc.in, false);
    JOB_BIND(&call, &desc);
    const oclet_shape items = sizes_of_buffer(desc.in);
    oclet_shape shape = desc.axes ? items : (oclet_shape){OCLET_SHAPE(count)};
    for (unsigned each = 0; each < shape.rank; each++)
        if (axis ? desc.axes & OCLET_AXIS(each) : each + 1 == shape.rank)
            shape.shape[each] = count;
    PyObject *best = job_new(&call, job_item_element(&call, desc.expression, &items, x, NULL), &shape);
    PyObject *indices = job_index_output(&call, &shape);
    desc.out = object_of(best);
    desc.indices = object_of(indices);
    return job_end(&call,
                   CALL(oclet_top(call.queue, &desc, NULL)) ? job_keep(&call, PyTuple_Pack(2, best, indices)) : NULL);
}

PyMethodDef ordering_queue_methods[] = {
    KEYWORD_METHOD("select", select_items,
                   "($self, x, /, predicate, *, expression=None, count=None, out=None, dtype=None, " JOB_PARAMETERS,
                   "Waits, and returns the items that pass, in their order.\n\n"
                   "With a Buffer as `count`, it stores their number there, and returns all of the output at once."),
    KEYWORD_METHOD("sort", sort, "($self, keys, /, values=None, *, " ORDER_PARAMETERS JOB_PARAMETERS,
                   "Sorts the keys in place, stably, and the values along with them."),
    KEYWORD_METHOD("argsort", argsort, "($self, keys, /, *, " ORDER_PARAMETERS "out=None, dtype=None, " JOB_PARAMETERS,
                   "The indices that would sort the keys."),
    KEYWORD_METHOD("top", top, "($self, x, /, count, *, axis=-1, smallest=False, expression=None, " JOB_PARAMETERS,
                   "The greatest few items of each line, the best first, and their indices."),
    {NULL},
};
