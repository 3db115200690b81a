#include "agent/sim/profile.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "agent/sim/chance.h"
#include "proto/clock.h"
#include "proto/document.h"
#include "proto/file.h"
#include "proto/units.h"

enum value_type { TEXT, FLAG, WORD, SIZE, PLACE, SPEED, IOPS, TIME, SHARE, CELSIUS };
enum need { OPTIONAL, REQUIRED, WITH_SECTION };

struct setting {
    const char *section; /* NULL at the top */
    const char *key;
    enum value_type type;
    size_t offset, size;
    enum need need; /* what is needed must also be above zero */
    const char *fallback;
    const char *const *words; /* in the order of the member's enum */
};

static const char *const refolding_names[] = {"never", "random", "always", NULL};

#define AT(member) offsetof(struct profile, member), sizeof(((struct profile *)0)->member)

/* The capacity comes before the sizes that may be a share of it. */
static const struct setting settings[] = {
    {NULL, "title", TEXT, AT(title), REQUIRED},
    {NULL, "description", TEXT, AT(description)},
    {NULL, "capacity", SIZE, AT(capacity_bytes), REQUIRED},
    {NULL, "noise", SHARE, AT(noise), OPTIONAL, "1%"},
    {NULL, "mixed_penalty", SHARE, AT(mixed_penalty), OPTIONAL, "25%"},
    {"read", "speed", SPEED, AT(read.bytes_per_s), REQUIRED},
    {"read", "iops", IOPS, AT(read.iops), REQUIRED},
    {"read", "latency", TIME, AT(read.latency_s), REQUIRED},
    {"write", "speed", SPEED, AT(write.mode.bytes_per_s), REQUIRED},
    {"write", "iops", IOPS, AT(write.mode.iops), REQUIRED},
    {"write", "jitter", SHARE, AT(write.mode.jitter)},
    {"write", "latency", TIME, AT(write.latency_s), REQUIRED},
    {"write", "unbuffered_latency", TIME, AT(write.unbuffered_latency_s), OPTIONAL, "700us"},
    {"cache", "static", SIZE, AT(cache.static_bytes)},
    {"cache", "dynamic", SIZE, AT(cache.dynamic_bytes)},
    {"cache", "speed", SPEED, AT(cache.mode.bytes_per_s), WITH_SECTION},
    {"cache", "iops", IOPS, AT(cache.mode.iops), WITH_SECTION},
    {"cache", "jitter", SHARE, AT(cache.mode.jitter)},
    {"cache", "random_yield", SHARE, AT(cache.random_yield), REQUIRED, "100%"},
    {"cache", "read_latency", TIME, AT(cache.read_latency_s)},
    {"cache", "keeps_copies", FLAG, AT(cache.keeps_copies)},
    {"second_stage", "size", SIZE, AT(second_stage.bytes), WITH_SECTION},
    {"second_stage", "speed", SPEED, AT(second_stage.mode.bytes_per_s), WITH_SECTION},
    {"second_stage", "iops", IOPS, AT(second_stage.mode.iops), WITH_SECTION},
    {"folding", "speed", SPEED, AT(folding.bytes_per_s), REQUIRED, "200MiB/s"},
    {"folding", "when_idle", FLAG, AT(folding.when_idle), OPTIONAL, "true"},
    {"folding", "under_load", WORD, AT(folding.under_load), .words = refolding_names},
    {"folding", "batch", SIZE, AT(folding.batch_bytes), REQUIRED, "1GiB"},
    {"collection", "iops", IOPS, AT(collection.iops), WITH_SECTION},
    {"collection", "jitter", SHARE, AT(collection.jitter)},
    {"collection", "reserve", SIZE, AT(collection.reserve_bytes)},
    {"dips", "every", SIZE, AT(dips.every_bytes), WITH_SECTION},
    {"dips", "length", TIME, AT(dips.length_s), WITH_SECTION},
    {"dips", "speed", SHARE, AT(dips.speed)},
    {"trim", "per", SIZE, AT(trim.per_bytes), REQUIRED, "32GiB"},
    {"trim", "stop", TIME, AT(trim.stop_s)},
    {"trim", "slowdown", TIME, AT(trim.slowdown_s)},
    {"trim", "speed", SHARE, AT(trim.speed), OPTIONAL, "40%"},
    {"heat", "idle", CELSIUS, AT(heat.idle_c), WITH_SECTION},
    {"heat", "reading", CELSIUS, AT(heat.reading_c), WITH_SECTION},
    {"heat", "writing", CELSIUS, AT(heat.writing_c), WITH_SECTION},
    {"heat", "time_constant", TIME, AT(heat.time_constant_s), REQUIRED, "60s"},
    {"heat", "limit", CELSIUS, AT(heat.limit_c)},
    {"heat", "throttled_speed", SHARE, AT(heat.throttled_speed), REQUIRED, "50%"},
    {"wear", "life", SIZE, AT(wear.life_bytes), WITH_SECTION},
    {"wear", "errors_after", SIZE, AT(wear.errors_bytes)},
    {"wear", "dies_after", SIZE, AT(wear.death_bytes)},
    {"damage", "kind", WORD, AT(damage.kind), .words = damage_kind_names},
    {"damage", "at", PLACE, AT(damage.offset_bytes)},
    {"damage", "size", PLACE, AT(damage.length_bytes), WITH_SECTION},
    {"damage", "after_idle", TIME, AT(damage.after_idle_s)},
    {"counterfeit", "real_capacity", SIZE, AT(counterfeit.real_bytes), WITH_SECTION},
    {"counterfeit", "wraps", FLAG, AT(counterfeit.wraps), OPTIONAL, "true"},
};

static bool parse_with_unit(const char *text, const char *unit, double most, double *value,
                            struct error *error)
{
    char *rest = NULL;
    *value = strtod(text, &rest);
    if (rest != text && text_equal(rest + strspn(rest, " "), unit) && *value >= 0 && *value <= most)
        return true;
    return error_set(error, ERROR_INVALID, "\"%.60s\" is not from 0%s to %g%s", text, unit, most,
                     unit);
}

static bool parse_speed(const char *text, uint64_t *bytes_per_s, struct error *error)
{
    size_t length = strcspn(text, "/");
    AUTO_FREE char *size = text_format("%.*s", (int)length, text);
    if (text_equal(text + length, "/s") && units_parse_size(size, bytes_per_s, error) &&
        *bytes_per_s >= MIB && *bytes_per_s <= TIB)
        return true;
    return error_set(error, ERROR_INVALID, "\"%.60s\" is not a speed from 1MiB/s to 1TiB/s", text);
}

static bool parse_number(enum value_type type, const char *text, double capacity_bytes,
                         double *value, struct error *error)
{
    struct extent extent = {0};
    uint64_t whole = 0;
    bool parsed = false;
    switch (type) {
    case SHARE:
        parsed = parse_with_unit(text, "%", 100, value, error);
        *value /= 100;
        return parsed;
    case CELSIUS:
        return parse_with_unit(text, "C", 150, value, error);
    case TIME:
        parsed = units_parse_duration(text, &whole, error);
        *value = (double)whole / NS_PER_S;
        return parsed;
    case SIZE:
    case PLACE:
        parsed = units_parse_extent(text, &extent, error);
        whole = units_resolve_extent(extent, (uint64_t)capacity_bytes);
        /* Less would cut the model's time into slices too thin to get anywhere. */
        if (parsed && type == SIZE && whole < MIB)
            return error_set(error, ERROR_INVALID, "\"%.60s\" is less than 1MiB", text);
        break;
    case SPEED:
        parsed = parse_speed(text, &whole, error);
        break;
    default:
        parsed = units_parse_count(text, 1, 100000000, &whole, error);
    }
    *value = (double)whole;
    return parsed;
}

static bool parse_word(const char *text, const char *const words[], unsigned *word,
                       struct error *error)
{
    int index = text_find_word(words, text);
    if (index < 0) {
        AUTO_FREE char *choices = text_join_words(words);
        return error_set(error, ERROR_INVALID, "\"%.60s\" is not %s", text, choices);
    }
    *word = (unsigned)index;
    return true;
}

static bool store(const struct setting *setting, const char *text, struct profile *profile,
                  struct error *error)
{
    void *member = (char *)profile + setting->offset;
    switch (setting->type) {
    case TEXT:
        text_copy(member, setting->size, text);
        if (text[0] != '\0' && strlen(text) < setting->size)
            return true;
        return error_set(error, ERROR_INVALID, "write 1 to %zu bytes", setting->size - 1);
    case FLAG:
        return units_parse_boolean(text, member, error);
    case WORD:
        return parse_word(text, setting->words, member, error);
    default:
        if (!parse_number(setting->type, text, profile->capacity_bytes, member, error))
            return false;
        if (setting->need == OPTIONAL || *(double *)member > 0)
            return true;
        return error_set(error, ERROR_INVALID, "it must be above zero");
    }
}

static bool read_setting(const struct setting *setting, const struct node *root,
                         struct profile *profile, struct error *error)
{
    const struct node *map = setting->section != NULL ? node_find(root, setting->section) : root;
    const struct node *node = map != NULL ? node_find(map, setting->key) : NULL;
    if (node != NULL) {
        const char *text = node_text(node, error);
        if (text == NULL)
            return false;
        if (store(setting, text, profile, error))
            return true;
        return node_blame(node, error);
    }
    if (setting->fallback != NULL)
        return store(setting, setting->fallback, profile, error);
    if (setting->need == OPTIONAL || (setting->need == WITH_SECTION && map == NULL))
        return true;
    if (map == NULL || map == root)
        return error_set(error, ERROR_INVALID, "%s is missing",
                         map == NULL ? setting->section : setting->key);
    return error_at_line(error, map->line, "%s: %s is missing", setting->section, setting->key);
}

/* Of one section, or with NULL of the whole file. */
static bool check_keys(const struct node *map, const char *section, struct error *error)
{
    const char *keys[COUNT_OF(settings) + 1] = {0};
    size_t count = 0;
    for (const struct setting *at = settings; at < settings + COUNT_OF(settings); at++) {
        bool here = at->section == section || text_equal(at->section, section);
        const char *key = here ? at->key : section == NULL ? at->section : NULL;
        if (key == NULL || text_find_word(keys, key) >= 0)
            continue;
        keys[count++] = key;
        const struct node *inner = here || map->type != NODE_MAP ? NULL : node_find(map, key);
        if (inner != NULL && !check_keys(inner, key, error))
            return false;
    }
    return node_check_keys(map, keys, error);
}

static bool check_sizes(const struct profile *profile, struct error *error)
{
    double cache_bytes = profile->cache.static_bytes + profile->cache.dynamic_bytes;
    if ((cache_bytes > 0) != (profile->cache.mode.iops > 0))
        return error_set(error, ERROR_INVALID, "cache: give it a static or a dynamic size");
    if (cache_bytes > profile->capacity_bytes)
        return error_set(error, ERROR_INVALID, "cache: it is larger than the drive");
    if (profile->second_stage.bytes > 0 && profile->second_stage.bytes >= cache_bytes)
        return error_set(error, ERROR_INVALID,
                         "second_stage: it is part of the cache, so it must be smaller");
    if (profile->damage.offset_bytes + profile->damage.length_bytes > profile->capacity_bytes)
        return error_set(error, ERROR_INVALID, "damage: it reaches beyond the drive");
    if (profile->counterfeit.real_bytes >= profile->capacity_bytes)
        return error_set(error, ERROR_INVALID,
                         "counterfeit: the real capacity must be less than the drive's");
    return true;
}

bool profile_parse(const char *name, const char *text, size_t size, struct profile *profile,
                   struct error *error)
{
    *profile = (struct profile){0};
    AUTO_DOCUMENT struct node *root = document_parse(text, size, error);
    if (root == NULL)
        return false;
    if (!check_keys(root, NULL, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (!read_setting(&settings[i], root, profile, error))
            return false;
    profile->capacity_bytes -= fmod(profile->capacity_bytes, 4 * KIB);
    text_copy(profile->name, sizeof profile->name, name);
    snprintf(profile->revision, sizeof profile->revision, "%08X",
             (unsigned)chance_hash(text, size));
    return check_sizes(profile, error);
}

static bool refuse_unknown(const char *name, struct error *error)
{
    AUTO_BUFFER struct buffer names = {0};
    for (const struct embedded_file *file = profile_files; file->name != NULL; file++)
        buffer_format(&names, "%s%.*s", names.size > 0 ? ", " : "", (int)strcspn(file->name, "."),
                      file->name);
    return error_set(error, ERROR_NOT_FOUND,
                     "\"%.200s\" is neither a file nor a built-in profile: %s", name,
                     buffer_text(&names));
}

bool profile_load(const char *name_or_path, struct profile *profile, struct error *error)
{
    const struct embedded_file *file = embedded_find(profile_files, name_or_path, ".yaml");
    if (file != NULL) {
        if (profile_parse(name_or_path, file->data, file->size, profile, error))
            return true;
        return error_prefix(error, "%s", name_or_path);
    }
    AUTO_BUFFER struct buffer text = {0};
    if (!file_read(name_or_path, DOCUMENT_MAX_BYTES, &text, error)) {
        if (error->kind != ERROR_NOT_FOUND)
            return false;
        return refuse_unknown(name_or_path, error);
    }
    const char *base = basename(name_or_path);
    AUTO_FREE char *name = text_format("%.*s", (int)strcspn(base, "."), base);
    if (profile_parse(name, buffer_text(&text), text.size, profile, error))
        return true;
    return error_prefix(error, "%s", name_or_path);
}
