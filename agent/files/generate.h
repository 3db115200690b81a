/* The generated sets, which are the same on every bench. */
#pragma once

#include <stdbool.h>

#include "agent/files/listing.h"

/* Of exactly this many bytes. False for an unknown name. */
bool file_set_generate(struct file_set *set, const char *name, uint64_t bytes);
/* The buffer holds SET_CHUNK_BYTES. */
void file_set_generate_chunk(const struct file_set *set, size_t index, uint64_t offset_bytes,
                             void *buffer);
