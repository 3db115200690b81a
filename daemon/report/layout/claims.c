/* Tables that hold a flattering figure against a measured one: makers' claims, and short bursts. */
#include "daemon/report/layout/tables.h"

#include <math.h>

#include "daemon/report/table.h"
#include "proto/text.h"

/* Picks lines. A NULL pattern is for kinds without a load in their point; 0 is any block or depth.
 */
struct line_filter {
    const char *kind, *pattern;
    int64_t read_percent, block_bytes, depth;
};

static bool matches(const struct line *line, const struct line_filter *filter)
{
    const json_t *point = line->point;
    if (!text_equal(line->kind, filter->kind))
        return false;
    return filter->pattern == NULL ||
           (text_equal(json_get_text(point, "pattern"), filter->pattern) &&
            json_get_integer(point, "read_percent") == filter->read_percent &&
            (filter->block_bytes == 0 ||
             json_get_integer(point, "block_bytes") == filter->block_bytes) &&
            (filter->depth == 0 || (json_get_integer(point, "depth") == filter->depth &&
                                    json_get_integer(point, "threads") <= 1)));
}

static int64_t count_pending(const struct line *line)
{
    return json_get_integer(line->point, "depth") * json_get_integer(line->point, "threads");
}

static const struct line *find_deepest(const struct comparison *comparison,
                                       const struct line_filter *filter)
{
    const struct line *found = NULL;
    for (size_t i = 0; i < comparison->line_count; i++)
        if (matches(comparison->lines[i], filter) &&
            (found == NULL || count_pending(comparison->lines[i]) > count_pending(found)))
            found = comparison->lines[i];
    return found;
}

struct counterpart {
    const char *title;
    struct line_filter filter;
    const char *metric;
};

/* Adds the first, a burst, only if one of the others is there to be held against it. */
static void add_counterparts(struct table *table, const struct counterpart *group, size_t count)
{
    size_t before = table->column_count;
    for (size_t i = 0; i < count && group[i].title != NULL; i++) {
        const struct line *line = find_deepest(table->report->comparison, &group[i].filter);
        const struct row *row = line != NULL ? line_find_row(line, group[i].metric) : NULL;
        if (row != NULL)
            table_add_row_of(table, group[i].title, line, row, UNITS_DECIMAL);
        else if (i == 0)
            return;
    }
    if (table->column_count == before + 1)
        table->column_count = before;
}

void tables_add_burst_against_sustained(struct report *report)
{
    static const struct counterpart groups[][3] = {
        {{"Sequential read, burst", {"crystal", "sequential", 100}, "bytes_per_s"},
         {"Sequential read, sustained", {"io", "sequential", 100}, "bytes_per_s"}},
        {{"Sequential write, burst", {"crystal", "sequential", 0}, "bytes_per_s"},
         {"Sequential write, after the cache", {"linear-write"}, "sustained_bytes_per_s"}},
        {{"4 KiB read QD 1, burst", {"crystal", "random", 100, 4 * KIB, 1}, "bytes_per_s"},
         {"4 KiB read QD 1, sustained", {"io", "random", 100, 4 * KIB, 1}, "bytes_per_s"},
         {"4 KiB read QD 1, evicted", {"slc-read"}, "evicted_bytes_per_s"}},
        {{"4 KiB write QD 32, burst", {"crystal", "random", 0, 4 * KIB, 32}, "iops"},
         {"4 KiB write QD 32, steady state", {"degradation"}, "steady_iops"}},
    };
    struct section *section = report_shown_section(report, "crystal");
    if (section == NULL)
        return;
    struct table *table = table_new(report, "burst-against-sustained", "Burst against sustained");
    table->subtitle = "A burst is the best of a few short passes over a freshly written file";
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        add_counterparts(table, groups[i], COUNT_OF(groups[i]));
    table_finish(table, section);
}

struct claim {
    const char *key, *title, *metric;
    enum metric_unit unit;
    struct line_filter filter;
};

/* Each run's best figure for this load, as makers state their best too. */
static void find_best(const struct comparison *comparison, const struct claim *claim, double *best,
                      const struct compared_result *sources[])
{
    struct line_filter burst = claim->filter;
    burst.kind = "crystal";
    for (size_t i = 0; i < comparison->line_count; i++) {
        const struct line *line = comparison->lines[i];
        const struct row *row = line_find_row(line, claim->metric);
        if (row == NULL || (!matches(line, &claim->filter) && !matches(line, &burst)))
            continue;
        for (size_t run = 0; run < comparison->run_count; run++) {
            double value = line->results[run].excluded ? NAN : row->cells[run].value;
            if (!isnan(value) && !(value <= best[run])) {
                best[run] = value;
                sources[run] = &line->results[run];
            }
        }
    }
}

static void add_claim(struct table *table, const struct claim *claim)
{
    const struct comparison *comparison = table->report->comparison;
    struct arena *arena = table->report->arena;
    double claimed[COMPARISON_MAX_RUNS], measured[COMPARISON_MAX_RUNS], share[COMPARISON_MAX_RUNS];
    const struct compared_result *sources[COMPARISON_MAX_RUNS] = {0};
    for (size_t run = 0; run < comparison->run_count; run++) {
        claimed[run] = json_get_number(comparison->runs[run].spec, claim->key);
        measured[run] = NAN;
    }
    if (table_add_values(table, arena_format(arena, "%s, claimed", claim->title), claimed,
                         claim->unit, UNITS_DECIMAL) == NULL)
        return;
    find_best(comparison, claim, measured, sources);
    for (size_t run = 0; run < comparison->run_count; run++)
        share[run] = claimed[run] > 0 ? 100 * measured[run] / claimed[run] : NAN;
    struct table_column *column =
        table_add_values(table, arena_format(arena, "%s, measured", claim->title), measured,
                         claim->unit, UNITS_DECIMAL);
    for (size_t run = 0; column != NULL && run < comparison->run_count; run++)
        if (sources[run] != NULL)
            table_note_result(table, column, run, sources[run]);
    table_add_values(table, arena_format(arena, "%s, of the claim", claim->title), share,
                     METRIC_PERCENT, UNITS_DECIMAL);
}

static void add_claims_table(struct report *report, struct section *section)
{
    static const struct claim claims[] = {
        {"claimed_read_bytes_per_s",
         "Sequential read",
         "bytes_per_s",
         METRIC_BYTES_PER_S,
         {"io", "sequential", 100}},
        {"claimed_write_bytes_per_s",
         "Sequential write",
         "bytes_per_s",
         METRIC_BYTES_PER_S,
         {"io", "sequential", 0}},
        {"claimed_read_iops", "Random read", "iops", METRIC_IOPS, {"io", "random", 100, 4 * KIB}},
        {"claimed_write_iops", "Random write", "iops", METRIC_IOPS, {"io", "random", 0, 4 * KIB}},
    };
    struct table *table = table_new(report, "claims", "Claimed against measured");
    table->subtitle =
        "Measured is the run's best figure at any depth, in the makers' decimal units";
    for (size_t i = 0; i < COUNT_OF(claims); i++)
        add_claim(table, &claims[i]);
    table_finish(table, section);
}

static void add_part_column(struct table *table, const char *title, const char *claimed_key,
                            const char *found_key)
{
    struct table_column *column = table_add_column(table, title);
    for (size_t run = 0; run < table->row_count; run++) {
        const char *claimed = json_get_text(table->rows[run].run->spec, claimed_key);
        const char *found = json_get_text(table->rows[run].run->spec, found_key);
        if (claimed != NULL && found != NULL && !text_equal(claimed, found))
            found = arena_format(table->report->arena, "%s (claimed: %s)", found, claimed);
        else if (claimed != NULL && found == NULL && found_key != NULL)
            found = arena_format(table->report->arena, "%s (claimed)", claimed);
        table_set_text(column, run, found != NULL ? found : claimed);
    }
}

static void add_spec_figures(struct table *table, const char *title, const char *key,
                             struct scale scale)
{
    double values[COMPARISON_MAX_RUNS];
    for (size_t run = 0; run < table->row_count; run++)
        values[run] = json_get_number(table->rows[run].run->spec, key);
    table_add_scaled(table, title, values, scale);
}

/* Prices in different currencies never share a column. */
static void add_prices(struct table *table, const char *currency)
{
    double prices[COMPARISON_MAX_RUNS], per_gigabyte[COMPARISON_MAX_RUNS];
    for (size_t run = 0; run < table->row_count; run++) {
        const struct compared_run *owner = table->rows[run].run;
        double gigabytes = json_get_number(owner->document, "capacity_bytes") / 1e9;
        bool same = text_equal(json_get_text_or_empty(owner->spec, "currency"), currency);
        prices[run] = same ? json_get_number(owner->spec, "price") : NAN;
        per_gigabyte[run] = gigabytes > 0 ? prices[run] / gigabytes : NAN;
    }
    table_add_scaled(table, "Price", prices, (struct scale){currency, 1, 2});
    table_add_scaled(table, "Price per GB", per_gigabyte, (struct scale){currency, 1, 3});
}

void tables_add_specs(struct report *report)
{
    struct section *section = report_shown_section(report, "specs");
    if (section == NULL)
        return;
    struct table *table = table_new(report, "specs", "Spec sheets");
    add_part_column(table, "Part number", "part_number", NULL);
    add_part_column(table, "Form factor", "form_factor", NULL);
    add_part_column(table, "Controller", "claimed_controller", "found_controller");
    add_part_column(table, "NAND", "claimed_nand", "found_nand");
    add_spec_figures(table, "Endurance", "tbw_bytes", (struct scale){"TB", 1e12, 0});
    add_spec_figures(table, "Warranty", "warranty_years", (struct scale){"years", 1, 1});
    json_auto_t *currencies = json_object();
    for (size_t run = 0; run < table->row_count; run++) {
        const char *currency = json_get_text_or_empty(table->rows[run].run->spec, "currency");
        if (json_object_get(currencies, currency) == NULL)
            add_prices(table, currency);
        json_object_set_new(currencies, currency, json_true());
    }
    add_part_column(table, "Priced on", "price_date", NULL);
    table_finish(table, section);
    add_claims_table(report, section);
}
