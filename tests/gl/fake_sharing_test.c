/* The sharing path. OpenGL is real, but the memory behind its objects is the fake driver's (fake/gl.h). */
#include "fake/gl.h"
#include "support.h"

#include <epoxy/egl.h>

static oclet_context *context;
static oclet_queue *queue;

static const char *device_name(size_t index) {
    return oclet_device_get_info(oclet_context_get_info(context)->devices[index])->name;
}

// The device that drives OpenGL is not the best one, nor on the first platform.
static void begin(void) {
    fake_add_device((fake_device){.name = "plain", .images = true, .compute_units = 99});
    fake_add_platform((fake_platform){.name = "Sharing"});
    fake_add_device(
        (fake_device){.name = "other", .images = true, .extensions = "cl_khr_gl_sharing", .compute_units = 50});
    fake_add_device((fake_device){.name = "display", .images = true, .extensions = "cl_khr_gl_sharing"});
    gl_begin(false);
    fake_gl_set_context(eglGetCurrentContext(), eglGetCurrentDisplay(), "display");
    context = MADE(oclet_gl_context_create(NULL));
    queue = MADE(oclet_queue_create(context, NULL));
}

static oclet_buffer *shared_buffer(int memory[2]) {
    GLuint name = gl_buffer(2 * sizeof(int), NULL);
    fake_gl_add_object((fake_gl_object){.name = name, .memory = memory, .size = {2 * sizeof(int)}});
    oclet_buffer *buffer = MADE(oclet_gl_buffer(context, &(oclet_gl_buffer_desc){.name = name, .type = OCLET_INT}));
    assert_true(oclet_gl_get_info(buffer)->shared);
    return buffer;
}

static void expect_context(const oclet_context_desc *desc, bool shares, size_t device_count, const char *last) {
    assert_ok(oclet_context_close(context));
    context = MADE(oclet_gl_context_create(desc));
    assert_int_equal(oclet_gl_context_shares(context), shares);
    assert_int_equal(oclet_context_get_info(context)->device_count, device_count);
    assert_string_equal(device_name(device_count - 1), last);
}

TEST(the_context_is_on_the_device_that_drives_opengl_unless_told_otherwise) {
    begin();
    expect_context(NULL, true, 1, "display");
    expect_context(&(oclet_context_desc){.every_match = true}, true, 2, "display");
    expect_context(&(oclet_context_desc){.filter.selector = "other"}, false, 1, "other");
    oclet_device *display = MADE(oclet_device_select(&(oclet_device_filter){.selector = "display"}));
    expect_context(&(oclet_context_desc){.devices = &display, .device_count = 1}, true, 1, "display");
    fake_fail_call("clCreateContext", 1, CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, false);
    expect_context(NULL, false, 1, "plain");
    fake_gl_set_context(eglGetCurrentContext(), eglGetCurrentDisplay(), "none");
    expect_context(NULL, false, 1, "plain");
    assert_false(oclet_gl_get_info(MADE(oclet_gl_buffer(context, &(oclet_gl_buffer_desc){.name = gl_buffer(4, NULL),
                                                                                         .type = OCLET_INT})))
                     ->shared);
    assert_int_equal(fake_call_count("clCreateFromGLBuffer"), 0);
    assert_ok(oclet_context_close(context));
}

static void add_one(const fake_launch *launch) {
    ((int *)launch->arguments[0])[0] += 1;
}

TEST(work_on_any_queue_falls_between_acquire_and_release) {
    begin();
    fake_add_kernel("add_one", "global int *x", add_one);
    oclet_kernel *kernel =
        oclet_program_kernel(oclet_program_build(context, &(oclet_program_desc){.source = "add_one"}), "add_one");
    oclet_queue *queues[] = {queue, MADE(oclet_queue_create(context, &(oclet_queue_desc){.out_of_order = true}))};
    int memory[2] = {0};
    oclet_buffer *buffer = shared_buffer(memory);
    assert_refused(oclet_run(queue, kernel, OCLET_RANGE(1), buffer), "oclet_gl_acquire");
    for (int round = 0; round < 64; round++) {
        fake_shuffle((unsigned)round / 8);
        memory[0] = 10 * round;
        assert_ok(oclet_gl_acquire(queues[round & 1], OCLET_GL_OBJECTS(buffer), NULL));
        assert_ok(oclet_run(queues[round >> 1 & 1], kernel, OCLET_RANGE(1), buffer));
        assert_ok(oclet_gl_release(queues[round >> 2 & 1], OCLET_GL_OBJECTS(buffer), NULL));
        assert_int_equal(memory[0], 10 * round + 1);
    }
    assert_int_equal(fake_call_count("clEnqueueAcquireGLObjects"), 64);
    assert_int_equal(fake_call_count("clEnqueueWriteBuffer") + fake_call_count("clEnqueueReadBuffer"), 0);
    assert_ok(oclet_context_close(context));
}

static int finishes;
static void count_finish(void) {
    assert_int_equal(fake_call_count("clEnqueueAcquireGLObjects"), 0);
    finishes++;
}

TEST(images_are_shared_where_the_driver_agrees_and_else_copied) {
    begin();
    GLuint cube = gl_texture(GL_TEXTURE_CUBE_MAP, (GLsizei[3]){4, 4}), canvas = gl_renderbuffer(GL_RGBA8, 1, 1);
    cl_uint face[4] = {1, 2, 3, 4}, pixel = 5, seen[4];
    fake_gl_add_object((fake_gl_object){cube, GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, 1, face, {2, 2}});
    fake_gl_add_object((fake_gl_object){canvas, GL_RENDERBUFFER, 0, &pixel, {1, 1}});
    oclet_gl_image_desc descs[] = {{.name = cube, .target = GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, .level = 1},
                                   {.name = canvas, .target = GL_RENDERBUFFER, .access = OCLET_READ_ONLY},
                                   {.name = cube, .target = GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, .level = 2}};
    void *images[3];
    for (size_t i = 0; i < 3; i++) {
        images[i] = MADE(oclet_gl_image(context, &descs[i]));
        assert_int_equal(oclet_gl_get_info(images[i])->shared, i < 2);
        assert_int_equal(oclet_image_get_info(images[i])->access, descs[i].access);
    }
    assert_int_equal(oclet_image_get_info(images[0])->format.image_channel_order, CL_BGRA); // the driver's choice
    epoxy_glFinish = count_finish;
    assert_ok(oclet_gl_acquire(queue, images, 3, NULL));
    assert_int_equal(finishes, 1);
    assert_ok(oclet_image_read(queue, images[0], NULL, seen, NULL));
    assert_memory_equal(seen, ((cl_uint[]){1, 2, 3, 4}), sizeof seen);
    assert_ok(oclet_image_copy(queue, images[0], (size_t[3]){1, 1}, images[1], NULL, NULL));
    assert_ok(oclet_image_write(queue, images[2], NULL, &(cl_uint){77}, NULL));
    assert_ok(oclet_gl_release(queue, images, 3, NULL));
    assert_memory_equal(face, ((cl_uint[]){1, 2, 3, 5}), sizeof face);
    glGetTexImage(GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, 2, GL_RGBA, GL_UNSIGNED_BYTE, seen);
    assert_int_equal(seen[0], 77);
    assert_ok(oclet_context_close(context));
}

// The fake aborts if an object is acquired twice, or released twice.
TEST(failures_leave_objects_with_opengl) {
    begin();
    int memory[2] = {1, 2};
    oclet_buffer *buffer = shared_buffer(memory);
    fake_fail_call("clEnqueueAcquireGLObjects", 1, CL_INVALID_GL_OBJECT, false);
    assert_fails(oclet_gl_acquire(queue, OCLET_GL_OBJECTS(buffer), NULL), OCLET_ERROR_DRIVER, "CL_INVALID_GL_OBJECT");

    assert_ok(oclet_gl_acquire(queue, OCLET_GL_OBJECTS(buffer), NULL));
    assert_ok(oclet_queue_finish(queue));
    fake_fail_command(1, CL_INVALID_VALUE);
    assert_ok(oclet_fill(queue, buffer, 0, 2, &(int){3}, 1, NULL));
    assert_fails(oclet_gl_release(queue, OCLET_GL_OBJECTS(buffer), NULL), OCLET_ERROR_DRIVER, "fill");

    assert_ok(oclet_gl_acquire(queue, OCLET_GL_OBJECTS(buffer), NULL));
    assert_ok(oclet_fill(queue, buffer, 1, 1, &(int){4}, 1, NULL));
    assert_ok(oclet_gl_release(queue, OCLET_GL_OBJECTS(buffer), NULL));
    assert_int_equal(memory[1], 4);
    assert_ok(oclet_context_close(context));
}

TEST(one_check_ends_a_chain) {
    begin();
    oclet_context *none = oclet_gl_context_create(&(oclet_context_desc){.filter.selector = "no-such-device"});
    oclet_buffer *buffer = oclet_gl_buffer(none, NULL);
    assert_fails(oclet_gl_acquire(queue, OCLET_GL_OBJECTS(buffer), NULL), OCLET_ERROR_NOT_FOUND,
                 "objects[0] is NULL, after this error: no OpenCL device matches");
    assert_ok(oclet_context_close(context));
}
