#include "daemon/cli/demo_programme.h"

#include <inttypes.h>

#include "daemon/cli/terminal.h"
#include "proto/text.h"

#define PRICE(euros) "{\"price\": " #euros ", \"currency\": \"EUR\"}"
#define OF_THE_LOT "{\"tags\": [\"lot-42\"]}"

/* Runs are numbered in this order, which demo_point_to_results relies on. */
static const struct {
    const char *profile, *suite, *spec;
} simulated[DEMO_SIMULATED_DRIVES] = {
    {"small-cache", "review-2018", PRICE(64)},
    {"throttling", "review-2018", PRICE(59)},
    {"gentle-drop", "review-2018", PRICE(32)},
    {"two-stage", "review-2018", PRICE(19)},
    {"sawtooth", "review-2018", PRICE(34)},
    {"huge-cache", "review-2018", PRICE(17)},
    {"counterfeit", "incoming", "{}"},
    {"bad-blocks", "incoming", "{}"},
    {"short-lived", "endurance", "{\"tbw_bytes\": 6000000000000}"},
    {"no-cache", "incoming", OF_THE_LOT},
    {"no-cache", "incoming", OF_THE_LOT},
    {"no-cache", "incoming", OF_THE_LOT},
    {"no-cache", "incoming", OF_THE_LOT},
    {"odd-one", "incoming", OF_THE_LOT},
    {"no-cache", "incoming", OF_THE_LOT},
    {"no-cache", "incoming", OF_THE_LOT},
    {"no-cache", "incoming", OF_THE_LOT},
};

const char *demo_profile(size_t drive)
{
    return simulated[drive].profile;
}

/* As the agent names it. */
static char *simulated_path(size_t drive)
{
    size_t copy = 1;
    for (size_t i = 0; i < drive; i++)
        copy += text_equal(simulated[i].profile, simulated[drive].profile);
    if (copy == 1)
        return text_format("sim:%s", simulated[drive].profile);
    return text_format("sim:%s/%zu", simulated[drive].profile, copy);
}

static int64_t find_drive(const json_t *drives, const char *key, const char *value)
{
    for (size_t i = 0; i < json_array_size(drives); i++)
        if (text_equal(json_get_text(json_array_get(drives, i), key), value))
            return json_get_integer(json_array_get(drives, i), "id");
    return 0;
}

static bool queue_suite(struct client *client, int64_t drive, const char *suite, json_t *runs,
                        struct error *error)
{
    json_auto_t *request = json_pack("{s:s, s:[I], s:b}", "suite", suite, "drives",
                                     (json_int_t)drive, "nonstandard", text_equal(suite, "quick"));
    json_auto_t *answer = client_call(client, "POST", "/runs", request, error);
    json_array_extend(runs, json_object_get(answer, "items"));
    return answer != NULL;
}

static bool give_spec_sheet(struct client *client, int64_t drive, const char *spec,
                            struct error *error)
{
    AUTO_FREE char *path = text_format("/drives/%" PRId64, drive);
    json_auto_t *changes = json_pack("{s:o}", "spec", json_loads(spec, 0, NULL));
    json_auto_t *answer = client_call(client, "PATCH", path, changes, error);
    return answer != NULL;
}

bool demo_queue_runs(struct client *client, const json_t *drives, json_t *runs, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(simulated); i++) {
        AUTO_FREE char *path = simulated_path(i);
        int64_t drive = find_drive(drives, "path", path);
        if (!give_spec_sheet(client, drive, simulated[i].spec, error))
            return false;
        if (!queue_suite(client, drive, simulated[i].suite, runs, error))
            return false;
    }
    /* Where io_uring or direct I/O is not to be had, the simulated drives still make a demo. */
    if (!queue_suite(client, find_drive(drives, "target", "stand-in"), "quick", runs, error))
        terminal_say(stderr, "The scratch file is left out: %s", error->message);
    return true;
}

void demo_describe_programme(void)
{
    printf("Six simulated drives are being reviewed, and ten inspected: a lot of eight, a\n"
           "counterfeit and one with bad blocks. One is written to death, and a scratch file\n"
           "runs the suite quick.\n");
}

void demo_point_to_results(const char *url, const char *program)
{
    static const struct {
        const char *title, *page, *command;
    } sights[] = {
        {"The review and its conclusions", "compare?runs=1,2,3,4,5,6",
         "compare 1 2 3 4 5 6 --sections conclusions"},
        {"The lot and its outlier", "compare?tag=lot-42&group=model",
         "compare --tag lot-42 --group model"},
        {"The counterfeit", "runs/7", "runs 7"},
    };
    for (size_t i = 0; i < COUNT_OF(sights); i++)
        printf("%s:\n    %s/%s\n    %s %s\n\n", sights[i].title, url, sights[i].page, program,
               sights[i].command);
}
