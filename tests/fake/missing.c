/* The library opens only a driver that has every OpenCL 1.2 call in its table. Those that no other file here defines
 * end the test. */
_Noreturn void violation(const char *what);

#ifdef _WIN32 // a DLL exports nothing weak, so there the linker is told to keep the first definition
#define OVERRIDABLE
#else
#define OVERRIDABLE __attribute__((weak))
#endif

#define CALL(name, version, ...)                                                                                       \
    void name(void);                                                                                                   \
    OVERRIDABLE void name(void) {                                                                                      \
        violation(#name " is not faked");                                                                              \
    }
#include "../../src/driver/calls.def"
