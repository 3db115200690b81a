#include "daemon/report/layout/abridged.h"

#include "daemon/report/chart.h"
#include "daemon/report/layout/sweep.h"

static struct section *section_of(const struct report *report, size_t sweep)
{
    return report_find_section(report, report->sweeps[sweep]->lines[0]->section);
}

void abridge_tables(struct report *report)
{
    for (size_t i = 0; i < report->sweep_count; i++) {
        section_of(report, i)->table_count = 0;
        section_of(report, i)->finding_count = 0;
    }
    struct section *participants = report_find_section(report, "participants");
    if (participants->table_count > 1)
        participants->table_count = 1;
}

static bool shows_all_samples(const struct chart *chart)
{
    if (chart->type != CHART_SERIES)
        return false;
    return chart->report->comparison->run_count == 1 ||
           chart->plots[0]->run != chart->plots[chart->plot_count - 1]->run;
}

void abridge_charts(struct report *report)
{
    for (size_t i = 0; i < report->sweep_count; i++) {
        struct section *section = section_of(report, i);
        bool has_course = report->sweeps[i]->kind->layout.views != NULL;
        while (section->chart_count > 0 && !shows_all_samples(section->charts[0])) {
            section->charts++;
            section->chart_count--;
        }
        section->chart_count = has_course && section->chart_count > 0;
    }
}
