#include "daemon/trace/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <limits.h>
#include <string.h>
#include <zlib.h>

enum { CHUNK_BYTES = 64 << 10, MAX_LINE_BYTES = 256 << 10 };

struct lines {
    gzFile file;
    iconv_t from_utf16; /* or NULL */
    bool ended, after_return;
    int number;
    size_t raw_size, start, end;
    char raw[CHUNK_BYTES];
    char text[MAX_LINE_BYTES + 2 * CHUNK_BYTES + 1];
};

static bool read_raw(struct lines *lines, struct error *error)
{
    int got = gzread(lines->file, lines->raw + lines->raw_size,
                     (unsigned)(sizeof lines->raw - lines->raw_size));
    int fault = Z_OK;
    gzerror(lines->file, &fault);
    if (fault == Z_ERRNO)
        return error_from_errno(error, errno, "cannot read the file");
    if (got < 0 || fault != Z_OK)
        return error_set(error, ERROR_INVALID, "the gzip file is damaged or cut short");
    lines->raw_size += (size_t)got;
    lines->ended = got == 0;
    return true;
}

/* Without a BOM, UTF-16 shows by the zero beside its first character. */
static const char *utf16_encoding(const unsigned char *start, size_t size)
{
    if (size < 2)
        return NULL;
    if ((start[0] == 0xff && start[1] == 0xfe) || (start[0] != 0 && start[1] == 0))
        return "UTF-16LE";
    if ((start[0] == 0xfe && start[1] == 0xff) || (start[0] == 0 && start[1] != 0))
        return "UTF-16BE";
    return NULL;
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
    if (!read_raw(lines, error))
        return NULL;
    const char *encoding = utf16_encoding((unsigned char *)lines->raw, lines->raw_size);
    iconv_t converter = encoding != NULL ? iconv_open("UTF-8", encoding) : NULL;
    if (converter == (iconv_t)-1) {
        error_write_errno(error, errno, "cannot read %s", encoding);
        return NULL;
    }
    lines->from_utf16 = converter;
    return TAKE(lines);
}

static bool decode_raw(struct lines *lines, struct error *error)
{
    char *from = lines->raw;
    char *to = lines->text + lines->end;
    size_t room = sizeof lines->text - 1 - lines->end;
    if (lines->from_utf16 == NULL) {
        to = mempcpy(to, from, lines->raw_size);
        lines->raw_size = 0;
    } else if (iconv(lines->from_utf16, &from, &lines->raw_size, &to, &room) == (size_t)-1 &&
               (errno != EINVAL || lines->ended)) {
        return error_set(error, ERROR_INVALID, "the file is neither UTF-8 nor whole UTF-16 text");
    }
    memmove(lines->raw, from, lines->raw_size);
    lines->end = (size_t)(to - lines->text);
    *to = '\0';
    return true;
}

static bool refill(struct lines *lines, struct error *error)
{
    lines->end -= lines->start;
    memmove(lines->text, lines->text + lines->start, lines->end);
    lines->start = 0;
    if (lines->end > MAX_LINE_BYTES)
        return error_at_line(error, lines->number + 1, "it is longer than 256 KiB");
    return (lines->raw_size == sizeof lines->raw || read_raw(lines, error)) &&
           decode_raw(lines, error);
}

bool lines_next(struct lines *lines, char **line, struct error *error)
{
    char *start = NULL;
    size_t length = 0;
    for (;;) {
        if (lines->after_return && lines->start < lines->end) {
            lines->start += lines->text[lines->start] == '\n';
            lines->after_return = false;
        }
        start = lines->text + lines->start;
        length = strcspn(start, "\r\n");
        if (lines->start + length < lines->end || lines->ended)
            break;
        if (!refill(lines, error))
            return false;
    }
    *line = NULL;
    if (lines->start == lines->end)
        return true;
    if (lines->number == INT_MAX - 1)
        return error_set(error, ERROR_TOO_LARGE, "the file has too many lines");
    lines->number++;
    bool terminated = lines->start + length < lines->end;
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
    if ((*lines)->from_utf16 != NULL)
        iconv_close((*lines)->from_utf16);
    free(TAKE(*lines));
}
