/* A fio job file as a suite: the jobs between two stonewalls are the streams of one workload. */
#pragma once

#include "daemon/fio/yaml.h"
#include "proto/json.h"

/* method has the text of each key to give the suite's. notes gets a sentence for all that was
 * dropped or is done otherwise; the YAML begins with them too. The YAML has yet to be checked. */
bool fio_suite_make(const char *job_file, const json_t *method, struct suite_yaml *yaml,
                    json_t *notes, struct error *error);
