#include "daemon/report/export/page.h"

#include "daemon/report/export/markup.h"
#include "proto/embedded.h"
#include "proto/version.h"

extern const struct embedded_file report_styles[];

void page_open(struct buffer *out, const char *title)
{
    markup_add_between(out,
                       "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                       "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                       "<link rel=\"icon\" href=\"data:,\">\n<title>",
                       title, "</title>\n<style>\n");
    buffer_add_text(out, report_styles[0].data);
    buffer_add_text(out, "</style></head><body>\n");
}

void page_close(struct buffer *out)
{
    buffer_add_text(out, "<footer>Made with ssdlab " SSDLAB_VERSION "</footer></body></html>\n");
}
