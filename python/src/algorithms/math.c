/* Products and Fourier transforms. */
#include "algorithms/algorithms.h"

#include "algorithms/math_calls.h"
#include "sizes.h"

static const math_calls *load_math(void) {
    static const math_calls *calls;
    PyObject *capsule = calls ? NULL : calls_helper("load_math", "()");
    if (capsule)
        calls = PyCapsule_GetPointer(capsule, MATH_CAPSULE);
    Py_XDECREF(capsule);
    return calls;
}

static PyObject *multiply(PyObject *queue, PyObject *args, PyObject *keywords) {
    job call;
    PyObject *a, *b, *sizes, *whole_sizes;
    double alpha = 1, beta = 0;
    const math_calls *math;
    if (!job_begin(&call, queue, args, keywords, "OO|$ddOO:matmul", NAMES("", "", "alpha", "beta", "out", "dtype"), &a,
                   &b, &alpha, &beta, &call.out, &call.dtype) ||
        !(math = load_math()))
        return job_end(&call, NULL);
    if (beta != 0 && call.out == Py_None)
        return job_end(&call, PyErr_Format(PyExc_TypeError, "beta multiplies out, so matmul() needs that too"));
    a = job_input(&call, a);
    b = job_input(&call, b);
    PyObject *element = job_wanted_element(&call);
    PyObject *plan = job_keep(&call, calls_helper("product_plan", "(OOO)", a, b, call.out));
    if (!plan || !PyArg_ParseTuple(plan, "OOOO", &a, &b, &sizes, &whole_sizes))
        return job_end(&call, NULL);
    const oclet_shape shape = sizes_read_shape(sizes), whole = sizes_read_shape(whole_sizes);
    PyObject *out = job_output(&call, element ? element : as_handle(a)->detail, &shape);
    oclet_buffer *c = MAKE(oclet_buffer_reshape(object_of(out), &whole));
    (void)CALL(math->gemm(call.queue, math->matrix_of(c), alpha, math->matrix_of(object_of(a)),
                          math->matrix_of(object_of(b)), beta, NULL));
    calls_release(c);
    return job_end(&call, out);
}

// The library transforms the last axes, so both buffers are given to it as views that end with the chosen ones.
static void transform_along(job *call, oclet_fft_desc desc, const oclet_shape *signal, const int *axes,
                            unsigned count) {
    int order[OCLET_MAX_RANK];
    unsigned chosen = 0, rank = 0;
    for (unsigned i = 0; i < count; i++)
        chosen |= 1u << axes[i];
    desc.rank = count;
    desc.batch = 1;
    for (unsigned axis = 0; axis < signal->rank; axis++) {
        if (!(chosen >> axis & 1)) {
            order[rank++] = (int)axis;
            desc.batch *= signal->shape[axis];
        }
    }
    for (unsigned i = 0; i < count; i++) {
        order[rank++] = axes[i];
        desc.size[count - 1 - i] = signal->shape[axes[i]];
    }
    desc.in = MAKE(oclet_buffer_transpose(desc.in, order, rank));
    desc.out = MAKE(oclet_buffer_transpose(desc.out, order, rank));
    const math_calls *math = load_math();
    (void)CALL(math->fft(call->queue, &desc, NULL));
    calls_release(desc.in);
    calls_release(desc.out);
}

static PyObject *transform(PyObject *queue, PyObject *args, PyObject *keywords, const char *format) {
    const char *name = strchr(format, ':') + 1;
    bool gives_reals = strcmp(name, "irfft") == 0;
    job call;
    PyObject *x, *axis = NULL, *length = Py_None, *element, *sizes;
    if (!job_begin(&call, queue, args, keywords, format,
                   gives_reals ? NAMES("", "axis", "out", "length") : NAMES("", "axis", "out"), &x, &axis, &call.out,
                   &length) ||
        !load_math() || !(x = job_input(&call, x)))
        return job_end(&call, NULL);
    const oclet_shape given = sizes_of_buffer(object_of(x));
    int axes[OCLET_MAX_RANK] = {(int)given.rank - 1};
    unsigned count = axis ? sizes_read_axes(axis, given.rank, axes) : 1;
    if (count > 3)
        return job_end(&call, PyErr_Format(PyExc_ValueError, "%s() transforms at most 3 axes", name));
    job_wanted_element(&call);
    PyObject *plan =
        count > 0
            ? job_keep(&call, calls_helper("transform_plan", "(sOiOO)", name, x, axes[count - 1], length, call.out))
            : NULL;
    if (!plan || !PyArg_ParseTuple(plan, "OO", &element, &sizes))
        return job_end(&call, NULL);
    const oclet_shape made = sizes_read_shape(sizes);
    PyObject *out = job_output(&call, element, &made);
    const oclet_fft_desc desc = {object_of(x), object_of(out), .inverse = *name == 'i', .label = call.label};
    if (out)
        transform_along(&call, desc, gives_reals ? &made : &given, axes, count);
    return job_end(&call, out);
}

#define TRANSFORM(name, format)                                                                                        \
    static PyObject *name(PyObject *queue, PyObject *args, PyObject *keywords) {                                       \
        return transform(queue, args, keywords, format ":" #name);                                                     \
    }
TRANSFORM(fft, "O|O$O")
TRANSFORM(ifft, "O|O$O")
TRANSFORM(rfft, "O|O$O")
TRANSFORM(irfft, "O|O$OO")

#define TRANSFORM_PARAMETERS "($self, x, /, axis=-1, *, out=None, label=None"

PyMethodDef math_queue_methods[] = {
    KEYWORD_METHOD("matmul", multiply, "($self, a, b, /, *, alpha=1.0, beta=0.0, out=None, dtype=None)",
                   "alpha * (a @ b) + beta * out, with NumPy's rules for vectors and batches."),
    KEYWORD_METHOD("fft", fft, TRANSFORM_PARAMETERS ")", "As np.fft.fftn of complex numbers, along up to 3 axes."),
    KEYWORD_METHOD("ifft", ifft, TRANSFORM_PARAMETERS ")", "As np.fft.ifftn."),
    KEYWORD_METHOD("rfft", rfft, TRANSFORM_PARAMETERS ")", "As np.fft.rfftn."),
    KEYWORD_METHOD("irfft", irfft, TRANSFORM_PARAMETERS ", length=None)",
                   "As np.fft.irfftn. `length` is the result's along the last of the axes, and is even by default."),
    {NULL},
};
