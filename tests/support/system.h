/* What the tests ask of the operating system. It shares no code with the library's own, which it checks. */
#ifndef TEST_SYSTEM_H
#define TEST_SYSTEM_H

#include <oclet/base.h>

#include <stdio.h>

OCLET_BEGIN_DECLS

/* Exits with what `run` returns in a process of its own, which is stopped after that long, and says if that was 0. On
 * Windows the program starts again with `name` as its argument, and must come to this call again. */
bool system_run_apart(const char *name, int (*run)(const void *data), const void *data, unsigned seconds);

/* NULL unless the program links the fake driver. */
typedef size_t (*system_counter)(void);
system_counter system_fake_live_objects(void);

bool system_keep_to_one_core(void);

/* How much malloc has handed out. */
size_t system_heap_bytes(void);

/* Paths are UTF-8. A temporary folder's lasts until the next is made, and on Windows has letters of several scripts. */
const char *system_make_temporary_folder(void);
bool system_make_folder(const char *path);
FILE *system_open(const char *path, const char *mode);
bool system_exists(const char *path);
void system_list_folder(const char *path, void (*visit)(const char *name, void *data), void *data);
void system_remove_tree(const char *path);
void system_set_age(const char *path, long seconds);

/* A pipe; or a folder on Windows, whose pipes are kept elsewhere. */
bool system_make_special_file(const char *path);

/* Whether other users have no rights to it. */
bool system_is_private(const char *path);
bool system_let_others_write(const char *path);

#ifdef _WIN32
int setenv(const char *name, const char *value, int overwrite);
int unsetenv(const char *name);

/* Starts this program with that argument, and says if it succeeded. */
bool system_run_again(const char *name, unsigned seconds);

/* It lasts until the test ends. A path that is absolute gets the form that has no limit on its length. */
wchar_t *system_wide(const char *utf8);
wchar_t *system_wide_path(const char *path);
#endif

OCLET_END_DECLS
#endif
