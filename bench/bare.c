#include "bare.h"

#include "folder.h"

#include <stdlib.h>

cl_program bare_program_of_source(const char *source) {
    return clCreateProgramWithSource(bench_bare_context(), 1, &source, NULL, NULL);
}

cl_program bare_program_of_binary(oclet_bytes binary) {
    return clCreateProgramWithBinary(bench_bare_context(), 1, (cl_device_id[]){bench_bare_device()}, &binary.size,
                                     (const unsigned char *[]){binary.data}, NULL, NULL);
}

cl_program bare_program_load(const char *path) {
    size_t bytes;
    char *file = folder_read(path, &bytes);
    cl_program program = bare_program_of_binary((oclet_bytes){file, bytes});
    free(file);
    return program;
}

void bare_program_save(cl_program program, const char *path) {
    size_t bytes;
    MUST(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL));
    void *binary = malloc(bytes);
    MUST(!binary || clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    folder_write(path, binary, bytes);
    free(binary);
}

cl_kernel bare_kernel_from_file(const char *path, const char *name) {
    char *source = folder_read(path, &(size_t){0});
    cl_program program = bare_program_of_source(source);
    free(source);
    MUST(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    MUST(!kernel || clReleaseProgram(program));
    return kernel;
}
