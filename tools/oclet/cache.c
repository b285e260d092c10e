/* oclet cache */
#include "tool.h"

#include <stdio.h>
#include <string.h>

static const char help[] =
    "Usage: oclet cache [clear]\n\n"
    "Shows the program cache, or empties it. OCLET_CACHE_DIR moves the cache, and OCLET_CACHE=0\n"
    "switches it off.\n\n"
    "Example:\n"
    "  oclet cache clear\n";

static oclet_status take_action(void *clearing, int code, char *value) {
    (void)code;
    *(bool *)clearing = true;
    return strcmp(value, "clear") == 0 ? OCLET_OK : FAIL_USAGE("the only action is clear, not %s", value);
}

static oclet_status cache(int argc, char **argv) {
    static const struct option names[] = {COMMON_NAMES};
    bool clearing = false;
    TRY(read_command_line(argc, argv, COMMON_LETTERS, names, take_action, &clearing));
    if (clearing)
        TRY(oclet_cache_clear(NULL));
    oclet_cache_info info;
    TRY(oclet_cache_query(NULL, &info));
    printf("folder   %s%s\n", *info.folder ? info.folder : "none; set HOME, XDG_CACHE_HOME or OCLET_CACHE_DIR",
           info.off ? " (switched off by OCLET_CACHE)" : "");
    printf("entries  %zu\n", info.entry_count);
    printf("size     %s of %s\n", BYTES_TEXT(info.bytes), BYTES_TEXT(info.max_bytes));
    return OCLET_OK;
}

const subcommand cache_subcommand = {"cache", "show or clear the program cache", help, cache};
