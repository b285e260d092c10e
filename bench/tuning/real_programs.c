/* Other people's kernels, where Debian's darktable and hashcat-data put them. $REAL_PROGRAMS may name another root. */
#include "bare.h"
#include "folder.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// It lasts until the next call. NULL, with a word of why, if the package is missing.
static const char *find_package(const char *name, const char *folder) {
    static char path[4096];
    const char *root = getenv("REAL_PROGRAMS");
    snprintf(path, sizeof path, "%s/usr/share/%s", root ? root : "", folder);
    if (access(path, R_OK) == 0)
        return path;
    printf("  skipped %s: there is no %s\n", name, path);
    return NULL;
}

static glob_t find_sources(const char *folder) {
    char *pattern;
    glob_t files;
    REQUIRE(asprintf(&pattern, "%s/*.cl", folder) > 0 && glob(pattern, 0, NULL, &files) == 0);
    free(pattern);
    return files;
}

static void count_free_kernels(const char *folder) {
    glob_t files = find_sources(folder);
    size_t counts[OCLET_FREE + 1] = {0};
    for (size_t i = 0; i < files.gl_pathc; i++) {
        oclet_program *program = oclet_program_build(bench_context(), &(oclet_program_desc){.path = files.gl_pathv[i]});
        REQUIRE(program);
        for (size_t k = 0; k < oclet_program_kernel_count(program); k++)
            counts[oclet_kernel_get_freedom(oclet_program_kernel_at(program, k))->level]++;
        oclet_release(program);
    }
    printf("  darktable: %zu kernels are free, %zu free only to be regrouped, and %zu not free\n", counts[OCLET_FREE],
           counts[OCLET_FREE_TO_REGROUP], counts[OCLET_NOT_FREE]);
    globfree(&files);
}

static void count_checked_kernels(const char *folder) {
    glob_t files = find_sources(folder);
    oclet_context *context = oclet_context_create(&(oclet_context_desc){.check = true});
    size_t count = 0, checked_count = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        oclet_program *program = oclet_program_build(context, &(oclet_program_desc){.path = files.gl_pathv[i]});
        REQUIRE(program);
        for (size_t k = 0; k < oclet_program_kernel_count(program); k++, count++)
            checked_count += !oclet_kernel_unchecked(oclet_program_kernel_at(program, k));
        oclet_release(program);
    }
    printf("  darktable: %zu of %zu kernels can be checked in full\n", checked_count, count);
    MUST(oclet_context_close(context));
    globfree(&files);
}

static double build_ours(const char *path, const char *options, oclet_program_origin expected) {
    double start = bench_now();
    oclet_program *program =
        oclet_program_build(bench_context(), &(oclet_program_desc){.path = path, .options = options});
    double seconds = bench_now() - start;
    REQUIRE(oclet_program_get_origin(program) == expected);
    oclet_release(program);
    return seconds;
}

static double build_bare(const char *path, const char *options) {
    double start = bench_now();
    char *source = folder_read(path, &(size_t){0});
    cl_program program = bare_program_of_source(source);
    MUST(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    double seconds = bench_now() - start;
    MUST(clReleaseProgram(program));
    free(source);
    return seconds;
}

static void time_builds(const char *folder, const char *file, const char *own_options) {
    char *path, *options;
    REQUIRE(asprintf(&path, "%s/%s", folder, file) > 0);
    REQUIRE(asprintf(&options, "-w -D SALT=%d -I %s -D INCLUDE_PATH=%s %s", getpid(), folder, folder, own_options) > 0);
    for (oclet_program_origin origin = OCLET_FROM_SOURCE; origin <= OCLET_FROM_CACHE; origin++) {
        bench_contender all[] = {{"oclet", .seconds = build_ours(path, options, origin)}, {"bare"}};
        all[1].seconds = build_bare(path, options);
        bench_report(bench_title("%s, %s build", file, origin == OCLET_FROM_SOURCE ? "first" : "second"), all,
                     COUNT_OF(all), 1, 0);
    }
    free(options);
    free(path);
}

BENCH(real_programs) {
    folder_enter();
    MUST(setenv("OCLET_CACHE_DIR", "cache", 1));
    const char *folder = find_package("darktable", "darktable/kernels");
    if (folder) {
        count_free_kernels(folder);
        count_checked_kernels(folder);
        time_builds(folder, "basic.cl", "");
    }
    if ((folder = find_package("hashcat", "hashcat/OpenCL")))
        time_builds(
            folder, "m00400-pure.cl",
            "-D KERNEL_STATIC -D XM2S(x)=#x -D M2S(x)=XM2S(x) -D LOCAL_MEM_TYPE=2 -D VENDOR_ID=64 -D VECT_SIZE=1 "
            "-D DEVICE_TYPE=2 -D DGST_R0=0 -D DGST_R1=1 -D DGST_R2=2 -D DGST_R3=3 -D DGST_ELEM=4 "
            "-D KERN_TYPE=400 -D ATTACK_EXEC=10 -D ATTACK_KERN=0 -D ATTACK_MODE=0");
    MUST(unsetenv("OCLET_CACHE_DIR"));
    folder_leave();
}
