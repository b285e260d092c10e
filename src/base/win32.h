/* What the os*_win32.c files share. */
#pragma once

#define WIN32_LEAN_AND_MEAN
#include "base/text.h"

#include <windows.h>

/* Each gives a string for the caller to free, or NULL with a reason for win32_reason. A path comes out absolute, and in
 * the form that has no limit of 260 letters. */
wchar_t *win32_wide(const char *utf8);
wchar_t *win32_path(const char *path);

/* Calls a function that fills a buffer or else returns the size that it needs, as GetEnvironmentVariableW does. */
typedef DWORD(WINAPI *win32_getter)(const wchar_t *subject, wchar_t *buffer, DWORD size);
wchar_t *win32_get(win32_getter get, const wchar_t *subject);

/* Both append UTF-8, and nothing for NULL. A path comes out in its everyday form, with forward slashes. */
void win32_append(text *target, const wchar_t *wide);
void win32_append_path(text *target, const wchar_t *path);

/* The thread's last Windows error, as an errno value. */
int win32_reason(void);

/* Permissions for this user alone, and those of an existing file. Give either to LocalFree; NULL on failure. */
PSECURITY_DESCRIPTOR win32_private_permissions(void);
PSECURITY_DESCRIPTOR win32_permissions_of(wchar_t *path);

/* Whether only this user, the system and its administrators can have written to it. */
bool win32_is_private(HANDLE file);
