/* Attributes, and never members for padding, put each field in its place, so that initialisers read as on the device.
 * They are worked out from the offsets, which covers typedefs and #pragma pack too. */
#include "record.h"

#include "names.h"
#include "types.h"

#include "base/util.h"

#define PACKED " __attribute__((packed))"

typedef struct field {
    const char *declaration;
    long long offset, bytes, alignment; // the last is that of its type on the host
    bool is_anonymous;
} field;

typedef ARRAY(field) field_list;

typedef struct record {
    header *header;
    const char *name;
    word_table members;
    text assertions;
} record;

const char *record_keyword(CXCursor declaration) {
    return declaration.kind == CXCursor_UnionDecl ? "union" : "struct";
}

bool record_is_anonymous(CXCursor member) {
    return clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(clang_getCursorType(member)));
}

static long long round_up(long long offset, long long alignment) {
    return (offset + alignment - 1) / alignment * alignment;
}

// In a union, every field starts at 0.
static long long end_before(field_list fields, size_t index) {
    return fields.items[index].offset > 0 ? fields.items[index - 1].offset + fields.items[index - 1].bytes : 0;
}

// `alignment` is the record's.
static bool needs_packing(field_list fields, size_t index, long long alignment) {
    const field *self = &fields.items[index];
    return self->alignment > alignment || round_up(end_before(fields, index), self->alignment) > self->offset;
}

// After an anonymous field, an attribute would be its type's.
static bool is_packed_whole(field_list fields, long long alignment) {
    for (size_t i = 0; i < fields.count; i++)
        if (needs_packing(fields, i, alignment) && (alignment == 1 || fields.items[i].is_anonymous))
            return true;
    return false;
}

// From the opening brace on.
static const char *lay_out(field_list fields, long long alignment, int indent) {
    bool whole = is_packed_whole(fields, alignment);
    long long greatest = 1;
    text out = {0};
    text_print(&out, "{\n");
    for (size_t i = 0; i < fields.count; i++) {
        const field *each = &fields.items[i];
        bool packed = whole || needs_packing(fields, i, alignment);
        long long plain = packed ? 1 : each->alignment, needed = plain;
        while (round_up(end_before(fields, i), needed) < each->offset && needed < alignment)
            needed *= 2;
        greatest = MAX(greatest, needed);
        text_print(&out, "%*s%s%s%s;\n", indent + 4, "", each->declaration, packed && !whole ? PACKED : "",
                   needed > plain ? keep_print(" __attribute__((aligned(%lld)))", needed) : "");
    }
    text_print(&out, "%*s}%s", indent, "", whole ? PACKED : "");
    if (greatest < alignment)
        text_print(&out, " __attribute__((aligned(%lld)))", alignment);
    return keep_text(&out);
}

// NOLINTBEGIN(misc-no-recursion): as deep as anonymous records are nested

static void note_members(record *self, CXType type) {
    cursor_list members = fields_of(type);
    for (size_t i = 0; i < members.count; i++) {
        if (record_is_anonymous(members.items[i]))
            note_members(self, clang_getCursorType(members.items[i]));
        else
            word_add(&self->members, name_of(members.items[i]), 0);
    }
}

static oclet_status write_body(record *self, CXCursor declaration, long long start, int indent, const char **body);

// `start` is where the record that holds it lies in the outermost one.
static oclet_status map_field(record *self, CXCursor member, long long start, int indent, field *mapped) {
    CXType type = clang_getCanonicalType(clang_getCursorType(member));
    *mapped = (field){.offset = clang_Cursor_getOffsetOfField(member) / 8, .bytes = clang_Type_getSizeOf(type)};
    if (clang_Cursor_isBitField(member))
        return FAIL_AT(self->header->tree, member, "%s is a bit-field, whose layout differs by compiler",
                       name_of(member));
    if (record_is_anonymous(member)) {
        const char *body;
        TRY(write_body(self, clang_getTypeDeclaration(type), start + mapped->offset, indent + 4, &body));
        mapped->declaration = keep_print("__extension__ %s %s", record_keyword(clang_getTypeDeclaration(type)), body);
        mapped->is_anonymous = true;
        mapped->alignment = clang_Type_getAlignOf(type);
        return OCLET_OK;
    }
    host_type host;
    TRY(types_map(self->header, type, member, &host));
    const char *name = names_member(&self->members, self->header->prefix, name_of(member));
    mapped->declaration = types_declare(host, name);
    mapped->alignment = host.alignment;
    text_print(&self->assertions, "static_assert(offsetof(%s, %s) == %lld, \"the device's offset\");\n", self->name,
               name, start + mapped->offset);
    return OCLET_OK;
}

static oclet_status write_body(record *self, CXCursor declaration, long long start, int indent, const char **body) {
    CXType type = clang_getCursorType(declaration);
    cursor_list members = fields_of(type);
    if (members.count == 0)
        return FAIL_AT(self->header->tree, declaration, "this %s has no fields, so C and C++ disagree on its size",
                       record_keyword(declaration));
    field_list fields = {0};
    for (size_t i = 0; i < members.count; i++) {
        field mapped;
        TRY(map_field(self, members.items[i], start, indent, &mapped));
        APPEND(fields, mapped);
    }
    *body = lay_out(fields, clang_Type_getAlignOf(type), indent);
    return OCLET_OK;
}

// NOLINTEND(misc-no-recursion)

oclet_status record_write(header *into, CXCursor declaration, const char *name) {
    CXType type = clang_getCursorType(declaration);
    record self = {into, name};
    note_members(&self, type);
    const char *body;
    oclet_status status = write_body(&self, declaration, 0, 0, &body);
    const char *assertions = keep_text(&self.assertions);
    TRY(status);
    text_print(&into->types, "typedef %s %s %s %s;\n", record_keyword(declaration), name, body, name);
    text_print(&into->types,
               "static_assert(sizeof(%s) == %lld && __alignof__(%s) == %lld, \"the device's size\");\n%s\n", name,
               clang_Type_getSizeOf(type), name, clang_Type_getAlignOf(type), assertions);
    return OCLET_OK;
}
