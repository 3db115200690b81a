/* Every trace format; what is accepted must read back under its hash. Also the stored form itself.
 */
#include <assert.h>

#include "daemon/trace/trace.h"
#include "proto/trace_file.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error;
    AUTO_CLOSE int input = fuzz_memory_file(data, size);
    AUTO_CLOSE int output = fuzz_memory_file("", 0);
    trace_file_check(input, "", &error);
    json_auto_t *statistics = trace_convert(input, output, &error);
    bool sound =
        statistics == NULL || trace_file_check(output, json_get_text(statistics, "hash"), &error);
    assert(sound);
    return 0;
}
