/* The text that CrystalDiskMark and its likenesses save or copy, also as pasted into a forum. Its
 * MB are decimal and its KB binary. */
#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "daemon/import/formats.h"
#include "daemon/import/patterns.h"
#include "proto/text.h"
#include "proto/units.h"

enum { MAX_ROWS = 64 };

#define FIGURE "([0-9]{1,9}([.,][0-9]+)?)"

/* "Random Read 4KB (QD=32) : 271.859 MB/s [ 66371.9 IOPS]" up to version 6, and from version 7
 * "RND 4KiB (Q= 32, T= 1): 269.406 MB/s [ 65772.9 IOPS] < 470.58 us>". */
static const char row_expression[] =
    "\\b(sequential|seq|random|rnd) *(read|write)? *(([0-9]{1,4}) ?([km])i?b?)? *"
    "(\\( *(qd?= *([0-9]{1,4}))?,? *(t= *([0-9]{1,3}))? *\\))? *: *" FIGURE " *mb/s"
    "( *\\[ *" FIGURE " *iops *\\])?( *< *" FIGURE " *us *>)?";
/* What may be a result: a speed after a colon or before IOPS, or IOPS in brackets. */
static const char result_expression[] = ": *[0-9][0-9., ]*[kmg]i?b/s|[0-9] *iops *\\]";
static const char speed_expression[] = "[0-9] *[mg]i?b/s *($|[^= ])";
static const char banner_expression[] = "\\b([a-z]{1,20}diskmark)[ (v]+([0-9]{1,2})\\.[0-9]";
/* HTML's tags and a forum's. */
static const char markup_expression[] =
    "</?[a-z][a-z0-9]*( [a-z-]+=[^<>]*)? ?/?>|\\[/?(b|i|u|code|quote|color|size|font|spoiler)"
    "(=[^]]*)?\\]|\\*\\*|`";

/* KDiskMark divides KiB/s by 1,000 and calls that MB/s. */
static const double KDISKMARK_SCALE = 1.024, SCALE_SLACK = 0.004, LEAST_EXACT_IOPS = 50;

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
};

struct row {
    struct load_point point;
    double bytes_per_s, iops, latency_ns; /* as written; the latter two may be NaN */
};

struct report {
    regex_t row, result, speed, banner, markup;
    struct row rows[MAX_ROWS];
    size_t row_count;
    char program[32];   /* "" without a banner */
    json_t *definition; /* what holds for all rows; some of it stands below them */
    bool has_constant_data, banner_follows;
    int section_read_percent; /* -1 before the first section */
};

static void report_free(struct report *report)
{
    regex_t *patterns[] = {&report->row, &report->result, &report->speed, &report->banner,
                           &report->markup};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        regfree(patterns[i]);
    json_decref(report->definition);
}

static bool begins_like_row(const char *line)
{
    static const char *const starts[] = {"seq", "random", "rnd"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (strncasecmp(line, starts[i], strlen(starts[i])) == 0)
            return memchr(line, ':', strcspn(line, "\n")) != NULL;
    return false;
}

/* A title such as "Sequential write: my drive" begins like a row, but has no speed. */
static bool has_speed_after(const char *colon)
{
    const char *figure = colon + 1 + strspn(colon + 1, " \t");
    return isdigit((unsigned char)*figure) &&
           strncasecmp(figure + strspn(figure, " \t0123456789.,"), "MB/s", 4) == 0;
}

bool crystal_text_fits(const char *text)
{
    for (const char *line = text; *line != '\0'; line += strcspn(line, "\n")) {
        line += strspn(line, " \t\n");
        if (begins_like_row(line) && has_speed_after(strchr(line, ':')))
            return true;
    }
    return false;
}

bool crystal_paste_fits(const char *text)
{
    bool names_pattern = strcasestr(text, "seq") != NULL || strcasestr(text, "random") != NULL ||
                         strcasestr(text, "rnd") != NULL;
    return names_pattern && strstr(text, "MB/s") != NULL && strchr(text, ':') != NULL;
}

static bool read_row(struct report *report, const struct match *match, struct error *error)
{
    bool names_access = match_has(match, PART_ACCESS);
    if (!names_access && report->section_read_percent < 0)
        return error_set(error, ERROR_INVALID, "no [Read] or [Write] stands above this row");
    if (report->row_count == MAX_ROWS)
        return error_set(error, ERROR_INVALID, "there are more rows than one run gives");
    uint64_t named_percent = match_letter(match, PART_ACCESS) == 'r' ? 100 : 0;
    uint64_t block_unit = match_letter(match, PART_BLOCK_UNIT) == 'm' ? MIB : KIB;
    struct load_point point = {
        .random = match_letter(match, PART_PATTERN) == 'r',
        .read_percent = names_access ? named_percent : (uint64_t)report->section_read_percent,
        .block_bytes = (uint64_t)match_number(match, PART_BLOCK, 0) * block_unit,
        .depth = (uint64_t)match_number(match, PART_DEPTH, 1),
        .threads = (uint64_t)match_number(match, PART_THREADS, 1)};
    /* Before version 7 sequential rows name no block: 128 KiB with a queue, else 1 MiB. */
    if (point.block_bytes == 0 && point.random)
        point.block_bytes = 4 * KIB;
    if (point.block_bytes == 0)
        point.block_bytes = match_has(match, PART_DEPTH) ? 128 * KIB : MIB;
    report->rows[report->row_count++] = (struct row){
        point, match_number(match, PART_SPEED, 0) * 1e6, match_number(match, PART_IOPS, NAN),
        match_number(match, PART_LATENCY, NAN) * 1000};
    return true;
}

/* "Test: 1 GiB (x5) [E: 96% (894/932GiB)]" or "Test : 1000 MB [C: 33.0% (39.3/119.1 GB)] (x5)". */
static void read_settings(struct report *report, const char *text)
{
    const char *test = strstr(text, "Test");
    if (test == NULL || test[strlen("Test") + strspn(test + strlen("Test"), " ")] != ':')
        return;
    char *unit = NULL;
    long size = strtol(test + strcspn(test, "0123456789"), &unit, 10);
    const char *passes = strstr(test, "(x");
    if (size > 0 && size < 1000000)
        json_set_count(report->definition, "size_bytes",
                       (uint64_t)size * (unit[strspn(unit, " ")] == 'G' ? GIB : MIB));
    if (passes != NULL)
        json_set_integer(report->definition, "passes", strtol(passes + 2, NULL, 10));
}

static bool read_section(struct report *report, const char *text, struct error *error)
{
    const char *mix = strcasestr(text, "[Mix]");
    if (strcasestr(text, "[Read]") != NULL)
        report->section_read_percent = 100;
    if (strcasestr(text, "[Write]") != NULL)
        report->section_read_percent = 0;
    if (mix == NULL)
        return true;
    long percent = strtol(mix + strcspn(mix, "0123456789"), NULL, 10);
    if (percent < 1 || percent > 99)
        return error_set(error, ERROR_INVALID, "[Mix] does not give its share of reads");
    report->section_read_percent = (int)percent;
    return true;
}

static bool read_banner(struct report *report, const char *text, struct error *error)
{
    struct match match;
    if (!pattern_find(&report->banner, text, &match))
        return true;
    if (report->row_count > 0 && (report->program[0] != '\0' || strstr(text, "(C)") != NULL))
        return error_set(error, ERROR_INVALID,
                         "a second run begins here: import each from a file of its own");
    AUTO_FREE char *program = match_text(&match, 1);
    bool is_crystal = strcasecmp(program, "CrystalDiskMark") == 0;
    text_copy(report->program, sizeof report->program, is_crystal ? "CrystalDiskMark" : program);
    json_set_integer(report->definition, "version", (int64_t)match_number(&match, 2, 0));
    report->banner_follows = false;
    return true;
}

/* What stands on a line beside its rows. */
static bool read_other(struct report *report, const char *text, bool *has_speed,
                       struct error *error)
{
    struct match match;
    /* Above the banner it may be the user's own title. */
    if (pattern_find(&report->result, text, &match) ||
        (!report->banner_follows && begins_like_row(text)))
        return error_set(error, ERROR_INVALID, "this is not a row as CrystalDiskMark writes it");
    *has_speed = *has_speed || pattern_find(&report->speed, text, &match);
    read_settings(report, text);
    if (!read_banner(report, text, error))
        return false;
    return read_section(report, text, error);
}

static void blank(char *from, size_t count)
{
    memset(from, ' ', count);
}

static void remove_markup(const struct report *report, char *line)
{
    static const char *const entities[][2] = {
        {"&lt;", "<"}, {"&gt;", ">"}, {"&nbsp;", " "}, {"&#160;", " "}, {"\t", " "}};
    struct match match;
    while (pattern_find(&report->markup, line, &match))
        blank(line + match.parts[0].rm_so, (size_t)(match.parts[0].rm_eo - match.parts[0].rm_so));
    for (size_t i = 0; i < COUNT_OF(entities); i++) {
        for (char *at = strstr(line, entities[i][0]); at != NULL; at = strstr(at, entities[i][0])) {
            blank(at, strlen(entities[i][0]));
            *at = entities[i][1][0];
        }
    }
}

/* A paste may have lost its line ends, so a line may hold several rows. */
static bool read_line(struct report *report, char *line, bool *has_speed, struct error *error)
{
    if (strlen(line) >= MATCH_MAX_LINE_BYTES)
        return error_set(error, ERROR_INVALID, "this is too long for CrystalDiskMark's text");
    if (strcasestr(line, "0Fill") != NULL || strcasestr(line, "1Fill") != NULL)
        report->has_constant_data = true;
    remove_markup(report, line);
    const char *rest = text_trim(line);
    if (text_starts_with(rest, "Comment"))
        return true;
    struct match match;
    while (pattern_find(&report->row, rest, &match)) {
        AUTO_FREE char *before = text_format("%.*s", (int)match.parts[0].rm_so, rest);
        if (!read_other(report, before, has_speed, error))
            return false;
        if (!read_row(report, &match, error))
            return false;
        rest += match.parts[0].rm_eo;
    }
    return read_other(report, rest, has_speed, error);
}

/* The rows show it best, since a later version may mend it and a paste may lack the banner. */
static double find_scale(const struct report *report)
{
    size_t exact = 0, scaled = 0;
    for (size_t i = 0; i < report->row_count; i++) {
        const struct row *row = &report->rows[i];
        double ratio = row->iops * (double)row->point.block_bytes / row->bytes_per_s;
        if (row->iops >= LEAST_EXACT_IOPS) {
            exact += fabs(ratio - 1) <= SCALE_SLACK;
            scaled += fabs(ratio - KDISKMARK_SCALE) <= SCALE_SLACK;
        }
    }
    if (strcasecmp(report->program, "KDiskMark") == 0)
        return exact > scaled ? 1 : KDISKMARK_SCALE;
    return report->program[0] == '\0' && scaled > exact ? KDISKMARK_SCALE : 1;
}

static void add_result(json_t *drive, const struct report *report, const struct row *row,
                       double scale)
{
    AUTO_FREE char *title = text_format("%s, ", report->program);
    json_t *result = import_load_result(drive, "crystal", "crystal", title, &row->point,
                                        json_copy(report->definition));
    if (report->has_constant_data)
        json_add_remark(import_flags(result), "compressible-data",
                        "It was measured with constant data, which some drives compress.");
    double bytes_per_s = row->bytes_per_s * scale;
    if (bytes_per_s == 0) {
        json_set_text(result, "skipped", "this row was not run: the file shows 0 MB/s");
        return;
    }
    double own_iops = bytes_per_s / (double)row->point.block_bytes;
    import_metric(result, "bytes_per_s", bytes_per_s);
    import_metric(result, "iops", isnan(row->iops) ? own_iops : row->iops);
    import_metric(result, "latency_mean_ns", row->latency_ns);
    import_check_figures(result, row->iops, 0.1, bytes_per_s, row->point.block_bytes);
}

static bool add_results(struct report *report, const char *model, struct import *import,
                        struct error *error)
{
    if (report->row_count == 0)
        return error_set(error, ERROR_INVALID,
                         "this speaks of speeds, but has no row as CrystalDiskMark writes it");
    double scale = find_scale(report);
    if (report->program[0] == '\0')
        text_copy(report->program, sizeof report->program,
                  scale != 1 ? "KDiskMark" : "CrystalDiskMark");
    if (strcasecmp(report->program, "KDiskMark") == 0)
        import->format = "kdiskmark";
    if (scale != 1)
        import_note(import, "KDiskMark's MB are 1,000 KiB, so its speeds were raised by 2.4%%.");
    json_set_text(report->definition, "source", report->program);
    if (report->has_constant_data)
        json_set_text(report->definition, "data", "constant");
    json_t *drive = import_drive(import, model, "", 0, error);
    for (size_t i = 0; drive != NULL && i < report->row_count; i++)
        add_result(drive, report, &report->rows[i], scale);
    return drive != NULL;
}

bool crystal_text_read(const char *text, const struct import_options *options,
                       struct import *import, struct error *error)
{
    CLEANUP(report_free)
    struct report report = {.definition = json_object(),
                            .section_read_percent = -1,
                            .banner_follows = strcasestr(text, "DiskMark") != NULL};
    pattern_compile(&report.row, row_expression);
    pattern_compile(&report.result, result_expression);
    pattern_compile(&report.speed, speed_expression);
    pattern_compile(&report.banner, banner_expression);
    pattern_compile(&report.markup, markup_expression);
    import->format = "crystaldiskmark";
    AUTO_FREE char *copy = memory_copy_text(text);
    int line = 1;
    for (char *rest = copy; rest != NULL; line++) {
        bool has_speed = false;
        if (!read_line(&report, strsep(&rest, "\n"), &has_speed, error))
            return error_at_line(error, line, "%s", error->message);
        if (has_speed)
            import_note(import, "Line %d has a speed that is not in a row, and was left out.",
                        line);
    }
    return add_results(&report, options->model, import, error);
}
