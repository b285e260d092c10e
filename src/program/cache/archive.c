#include "program/cache/archive.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

// Like PNG's, it is changed by whatever treats the file as text.
static const char magic[] = "\x89OCLET\r\n";

enum { FORMAT_VERSION = 3 };
enum { FLAG_ALL_FREE = 1, FLAG_DATED = 2, ALL_FLAGS = 3 };

#define MAGIC_BYTES (sizeof magic - 1)

static void put_source(text *out, const source *saved) {
    wire_put_block(out, saved->spirv);
    wire_put_number(out, saved->file_count);
    for (size_t i = 0; i < saved->file_count; i++) {
        const source_file *file = &saved->files[i];
        wire_put_string(out, file->name);
        wire_put_string(out, file->text);
        wire_put_number(out, file->site_count);
        for (size_t s = 0; s < file->site_count; s++) {
            const include_site *site = &file->sites[s];
            wire_put_number(out, site->offset);
            wire_put_number(out, site->length);
            wire_put_string(out, site->name);
            wire_put_number(out, site->target == NO_FILE ? 0 : site->target + 1);
        }
    }
    wire_put_number(out, saved->root_count);
    for (size_t i = 0; i < saved->root_count; i++)
        wire_put_number(out, saved->roots[i] + 1);
}

void archive_begin(archive_writer *self, digest key, bool is_all_free, const source *saved, bool with_source) {
    *self = (archive_writer){0};
    text_append(&self->bytes, magic, MAGIC_BYTES);
    wire_put_number(&self->bytes, FORMAT_VERSION);
    wire_put_digest(&self->bytes, key);
    wire_put_number(&self->bytes, (is_all_free ? FLAG_ALL_FREE : 0) | (saved->dated ? FLAG_DATED : 0));
    wire_put_string(&self->bytes, saved->options);
    put_source(&self->bytes, with_source ? saved : &(source){0});
}

void archive_add(archive_writer *self, const archive_binary *binary) {
    digest identity = digest_of(binary->identity, strlen(binary->identity));
    if (digest_table_find(&self->identities, identity))
        return;
    self->binaries.failed |= digest_table_set(&self->identities, identity, 0) != OCLET_OK;
    wire_put_string(&self->binaries, binary->identity);
    wire_put_string(&self->binaries, binary->log);
    wire_put_block(&self->binaries, binary->signatures);
    wire_put_block(&self->binaries, binary->code);
}

bool archive_end(archive_writer *self) {
    wire_put_number(&self->bytes, self->identities.count);
    text_append(&self->bytes, text_string(&self->binaries), self->binaries.length);
    wire_put_checksum(&self->bytes);
    return !self->bytes.failed && !self->binaries.failed;
}

void archive_writer_free(archive_writer *self) {
    text_free(&self->bytes);
    text_free(&self->binaries);
    digest_table_free(&self->identities);
}

static void get_sites(wire_reader *in, source_file *file, size_t file_count) {
    for (size_t left = wire_get_count(in), end = 0; left > 0 && !in->fault; left--) {
        include_site site = {.offset = (size_t)wire_get_number(in, file->length)};
        site.length = (size_t)wire_get_number(in, file->length - site.offset);
        site.name = wire_copy_string(in);
        site.target = (size_t)wire_get_number(in, file_count) - 1;
        wire_require(in, site.offset >= end && site.name && strlen(site.name) >= 2, wire_malformed);
        wire_require(in, source_take_site(file, site) == OCLET_OK, wire_out_of_memory);
        end = site.offset + site.length;
    }
}

static void get_source(wire_reader *in, source *saved) {
    oclet_bytes spirv = wire_get_block(in);
    if (spirv.size > 0) {
        saved->spirv = (oclet_bytes){memory_duplicate(spirv.data, spirv.size), spirv.size};
        wire_require(in, saved->spirv.data, wire_out_of_memory);
    }
    size_t file_count = wire_get_count(in), compiled_bytes = 0;
    while (saved->file_count < file_count && !in->fault) {
        char *name = wire_copy_string(in), *contents = wire_copy_string(in);
        if (wire_require(in, source_take_file(saved, name, contents, PLACE_TEXT) == OCLET_OK, wire_out_of_memory))
            get_sites(in, &saved->files[saved->file_count - 1], file_count);
    }
    for (size_t left = wire_get_count(in); left > 0; left--) {
        size_t root = (size_t)wire_get_number(in, file_count) - 1;
        if (!wire_require(in, root != NO_FILE && spirv.size == 0, wire_malformed))
            return;
        compiled_bytes += saved->files[root].length;
        wire_require(in, compiled_bytes <= OCLET_MAX_SOURCE_BYTES, wire_malformed);
        wire_require(in, source_add_root(saved, root) == OCLET_OK, wire_out_of_memory);
    }
}

static void get_binaries(wire_reader *in, archive *self) {
    size_t count = wire_get_count(in);
    if (!wire_require(in, (self->binaries = memory_allocate(count, sizeof *self->binaries)), wire_out_of_memory))
        return;
    for (; self->binary_count < count && !in->fault; self->binary_count++) {
        archive_binary *binary = &self->binaries[self->binary_count];
        binary->identity = wire_get_string(in);
        binary->log = wire_get_string(in);
        binary->signatures = wire_get_block(in);
        binary->code = wire_get_block(in);
    }
}

bool archive_is_recognised(oclet_bytes bytes) {
    size_t unchanging = strcspn(magic, "\r");
    return bytes.size >= unchanging && memcmp(bytes.data, magic, unchanging) == 0;
}

// Every version will start and end as this one does, so damage is never taken for a newer format.
const char *archive_read(archive *self, char *bytes, size_t size, source *saved) {
    *self = (archive){bytes};
    if (!archive_is_recognised((oclet_bytes){bytes, size}))
        return "it is not a saved program";
    wire_reader in = wire_open_checked((oclet_bytes){bytes, size});
    wire_get_number(&in, UINT64_MAX); // the magic
    uint64_t version = wire_get_number(&in, UINT64_MAX);
    wire_require(&in, version >= 1 && version <= FORMAT_VERSION, "it needs a newer version of Oclet");
    self->key = wire_get_digest(&in);
    uint64_t flags = wire_get_number(&in, ALL_FLAGS);
    self->is_all_free = flags & FLAG_ALL_FREE;
    saved->dated = flags & FLAG_DATED;
    saved->options = wire_copy_string(&in);
    get_source(&in, saved);
    get_binaries(&in, self);
    wire_require(&in, in.left == 0, wire_malformed);
    return in.fault;
}

void archive_free(archive *self) {
    free(self->bytes);
    free(self->binaries);
}
