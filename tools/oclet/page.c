#include "page.h"

#include <stdio.h>

static const char head[] =
    "<!DOCTYPE html>\n"
    "<html lang=\"en\">\n"
    "<head>\n"
    "<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<style>\n"
    ":root { color-scheme: light dark }\n"
    "body { font: 14px/1.45 system-ui, sans-serif; margin: 1.5em }\n"
    "table { border-spacing: 0; margin-top: 1em }\n"
    "th, td { padding: .25em .8em; text-align: left; vertical-align: top; border-bottom: 1px solid #8884 }\n";

void page_begin(const char *title, const char *style) {
    fputs(head, stdout);
    fputs(style, stdout);
    page_print("</style>\n<title>%s</title>\n</head>\n<body>\n<h1>%s</h1>\n", title, title);
}

void page_print(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    fputs(markup, stdout);
}

void page_end(void) {
    page_print("<p>Made by oclet %s.</p>\n</body>\n</html>\n", oclet_library_version());
}
