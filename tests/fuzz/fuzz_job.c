/* A fio job file becomes YAML, or a refusal that names one of its own lines. */
#include <assert.h>

#include "daemon/fio/job_file.h"
#include "daemon/fio/suite.h"
#include "daemon/method/method.h"
#include "proto/decoder.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error;
    AUTO_BUFFER struct buffer text = {0};
    decoder_read_all("UTF-8", (const char *)data, size, &text, &error);
    if (!fio_job_file_fits(buffer_text(&text)))
        return 0;
    AUTO_SUITE_YAML struct suite_yaml yaml = {0};
    json_auto_t *notes = json_array();
    if (fio_suite_make(buffer_text(&text), NULL, &yaml, notes, &error)) {
        AUTO_SUITE struct suite *suite = suite_parse(yaml.text.data, yaml.text.size, &error);
        if (suite != NULL)
            return 0;
        suite_yaml_blame(&yaml, &error);
    }
    assert(error.line >= 1 && (size_t)error.line <= size);
    return 0;
}
