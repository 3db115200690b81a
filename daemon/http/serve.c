#include "daemon/http/serve.h"

#include <inttypes.h>
#include <malloc.h>
#include <signal.h>
#include <sodium.h>
#include <sys/resource.h>

#include "daemon/http/keyring.h"
#include "daemon/http/listener.h"
#include "daemon/http/server.h"
#include "daemon/http/webhook.h"
#include "daemon/lab/admin/backup.h"
#include "proto/clock.h"
#include "proto/file.h"
#include "proto/http_client.h"
#include "proto/log.h"
#include "proto/units.h"

enum { SPARE_DESCRIPTORS = 256, OWN_MAPPING_BYTES = 1 << 20 };

struct settings {
    const char *data, *listen;
    struct lab_policy policy;
    const char *tls_certificate, *tls_key;
    const char *webhook, *webhook_token_file;
    uint64_t webhook_retry_ns;
    uint64_t disk_warning_bytes;
    uint64_t max_connections, idle_timeout_ns;
};

#define AT(member) offsetof(struct settings, member)

static const struct option_spec options[] = {
    {"data", OPTION_TEXT, AT(data), "DIR", "the folder for the store and the first tokens",
     .required = true},
    {"listen", OPTION_TEXT, AT(listen), "HOST:PORT", "where to listen; port 0 takes a free one",
     "127.0.0.1:8440"},
    {"policy-fills", OPTION_COUNT, AT(policy.fills), "N",
     "how often a standard run must fill the drive first", "1", .most = 100},
    {"policy-trim", OPTION_FLAG, AT(policy.trim), NULL,
     "whether a standard run must trim before each test", "true"},
    {"policy-pause", OPTION_DURATION, AT(policy.pause_ns), "TIME",
     "the shortest pause of a standard run", "15m"},
    {"tls-certificate", OPTION_TEXT, AT(tls_certificate), "FILE",
     "serve HTTPS with this PEM certificate, followed by its chain"},
    {"tls-key", OPTION_TEXT, AT(tls_key), "FILE", "the certificate's PEM key"},
    {"webhook", OPTION_TEXT, AT(webhook), "URL",
     "where to post finished and failed runs, lost benches and a disk that runs low"},
    {"webhook-token-file", OPTION_TEXT, AT(webhook_token_file), "FILE",
     "a bearer token to send to the webhook"},
    {"webhook-retry", OPTION_DURATION, AT(webhook_retry_ns), "TIME",
     "the wait before the first of four retries; each next is four times as long", "10s"},
    {"disk-warning", OPTION_SIZE, AT(disk_warning_bytes), "SIZE",
     "warn when the data folder has less room; by default a fifth of its disk, up to 10GiB"},
    {"max-connections", OPTION_COUNT, AT(max_connections), "N",
     "connections at once; an agent keeps two", "8192", .least = 8, .most = 1000000},
    {"idle-timeout", OPTION_DURATION, AT(idle_timeout_ns), "TIME",
     "close a connection that is silent, or without a whole request, for this long", "60s"},
    {NULL},
};

const struct command_spec http_serve_spec = {
    .name = "ssdlab serve",
    .summary = "Run the lab's daemon: the queue, the store, the REST API and the dashboard.",
    .examples = "  ssdlab serve --data lab\n"
                "  ssdlab serve --data lab --listen 0.0.0.0:8440 --tls-certificate lab.pem "
                "--tls-key lab.key\n"
                "  ssdlab serve --config /etc/ssdlab/daemon.yaml\n",
    .options = options,
};

struct daemon {
    struct service service;
    struct buffer certificate, key;
    char *webhook_token;
    uv_loop_t loop;
    uv_signal_t signals[2];
};

static bool check_settings(const struct settings *settings, struct error *error)
{
    if (!listener_check_address(settings->listen, error))
        return error_prefix(error, "--listen");
    if ((settings->tls_certificate == NULL) != (settings->tls_key == NULL))
        return error_set(error, ERROR_INVALID, "--tls-certificate and --tls-key go together");
    if (settings->webhook != NULL && !webhook_check_url(settings->webhook, error))
        return error_prefix(error, "--webhook");
    if (settings->webhook == NULL && settings->webhook_token_file != NULL)
        return error_set(error, ERROR_INVALID, "--webhook-token-file needs --webhook");
    if (settings->webhook_retry_ns > NS_PER_HOUR)
        return error_set(error, ERROR_INVALID, "--webhook-retry may be 1h at most");
    if (settings->idle_timeout_ns < NS_PER_S || settings->idle_timeout_ns > 24 * NS_PER_HOUR)
        return error_set(error, ERROR_INVALID, "--idle-timeout must be from 1s to 24h");
    return true;
}

/* Connections must never use up the descriptors that the store needs. */
static uint64_t make_room_for_connections(uint64_t wanted)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    struct rlimit raised = {limit.rlim_max, limit.rlim_max};
    uint64_t descriptors = setrlimit(RLIMIT_NOFILE, &raised) == 0 ? limit.rlim_max : limit.rlim_cur;
    uint64_t room =
        descriptors > 2 * SPARE_DESCRIPTORS ? descriptors - SPARE_DESCRIPTORS : descriptors / 2;
    if (room >= wanted)
        return wanted;
    log_warning("the limit of %" PRIu64 " open files allows only %" PRIu64 " connections",
                descriptors, room);
    return room;
}

static bool read_tls_files(struct daemon *daemon, const struct settings *settings,
                           struct error *error)
{
    daemon->service.uses_tls = settings->tls_certificate != NULL;
    if (!daemon->service.uses_tls)
        return true;
    if (!file_read(settings->tls_certificate, MIB, &daemon->certificate, error))
        return false;
    return file_read(settings->tls_key, MIB, &daemon->key, error);
}

static bool start_webhook(struct daemon *daemon, const struct settings *settings,
                          struct error *error)
{
    if (settings->webhook == NULL)
        return true;
    if (settings->webhook_token_file != NULL) {
        daemon->webhook_token = http_read_token(settings->webhook_token_file, error);
        if (daemon->webhook_token == NULL)
            return false;
    }
    struct webhook_options webhook = {settings->webhook, daemon->webhook_token,
                                      settings->webhook_retry_ns};
    daemon->service.webhook = webhook_start(&webhook, error);
    return daemon->service.webhook != NULL;
}

struct token_task {
    struct lab_task task;
    struct service *service;
};

static bool load_tokens(struct lab_task *task, struct lab_context *lab, struct error *error)
{
    struct service *service = ((struct token_task *)task)->service;
    if (!lab_adopt_token_files(lab, service->data_folder, error))
        return false;
    json_auto_t *tokens = lab_list_tokens(lab, true, error);
    for (size_t i = 0; i < json_array_size(tokens); i++) {
        const json_t *token = json_array_get(tokens, i);
        keyring_add(service->keyring, token, json_get_text_or_empty(token, "hash"));
    }
    return tokens != NULL;
}

static bool open_lab(struct service *service, const struct settings *settings, struct error *error)
{
    struct lab_options lab = {.data_folder = settings->data,
                              .policy = settings->policy,
                              .disk_warning_bytes = settings->disk_warning_bytes,
                              .on_notice = service->webhook != NULL ? webhook_post : NULL,
                              .listener = service->webhook};
    service->lab = lab_open(&lab, error);
    if (service->lab == NULL)
        return false;
    lab_remove_backup_drafts(settings->data);
    service->keyring = keyring_new();
    struct token_task loading = {.task = {.run = load_tokens, .uses_reserve = true},
                                 .service = service};
    if (lab_write_and_wait(service->lab, &loading.task))
        return true;
    *error = loading.task.error;
    return false;
}

static void on_signal(uv_signal_t *handle, int number)
{
    log_info("stopping on %s", number == SIGTERM ? "SIGTERM" : "SIGINT");
    uv_stop(handle->loop);
}

static bool serve(struct daemon *daemon, const struct settings *settings, struct error *error)
{
    struct service *service = &daemon->service;
    struct listener listener;
    if (!listener_open(&listener, settings->listen, error))
        return false;
    /* Browsers share a host's cookies between its ports. */
    snprintf(service->cookie_name, sizeof service->cookie_name, "ssdlab_%u", listener.port);
    struct server_options wishes = {
        .socket = listener.socket,
        .certificate_pem = service->uses_tls ? buffer_text(&daemon->certificate) : NULL,
        .key_pem = buffer_text(&daemon->key),
        .max_connections = make_room_for_connections(settings->max_connections),
        .idle_timeout_s = settings->idle_timeout_ns / NS_PER_S};
    struct server *server = server_start(&daemon->loop, service, &wishes, error);
    if (server == NULL)
        return false;
    if (!listener.is_loopback && !service->uses_tls)
        log_warning("listening beyond loopback without TLS: tokens cross the network in the clear; "
                    "see --tls-certificate");
    log_info("listening on %s://%s", service->uses_tls ? "https" : "http", listener.authority);
    uv_run(&daemon->loop, UV_RUN_DEFAULT);
    server_stop_work(server);
    webhook_halt(service->webhook);
    lab_close(TAKE(service->lab));
    server_close(server);
    log_info("stopped");
    return true;
}

static bool open_loop(struct daemon *daemon, struct error *error)
{
    int fault = uv_loop_init(&daemon->loop);
    if (fault != 0)
        return error_from_errno(error, -fault, "cannot start the event loop");
    /* A failed write must be an error to answer, not the end of the process. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    for (size_t i = 0; i < COUNT_OF(daemon->signals); i++) {
        uv_signal_init(&daemon->loop, &daemon->signals[i]);
        uv_signal_start(&daemon->signals[i], on_signal, i == 0 ? SIGTERM : SIGINT);
    }
    return true;
}

static void close_daemon(struct daemon *daemon)
{
    webhook_halt(daemon->service.webhook);
    if (daemon->service.lab != NULL)
        lab_close(daemon->service.lab);
    webhook_free(daemon->service.webhook);
    keyring_free(daemon->service.keyring);
    free(daemon->webhook_token);
    buffer_free(&daemon->certificate);
    buffer_free(&daemon->key);
    for (size_t i = 0; i < COUNT_OF(daemon->signals); i++)
        uv_close((uv_handle_t *)&daemon->signals[i], NULL);
    uv_run(&daemon->loop, UV_RUN_NOWAIT);
    uv_loop_close(&daemon->loop);
}

static bool run_daemon(const struct settings *settings, struct error *error)
{
    struct daemon daemon = {
        .service = {.data_folder = settings->data, .started_ms = clock_wall_ms()}};
    if (sodium_init() < 0 || curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        return error_set(error, ERROR_SYSTEM, "cannot set up libsodium and libcurl");
    /* Left to adapt this, the allocator would soon keep large buffers after they are freed. */
    mallopt(M_MMAP_THRESHOLD, OWN_MAPPING_BYTES);
    if (!open_loop(&daemon, error))
        return false;
    bool served = read_tls_files(&daemon, settings, error) &&
                  start_webhook(&daemon, settings, error) &&
                  open_lab(&daemon.service, settings, error) && serve(&daemon, settings, error);
    close_daemon(&daemon);
    curl_global_cleanup();
    return served;
}

int http_serve_command(int count, char *const words[])
{
    struct settings settings = {0};
    AUTO_COMMAND_LINE struct command_line line = {0};
    struct error error = {0};
    bool understood = options_parse(&http_serve_spec, count, words, &settings, &line, &error) &&
                      (line.wants_help || check_settings(&settings, &error));
    if (understood && line.wants_help)
        options_print_help(&http_serve_spec, stdout);
    if (understood && (line.wants_help || run_daemon(&settings, &error)))
        return 0;
    fprintf(stderr, "%s: %s\n", http_serve_spec.name, error.message);
    return understood ? 1 : 2;
}
