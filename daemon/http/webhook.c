#include "daemon/http/webhook.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/queue.h>

#include "proto/clock.h"
#include "proto/http_client.h"
#include "proto/log.h"
#include "proto/text.h"
#include "proto/units.h"

enum { MAX_ATTEMPTS = 5, MAX_WAITING = 10000, TIMEOUT_S = 10 };

struct delivery {
    TAILQ_ENTRY(delivery) link;
    struct buffer body;
    struct lab *lab;
    char id[32], event[32];
    unsigned attempts;
    uint64_t due_ns;
};

struct webhook {
    struct webhook_options options;
    pthread_t thread;
    atomic_bool stopping;
    pthread_mutex_t lock; /* for all below */
    pthread_cond_t changed;
    TAILQ_HEAD(, delivery) waiting;
    size_t waiting_count;
    struct webhook_counters counters;
};

bool webhook_check_url(const char *url, struct error *error)
{
    CURLU *parsed = curl_url();
    bool valid = (text_starts_with(url, "http://") || text_starts_with(url, "https://")) &&
                 curl_url_set(parsed, CURLUPART_URL, url, 0) == CURLUE_OK;
    curl_url_cleanup(parsed);
    if (valid)
        return true;
    return error_set(error, ERROR_INVALID, "it must be an http:// or https:// URL");
}

static char *tell_notice(const json_t *notice)
{
    const json_t *run = json_object_get(notice, "run");
    double free_bytes = json_get_number(notice, "free_bytes");
    if (free_bytes >= 0)
        return text_format("The disk of the lab's data folder has %s left.",
                           units_format_size(free_bytes, UNITS_BINARY).text);
    if (run == NULL)
        return text_format("The bench %s is not answering.",
                           json_get_text_or_empty(notice, "bench"));
    if (text_equal(json_get_text(notice, "event"), "run-held"))
        return text_format("Run %" PRId64 " (%s on %s) keeps failing, and was put on hold.",
                           json_get_integer(run, "id"), json_get_text_or_empty(run, "suite"),
                           json_get_text_or_empty(run, "label"));
    const char *cause = json_get_text(run, "error");
    return text_format("Run %" PRId64 " (%s on %s) %s%s", json_get_integer(run, "id"),
                       json_get_text_or_empty(run, "suite"), json_get_text_or_empty(run, "label"),
                       cause != NULL ? "failed: " : "is done.", cause != NULL ? cause : "");
}

static struct delivery *delivery_new(struct lab *lab, const json_t *notice)
{
    AUTO_FREE char *sentence = tell_notice(notice);
    json_auto_t *message = json_deep_copy(notice);
    json_set_text(message, "text", sentence);
    struct delivery *delivery = memory_new(1, sizeof *delivery);
    delivery->lab = lab;
    text_copy(delivery->id, sizeof delivery->id, json_get_text_or_empty(notice, "id"));
    json_write(&delivery->body, message);
    text_copy(delivery->event, sizeof delivery->event, json_get_text_or_empty(notice, "event"));
    return delivery;
}

static void delivery_free(struct delivery *delivery)
{
    buffer_free(&delivery->body);
    free(delivery);
}

void webhook_post(void *listener, struct lab *lab, const json_t *notice)
{
    struct webhook *webhook = listener;
    struct delivery *delivery = delivery_new(lab, notice);
    pthread_mutex_lock(&webhook->lock);
    bool has_room = webhook->waiting_count < MAX_WAITING;
    if (has_room) {
        TAILQ_INSERT_TAIL(&webhook->waiting, delivery, link);
        webhook->waiting_count++;
        pthread_cond_signal(&webhook->changed);
    } else {
        webhook->counters.dropped++;
    }
    pthread_mutex_unlock(&webhook->lock);
    if (!has_room) {
        log_warning("webhook: dropped %s, as %d notices are waiting", delivery->event, MAX_WAITING);
        lab_settle_notice(lab, delivery->id);
        delivery_free(delivery);
    }
}

static int abort_if_stopping(void *context, curl_off_t to_get, curl_off_t got, curl_off_t to_send,
                             curl_off_t sent)
{
    return atomic_load(&((struct webhook *)context)->stopping);
}

static size_t ignore_reply(char *data, size_t item_bytes, size_t count, void *context)
{
    return item_bytes * count;
}

enum fate { DELIVERED, TRY_AGAIN, GIVEN_UP };

/* The log leaves the URL out, since many hold a secret. */
static enum fate attempt(struct webhook *webhook, struct delivery *delivery)
{
    AUTO_EXCHANGE struct http_exchange exchange = {0};
    struct http_target target = {.url = "", .token = webhook->options.token};
    struct http_request request = {.method = "POST",
                                   .path = webhook->options.url,
                                   .body = delivery->body.data,
                                   .body_size = delivery->body.size,
                                   .timeout_s = TIMEOUT_S};
    http_prepare(&exchange, &target, &request);
    curl_easy_setopt(exchange.curl, CURLOPT_WRITEFUNCTION, ignore_reply);
    curl_easy_setopt(exchange.curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(exchange.curl, CURLOPT_XFERINFOFUNCTION, abort_if_stopping);
    curl_easy_setopt(exchange.curl, CURLOPT_XFERINFODATA, webhook);
    CURLcode code = curl_easy_perform(exchange.curl);
    struct error error;
    if (http_conclude(&exchange, code, &error))
        return DELIVERED;
    if (atomic_load(&webhook->stopping))
        return TRY_AGAIN;
    long status = exchange.status;
    bool may_pass = status == 0 || status == 408 || status == 429 || status >= 500;
    bool again = may_pass && ++delivery->attempts < MAX_ATTEMPTS;
    log_warning("webhook: %s was not delivered: %s; %s", delivery->event,
                code != CURLE_OK ? curl_easy_strerror(code) : error.message,
                again ? "it will be tried again" : "given up");
    return again ? TRY_AGAIN : GIVEN_UP;
}

/* With the lock held. NULL when it is time to stop. */
static struct delivery *await_due(struct webhook *webhook)
{
    while (!atomic_load(&webhook->stopping)) {
        uint64_t now_ns = clock_boot_ns();
        uint64_t wait_ns = NS_PER_HOUR;
        struct delivery *delivery = NULL;
        TAILQ_FOREACH(delivery, &webhook->waiting, link)
        {
            if (delivery->due_ns <= now_ns)
                return delivery;
            if (delivery->due_ns - now_ns < wait_ns)
                wait_ns = delivery->due_ns - now_ns;
        }
        struct timespec until;
        clock_gettime(CLOCK_MONOTONIC, &until);
        wait_ns += (uint64_t)until.tv_nsec;
        until.tv_sec += (time_t)(wait_ns / NS_PER_S);
        until.tv_nsec = (long)(wait_ns % NS_PER_S);
        pthread_cond_clockwait(&webhook->changed, &webhook->lock, CLOCK_MONOTONIC, &until);
    }
    return NULL;
}

static void *deliver_all(void *context)
{
    struct webhook *webhook = context;
    pthread_mutex_lock(&webhook->lock);
    for (struct delivery *delivery; (delivery = await_due(webhook)) != NULL;) {
        pthread_mutex_unlock(&webhook->lock);
        enum fate fate = attempt(webhook, delivery);
        pthread_mutex_lock(&webhook->lock);
        if (fate == TRY_AGAIN && atomic_load(&webhook->stopping))
            break;
        if (fate == TRY_AGAIN) {
            delivery->due_ns =
                clock_boot_ns() + (webhook->options.retry_ns << 2 * (delivery->attempts - 1));
            continue;
        }
        ++*(fate == DELIVERED ? &webhook->counters.delivered : &webhook->counters.dropped);
        TAILQ_REMOVE(&webhook->waiting, delivery, link);
        webhook->waiting_count--;
        lab_settle_notice(delivery->lab, delivery->id);
        delivery_free(delivery);
    }
    pthread_mutex_unlock(&webhook->lock);
    return NULL;
}

struct webhook *webhook_start(const struct webhook_options *options, struct error *error)
{
    AUTO_FREE struct webhook *webhook = memory_new(1, sizeof *webhook);
    webhook->options = *options;
    pthread_mutex_init(&webhook->lock, NULL);
    pthread_cond_init(&webhook->changed, NULL);
    TAILQ_INIT(&webhook->waiting);
    int fault = pthread_create(&webhook->thread, NULL, deliver_all, webhook);
    if (fault == 0)
        return TAKE(webhook);
    error_from_errno(error, fault, "cannot start the webhook's thread");
    return NULL;
}

void webhook_halt(struct webhook *webhook)
{
    if (webhook == NULL || atomic_load(&webhook->stopping))
        return;
    pthread_mutex_lock(&webhook->lock);
    atomic_store(&webhook->stopping, true);
    pthread_cond_signal(&webhook->changed);
    pthread_mutex_unlock(&webhook->lock);
    pthread_join(webhook->thread, NULL);
}

void webhook_free(struct webhook *webhook)
{
    if (webhook == NULL)
        return;
    if (webhook->waiting_count > 0)
        log_info("webhook: %zu notices are kept for the next start", webhook->waiting_count);
    for (struct delivery *next = TAILQ_FIRST(&webhook->waiting); next != NULL;) {
        struct delivery *delivery = next;
        next = TAILQ_NEXT(delivery, link);
        delivery_free(delivery);
    }
    pthread_cond_destroy(&webhook->changed);
    pthread_mutex_destroy(&webhook->lock);
    free(webhook);
}

struct webhook_counters webhook_count(struct webhook *webhook)
{
    pthread_mutex_lock(&webhook->lock);
    struct webhook_counters counters = webhook->counters;
    pthread_mutex_unlock(&webhook->lock);
    return counters;
}
