/* Failing forms of the C library's functions. CMakeLists.txt reads their names from this file. */
#include "inject.h"

#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker chooses these names
#define WRAP_GIVING(name, what, type, failure, parameters, arguments, gives_block)                                     \
    type __real_##name parameters;                                                                                     \
    type __wrap_##name parameters;                                                                                     \
    type __wrap_##name parameters {                                                                                    \
        if (inject_strikes(what, #name)) {                                                                             \
            errno = what == ALLOCATION ? ENOMEM : EIO;                                                                 \
            return failure;                                                                                            \
        }                                                                                                              \
        bool gives = gives_block;                                                                                      \
        type result = __real_##name arguments;                                                                         \
        live_blocks += gives && result;                                                                                \
        return result;                                                                                                 \
    }
#define WRAP(...) WRAP_GIVING(__VA_ARGS__, false)

atomic_long live_blocks;

void __real_free(void *block);
void __wrap_free(void *block);
void __wrap_free(void *block) {
    live_blocks -= block != NULL;
    __real_free(block);
}

// clang-format off
WRAP_GIVING(malloc, ALLOCATION, void *, NULL, (size_t bytes), (bytes), true)
WRAP_GIVING(calloc, ALLOCATION, void *, NULL, (size_t count, size_t bytes), (count, bytes), true)
WRAP_GIVING(realloc, ALLOCATION, void *, NULL, (void *old, size_t bytes), (old, bytes), !old)
WRAP_GIVING(strdup, ALLOCATION, char *, NULL, (const char *text), (text), true)
WRAP(fmemopen, ALLOCATION, FILE *, NULL, (void *data, size_t bytes, const char *mode), (data, bytes, mode))
WRAP_GIVING(open_memstream, ALLOCATION, FILE *, NULL, (char **data, size_t *bytes), (data, bytes), true)
// Clearing a value needs no memory.
WRAP(pthread_setspecific, ALLOCATION, int, value ? ENOMEM : __real_pthread_setspecific(key, value),
     (pthread_key_t key, const void *value), (key, value))
WRAP(pthread_create, ALLOCATION, int, EAGAIN,
     (pthread_t *thread, const pthread_attr_t *how, void *(*run)(void *), void *data), (thread, how, run, data))

WRAP(open, FILE_OPERATION, int, -1, (const char *path, int flags, mode_t mode), (path, flags, mode))
WRAP(open64, FILE_OPERATION, int, -1, (const char *path, int flags, mode_t mode), (path, flags, mode))
WRAP(fopen, FILE_OPERATION, FILE *, NULL, (const char *path, const char *mode), (path, mode))
WRAP(fopen64, FILE_OPERATION, FILE *, NULL, (const char *path, const char *mode), (path, mode))
WRAP(read, FILE_OPERATION, ssize_t, -1, (int file, void *data, size_t bytes), (file, data, bytes))
WRAP(write, FILE_OPERATION, ssize_t, -1, (int file, const void *data, size_t bytes), (file, data, bytes))
WRAP(stat, FILE_OPERATION, int, -1, (const char *path, void *status), (path, status))
WRAP(stat64, FILE_OPERATION, int, -1, (const char *path, void *status), (path, status))
WRAP(fstat, FILE_OPERATION, int, -1, (int file, void *status), (file, status))
WRAP(fstat64, FILE_OPERATION, int, -1, (int file, void *status), (file, status))
WRAP(faccessat, FILE_OPERATION, int, -1, (int at, const char *path, int mode, int flags), (at, path, mode, flags))
WRAP(futimens, FILE_OPERATION, int, -1, (int file, const void *times), (file, times))
WRAP(rename, FILE_OPERATION, int, -1, (const char *from, const char *to), (from, to))
WRAP(symlink, FILE_OPERATION, int, -1, (const char *target, const char *path), (target, path))
WRAP(mkdir, FILE_OPERATION, int, -1, (const char *path, mode_t mode), (path, mode))
WRAP(mkdtemp, FILE_OPERATION, char *, NULL, (char *pattern), (pattern))
WRAP(opendir, FILE_OPERATION, DIR *, NULL, (const char *path), (path))
WRAP_GIVING(realpath, FILE_OPERATION, char *, NULL, (const char *path, char *resolved), (path, resolved), !resolved)
WRAP_GIVING(getcwd, FILE_OPERATION, char *, NULL, (char *path, size_t bytes), (path, bytes), !path)
// These two have let go of the file even when they fail.
WRAP(close, FILE_OPERATION, int, (__real_close(file), errno = EIO, -1), (int file), (file))
WRAP(fclose, FILE_OPERATION, int, (__real_fclose(stream), errno = EIO, EOF), (FILE *stream), (stream))
// A stream keeps its own error flag, which using it the wrong way round sets.
WRAP(fread, FILE_OPERATION, size_t, (fputc(0, stream), errno = EIO, 0),
     (void *data, size_t bytes, size_t count, FILE *stream), (data, bytes, count, stream))
WRAP(fwrite, FILE_OPERATION, size_t, (fgetc(stream), errno = EIO, 0),
     (const void *data, size_t bytes, size_t count, FILE *stream), (data, bytes, count, stream))
// clang-format on
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)
