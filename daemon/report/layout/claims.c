/* The tables of spec sheets, and of the makers' claims against what was measured. */
#include "daemon/report/layout/claims.h"

#include <math.h>

#include "daemon/method/load_metrics.h"
#include "daemon/report/table.h"
#include "proto/text.h"

const struct claim claims[] = {
    {"claimed_read_bytes_per_s", "Sequential read", &metric_bytes_per_s, {PATTERN_SEQUENTIAL, 100}},
    {"claimed_write_bytes_per_s", "Sequential write", &metric_bytes_per_s, {PATTERN_SEQUENTIAL, 0}},
    {"claimed_read_iops", "Random read", &metric_iops, {PATTERN_RANDOM, 100, 4 * KIB}},
    {"claimed_write_iops", "Random write", &metric_iops, {PATTERN_RANDOM, 0, 4 * KIB}},
    {0},
};

static bool tests_claim(const struct line *line, const struct claim *claim)
{
    const struct access *own = &line->point->access, *claimed = &claim->access;
    if (!line->kind->layout.tests_claims || !line->point->has_access)
        return false;
    return own->pattern == claimed->pattern && own->read_percent == claimed->read_percent &&
           (claimed->block_bytes == 0 || own->block_bytes == claimed->block_bytes);
}

struct claim_test claim_test_run(const struct comparison *comparison, const struct claim *claim,
                                 size_t run)
{
    struct claim_test test = {json_get_number(comparison->runs[run].spec, claim->key), NAN};
    for (size_t i = 0; i < comparison->line_count; i++) {
        const struct line *line = comparison->lines[i];
        if (!tests_claim(line, claim) || line->results[run].excluded)
            continue;
        const struct row *row = line_find_row(line, claim->metric->name);
        double value = row != NULL ? row->cells[run].value : NAN;
        if (!isnan(value) && !(value <= test.measured)) {
            test.measured = value;
            test.source = &line->results[run];
        }
    }
    return test;
}

static void add_claim(struct table *table, const struct claim *claim)
{
    const struct comparison *comparison = table->report->comparison;
    struct arena *arena = table->report->arena;
    double claimed[COMPARISON_MAX_RUNS], measured[COMPARISON_MAX_RUNS], share[COMPARISON_MAX_RUNS];
    const struct compared_result *sources[COMPARISON_MAX_RUNS] = {0};
    for (size_t run = 0; run < comparison->run_count; run++) {
        struct claim_test test = claim_test_run(comparison, claim, run);
        claimed[run] = test.claimed;
        measured[run] = test.measured;
        share[run] = 100 * test.measured / test.claimed;
        sources[run] = test.source;
    }
    if (table_add_values(table, arena_format(arena, "%s, claimed", claim->title), claimed,
                         claim->metric->unit, UNITS_DECIMAL) == NULL)
        return;
    struct table_column *column =
        table_add_values(table, arena_format(arena, "%s, measured", claim->title), measured,
                         claim->metric->unit, UNITS_DECIMAL);
    for (size_t run = 0; column != NULL && run < comparison->run_count; run++)
        if (sources[run] != NULL)
            table_note_result(table, column, run, sources[run]);
    table_add_values(table, arena_format(arena, "%s, of the claim", claim->title), share,
                     METRIC_PERCENT, UNITS_DECIMAL);
}

static void add_claims_table(struct report *report, struct section *section)
{
    struct table *table = table_new(report, "claims", "Claimed against measured");
    table->subtitle =
        "Measured is the run's best figure at any depth, in the makers' decimal units";
    for (const struct claim *claim = claims; claim->key != NULL; claim++)
        add_claim(table, claim);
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

/* In the order in which the drives first name them. */
static void add_extra_columns(struct table *table)
{
    json_auto_t *names = json_object();
    for (size_t run = 0; run < table->row_count; run++)
        json_object_update_missing(names, json_object_get(table->rows[run].run->spec, "extra"));
    const char *name;
    const json_t *unused;
    json_object_foreach (names, name, unused) {
        struct table_column *column =
            table_add_column(table, arena_copy(table->report->arena, name));
        for (size_t run = 0; run < table->row_count; run++) {
            const json_t *extra = json_object_get(table->rows[run].run->spec, "extra");
            table_set_text(column, run, json_get_text(extra, name));
        }
    }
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
    add_extra_columns(table);
    table_finish(table, section);
    add_claims_table(report, section);
}
