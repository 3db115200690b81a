/* What an analysis made of a record. Its arena owns all that is added to it. */
#pragma once

#include "daemon/method/metric.h"
#include "daemon/method/results/remarks.h"

struct kind;

/* The code of the flag. Charts show the temperature of a result that has it. */
#define FLAG_THROTTLED "throttled"

struct metric_value {
    const struct metric_spec *metric;
    double value;       /* NaN if it is absent */
    const char *reason; /* why it is absent, or why it must not be ranked; may be NULL */
};

struct verdict_value {
    const struct verdict_spec *verdict;
    const struct verdict_word *word; /* NULL if it is absent */
};

/* A stretch of a step, which is named. */
struct step_phase {
    const char *name, *title, *step;
    int64_t from_ms, to_ms, from_bytes, to_bytes;
    double bytes_per_s, iops;
};

/* A moment of a step; the API calls it an event. */
struct moment {
    const char *name, *title, *step;
    int64_t t_ms, bytes;
};

struct outcome {
    struct arena *arena;
    const struct kind *kind;
    int version;         /* of the analysis; 0 if there was none */
    const char *failure; /* why the record cannot give this result, or NULL */
    int64_t pause_ns;    /* the shortest that the drive really had; -1 if there was none */
    /* The kind's own in their order, then any that another release or program stored. */
    struct metric_value *values;
    size_t value_count;
    struct verdict_value *verdicts;
    size_t verdict_count;
    const char *finding; /* a template of finding.h's, or NULL */
    struct remarks flags;
    struct step_phase *phases;
    size_t phase_count;
    struct moment *moments;
    size_t moment_count;
    json_t *details; /* what else the API shows, such as lists; may be NULL */
};

/* With every metric and verdict of the kind absent. */
struct outcome outcome_new(struct arena *arena, const struct kind *kind);

/* Metrics are matched by name, so that kinds may title one differently. NULL if it has no such. */
struct metric_value *outcome_find(const struct outcome *outcome, const char *name);
struct verdict_value *outcome_find_verdict(const struct outcome *outcome, const char *name);
/* NaN if it is absent. */
double outcome_value(const struct outcome *outcome, const struct metric_spec *metric);
/* NULL if it is absent. */
const struct verdict_word *outcome_word(const struct outcome *outcome,
                                        const struct verdict_spec *verdict);
/* Why the value is absent or not ranked. NULL if it is ranked, or nobody has said why. */
const char *metric_value_reason(const struct metric_value *value);

/* The kind must declare the metric. What is no finite number leaves it absent. */
void outcome_metric(struct outcome *outcome, const struct metric_spec *metric, double value);
/* Says why a metric is absent, or why its value must not be ranked. The text is not copied. */
void outcome_explain(struct outcome *outcome, const struct metric_spec *metric, const char *reason);
void outcome_verdict(struct outcome *outcome, const struct verdict_spec *verdict,
                     const struct verdict_word *word);
/* Takes the value over. A number that reports show is a metric with `detail` instead. */
void outcome_detail(struct outcome *outcome, const char *name, json_t *value);
/* Adds to the end of the finding. It takes the say_ values of finding.h. */
void outcome_say(struct outcome *outcome, const char *format, ...) PRINTF_LIKE(2);

/* As db_save_outcome takes it. The caller owns it. */
json_t *outcome_to_json(const struct outcome *outcome);
