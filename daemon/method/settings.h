/* A test's settings, declared once as a table. Parsed, they are a JSON object in which each value
 * has one spelling ("4KiB" for 4096B), so the same object describes the test, defines its results
 * and is stored for its analysis. The caller owns what is returned. */
#pragma once

#include "proto/clock.h"
#include "proto/document.h"
#include "proto/json.h"
#include "proto/step.h"
#include "proto/units.h"

#define LONGEST_STEP_NS (48 * NS_PER_HOUR)

enum setting_type {
    SETTING_COUNT,
    SETTING_FLAG,
    SETTING_WORD,
    SETTING_NAME,   /* of something kept elsewhere, such as a trace */
    SETTING_BLOCK,  /* a size in whole 512-byte sectors */
    SETTING_EXTENT, /* a size of at least `least`, or a share of the drive */
    SETTING_DURATION,
    SETTING_PERCENT, /* a whole number and a % */
};

struct setting_spec {
    const char *key; /* NULL ends the table */
    enum setting_type type;
    const char *fallback; /* as it would be typed; without one the setting may be absent */
    uint64_t least, most;
    const char *const *words;
    bool required;
    bool inherited; /* from the suite's method */
    bool list;      /* it may have several values, and so may its fallback: "10s 1m" */
    /* For a value that is more than a word: reads it in place of the type. */
    json_t *(*parse)(const struct node *node, struct error *error);
};

/* The fields of rows that several tables have: {BLOCK_SETTING("4KiB"), .list = true}. */
#define BLOCK_SETTING(value) "block", SETTING_BLOCK, value, 512, STEP_MAX_BLOCK_BYTES
#define DEPTH_SETTING(value) "depth", SETTING_COUNT, value, 1, STEP_MAX_DEPTH
#define THREADS_SETTING(value) "threads", SETTING_COUNT, value, 1, STEP_MAX_THREADS
#define READ_PERCENT_SETTING(value) "read_percent", SETTING_COUNT, value, 0, 100
#define PATTERN_SETTING(value) "pattern", SETTING_WORD, value, .words = setting_pattern_words
#define SIZE_SETTING(key, value) key, SETTING_EXTENT, value, 4 * KIB
#define EVICT_SETTING(value) "evict", SETTING_EXTENT, value
#define TIME_SETTING(key, value) key, SETTING_DURATION, value, 100 * NS_PER_MS, LONGEST_STEP_NS
#define INTERVAL_SETTING(value)                                                                    \
    "sample_interval", SETTING_DURATION, value, 100 * NS_PER_MS, NS_PER_MINUTE

extern const char *const setting_pattern_words[];

/* Adds the table's settings from the map, which may be NULL, and ignores its other keys. */
bool settings_parse(const struct setting_spec *specs, const struct node *map, const json_t *method,
                    json_t *settings, struct error *error);
/* One value, or a list of at least two. */
json_t *setting_parse(const struct setting_spec *spec, const struct node *node,
                      struct error *error);
/* Whether a value or a list is or has this value. */
bool setting_includes(const json_t *values, const json_t *value);
/* How many combinations the lists give. It stops counting at a million. */
size_t settings_count_points(const json_t *settings);
/* One of those combinations. The table's last list changes fastest. */
json_t *settings_point(const struct setting_spec *specs, const json_t *settings, size_t index);

/* Refuses, at this line, loads that together need too much memory. */
bool settings_check_buffers(int line, uint64_t in_flight_bytes, struct error *error);
/* "4KiB". */
struct figure setting_spell_size(uint64_t bytes);

/* A count, a block in bytes or a time in nanoseconds; the largest of a list; 0 if absent. */
uint64_t setting_number(const json_t *settings, const char *key);
/* {0} if absent. */
struct extent setting_extent(const json_t *settings, const char *key);
enum step_pattern setting_pattern(const json_t *settings);
