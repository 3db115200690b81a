#include "agent/files/set.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "agent/files/generate.h"
#include "proto/text.h"

static int compare_names(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool add_entry(struct file_set *set, const FTSENT *entry, struct error *error)
{
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS)
        return error_from_errno(error, entry->fts_errno, "cannot read %s", entry->fts_path);
    if (entry->fts_info != FTS_F || entry->fts_level == FTS_ROOTLEVEL)
        return true;
    struct set_file *file = ARRAY_APPEND(set->files, set->count);
    const char *path = entry->fts_path + strlen(set->folder);
    file->path = memory_copy_text(path + (*path == '/'));
    file->bytes = (uint64_t)entry->fts_statp->st_size;
    set->bytes += file->bytes;
    return true;
}

bool file_set_list(struct file_set *set, const char *folder, struct error *error)
{
    set->folder = memory_copy_text(folder);
    char *roots[] = {set->folder, NULL};
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_names);
    if (walk == NULL)
        return error_from_errno(error, errno, "cannot read %s", folder);
    bool listed = true;
    for (const FTSENT *entry; listed && (entry = fts_read(walk)) != NULL;)
        listed = add_entry(set, entry, error);
    fts_close(walk);
    if (!listed)
        return false;
    if (set->bytes > 0)
        return true;
    return error_set(error, ERROR_INVALID, "%s is not a folder with data", folder);
}

bool file_set_open(struct file_set *set, const struct step_files *step, const char *state,
                   struct error *error)
{
    if (step->set_hash[0] == '\0') {
        if (file_set_generate(set, step->set, step->set_bytes))
            return true;
        return error_set(error, ERROR_INVALID, "this agent cannot make the set \"%s\"", step->set);
    }
    AUTO_FREE char *folder = text_format("%s/sets/%s", state, step->set);
    if (!file_set_list(set, folder, error))
        return false;
    if (set->bytes == step->set_bytes)
        return true;
    return error_set(error, ERROR_INVALID,
                     "%s holds %" PRIu64 " bytes, and the suite's size is %" PRIu64, folder,
                     set->bytes, step->set_bytes);
}

void file_set_free(struct file_set *set)
{
    for (size_t i = 0; i < set->count; i++)
        free(set->files[i].path);
    free(set->files);
    free(set->folder);
    *set = (struct file_set){0};
}

bool file_set_read(const struct file_set *set, size_t index, uint64_t offset_bytes, void *buffer,
                   struct error *error)
{
    if (set->folder == NULL) {
        file_set_generate_chunk(set, index, offset_bytes, buffer);
        return true;
    }
    AUTO_FREE char *path = text_format("%s/%s", set->folder, set->files[index].path);
    AUTO_CLOSE int file = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    size_t size = file_set_chunk_bytes(&set->files[index], offset_bytes);
    ssize_t got = file >= 0 ? pread(file, buffer, size, (off_t)offset_bytes) : -1;
    if (got < 0)
        return error_from_errno(error, errno, "cannot read %s", path);
    if ((size_t)got == size)
        return true;
    return error_set(error, ERROR_CONFLICT, "%s has changed", path);
}

bool file_set_hash(const struct file_set *set, const struct control *control, struct hash *hash,
                   struct error *error)
{
    AUTO_FREE unsigned char *chunk = memory_new(SET_CHUNK_BYTES, 1);
    crypto_hash_sha256_state state;
    crypto_hash_sha256_init(&state);
    for (size_t i = 0; i < set->count; i++) {
        const struct set_file *file = &set->files[i];
        AUTO_FREE char *heading = text_format("%" PRIu64 " %s", file->bytes, file->path);
        crypto_hash_sha256_update(&state, (unsigned char *)heading, strlen(heading) + 1);
        for (uint64_t at = 0; at < file->bytes && (control == NULL || !control_stopping(control));
             at += SET_CHUNK_BYTES) {
            if (!file_set_read(set, i, at, chunk, error))
                return false;
            crypto_hash_sha256_update(&state, chunk, file_set_chunk_bytes(file, at));
        }
    }
    *hash = hash_finish(&state);
    return true;
}

bool file_is_packed(const char *path)
{
    static const char *const extensions[] = {
        "7z",   "aac", "arw",  "avi",  "avif", "bz2",  "cab",  "cr2",  "cr3", "dng", "docx",
        "flac", "gif", "gz",   "heic", "iso",  "jar",  "jpeg", "jpg",  "m4a", "m4v", "mkv",
        "mov",  "mp3", "mp4",  "mpg",  "mts",  "nef",  "odp",  "ods",  "odt", "ogg", "opus",
        "pak",  "png", "pptx", "rar",  "webm", "webp", "wmv",  "xlsx", "xz",  "zip", "zst"};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot != NULL && i < COUNT_OF(extensions); i++)
        if (strcasecmp(dot + 1, extensions[i]) == 0)
            return true;
    return false;
}
