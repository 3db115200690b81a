#include "daemon/cli/client.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "proto/file.h"
#include "proto/text.h"
#include "proto/units.h"

#define API_PREFIX "/api/v1"
#define DEFAULT_URL "http://" DEFAULT_LISTEN
#define SERVICE_TOKEN_FILE "/var/lib/ssdlab/operator.token"

enum { SILENCE_LIMIT_S = 600 };
static const size_t upload_limit_bytes = 4 * GIB;

static const char *or_environment(const char *value, const char *variable)
{
    const char *fallback = getenv(variable);
    return value != NULL ? value : fallback != NULL && fallback[0] != '\0' ? fallback : NULL;
}

static char *read_default_token(const char *url, struct error *error)
{
    const char *config = or_environment(NULL, "XDG_CONFIG_HOME");
    const char *home = or_environment(NULL, "HOME");
    AUTO_FREE char *own = config != NULL
                              ? text_format("%s/ssdlab/token", config)
                              : text_format("%s/.config/ssdlab/token", home != NULL ? home : "");
    if (access(own, F_OK) == 0)
        return http_read_token(own, error);
    /* This machine's token is not for another lab's eyes. */
    if (text_equal(url, DEFAULT_URL) && access(SERVICE_TOKEN_FILE, R_OK) == 0)
        return http_read_token(SERVICE_TOKEN_FILE, error);
    error_set(error, ERROR_INVALID,
              "no token: give --token-file FILE, set SSDLAB_TOKEN_FILE, or copy one to %s. The "
              "first ones are in the daemon's data folder, such as operator.token",
              own);
    return NULL;
}

bool client_open(struct client *client, const char *url, const char *token_file,
                 const char *ca_file, struct error *error)
{
    url = or_environment(url, "SSDLAB_DAEMON");
    token_file = or_environment(token_file, "SSDLAB_TOKEN_FILE");
    *client = (struct client){.target = {.url = url != NULL ? url : DEFAULT_URL,
                                         .ca_file = or_environment(ca_file, "SSDLAB_CA_FILE")}};
    client->token = token_file != NULL ? http_read_token(token_file, error)
                                       : read_default_token(client->target.url, error);
    client->target.token = client->token;
    return client->token != NULL;
}

static void prepare(struct client *client, struct http_request request)
{
    AUTO_FREE char *path = text_format(API_PREFIX "%s", request.path);
    request.path = path;
    http_prepare(&client->exchange, &client->target, &request);
    curl_easy_setopt(client->exchange.curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(client->exchange.curl, CURLOPT_LOW_SPEED_TIME, (long)SILENCE_LIMIT_S);
}

static bool perform(struct client *client, struct error *error)
{
    struct http_exchange *exchange = &client->exchange;
    if (http_conclude(exchange, curl_easy_perform(exchange->curl), error))
        return true;
    if (exchange->status != 0)
        return false;
    return error_prefix(error, "%s", client->target.url);
}

static json_t *exchange_json(struct client *client, struct http_request request,
                             struct error *error)
{
    prepare(client, request);
    if (!perform(client, error))
        return NULL;
    const struct buffer *reply = &client->exchange.reply;
    json_t *json = reply->size > 0 ? json_parse(reply->data, reply->size, error) : json_object();
    if (json == NULL)
        error_prefix(error, "%s did not answer like an ssdlab daemon", client->target.url);
    return json;
}

json_t *client_call(struct client *client, const char *method, const char *path, const json_t *body,
                    struct error *error)
{
    AUTO_BUFFER struct buffer text = {0};
    if (body != NULL)
        json_write(&text, body);
    struct http_request request = {method, path, .body = text.data, .body_size = text.size};
    return exchange_json(client, request, error);
}

json_t *client_call_run(struct client *client, const char *method, int64_t id, const char *action,
                        struct error *error)
{
    AUTO_FREE char *path = text_format("/runs/%" PRId64 "%s", id, action);
    json_t *answer = client_call(client, method, path, NULL, error);
    if (answer == NULL && client->exchange.status != 0)
        error_prefix(error, "run %" PRId64, id);
    return answer;
}

json_t *client_list(struct client *client, const char *path, size_t most, struct error *error)
{
    json_auto_t *items = json_array();
    json_auto_t *page = NULL;
    while (path != NULL && (most == 0 || json_array_size(items) < most)) {
        json_t *next_page = client_call(client, "GET", path, NULL, error);
        if (next_page == NULL)
            return NULL;
        json_decref(page);
        page = next_page;
        json_array_extend(items, json_object_get(page, "items"));
        const char *next = json_get_text_or_empty(page, "next");
        path = text_starts_with(next, API_PREFIX "/") ? next + strlen(API_PREFIX) : NULL;
    }
    while (most > 0 && json_array_size(items) > most)
        json_array_remove(items, json_array_size(items) - 1);
    return json_incref(items);
}

/* Opening /dev/stdin would fail where it is a socket. */
static bool read_input(struct buffer *out, struct error *error)
{
    while (!feof(stdin) && !ferror(stdin) && out->size <= upload_limit_bytes)
        buffer_commit(out, fread(buffer_reserve(out, MIB), 1, MIB, stdin));
    if (ferror(stdin))
        return error_from_errno(error, errno, "cannot read standard input");
    if (out->size <= upload_limit_bytes)
        return true;
    return error_set(error, ERROR_TOO_LARGE, "standard input is over %s",
                     units_format_size((double)upload_limit_bytes, UNITS_BINARY).text);
}

json_t *client_send(struct client *client, const char *method, const char *path,
                    const struct buffer *content, struct error *error)
{
    struct http_request request = {method, path, "application/octet-stream", buffer_text(content),
                                   content->size};
    return exchange_json(client, request, error);
}

json_t *client_upload(struct client *client, const char *method, const char *path, const char *file,
                      struct error *error)
{
    AUTO_BUFFER struct buffer content = {0};
    if (text_equal(file, "-") ? !read_input(&content, error)
                              : !file_read(file, upload_limit_bytes, &content, error))
        return NULL;
    json_t *answer = client_send(client, method, path, &content, error);
    if (answer == NULL && text_starts_with(error->message, "line "))
        error_prefix(error, "%s", file);
    return answer;
}

bool client_fetch(struct client *client, const char *path, struct error *error)
{
    prepare(client, (struct http_request){"GET", path});
    return perform(client, error);
}

struct download {
    struct http_exchange *exchange;
    int descriptor;
    bool failed;
    struct error error;
};

/* A problem document goes where http_conclude looks for it, and not into the file. */
static size_t store_piece(char *data, size_t item_bytes, size_t count, void *context)
{
    struct download *download = context;
    size_t size = item_bytes * count;
    long status = 0;
    curl_easy_getinfo(download->exchange->curl, CURLINFO_RESPONSE_CODE, &status);
    if (status / 100 != 2)
        buffer_add(&download->exchange->reply, data, size);
    else
        download->failed = !file_write_all(download->descriptor, data, size, &download->error);
    return download->failed ? 0 : size;
}

static bool download_into(struct client *client, const char *path, int descriptor,
                          struct error *error)
{
    struct download download = {.exchange = &client->exchange, .descriptor = descriptor};
    prepare(client, (struct http_request){"GET", path});
    curl_easy_setopt(client->exchange.curl, CURLOPT_WRITEFUNCTION, store_piece);
    curl_easy_setopt(client->exchange.curl, CURLOPT_WRITEDATA, &download);
    bool received = perform(client, error);
    if (download.failed)
        *error = download.error;
    if (!received)
        return false;
    if (fsync(descriptor) == 0)
        return true;
    return error_from_errno(error, errno, "cannot sync");
}

bool client_download(struct client *client, const char *path, const char *file, mode_t mode,
                     struct error *error)
{
    struct stat status;
    if (lstat(file, &status) == 0 && !S_ISREG(status.st_mode))
        return error_set(error, ERROR_INVALID, "%s is not a regular file", file);
    AUTO_FREE char *partial = text_format("%s.%d.part", file, getpid());
    AUTO_CLOSE int descriptor = open(partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor < 0)
        return error_from_errno(error, errno, "cannot write %s", file);
    bool stored =
        download_into(client, path, descriptor, error) &&
        (rename(partial, file) == 0 || error_from_errno(error, errno, "cannot write %s", file));
    if (!stored)
        unlink(partial);
    if (!stored)
        return false;
    return file_sync_parent(file, error);
}

void client_close(struct client *client)
{
    http_exchange_free(&client->exchange);
    free(TAKE(client->token));
}

static void add_escaped(struct buffer *out, const char *text)
{
    char *escaped = curl_easy_escape(NULL, text, 0);
    buffer_add_text(out, escaped != NULL ? escaped : "");
    curl_free(escaped);
}

char *client_path(const char *collection, const char *name)
{
    struct buffer path = {0};
    buffer_format(&path, "%s/", collection);
    add_escaped(&path, name);
    return buffer_take(&path);
}

void client_add_query(struct buffer *path, const char *name, const char *value)
{
    if (value == NULL)
        return;
    buffer_format(path, "%c%s=", strchr(buffer_text(path), '?') != NULL ? '&' : '?', name);
    add_escaped(path, value);
}
