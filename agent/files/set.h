/* A set of files and their content: generated from a fixed seed, or a lab's own folder. It starts
 * as {0}, and the declaring scope owns it. */
#pragma once

#include "agent/engine/control.h"
#include "proto/hash.h"
#include "proto/step.h"

enum { SET_CHUNK_BYTES = 1 << 20 };

enum set_content { CONTENT_PACKED, CONTENT_TEXT, CONTENT_CODE };

struct set_file {
    char *path; /* relative */
    uint64_t bytes;
    enum set_content content; /* of a generated file */
};

struct file_set {
    struct set_file *files;
    size_t count;
    uint64_t bytes;
    char *folder; /* of a lab's own */
};

#define AUTO_FILE_SET CLEANUP(file_set_free)

/* The set that the step names. A lab's own is the folder sets/NAME of the state folder. */
bool file_set_open(struct file_set *set, const struct step *step, const char *state,
                   struct error *error);
/* Of exactly this many bytes. False for an unknown name. */
bool file_set_generate(struct file_set *set, const char *name, uint64_t bytes);
/* The regular files in and below the folder, in the order of their names. */
bool file_set_list(struct file_set *set, const char *folder, struct error *error);
void file_set_free(struct file_set *set);

/* The size of a file's chunk that starts here, at a multiple of SET_CHUNK_BYTES. */
size_t file_set_chunk_bytes(const struct set_file *file, uint64_t offset_bytes);
/* The buffer holds SET_CHUNK_BYTES. */
bool file_set_read(const struct file_set *set, size_t index, uint64_t offset_bytes, void *buffer,
                   struct error *error);
void file_set_generate_chunk(const struct file_set *set, size_t index, uint64_t offset_bytes,
                             void *buffer);
/* Of the names, sizes and content. With a control it may stop early, and the hash is then void. */
bool file_set_hash(const struct file_set *set, const struct control *control, struct hash *hash,
                   struct error *error);
/* By its extension: whether a file is compressed already, and so is archived as it is. */
bool file_is_packed(const char *path);
