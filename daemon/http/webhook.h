/* Posts the lab's notices to one URL, from a thread of its own, and tries again a few times. The
 * caller owns it. */
#pragma once

#include <stdint.h>

#include "daemon/lab/core/lab.h"

struct webhook;

struct webhook_options {
    const char *url;
    const char *token; /* sent as a bearer token, or NULL; both are borrowed */
    uint64_t retry_ns; /* the first wait; each next one is four times as long */
};

struct webhook_counters {
    uint64_t delivered, dropped;
};

bool webhook_check_url(const char *url, struct error *error);
struct webhook *webhook_start(const struct webhook_options *options, struct error *error);
/* Before the lab closes, which keeps what is not delivered yet. Both take NULL. */
void webhook_halt(struct webhook *webhook);
void webhook_free(struct webhook *webhook);
/* The lab's on_notice: the listener is the webhook. From any thread; it does not block. */
void webhook_post(void *listener, struct lab *lab, const json_t *notice);
struct webhook_counters webhook_count(struct webhook *webhook);
