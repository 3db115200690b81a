#include "proto/decoder.h"

#include <string.h>
#include <sys/param.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

#include "proto/text.h"

enum { TELLING_BYTES = 1024, PIVOT_UNITS = 1024, STEP_BYTES = 64 << 10 };
/* ICU gives up to this much confidence to bytes that show nothing, such as plain ASCII. */
enum { NO_EVIDENCE = 15 };

struct decoder {
    UConverter *from, *to;
    UChar pivot[PIVOT_UNITS];
    UChar *pivot_read, *pivot_written;
};

/* ICU's guesses at code pages are left out: on short tables they are often wrong, and would garble
 * a name in silence. */
static const char *unicode_form(const char *start, size_t size)
{
    UErrorCode status = U_ZERO_ERROR;
    UCharsetDetector *detector = ucsdet_open(&status);
    ucsdet_setText(detector, start, (int32_t)MIN(size, TELLING_BYTES), &status);
    int32_t count = 0;
    const UCharsetMatch **matches = ucsdet_detectAll(detector, &count, &status);
    const char *form = "UTF-8";
    /* The likeliest is first. */
    for (int32_t i = count - 1; i >= 0; i--) {
        const char *name = ucsdet_getName(matches[i], &status);
        if (text_starts_with(name, "UTF-") &&
            ucsdet_getConfidence(matches[i], &status) > NO_EVIDENCE)
            form = name;
    }
    ucsdet_close(detector);
    return form;
}

static struct decoder *open_named(const char *name, struct error *error)
{
    UErrorCode status = U_ZERO_ERROR;
    AUTO_DECODER struct decoder *decoder = memory_new(1, sizeof *decoder);
    decoder->pivot_read = decoder->pivot;
    decoder->pivot_written = decoder->pivot;
    decoder->to = ucnv_open("UTF-8", &status);
    /* ICU would take any other name for that of a file. */
    if (ucnv_countAliases(name, &status) > 0)
        decoder->from = ucnv_open(name, &status);
    if (decoder->from == NULL) {
        error_write(error, ERROR_INVALID, "there is no encoding called \"%.40s\"", name);
        return NULL;
    }
    return TAKE(decoder);
}

struct decoder *decoder_open(const char *start, size_t size, struct error *error)
{
    UErrorCode status = U_ZERO_ERROR;
    struct decoder *decoder = open_named(unicode_form(start, size), error);
    if (decoder != NULL)
        ucnv_setToUCallBack(decoder->from, UCNV_TO_U_CALLBACK_ESCAPE, NULL, NULL, NULL, &status);
    return decoder;
}

void decoder_add(struct decoder *decoder, const char *data, size_t size, bool last,
                 struct buffer *out)
{
    const char *end = data + size;
    UErrorCode status = U_BUFFER_OVERFLOW_ERROR;
    while (status == U_BUFFER_OVERFLOW_ERROR) {
        char *start = buffer_reserve(out, STEP_BYTES);
        char *written = start;
        status = U_ZERO_ERROR;
        ucnv_convertEx(decoder->to, decoder->from, &written, start + STEP_BYTES, &data, end,
                       decoder->pivot, &decoder->pivot_read, &decoder->pivot_written,
                       decoder->pivot + PIVOT_UNITS, false, (UBool)last, &status);
        buffer_commit(out, (size_t)(written - start));
    }
}

void decoder_release(struct decoder **decoder)
{
    if (*decoder == NULL)
        return;
    ucnv_close((*decoder)->from);
    ucnv_close((*decoder)->to);
    free(TAKE(*decoder));
}

bool decoder_read_all(const char *encoding, const char *data, size_t size, struct buffer *out,
                      struct error *error)
{
    static const char mark[] = "\ufeff";
    const char *name = encoding != NULL ? encoding : unicode_form(data, size);
    AUTO_DECODER struct decoder *decoder = open_named(name, error);
    if (decoder == NULL)
        return false;
    AUTO_BUFFER struct buffer text = {0};
    decoder_add(decoder, data, size, true, &text);
    size_t skipped = text_starts_with(text.data, mark) ? strlen(mark) : 0;
    buffer_add(out, text.data + skipped, text.size - skipped);
    return true;
}
