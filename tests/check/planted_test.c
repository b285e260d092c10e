/* Runs the bugs of planted.cl, whose comments say what must be found. */
#include "support/test.h"

#define PLANTED SOURCE_FOLDER "/planted.cl"

enum { FIRST_STRAY = 52, FIRST_COPY = 66, FIRST_IMAGE = 69, BUGS = 74, COUNT = 100, MARGIN = 1024 };

typedef struct bug {
    int number, line;
    bool is_seen_by_oclgrind;
    char message[200];
} bug;

static void read_bugs(bug bugs[BUGS]) {
    FILE *file = MADE(fopen(PLANTED, "r"));
    char text[400];
    size_t count = 0;
    for (int line = 1; fgets(text, sizeof text, file); line++) {
        const char *comment = strstr(text, " // ");
        char *rest = NULL;
        long number = comment ? strtol(comment + strlen(" // "), &rest, 10) : 0;
        if (!rest || (strncmp(rest, " => ", 4) != 0 && strncmp(rest, " -> ", 4) != 0))
            continue;
        assert_in_range(number, 0, BUGS - 1);
        bugs[number] = (bug){(int)number, line, rest[1] == '='};
        snprintf(bugs[number].message, sizeof bugs->message, "%.*s", (int)strcspn(rest + 4, "\n"), rest + 4);
        count++;
    }
    fclose(file);
    assert_int_equal(count, BUGS);
}

typedef struct bed {
    oclet_context *context;
    oclet_queue *queue;
    oclet_program *program;
    int bug_count;
} bed;

static bed open_bed(bool check) {
    oclet_context *context = MADE(oclet_context_create(&(oclet_context_desc){.check = check}));
    return (bed){context, MADE(oclet_queue_create(context, NULL)),
                 MADE(oclet_program_build(context, &(oclet_program_desc){.path = PLANTED})),
                 oclet_context_get_info(context)->images ? BUGS : FIRST_IMAGE};
}

static const char *kernel_of(int number) {
    return number < FIRST_STRAY ? "plant" : number < FIRST_COPY ? "stray" : number < FIRST_IMAGE ? "copy" : "images";
}

#define BUFFER(...) MADE(oclet_buffer_create(self->context, &(oclet_buffer_desc){__VA_ARGS__}))

static oclet_status launch_with_images(const bed *self, oclet_kernel *kernel, int number, int over, oclet_buffer *out) {
    const cl_uchar pixels[3][4][4] = {[2][0] = {7}};
    oclet_image *counts = MADE(
        oclet_image_create(self->context, &(oclet_image_desc){"counts", OCLET_SIZE(4, 3),
                                                              .format = {CL_RGBA, CL_UNSIGNED_INT8}, .data = pixels}));
    oclet_image *canvas = MADE(oclet_image_create(
        self->context, &(oclet_image_desc){"canvas", OCLET_SIZE(4, 3), .format = {CL_RGBA, CL_FLOAT}}));
    return oclet_run(self->queue, kernel, OCLET_RANGE(1), number, over, counts, canvas, out);
}

static oclet_status run(const bed *self, int number, int over, oclet_buffer *out) {
    int counting[COUNT];
    for (int i = 0; i < COUNT; i++)
        counting[i] = i;
    oclet_kernel *kernel = MADE(oclet_program_kernel(self->program, kernel_of(number)));
    oclet_buffer *in = BUFFER("in", OCLET_INT, .count = COUNT, .data = counting);
    if (number >= FIRST_IMAGE)
        assert_ok(launch_with_images(self, kernel, number, over, out));
    else if (number >= FIRST_STRAY)
        assert_ok(oclet_run(self->queue, kernel, OCLET_RANGE(1), number, over, in, out));
    else
        assert_ok(oclet_run(self->queue, kernel, OCLET_RANGE(1), number, over, in, out,
                            BUFFER("items", .element_bytes = 16, .count = 10),
                            BUFFER("table", OCLET_INT, .count = 8, .data = counting), OCLET_LOCAL(8),
                            BUFFER("frozen", OCLET_INT, .count = 8, .data = counting, .access = OCLET_READ_ONLY),
                            OCLET_NULL));
    return oclet_queue_finish(self->queue);
}

// `out` is a view, so that what lies round it can be looked at.
TEST(each_bug_is_named_by_its_line_and_harms_nothing) {
    bug bugs[BUGS] = {0};
    read_bugs(bugs);
    const bed checked = open_bed(true), *self = &checked;
    for (const bug *each = bugs; each < bugs + checked.bug_count; each++) {
        assert_null(oclet_kernel_unchecked(MADE(oclet_program_kernel(checked.program, kernel_of(each->number)))));
        oclet_buffer *whole = BUFFER("whole", OCLET_INT, .count = 3 * (size_t)MARGIN);
        oclet_buffer *out = MADE(oclet_buffer_view(whole, &(oclet_view_desc){"out", MARGIN, COUNT}));
        char place[64];
        snprintf(place, sizeof place, "planted.cl:%d: %s: work-item 0 ", each->line, kernel_of(each->number));
        assert_refused(run(self, each->number, 1, out), place, each->message);

        static const int zeros[3 * MARGIN];
        int all[3 * MARGIN];
        assert_ok(oclet_write(checked.queue, out, 0, COUNT, zeros, NULL));
        assert_ok(oclet_read(checked.queue, whole, 0, COUNT_OF(all), all, NULL));
        assert_memory_equal(all, zeros, sizeof all);
    }
    assert_ok(oclet_context_close(checked.context));
}

static void run_rightly(const bed *self, int number, int results[COUNT]) {
    oclet_buffer *out = BUFFER("out", OCLET_INT, .count = COUNT);
    assert_ok(run(self, number, 0, out));
    assert_ok(oclet_read(self->queue, out, 0, COUNT, results, NULL));
}

TEST(the_right_form_of_each_gives_the_same_results_and_no_alarm) {
    const bed checked = open_bed(true), plain = open_bed(false);
    for (int number = 0; number < checked.bug_count; number++) {
        int expected[COUNT], found[COUNT];
        run_rightly(&plain, number, expected);
        run_rightly(&checked, number, found);
        assert_memory_equal(found, expected, sizeof found);
    }
    assert_ok(oclet_context_close(checked.context));
    assert_ok(oclet_context_close(plain.context));
}

TEST(oclgrind_finds_the_same_lines) {
    skip_unless(strstr(test_device()->name, "Oclgrind"), "the driver is not Oclgrind");
    bug bugs[BUGS] = {0};
    read_bugs(bugs);
    const bed plain = open_bed(false), *self = &plain;
    for (const bug *each = bugs; each < bugs + BUGS; each++) {
        if (!each->is_seen_by_oclgrind)
            continue;
        oclet_buffer *out = BUFFER("out", OCLET_INT, .count = COUNT);
        test_capture_begin();
        oclet_status status = run(self, each->number, 1, out);
        const char *report = test_capture_end();
        assert_ok(status);
        char line[32];
        snprintf(line, sizeof line, "At line %d ", each->line);
        if (!strstr(report, line))
            fail_msg("bug %d is on line %d, but Oclgrind says: %s", each->number, each->line, report);
    }
    assert_ok(oclet_context_close(plain.context));
}
