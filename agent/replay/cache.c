#include "agent/replay/cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>

#include "proto/clock.h"
#include "proto/file.h"
#include "proto/text.h"
#include "proto/trace_file.h"

enum { KEPT_UNUSED_S = 30 * 24 * 3600, STALLED_S = 60 };
static const uint64_t retry_ns = 2 * NS_PER_S;

struct download {
    int file;
    struct control *control;
    struct http_exchange *exchange;
    bool failed;
    struct error error;
};

char *trace_cache_path(const char *state, const char *hash)
{
    return text_format("%s/traces/%s", state, hash);
}

/* It counts as used from now. */
static bool is_cached(const char *path, const char *hash)
{
    AUTO_CLOSE int file = open(path, O_RDONLY | O_CLOEXEC);
    struct error ignored;
    return file >= 0 && trace_file_check(file, hash, &ignored) && futimens(file, NULL) == 0;
}

static void drop_unused(const char *folder)
{
    DIR *listing = opendir(folder);
    if (listing == NULL)
        return;
    struct stat status;
    for (const struct dirent *entry; (entry = readdir(listing)) != NULL;)
        if (fstatat(dirfd(listing), entry->d_name, &status, 0) == 0 && S_ISREG(status.st_mode) &&
            status.st_mtime < time(NULL) - KEPT_UNUSED_S)
            unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
}

static size_t take_bytes(char *data, size_t unit, size_t size, void *context)
{
    struct download *download = context;
    long status = 0;
    curl_easy_getinfo(download->exchange->curl, CURLINFO_RESPONSE_CODE, &status);
    if (status == 200)
        download->failed = !file_write_all(download->file, data, size, &download->error);
    else if (download->exchange->reply.size < CURL_MAX_WRITE_SIZE)
        buffer_add(&download->exchange->reply, data, size);
    return download->failed ? 0 : size;
}

static int should_abort(void *context, curl_off_t to_get, curl_off_t got, curl_off_t to_send,
                        curl_off_t sent)
{
    return control_stopping(((struct download *)context)->control);
}

static bool receive(struct download *download, const struct http_target *daemon, const char *hash,
                    struct error *error)
{
    AUTO_EXCHANGE struct http_exchange exchange = {0};
    AUTO_FREE char *route = text_format("/api/v1/agent/traces/%s", hash);
    download->exchange = &exchange;
    http_prepare(&exchange, daemon, &(struct http_request){"GET", route});
    curl_easy_setopt(exchange.curl, CURLOPT_WRITEFUNCTION, take_bytes);
    curl_easy_setopt(exchange.curl, CURLOPT_WRITEDATA, download);
    curl_easy_setopt(exchange.curl, CURLOPT_XFERINFOFUNCTION, should_abort);
    curl_easy_setopt(exchange.curl, CURLOPT_XFERINFODATA, download);
    curl_easy_setopt(exchange.curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(exchange.curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(exchange.curl, CURLOPT_LOW_SPEED_TIME, (long)STALLED_S);
    bool received = http_conclude(&exchange, curl_easy_perform(exchange.curl), error);
    download->exchange = NULL;
    if (download->failed)
        return error_set(error, ERROR_SYSTEM, "%s", download->error.message);
    return received;
}

/* Under a name of its own until it is whole, as another drive's job may be fetching it too. */
static bool download_trace(const char *path, const struct http_target *daemon, const char *hash,
                           struct control *control, struct error *error)
{
    AUTO_FREE char *part = text_format("%s.XXXXXX", path);
    AUTO_CLOSE int file = mkostemp(part, O_CLOEXEC);
    if (file < 0)
        return error_from_errno(error, errno, "cannot make %s", part);
    struct download download = {file, control};
    bool whole =
        receive(&download, daemon, hash, error) && trace_file_check(file, hash, error) &&
        (rename(part, path) == 0 || error_from_errno(error, errno, "cannot make %s", path));
    if (!whole)
        unlink(part);
    return whole;
}

bool trace_cache_fetch(const char *state, const struct http_target *daemon, const char *hash,
                       struct control *control, struct error *error)
{
    AUTO_FREE char *path = trace_cache_path(state, hash);
    if (is_cached(path, hash))
        return true;
    AUTO_FREE char *folder = trace_cache_path(state, "");
    if (!file_make_folder(folder, 0700, error))
        return false;
    drop_unused(folder);
    while (!download_trace(path, daemon, hash, control, error)) {
        if (error->kind != ERROR_UNAVAILABLE && !control_stopping(control))
            return error_prefix(error, "cannot fetch the trace %.12s", hash);
        if (!control_sleep_until(control, clock_boot_ns() + retry_ns))
            break;
    }
    return true;
}
