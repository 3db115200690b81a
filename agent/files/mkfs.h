/* The file systems that the agent can make, and how. */
#pragma once

#include "agent/engine/control.h"
#include "proto/json.h"

struct magic {
    const char *bytes; /* or NULL */
    uint64_t offset_bytes;
};

struct filesystem_type {
    const char *name, *driver;
    const char *options[10]; /* for mkfs: no discard, and nothing left to initialise later */
    const char *uuid_option;
    const char *uuid_prefix;       /* or NULL */
    int uuid_bytes;                /* how many of its characters fit; 0 for all */
    const char *discard_option;    /* for mount: trim as files are deleted */
    const char *no_discard_option; /* NULL if it has none, and does not by itself */
    struct magic magics[2];        /* in one page */
};

/* NULL for an unknown name. */
const struct filesystem_type *filesystem_type_find(const char *name);
/* Runs mkfs, which dies with the calling thread or once the control is stopping. */
bool filesystem_make(const struct filesystem_type *type, const char *device, const char *uuid,
                     uint64_t capacity_bytes, struct control *control, json_t *facts,
                     struct error *error);
