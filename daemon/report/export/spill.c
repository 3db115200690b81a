#include "daemon/report/export/spill.h"

#include "proto/file.h"
#include "proto/units.h"

#define MOST_KEPT_BYTES (8 * MIB)

static bool write_out(struct spill *spill, const struct buffer *text)
{
    if (spill->file < 0)
        spill->file = file_open_scratch(spill->folder, &spill->error);
    if (spill->file < 0)
        return false;
    return file_write_all(spill->file, text->data, text->size, &spill->error);
}

static void move_to_file(struct spill *spill, struct buffer *text)
{
    if (!spill->failed)
        spill->failed = !write_out(spill, text);
    buffer_truncate(text, 0);
}

void spill_if_large(struct spill *spill, struct buffer *text)
{
    if (spill != NULL && text->size > MOST_KEPT_BYTES)
        move_to_file(spill, text);
}

bool spill_finish(struct spill *spill, struct buffer *text, struct error *error)
{
    if (spill->file >= 0)
        move_to_file(spill, text);
    if (!spill->failed)
        return true;
    *error = spill->error;
    return error_prefix(error, "the report is too large for memory");
}

void spill_close(struct spill *spill)
{
    descriptor_release(&spill->file);
}
