#include "daemon/cli/demo.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>

#include "daemon/cli/child.h"
#include "daemon/cli/command.h"
#include "daemon/cli/demo_programme.h"
#include "daemon/cli/terminal.h"
#include "daemon/cli/watch.h"
#include "proto/clock.h"
#include "proto/file.h"
#include "proto/text.h"
#include "proto/units.h"

enum { STARTING_POLL_MS = 20, OPEN_FOLDERS = 16 };
static const off_t scratch_bytes = GIB;

struct demo_flags {
    const char *listen;
    uint64_t speed;
    bool keep;
};

static const struct option_spec options[] = {
    {"listen", OPTION_TEXT, offsetof(struct demo_flags, listen), "HOST:PORT",
     "where to listen (default: " DEFAULT_LISTEN ", or a free port if that is taken)"},
    {"simulation-speed", OPTION_COUNT, offsetof(struct demo_flags, speed), "N",
     "the most simulated seconds in a real one; 0 for no limit", "250", .most = 1000000},
    {"keep", OPTION_FLAG, offsetof(struct demo_flags, keep), NULL, "keep the folder at the end"},
    {NULL},
};

const struct command_spec demo_spec = {
    .name = "ssdlab demo",
    .summary = "Start a lab with simulated drives and a scratch file, and test them.\n"
               "It touches no real drive, and Ctrl-C removes all of it.",
    .examples = "  ssdlab demo\n"
                "  ssdlab demo --simulation-speed 0 --keep\n",
    .options = options,
};

struct demo {
    struct demo_flags flags;
    sigset_t stop_signals;
    bool interrupted;
    char *program, *folder, *url;
    struct child daemon, agent;
    struct client client;
};

/* False when the demo must end: it was interrupted, or one of its programs has. */
static bool wait_a_moment(struct demo *demo, long ms, struct error *error)
{
    struct timespec length = {.tv_nsec = ms * (long)NS_PER_MS};
    demo->interrupted = sigtimedwait(&demo->stop_signals, NULL, &length) > 0;
    if (demo->interrupted)
        return false;
    if (!child_check(&demo->daemon, error))
        return false;
    return child_check(&demo->agent, error);
}

static bool make_folder(struct demo *demo, struct error *error)
{
    demo->program = realpath("/proc/self/exe", NULL);
    if (demo->program == NULL)
        return error_from_errno(error, errno, "cannot find this program's file");
    /* /tmp may be in memory, and the scratch file should show a disk. */
    const char *parent = getenv("TMPDIR");
    parent = parent != NULL && parent[0] != '\0' ? parent : "/var/tmp";
    AUTO_FREE char *folder = text_format("%s/ssdlab-demo-XXXXXX", parent);
    if (mkdtemp(folder) == NULL)
        return error_from_errno(error, errno, "cannot make a folder in %s", parent);
    demo->folder = TAKE(folder);
    return true;
}

static char *find_url(const char *log_path)
{
    static const char lead[] = "listening on ";
    struct error ignored;
    AUTO_BUFFER struct buffer log = {0};
    const char *at =
        file_read(log_path, MIB, &log, &ignored) ? strstr(buffer_text(&log), lead) : NULL;
    if (at == NULL || strchr(at, '\n') == NULL)
        return NULL;
    at += strlen(lead);
    return text_format("%.*s", (int)strcspn(at, " \n"), at);
}

static bool start_daemon_at(struct demo *demo, const char *listen, struct error *error)
{
    AUTO_FREE char *data = text_format("%s/data", demo->folder);
    const char *words[] = {demo->program, "serve", "--data", data, "--listen", listen, NULL};
    if (!child_start(&demo->daemon, "daemon", demo->folder, words, error))
        return false;
    while ((demo->url = find_url(demo->daemon.log_path)) == NULL)
        if (!wait_a_moment(demo, STARTING_POLL_MS, error))
            return false;
    AUTO_FREE char *token_file = text_format("%s/operator.token", data);
    return client_open(&demo->client, demo->url, token_file, NULL, error);
}

static bool start_daemon(struct demo *demo, struct error *error)
{
    if (demo->flags.listen != NULL)
        return start_daemon_at(demo, demo->flags.listen, error);
    if (start_daemon_at(demo, DEFAULT_LISTEN, error))
        return true;
    if (demo->interrupted || demo->url != NULL)
        return false;
    return start_daemon_at(demo, "127.0.0.1:0", error);
}

static bool start_agent(struct demo *demo, struct error *error)
{
    AUTO_FREE char *scratch = text_format("%s/scratch.img", demo->folder);
    AUTO_CLOSE int descriptor = open(scratch, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor < 0 || ftruncate(descriptor, scratch_bytes) != 0)
        return error_from_errno(error, errno, "cannot make %s", scratch);
    close(descriptor);
    descriptor = -1;

    int folder_length = (int)(strrchr(demo->program, '/') - demo->program);
    AUTO_FREE char *program = text_format("%.*s/ssdlab-agent", folder_length, demo->program);
    AUTO_FREE char *token_file = text_format("%s/data/agent.token", demo->folder);
    AUTO_FREE char *state = text_format("%s/agent", demo->folder);
    AUTO_FREE char *speed = text_format("%" PRIu64, demo->flags.speed);
    const char *fixed[] = {
        program, "run",     "--daemon", demo->url, "--token-file", token_file,           "--state",
        state,   "--bench", "demo",     "--drive", scratch,        "--simulation-speed", speed};
    const char *words[COUNT_OF(fixed) + 2 * (size_t)DEMO_SIMULATED_DRIVES + 1] = {0};
    memcpy(words, fixed, sizeof fixed);
    for (size_t i = 0; i < DEMO_SIMULATED_DRIVES; i++) {
        words[COUNT_OF(fixed) + 2 * i] = "--simulate";
        words[COUNT_OF(fixed) + 2 * i + 1] = demo_profile(i);
    }
    return child_start(&demo->agent, "agent", demo->folder, words, error);
}

static json_t *await_drives(struct demo *demo, struct error *error)
{
    do {
        json_auto_t *drives = client_list(&demo->client, "/drives", 0, error);
        if (drives == NULL || json_array_size(drives) > DEMO_SIMULATED_DRIVES)
            return json_incref(drives);
    } while (wait_a_moment(demo, STARTING_POLL_MS, error));
    return NULL;
}

static void print_welcome(const struct demo *demo)
{
    printf("\nThe lab is running. This link signs you in:\n\n    %s/#token=%s\n\n", demo->url,
           demo->client.token);
    printf("For the commands, in another terminal:\n\n"
           "    export SSDLAB_DAEMON=%s SSDLAB_TOKEN_FILE=%s/data/operator.token\n"
           "    %s drives\n\n",
           demo->url, demo->folder, demo->program);
    demo_describe_programme();
    printf("Ctrl-C stops the lab%s.\n\n", demo->flags.keep ? "" : " and removes its files");
    fflush(stdout);
}

/* Returns only when the demo must end. */
static void run_lab(struct demo *demo, struct error *error)
{
    if (!make_folder(demo, error))
        return;
    if (!start_daemon(demo, error))
        return;
    if (!start_agent(demo, error))
        return;
    json_auto_t *drives = await_drives(demo, error);
    AUTO_WATCH struct watch watch = {.runs = json_array()};
    if (drives == NULL)
        return;
    if (!demo_queue_runs(&demo->client, drives, watch.runs, error))
        return;
    print_welcome(demo);

    uint64_t start_ns = clock_boot_ns();
    while (!watch_has_ended(&watch)) {
        if (!watch_update(&watch, &demo->client, error))
            return;
        if (!wait_a_moment(demo, WATCH_INTERVAL_MS, error))
            return;
    }
    printf("\nAll runs have ended, after %s.\n\n",
           units_format_duration((double)(clock_boot_ns() - start_ns)).text);
    demo_point_to_results(demo->url, demo->program);
    fflush(stdout);
    while (wait_a_moment(demo, WATCH_INTERVAL_MS, error))
        continue;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    return remove(path);
}

static int close_lab(struct demo *demo, int status)
{
    struct error error;
    client_close(&demo->client);
    if (!child_stop(&demo->agent, &error))
        status = command_fail(&error, EXIT_FAILURE);
    if (!child_stop(&demo->daemon, &error))
        status = command_fail(&error, EXIT_FAILURE);
    if (demo->folder != NULL && (demo->flags.keep || nftw(demo->folder, remove_entry, OPEN_FOLDERS,
                                                          FTW_DEPTH | FTW_PHYS | FTW_MOUNT) != 0))
        terminal_say(stdout, "The lab's files are left in %s", demo->folder);
    free(demo->program);
    free(demo->folder);
    free(demo->url);
    return status;
}

int demo_command(int count, char *const words[])
{
    struct error error;
    struct demo demo = {0};
    AUTO_COMMAND_LINE struct command_line line = {0};
    if (!options_parse(&demo_spec, count, words, &demo.flags, &line, &error))
        return command_fail(&error, EXIT_MISTAKE);
    if (line.wants_help) {
        options_print_help(&demo_spec, stdout);
        return EXIT_SUCCESS;
    }
    sigemptyset(&demo.stop_signals);
    sigaddset(&demo.stop_signals, SIGINT);
    sigaddset(&demo.stop_signals, SIGTERM);
    sigaddset(&demo.stop_signals, SIGHUP);
    sigprocmask(SIG_BLOCK, &demo.stop_signals, NULL);
    /* A reader of the output that goes away must not end the demo before it has cleaned up. */
    signal(SIGPIPE, SIG_IGN);
    curl_global_init(CURL_GLOBAL_DEFAULT);
    run_lab(&demo, &error);
    int status =
        close_lab(&demo, demo.interrupted ? EXIT_SUCCESS : command_fail(&error, EXIT_FAILURE));
    curl_global_cleanup();
    return status;
}
