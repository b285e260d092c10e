#include "support.h"

#ifdef EXAMPLE_FOLDER
#include <oclet/picture.h>

#include <sys/wait.h>
#include <unistd.h>

static int run_example(const char *path) {
    pid_t child = fork();
    if (child == 0) {
        if (chdir(EXAMPLE_FOLDER) == 0)
            execl("./particles", "particles", path, NULL);
        _exit(127);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status;
}

TEST(the_example_saves_a_swarm_around_its_target) {
    gl_begin(false);
    const char *path = test_text_file("frame.png", "");
    assert_int_equal(run_example(path), 0);
    oclet_picture *frame = MADE(oclet_picture_load(&(oclet_picture_desc){.path = path}));
    const unsigned char(*pixels)[720][3] = frame->pixels;
    assert_true(frame->width == 720 && frame->height == 720 && frame->channels == 3);
    size_t lit = 0, hot = 0;
    for (size_t y = 0; y < 720; y++)
        for (size_t x = 0; x < 720; x++) {
            lit += pixels[y][x][1] > 0;
            hot += pixels[y][x][0] > pixels[y][x][2]; // only those that the target has sped up
        }
    oclet_picture_free(frame);
    assert_in_range(lit, 20000, 200000);
    assert_in_range(hot, 200, lit);
}
#else
TEST(the_example_saves_a_swarm_around_its_target) {
    test_skip("the example is not built");
}
#endif
