#include "folder.h"

#include "bench.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static char path[32], *previous;

void folder_enter(void) {
    snprintf(path, sizeof path, "/tmp/oclet-bench-XXXXXX");
    REQUIRE((previous = getcwd(NULL, 0)) && mkdtemp(path) && chdir(path) == 0);
}

void folder_leave(void) {
    MUST(chdir(previous));
    free(previous);
    bench_run_program((const char *[]){"rm", "-r", path, NULL});
}

void folder_write(const char *name, const void *data, size_t bytes) {
    FILE *file = fopen(name, "wb");
    REQUIRE(file && fwrite(data, 1, bytes, file) == bytes && fclose(file) == 0);
}

int folder_commit(const char *temporary, const char *name) {
    int file = open(temporary, O_WRONLY);
    return fsync(file) || close(file) || rename(temporary, name);
}

char *folder_read(const char *name, size_t *bytes) {
    struct stat facts;
    MUST(stat(name, &facts));
    char *data = calloc((*bytes = (size_t)facts.st_size) + 1, 1);
    FILE *file = fopen(name, "rb");
    REQUIRE(data && file && fread(data, 1, *bytes, file) == *bytes && fclose(file) == 0);
    return data;
}
