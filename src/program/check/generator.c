#include "program/check/generator.h"

#include "base/file.h"
#include "base/os_process.h"
#include "program/cache/key.h"
#include "program/check/flatten.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define GENERATOR "oclet-gen" OS_PROGRAM_ENDING

typedef struct generator {
    text path;
    os_file_info file;
} generator;

static bool is_in(generator *self, const char *folder, size_t length, const char *below) {
    text_free(&self->path);
    text_print(&self->path, "%.*s%s/" GENERATOR, (int)length, folder, below);
    return length > 0 && os_file_describe(text_string(&self->path), &self->file);
}

// The one that was installed or built with this library comes first, as it is of the same version.
static bool is_near_library(generator *self) {
    static const char *const places[] = {"", "/../bin", "/../../bin", "/../tools/oclet"};
    text library = {0};
    os_library_path(&library);
    const char *path = os_path_use_slashes(library.data), *name = path ? strrchr(path, '/') : NULL;
    bool found = false;
    for (size_t i = 0; name && !found && i < COUNT_OF(places); i++)
        found = is_in(self, path, (size_t)(name - path), places[i]);
    text_free(&library);
    return found;
}

static bool is_on_search_path(generator *self) {
    for (const char *folder = os_variable("PATH"); folder && *folder; folder += *folder != '\0') {
        size_t length = strcspn(folder, OS_PATH_DELIMITER);
        if (is_in(self, folder, length, ""))
            return true;
        folder += length;
    }
    return false;
}

static bool find(generator *self, text *obstacle) {
    const char *given = os_variable("OCLET_GENERATOR");
    if (given)
        text_print(&self->path, "%s", given);
    if (given ? os_file_describe(given, &self->file) : is_near_library(self) || is_on_search_path(self))
        return true;
    text_print(obstacle,
               "checking needs the program %s, which is missing; install Oclet's tool, built with libclang (Debian: "
               "libclang-dev), or give the path of oclet-gen in OCLET_GENERATOR",
               given ? given : GENERATOR);
    return false;
}

static oclet_status run_in(const generator *self, const char *folder, const text *request, text *bytes,
                           text *obstacle) {
    text in = {0}, out = {0};
    text_print(&in, "%s/request", folder);
    text_print(&out, "%s/rewriting", folder);
    int reason =
        self->path.failed || in.failed || out.failed ? ENOMEM : os_file_create(in.data, request->data, request->length);
    if (reason == 0)
        reason = os_run((const char *const[]){self->path.data, "--add-checks", in.data, out.data, NULL});
    oclet_status status = reason == ENOMEM ? error_out_of_memory() : OCLET_OK;
    if (reason != 0)
        text_print(obstacle, "%s could not be run: %s", text_string(&self->path), strerror(reason));
    else if (!os_file_describe(out.data, &(os_file_info){0}))
        text_print(obstacle, "%s failed", self->path.data);
    else
        status = file_read(out.data, MAX_REWRITING_BYTES, bytes);
    text_free(&in);
    text_free(&out);
    return status;
}

static oclet_status run(const generator *self, const oclet_program *program, const flat_source *flat, text *bytes,
                        text *obstacle) {
    const oclet_device_info *device = &program_target(program, 0)->info;
    bool adds_barriers = program_target(program, 0)->quirks.adds_barriers_to_loops;
    text request = {0}, folder = {0};
    rewriting_request_write(&(rewriting_request){oclet_library_version(), text_string(&flat->preamble),
                                                 text_string(&flat->code), flat->dialect, device->address_bits,
                                                 device->type == OCLET_DEVICE_CPU, adds_barriers},
                            &request);
    int reason = request.failed ? ENOMEM : os_make_temporary_folder((uint64_t)os_now(), &folder);
    oclet_status status = reason == ENOMEM ? error_out_of_memory() : OCLET_OK;
    if (reason == 0) {
        status = run_in(self, folder.data, &request, bytes, obstacle);
        os_remove_tree(folder.data);
    } else {
        text_print(obstacle, "no temporary folder could be made: %s", strerror(reason));
    }
    text_free(&request);
    text_free(&folder);
    return status;
}

// A generator that has been replaced may write other checks.
static digest key_of(const generator *self, const oclet_program *program) {
    digest key = cache_key_of_program(program);
    digest_add_string(&key, "checks");
    digest_add(&key, self->file.id, sizeof self->file.id);
    digest_add_number(&key, self->file.bytes);
    digest_add_number(&key, self->file.stamp);
    return key;
}

static bool is_whole(oclet_bytes bytes) {
    return !wire_open_checked(bytes).fault;
}

static bool restore(const oclet_program *program, digest key, text *bytes) {
    char *entry;
    size_t size;
    if (cache_store_read(&program->cache, key, &entry, &size) != 0)
        return false;
    if (is_whole((oclet_bytes){entry, size}))
        text_append(bytes, entry, size);
    free(entry);
    return bytes->length > 0;
}

static oclet_status rewrite(const generator *self, const oclet_program *program, text *bytes, text *obstacle) {
    bool is_cached = cache_store_is_usable(&program->cache);
    digest key = key_of(self, program);
    if (is_cached && restore(program, key, bytes))
        return OCLET_OK;
    flat_source flat;
    oclet_status status = flatten(program, &flat, obstacle);
    if (status == OCLET_OK && obstacle->length == 0)
        status = run(self, program, &flat, bytes, obstacle);
    flat_source_free(&flat);
    if (status == OCLET_OK && is_cached && bytes->length > 0 && cache_store_prepare(&program->cache) == 0)
        cache_store_write(&program->cache, key, bytes->data, bytes->length);
    return status;
}

oclet_status generator_rewrite(const oclet_program *program, text *bytes, text *obstacle) {
    generator self = {0};
    oclet_status status = find(&self, obstacle) ? rewrite(&self, program, bytes, obstacle) : OCLET_OK;
    text_free(&self.path);
    return status;
}
