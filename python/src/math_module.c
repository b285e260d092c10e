/* oclet._math, which holds oclet-math. */
#include "algorithms/math_calls.h"

PyMODINIT_FUNC PyInit__math(void);

PyMODINIT_FUNC PyInit__math(void) {
    static math_calls calls = {oclet_matrix_of, oclet_gemm, oclet_fft};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, MATH_MODULE, "Products and Fourier transforms.", -1};
    PyObject *module = PyModule_Create(&definition);
    PyObject *capsule = module ? PyCapsule_New(&calls, MATH_CAPSULE, NULL) : NULL;
    if (module && PyModule_AddObjectRef(module, "calls", capsule) < 0)
        Py_CLEAR(module);
    Py_XDECREF(capsule);
    return module;
}
