/* Config files and simulated drives' profiles, and through them YAML and units. */
#include "agent/sim/profile.h"
#include "proto/options.h"
#include "tests/fuzz/fuzz.h"

struct settings {
    bool flag;
    const char *text;
    struct text_list texts;
    uint64_t count, size, time;
};

static const struct option_spec options[] = {
    {"trim", OPTION_FLAG, offsetof(struct settings, flag)},
    {"bench", OPTION_TEXT, offsetof(struct settings, text)},
    {"drive", OPTION_TEXTS, offsetof(struct settings, texts)},
    {"slots", OPTION_COUNT, offsetof(struct settings, count), .most = 64},
    {"spool-limit", OPTION_SIZE, offsetof(struct settings, size)},
    {"pause", OPTION_DURATION, offsetof(struct settings, time)},
    {0},
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct command_spec command = {.name = "fuzz", .options = options};
    struct error error;
    struct profile profile;
    profile_parse("fuzz", (const char *)data, size, &profile, &error);

    AUTO_CLOSE int file = fuzz_memory_file(data, size);
    AUTO_FREE char *flag = text_format("--config=/proc/self/fd/%d", file);
    AUTO_COMMAND_LINE struct command_line line = {0};
    struct settings settings = {0};
    options_parse(&command, 1, &flag, &settings, &line, &error);
    return 0;
}
