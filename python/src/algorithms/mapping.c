/* The algorithms that give an element for each item: evaluate and random. */
#include "algorithms/algorithms.h"

#include "element.h"
#include "sizes.h"

#include <oclet/binding.h>

static oclet_shape shape_of_items(job *call, PyObject *given) {
    oclet_shape shape = {0};
    if (given != Py_None)
        return sizes_read_shape(given);
    if (CALL(oclet_inputs_shape(call->inputs, call->input_count, &shape)) && shape.rank == 0)
        PyErr_Format(PyExc_TypeError, "evaluate() needs an array among its inputs, or else shape or out");
    return shape;
}

// `expressions` is a tuple, as `call->out` is if it is given.
static PyObject *evaluate_all(job *call, PyObject *expressions, PyObject *sizes) {
    PyObject *given = call->out, *elements[OCLET_MAX_OUTPUTS] = {0};
    Py_ssize_t count = PyTuple_Size(expressions);
    if (count < 1 || count > OCLET_MAX_OUTPUTS)
        return PyErr_Format(PyExc_ValueError, "evaluate() takes from 1 to %d expressions", OCLET_MAX_OUTPUTS);
    if (given != Py_None && (!PyTuple_Check(given) || PyTuple_Size(given) != count))
        return PyErr_Format(PyExc_TypeError, "out must be a tuple with a Buffer for each expression");
    oclet_output outputs[OCLET_MAX_OUTPUTS] = {0};
    for (Py_ssize_t i = 0; i < count; i++) {
        if (!PyArg_Parse(PyTuple_GetItem(expressions, i), "s;an expression must be a str", &outputs[i].expression))
            return NULL;
        call->out = given == Py_None ? given : PyTuple_GetItem(given, i);
        if (!(elements[i] = job_wanted_element(call)) && PyErr_Occurred())
            return NULL;
    }
    oclet_evaluate_desc desc = {.outputs = outputs + 1, .output_count = (size_t)count - 1};
    JOB_BIND(call, &desc);
    const oclet_shape shape = given == Py_None ? shape_of_items(call, sizes) : (oclet_shape){0};
    PyObject *results = PyErr_Occurred() ? NULL : job_keep(call, PyTuple_New(count));
    for (Py_ssize_t i = 0; results && i < count; i++) {
        PyObject *out = given == Py_None ? given : PyTuple_GetItem(given, i);
        if (out == Py_None && given != Py_None)
            return calls_refuse_type(out, "each of out", "a Buffer");
        if (!elements[i])
            elements[i] = job_item_element(call, outputs[i].expression, &shape, NULL, NULL);
        if (out == Py_None && !(out = job_new(call, elements[i], &shape)))
            return NULL;
        outputs[i].out = object_of(out);
        const oclet_shape items = sizes_of_buffer(outputs[i].out);
        outputs[i].expression = job_convert(call, outputs[i].expression, elements[i], &items, NULL);
        PyTuple_SetItem(results, i, Py_NewRef(out));
    }
    desc.out = outputs[0].out;
    desc.expression = outputs[0].expression;
    return CALL(oclet_evaluate(call->queue, &desc, NULL)) ? results : NULL;
}

static PyObject *evaluate(PyObject *queue, PyObject *args, PyObject *keywords) {
    job call;
    PyObject *expression, *sizes = Py_None;
    if (!job_begin(&call, queue, args, keywords, "O|$OOO:evaluate", NAMES("", "out", "dtype", "shape"), &expression,
                   &call.out, &call.dtype, &sizes))
        return job_end(&call, NULL);
    if (call.out != Py_None && sizes != Py_None)
        return job_end(&call, PyErr_Format(PyExc_TypeError, "give either out or shape"));
    if (PyTuple_Check(expression))
        return job_end(&call, evaluate_all(&call, expression, sizes));
    if (call.out != Py_None)
        call.out = job_keep(&call, PyTuple_Pack(1, call.out));
    PyObject *one = call.out ? job_keep(&call, PyTuple_Pack(1, expression)) : NULL;
    PyObject *results = one ? evaluate_all(&call, one, sizes) : NULL;
    return job_end(&call, results ? PyTuple_GetItem(results, 0) : NULL);
}

static void read_distribution(oclet_random_desc *desc, PyObject *below, PyObject *between, PyObject *normal) {
    oclet_random_range *range = &desc->range;
    if ((below != Py_None) + (between != Py_None) + (normal != Py_None) > 1) {
        PyErr_Format(PyExc_TypeError, "give only one of below, between and normal");
    } else if (below != Py_None) {
        range->kind = OCLET_RANGE_BELOW;
        sizes_read_unsigned(below, "below", UINT64_MAX, &range->bound);
    } else if (between != Py_None) {
        range->kind = OCLET_RANGE_BETWEEN;
        PyArg_Parse(between, "(dd);between must be (low, high)", &range->low, &range->high);
    } else if (normal != Py_None) {
        range->kind = OCLET_RANGE_AROUND;
        desc->distribution = OCLET_NORMAL;
        PyArg_Parse(normal, "(dd);normal must be (mean, deviation)", &range->mean, &range->deviation);
    }
}

static PyObject *draw(PyObject *queue, PyObject *args, PyObject *keywords) {
    job call;
    PyObject *sizes = Py_None, *seed = NULL, *stream = NULL, *offset = NULL;
    PyObject *below = Py_None, *between = Py_None, *normal = Py_None;
    if (!job_begin(&call, queue, args, keywords, "|OO$OOOOOOO:random",
                   NAMES("shape", "dtype", "seed", "stream", "offset", "below", "between", "normal", "out"), &sizes,
                   &call.dtype, &seed, &stream, &offset, &below, &between, &normal, &call.out))
        return job_end(&call, NULL);
    // A default seed would give the same numbers at every call.
    if (!seed || (sizes == Py_None) == (call.out == Py_None))
        return job_end(&call, PyErr_Format(PyExc_TypeError, "random() needs a seed, and either shape or out"));
    oclet_random_desc desc = {.label = call.label};
    uint64_t stream_number = 0;
    read_distribution(&desc, below, between, normal);
    sizes_read_unsigned(seed, "seed", UINT64_MAX, &desc.seed);
    sizes_read_unsigned(stream, "stream", UINT32_MAX, &stream_number);
    sizes_read_unsigned(offset, "offset", UINT64_MAX, &desc.offset);
    desc.stream = (uint32_t)stream_number;
    PyObject *element = job_wanted_element(&call);
    const oclet_shape shape = sizes == Py_None ? (oclet_shape){0} : sizes_read_shape(sizes);
    if (!element)
        element = job_element(&call, below != Py_None ? OCLET_LONG : OCLET_FLOAT);
    if (element_is_bool(element) && (below != Py_None || between != Py_None || normal != Py_None))
        return job_end(&call, PyErr_Format(PyExc_TypeError, "random bools take no below, between or normal"));
    if (element_is_bool(element))
        desc.range = (oclet_random_range){.kind = OCLET_RANGE_BELOW, .bound = 2};
    PyObject *out = job_output(&call, element, &shape);
    desc.out = object_of(out);
    (void)CALL(oclet_random(call.queue, &desc, NULL));
    return job_end(&call, out);
}

PyMethodDef mapping_queue_methods[] = {
    KEYWORD_METHOD("evaluate", evaluate, "($self, expression, /, *, out=None, dtype=None, shape=None, " JOB_PARAMETERS,
                   "Evaluates OpenCL C for each element of the broadcast inputs, in one pass.\n\n"
                   "A tuple of expressions gives a tuple of buffers."),
    KEYWORD_METHOD("random", draw,
                   "($self, /, shape=None, dtype=None, *, seed, stream=0, offset=0, below=None, between=None, "
                   "normal=None, out=None, label=None)",
                   "Random numbers that depend only on the arguments: by default, float32 in [0, 1)."),
    {NULL},
};
