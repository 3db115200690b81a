/* The files in an agent's state folder, as a crash or a bad disk may leave them. */
#include <fcntl.h>

#include "agent/drive/ledger.h"
#include "agent/link/journal.h"
#include "proto/file.h"
#include "proto/text.h"
#include "proto/units.h"
#include "tests/fuzz/fuzz.h"

static void leave_file(const char *folder, const char *name, const uint8_t *data, size_t size)
{
    struct error error;
    AUTO_FREE char *path = text_format("%s/%s", folder, name);
    AUTO_CLOSE int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (file < 0 || !file_write_all(file, data, size, &error))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error;
    AUTO_LEDGER struct ledger ledger = {0};
    leave_file(fuzz_folder(), "drives.json", data, size);
    if (ledger_load(&ledger, fuzz_folder(), &error))
        ledger_find_foreign(&ledger, "a", ledger_entry(&ledger, "a"), NULL);

    struct spool spool = {0};
    AUTO_BUFFER struct buffer records = {0};
    json_decref(spool_open(&spool, fuzz_folder(), MIB, &error));
    leave_file(spool.folder, "7.jsonl", data, size);
    struct journal *journal = journal_recover(&spool, 7);
    journal_acknowledge(journal, size % 4);
    journal_read(journal, size, &records);
    journal_drop(journal);
    journal_close(journal);
    spool_close(&spool);
    return 0;
}
