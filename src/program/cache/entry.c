#include "program/cache/entry.h"

#include "base/log.h"
#include "program/cache/key.h"
#include "program/cache/pack.h"

#include <errno.h>
#include <string.h>

enum { SMALL_SOURCE_BYTES = 32 << 10 };

static bool is_small(const source *code) {
    size_t bytes = code->spirv.size;
    for (size_t i = 0; i < code->file_count; i++)
        bytes += code->files[i].length;
    return bytes <= SMALL_SOURCE_BYTES;
}

// Where taking a binary compiles every kernel once more, that is done only for a small program, and never for a kernel
// that goes unused.
bool cache_entry_takes_binary(const oclet_program *program) {
    if (program->cache.eager || !context_of(program)->quirks.binary_compiles_kernels)
        return true;
    for (size_t i = 0; program->kernel_count > 1 && i < program->kernel_count; i++)
        if (!program->kernels[i].was_launched)
            return false;
    return is_small(&program->source);
}

static void complete_if_used(oclet_program *program) {
    if (cache_entry_takes_binary(program))
        cache_entry_publish(program);
}

static bool restore(oclet_program *program, digest key, char *bytes, size_t size, text *reason) {
    archive entry;
    source saved = {0};
    const char *fault = archive_read(&entry, bytes, size, &saved);
    if (!fault && !digest_equal(entry.key, key))
        fault = "it is another program's";
    text_print(reason, "%s", fault ? fault : "");
    bool restored = !fault && pack_restore(program, &entry, reason);
    if (restored && entry.binaries[0].code.size == 0)
        program->complete_entry = complete_if_used;
    source_free(&saved);
    archive_free(&entry);
    return restored;
}

bool cache_entry_restore(oclet_program *program) {
    digest key = program->cache_key = cache_key_of_program(program);
    char *bytes;
    size_t size;
    int failure = cache_store_read(&program->cache, key, &bytes, &size);
    text reason = {0};
    bool restored = failure == 0 && restore(program, key, bytes, size, &reason);
    if (restored)
        LOG(OCLET_LOG_INFO, "%s came from the cache", NAME_OF(program));
    else if (failure != ENOENT)
        LOG(OCLET_LOG_WARNING, "the cache's entry for %s is passed over: %s", NAME_OF(program),
            failure ? strerror(failure) : text_string(&reason));
    text_free(&reason);
    return restored;
}

static const char *publish(archive_writer *writer, const oclet_program *program, digest key, bool with_code) {
    // First, as taking a binary makes some drivers compile for a long time.
    int failure = cache_store_prepare(&program->cache);
    if (failure != 0)
        return strerror(failure);
    cl_int code = pack_add(writer, program, with_code);
    if (code != CL_SUCCESS)
        return oclet_cl_code_name(code);
    const text *bytes = &writer->bytes;
    failure = archive_end(writer) ? cache_store_write(&program->cache, key, bytes->data, bytes->length) : ENOMEM;
    return failure ? strerror(failure) : NULL;
}

void cache_entry_publish(oclet_program *program) {
    bool with_code = cache_entry_takes_binary(program);
    archive_writer writer;
    archive_begin(&writer, program->cache_key, false, &program->source, false);
    const char *fault = publish(&writer, program, program->cache_key, with_code);
    if (fault)
        LOG(OCLET_LOG_WARNING, "cannot keep %s in the cache at %s: %s", NAME_OF(program), program->cache.folder, fault);
    else if (!with_code)
        program->complete_entry = complete_if_used;
    archive_writer_free(&writer);
}
