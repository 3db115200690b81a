/* The lab and the daemon in Prometheus's text format. */
#pragma once

#include "daemon/http/service.h"
#include "daemon/lab/core/lab.h"

/* On any thread. census is from lab_take_census. */
void metrics_write_lab(struct buffer *out, const json_t *census, struct lab_counters counters,
                       const char *data_folder);
/* On the server's thread. */
void metrics_write_daemon(struct buffer *out, const struct service *service);
