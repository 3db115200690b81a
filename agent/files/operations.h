/* What the file tests do with a set, in the folders `source` and `output` and the file `set.zip`.
 * They use plain reads and writes through the page cache, as everyday tools do, and never a
 * reflink. Once the control is stopping each returns soon, which is no failure. */
#pragma once

#include "agent/files/set.h"

#define SOURCE_FOLDER "source"
#define OUTPUT_FOLDER "output"

struct workspace {
    int root; /* a folder */
    const struct file_set *set;
    struct control *control;
    char *chunk;            /* SET_CHUNK_BYTES */
    uint64_t archive_bytes; /* set by files_archive */
};

bool files_write_set(struct workspace *workspace, struct error *error);
bool files_copy(struct workspace *workspace, struct error *error);
bool files_archive(struct workspace *workspace, struct error *error);
bool files_extract(struct workspace *workspace, struct error *error);
/* Compares every byte of the output with the set, and deletes it. */
bool files_verify(struct workspace *workspace, struct error *error);

/* For those. Notes a sign of life, and tells whether to go on. */
bool workspace_goes_on(const struct workspace *workspace);
/* For reading, or else as a new file with its folders. -1 on failure. */
int workspace_open(const struct workspace *workspace, const char *folder, const char *path,
                   bool create, struct error *error);
/* Exactly the file's next chunk, into the workspace's. */
bool workspace_read(const struct workspace *workspace, int descriptor, const struct set_file *file,
                    uint64_t offset_bytes, struct error *error);
/* Appends to a file that is offset_bytes long. */
bool workspace_write(int descriptor, const char *path, const void *data, size_t size,
                     uint64_t offset_bytes, struct error *error);
