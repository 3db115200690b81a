#include <fcntl.h>
#include <string.h>
#include <sys/file.h>

#include "agent/drive/drive.h"
#include "agent/drive/guard/inspect.h"
#include "agent/drive/guard/signatures.h"
#include "agent/drive/guard/usage.h"
#include "agent/drive/identity/facts.h"
#include "agent/drive/identity/scan.h"
#include "agent/drive/ledger.h"
#include "proto/text.h"
#include "proto/units.h"

struct survey {
    const char *root, *state;
    const struct disk_list *disks;
    const struct ledger *ledger;
};

/* Gives "yes", "with-erase" or "no", and for the last two the reason. */
static const char *judge(const struct survey *survey, const struct disk *disk, struct error *why)
{
    if (!usage_check(survey->root, survey->state, survey->disks, disk, why))
        return "no";
    AUTO_CLOSE int descriptor = inspect_open(survey->root, disk, O_RDONLY, why);
    if (descriptor < 0)
        return "no";
    /* Reading a drive in mid-run would put a flag on its result. */
    if (flock(descriptor, LOCK_SH | LOCK_NB) != 0) {
        error_write(why, ERROR_CONFLICT, "an agent or another program has locked it");
        return "no";
    }
    json_auto_t *signatures = inspect_signatures(descriptor, true, why);
    if (signatures == NULL)
        return "no";
    const json_t *foreign =
        ledger_find_foreign(survey->ledger, ledger_id(survey->ledger, disk).text, signatures, NULL);
    if (foreign == NULL)
        return "yes";
    AUTO_FREE char *what = signature_describe(foreign);
    error_write(why, ERROR_CONFLICT, "it holds %s", what);
    return "with-erase";
}

static json_t *describe(const struct survey *survey, const struct disk *disk)
{
    struct error why;
    const char *usable = judge(survey, disk, &why);
    json_t *row = facts_identity(disk);
    json_set_text(row, "path", disk->node.text + strlen(survey->root));
    json_set_text(row, "port", disk->port.text);
    json_set_count(row, "capacity_bytes", disk->capacity_bytes);
    json_set_text(row, "usable", usable);
    json_set_text(row, "reason", text_equal(usable, "yes") ? NULL : why.message);
    return row;
}

static void print_row(const json_t *row, FILE *out)
{
    AUTO_BUFFER struct buffer text = {0};
    const char *usable = json_get_text(row, "usable"),
               *serial = json_get_text_or_empty(row, "serial");
    buffer_format(&text, "%s  %s, %s, %s", json_get_text(row, "path"), json_get_text(row, "model"),
                  units_format_size(json_get_number(row, "capacity_bytes"), UNITS_DECIMAL).text,
                  json_get_text(row, "interface"));
    size_t place_at = text.size;
    buffer_format(&text, "%s%s at %s", serial[0] != '\0' ? "serial " : "no serial", serial,
                  json_get_text(row, "port"));
    size_t verdict_at = text.size;
    if (text_equal(usable, "yes"))
        buffer_add_text(&text, "Can be used.");
    else
        buffer_format(&text, "%s: %s.",
                      text_equal(usable, "no") ? "Cannot be used" : "Only with --erase",
                      json_get_text(row, "reason"));
    /* Labels and models are a stranger's text, and must not steer the terminal. */
    for (size_t i = 0; i < text.size; i++) {
        if (i == place_at || i == verdict_at)
            fputs("\n    ", out);
        fputc((unsigned char)text.data[i] < ' ' ? '?' : text.data[i], out);
    }
    fputc('\n', out);
}

bool drive_print_list(const char *root, const char *state, bool as_json, FILE *out,
                      struct error *error)
{
    AUTO_LEDGER struct ledger ledger = {0};
    if (!ledger_load(&ledger, state, error))
        return false;
    root = root != NULL ? root : "";
    AUTO_DISK_LIST struct disk_list disks = disk_scan(root);
    ledger_note_shared_serials(&ledger, &disks);
    struct survey survey = {root, state, &disks, &ledger};
    json_auto_t *rows = json_array();
    for (size_t i = 0; i < disks.count; i++)
        json_array_append_new(rows, describe(&survey, &disks.items[i]));
    if (as_json) {
        AUTO_BUFFER struct buffer text = {0};
        json_write(&text, rows);
        fprintf(out, "%s\n", buffer_text(&text));
        return true;
    }
    for (size_t i = 0; i < disks.count; i++)
        print_row(json_array_get(rows, i), out);
    if (disks.count == 0)
        fputs("This machine has no disks.\n", out);
    return true;
}
