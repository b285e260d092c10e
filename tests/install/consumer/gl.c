/* With no OpenGL context, oclet-gl's error must reach the core that this program sees. */
#include <oclet/gl.h>

#include <string.h>

int main(void) {
    return oclet_gl_context_create(NULL) || !strstr(oclet_last_error()->message, "no OpenGL context");
}
