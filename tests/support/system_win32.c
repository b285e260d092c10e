#include "programs.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <aclapi.h>
#include <malloc.h>
#include <sddl.h>
#include <wchar.h>

enum { ROOM = 4096 };

wchar_t *system_wide(const char *utf8) {
    int count = (int)strlen(utf8) + 1;
    wchar_t *wide = test_memory((size_t)count * sizeof *wide);
    MultiByteToWideChar(CP_UTF8, 0, utf8, -1, wide, count);
    return wide;
}

wchar_t *system_wide_path(const char *path) {
    wchar_t *wide = system_wide(test_print("%s%s", *path && path[1] == ':' ? "//?/" : "", path));
    for (wchar_t *slash = wide; (slash = wcschr(slash, L'/'));)
        *slash = L'\\';
    return wide;
}

static char *narrow(const wchar_t *wide) {
    int bytes = 3 * (int)wcslen(wide) + 1;
    char *utf8 = test_memory((size_t)bytes);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, utf8, bytes, NULL, NULL);
    return utf8;
}

int setenv(const char *name, const char *value, int overwrite) {
    bool keep = !overwrite && GetEnvironmentVariableA(name, NULL, 0) > 0;
    return keep || SetEnvironmentVariableW(system_wide(name), system_wide(value)) ? 0 : -1;
}

int unsetenv(const char *name) {
    SetEnvironmentVariableA(name, NULL);
    return 0;
}

bool system_run_again(const char *name, unsigned seconds) {
    SetErrorMode(SEM_NOGPFAULTERRORBOX); // which the child inherits, so that a crash waits for no debugger
    fflush(NULL);
    wchar_t program[ROOM];
    PROCESS_INFORMATION child;
    DWORD status = 1;
    if (GetModuleFileNameW(NULL, program, ROOM) &&
        CreateProcessW(program, system_wide(test_print("test %s", name)), NULL, NULL, TRUE, 0, NULL, NULL,
                       &(STARTUPINFOW){.cb = sizeof(STARTUPINFOW)}, &child)) {
        if (WaitForSingleObject(child.hProcess, seconds * 1000) != WAIT_OBJECT_0)
            TerminateProcess(child.hProcess, STATUS_TIMEOUT);
        GetExitCodeProcess(child.hProcess, &status);
        CloseHandle(child.hThread);
        CloseHandle(child.hProcess);
    }
    if (status != 0)
        print_error("%s ended with status 0x%x\n", name, (unsigned)status);
    return status == 0;
}

bool system_run_apart(const char *name, int (*run)(const void *data), const void *data, unsigned seconds) {
    if (getenv("TEST_IS_APART"))
        exit(run(data));
    setenv("TEST_IS_APART", "1", 1); // which getenv sees only in the child
    return system_run_again(name, seconds);
}

system_counter system_fake_live_objects(void) {
    HMODULE fake = GetModuleHandleA("libfake_opencl.so");
    return fake ? (system_counter)(void (*)(void))GetProcAddress(fake, "fake_live_objects") : NULL;
}

bool system_keep_to_one_core(void) {
    DWORD_PTR allowed, all;
    return GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) &&
           SetProcessAffinityMask(GetCurrentProcess(), allowed & -allowed);
}

// Locked, as a walk ends early if another thread changes the heap.
size_t system_heap_bytes(void) {
    HANDLE heap = (HANDLE)_get_heap_handle(); // NOLINT(performance-no-int-to-ptr)
    size_t bytes = 0;
    HeapLock(heap);
    for (PROCESS_HEAP_ENTRY block = {0}; HeapWalk(heap, &block);)
        bytes += block.wFlags & PROCESS_HEAP_ENTRY_BUSY ? block.cbData : 0;
    HeapUnlock(heap);
    return bytes;
}

// No ANSI code page has all of these letters, and the last takes two units of UTF-16.
const char *system_make_temporary_folder(void) {
    static char path[ROOM];
    wchar_t parent[ROOM];
    GetTempPathW(ROOM, parent);
    snprintf(path, sizeof path, "%soclet-test-\u00e9\u0416\u65e5\U0001f600-%lx-%lx", narrow(parent),
             GetCurrentProcessId(), GetTickCount());
    for (char *backslash = path; (backslash = strchr(backslash, '\\'));)
        *backslash = '/';
    return system_make_folder(path) ? path : NULL;
}

bool system_make_folder(const char *path) {
    return CreateDirectoryW(system_wide_path(path), NULL);
}

FILE *system_open(const char *path, const char *mode) {
    return _wfopen(system_wide_path(path), system_wide(mode));
}

bool system_exists(const char *path) {
    return GetFileAttributesW(system_wide_path(path)) != INVALID_FILE_ATTRIBUTES;
}

// NOLINTNEXTLINE(misc-no-recursion)
void system_list_folder(const char *path, void (*visit)(const char *name, void *data), void *data) {
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(system_wide_path(test_print("%s/*", path)), &entry);
    if (search == INVALID_HANDLE_VALUE)
        return;
    do
        visit(narrow(entry.cFileName), data);
    while (FindNextFileW(search, &entry));
    FindClose(search);
}

static void remove_child(const char *name, void *parent) {
    if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
        system_remove_tree(test_print("%s/%s", (const char *)parent, name));
}

void system_remove_tree(const char *path) {
    system_list_folder(path, remove_child, (void *)path);
    if (!DeleteFileW(system_wide_path(path)))
        RemoveDirectoryW(system_wide_path(path));
}

void system_set_age(const char *path, long seconds) {
    union {
        FILETIME parts;
        int64_t ticks;
    } then;
    GetSystemTimeAsFileTime(&then.parts);
    then.ticks -= seconds * INT64_C(10000000);
    HANDLE file = CreateFileW(system_wide_path(path), GENERIC_READ | FILE_WRITE_ATTRIBUTES, 0, NULL, OPEN_EXISTING,
                              FILE_FLAG_BACKUP_SEMANTICS, NULL);
    assert_true(SetFileTime(file, NULL, NULL, &then.parts));
    CloseHandle(file);
}

bool system_make_special_file(const char *path) {
    return system_make_folder(path);
}

bool system_is_private(const char *path) {
    PSECURITY_DESCRIPTOR permissions;
    char *words;
    assert_int_equal(GetNamedSecurityInfoW(system_wide_path(path), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL,
                                           NULL, NULL, NULL, &permissions),
                     0);
    assert_true(ConvertSecurityDescriptorToStringSecurityDescriptorA(permissions, SDDL_REVISION_1,
                                                                     DACL_SECURITY_INFORMATION, &words, NULL));
    size_t entries = 0;
    for (const char *entry = words; (entry = strstr(entry, "(A;")); entry++)
        entries++;
    bool only_user_and_system = entries == 2 && strstr(words, ";SY)") && strstr(words, ";S-1-5-21-");
    LocalFree(words);
    LocalFree(permissions);
    return only_user_and_system;
}

bool system_let_others_write(const char *path) {
    PSECURITY_DESCRIPTOR permissions = NULL;
    bool done =
        ConvertStringSecurityDescriptorToSecurityDescriptorA("D:(A;;FA;;;WD)", SDDL_REVISION_1, &permissions, NULL) &&
        SetFileSecurityW(system_wide_path(path), DACL_SECURITY_INFORMATION, permissions);
    LocalFree(permissions);
    return done;
}
