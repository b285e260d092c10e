/* Calls in both directions: to the library, without the GIL, and to the package's own Python. */
#pragma once

#include <Python.h> // which must come first

#include <oclet/oclet.h>

/* Each makes a call of the library while other threads run, and turns its failure into an exception. CALL says whether
 * it succeeded, and MAKE gives a constructor's object or NULL. If there is an exception already, they call nothing, so
 * a series of steps needs only one check at its end. */
#define CALL(call) (!PyErr_Occurred() && (calls_leave_python(), calls_return_status(call)))
#define MAKE(call) (PyErr_Occurred() ? NULL : (calls_leave_python(), calls_return_object(call)))

/* As CALL, for one that gives a borrowed pointer, which it assigns, or NULL on failure. */
#define CALL_FOR(pointer, call) CALL(((pointer) = (call)) ? OCLET_OK : oclet_last_error()->status)

void calls_leave_python(void);
bool calls_return_status(oclet_status status);
void *calls_return_object(void *object);

/* oclet_release, which waits if that was the last handle in its context. */
void calls_release(void *object);

/* Calls a function of oclet._helpers, unless there is an exception already. `format` builds a tuple. */
PyObject *calls_helper(const char *function, const char *format, ...);

/* PyArg_ParseTupleAndKeywords, for names that are constant. */
#define NAMES(...) ((char **)(const char *[]){__VA_ARGS__, NULL})
#define PARSE PyArg_ParseTupleAndKeywords

/* An entry in a table of methods. Its `doc` starts with the parameters. */
#define KEYWORD_METHOD(name, function, parameters, doc)                                                                \
    { name, (PyCFunction)(void (*)(void))(function), METH_VARARGS | METH_KEYWORDS, name parameters "\n--\n\n" doc }

/* Drivers' and compilers' text need not be UTF-8. */
PyObject *calls_text(const char *text);

/* Raises TypeError: "<what> must be <wanted>, not <the type of given>". Returns NULL. */
void *calls_refuse_type(PyObject *given, const char *what, const char *wanted);

/* One of the classes that are written in Python. */
PyObject *calls_import(const char *name);

bool calls_init(void);
