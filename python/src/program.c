#include "program.h"

#include "kernel.h"
#include "value.h"

static PyTypeObject *program_type;

static void read_define(PyObject *name, PyObject *value, oclet_define *define) {
    oclet_arg number;
    PyObject *kept = NULL;
    if (!PyArg_Parse(name, "s;the name of a define must be a str", &define->name))
        return;
    if (PyUnicode_Check(value)) {
        PyArg_Parse(value, "s", &define->text);
    } else if (value_read(value, define->name, &number, &kept)) {
        // OpenCL C has no literal of a narrower type.
        define->type = number.type == OCLET_HALF                              ? OCLET_FLOAT
                       : number.type >= OCLET_CHAR && number.type < OCLET_INT ? OCLET_INT
                                                                              : number.type;
        if (oclet_type_is_float(number.type))
            define->real = PyFloat_AsDouble(value);
        else
            define->integer = (int64_t)PyLong_AsUnsignedLongLongMask(value);
    }
    Py_XDECREF(kept);
}

// `paths` is a list of bytes, and `macros` one of pairs.
static oclet_program *build_with(oclet_context *context, oclet_program_desc desc, PyObject *paths, PyObject *macros) {
    size_t folder_count = (size_t)PyList_Size(paths), define_count = (size_t)PyList_Size(macros);
    char **folders = PyMem_Calloc(folder_count + 1, sizeof *folders);
    oclet_define *defines = PyMem_Calloc(define_count + 1, sizeof *defines);
    if (!folders || !defines)
        PyErr_NoMemory();
    for (size_t i = 0; folders && i < folder_count && !PyErr_Occurred(); i++)
        PyBytes_AsStringAndSize(PyList_GetItem(paths, (Py_ssize_t)i), &folders[i], NULL);
    for (size_t i = 0; defines && i < define_count && !PyErr_Occurred(); i++) {
        PyObject *pair = PyList_GetItem(macros, (Py_ssize_t)i);
        read_define(PyTuple_GetItem(pair, 0), PyTuple_GetItem(pair, 1), &defines[i]);
    }
    const oclet_build_config config = {defines, define_count};
    desc.config = &config;
    desc.include_folders = (const char *const *)folders;
    desc.include_folder_count = folder_count;
    oclet_program *program = MAKE(oclet_program_build(context, &desc));
    PyMem_Free(defines);
    PyMem_Free(folders);
    return program;
}

static bool read_text(PyObject *given, const char *name, const char *wanted, const char **text) {
    if (given == Py_None || PyUnicode_Check(given))
        return PyArg_Parse(given, "z", text);
    return calls_refuse_type(given, name, wanted);
}

static PyObject *build(PyObject *queue, PyObject *args, PyObject *keywords) {
    oclet_program_desc desc = {0};
    PyObject *source = Py_None, *options = Py_None, *path = Py_None, *defines = Py_None, *folders = Py_None,
             *self = NULL;
    if (!PARSE(args, keywords, "|O$OOOOz:build",
               NAMES("source", "path", "defines", "include_folders", "options", "label"), &source, &path, &defines,
               &folders, &options, &desc.label) ||
        !read_text(source, "source", "a str of OpenCL C (a file goes in path=)", &desc.source) ||
        !read_text(options, "options", "one str, such as '-D N=1 -Werror'", &desc.options))
        return NULL;
    PyObject *plain = calls_helper("build_arguments", "(OOO)", path, folders, defines), *kernels = NULL;
    if (plain && PyArg_ParseTuple(plain, "OOO", &path, &folders, &defines) &&
        (path == Py_None || PyArg_Parse(path, "y", &desc.path)) && (kernels = PyDict_New()))
        self = handle_wrap(program_type, build_with(oclet_context_of(object_of(queue)), desc, folders, defines), queue,
                           kernels);
    Py_XDECREF(kernels);
    Py_XDECREF(plain);
    return self;
}

PyMethodDef program_queue_methods[] = {
    KEYWORD_METHOD(
        "build", build,
        "($self, /, source=None, *, path=None, defines=None, include_folders=None, options=None, label=None)",
        "Builds OpenCL C, or the file at `path`, through the cache."),
    {NULL},
};

static PyObject *find_kernel(PyObject *self, PyObject *name) {
    PyObject *kernels = as_handle(self)->detail, *kernel = Py_XNewRef(PyDict_GetItem(kernels, name));
    const char *text;
    oclet_kernel *found = NULL;
    if (!kernel && PyArg_Parse(name, "s", &text) && CALL_FOR(found, oclet_program_kernel(object_of(self), text)) &&
        (kernel = kernel_wrap(found, self)) && PyDict_SetItem(kernels, name, kernel) < 0)
        Py_CLEAR(kernel);
    return kernel;
}

// A kernel wins over an attribute of the same name, as its name is the user's own choice.
static PyObject *get_attribute(PyObject *self, PyObject *name) {
    if (PyDict_GetItem(as_handle(self)->detail, name))
        return find_kernel(self, name);
    oclet_program *program = object_of(self);
    for (size_t i = 0; i < oclet_program_kernel_count(program); i++)
        if (PyUnicode_CompareWithASCIIString(name, oclet_kernel_signature(oclet_program_kernel_at(program, i))->name) ==
            0)
            return find_kernel(self, name);
    PyObject *found = PyObject_GenericGetAttr(self, name);
    if (!found && PyErr_ExceptionMatches(PyExc_AttributeError)) {
        PyErr_Clear();
        PyErr_Format(PyExc_AttributeError, "there is no kernel %R in %R", name, self);
    }
    return found;
}

static PyObject *get_kernel_names(PyObject *self, void *Py_UNUSED(unused)) {
    oclet_program *program = object_of(self);
    PyObject *names = PyList_New(0);
    for (size_t i = 0; names && i < oclet_program_kernel_count(program); i++) {
        PyObject *name = calls_text(oclet_kernel_signature(oclet_program_kernel_at(program, i))->name);
        if (!name || PyList_Append(names, name) < 0)
            Py_CLEAR(names);
        Py_XDECREF(name);
    }
    return names;
}

static PyObject *get_log(PyObject *self, void *Py_UNUSED(unused)) {
    size_t device = oclet_queue_get_info(handle_queue(self, Py_None))->device_index;
    return calls_text(oclet_program_log(object_of(self), device));
}

static PyObject *save(PyObject *self, PyObject *args, PyObject *keywords) {
    PyObject *path;
    if (!PARSE(args, keywords, "O&:save", NAMES("path"), PyUnicode_FSConverter, &path))
        return NULL;
    const char *name = PyBytes_AsString(path);
    bool saved = CALL(oclet_program_save(object_of(self), name, NULL));
    Py_DECREF(path);
    return saved ? Py_NewRef(Py_None) : NULL;
}

static PyObject *represent(PyObject *self) {
    PyObject *names = get_kernel_names(self, NULL);
    PyObject *text = names ? PyUnicode_FromFormat("<oclet.Program with the kernels %R>", names) : NULL;
    Py_XDECREF(names);
    return text;
}

bool program_init(PyObject *module) {
    static PyMethodDef methods[] = {
        KEYWORD_METHOD("save", save, "($self, /, path)", "Writes its binaries and source to a file, for `build`."),
        {NULL},
    };
    static PyGetSetDef properties[] = {
        {"kernel_names", get_kernel_names, NULL, "In alphabetical order."},
        {"build_log", get_log, NULL, "The compiler's messages."},
        {NULL},
    };
    PyType_Slot slots[] = {{Py_tp_doc, (void *)"Built kernels, each of which is program.name and program['name']."},
                           {Py_tp_dealloc, handle_free},
                           {Py_tp_getattro, get_attribute},
                           {Py_mp_subscript, find_kernel},
                           {Py_tp_methods, methods},
                           {Py_tp_getset, properties},
                           {Py_tp_repr, represent},
                           {0}};
    return (program_type = handle_add_type(module, "oclet.Program", slots, NULL, MADE_BY_METHODS));
}
