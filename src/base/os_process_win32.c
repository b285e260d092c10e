/* The process, its environment and its libraries. */
#include "base/os_file.h"
#include "base/os_process.h"
#include "base/win32.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

unsigned long os_process_id(void) {
    return GetCurrentProcessId();
}

void os_watch_forks(void) {
}

// The words are paths and options, so none holds a quote or ends in a backslash.
int os_run(const char *const *words) {
    text line = {0};
    for (const char *const *word = words; *word; word++)
        text_print(&line, "\"%s\" ", *word);
    wchar_t *wide = line.failed ? NULL : win32_wide(line.data);
    PROCESS_INFORMATION child;
    STARTUPINFOW startup = {.cb = sizeof startup};
    int reason = !wide ? ENOMEM
                 : CreateProcessW(NULL, wide, NULL, NULL, FALSE, CREATE_NO_WINDOW, NULL, NULL, &startup, &child)
                     ? 0
                     : ENOEXEC;
    if (reason == 0) {
        WaitForSingleObject(child.hProcess, INFINITE);
        CloseHandle(child.hThread);
        CloseHandle(child.hProcess);
    }
    free(wide);
    text_free(&line);
    return reason;
}

void os_library_path(text *path) {
    static const wchar_t within = 0;
    wchar_t wide[1024];
    HMODULE library;
    if (GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                           &within, &library) &&
        GetModuleFileNameW(library, wide, ARRAYSIZE(wide)) > 0)
        win32_append(path, wide);
}

// What os_variable returns must last, so each value that it has seen is kept, once.
static const char *keep(const text *value) {
    static os_mutex mutex = OS_MUTEX_INIT;
    static struct kept {
        struct kept *next;
        char value[];
    } * first;
    os_mutex_lock(&mutex);
    struct kept *found = first;
    while (found && strcmp(found->value, value->data) != 0)
        found = found->next;
    if (!found && (found = malloc(sizeof *found + value->length + 1))) {
        memcpy(found->value, value->data, value->length + 1);
        found->next = first;
        first = found;
    }
    os_mutex_unlock(&mutex);
    return found ? found->value : NULL;
}

// Not getenv, whose copy is in the ANSI code page, and misses what another C runtime in the process has set.
const char *os_variable(const char *name) {
    wchar_t *wide_name = win32_wide(name), *wide = wide_name ? win32_get(GetEnvironmentVariableW, wide_name) : NULL;
    text value = {0};
    win32_append(&value, wide);
    const char *kept = value.length > 0 ? keep(&value) : NULL;
    text_free(&value);
    free(wide);
    free(wide_name);
    return kept;
}

bool os_variables_list(void (*visit)(const char *assignment, void *data), void *data) {
    wchar_t *block = GetEnvironmentStringsW();
    if (!block)
        return false;
    text assignment = {0};
    for (const wchar_t *each = block; *each && !assignment.failed; each += wcslen(each) + 1) {
        assignment.length = 0;
        win32_append(&assignment, each);
        if (assignment.failed)
            break;
        // A name means the same in any case.
        for (char *letter = assignment.data; *letter && *letter != '='; letter++)
            if (*letter >= 'a' && *letter <= 'z')
                *letter = (char)(*letter - 'a' + 'A');
        visit(assignment.data, data);
    }
    FreeEnvironmentStringsW(block);
    bool complete = !assignment.failed;
    text_free(&assignment);
    return complete;
}

static _Thread_local char library_error[1024];

static void explain_library_error(const char *path) {
    DWORD error = GetLastError();
    wchar_t wide[256] = L"";
    FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK, NULL,
                   error, 0, wide, ARRAYSIZE(wide), NULL);
    text reason = {0};
    win32_append(&reason, wide);
    snprintf(library_error, sizeof library_error, "%s: %s(Windows error %lu)", path, text_string(&reason), error);
    text_free(&reason);
}

// The usual search would try the current folder and PATH, for the library and for those that it needs. This one keeps
// to the program's folder, System32 and the folders given to AddDllDirectory.
bool os_is_fully_static(void) {
    return false; // a DLL brings its own C library
}

void *os_library_open(const char *path) {
    bool is_bare = !strpbrk(path, OS_SEPARATORS ":");
    wchar_t *wide = is_bare ? win32_wide(path) : win32_path(path);
    DWORD search = LOAD_LIBRARY_SEARCH_DEFAULT_DIRS | (is_bare ? 0 : LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR), usual_mode;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &usual_mode); // no message box for a damaged file
    HMODULE library = wide ? LoadLibraryExW(wide, NULL, search) : NULL;
    if (!library)
        explain_library_error(path);
    SetThreadErrorMode(usual_mode, NULL);
    free(wide);
    return library;
}

void *os_library_symbol(void *library, const char *name) {
    FARPROC function = GetProcAddress(library, name);
    void *symbol;
    memcpy(&symbol, &function, sizeof symbol);
    return symbol;
}

void os_library_close(void *library) {
    FreeLibrary(library);
}

const char *os_library_error(void) {
    return library_error;
}

void *os_opencl_in_process(void) {
    HMODULE library;
    return GetModuleHandleExW(0, L"OpenCL.dll", &library) ? library : NULL;
}

const char *const os_opencl_libraries[] = {"OpenCL.dll", NULL};
const char os_opencl_advice[] = "install the driver from your graphics card's maker, which brings one";

// Drivers keep the library's callbacks, so the DLL must stay loaded when a plug-in that uses it is unloaded. In the
// archive this name is made local, and nothing calls it.
BOOL WINAPI DllMain(HINSTANCE module, DWORD event, void *reserved);
BOOL WINAPI DllMain(HINSTANCE module, DWORD event, void *reserved) {
    (void)reserved;
    if (event == DLL_PROCESS_ATTACH)
        GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, (void *)module,
                           &module);
    return TRUE;
}
