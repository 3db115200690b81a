/* Members that json.c adds to a comparison and to a section. Each begins with its comma. */
#pragma once

#include "daemon/report/report.h"

void json_put_scores(struct buffer *out, const struct report *report);
void json_put_conclusions(struct buffer *out, const struct section *section);
