/* What the library asks of the operating system. A build takes either the os*_posix.c files or their os*_win32.c
 * counterparts; os.c and os_file.c hold what the two share. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
/* An SRWLOCK, a CONDITION_VARIABLE and a HANDLE, without the thousands of names in <windows.h>. */
typedef void *os_mutex, *os_condition, *os_thread;
#define OS_MUTEX_INIT NULL
#else
#include <pthread.h>
typedef pthread_mutex_t os_mutex;
typedef pthread_cond_t os_condition;
typedef pthread_t os_thread;
#define OS_MUTEX_INIT PTHREAD_MUTEX_INITIALIZER
#endif

void os_mutex_init(os_mutex *mutex);
void os_mutex_destroy(os_mutex *mutex);
void os_mutex_lock(os_mutex *mutex);
bool os_mutex_try_lock(os_mutex *mutex);
void os_mutex_unlock(os_mutex *mutex);

void os_condition_init(os_condition *condition);
void os_condition_destroy(os_condition *condition);
/* Either wait may end for no reason. */
void os_condition_wait(os_condition *condition, os_mutex *mutex);
void os_condition_wait_for(os_condition *condition, os_mutex *mutex, int64_t nanoseconds);
void os_condition_wake_one(os_condition *condition);
void os_condition_wake_all(os_condition *condition);

/* The thread takes none of the application's signals. */
bool os_thread_start(os_thread *thread, void *(*run)(void *), void *argument);
void os_thread_join(os_thread thread);

/* One pointer a thread, given to free() when the thread ends. */
void *os_thread_memory(void);
bool os_set_thread_memory(void *memory);

unsigned long os_process_id(void);

/* Cores that this process may run on. */
unsigned os_core_count(void);

/* The stack of a thread whose maker does not choose one. */
size_t os_default_stack_bytes(void);

enum { MICROSECOND = 1000, MILLISECOND = 1000 * MICROSECOND, SECOND = 1000 * MILLISECOND };

/* Monotonic, in nanoseconds. */
int64_t os_now(void);
void os_sleep(int64_t nanoseconds);
void os_yield(void);

/* NULL if unset, empty, or not to be trusted in a set-user-ID program. */
const char *os_variable(const char *name);

/* Whether it is set to anything but 0, off, false or no. */
bool os_variable_is_on(const char *name);

/* Whether it is set to one of those. */
static inline bool os_variable_is_off(const char *name) {
    return os_variable(name) && !os_variable_is_on(name);
}

/* Whether the program has a C library of its own, beside which no shared library can run. */
bool os_is_fully_static(void);

/* NULL on failure, which os_library_error then explains. A bare name is not looked for in the current folder. */
void *os_library_open(const char *path);
void *os_library_symbol(void *library, const char *name);
void os_library_close(void *library);
const char *os_library_error(void);

/* Where to look for an OpenCL library that the program is linked to or has preloaded; or NULL. */
void *os_opencl_in_process(void);

/* The names that the system's OpenCL library goes by, the usual one first, and then NULL; and how to get it. */
extern const char *const os_opencl_libraries[];
extern const char os_opencl_advice[];

/* After os_watch_forks, this is set in every child of the process. */
extern atomic_bool os_forked;
void os_watch_forks(void);
