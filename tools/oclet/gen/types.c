#include "types.h"

#include "record.h"

#include "base/util.h"

#include <string.h>

// A struct, a union, an enum or a typedef.
typedef struct mirror {
    CXCursor declaration;
    const char *name; // the host's; NULL while it has none
    bool is_written, is_checked;
    const char *failure; // why it cannot be written
} mirror;

static mirror *mirror_of(header *self, CXCursor declaration) {
    declaration = clang_getCanonicalCursor(declaration);
    for (unsigned attempt = 0;; attempt++) {
        const char *key = keep_print("%u %u", clang_hashCursor(declaration), attempt);
        if (word_add(&self->mirrors_by_cursor, key, self->mirrors.count)) {
            APPEND(self->mirrors, (mirror *)keep_memory(1, sizeof(mirror)));
            self->mirrors.items[self->mirrors.count - 1]->declaration = declaration;
        }
        mirror *found = self->mirrors.items[*word_find(self->mirrors_by_cursor, key)];
        if (clang_equalCursors(found->declaration, declaration))
            return found;
    }
}

// "struct Tag", or the typedef that stands in for a tag; NULL if there is neither.
static const char *device_spelling(CXCursor declaration) {
    const char *spelling = keep_string(clang_getTypeSpelling(clang_getCursorType(declaration)));
    return strchr(spelling, '(') ? NULL : spelling;
}

static const char *own_name(CXCursor declaration) {
    const char *spelling = device_spelling(declaration), *space = spelling ? strrchr(spelling, ' ') : NULL;
    return space ? space + 1 : spelling;
}

// One with no name of its own is named after what it is the type of.
static mirror *named_mirror(header *self, CXCursor declaration, CXCursor user) {
    mirror *found = mirror_of(self, declaration);
    if (found->name)
        return found;
    const char *name = own_name(declaration), *outer = NULL;
    if (!name && user.kind == CXCursor_FieldDecl)
        outer = mirror_of(self, clang_getCursorSemanticParent(user))->name;
    found->name = header_name(self, name    ? name
                                    : outer ? keep_print("%s_%s", outer + strlen(self->prefix) + 1, name_of(user))
                                            : keep_print("%s_type", name_of(user)));
    return found;
}

oclet_type types_scalar_of(CXType type) {
    static const struct {
        enum CXTypeKind kind;
        oclet_type scalar;
    } scalars[] = {
        {CXType_Char_S, OCLET_CHAR}, {CXType_SChar, OCLET_CHAR},    {CXType_UChar, OCLET_UCHAR},
        {CXType_Short, OCLET_SHORT}, {CXType_UShort, OCLET_USHORT}, {CXType_Int, OCLET_INT},
        {CXType_UInt, OCLET_UINT},   {CXType_Long, OCLET_LONG},     {CXType_ULong, OCLET_ULONG},
        {CXType_Half, OCLET_HALF},   {CXType_Float, OCLET_FLOAT},   {CXType_Double, OCLET_DOUBLE},
    };
    for (size_t i = 0; i < COUNT_OF(scalars); i++)
        if (scalars[i].kind == type.kind)
            return scalars[i].scalar;
    return OCLET_STRUCT;
}

oclet_type types_number_of(CXType type) {
    if (type.kind != CXType_ExtVector && type.kind != CXType_Vector)
        return types_scalar_of(type);
    long long lanes = clang_getNumElements(type);
    return lanes > 1 ? oclet_type_vector(types_scalar_of(clang_getElementType(type)), (unsigned)lanes) : OCLET_STRUCT;
}

const char *types_declare(host_type type, const char *name) {
    return keep_print("%s%s%s%s", type.name, type.name[strlen(type.name) - 1] == '*' ? "" : " ", name, type.bounds);
}

// NOLINTBEGIN(misc-no-recursion): as deep as the types are nested

// The host's own enums may differ in size, and in C cannot hold 64 bits.
static oclet_status map_enum(header *self, CXCursor declaration, CXCursor user, host_type *mapped) {
    TRY(types_map(self, clang_getEnumDeclIntegerType(declaration), user, mapped));
    if (!own_name(declaration))
        return OCLET_OK;
    mirror *found = named_mirror(self, declaration, user);
    if (!found->is_written)
        text_print(&self->types, "typedef %s %s;\n\n", mapped->name, found->name);
    found->is_written = true;
    mapped->name = found->name;
    return OCLET_OK;
}

static oclet_status map_record(header *self, CXCursor declaration, CXCursor user, host_type *mapped) {
    mirror *found = named_mirror(self, declaration, user);
    if (!found->is_written && !found->failure && record_write(self, declaration, found->name) != OCLET_OK)
        found->failure = keep_print("%s", oclet_last_error()->message);
    found->is_written = !found->failure;
    *mapped = (host_type){found->name, "", OCLET_STRUCT, clang_Type_getAlignOf(clang_getCursorType(declaration))};
    return found->failure ? oclet_set_error(OCLET_ERROR_INVALID, CL_SUCCESS, "%s", found->failure) : OCLET_OK;
}

// An address in shared virtual memory. A struct is named by its tag, as it may be the one that is being written.
static oclet_status map_pointer(header *self, CXType type, CXCursor user, host_type *mapped) {
    CXType target = clang_getPointeeType(type);
    if (address_space_of(target) == SPACE_LOCAL || address_space_of(target) == SPACE_PRIVATE)
        return FAIL_AT(self->tree, user, "%s points to local or private memory, where the host has no address",
                       name_of(user));
    CXCursor declaration = clang_getTypeDeclaration(target);
    const char *name = "void";
    if (target.kind == CXType_Record)
        name = keep_print("%s %s", record_keyword(declaration), named_mirror(self, declaration, user)->name);
    else if (types_number_of(target) != OCLET_STRUCT)
        name = keep_print("cl_%s", oclet_type_name(types_number_of(target)));
    *mapped = (host_type){keep_print("%s *", name), "", OCLET_STRUCT, clang_Type_getAlignOf(type)};
    return OCLET_OK;
}

static oclet_status map_array(header *self, CXType type, CXCursor user, host_type *mapped) {
    if (clang_getArraySize(type) <= 0)
        return FAIL_AT(self->tree, user, "the array %s has no length, which C++ does not allow", name_of(user));
    TRY(types_map(self, clang_getArrayElementType(type), user, mapped));
    mapped->bounds = keep_print("[%lld]%s", clang_getArraySize(type), mapped->bounds);
    mapped->number = OCLET_STRUCT;
    return OCLET_OK;
}

oclet_status types_map(header *self, CXType type, CXCursor user, host_type *mapped) {
    type = clang_getCanonicalType(type);
    switch (type.kind) {
    case CXType_Enum:
        return map_enum(self, clang_getTypeDeclaration(type), user, mapped);
    case CXType_Record:
        return map_record(self, clang_getTypeDeclaration(type), user, mapped);
    case CXType_Pointer:
        return map_pointer(self, type, user, mapped);
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
        return map_array(self, type, user, mapped);
    case CXType_Atomic:
        return types_map(self, clang_Type_getValueType(type), user, mapped);
    case CXType_Bool:
        *mapped = (host_type){"bool", "", OCLET_STRUCT, 1};
        return OCLET_OK;
    default:
        break;
    }
    oclet_type number = types_number_of(type);
    if (number == OCLET_STRUCT)
        return FAIL_AT(self->tree, user, "%s is of the type %s, which the host does not have", name_of(user),
                       keep_string(clang_getTypeSpelling(type)));
    *mapped = (host_type){keep_print("cl_%s", oclet_type_name(number)), "", number, (long long)oclet_type_size(number)};
    return OCLET_OK;
}

static void check_inside(header *self, CXType type, const char *value, bool is_incidental);

// No type is named, as the source may have given the names other meanings. GCC's class for reals is 8.
static void check_kind(CXType type, const char *value, text *condition) {
    type = clang_getCanonicalType(type);
    text_print(condition, " & (sizeof %s == %lld)", value, clang_Type_getSizeOf(type));
    oclet_type scalar = types_scalar_of(type);
    if (type.kind == CXType_ConstantArray || type.kind == CXType_ExtVector)
        check_kind(clang_getElementType(type), keep_print(type.kind == CXType_ExtVector ? "%s.s0" : "%s[0]", value),
                   condition);
    else if (oclet_type_is_float(scalar))
        text_print(condition, " & (__builtin_classify_type(%s) == 8)", value);
    else if (scalar != OCLET_STRUCT)
        text_print(condition, " & (__builtin_classify_type(%s) != 8) & (((__typeof__(%s))-1 > 0) == %d)", value, value,
                   !oclet_type_is_signed(scalar));
}

// `whole` is the record that has the fields by name. Compilers warn of && between constants.
static void check_fields(header *self, CXType whole, CXType record, const char *value, bool is_incidental,
                         text *condition) {
    cursor_list fields = fields_of(record);
    for (size_t i = 0; i < fields.count; i++) {
        CXType type = clang_getCursorType(fields.items[i]);
        if (record_is_anonymous(fields.items[i])) {
            check_fields(self, whole, type, value, is_incidental, condition);
            continue;
        }
        const char *name = name_of(fields.items[i]), *field = keep_print("%s.%s", value, name);
        text_print(condition, " & (__builtin_offsetof(__typeof__(%s), %s) == %lld)", value, name,
                   clang_Type_getOffsetOf(whole, name) / 8);
        check_kind(type, field, condition);
        check_inside(self, type, field, is_incidental);
    }
}

// `value` is an expression of the type, or NULL.
static void check_inside(header *self, CXType type, const char *value, bool is_incidental) {
    type = clang_getCanonicalType(type);
    if (type.kind == CXType_ConstantArray || type.kind == CXType_Pointer) {
        check_inside(self, type.kind == CXType_Pointer ? clang_getPointeeType(type) : clang_getArrayElementType(type),
                     value ? keep_print("%s[0]", value) : NULL, is_incidental);
        return;
    }
    if (type.kind != CXType_Record || clang_Type_getSizeOf(type) <= 0)
        return;
    mirror *found = mirror_of(self, clang_getTypeDeclaration(type));
    if (device_spelling(found->declaration))
        value = keep_print("(*(%s *)0)", device_spelling(found->declaration));
    if (found->is_checked || !found->name || !value)
        return;
    found->is_checked = true;
    text condition = {0};
    text_print(&condition, "(sizeof %s == %lld)", value, clang_Type_getSizeOf(type));
    check_fields(self, type, type, value, is_incidental, &condition);
    const char *written = keep_text(&condition);
    APPEND(self->checks, (device_check){found->name, written, .is_incidental = is_incidental});
}

// NOLINTEND(misc-no-recursion)

void types_check_on_device(header *self, CXType type) {
    check_inside(self, type, NULL, false);
}

static bool is_users_type(const header *self, CXCursor cursor) {
    return (cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_UnionDecl ||
            cursor.kind == CXCursor_EnumDecl || cursor.kind == CXCursor_TypedefDecl) &&
           own_name(cursor) && syntax_is_users(self->tree, cursor);
}

// As in `typedef struct Pair Pair`, for which the host needs one name only.
static bool repeats_tag(CXCursor cursor) {
    if (cursor.kind != CXCursor_TypedefDecl)
        return false;
    CXType meant = clang_getCanonicalType(clang_getCursorType(cursor));
    const char *tag =
        meant.kind == CXType_Record || meant.kind == CXType_Enum ? own_name(clang_getTypeDeclaration(meant)) : NULL;
    return tag && strcmp(tag, name_of(cursor)) == 0;
}

void types_name_all(header *self) {
    for (size_t i = 0; i < self->tree->cursors.count; i++) {
        CXCursor cursor = self->tree->cursors.items[i];
        if (is_users_type(self, cursor) && !repeats_tag(cursor))
            named_mirror(self, cursor, cursor);
    }
}

void types_write_rest(header *self) {
    for (size_t i = 0; i < self->mirrors.count; i++) { // the list may grow
        mirror *each = self->mirrors.items[i];
        host_type mapped;
        CXType type = clang_getCursorType(each->declaration);
        if (!each->name || types_map(self, type, each->declaration, &mapped) != OCLET_OK)
            continue;
        check_inside(self, type, NULL, true);
        if (each->declaration.kind == CXCursor_TypedefDecl)
            text_print(&self->types, "typedef %s;\n\n", types_declare(mapped, each->name));
    }
}
