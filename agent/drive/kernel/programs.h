/* The system's tools that the agent leans on. */
#pragma once

#include "agent/drive/kernel/sysfs.h"
#include "proto/buffer.h"

/* On PATH or in an sbin folder; "" if it is not installed. */
struct path program_find(const char *name);
/* Runs words[0], a path, and collects what it prints. Its exit status is not judged. */
bool program_capture(const char *const words[], uint64_t timeout_ns, struct buffer *out,
                     struct error *error);
