#include "operation/recipe.h"

#include "base/embedded.h"
#include "base/error.h"
#include "base/memory.h"

#include <oclet/addon.h>
#include <oclet/object.h>

#include <stdlib.h>
#include <string.h>

enum { MAX_PROGRAMS = 256 };

typedef struct kept_program {
    lru_entry entry;
    oclet_program *program;
    recipe made_from; // its `data` and `key` are no longer valid
    char key[];
} kept_program;

static bool matches(const lru_entry *entry, const void *key) {
    const kept_program *kept = (const kept_program *)entry;
    const recipe *wanted = key, *made = &kept->made_from;
    return made->write == wanted->write && made->device == wanted->device && made->key_bytes == wanted->key_bytes &&
           memcmp(kept->key, wanted->key, wanted->key_bytes) == 0;
}

static oclet_status init(void *state, oclet_context *context) {
    recipe_cache *self = state;
    *self = (recipe_cache){{matches, MAX_PROGRAMS}, context};
    os_mutex_init(&self->programs.mutex);
    return strategy_choose(context, &self->strategy);
}

recipe_cache *recipe_cache_of(oclet_context *context) {
    static const oclet_attachment attachment = {sizeof(recipe_cache), init, NULL, lru_close, lru_destroy};
    return oclet_context_attach(context, &attachment);
}

// A written source is a list of parts. Each is a name and then a text, both ended by a zero byte.
static oclet_status split_source(const text *source, oclet_source **parts, size_t *count) {
    size_t capacity = 0;
    for (const char *at = source->data; at < source->data + source->length; ++*count) {
        TRY(MEMORY_RESERVE(*parts, capacity, *count + 1));
        const char *code = at + strlen(at) + 1;
        (*parts)[*count] = (oclet_source){at, code};
        at = code + strlen(code) + 1;
    }
    return OCLET_OK;
}

static oclet_program *compile(const recipe_cache *self, const recipe *wanted) {
    text source = {0}, options = {0};
    text_append(&source, "settings", sizeof "settings");
    wanted->write(wanted->data, &self->strategy, &source);
    // Nobody would read the warnings, and some drivers print how many there were.
    text_print(&options, "-w %s", self->strategy.options ? self->strategy.options : "");
    if (self->strategy.path == PATH_NVIDIA && wanted->max_registers > 0 && wanted->group > 0)
        text_print(&options, " -cl-nv-maxrregcount=%u -D OCLET_FEW_REGISTERS", wanted->max_registers);

    oclet_source *parts = NULL;
    const oclet_build_config alone = {.warnings = OCLET_WARNINGS_OFF, .devices = &wanted->device, .device_count = 1};
    oclet_program_desc desc = {wanted->label, .options = options.data, .config = wanted->device ? &alone : NULL,
                               .cache.eager = true};
    oclet_status status =
        source.failed || options.failed ? error_out_of_memory() : split_source(&source, &parts, &desc.source_count);
    desc.sources = parts;
    oclet_program *program = status == OCLET_OK ? oclet_program_build(self->context, &desc) : NULL;
    free(parts);
    text_free(&source);
    text_free(&options);
    return program;
}

static void destroy(lru_entry *entry) {
    oclet_drop(((kept_program *)entry)->program);
    free(entry);
}

static kept_program *build(recipe_cache *cache, const recipe *wanted) {
    oclet_program *program = compile(cache, wanted);
    bool is_good = program && (!wanted->finish || wanted->finish(wanted->data, program) == OCLET_OK);
    kept_program *made = is_good ? memory_allocate(1, sizeof *made + wanted->key_bytes) : NULL;
    if (made) {
        *made = (kept_program){{destroy, 1}, oclet_keep(program), *wanted};
        memcpy(made->key, wanted->key, wanted->key_bytes);
        lru_add(&cache->programs, wanted, &made->entry);
    }
    oclet_release(program);
    return made;
}

// Trades the caller's reference to an entry, which may be NULL, for one to its program.
static oclet_program *program_of(kept_program *kept) {
    oclet_program *program = kept ? oclet_keep(kept->program) : NULL;
    if (kept)
        lru_release(&kept->entry);
    return program;
}

oclet_program *recipe_get(recipe_cache *cache, const recipe *wanted) {
    oclet_program *program = program_of(lru_find(&cache->programs, wanted));
    bool is_stale = !program;
    oclet_status status = program && wanted->check_stale ? wanted->check_stale(program, &is_stale) : OCLET_OK;
    if (status == OCLET_OK && !is_stale)
        return program;
    oclet_drop(program);
    return status == OCLET_OK ? program_of(build(cache, wanted)) : NULL;
}

void source_define(text *source, const char *name, size_t value) {
    text_print(source, "#define %s %zu\n", name, value);
}

void source_add_file(text *source, const char *name) {
    source_add_text(source, name, embedded_text(name));
}

void source_add_text(text *source, const char *name, const char *code) {
    text_append(source, "", 1);
    text_append(source, name, strlen(name) + 1);
    text_append(source, code, strlen(code));
    text_append(source, "\n", 1);
}

void source_add_lanes(text *source, const strategy *how, size_t group) {
    size_t lanes = strategy_lanes(how, group);
    source_define(source, "PATH_CPU", how->path == PATH_CPU);
    source_define(source, "PATH_SUB_GROUPS", how->path == PATH_SUB_GROUPS);
    source_define(source, "PATH_NVIDIA", how->path == PATH_NVIDIA);
    source_define(source, "KEEPS_LOOPS", how->keeps_loops);
    source_define(source, "GROUP", group);
    source_define(source, "LANES", lanes);
    source_define(source, "REQUIRE_LANES", how->can_require_lanes && lanes == how->max_lanes);
    source_add_file(source, "operation/operand.cl");
    source_add_file(source, "bundled/exchange.cl");
    source_add_file(source, "operation/lanes.cl");
}
