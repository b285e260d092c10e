/* Rules that the specification sets for contexts. */
#include "fake/fake.h"
#include "support/test.h"

TEST(the_properties_may_name_the_platform) {
    cl_platform_id platform = oclet_platform_handle(test_device()->platform);
    const cl_context_properties list[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    assert_ok(oclet_context_close(oclet_context_create(&(oclet_context_desc){.properties = list})));
}
