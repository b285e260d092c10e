#include "algorithms/job.h"

#include "create.h"
#include "element.h"
#include "sizes.h"
#include "value.h"

#include <oclet/binding.h>

enum { OWN_INPUTS = 2 }; // room before the user's for `x` and `key`

static PyObject *table_type;

bool job_init(void) {
    return (table_type = calls_import("Table"));
}

PyObject *job_keep(job *self, PyObject *object) {
    bool is_kept = object && !PyErr_Occurred() && PyList_Append(self->kept, object) == 0;
    Py_XDECREF(object);
    return is_kept ? object : NULL;
}

static bool is_among(PyObject *name, char **names) {
    while (*names && PyUnicode_CompareWithASCIIString(name, *names) != 0)
        names++;
    return *names != NULL;
}

static void sort_keywords(job *self, PyObject *keywords, char **names, PyObject *own) {
    PyObject *name, *value;
    for (Py_ssize_t next = 0; keywords && !PyErr_Occurred() && PyDict_Next(keywords, &next, &name, &value);) {
        if (is_among(name, NAMES("preamble")))
            PyArg_Parse(value, "z;preamble must be a str", &self->preamble);
        else if (is_among(name, NAMES("label")))
            PyArg_Parse(value, "z;label must be a str", &self->label);
        else
            PyDict_SetItem(is_among(name, names) ? own : self->named, name, value);
    }
}

static bool text_has(PyObject *text, PyObject *name) {
    return PyUnicode_Check(text) && PyUnicode_Contains(text, name) > 0;
}

// Whether the name is in one of the arguments that is a text, or a tuple of texts.
static bool is_mentioned(PyObject *name, PyObject *arguments) {
    for (Py_ssize_t i = 0; i < PyList_Size(arguments); i++) {
        PyObject *each = PyList_GetItem(arguments, i);
        if (text_has(each, name))
            return true;
        for (Py_ssize_t k = 0; PyTuple_Check(each) && k < PyTuple_Size(each); k++)
            if (text_has(PyTuple_GetItem(each, k), name))
                return true;
    }
    return false;
}

// A misspelt keyword, such as `axes`, would otherwise pass for an input, and be ignored.
static void refuse_unused_inputs(job *self, PyObject *args, PyObject *keywords) {
    if (PyDict_Size(self->named) == 0 || (self->preamble && strstr(self->preamble, "include")))
        return;
    PyObject *arguments = job_keep(self, PyDict_Values(keywords)), *name, *value;
    if (arguments)
        PyList_SetSlice(arguments, 0, 0, args);
    for (Py_ssize_t next = 0; !PyErr_Occurred() && PyDict_Next(self->named, &next, &name, &value);)
        if (!is_mentioned(name, arguments))
            PyErr_Format(PyExc_TypeError, "%s() has no parameter %R, and no expression uses an input of that name",
                         self->method, name);
}

bool job_begin(job *self, PyObject *queue, PyObject *args, PyObject *keywords, const char *format, char **names, ...) {
    *self = (job){queue, object_of(queue), Py_None, Py_None, .method = strchr(format, ':') + 1};
    PyObject *own = (self->kept = PyList_New(0)) ? job_keep(self, PyDict_New()) : NULL;
    if (!own || !(self->named = job_keep(self, PyDict_New())) || !(self->elements = job_keep(self, PyList_New(0))))
        return false;
    sort_keywords(self, keywords, names, own);
    va_list targets;
    va_start(targets, names);
    if (!PyErr_Occurred() && PyArg_VaParseTupleAndKeywords(args, own, format, names, targets))
        refuse_unused_inputs(self, args, keywords);
    va_end(targets);
    return !PyErr_Occurred();
}

PyObject *job_end(job *self, PyObject *result) {
    result = PyErr_Occurred() ? NULL : Py_NewRef(result);
    PyMem_Free(self->inputs ? self->inputs - OWN_INPUTS : NULL);
    Py_XDECREF(self->kept);
    return result;
}

static PyObject *note_element(job *self, PyObject *element) {
    return element && !PyErr_Occurred() && PyList_Append(self->elements, element) == 0 ? element : NULL;
}

PyObject *job_input(job *self, PyObject *given) {
    if (!Py_IS_TYPE(given, buffer_type))
        given = job_keep(self, create_from(self->self, given, Py_None, NULL));
    return given && note_element(self, as_handle(given)->detail) ? given : NULL;
}

PyObject *job_optional_input(job *self, PyObject *given) {
    return given == Py_None ? NULL : job_input(self, given);
}

PyObject *job_target(job *self, PyObject *given, const char *name) {
    return Py_IS_TYPE(given, buffer_type) ? job_input(self, given)
                                          : calls_refuse_type(given, name, "a Buffer, as it is written");
}

PyObject *job_wanted_element(job *self) {
    if (self->out != Py_None && self->dtype != Py_None && !PyErr_Occurred())
        return PyErr_Format(PyExc_TypeError, "give either out or dtype");
    if (self->out != Py_None)
        return job_target(self, self->out, "out") ? as_handle(self->out)->detail : NULL;
    return self->dtype == Py_None ? NULL : note_element(self, job_keep(self, element_of(self->dtype)));
}

static bool is_python_float(PyObject *given) {
    return PyFloat_CheckExact(given) || PyComplex_CheckExact(given) || PyTuple_CheckExact(given);
}

// Returns whether the input is of doubles only because Python's floats are.
static bool read_input(job *self, const char *name, PyObject *given, oclet_input *input) {
    bool is_table = Py_IS_TYPE(given, (PyTypeObject *)table_type);
    bool is_array =
        Py_IS_TYPE(given, buffer_type) || (!PyTuple_Check(given) && PySequence_Check(given) && !PyUnicode_Check(given));
    if (is_table || is_array) {
        oclet_buffer *buffer = object_of(job_input(self, is_table ? PyTuple_GetItem(given, 0) : given));
        *input = is_table ? OCLET_TABLE(name, buffer) : OCLET_INPUT(name, buffer);
        return false;
    }
    oclet_arg arg;
    PyObject *kept = NULL;
    if (!value_read(given, name, &arg, &kept))
        return false;
    *input = oclet_input_make(name, arg);
    job_keep(self, kept);
    return is_python_float(given) && oclet_type_scalar(arg.type) == OCLET_DOUBLE;
}

static void round_to_floats(oclet_input *input) {
    cl_double16 wide;
    cl_float16 narrow = {0};
    memcpy(&wide, input->value.number, sizeof wide);
    for (unsigned lane = 0; lane < oclet_type_lanes(input->type); lane++)
        narrow.s[lane] = (float)wide.s[lane];
    memcpy(input->value.number, &narrow, sizeof narrow);
    input->type = oclet_type_vector(OCLET_FLOAT, oclet_type_lanes(input->type));
}

// OCLET_STRUCT if no buffer has floats. Scalars are numbered by size.
static oclet_type widest_float(const job *self) {
    oclet_type widest = OCLET_STRUCT;
    for (Py_ssize_t i = 0; i < PyList_Size(self->elements); i++) {
        oclet_type scalar = element_named_type(PyList_GetItem(self->elements, i), ELEMENT_WIDEST_FLOAT);
        widest = scalar > widest ? scalar : widest;
    }
    return widest;
}

static const char *keep_text(job *self, PyObject *text) {
    return job_keep(self, text) ? PyUnicode_AsUTF8AndSize(text, NULL) : NULL;
}

// The declarations follow the user's text, which so keeps its line numbers. They have guards, so one may be repeated.
static void declare_structs(job *self) {
    for (Py_ssize_t i = 0; !PyErr_Occurred() && i < PyList_Size(self->elements); i++) {
        PyObject *element = PyList_GetItem(self->elements, i);
        if (!element_struct_name(element))
            continue;
        self->preamble = keep_text(self, PyUnicode_FromFormat("%s\n\n%U", self->preamble ? self->preamble : "",
                                                              element_field(element, ELEMENT_DECLARATION)));
    }
}

static void read_inputs(job *self, oclet_input *inputs, bool *is_weak) {
    PyObject *key, *value;
    const char *name;
    size_t count = 0;
    for (Py_ssize_t next = 0; PyDict_Next(self->named, &next, &key, &value); count++) {
        if (PyArg_Parse(key, "s", &name))
            is_weak[count] = read_input(self, name, value, &inputs[count]);
        if (PyErr_Occurred())
            return;
    }
    self->input_count = count;

    // As in NumPy, a Python float does not turn an array of floats into one of doubles.
    oclet_type widest = widest_float(self);
    for (size_t i = 0; i < count; i++)
        if (is_weak[i] && (widest == OCLET_HALF || widest == OCLET_FLOAT))
            round_to_floats(&inputs[i]);
}

void job_bind(job *self) {
    if (PyErr_Occurred())
        return;
    size_t count = (size_t)PyDict_Size(self->named);
    oclet_input *all = PyMem_Calloc(OWN_INPUTS + count, sizeof *all);
    bool *is_weak = PyMem_Calloc(count + 1, sizeof *is_weak);
    self->inputs = all ? all + OWN_INPUTS : NULL;
    if (all && is_weak)
        read_inputs(self, all + OWN_INPUTS, is_weak);
    else
        PyErr_NoMemory();
    PyMem_Free(is_weak);
    declare_structs(self);
}

// Of the dtypes that stand for one vector, such as complex64 for float2, the result has that of an input.
PyObject *job_element(job *self, oclet_type type) {
    for (Py_ssize_t i = 0; !PyErr_Occurred() && oclet_type_lanes(type) > 1 && i < PyList_Size(self->elements); i++)
        if (element_type(PyList_GetItem(self->elements, i)) == type)
            return PyList_GetItem(self->elements, i);
    return job_keep(self, calls_helper("element_named", "(s)", oclet_type_name(type)));
}

// A mistake in an expression is met here first, and its message should name the call that the user made.
static oclet_status find_type(const job *self, const oclet_evaluate_desc *desc, const oclet_shape *shape,
                              oclet_type *type) {
    static const char asked[] = "oclet_expression_type";
    oclet_status status = oclet_expression_type(self->queue, desc, shape, type);
    const oclet_error *error = status == OCLET_OK ? NULL : oclet_last_error();
    if (!error || strncmp(error->message, asked, strlen(asked)) != 0)
        return status;
    return oclet_set_error(status, error->cl_code, "%s()%s", self->method, error->message + strlen(asked));
}

PyObject *job_item_element(job *self, const char *expression, const oclet_shape *shape, PyObject *x, PyObject *key) {
    if (PyErr_Occurred())
        return NULL;
    if (!expression)
        return as_handle(x)->detail;
    oclet_input *first = self->inputs;
    if (key)
        *--first = OCLET_INPUT("key", (oclet_buffer *)object_of(key));
    if (x)
        *--first = OCLET_INPUT("x", (oclet_buffer *)object_of(x));
    const oclet_evaluate_desc desc = {.expression = expression,
                                      .inputs = first,
                                      .input_count = self->input_count + (size_t)(self->inputs - first),
                                      .preamble = self->preamble};
    oclet_type type = OCLET_STRUCT;
    return CALL(find_type(self, &desc, shape, &type)) ? job_element(self, type) : NULL;
}

// The line ends before the bracket, as the expression may end with a comment.
const char *job_truth(job *self, const char *expression) {
    return PyErr_Occurred()
               ? NULL
               : keep_text(self, PyUnicode_FromFormat("(uchar)(bool)(%s\n)", expression ? expression : "x"));
}

// OpenCL C would put a real number in both parts of a complex one.
const char *job_convert(job *self, const char *expression, PyObject *element, const oclet_shape *shape, PyObject *x) {
    if (element_is_bool(element))
        return job_truth(self, expression);
    PyObject *items = element_has_kind(element, 'c') ? job_item_element(self, expression, shape, x, NULL) : NULL;
    if (!items || oclet_type_lanes(element_type(items)) != 1)
        return expression;
    const char *part = oclet_type_name(oclet_type_scalar(element_type(element)));
    return keep_text(self, PyUnicode_FromFormat("(%s2)((%s)(%s\n), 0)", part, part, expression ? expression : "x"));
}

PyObject *job_new(job *self, PyObject *element, const oclet_shape *shape) {
    return job_keep(self, create_empty(self->self, element, shape, NULL));
}

PyObject *job_output(job *self, PyObject *element, const oclet_shape *shape) {
    return PyErr_Occurred() ? NULL : self->out != Py_None ? self->out : job_new(self, element, shape);
}

PyObject *job_index_output(job *self, const oclet_shape *shape) {
    PyObject *element = job_wanted_element(self);
    return job_output(self, element ? element : job_element(self, OCLET_LONG), shape);
}

PyObject *job_trim(job *self, PyObject *output, size_t count) {
    if (PyErr_Occurred())
        return NULL;
    size_t room = oclet_buffer_get_info(object_of(output))->layout.count;
    if (count > room)
        return PyErr_Format(PyExc_ValueError, "there are %zu results, but out has room for %zu", count, room);
    oclet_buffer *view = MAKE(oclet_buffer_view(object_of(output), &(oclet_view_desc){OCLET_SHAPE(count)}));
    return job_keep(self, handle_wrap(buffer_type, view, self->self, as_handle(output)->detail));
}

oclet_op job_operator(const char *name) {
    static const char *const names[] = {"sum", "product", "min", "max", "argmin", "argmax"};
    for (oclet_op op = OCLET_SUM; op <= OCLET_ARGMAX; op++)
        if (strcmp(name, names[op]) == 0)
            return op;
    if (!PyErr_Occurred())
        PyErr_Format(PyExc_ValueError, "op is '%s', but must be sum, product, min, max, argmin or argmax", name);
    return OCLET_SUM;
}

oclet_op job_bool_operator(oclet_op op) {
    return op == OCLET_SUM ? OCLET_MAX : op == OCLET_PRODUCT ? OCLET_MIN : op;
}
