/* The text that CrystalDiskMark 3 to 8 saves or copies. Its MB are decimal and its KB binary. */
#include <ctype.h>
#include <math.h>
#include <regex.h>
#include <string.h>
#include <strings.h>

#include "daemon/import/formats.h"
#include "proto/text.h"
#include "proto/units.h"

enum { MAX_ROWS = 64, MAX_LINE_BYTES = 400 };

#define FIGURE "([0-9]{1,9}([.,][0-9]+)?)"

/* "Random Read 4KB (QD=32) : 271.859 MB/s [ 66371.9 IOPS]" up to version 6, and from version 7
 * "RND 4KiB (Q= 32, T= 1): 269.406 MB/s [ 65772.9 IOPS] < 470.58 us>". */
static const char row_pattern[] =
    "^(sequential|seq|random|rnd) *(read|write)? *(([0-9]{1,4}) ?([km])i?b)? *"
    "(\\( *(qd?= *([0-9]{1,4}))?,? *(t= *([0-9]{1,3}))? *\\))? *: *" FIGURE " *mb/s"
    "( *\\[ *" FIGURE " *iops *\\])?( *< *" FIGURE " *us *>)?$";

static const char banner[] = "CrystalDiskMark ";

enum part {
    PART_PATTERN = 1,
    PART_ACCESS,
    PART_BLOCK = 4,
    PART_BLOCK_UNIT,
    PART_DEPTH = 8,
    PART_THREADS = 10,
    PART_SPEED,
    PART_IOPS = 14,
    PART_LATENCY = 17,
    PART_COUNT = 19
};

struct report {
    regex_t row;
    json_t *drive;
    json_t *definition; /* what holds for all rows; some of it stands below them */
    json_t *flags;
    int section_read_percent; /* -1 before the first section */
    bool banner_follows;
};

static void report_free(struct report *report)
{
    regfree(&report->row);
    json_decref(report->definition);
    json_decref(report->flags);
}

static bool looks_like_row(const char *line)
{
    static const char *const starts[] = {"seq", "random", "rnd"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (strncasecmp(line, starts[i], strlen(starts[i])) == 0)
            return memchr(line, ':', strcspn(line, "\n")) != NULL;
    return false;
}

/* A title such as "Sequential write: my drive" begins like a row, but has no speed. */
static bool is_row_with_speed(const char *line)
{
    if (!looks_like_row(line))
        return false;
    const char *figure = strchr(line, ':') + 1;
    return strncasecmp(figure + strspn(figure, " \t0123456789.,"), "MB/s", 4) == 0 &&
           isdigit((unsigned char)figure[strspn(figure, " \t")]);
}

bool crystal_text_fits(const char *text)
{
    for (const char *line = text; *line != '\0'; line += strcspn(line, "\n")) {
        line += strspn(line, " \t\n");
        if (is_row_with_speed(line))
            return true;
    }
    return false;
}

static double figure_of(const char *line, const regmatch_t *part, double absent)
{
    if (part->rm_so < 0)
        return absent;
    AUTO_FREE char *text =
        text_format("%.*s", (int)(part->rm_eo - part->rm_so), line + part->rm_so);
    char *comma = strchr(text, ',');
    if (comma != NULL)
        *comma = '.';
    return strtod(text, NULL);
}

static bool starts_with_letter(const char *line, const regmatch_t *part, const char *letter)
{
    return part->rm_so >= 0 && strncasecmp(line + part->rm_so, letter, 1) == 0;
}

static bool read_row(struct report *report, const char *line, struct error *error)
{
    regmatch_t parts[PART_COUNT];
    if (strlen(line) > MAX_LINE_BYTES || regexec(&report->row, line, PART_COUNT, parts, 0) != 0)
        return error_set(error, ERROR_INVALID, "this is not a row as CrystalDiskMark writes it");
    bool names_access = parts[PART_ACCESS].rm_so >= 0;
    if (!names_access && report->section_read_percent < 0)
        return error_set(error, ERROR_INVALID, "no [Read] or [Write] stands above this row");
    if (json_array_size(json_object_get(report->drive, "trials")) == MAX_ROWS)
        return error_set(error, ERROR_INVALID, "there are more rows than one run gives");
    struct load_point point = {
        .random = starts_with_letter(line, &parts[PART_PATTERN], "r"),
        .read_percent = names_access ? 100 * starts_with_letter(line, &parts[PART_ACCESS], "r")
                                     : report->section_read_percent,
        .block_bytes = (uint64_t)figure_of(line, &parts[PART_BLOCK], 0) *
                       (starts_with_letter(line, &parts[PART_BLOCK_UNIT], "m") ? MIB : KIB),
        .depth = (uint64_t)figure_of(line, &parts[PART_DEPTH], 1),
        .threads = (uint64_t)figure_of(line, &parts[PART_THREADS], 1)};
    /* Before version 7 sequential rows name no block: 128 KiB with a queue, else 1 MiB. */
    if (point.block_bytes == 0)
        point.block_bytes = point.random ? 4 * KIB : parts[PART_DEPTH].rm_so >= 0 ? 128 * KIB : MIB;
    json_t *result = import_load_result(report->drive, "crystal", "crystal", "CrystalDiskMark, ",
                                        &point, json_object());
    double bytes_per_s = figure_of(line, &parts[PART_SPEED], 0) * 1e6;
    if (bytes_per_s == 0) {
        json_set_text(result, "skipped", "this row was not run: the file shows 0 MB/s");
        return true;
    }
    import_metric(result, "bytes_per_s", bytes_per_s);
    import_metric(result, "iops",
                  figure_of(line, &parts[PART_IOPS], bytes_per_s / (double)point.block_bytes));
    import_metric(result, "latency_mean_ns", figure_of(line, &parts[PART_LATENCY], NAN) * 1000);
    return true;
}

/* "Test: 1 GiB (x5) [E: 96% (894/932GiB)]" or "Test : 1000 MB [C: 33.0% (39.3/119.1 GB)] (x5)". */
static void read_settings(struct report *report, const char *line)
{
    char *unit = NULL;
    long size = strtol(line + strcspn(line, "0123456789"), &unit, 10);
    const char *passes = strstr(line, "(x");
    json_set_count(report->definition, "size_bytes",
                   (uint64_t)size * (unit[strspn(unit, " ")] == 'G' ? GIB : MIB));
    if (passes != NULL)
        json_set_integer(report->definition, "passes", strtol(passes + 2, NULL, 10));
}

static bool read_line(struct report *report, const char *line, struct error *error)
{
    /* Above the banner it may be the user's own title. */
    if (report->banner_follows ? is_row_with_speed(line) : looks_like_row(line))
        return read_row(report, line, error);
    if (strncasecmp(line, banner, strlen(banner)) == 0) {
        if (json_array_size(json_object_get(report->drive, "trials")) > 0)
            return error_set(error, ERROR_INVALID,
                             "a second run begins here: import each from a file of its own");
        report->banner_follows = false;
        json_set_integer(report->definition, "version", strtol(line + strlen(banner), NULL, 10));
    } else if (strncasecmp(line, "[Read]", 6) == 0 || strncasecmp(line, "[Write]", 7) == 0) {
        report->section_read_percent = line[5] == ']' ? 100 : 0;
    } else if (strncasecmp(line, "[Mix]", 5) == 0) {
        long percent = strtol(line + strcspn(line, "0123456789"), NULL, 10);
        if (percent < 1 || percent > 99)
            return error_set(error, ERROR_INVALID, "[Mix] does not give its share of reads");
        report->section_read_percent = (int)percent;
    } else if (strncasecmp(line, "Test", 4) == 0) {
        read_settings(report, line);
    }
    if (strcasestr(line, "0Fill") != NULL || strcasestr(line, "1Fill") != NULL) {
        json_set_text(report->definition, "data", "constant");
        json_add_remark(report->flags, "compressible-data",
                        "It was measured with constant data, which some drives compress.");
    }
    return true;
}

bool crystal_text_read(const char *text, const struct import_options *options,
                       struct import *import, struct error *error)
{
    CLEANUP(report_free)
    struct report report = {.definition = json_pack("{s:s}", "source", "CrystalDiskMark"),
                            .flags = json_array(),
                            .section_read_percent = -1,
                            .banner_follows = strcasestr(text, banner) != NULL};
    if (regcomp(&report.row, row_pattern, REG_EXTENDED | REG_ICASE) != 0)
        abort();
    import->format = "crystaldiskmark";
    if ((report.drive = import_drive(import, options->model, "", 0, error)) == NULL)
        return false;
    AUTO_FREE char *copy = memory_copy_text(text);
    for (char *tab = strchr(copy, '\t'); tab != NULL; tab = strchr(tab, '\t'))
        *tab = ' ';
    int line = 1;
    for (char *rest = copy; rest != NULL; line++)
        if (!read_line(&report, text_trim(strsep(&rest, "\n")), error))
            return error_at_line(error, line, "%s", error->message);
    size_t index;
    const json_t *trial;
    json_array_foreach (json_object_get(report.drive, "trials"), index, trial) {
        const json_t *result = json_array_get(json_object_get(trial, "results"), 0);
        json_object_update(json_object_get(result, "definition"), report.definition);
        json_merge_remarks(json_object_get(result, "flags"), report.flags);
    }
    return true;
}
