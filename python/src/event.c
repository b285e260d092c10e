#include "event.h"

static oclet_event *take_event(PyObject *given, oclet_context *context) {
    if (Py_IS_TYPE(given, event_type))
        return oclet_retain(object_of(given));
    cl_event foreign = handle_foreign(given, "an event to wait for", "Event");
    return MAKE(oclet_event_adopt(context, foreign));
}

const oclet_sync *event_lists_fill(event_lists *self, oclet_queue *queue, PyObject *wait_for, bool signals) {
    PyObject *events = wait_for && !PyErr_Occurred() ? PySequence_Tuple(wait_for) : NULL;
    for (Py_ssize_t i = 0; events && i < PyTuple_Size(events) && !PyErr_Occurred(); i++) {
        oclet_event *event = take_event(PyTuple_GetItem(events, i), oclet_context_of(queue));
        (void)CALL(oclet_event_list_add(&self->wait, event));
        calls_release(event);
    }
    Py_XDECREF(events);
    self->sync = (oclet_sync){self->wait.count > 0 ? &self->wait : NULL, signals ? &self->signal : NULL};
    return self->sync.wait || signals ? &self->sync : NULL;
}

PyObject *event_lists_end(event_lists *self) {
    PyObject *result = PyErr_Occurred() ? NULL
                       : self->signal.count > 0
                           ? handle_wrap(event_type, oclet_retain(self->signal.events[0]), NULL, NULL)
                           : Py_NewRef(Py_None);
    oclet_event_list_clear(&self->wait);
    oclet_event_list_clear(&self->signal);
    return result;
}

static PyObject *wait_for_event(PyObject *self, PyObject *args, PyObject *keywords) {
    PyObject *timeout = Py_None;
    if (!PARSE(args, keywords, "|O:wait", NAMES("timeout"), &timeout))
        return NULL;
    double seconds = timeout == Py_None ? OCLET_FOREVER : PyFloat_AsDouble(timeout);
    return CALL(oclet_event_wait_for(object_of(self), seconds)) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *get_done(PyObject *self, void *Py_UNUSED(unused)) {
    bool done = false;
    return CALL((done = oclet_event_poll(object_of(self)), OCLET_OK)) ? PyBool_FromLong(done) : NULL;
}

// The first wait is the one that Ctrl-C can end.
static bool read_times(PyObject *self, oclet_event_times *times) {
    return CALL(oclet_event_wait(object_of(self))) && CALL(oclet_event_get_times(object_of(self), times));
}

static PyObject *get_started(PyObject *self, void *Py_UNUSED(unused)) {
    oclet_event_times times;
    return read_times(self, &times) ? PyLong_FromUnsignedLongLong(times.started) : NULL;
}

static PyObject *get_ended(PyObject *self, void *Py_UNUSED(unused)) {
    oclet_event_times times;
    return read_times(self, &times) ? PyLong_FromUnsignedLongLong(times.ended) : NULL;
}

static PyObject *get_seconds(PyObject *self, void *Py_UNUSED(unused)) {
    oclet_event_times times;
    return read_times(self, &times) ? PyFloat_FromDouble((double)(times.ended - times.started) * 1e-9) : NULL;
}

static PyObject *get_cl_event(PyObject *self, void *Py_UNUSED(unused)) {
    cl_event raw = NULL;
    return CALL_FOR(raw, oclet_event_handle(object_of(self))) ? PyLong_FromVoidPtr(raw) : NULL;
}

static PyObject *represent(PyObject *self) {
    return PyUnicode_FromFormat("<oclet.Event of a %s>", oclet_command_name(oclet_event_command(object_of(self))));
}

bool event_init(PyObject *module) {
    static PyMethodDef methods[] = {
        KEYWORD_METHOD("wait", wait_for_event, "($self, /, timeout=None)",
                       "Waits for the command, and raises its failure. After `timeout` seconds it raises Error."),
        {NULL},
    };
    static PyGetSetDef properties[] = {
        {"done", get_done, NULL, "Whether the command has ended, in success or failure."},
        {"started", get_started, NULL, "In nanoseconds, on the device's clock. It waits, and needs a profiling queue."},
        {"ended", get_ended, NULL, "As `started`."},
        {"seconds", get_seconds, NULL, "From `started` to `ended`."},
        {"cl_event", get_cl_event, NULL, "The driver's handle."},
        {NULL},
    };
    PyType_Slot slots[] = {{Py_tp_doc, (void *)"The end of a launch, or of all that came before a marker."},
                           {Py_tp_dealloc, handle_free},
                           {Py_tp_methods, methods},
                           {Py_tp_getset, properties},
                           {Py_tp_repr, represent},
                           {0}};
    return (event_type = handle_add_type(module, "oclet.Event", slots, NULL, MADE_BY_METHODS));
}
