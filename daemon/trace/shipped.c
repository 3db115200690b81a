/* The shipped traces are built in as they were recorded, and converted when first asked for. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

#include "daemon/trace/trace.h"
#include "proto/embedded.h"
#include "proto/file.h"
#include "proto/log.h"
#include "proto/text.h"

extern const struct embedded_file shipped_trace_files[];

static pthread_once_t once = PTHREAD_ONCE_INIT;
static json_t *descriptions; /* by name */
static json_t *descriptors;  /* by hash */

static bool load_trace(const struct embedded_file *file, const char *name, struct error *error)
{
    AUTO_CLOSE int input = memfd_create(name, MFD_CLOEXEC);
    AUTO_CLOSE int output = memfd_create(name, MFD_CLOEXEC);
    if (input < 0 || output < 0)
        return error_from_errno(error, errno, "cannot make a file in memory");
    json_t *trace = file_write_all(input, file->data, file->size, error)
                        ? trace_convert(input, output, error)
                        : NULL;
    if (trace == NULL)
        return false;
    const struct embedded_file *note = embedded_find(shipped_trace_files, name, ".txt");
    AUTO_FREE char *description = memory_copy_text(note != NULL ? note->data : "");
    json_set_text(trace, "description", text_trim(description));
    json_object_set_new(descriptions, name, trace);
    json_set_integer(descriptors, json_get_text(trace, "hash"), output);
    output = -1;
    return true;
}

static void load_traces(void)
{
    descriptions = json_object();
    descriptors = json_object();
    for (const struct embedded_file *file = shipped_trace_files; file->name != NULL; file++) {
        const char *suffix = strstr(file->name, ".iolog.gz");
        if (suffix == NULL)
            continue;
        AUTO_FREE char *name = text_format("%.*s", (int)(suffix - file->name), file->name);
        struct error error;
        if (!load_trace(file, name, &error))
            log_error("the shipped trace %s is left out: %s", name, error.message);
    }
}

json_t *shipped_traces_describe(void)
{
    pthread_once(&once, load_traces);
    return json_deep_copy(descriptions);
}

int shipped_traces_open(const char *hash)
{
    pthread_once(&once, load_traces);
    const json_t *descriptor = json_object_get(descriptors, hash);
    return descriptor != NULL ? fcntl((int)json_integer_value(descriptor), F_DUPFD_CLOEXEC, 0) : -1;
}
