#include "calls.h"

#include <oclet/binding.h>

static PyObject *error_type, *helpers;
static _Thread_local PyThreadState *away; // while this thread is in the library
static bool was_interrupted;

void calls_leave_python(void) {
    away = PyEval_SaveThread();
}

static void enter_python(void) {
    PyThreadState *state = away;
    away = NULL;
    PyEval_RestoreThread(state);
}

// The exception of a signal's handler stays set until the call returns, and ends any later wait in it too.
static bool handle_signals(void) {
    if (!away)
        return false;
    enter_python();
    bool raised = PyErr_Occurred() || PyErr_CheckSignals() < 0;
    was_interrupted |= raised;
    calls_leave_python();
    return raised;
}

PyObject *calls_text(const char *text) {
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace");
}

static void raise_last_error(void) {
    const oclet_error *error = oclet_last_error();
    if (PyErr_Occurred())
        return;
    PyObject *exception = PyObject_CallFunction(error_type, "Nsi", calls_text(error->message),
                                                oclet_status_name(error->status), error->cl_code);
    if (exception)
        PyErr_SetObject(error_type, exception);
    Py_XDECREF(exception);
}

bool calls_return_status(oclet_status status) {
    enter_python();
    if (status != OCLET_OK)
        raise_last_error();
    return !PyErr_Occurred();
}

void *calls_return_object(void *object) {
    if (calls_return_status(object ? OCLET_OK : OCLET_ERROR_INVALID))
        return object;
    calls_release(object);
    return NULL;
}

// A program that is ending after Ctrl-C must not wait for the very work that its user gave up on.
void calls_release(void *object) {
    if (!object || (was_interrupted && !Py_IsInitialized()))
        return;
    PyThreadState *state = PyEval_SaveThread();
    oclet_release(object);
    PyEval_RestoreThread(state);
}

PyObject *calls_helper(const char *function, const char *format, ...) {
    if (PyErr_Occurred())
        return NULL;
    va_list list;
    va_start(list, format);
    PyObject *args = Py_VaBuildValue(format, list);
    va_end(list);
    PyObject *callable = args ? PyObject_GetAttrString(helpers, function) : NULL;
    PyObject *result = callable ? PyObject_CallObject(callable, args) : NULL;
    Py_XDECREF(callable);
    Py_XDECREF(args);
    return result;
}

void *calls_refuse_type(PyObject *given, const char *what, const char *wanted) {
    PyObject *name = PyErr_Occurred() ? NULL : PyType_GetName(Py_TYPE(given));
    if (name)
        PyErr_Format(PyExc_TypeError, "%s must be %s, not %U", what, wanted, name);
    Py_XDECREF(name);
    return NULL;
}

PyObject *calls_import(const char *name) {
    PyObject *module = PyImport_ImportModule("oclet._classes");
    PyObject *found = module ? PyObject_GetAttrString(module, name) : NULL;
    Py_XDECREF(module);
    return found;
}

bool calls_init(void) {
    oclet_set_interrupt_check(handle_signals);
    return (error_type = calls_import("Error")) && (helpers = PyImport_ImportModule("oclet._helpers"));
}
