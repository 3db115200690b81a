/* The names and sizes of a set of files. */
#pragma once

#include <stddef.h>
#include <stdint.h>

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

/* The size of a file's chunk that starts here, at a multiple of SET_CHUNK_BYTES. */
static inline size_t file_set_chunk_bytes(const struct set_file *file, uint64_t offset_bytes)
{
    uint64_t left_bytes = file->bytes - offset_bytes;
    return left_bytes < SET_CHUNK_BYTES ? left_bytes : SET_CHUNK_BYTES;
}
