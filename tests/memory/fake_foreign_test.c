/* Memory that belongs to another API. */
#include "fake/fake.h"
#include "support/test.h"

#include <oclet/foreign.h>

static const oclet_foreign_api api = {.name = "Other", .acquirer = "other_acquire"};

static oclet_status write_to(oclet_buffer *buffer) {
    return oclet_fill(test_queue(), buffer, 0, 1, "x", 1, NULL);
}

TEST(a_repeated_command_is_still_counted_and_checked) {
    oclet_buffer *buffer = test_buffer(OCLET_UCHAR, 1, NULL);
    assert_ok(oclet_foreign_attach(buffer, &api, NULL));
    assert_ok(oclet_foreign_set_acquired(buffer, true));
    assert_ok(write_to(buffer));
    uint64_t revision = oclet_foreign_revision(buffer);
    assert_ok(write_to(buffer));
    assert_true(oclet_foreign_revision(buffer) > revision);
    assert_ok(oclet_foreign_set_acquired(buffer, false));
    assert_refused(write_to(buffer), "call other_acquire first");
}

TEST(scratch_is_not_pooled_with_its_owner) {
    oclet_buffer *scratch = MADE(NEW_BUFFER(.type = OCLET_UCHAR, .count = 1, .scratch = true));
    assert_ok(oclet_foreign_attach(scratch, &api, NULL));
    oclet_release(scratch);
    assert_ok(write_to(NEW_BUFFER(.type = OCLET_UCHAR, .count = 1, .scratch = true)));
}

TEST(a_record_is_copied_and_is_only_its_own_objects_and_apis) {
    static const oclet_foreign_api recording = {"Recording", "acquire", sizeof(int)};
    oclet_buffer *buffer = test_buffer(OCLET_UCHAR, 1, NULL), *view = MADE(NEW_VIEW(buffer, .count = 1));
    int record = 7;
    assert_ok(oclet_foreign_attach(buffer, &recording, &record));
    record = 0;
    assert_int_equal(*(int *)MADE(oclet_foreign_record(buffer, &recording)), 7);
    assert_null(oclet_foreign_record(buffer, &api));
    assert_null(oclet_foreign_record(view, &recording));
}
