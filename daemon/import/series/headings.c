#include "daemon/import/series/headings.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "daemon/import/letters.h"
#include "proto/text.h"

static const char word_breaks[] = " _-/\\()[],.:%#";

/* iostat and sar write kB and MB for KiB and MiB. */
static const struct {
    const char *heading, *unit;
    enum speed_match match;
} system_headings[] = {
    {"wkB/s", "KiB/s", SPEED_OF_WRITES},     {"wMB/s", "MiB/s", SPEED_OF_WRITES},
    {"kB_wrtn/s", "KiB/s", SPEED_OF_WRITES}, {"MB_wrtn/s", "MiB/s", SPEED_OF_WRITES},
    {"w/s", "IOPS", SPEED_OF_WRITES},        {"rkB/s", "KiB/s", SPEED_OF_OTHER},
    {"rMB/s", "MiB/s", SPEED_OF_OTHER},      {"kB_read/s", "KiB/s", SPEED_OF_OTHER},
    {"MB_read/s", "MiB/s", SPEED_OF_OTHER},  {"r/s", "IOPS", SPEED_OF_OTHER},
};

static const char *const write_words[] = {"write",     "writes",   "writing", "written",
                                          "wr",        "w",        "запись",  "записи",
                                          "schreiben", "écriture", "wrtn",    NULL};
static const char *const speed_words[] = {
    "speed",   "throughput", "bandwidth", "bw",   "rate",     "transfer", "sequential",
    "seq",     "random",     "linear",    "disk", "drive",    "ssd",      "value",
    "per",     "in",         "io",        "ops",  "скорость", "значение", "geschwindigkeit",
    "vitesse", NULL};
/* Beside a word for writes, these make it another figure than their speed just then. */
static const char *const contrary_words[] = {
    "read",     "reads",      "max",     "maximum", "min",     "minimum", "peak",
    "avg",      "average",    "mean",    "limit",   "target",  "rated",   "claimed",
    "expected", "cache",      "cached",  "net",     "network", "total",   "sum",
    "running",  "cumulative", "latency", "errors",  "queue",   "merged",  "memory",
    "ram",      "swap",       "nand",    "чтение",  NULL};
static const char *const time_words[] = {
    "time",    "times",   "t",     "elapsed",  "elapsedtime", "timestamp", "unix",     "epoch",
    "stamp",   "runtime", "run",   "test",     "in",          "since",     "start",    "время",
    "секунды", "zeit",    "temps", "duration", "clock",       "date",      "datetime", NULL};
static const char *const volume_words[] = {
    "written",  "write",   "volume",      "position", "offset", "data",     "total",
    "size",     "filled",  "fill",        "progress", "used",   "capacity", "of",
    "drive",    "disk",    "host",        "writes",   "in",     "объём",    "объем",
    "записано", "позиция", "geschrieben", NULL};

static int find_system_heading(const char *heading)
{
    for (int i = 0; (size_t)i < COUNT_OF(system_headings); i++)
        if (strcasecmp(heading, system_headings[i].heading) == 0)
            return i;
    return -1;
}

/* From the last word: "speed MiB/s", "time_ms". */
static const struct known_unit *unit_at_end(const char *text)
{
    const char *word = text + strlen(text);
    while (word > text && word[-1] != ' ' && word[-1] != '_')
        word--;
    return unit_find(word);
}

static const struct known_unit *unit_in(const char *text)
{
    static const char *const per_second[] = {"_per_s", "_per_sec", " per second",
                                             "/sec",   "_s",       "ps"};
    for (size_t i = 0; i < COUNT_OF(per_second); i++) {
        int stem = (int)strlen(text) - (int)strlen(per_second[i]);
        if (stem <= 0 || strcasecmp(text + stem, per_second[i]) != 0)
            continue;
        /* mbps is mostly bits. */
        if (text_equal(per_second[i], "ps") && text[stem - 1] != 'B')
            continue;
        AUTO_FREE char *usual = text_format("%.*s/s", stem, text);
        if (unit_at_end(usual) != NULL)
            return unit_at_end(usual);
    }
    return unit_find(text) != NULL ? unit_find(text) : unit_at_end(text);
}

/* "GB written" */
static const struct known_unit *size_at_start(const char *heading)
{
    AUTO_FREE char *word = text_format("%.*s", (int)strcspn(heading, " _"), heading);
    const struct known_unit *unit = unit_find(word);
    return unit != NULL && unit->quantity == QUANTITY_SIZE ? unit : NULL;
}

const struct known_unit *heading_unit(const char *heading)
{
    int system = find_system_heading(heading);
    if (system >= 0)
        return unit_find(system_headings[system].unit);
    for (const char *at = strpbrk(heading, "([,"); at != NULL; at = strpbrk(at + 1, "([,")) {
        AUTO_FREE char *inside = text_format("%.*s", (int)strcspn(at + 1, ")]"), at + 1);
        const struct known_unit *unit = unit_in(text_trim(inside));
        if (unit != NULL)
            return unit;
    }
    const struct known_unit *unit = unit_in(heading);
    return unit != NULL ? unit : size_at_start(heading);
}

static bool is_unit_word(const char *word)
{
    AUTO_FREE char *as_speed = text_format("%s/s", word);
    return unit_in(word) != NULL || unit_find(as_speed) != NULL || text_equal(word, "mbps") ||
           text_equal(word, "мб") || text_equal(word, "мбайт");
}

static bool has_word(const char *heading, const char *const words[])
{
    AUTO_FREE char *lower = letters_lower(heading);
    for (char *rest = lower; rest != NULL;)
        if (text_find_word(words, strsep(&rest, word_breaks)) >= 0)
            return true;
    return false;
}

/* Whether it has only these words, those of the model, units, and sizes such as 4K. */
static bool has_only(const char *heading, const char *const words[], const char *model)
{
    AUTO_FREE char *lower = letters_lower(heading);
    AUTO_FREE char *lower_model = letters_lower(model != NULL ? model : "");
    const struct known_unit *unit = heading_unit(heading);
    bool has_bytes_unit = unit != NULL && text_starts_with(unit->name, "B");
    for (char *rest = lower; rest != NULL;) {
        const char *word = strsep(&rest, word_breaks);
        bool is_of_model = strlen(word) > 1 && strstr(lower_model, word) != NULL;
        /* "B" may name a column, and is bytes only in "B/s". */
        bool is_unit = text_equal(word, "b") ? has_bytes_unit : is_unit_word(word);
        if (word[0] != '\0' && !isdigit((unsigned char)word[0]) && !is_of_model &&
            text_find_word(words, word) < 0 && !is_unit)
            return false;
    }
    return true;
}

enum speed_match heading_match_speed(const char *heading, const char *model)
{
    int system = find_system_heading(heading);
    if (system >= 0)
        return system_headings[system].match;
    if (has_word(heading, contrary_words))
        return SPEED_OF_OTHER;
    if (has_word(heading, write_words) || text_starts_with(heading, "WriteSpeed"))
        return SPEED_OF_WRITES;
    return has_only(heading, speed_words, model) ? SPEED_UNNAMED : SPEED_OF_OTHER;
}

bool heading_names_time(const char *heading)
{
    const struct known_unit *unit = heading_unit(heading);
    if (unit != NULL ? unit->quantity != QUANTITY_TIME : !has_word(heading, time_words))
        return false;
    return has_only(heading, time_words, NULL);
}

bool heading_names_volume(const char *heading, const struct known_unit *unit)
{
    if (unit == NULL || unit->quantity != QUANTITY_SIZE)
        return false;
    bool is_named = heading_unit(heading) != NULL || has_word(heading, volume_words);
    return is_named && has_only(heading, volume_words, NULL);
}
