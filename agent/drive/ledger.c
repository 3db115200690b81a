#include "agent/drive/ledger.h"

#include <string.h>

#include "agent/drive/drive.h"
#include "proto/file.h"
#include "proto/text.h"
#include "proto/units.h"

enum { LEDGER_VERSION = 1, REMEMBERED_FILESYSTEMS = 16 };

static json_t *section(json_t *parent, const char *key)
{
    if (!json_is_object(json_object_get(parent, key)))
        json_object_set_new(parent, key, json_object());
    return json_object_get(parent, key);
}

static json_t *read_content(const char *file, struct error *error)
{
    AUTO_BUFFER struct buffer text = {0};
    if (!file_read(file, 64 * MIB, &text, error))
        return error->kind == ERROR_NOT_FOUND ? json_pack("{si}", "version", LEDGER_VERSION) : NULL;
    json_auto_t *content = json_parse(buffer_text(&text), text.size, error);
    if (json_get_integer(content, "version") == LEDGER_VERSION)
        return json_incref(content);
    /* Starting afresh would give spent consent back, to whatever is at those paths now. */
    error_write(
        error, ERROR_MALFORMED,
        "%s is damaged or from a newer agent; check every --drive and --erase, then delete it",
        file);
    return NULL;
}

bool ledger_load(struct ledger *ledger, const char *state, struct error *error)
{
    *ledger = (struct ledger){0};
    if (state != NULL)
        ledger->file = path_format("%s/drives.json", state);
    ledger->content = read_content(ledger->file.text, error);
    if (ledger->content == NULL)
        return false;
    ledger->bindings = section(ledger->content, "bindings");
    ledger->consents = section(ledger->content, "consents");
    ledger->shared = section(ledger->content, "shared");
    ledger->drives = section(ledger->content, "drives");
    ledger->settings = section(ledger->content, "settings");
    ledger->saved = json_deep_copy(ledger->content);
    return true;
}

bool ledger_save(struct ledger *ledger, struct error *error)
{
    if (json_equal(ledger->content, ledger->saved))
        return true;
    AUTO_BUFFER struct buffer text = {0};
    json_write(&text, ledger->content);
    if (!file_replace(ledger->file.text, text.data, text.size, 0600, error))
        return false;
    json_decref(ledger->saved);
    ledger->saved = json_deep_copy(ledger->content);
    return true;
}

void ledger_free(struct ledger *ledger)
{
    json_decref(ledger->content);
    json_decref(ledger->saved);
}

void ledger_note_shared_serials(struct ledger *ledger, const struct disk_list *disks)
{
    for (size_t i = 0; i < disks->count; i++) {
        const char *id = disks->items[i].by_serial.text;
        for (size_t j = 0; id[0] != '\0' && j < i; j++) {
            if (text_equal(id, disks->items[j].by_serial.text))
                json_set_flag(ledger->shared, id, true);
        }
    }
}

bool ledger_trusts_serial(const struct ledger *ledger, const struct disk *disk)
{
    return disk->by_serial.text[0] != '\0' && !json_get_flag(ledger->shared, disk->by_serial.text);
}

struct disk_id ledger_id(const struct ledger *ledger, const struct disk *disk)
{
    return ledger_trusts_serial(ledger, disk) ? disk->by_serial : disk->by_place;
}

json_t *ledger_entry(struct ledger *ledger, const char *id)
{
    return section(ledger->drives, id);
}

void ledger_bind(json_t *binding, const struct disk *disk)
{
    json_set_text(binding, "by_serial", disk->by_serial.text);
    json_set_text(binding, "by_place", disk->by_place.text);
}

bool ledger_is_bound_to(const struct ledger *ledger, const json_t *binding, const struct disk *disk)
{
    const char *key = ledger_trusts_serial(ledger, disk) ? "by_serial" : "by_place";
    return text_equal(json_get_text(binding, key), ledger_id(ledger, disk).text);
}

static bool list_has(const json_t *list, const json_t *wanted)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (json_equal(json_array_get(list, i), wanted))
            return true;
    }
    return false;
}

/* Where the agent puts the UUID that it has reserved. */
static bool bears(const json_t *signature, const char *uuid)
{
    const char *type = json_get_text(signature, "type");
    if (text_equal(type, "exfat")) {
        const char *label = json_get_text_or_empty(signature, "label");
        return strlen(label) == EXFAT_LABEL_BYTES && text_starts_with(uuid, label);
    }
    bool in_label = text_equal(type, "btrfs") || text_equal(type, "ntfs");
    return text_equal(json_get_text(signature, in_label ? "label" : "uuid"), uuid);
}

static const char *uuid_at(const json_t *uuids, size_t index)
{
    const char *uuid = json_string_value(json_array_get(uuids, index));
    return uuid != NULL ? uuid : "(none)";
}

static bool bears_any(const json_t *signature, const json_t *uuids)
{
    for (size_t i = 0; i < json_array_size(uuids); i++) {
        if (bears(signature, uuid_at(uuids, i)))
            return true;
    }
    return false;
}

static bool is_among(const json_t *signatures, const char *uuid)
{
    for (size_t i = 0; i < json_array_size(signatures); i++) {
        if (bears(json_array_get(signatures, i), uuid))
            return true;
    }
    return false;
}

void ledger_note_filesystem(struct ledger *ledger, const char *id, const char *uuid,
                            const json_t *signatures)
{
    json_t *entry = ledger_entry(ledger, id);
    if (!json_is_array(json_object_get(entry, "filesystems")))
        json_object_set_new(entry, "filesystems", json_array());
    json_t *known = json_object_get(entry, "filesystems");
    for (size_t i = 0;
         i < json_array_size(known) && json_array_size(known) >= REMEMBERED_FILESYSTEMS;) {
        if (is_among(signatures, uuid_at(known, i)))
            i++;
        else
            json_array_remove(known, i);
    }
    json_array_append_new(known, json_string(uuid));
}

const json_t *ledger_find_foreign(const struct ledger *ledger, const char *id,
                                  const json_t *signatures, const json_t *covered)
{
    const json_t *entry = json_object_get(ledger->drives, id);
    for (size_t i = 0; i < json_array_size(signatures); i++) {
        const json_t *signature = json_array_get(signatures, i);
        bool own = (json_get_flag(entry, "written") && json_get_flag(signature, "by_chance")) ||
                   bears_any(signature, json_object_get(entry, "filesystems"));
        if (!own && !list_has(covered, signature))
            return signature;
    }
    return NULL;
}
