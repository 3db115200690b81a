/* The REST API as the commands use it. Paths leave out /api/v1. The caller owns the client and each
 * JSON value that it is given. */
#pragma once

#include <sys/types.h>

#include "proto/http_client.h"
#include "proto/json.h"

#define DEFAULT_LISTEN "127.0.0.1:8440"

struct client {
    struct http_target target;
    struct http_exchange exchange;
    char *token;
};

#define AUTO_CLIENT CLEANUP(client_close)

/* Each of the three may be NULL: then it comes from the environment, or has its default. */
bool client_open(struct client *client, const char *url, const char *token_file,
                 const char *ca_file, struct error *error);
/* body may be NULL. An empty answer gives an empty object. */
json_t *client_call(struct client *client, const char *method, const char *path, const json_t *body,
                    struct error *error);
/* Calls /runs/ID followed by the action, and names the run in any refusal. */
json_t *client_call_run(struct client *client, const char *method, int64_t id, const char *action,
                        struct error *error);
/* The items of as many pages as it takes, up to `most`; 0 for all. */
json_t *client_list(struct client *client, const char *path, size_t most, struct error *error);
json_t *client_send(struct client *client, const char *method, const char *path,
                    const struct buffer *content, struct error *error);
/* Sends a file as the body; "-" is standard input. */
json_t *client_upload(struct client *client, const char *method, const char *path, const char *file,
                      struct error *error);
/* Leaves the answer in client->exchange.reply. */
bool client_fetch(struct client *client, const char *path, struct error *error);
/* The file appears whole or not at all. */
bool client_download(struct client *client, const char *path, const char *file, mode_t mode,
                     struct error *error);
void client_close(struct client *client);

/* "COLLECTION/NAME", with the name escaped. */
NEVER_NULL char *client_path(const char *collection, const char *name);
/* Adds a query parameter to a path, unless the value is NULL. */
void client_add_query(struct buffer *path, const char *name, const char *value);
