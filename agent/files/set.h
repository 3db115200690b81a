/* A set of files and their content: generated from a fixed seed, or a lab's own folder. It starts
 * as {0}, and the declaring scope owns it. */
#pragma once

#include "agent/engine/control.h"
#include "agent/files/listing.h"
#include "proto/hash.h"
#include "proto/step.h"

#define AUTO_FILE_SET CLEANUP(file_set_free)

/* The set that the step names. A lab's own is the folder sets/NAME of the state folder. */
bool file_set_open(struct file_set *set, const struct step_files *step, const char *state,
                   struct error *error);
/* The regular files in and below the folder, in the order of their names. */
bool file_set_list(struct file_set *set, const char *folder, struct error *error);
void file_set_free(struct file_set *set);

/* The buffer holds SET_CHUNK_BYTES. */
bool file_set_read(const struct file_set *set, size_t index, uint64_t offset_bytes, void *buffer,
                   struct error *error);
/* Of the names, sizes and content. With a control it may stop early, and the hash is then void. */
bool file_set_hash(const struct file_set *set, const struct control *control, struct hash *hash,
                   struct error *error);
/* By its extension: whether a file is compressed already, and so is archived as it is. */
bool file_is_packed(const char *path);
