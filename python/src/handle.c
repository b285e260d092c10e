#include "handle.h"

PyTypeObject *queue_type, *buffer_type, *kernel_type, *event_type;

PyObject *handle_wrap(PyTypeObject *type, void *object, PyObject *queue, PyObject *detail) {
    PyObject *self = object ? PyType_GenericAlloc(type, 0) : NULL;
    if (!self) {
        calls_release(object);
        return NULL;
    }
    as_handle(self)->object = object;
    as_handle(self)->queue = Py_XNewRef(queue);
    as_handle(self)->detail = Py_XNewRef(detail);
    return self;
}

void handle_free(PyObject *self) {
    PyTypeObject *type = Py_TYPE(self);
    Py_XDECREF(as_handle(self)->detail);
    calls_release(object_of(self));
    Py_XDECREF(as_handle(self)->queue);
    ((freefunc)PyType_GetSlot(type, Py_tp_free))(self);
    Py_DECREF(type);
}

PyObject *handle_label(PyObject *self, void *Py_UNUSED(unused)) {
    return calls_text(oclet_label(object_of(self)));
}

oclet_queue *handle_queue(PyObject *self, PyObject *given) {
    if (given == Py_None)
        return object_of(as_handle(self)->queue);
    return PyObject_TypeCheck(given, queue_type) ? object_of(given) : calls_refuse_type(given, "queue", "a Queue");
}

// Drivers crash on a handle of the wrong kind, so the class is checked wherever there is one.
void *handle_foreign(PyObject *given, const char *what, const char *class_name) {
    PyObject *number =
        PyLong_Check(given) ? Py_NewRef(given) : calls_helper("pointer", "(Oss)", given, what, class_name);
    void *pointer = number ? PyLong_AsVoidPtr(number) : NULL;
    Py_XDECREF(number);
    if (!pointer && !PyErr_Occurred())
        PyErr_Format(PyExc_ValueError, "%s is a null pointer", what);
    return pointer;
}

PyTypeObject *handle_add_type(PyObject *module, const char *name, PyType_Slot *slots, PyTypeObject *base,
                              unsigned flags) {
    PyType_Spec spec = {name, sizeof(handle), 0, Py_TPFLAGS_IMMUTABLETYPE | flags, slots};
    PyTypeObject *type = (PyTypeObject *)PyType_FromSpecWithBases(&spec, (PyObject *)base);
    return type && PyModule_AddType(module, type) == 0 ? type : NULL;
}
