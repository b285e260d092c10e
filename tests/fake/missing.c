/* The library opens only a driver that has every OpenCL 1.2 call in its table. Those that no other file here defines
 * end the test. */
_Noreturn void violation(const char *what);

#define CALL(name, version)                                                                                            \
    void name(void);                                                                                                   \
    __attribute__((weak)) void name(void) {                                                                            \
        violation(#name " is not faked");                                                                              \
    }
#include "../../src/driver/calls.def"
