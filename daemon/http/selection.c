#include "daemon/http/selection.h"

#include <string.h>
#include <time.h>

#include "proto/clock.h"
#include "proto/text.h"
#include "proto/traits.h"
#include "proto/units.h"

enum { MS_PER_DAY = 24 * 3600 * 1000 };

/* What follows a date: "T09:30:00.250Z" or "T09:30:00+01:00". */
static bool parse_time_of_day(const char *text, int64_t *ms)
{
    struct tm parts = {0};
    const char *rest = strptime(text, "T%H:%M:%S", &parts);
    if (rest == NULL)
        return false;
    double fraction = 0;
    if (rest[0] == '.') {
        fraction = strtod(rest, NULL);
        rest += 1 + strspn(rest + 1, "0123456789");
    }
    if (!text_equal(strptime(rest, "%z", &parts), ""))
        return false;
    int64_t seconds = (parts.tm_hour * 60 + parts.tm_min) * 60 + parts.tm_sec - parts.tm_gmtoff;
    *ms = 1000 * seconds + (int64_t)(1000 * fraction + 0.5);
    return true;
}

/* A date alone stands for this time of its day, in UTC. */
static bool parse_moment(const char *text, int64_t time_of_day_ms, int64_t *wall_ms)
{
    struct error unused;
    uint64_t ago_ns = 0;
    if (units_parse_duration(text, &ago_ns, &unused)) {
        *wall_ms = clock_wall_ms() - (int64_t)(ago_ns / NS_PER_MS);
        return true;
    }
    struct tm date = {0};
    const char *rest = strptime(text, "%Y-%m-%d", &date);
    if (rest == NULL || (rest[0] != '\0' && !parse_time_of_day(rest, &time_of_day_ms)))
        return false;
    int day = date.tm_mday;
    *wall_ms = 1000 * (int64_t)timegm(&date) + time_of_day_ms;
    /* timegm turns 30 February into a day in March. */
    return date.tm_mday == day && *wall_ms >= 0;
}

static bool call_moment(const struct call *call, const char *name, int64_t time_of_day_ms,
                        int64_t *wall_ms, struct error *error)
{
    const char *text = call_text(call, name);
    if (text == NULL || parse_moment(text, time_of_day_ms, wall_ms))
        return true;
    return error_set(error, ERROR_INVALID,
                     "%s: \"%.60s\" is not a moment: write a date such as 2026-01-31, a time such "
                     "as 2026-01-31T09:30:00Z, or how long ago, such as 48h",
                     name, text);
}

bool call_selection(const struct call *call, struct selection *selection, struct error *error)
{
    *selection = (struct selection){
        .bench = call_text(call, "bench"),
        .model = call_text(call, "model"),
        .firmware = call_text(call, "firmware"),
        .tag = call_text(call, "tag"),
        .target = call_text(call, "target"),
        .suite = call_text(call, "suite"),
    };
    int target = 0;
    if (!call_word(call, "target", target_kind_names, &target, error))
        return false;
    if (!call_moment(call, "since", 0, &selection->since_ms, error))
        return false;
    return call_moment(call, "until", MS_PER_DAY - 1, &selection->until_ms, error);
}

bool call_has_selection(const struct call *call)
{
    char names[] = SELECTION_QUERY;
    for (char *rest = names; rest != NULL;)
        if (call_text(call, strsep(&rest, " ")) != NULL)
            return true;
    return false;
}
