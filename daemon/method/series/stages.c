#include "daemon/method/series/stages.h"

#include <math.h>

#include "daemon/method/thresholds.h"

struct walk {
    const struct curve *curve;
    const struct segments *segments;
    double least_drop;
    struct stages *stages;
};

double stage_level(const struct stage *stage)
{
    return speed_between((struct place){0}, stage->plateau);
}

static size_t length_of(struct span span)
{
    return span.to - span.from;
}

static double segment_speed(const struct walk *walk, size_t index)
{
    return curve_speed(walk->curve, walk->segments->spans[index]);
}

/* The samples of the segments from one up to another. */
static struct span samples_of(const struct walk *walk, size_t from, size_t to)
{
    return (struct span){walk->segments->spans[from].from, walk->segments->spans[to - 1].to};
}

static void add_to_plateau(const struct curve *curve, struct place *plateau, struct span span)
{
    plateau->seconds += curve_seconds(curve, span);
    plateau->bytes += curve->places[span.to].bytes - curve->places[span.from].bytes;
}

/* Back is within half the least drop, or as much more of it as noise may account for. */
static bool is_back(const struct walk *walk, const struct stage *stage, size_t segment)
{
    struct span span = walk->segments->spans[segment];
    double samples_s = curve_seconds(walk->curve, span);
    double error = walk->segments->noise *
                   sqrt((1 + samples_s / stage->plateau.seconds) / (double)length_of(span));
    double allowed = fmin(walk->least_drop, walk->least_drop / 2 + error);
    return segment_speed(walk, segment) >= stage_level(stage) * (1 - allowed);
}

/* The segment at which the speed is back for long enough, or the number of segments. */
static size_t find_return(const struct walk *walk, const struct stage *stage, size_t fall)
{
    size_t first = fall + 1;
    for (size_t i = fall + 1; i < walk->segments->count; i++) {
        if (!is_back(walk, stage, i)) {
            first = i + 1;
            continue;
        }
        struct span run = samples_of(walk, first, i + 1), low = samples_of(walk, fall, first);
        double needed_s = fmin(RETURN_OF_FALL * curve_seconds(walk->curve, low),
                               RETURN_OF_PLATEAU * stage->plateau.seconds);
        if ((length_of(run) >= LASTING_SAMPLES || length_of(run) >= length_of(low)) &&
            (curve_seconds(walk->curve, run) >= needed_s || run.to == walk->curve->count))
            return first;
    }
    return walk->segments->count;
}

/* Whether a fall that the end cuts short is too brief to tell, or looks like an earlier dip. */
static bool ends_in_dip(const struct walk *walk, const struct stage *stage, struct span fall)
{
    const struct curve *curve = walk->curve;
    if (length_of(fall) < LASTING_SAMPLES ||
        curve_seconds(curve, fall) < LASTING_END_SHARE * curve_end(curve).seconds)
        return true;
    double level = stage_level(stage), depth = level - curve_speed(curve, fall);
    for (size_t i = walk->stages->dip_count; i > 0; i--) {
        struct span dip = walk->stages->dips[i - 1].span;
        if (dip.from >= stage->span.from &&
            (double)length_of(fall) <= LIKE_DIP_LENGTH * (double)length_of(dip) + 1 &&
            depth <= LIKE_DIP_DEPTH * (level - curve_speed(curve, dip)))
            return true;
    }
    return false;
}

static void add_dip(const struct walk *walk, size_t from, size_t to)
{
    struct dip dip = {samples_of(walk, from, to), INFINITY};
    for (size_t i = from; i < to; i++)
        dip.floor_bytes_per_s = fmin(dip.floor_bytes_per_s, segment_speed(walk, i));
    *ARRAY_APPEND(walk->stages->dips, walk->stages->dip_count) = dip;
}

/* Follows one level from a segment to its lasting drop, and returns the segment after it. */
static size_t follow_stage(const struct walk *walk, size_t index, struct stage *stage)
{
    const struct segments *segments = walk->segments;
    struct place above = {0};
    *stage = (struct stage){.span = segments->spans[index]};
    add_to_plateau(walk->curve, &stage->plateau, segments->spans[index++]);
    while (index < segments->count) {
        double level = stage_level(stage), speed = segment_speed(walk, index);
        if (speed < level * (1 - walk->least_drop)) {
            size_t back = find_return(walk, stage, index);
            if (back == segments->count && !ends_in_dip(walk, stage, samples_of(walk, index, back)))
                break;
            add_dip(walk, index, back);
            index = back;
            continue;
        }
        bool faster = speed * (1 - walk->least_drop) > level;
        add_to_plateau(walk->curve, faster ? &above : &stage->plateau, segments->spans[index++]);
        /* Then what came first was a slow start, and this is the level. */
        if (above.seconds >= stage->plateau.seconds) {
            stage->plateau = above;
            above = (struct place){0};
        }
    }
    stage->span.to = segments->spans[index - 1].to;
    return index;
}

static bool is_transition(const struct walk *walk, const struct stage *stage)
{
    const struct stages *stages = walk->stages;
    if (stages->count == 0 || stage->span.to == walk->curve->count)
        return false;
    double previous_s = curve_seconds(walk->curve, stages->items[stages->count - 1].span);
    return length_of(stage->span) < 2 ||
           curve_seconds(walk->curve, stage->span) < STAGE_OF_PREVIOUS * previous_s;
}

static bool is_distinct(const struct walk *walk, const struct stage *upper,
                        const struct stage *lower)
{
    double high = stage_level(upper), low = curve_speed(walk->curve, lower->span);
    size_t samples = length_of(upper->span);
    if (samples == 1 && high < START_BURST_RATIO * low)
        return false;
    double wander = curve_wander(walk->curve, lower->span, samples) *
                    sqrt(1 + (double)samples / (double)length_of(lower->span));
    return low <= high * (1 - walk->least_drop) && high - low > DISTINCT_DEVIATIONS * wander;
}

static void add_stage(const struct walk *walk, struct stage stage)
{
    struct stages *stages = walk->stages;
    while (stages->count > 0 && !is_distinct(walk, &stages->items[stages->count - 1], &stage)) {
        const struct stage *upper = &stages->items[--stages->count];
        stage.span.from = upper->span.from;
        stage.plateau.seconds += upper->plateau.seconds;
        stage.plateau.bytes += upper->plateau.bytes;
    }
    stages->items[stages->count++] = stage;
}

static struct place place_drop(const struct curve *curve, const struct stage *upper,
                               const struct stage *lower)
{
    /* The sample on either side of the cut may hold some of both speeds. */
    struct span around = {upper->span.to - (length_of(upper->span) > 1), lower->span.from + 1};
    return curve_edge(curve, around, stage_level(upper), stage_level(lower));
}

struct stages stages_find(const struct curve *curve, const struct segments *segments,
                          double least_drop)
{
    struct stages stages = {memory_new(segments->count + 1, sizeof *stages.items)};
    const struct walk walk = {curve, segments, least_drop, &stages};
    for (size_t index = 0; index < segments->count;) {
        struct stage stage;
        index = follow_stage(&walk, index, &stage);
        if (!is_transition(&walk, &stage))
            add_stage(&walk, stage);
    }
    for (size_t i = 0; i < stages.count; i++) {
        struct stage *stage = &stages.items[i];
        stage->end = i + 1 < stages.count ? place_drop(curve, stage, stage + 1) : curve_end(curve);
    }
    return stages;
}

void stages_free(struct stages *stages)
{
    free(memory_take(&stages->items));
    free(memory_take(&stages->dips));
}
