/* A finding is kept as a template: text with values in braces, which are put into words only when
 * it is read. So it follows the reader's units and the operator's corrections.
 *
 *     outcome_say(outcome, "Writes %s of %s.", say_metric(&slc_bytes).text, say_size(all).text);
 *
 * keeps "Writes {slc_bytes} of {B=500107862016}." Other text in braces stays as it is. */
#pragma once

#include "daemon/method/results/outcome.h"
#include "proto/units.h"

/* Each gives a place in a template, and each is read with its unit. */
struct figure say_metric(const struct metric_spec *metric);
/* Seconds and percentages as whole numbers, and the rest to three digits. */
struct figure say_roughly(const struct metric_spec *metric);
struct figure say_amount(enum metric_unit unit, double value);
struct figure say_size(double bytes);
struct figure say_speed(double bytes_per_s);
struct figure say_seconds(double seconds);
/* To three digits. */
struct figure say_iops(double iops);

/* The outcome may be NULL for a template without metrics. */
NEVER_NULL const char *finding_render(struct arena *arena, const char *template,
                                      const struct outcome *outcome, enum unit_system units);
bool finding_shows(const char *template, const struct metric_spec *metric);
/* Whether it has any value in braces. Earlier releases stored plain text. */
bool finding_is_template(const char *text);
/* "5.1 GiB", "89,100 IOPS", "75 °C". */
struct figure finding_format(double value, enum metric_unit unit, enum unit_system units);

/* These two take the say_ values too, and put them into words at once. */
void outcome_flag(struct outcome *outcome, const char *code, const char *format, ...)
    PRINTF_LIKE(3);
/* The first reason stays. */
void outcome_fail(struct outcome *outcome, const char *format, ...) PRINTF_LIKE(2);
