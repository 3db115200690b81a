#include "daemon/trace/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <zlib.h>

#include "proto/decoder.h"

enum { CHUNK_BYTES = 64 << 10, MAX_LINE_BYTES = 256 << 10 };

struct lines {
    gzFile file;
    struct decoder *decoder; /* NULL until the first bytes are read */
    bool ended, after_return;
    int number;
    struct buffer text;
    size_t start; /* of what is not yet given */
    char raw[CHUNK_BYTES];
};

static bool read_more(struct lines *lines, struct error *error)
{
    int got = gzread(lines->file, lines->raw, sizeof lines->raw);
    int fault = Z_OK;
    gzerror(lines->file, &fault);
    if (fault == Z_ERRNO)
        return error_from_errno(error, errno, "cannot read the file");
    if (got < 0 || fault != Z_OK)
        return error_set(error, ERROR_INVALID, "the gzip file is damaged or cut short");
    if (lines->decoder == NULL)
        lines->decoder = decoder_open(lines->raw, (size_t)got, error);
    if (lines->decoder == NULL)
        return false;
    lines->ended = got == 0;
    decoder_add(lines->decoder, lines->raw, (size_t)got, lines->ended, &lines->text);
    return true;
}

struct lines *lines_open(int descriptor, struct error *error)
{
    int copy = lseek(descriptor, 0, SEEK_SET) == 0 ? fcntl(descriptor, F_DUPFD_CLOEXEC, 0) : -1;
    if (copy < 0) {
        error_write_errno(error, errno, "cannot read the file");
        return NULL;
    }
    AUTO_LINES struct lines *lines = memory_new(1, sizeof *lines);
    lines->file = gzdopen(copy, "rb");
    if (lines->file == NULL)
        abort();
    return read_more(lines, error) ? TAKE(lines) : NULL;
}

static bool refill(struct lines *lines, struct error *error)
{
    size_t left = lines->text.size - lines->start;
    if (left > MAX_LINE_BYTES)
        return error_at_line(error, lines->number + 1, "it is longer than 256 KiB");
    memmove(lines->text.data, lines->text.data + lines->start, left);
    buffer_truncate(&lines->text, left);
    lines->start = 0;
    return read_more(lines, error);
}

bool lines_next(struct lines *lines, char **line, struct error *error)
{
    char *start = NULL;
    size_t length = 0;
    for (;;) {
        if (lines->after_return && lines->start < lines->text.size) {
            lines->start += lines->text.data[lines->start] == '\n';
            lines->after_return = false;
        }
        start = lines->text.data + lines->start;
        length = strcspn(start, "\r\n");
        if (lines->start + length < lines->text.size || lines->ended)
            break;
        if (!refill(lines, error))
            return false;
    }
    *line = NULL;
    if (lines->start == lines->text.size)
        return true;
    if (lines->number == INT_MAX - 1)
        return error_set(error, ERROR_TOO_LARGE, "the file has too many lines");
    lines->number++;
    bool terminated = lines->start + length < lines->text.size;
    if (terminated && start[length] == '\0')
        return error_at_line(error, lines->number, "this is not text");
    lines->after_return = start[length] == '\r';
    start[length] = '\0';
    lines->start += length + terminated;
    *line = strncmp(start, "\xef\xbb\xbf", 3) == 0 ? start + 3 : start;
    return true;
}

int lines_number(const struct lines *lines)
{
    return lines->number;
}

void lines_release(struct lines **lines)
{
    if (*lines == NULL)
        return;
    gzclose((*lines)->file);
    decoder_release(&(*lines)->decoder);
    buffer_free(&(*lines)->text);
    free(TAKE(*lines));
}
