/* What libFuzzer calls, and what the targets share. */
#pragma once

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A nameless file in memory with this content. The caller closes it. */
int fuzz_memory_file(const void *data, size_t size);
/* A folder for this process, in the working folder. */
const char *fuzz_folder(void);
