/* Writes a report, or a part of it, in each format. Whatever users or drives wrote stays text: no
 * formulas, markup or broken tables. Each function appends to the buffer. */
#pragma once

#include "daemon/report/chart.h"
#include "daemon/report/export/spill.h"
#include "daemon/report/table.h"

#define PICTURES_FOLDER "pictures"

/* These need the report's tables. */
void export_json(const struct report *report, struct buffer *out);
void export_table_json(const struct table *table, struct buffer *out);
void export_markdown(const struct report *report, struct buffer *out);
void export_table_markdown(const struct table *table, struct buffer *out);
void export_table_csv(const struct table *table, struct buffer *out);
void export_table_html(const struct table *table, struct buffer *out);
bool export_table_xlsx(const struct table *table, struct buffer *out, struct error *error);

/* These need its charts. The first writes {items, next}. */
void export_charts_json(const struct report *report, struct buffer *out);
void export_chart_json(const struct chart *chart, struct buffer *out);

/* These need both. */
void export_html(const struct report *report, struct buffer *out, struct spill *spill);
bool export_xlsx(const struct report *report, struct buffer *out, struct error *error);
/* Markdown that also shows each chart, from PICTURES_FOLDER/ID.png. */
void export_illustrated_markdown(const struct report *report, struct buffer *out);
/* That as review.md, with the pictures and the tables, written to a file. */
bool export_zip(const struct report *report, int descriptor, struct error *error);

/* A line for each cell of the comparison. It needs neither. */
void export_csv(const struct report *report, struct buffer *out);
