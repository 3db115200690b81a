#include "tests/fuzz/fuzz.h"

#include <sys/mman.h>

#include "proto/file.h"

int fuzz_memory_file(const void *data, size_t size)
{
    struct error error;
    int file = memfd_create("fuzz", MFD_CLOEXEC);
    if (file < 0 || !file_write_all(file, data, size, &error) || lseek(file, 0, SEEK_SET) != 0)
        abort();
    return file;
}

const char *fuzz_folder(void)
{
    static char name[] = "scratch-XXXXXX";
    static const char *folder;
    if (folder == NULL && (folder = mkdtemp(name)) == NULL)
        abort();
    return folder;
}
