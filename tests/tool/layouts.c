/* The sizes and constants that examples/saxpy.py repeats. Descriptors grow, and the example must grow with them. */
#include <oclet/oclet.h>

#include <stdio.h>

int main(void) {
    printf("Error %zu\nCacheDesc %zu\nProgramDesc %zu\nBufferDesc %zu\nLaunchDesc %zu\nArg %zu\n", sizeof(oclet_error),
           sizeof(oclet_cache_desc), sizeof(oclet_program_desc), sizeof(oclet_buffer_desc), sizeof(oclet_launch_desc),
           sizeof(oclet_arg));
    printf("OCLET_FLOAT %d\nOCLET_ARG_VALUE %d\nOCLET_ARG_OBJECT %d\n", OCLET_FLOAT, OCLET_ARG_VALUE, OCLET_ARG_OBJECT);
}
