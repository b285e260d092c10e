#include "queue.h"

#include "device.h"
#include "event.h"

static oclet_context *context_of(PyObject *self) {
    return oclet_context_of(object_of(self));
}

static PyObject *finish(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    return CALL(oclet_queue_finish(object_of(self))) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *flush(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    return CALL(oclet_queue_flush(object_of(self))) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *mark(PyObject *self, PyObject *wait_for) {
    event_lists events = {0};
    const oclet_sync *sync = event_lists_fill(&events, object_of(self), wait_for, true);
    (void)CALL(oclet_barrier(object_of(self), sync));
    return event_lists_end(&events);
}

static PyObject *get_device(PyObject *self, void *Py_UNUSED(unused)) {
    return device_wrap(oclet_queue_get_info(object_of(self))->device);
}

static PyObject *get_cl_queue(PyObject *self, void *Py_UNUSED(unused)) {
    cl_command_queue raw = NULL;
    return CALL_FOR(raw, oclet_queue_handle(object_of(self))) ? PyLong_FromVoidPtr(raw) : NULL;
}

static PyObject *get_cl_context(PyObject *self, void *Py_UNUSED(unused)) {
    return PyLong_FromVoidPtr(oclet_context_handle(context_of(self)));
}

static PyObject *represent(PyObject *self) {
    return PyUnicode_FromFormat("<oclet.%s on %s>", Py_IS_TYPE(self, queue_type) ? "Queue" : "Context",
                                oclet_device_get_info(oclet_queue_get_info(object_of(self))->device)->name);
}

// The queue's handle keeps the context open, so this gives up the context's own.
static PyObject *wrap_context(PyTypeObject *type, oclet_context *context, oclet_queue *queue) {
    calls_release(context);
    return handle_wrap(type, queue, NULL, NULL);
}

static oclet_context *create_on(PyObject *devices, oclet_context_desc *desc) {
    PyObject *tuple = PySequence_Check(devices) ? PySequence_Tuple(devices) : PyTuple_Pack(1, devices);
    if (!tuple)
        return NULL;
    size_t count = (size_t)PyTuple_Size(tuple);
    oclet_device **chosen = count > 0 ? PyMem_Calloc(count, sizeof(oclet_device *)) : NULL;
    if (!chosen)
        count > 0 ? PyErr_NoMemory() : PyErr_Format(PyExc_ValueError, "the list of devices is empty");
    for (size_t i = 0; chosen && i < count; i++)
        chosen[i] = device_read(PyTuple_GetItem(tuple, (Py_ssize_t)i));
    desc->devices = chosen;
    desc->device_count = count;
    oclet_context *context = MAKE(oclet_context_create(desc));
    PyMem_Free(chosen);
    Py_DECREF(tuple);
    return context;
}

static PyObject *create_context(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    PyObject *device = Py_None;
    oclet_context_desc desc = {0};
    int profiling = false, check = false;
    if (!PARSE(args, keywords, "|O$ppz:Context", NAMES("device", "profiling", "check", "label"), &device, &profiling,
               &check, &desc.label))
        return NULL;
    desc.check = check;
    if (PyLong_Check(device))
        return PyErr_Format(PyExc_TypeError, "device must be a Device or a selector, which is a str such as '%S'",
                            device);
    bool is_selector = device == Py_None || PyUnicode_Check(device);
    if (is_selector && !PyArg_Parse(device, "z", &desc.filter.selector))
        return NULL;
    oclet_context *context = is_selector ? MAKE(oclet_context_create(&desc)) : create_on(device, &desc);
    const oclet_queue_desc first = {desc.label, .profiling = profiling};
    return wrap_context(type, context, MAKE(oclet_queue_create(context, &first)));
}

static oclet_queue *adopt_into(oclet_context *context, PyObject *given) {
    cl_command_queue foreign = context ? handle_foreign(given, "queue", "CommandQueue") : NULL;
    return MAKE(oclet_queue_adopt(context, foreign, NULL));
}

static PyObject *adopt_context(PyObject *type, PyObject *args, PyObject *keywords) {
    PyObject *given, *queue = Py_None;
    if (!PARSE(args, keywords, "O|O:adopt", NAMES("context", "queue"), &given, &queue))
        return NULL;
    cl_context foreign = handle_foreign(given, "context", "Context");
    oclet_context *context = MAKE(oclet_context_adopt(foreign, NULL));
    return wrap_context((PyTypeObject *)type, context,
                        queue == Py_None ? MAKE(oclet_queue_create(context, NULL)) : adopt_into(context, queue));
}

static PyObject *adopt_queue(PyObject *self, PyObject *given) {
    return handle_wrap(queue_type, adopt_into(context_of(self), given), NULL, NULL);
}

static PyObject *add_queue(PyObject *self, PyObject *args, PyObject *keywords) {
    PyObject *given = Py_None;
    oclet_queue_desc desc = {0};
    int profiling = false;
    if (!PARSE(args, keywords, "|O$pz:queue", NAMES("device", "profiling", "label"), &given, &profiling, &desc.label))
        return NULL;
    const oclet_context_info *info = oclet_context_get_info(context_of(self));
    const oclet_device *device = given == Py_None ? oclet_queue_get_info(object_of(self))->device : device_read(given);
    while (desc.device_index < info->device_count && info->devices[desc.device_index] != device)
        desc.device_index++;
    if (device && desc.device_index == info->device_count)
        return PyErr_Format(PyExc_ValueError, "%R is not among the context's devices", given);
    desc.profiling = profiling;
    return handle_wrap(queue_type, MAKE(oclet_queue_create(context_of(self), &desc)), NULL, NULL);
}

static PyMethodDef own_methods[] = {
    {"finish", finish, METH_NOARGS, "finish($self, /)\n--\n\nWaits for every command, and raises the first failure."},
    {"flush", flush, METH_NOARGS, "flush($self, /)\n--\n\nStarts what has been queued, before long work on the host."},
    {"marker", mark, METH_VARARGS,
     "marker($self, /, *wait_for)\n--\n\nAn Event that ends after those and all earlier commands. Later ones follow "
     "it."},
    {NULL},
};

static size_t count_methods(const PyMethodDef *table) {
    size_t count = 0;
    while (table[count].ml_name)
        count++;
    return count;
}

// A type has one table, which lasts as long as the process.
static PyMethodDef *join_methods(PyMethodDef *const *tables) {
    size_t count = count_methods(own_methods), total = count;
    for (PyMethodDef *const *table = tables; *table; table++)
        total += count_methods(*table);
    PyMethodDef *joined = PyMem_Calloc(total + 1, sizeof *joined);
    if (!joined)
        return (void *)PyErr_NoMemory();
    memcpy(joined, own_methods, count * sizeof *joined);
    for (; *tables; count += count_methods(*tables++))
        memcpy(joined + count, *tables, count_methods(*tables) * sizeof *joined);
    return joined;
}

static bool add_context_type(PyObject *module) {
    static PyMethodDef methods[] = {
        KEYWORD_METHOD("queue", add_queue, "($self, /, device=None, *, profiling=False, label=None)",
                       "Another queue. Commands on one buffer stay in order across all queues."),
        {"adopt", (PyCFunction)(void (*)(void))adopt_context, METH_VARARGS | METH_KEYWORDS | METH_CLASS,
         "adopt($type, /, context, queue=None)\n--\n\nWraps PyOpenCL's context and queue, or their handles."},
        {"adopt_queue", adopt_queue, METH_O,
         "adopt_queue($self, queue, /)\n--\n\nWraps a pyopencl.CommandQueue, or its handle, of the same context."},
        {NULL},
    };
    static const char doc[] = "Context(device=None, *, profiling=False, check=False, label=None)\n--\n\n"
                              "The best device, or those given by a selector, a Device or a list, with a queue.";
    PyType_Slot slots[] = {{Py_tp_doc, (void *)doc},
                           {Py_tp_dealloc, handle_free},
                           {Py_tp_new, create_context},
                           {Py_tp_methods, methods},
                           {0}};
    return handle_add_type(module, "oclet.Context", slots, queue_type, 0);
}

bool queue_init(PyObject *module, PyMethodDef *const *tables) {
    static PyGetSetDef properties[] = {
        {"device", get_device, NULL, "Where its commands run."},
        {"label", handle_label, NULL, "What messages call it."},
        {"cl_queue", get_cl_queue, NULL, "The driver's handle."},
        {"cl_context", get_cl_context, NULL, "The driver's handle of its context."},
        {NULL},
    };
    PyMethodDef *methods = join_methods(tables);
    PyType_Slot slots[] = {{Py_tp_doc, (void *)"Takes commands for one device. Context.queue makes one."},
                           {Py_tp_dealloc, handle_free},
                           {Py_tp_methods, methods},
                           {Py_tp_getset, properties},
                           {Py_tp_repr, represent},
                           {0}};
    return methods &&
           (queue_type = handle_add_type(module, "oclet.Queue", slots, NULL, MADE_BY_METHODS | Py_TPFLAGS_BASETYPE)) &&
           add_context_type(module);
}
