/* The file systems that the agent can make, and how. */
#pragma once

#include "agent/engine/control.h"
#include "proto/json.h"

struct filesystem_type {
    const char *name;
    const char *options[10]; /* for mkfs: no discard, and nothing left to initialise later */
    const char *uuid_option, *uuid_prefix;
    const char *discard_option; /* for mount: trim as files are deleted */
    const char *magic;
    uint64_t magic_offset_bytes;
};

/* NULL for an unknown name. */
const struct filesystem_type *filesystem_type_find(const char *name);
/* Runs mkfs, which dies with the calling thread or once the control is stopping. */
bool filesystem_make(const struct filesystem_type *type, const char *device, const char *uuid,
                     uint64_t capacity_bytes, struct control *control, json_t *facts,
                     struct error *error);
