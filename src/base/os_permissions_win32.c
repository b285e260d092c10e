/* What stands in for a file's owner and mode. */
#include "base/win32.h"

#include <aclapi.h>
#include <sddl.h>
#include <stdio.h>

typedef union user {
    TOKEN_USER token;
    char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
} user;

// The result points into `storage`.
static PSID find_user(user *storage) {
    HANDLE token;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        return NULL;
    bool found = GetTokenInformation(token, TokenUser, storage, sizeof *storage, &(DWORD){0});
    CloseHandle(token);
    return found ? storage->token.User.Sid : NULL;
}

PSECURITY_DESCRIPTOR win32_private_permissions(void) {
    user storage;
    PSID me = find_user(&storage);
    char *name;
    if (!me || !ConvertSidToStringSidA(me, &name))
        return NULL;
    // Nothing is inherited; the user and the system have all rights, and pass them on to what a folder holds.
    char words[512];
    snprintf(words, sizeof words, "D:P(A;OICI;FA;;;%s)(A;OICI;FA;;;SY)", name);
    LocalFree(name);
    PSECURITY_DESCRIPTOR permissions;
    return ConvertStringSecurityDescriptorToSecurityDescriptorA(words, SDDL_REVISION_1, &permissions, NULL)
               ? permissions
               : NULL;
}

PSECURITY_DESCRIPTOR win32_permissions_of(wchar_t *path) {
    PSECURITY_DESCRIPTOR permissions;
    DWORD error =
        GetNamedSecurityInfoW(path, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL, NULL, NULL, NULL, &permissions);
    return error == ERROR_SUCCESS ? permissions : NULL;
}

static bool is_trusted(PSID who, PSID me) {
    return EqualSid(who, me) || IsWellKnownSid(who, WinLocalSystemSid) ||
           IsWellKnownSid(who, WinBuiltinAdministratorsSid);
}

static bool lets_strangers_write(ACL *list, PSID me) {
    const ACCESS_MASK writing =
        FILE_WRITE_DATA | FILE_APPEND_DATA | WRITE_DAC | WRITE_OWNER | GENERIC_WRITE | GENERIC_ALL;
    for (DWORD i = 0; i < list->AceCount; i++) {
        ACCESS_ALLOWED_ACE *entry;
        if (!GetAce(list, i, (void **)&entry))
            return true;
        if (entry->Header.AceType != ACCESS_DENIED_ACE_TYPE && (entry->Mask & writing) &&
            (entry->Header.AceType != ACCESS_ALLOWED_ACE_TYPE || !is_trusted(&entry->SidStart, me)))
            return true;
    }
    return false;
}

bool win32_is_private(HANDLE file) {
    user storage;
    PSID me = find_user(&storage), owner;
    ACL *list;
    PSECURITY_DESCRIPTOR permissions;
    if (!me || GetSecurityInfo(file, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION, &owner,
                               NULL, &list, NULL, &permissions) != ERROR_SUCCESS)
        return false;
    // No list at all means that anybody may do anything.
    bool is_private = owner && is_trusted(owner, me) && list && !lets_strangers_write(list, me);
    LocalFree(permissions);
    return is_private;
}
