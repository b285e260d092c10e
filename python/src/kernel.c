#include "kernel.h"

#include "element.h"
#include "event.h"
#include "sizes.h"
#include "value.h"

#include <oclet/addon.h>

enum { USUAL_ARGUMENTS = 16 };

static PyObject *local_type;

PyObject *kernel_wrap(oclet_kernel *kernel, PyObject *program) {
    PyObject *checked = PySet_New(NULL);
    PyObject *self =
        checked ? handle_wrap(kernel_type, oclet_retain(kernel), as_handle(program)->queue, checked) : NULL;
    if (self)
        as_handle(self)->program = object_of(program);
    Py_XDECREF(checked);
    return self;
}

static oclet_status confirm_fields(oclet_program *program, const oclet_signature *signature, size_t index,
                                   const char *checks) {
    const oclet_parameter *parameter = &signature->parameters[index];
    oclet_status status = oclet_program_confirm(program, (oclet_source){"dtype", checks});
    if (status != OCLET_ERROR_BUILD)
        return status == OCLET_ERROR_UNSUPPORTED ? OCLET_OK : status; // a program saved without its source
    return oclet_set_error(
        OCLET_ERROR_INVALID, CL_SUCCESS,
        "%s: argument %zu (%s) is %s, whose fields are not those of the dtype; see oclet.declare\n%s", signature->name,
        index + 1, parameter->name, parameter->declaration, oclet_last_error()->message);
}

// The launch compares only the sizes of structs. The compiler is asked about the fields, once for each dtype.
static bool check_fields(PyObject *self, size_t index, PyObject *element) {
    const oclet_signature *signature = oclet_kernel_signature(object_of(self));
    if (index >= signature->parameter_count || !element_struct_name(element))
        return true;
    const oclet_parameter *parameter = &signature->parameters[index];
    if (parameter->type != OCLET_STRUCT || parameter->element_bytes != element_bytes(element))
        return true;
    PyObject *checked = as_handle(self)->detail, *key = Py_BuildValue("nO", (Py_ssize_t)index, element);
    if (key && PySet_Contains(checked, key) == 0) {
        PyObject *checks = calls_helper("field_checks", "(Os)", element, parameter->type_name);
        const char *text = checks ? PyUnicode_AsUTF8AndSize(checks, NULL) : NULL;
        if (CALL(confirm_fields(as_handle(self)->program, signature, index, text)))
            PySet_Add(checked, key);
        Py_XDECREF(checks);
    }
    Py_XDECREF(key);
    return !PyErr_Occurred();
}

// An oclet_arg is large, so only the fields that count are set.
static bool set_argument(oclet_arg *arg, oclet_arg_kind kind, size_t size, const void *pointer) {
    arg->kind = kind;
    arg->type = OCLET_STRUCT;
    arg->size = size;
    arg->pointer = pointer;
    return true;
}

// *structs is a list, made on first need, of the memory that arguments point to.
static bool read_argument(PyObject *self, size_t index, PyObject *given, oclet_arg *arg, PyObject **structs) {
    if (Py_IS_TYPE(given, buffer_type))
        return set_argument(arg, OCLET_ARG_OBJECT, 0, object_of(given)) &&
               (!oclet_buffer_get_info(object_of(given))->struct_name ||
                check_fields(self, index, as_handle(given)->detail));
    if (given == Py_None)
        return set_argument(arg, OCLET_ARG_NULL, 0, NULL);
    if (Py_IS_TYPE(given, (PyTypeObject *)local_type))
        return set_argument(arg, OCLET_ARG_LOCAL, 0, NULL) &&
               sizes_read(PyTuple_GetItem(given, 0), "the count of a Local", &arg->size, 1);

    const oclet_signature *signature = oclet_kernel_signature(object_of(self));
    const oclet_parameter *parameter = index < signature->parameter_count ? &signature->parameters[index] : NULL;
    const char *name = parameter && *parameter->name ? parameter->name : "an argument";
    oclet_parameter_kind kind = parameter ? parameter->kind : OCLET_PARAMETER_UNKNOWN;
    if (kind == OCLET_PARAMETER_GLOBAL || kind == OCLET_PARAMETER_CONSTANT || kind == OCLET_PARAMETER_LOCAL)
        return calls_refuse_type(given, name,
                                 kind == OCLET_PARAMETER_LOCAL ? "oclet.Local(count)"
                                                               : "a Buffer, such as ctx.buffer(array), or None");
    PyObject *kept = NULL;
    bool is_read = value_read(given, name, arg, &kept);
    if (kept)
        is_read = (*structs || (*structs = PyList_New(0))) && PyList_Append(*structs, kept) == 0 &&
                  check_fields(self, index, PyTuple_GetItem(kept, 1));
    Py_XDECREF(kept);
    return is_read;
}

static void read_dimensions(PyObject *given, const char *what, unsigned rank, size_t sizes[3]) {
    unsigned count = given == Py_None ? rank : sizes_read(given, what, sizes, 3);
    if (count != rank && !PyErr_Occurred())
        PyErr_Format(PyExc_ValueError, "%s is %R, but the range has %u dimensions", what, given, rank);
}

static oclet_queue *read_options(PyObject *self, PyObject *keywords, oclet_launch_desc *desc, event_lists *events) {
    PyObject *local = Py_None, *offset = Py_None, *on = Py_None, *wait_for = NULL, *nothing = PyTuple_New(0);
    int round_up = false, signals = false;
    bool is_parsed = nothing && PARSE(nothing, keywords, "|$OOpOOpz:Kernel",
                                      NAMES("local", "offset", "round_up", "queue", "wait_for", "event", "label"),
                                      &local, &offset, &round_up, &on, &wait_for, &signals, &desc->label);
    Py_XDECREF(nothing);
    oclet_queue *queue = is_parsed ? handle_queue(self, on) : NULL;
    read_dimensions(local, "local", desc->rank, desc->local);
    read_dimensions(offset, "offset", desc->rank, desc->offset);
    desc->round_up = round_up;
    desc->sync = event_lists_fill(events, queue, wait_for, signals);
    return queue;
}

static PyObject *launch(PyObject *self, PyObject *given, PyObject *keywords) {
    if (PyTuple_Size(given) == 0)
        return PyErr_Format(PyExc_TypeError, "a launch needs the number of work-items, and then the arguments");
    oclet_launch_desc desc = {0};
    if (!(desc.rank = sizes_read(PyTuple_GetItem(given, 0), "the range, which comes first,", desc.global, 3)))
        return NULL;
    size_t count = (size_t)PyTuple_Size(given) - 1;
    oclet_arg usual[USUAL_ARGUMENTS], *args = count <= USUAL_ARGUMENTS ? usual : PyMem_Calloc(count, sizeof *args);
    if (!args)
        return PyErr_NoMemory();

    PyObject *structs = NULL;
    event_lists events = {0};
    size_t read = 0;
    while (read < count &&
           read_argument(self, read, PyTuple_GetItem(given, (Py_ssize_t)read + 1), &args[read], &structs))
        read++;
    if (read == count) {
        oclet_queue *queue = keywords ? read_options(self, keywords, &desc, &events) : handle_queue(self, Py_None);
        (void)CALL(oclet_launch(queue, object_of(self), &desc, args, count));
    }
    Py_XDECREF(structs);
    if (args != usual)
        PyMem_Free(args);
    return event_lists_end(&events);
}

static PyObject *get_name(PyObject *self, void *Py_UNUSED(unused)) {
    return calls_text(oclet_kernel_signature(object_of(self))->name);
}

static PyObject *get_max_group_size(PyObject *self, void *Py_UNUSED(unused)) {
    size_t device = oclet_queue_get_info(handle_queue(self, Py_None))->device_index;
    return PyLong_FromSize_t(oclet_kernel_get_limits(object_of(self), device)->max_group_size);
}

static PyObject *represent(PyObject *self) {
    const oclet_signature *signature = oclet_kernel_signature(object_of(self));
    PyObject *text = PyUnicode_FromFormat("<oclet.Kernel %s(", signature->name);
    for (size_t i = 0; text && i < signature->parameter_count; i++) {
        const oclet_parameter *each = &signature->parameters[i];
        PyUnicode_AppendAndDel(&text, PyUnicode_FromFormat("%s%s%s%s", i > 0 ? ", " : "", each->declaration,
                                                           strchr(each->declaration, '*') ? "" : " ", each->name));
    }
    PyUnicode_AppendAndDel(&text, PyUnicode_FromString(")>"));
    return text;
}

bool kernel_init(PyObject *module) {
    static PyGetSetDef properties[] = {
        {"name", get_name, NULL, "Its name in the source."},
        {"max_group_size", get_max_group_size, NULL, "The most items in a work-group of this kernel."},
        {NULL},
    };
    static const char doc[] =
        "kernel(size, *arguments, local=None, offset=None, round_up=False, queue=None, wait_for=(), event=False, "
        "label=None)\n\nChecks the arguments, queues `size` work-items and returns. With `event`, it returns an Event.";
    PyType_Slot slots[] = {{Py_tp_doc, (void *)doc},   {Py_tp_dealloc, handle_free}, {Py_tp_call, launch},
                           {Py_tp_getset, properties}, {Py_tp_repr, represent},      {0}};
    return (local_type = calls_import("Local")) &&
           (kernel_type = handle_add_type(module, "oclet.Kernel", slots, NULL, MADE_BY_METHODS));
}
