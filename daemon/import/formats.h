/* One reader for each format; for this folder alone. Text is UTF-8 with \n line ends. */
#pragma once

#include "daemon/import/archive.h"
#include "daemon/import/build.h"
#include "daemon/import/grid.h"

bool fio_json_fits(const char *text);
bool fio_json_read(const char *text, const struct import_options *options, struct import *import,
                   struct error *error);
bool fio_text_fits(const char *text);
bool fio_text_read(const char *text, const struct import_options *options, struct import *import,
                   struct error *error);
/* The first asks for a row that begins its line, the second for one anywhere. */
bool crystal_text_fits(const char *text);
bool crystal_paste_fits(const char *text);
bool crystal_text_read(const char *text, const struct import_options *options,
                       struct import *import, struct error *error);

bool iometer_fits(const struct grid *grid);
bool iometer_read(const struct grid *grid, const struct import_options *options,
                  struct import *import, struct error *error);
bool outside_results_fit(const struct grid *grid);
bool outside_results_read(const struct grid *grid, const struct import_options *options,
                          struct import *import, struct error *error);
bool spec_table_fits(const struct grid *grid);
bool spec_table_read(const struct grid *grid, const struct import_options *options,
                     struct import *import, struct error *error);
bool series_table_fits(const struct grid *grid);
bool series_table_read(const struct grid *grid, const struct import_options *options,
                       struct import *import, struct error *error);

bool fio_log_fits(const struct grid *grid);
bool fio_log_read(const struct grid *grid, const struct import_options *options,
                  struct import *import, struct error *error);
/* The logs of one run's jobs, added up. */
bool fio_logs_read(const struct unpacked *files, const struct import_options *options,
                   struct import *import, struct error *error);
