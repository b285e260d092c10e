/* Gathers any text, with headers, a define and options; sets it out for a compiler; saves, reloads and outlines it.
 * Zero bytes divide the input into those parts. */
#include "fuzz.h"

#include "base/util.h"
#include "program/cache/archive.h"
#include "program/freedom/outline.h"
#include "program/source/gather.h"
#include "program/source/hints.h"
#include "program/source/messages.h"

#include <string.h>

enum { MAIN, FIRST_HEADER, SECOND_HEADER, DEFINE, OPTIONS, LOG_TEXT, PARTS };

// What the compiler is given has as many includes as the user wrote.
static void check_staged(const source *gathered, const stage *staged) {
    source again = {0};
    size_t sites = 0;
    for (size_t i = 0; i < gathered->root_count; i++)
        sites += gathered->files[gathered->roots[i]].site_count;
    if (source_gather(&again, &(oclet_program_desc){.source = staged->main.data}, NULL) == OCLET_OK)
        REQUIRE(again.files[0].site_count == sites);
    source_free(&again);
}

static void check_round_trip(const source *gathered) {
    archive_writer writer;
    archive_begin(&writer, (digest){0}, false, gathered, true);
    REQUIRE(archive_end(&writer));
    archive read;
    source reloaded = {0};
    size_t size = writer.bytes.length;
    REQUIRE(!archive_read(&read, text_take(&writer.bytes), size, &reloaded));
    REQUIRE(digest_equal(source_digest(&reloaded), source_digest(gathered)));
    source_free(&reloaded);
    archive_free(&read);
    archive_writer_free(&writer);
}

static void exercise(const source *gathered, const char *log) {
    stage staged;
    if (stage_open(&staged, gathered, NULL) == OCLET_OK) {
        free(messages_translate(&staged, log));
        if (!gathered->unfollowed)
            check_staged(gathered, &staged);
    }
    stage_close(&staged);
    text hinted = {0};
    text_print(&hinted, "%s", log);
    hints_add(gathered, &hinted);
    REQUIRE(strncmp(text_string(&hinted), log, strlen(log)) == 0);
    text_free(&hinted);
    if (gathered->unfollowed)
        return;
    check_round_trip(gathered);
    outline all;
    outline_open(&all);
    REQUIRE(outline_add(&all, gathered) == OCLET_OK);
    graph_settle(&all.graph);
    graph_free(&all.graph);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *copy = terminated(data, size, PARTS);
    const char *parts[PARTS];
    divide(copy, parts, PARTS);
    const oclet_source headers[] = {{"a", parts[FIRST_HEADER]}, {"d/b", parts[SECOND_HEADER]}};
    const oclet_build_config config = {&(oclet_define){"H", parts[DEFINE]}, 1, .options = parts[OPTIONS]};
    const oclet_program_desc desc = {.source = parts[MAIN], .headers = headers, COUNT_OF(headers), .config = &config};
    source gathered = {0};
    if (source_gather(&gathered, &desc, NULL) == OCLET_OK)
        exercise(&gathered, parts[LOG_TEXT]);
    source_free(&gathered);
    free(copy);
    return 0;
}
