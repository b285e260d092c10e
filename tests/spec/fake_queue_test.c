/* Rules that the specification sets for events and queues. */
#include "fake/fake.h"
#include "support/test.h"

TEST(a_command_that_polling_finds_complete_is_also_waited_for) {
    fake_add_kernel("k", "", NULL);
    oclet_event_list done = {0};
    assert_ok(oclet_run(test_queue(), test_kernel("k", "k"),
                        OCLET_LAUNCH(OCLET_GLOBAL(1), .sync = &(oclet_sync){NULL, &done})));
    fake_pause(true);
    assert_false(oclet_event_poll(done.events[0]));
    assert_int_equal(fake_call_count("clWaitForEvents"), 0);
    fake_pause(false);
    while (!oclet_event_poll(done.events[0])) {
    }
    assert_true(fake_call_count("clWaitForEvents") > 0);
    oclet_event_list_clear(&done);
}
