#include "daemon/method/limits/checks.h"

#include <math.h>
#include <string.h>

#include "daemon/method/kind.h"
#include "daemon/method/limits/points.h"
#include "proto/health.h"
#include "proto/text.h"

struct judging {
    struct arena *arena;
    const struct run_evidence *evidence;
    struct checks checks;
};

static struct check *add_check(struct judging *judging, const char *title)
{
    struct check *check =
        ARENA_APPEND(judging->arena, judging->checks.items, judging->checks.count);
    *check = (struct check){.title = title,
                            .found = "not measured",
                            .least = NAN,
                            .most = NAN,
                            .figure = summary_of_one(NAN)};
    return check;
}

static struct check *add_result_check(struct judging *judging, const struct result *result,
                                      enum limit_subject subject, const char *name,
                                      const char *title)
{
    struct check *check =
        add_check(judging, arena_format(judging->arena, "%s: %s", result->title, title));
    check->subject = subject;
    check->name = name;
    check->result = result;
    return check;
}

/* The heaviest outcome stays, with its first reason, which may be NULL. */
static void weigh(struct check *check, enum acceptance outcome, const char *reason)
{
    if (outcome <= check->outcome)
        return;
    check->outcome = outcome;
    check->reason = reason;
}

static const char *as_sentence(struct arena *arena, const char *lead, const char *text)
{
    size_t length = strlen(text);
    bool has_stop = length > 0 && text[length - 1] == '.';
    return arena_format(arena, "%s%s%s", lead, text, has_stop ? "" : ".");
}

/* Whether the result has figures that count. If it should have had, the check cannot pass. */
static bool take_result(struct arena *arena, struct check *check, const struct result *result)
{
    if (result->excluded)
        return false;
    if (result->state == RESULT_DONE)
        return true;
    const char *cause = result->reason != NULL ? result->reason : "no reason was recorded";
    if (result->state == RESULT_SKIPPED)
        weigh(check, ACCEPTANCE_UNDECIDED, as_sentence(arena, "It was skipped: ", cause));
    else if (result->state == RESULT_FAILED)
        weigh(check, ACCEPTANCE_UNDECIDED, as_sentence(arena, "It did not finish: ", cause));
    else
        weigh(check, ACCEPTANCE_PENDING, "It is still to be measured.");
    return false;
}

static void weigh_flags(struct arena *arena, struct check *check, const struct result *result)
{
    const struct remarks *flags = &result->outcome.flags;
    for (size_t i = 0; i < flags->count; i++)
        if (result_flag_casts_doubt(result, flags->items[i].code))
            weigh(check, ACCEPTANCE_UNDECIDED,
                  as_sentence(arena, "It is flagged: ", flags->items[i].message));
}

/* Sets the check's figure from the repeats that begin with this result. */
static void take_figure(struct arena *arena, struct check *check, const struct result *first)
{
    double *values = NULL;
    size_t count = 0;
    for (const struct result *result = first; result != NULL; result = result->next_repeat) {
        const struct metric_value *value = outcome_find(&result->outcome, check->name);
        if (!take_result(arena, check, result) || value == NULL)
            continue;
        const char *reason = metric_value_reason(value);
        if (isnan(value->value) || (value->reason != NULL && value->value != 0))
            weigh(check, ACCEPTANCE_UNDECIDED,
                  as_sentence(arena, "", reason != NULL ? reason : "The test gave no such figure"));
        weigh_flags(arena, check, result);
        if (!isnan(value->value))
            *ARENA_APPEND(arena, values, count) = value->value;
    }
    check->figure = summary_of(values, count);
    if (count == 0)
        weigh(check, ACCEPTANCE_UNDECIDED, "An operator has excluded it.");
}

static double find_claimed(const struct judging *judging, struct check *check)
{
    const char *key = point_find_claim(check->result->point->members, check->name);
    double claimed = key != NULL ? json_get_number(judging->evidence->spec, key) : NAN;
    if (isnan(claimed))
        weigh(check, ACCEPTANCE_UNDECIDED,
              arena_format(judging->arena, "The drive's spec sheet has no %s.",
                           key != NULL ? key : "claim for it"));
    return claimed;
}

/* One that is defined alike; of several, the one with the same id. */
static const struct result *find_in_baseline(const struct run_results *baseline,
                                             const struct result *own)
{
    const struct result *found = NULL;
    for (size_t i = 0; baseline != NULL && i < baseline->count; i++) {
        const struct result *other = &baseline->items[i];
        if (other->repeat > 1 || other->definition != own->definition || other->point != own->point)
            continue;
        if (found == NULL || text_equal(other->test, own->test))
            found = other;
    }
    return found;
}

static double find_baseline_figure(const struct judging *judging, struct check *check)
{
    const struct result *partner = find_in_baseline(judging->evidence->baseline, check->result);
    if (judging->evidence->baseline_has_other_target) {
        weigh(check, ACCEPTANCE_UNDECIDED, "The baseline had another kind of target.");
        return NAN;
    }
    if (partner == NULL) {
        weigh(check, ACCEPTANCE_UNDECIDED, "The baseline has no test with these settings.");
        return NAN;
    }
    struct check base = {.name = check->name};
    take_figure(judging->arena, &base, partner);
    if (base.outcome != ACCEPTANCE_PASS)
        weigh(check, ACCEPTANCE_UNDECIDED,
              arena_format(judging->arena, "The baseline's figure will not do. %s", base.reason));
    return base.figure.mean;
}

/* Returns it in base units, or NaN, and adds it to what the check requires. */
static double take_bound(const struct judging *judging, struct check *check, struct bound bound,
                         const char *lead)
{
    struct arena *arena = judging->arena;
    if (bound.base == BOUND_NONE)
        return NAN;
    double amount = bound.amount;
    if (bound.base == BOUND_OF_CLAIM)
        amount *= find_claimed(judging, check) / 100;
    else if (bound.base == BOUND_OF_BASELINE)
        amount *= find_baseline_figure(judging, check) / 100;

    const char *text = arena_copy(arena, say_amount(check->unit, amount).text);
    if (isnan(amount))
        text = arena_copy(arena, bound_format_share(bound).text);
    else if (bound.base != BOUND_ABSOLUTE)
        text = arena_format(arena, "%s (%s)", text, bound_format_share(bound).text);
    check->required = check->required == NULL
                          ? arena_format(arena, "%s %s", lead, text)
                          : arena_format(arena, "%s and %s %s", check->required, lead, text);
    return amount;
}

static void describe_figure(struct arena *arena, struct check *check)
{
    const struct summary *figure = &check->figure;
    if (figure->count == 0)
        return;
    struct figure mean = say_amount(check->unit, figure->mean);
    struct figure margin = say_amount(check->unit, figure->high - figure->mean);
    if (figure->count == 1)
        check->found = arena_copy(arena, mean.text);
    else if (figure->least == figure->most)
        check->found = arena_format(arena, "%s in each of %zu repeats", mean.text, figure->count);
    else
        check->found =
            arena_format(arena, "%s ± %s over %zu repeats", mean.text, margin.text, figure->count);
}

/* A figure that is in doubt neither passes nor fails. A missing bound is NaN, which nothing
 * exceeds. */
static void judge_figure(const struct judging *judging, struct check *check, struct bound least,
                         struct bound most)
{
    check->least = take_bound(judging, check, least, "at least");
    check->most = take_bound(judging, check, most, "at most");
    describe_figure(judging->arena, check);
    if (check->outcome != ACCEPTANCE_PASS)
        return;
    double low = fmin(check->figure.low, check->figure.mean);
    double high = fmax(check->figure.high, check->figure.mean);
    if (high < check->least || low > check->most)
        weigh(check, ACCEPTANCE_FAIL, NULL);
    else if (low < check->least || high > check->most)
        weigh(check, ACCEPTANCE_UNDECIDED,
              "The limit lies within the 95% interval; more repeats would narrow that.");
}

static void check_metric(struct judging *judging, const struct limit *limit,
                         const struct result *first)
{
    const struct metric_value *value = outcome_find(&first->outcome, limit->name);
    struct check *check = add_result_check(judging, first, LIMIT_METRIC, limit->name,
                                           value != NULL ? value->metric->title : limit->name);
    check->unit = value != NULL ? value->metric->unit : METRIC_COUNT;
    take_figure(judging->arena, check, first);
    judge_figure(judging, check, limit->bounds[LIMIT_MIN], limit->bounds[LIMIT_MAX]);
}

/* Without a list, every word is allowed that does not fail a drive. */
static bool is_allowed(const json_t *allow, const struct verdict_word *word)
{
    for (size_t i = 0; i < json_array_size(allow); i++)
        if (text_equal(json_string_value(json_array_get(allow, i)), word->name))
            return true;
    return allow == NULL && !word->fails;
}

static const char *describe_allowed(struct arena *arena, const struct verdict_spec *verdict,
                                    const json_t *allow)
{
    AUTO_BUFFER struct buffer text = {0};
    for (const struct verdict_word *word = verdict->words; word->name != NULL; word++)
        if (is_allowed(allow, word))
            buffer_format(&text, "%s%s", text.size > 0 ? " or " : "", word->title);
    return arena_copy(arena, buffer_text(&text));
}

/* The worst of the repeats counts. Flags cast no doubt on what fails any drive. */
static void check_verdict(struct judging *judging, const struct verdict_spec *verdict,
                          const json_t *allow, const struct result *first)
{
    struct check *check =
        add_result_check(judging, first, LIMIT_VERDICT, verdict->name, verdict->title);
    check->required = describe_allowed(judging->arena, verdict, allow);
    for (const struct result *result = first; result != NULL; result = result->next_repeat) {
        const struct verdict_word *word = outcome_word(&result->outcome, verdict);
        /* A test that lasts for weeks has its verdict as soon as it finds damage. */
        bool condemns = allow == NULL && word != NULL && word->fails && !result->excluded;
        if (check->outcome == ACCEPTANCE_FAIL)
            break;
        if (!condemns && !take_result(judging->arena, check, result))
            continue;
        struct check own = {0};
        if (word == NULL || word == &verdict_undecided)
            weigh(&own, ACCEPTANCE_UNDECIDED, "The test came to no verdict.");
        if (allow != NULL)
            weigh_flags(judging->arena, &own, result);
        if (own.outcome == ACCEPTANCE_PASS && !is_allowed(allow, word))
            own.outcome = ACCEPTANCE_FAIL;
        if (word != NULL && (check->word == NULL || own.outcome > check->outcome)) {
            check->word = word->name;
            check->found = word->title;
        }
        weigh(check, own.outcome, own.reason);
    }
    if (check->word == NULL)
        weigh(check, ACCEPTANCE_UNDECIDED, "An operator has excluded it.");
}

static void check_health(struct judging *judging, const char *name, bool as_rise,
                         struct bound least, struct bound most)
{
    const struct run_evidence *evidence = judging->evidence;
    const struct health_spec *spec = health_find(name);
    if (least.base == BOUND_NONE && most.base == BOUND_NONE)
        return;
    struct check *check =
        add_check(judging, arena_format(judging->arena, "%s %s", spec != NULL ? spec->title : name,
                                        as_rise ? "(rise during the run)" : "(after the run)"));
    check->subject = LIMIT_HEALTH;
    check->name = name;
    check->unit = bound_unit_of_health(name);
    double value = json_get_number(evidence->health_after, name);
    if (as_rise)
        value -= json_get_number(evidence->health_before, name);
    check->figure = summary_of_one(value);
    if (evidence->course == RUN_GOES_ON)
        weigh(check, ACCEPTANCE_PENDING, "It is read when the run ends.");
    else if (isnan(value))
        weigh(check, ACCEPTANCE_UNDECIDED, "The drive did not report it.");
    judge_figure(judging, check, least, most);
}

static void check_limit(struct judging *judging, const struct limit *limit)
{
    const struct bound *bounds = limit->bounds;
    if (limit->subject == LIMIT_HEALTH) {
        check_health(judging, limit->name, false, bounds[LIMIT_MIN], bounds[LIMIT_MAX]);
        check_health(judging, limit->name, true, (struct bound){0}, bounds[LIMIT_MAX_RISE]);
        return;
    }
    const struct run_results *results = judging->evidence->results;
    size_t before = judging->checks.count;
    for (size_t i = 0; i < results->count; i++) {
        const struct result *result = &results->items[i];
        if (result->repeat > 1 || !text_equal(result->test, limit->test))
            continue;
        if (!point_is_at(result->point->members, result->definition->members, limit->at))
            continue;
        const struct verdict_value *verdict = outcome_find_verdict(&result->outcome, limit->name);
        if (limit->subject == LIMIT_METRIC)
            check_metric(judging, limit, result);
        else if (verdict != NULL)
            check_verdict(judging, verdict->verdict, limit->allow, result);
    }
    if (judging->checks.count > before)
        return;
    struct check *check =
        add_check(judging, arena_format(judging->arena, "%s: %s", limit->test, limit->name));
    check->required = "a result";
    weigh(check, ACCEPTANCE_UNDECIDED, "On this drive the test has no such point.");
}

static bool can_fail(const struct verdict_spec *verdict)
{
    for (const struct verdict_word *word = verdict->words; word->name != NULL; word++)
        if (word->fails)
            return true;
    return false;
}

/* Wrong data counts even in a result that an operator has excluded from rankings. */
static void check_soundness(struct judging *judging, const struct result *result)
{
    const struct outcome *outcome = &result->outcome;
    for (size_t i = 0; result->repeat <= 1 && i < outcome->verdict_count; i++)
        if (can_fail(outcome->verdicts[i].verdict))
            check_verdict(judging, outcome->verdicts[i].verdict, NULL, result);
    const struct remark *flag = remarks_find(&outcome->flags, "wrong-data");
    if (flag == NULL)
        return;
    struct check *check = add_result_check(judging, result, LIMIT_VERDICT, NULL, "Data read back");
    check->required = "what was written";
    check->found = "wrong data";
    const struct remark *intruder = remarks_find(&outcome->flags, "foreign-write");
    if (intruder == NULL)
        intruder = remarks_find(&outcome->flags, "foreign-discard");
    if (intruder != NULL)
        weigh(check, ACCEPTANCE_UNDECIDED, intruder->message);
    else
        weigh(check, ACCEPTANCE_FAIL, flag->message);
}

/* Its remaining tests could still show wrong data, so a run passes only once it is done. */
static void check_course(struct judging *judging)
{
    enum run_course course = judging->evidence->course;
    if (course == RUN_IS_DONE || judging->checks.count == 0)
        return;
    enum acceptance outcome = course == RUN_GOES_ON ? ACCEPTANCE_PENDING : ACCEPTANCE_UNDECIDED;
    if (checks_sum_up(&judging->checks) >= outcome)
        return;
    struct check *check = add_check(judging, "The run");
    check->required = "all its tests";
    check->found = course == RUN_GOES_ON ? "under way" : "cut short";
    check->outcome = outcome;
}

struct checks checks_make(struct arena *arena, const struct limits *limits,
                          const struct run_evidence *evidence)
{
    struct judging judging = {arena, evidence};
    for (size_t i = 0; i < evidence->results->count; i++)
        check_soundness(&judging, &evidence->results->items[i]);
    for (size_t i = 0; i < limits->count; i++)
        check_limit(&judging, &limits->items[i]);
    check_course(&judging);
    return judging.checks;
}

enum acceptance checks_sum_up(const struct checks *checks)
{
    enum acceptance heaviest = ACCEPTANCE_PASS;
    for (size_t i = 0; i < checks->count; i++)
        if (checks->items[i].outcome > heaviest)
            heaviest = checks->items[i].outcome;
    return heaviest;
}
