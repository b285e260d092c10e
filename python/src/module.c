/* oclet._core, which puts the other files together. */
#include "algorithms/algorithms.h"
#include "buffer.h"
#include "create.h"
#include "device.h"
#include "event.h"
#include "kernel.h"
#include "program.h"
#include "queue.h"

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "oclet._core", "The Oclet library.", -1};
    static PyMethodDef *const queue_methods[] = {
        program_queue_methods,  create_queue_methods,  mapping_queue_methods, combining_queue_methods,
        ordering_queue_methods, binning_queue_methods, math_queue_methods,    NULL};
    PyObject *module = PyModule_Create(&definition);
    if (module && !(calls_init() && job_init() && device_init(module) && queue_init(module, queue_methods) &&
                    program_init(module) && kernel_init(module) && buffer_init(module) && event_init(module) &&
                    PyModule_AddStringConstant(module, "__version__", oclet_library_version()) == 0))
        Py_CLEAR(module);
    return module;
}
