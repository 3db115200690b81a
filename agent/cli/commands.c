#include "agent/cli/commands.h"

#include <inttypes.h>

#include "agent/drive/drive.h"
#include "agent/files/set.h"
#include "agent/link/session.h"
#include "proto/clock.h"
#include "proto/text.h"
#include "proto/units.h"

enum { LIMIT_WITHOUT_THRESHOLD_C = 90, HIGHEST_LIMIT_C = 200, REPORT_TIMEOUT_S = 30 };

#define AT(member) offsetof(struct flags, member)

static const struct option_spec run_options[] = {
    {"daemon", OPTION_TEXT, AT(agent.daemon.url), "URL", "where the daemon listens",
     .required = true},
    {"token-file", OPTION_TEXT, AT(token_file), "FILE", "holds an agent token", .required = true},
    {"state", OPTION_TEXT, AT(agent.state), "DIR", "the agent's own folder: spool, known drives",
     .required = true},
    {"bench", OPTION_TEXT, AT(agent.bench), "NAME", "this machine's name in the lab",
     .required = true},
    {"drive", OPTION_TEXTS, AT(agent.drives), "PATH",
     "a drive to test, and so to overwrite: a block device, a file or serial:XYZ"},
    {"erase", OPTION_TEXTS, AT(agent.erase), "PATH",
     "consent to overwrite one of those drives although it holds data"},
    {"bay", OPTION_TEXTS, AT(agent.bays), "PORT",
     "offer whatever is plugged in at this by-path name, once an operator admits it"},
    {"slots", OPTION_COUNT, AT(agent.slots), "N", "how many drives may work at once", "1",
     .least = 1, .most = 1024},
    {"ca-file", OPTION_TEXT, AT(agent.daemon.ca_file), "FILE",
     "the authority that signed the daemon's certificate"},
    {"temperature-limit", OPTION_TEXT, AT(temperature_limit), "C",
     "fail the run of a drive that stays this hot; critical is the drive's own; 0 for no limit",
     "critical"},
    {"hang-timeout", OPTION_DURATION, AT(agent.limits.hang_timeout_ns), "TIME",
     "fail the run of a drive that answers nothing for this long", "90s"},
    {"spool-limit", OPTION_SIZE, AT(agent.spool_limit_bytes), "SIZE",
     "stop jobs when this much waits for the daemon", "4GiB"},
    {"simulate", OPTION_TEXTS, AT(agent.simulate), "PROFILE",
     "add a simulated drive: a built-in profile or a file"},
    {"simulation-speed", OPTION_COUNT, AT(agent.simulation_speed), "N",
     "at most this many simulated seconds a second; 0 for no limit", "0", .most = 1000000000},
    {0},
};

static const struct option_spec list_options[] = {
    {"state", OPTION_TEXT, AT(agent.state), "DIR",
     "the agent's folder, to tell apart what it left on a drive itself"},
    {"json", OPTION_FLAG, AT(json), NULL, "print JSON"},
    {0},
};

static const struct option_spec forget_options[] = {
    {"state", OPTION_TEXT, AT(agent.state), "DIR", "the folder of an agent that is not running",
     .required = true},
    {0},
};

static const struct option_spec report_options[] = {
    {"state", OPTION_TEXT, AT(agent.state), "DIR", "the agent's folder", "/var/lib/ssdlab-agent"},
    {"run", OPTION_COUNT, AT(run), "ID", "also this run and its timeline, from the daemon",
     .most = INT64_MAX},
    {"daemon", OPTION_TEXT, AT(agent.daemon.url), "URL", "with --run: where the daemon listens",
     "http://127.0.0.1:8440"},
    {"token-file", OPTION_TEXT, AT(token_file), "FILE", "with --run: holds a viewer's token"},
    {"ca-file", OPTION_TEXT, AT(agent.daemon.ca_file), "FILE",
     "the authority that signed the daemon's certificate"},
    {0},
};

static const struct option_spec no_options[] = {{0}};

static bool check_run_flags(const struct agent_settings *settings, struct error *error)
{
    const char *url = settings->daemon.url, *ca_file = settings->daemon.ca_file;
    if (!text_starts_with(url, "http://") && !text_starts_with(url, "https://"))
        return error_set(
            error, ERROR_INVALID,
            "--daemon must start with http:// or https://, as in http://127.0.0.1:8440");
    if (ca_file != NULL && access(ca_file, R_OK) != 0)
        return error_set(error, ERROR_INVALID, "--ca-file: cannot read %s", ca_file);
    if (settings->drives.count + settings->bays.count + settings->simulate.count == 0)
        return error_set(error, ERROR_INVALID,
                         "there is nothing to test: give --drive, --bay or --simulate");
    if (settings->limits.hang_timeout_ns < NS_PER_S)
        return error_set(error, ERROR_INVALID, "--hang-timeout must be at least 1s");
    if (settings->spool_limit_bytes < 4 * KIB)
        return error_set(error, ERROR_INVALID, "--spool-limit must be at least 4KiB");
    return text_check_name(settings->bench, "a bench's name", error);
}

static bool read_temperature_limit(const char *text, struct control_limits *limits,
                                   struct error *error)
{
    limits->follows_drive = text_equal(text, "critical");
    limits->temperature_c = LIMIT_WITHOUT_THRESHOLD_C;
    if (limits->follows_drive ||
        units_parse_count(text, 0, HIGHEST_LIMIT_C, &limits->temperature_c, error))
        return true;
    return error_set(error, ERROR_INVALID,
                     "--temperature-limit must be critical, or whole degrees from 0 to %d",
                     HIGHEST_LIMIT_C);
}

static bool run(const struct flags *flags, struct error *error)
{
    struct agent_settings settings = flags->agent;
    if (!check_run_flags(&settings, error))
        return false;
    if (!read_temperature_limit(flags->temperature_limit, &settings.limits, error))
        return false;
    AUTO_FREE char *token = http_read_token(flags->token_file, error);
    settings.daemon.token = token;
    if (token == NULL)
        return false;
    return agent_run(&settings, error);
}

static bool list(const struct flags *flags, struct error *error)
{
    return drive_print_list(NULL, flags->agent.state, flags->json, stdout, error);
}

static bool doctor(const struct flags *flags, struct error *error)
{
    drive_print_doctor(NULL, stdout);
    return true;
}

static bool print_from_daemon(const struct http_target *daemon, const char *path,
                              struct error *error)
{
    AUTO_EXCHANGE struct http_exchange exchange = {0};
    struct http_request request = {.method = "GET", .path = path, .timeout_s = REPORT_TIMEOUT_S};
    if (!http_send(&exchange, daemon, &request, error))
        return error_prefix(error, "%s", path);
    printf("\n## %s\n\n%s\n", path, buffer_text(&exchange.reply));
    return true;
}

static bool print_run(const struct flags *flags, struct error *error)
{
    AUTO_FREE char *token = http_read_token(flags->token_file, error);
    if (token == NULL)
        return false;
    struct http_target daemon = flags->agent.daemon;
    daemon.token = token;
    AUTO_FREE char *path = text_format("/api/v1/runs/%" PRIu64, flags->run);
    AUTO_FREE char *timeline = text_format("%s/timeline", path);
    if (!print_from_daemon(&daemon, path, error))
        return false;
    return print_from_daemon(&daemon, timeline, error);
}

static bool report(const struct flags *flags, struct error *error)
{
    if (flags->run != 0 && flags->token_file == NULL)
        return error_set(error, ERROR_INVALID, "--run needs --token-file, with a viewer's token");
    drive_print_report(NULL, flags->agent.state, stdout);
    if (flags->run == 0)
        return true;
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        return error_set(error, ERROR_SYSTEM, "cannot start libcurl");
    bool printed = print_run(flags, error);
    curl_global_cleanup();
    return printed;
}

static bool forget(const struct flags *flags, struct error *error)
{
    if (flags->arguments.count != 1)
        return error_set(error, ERROR_INVALID, "name one drive, as it was given to --drive");
    AUTO_CLOSE int lock = session_lock_state(flags->agent.state, error);
    if (lock < 0)
        return false;
    if (!drive_forget(flags->agent.state, flags->arguments.items[0], error))
        return false;
    printf("The next start binds %s to the drive that it names then.\n", flags->arguments.items[0]);
    return true;
}

static bool describe_set(const struct flags *flags, struct error *error)
{
    if (flags->arguments.count != 1)
        return error_set(error, ERROR_INVALID, "name one folder");
    AUTO_FILE_SET struct file_set set = {0};
    struct hash hash;
    if (!file_set_list(&set, flags->arguments.items[0], error))
        return false;
    if (!file_set_hash(&set, NULL, &hash, error))
        return false;
    printf("# files: %zu\nsize: %" PRIu64 "B\nhash: %s\n", set.count, set.bytes, hash.text);
    return true;
}

const struct command agent_commands[] = {
    {"run",
     {"ssdlab-agent run", NULL, "Test this bench's drives for a daemon. It overwrites them.",
      "ssdlab-agent run --daemon http://127.0.0.1:8440 --token-file lab/agent.token \\\n"
      "    --state /var/lib/ssdlab-agent --bench bench-1 --drive serial:S4EWNX0R123456\n"
      "ssdlab-agent run --config /etc/ssdlab/agent.yaml\n",
      run_options},
     run},
    {"list",
     {"ssdlab-agent list", NULL, "Show every disk, and whether it could be used. It only reads.",
      "ssdlab-agent list\n", list_options},
     list},
    {"doctor",
     {"ssdlab-agent doctor", NULL, "Say what on this bench would skew results, and how to fix it.",
      "ssdlab-agent doctor\n", no_options},
     doctor},
    {"report",
     {"ssdlab-agent report", NULL, "Print all that a bug report needs. It only reads.",
      "ssdlab-agent report >report.txt\n"
      "ssdlab-agent report --run 7 --daemon http://lab:8440 --token-file viewer.token\n",
      report_options},
     report},
    {"forget",
     {"ssdlab-agent forget", "DRIVE",
      "Unbind a --drive or --erase from the drive that it first named.",
      "ssdlab-agent forget /dev/nvme1n1 --state /var/lib/ssdlab-agent\n", forget_options},
     forget},
    {"set",
     {"ssdlab-agent set", "FOLDER", "Give the size and hash by which a suite names a set of files.",
      "ssdlab-agent set /var/lib/ssdlab-agent/sets/photos\n", no_options},
     describe_set},
    {0},
};
