#include "agent/link/agent.h"

#include <signal.h>
#include <sodium.h>

#include "agent/link/dialogue.h"
#include "proto/clock.h"
#include "proto/file.h"
#include "proto/log.h"
#include "proto/text.h"

enum {
    TICK_MS = 1000,
    MOST_SKIPPED_TICKS = 5,
    LEAVING_TICK_MS = 10,
    LEAVING_MS = 6000, /* how long jobs may take to stop and be reported */
};

static const uint64_t refresh_cpu_a_tick_ns = 5 * NS_PER_MS;
static const int stop_signals[] = {SIGTERM, SIGINT};

/* Syncing may take long, so it is done off the loop. */
struct sync_work {
    uv_work_t work;
    bool busy;
    const char *state;
    int *descriptors;
    size_t count;
};

struct agent {
    const struct agent_settings *settings;
    struct session session;
    struct bench bench;
    struct roster *roster;
    struct dialogue *dialogue;
    uv_loop_t loop;
    uv_async_t wakeup;
    uv_timer_t tick, leaving_tick;
    uv_signal_t signals[COUNT_OF(stop_signals)];
    struct sync_work sync;
    uint64_t ticks_to_skip; /* before the drives are refreshed again */
    uint64_t signalled_at_ms;
};

static void sync_spool(uv_work_t *work)
{
    struct sync_work *sync = work->data;
    for (size_t i = 0; i < sync->count; i++) {
        fdatasync(sync->descriptors[i]);
        close(sync->descriptors[i]);
    }
    struct error error;
    AUTO_FREE char *any_journal = text_format("%s/spool/job", sync->state);
    if (!file_sync_parent(any_journal, &error))
        log_warning("%s", error.message);
}

static void on_spool_synced(uv_work_t *work, int status)
{
    struct sync_work *sync = work->data;
    free(sync->descriptors);
    *sync = (struct sync_work){0};
}

static void start_syncing(struct agent *agent)
{
    struct sync_work *sync = &agent->sync;
    if (sync->busy)
        return;
    roster_take_unsynced(agent->roster, &sync->descriptors, &sync->count);
    sync->busy = sync->count > 0;
    sync->state = agent->settings->state;
    sync->work.data = sync;
    if (sync->busy)
        uv_queue_work(&agent->loop, &sync->work, sync_spool, on_spool_synced);
}

/* Looking after many drives takes time, so it is done less often the longer it takes. Nothing rests
 * on it but what the daemon is shown: each job checks its drive again as it starts. */
static void refresh_drives_if_due(struct agent *agent)
{
    if (agent->ticks_to_skip > 0) {
        agent->ticks_to_skip--;
        return;
    }
    uint64_t before_ns = clock_thread_cpu_ns();
    bool changed = drive_set_refresh(agent->bench.real);
    uint64_t ticks = (clock_thread_cpu_ns() - before_ns) / refresh_cpu_a_tick_ns;
    agent->ticks_to_skip = ticks < MOST_SKIPPED_TICKS ? ticks : MOST_SKIPPED_TICKS;
    if (changed)
        dialogue_say_hello(agent->dialogue);
}

static void on_tick(uv_timer_t *timer)
{
    struct agent *agent = timer->data;
    if (roster_tick(agent->roster))
        dialogue_say_hello(agent->dialogue);
    roster_advance(agent->roster);
    start_syncing(agent);
    refresh_drives_if_due(agent);
    dialogue_report(agent->dialogue);
}

static void wake(void *context)
{
    struct agent *agent = context;
    uv_async_send(&agent->wakeup);
}

static void on_woken(uv_async_t *wakeup)
{
    struct agent *agent = wakeup->data;
    roster_advance(agent->roster);
    dialogue_report(agent->dialogue);
}

static void on_leaving_tick(uv_timer_t *timer)
{
    struct agent *agent = timer->data;
    uint64_t waited_ms = uv_now(&agent->loop) - agent->signalled_at_ms;
    dialogue_report(agent->dialogue);
    if (waited_ms >= LEAVING_MS ||
        (roster_count_running(agent->roster, false) == 0 && dialogue_is_over(agent->dialogue)))
        uv_stop(&agent->loop);
}

static void on_signal(uv_signal_t *handle, int number)
{
    struct agent *agent = handle->data;
    if (uv_is_active((uv_handle_t *)&agent->leaving_tick))
        return;
    log_info("stopping");
    agent->signalled_at_ms = uv_now(&agent->loop);
    dialogue_say_goodbye(agent->dialogue);
    roster_interrupt_all(agent->roster, "the agent was stopped");
    uv_timer_start(&agent->leaving_tick, on_leaving_tick, 0, LEAVING_TICK_MS);
}

static void start_handles(struct agent *agent)
{
    uv_async_init(&agent->loop, &agent->wakeup, on_woken);
    uv_timer_init(&agent->loop, &agent->tick);
    uv_timer_init(&agent->loop, &agent->leaving_tick);
    agent->wakeup.data = agent->tick.data = agent->leaving_tick.data = agent;
    uv_timer_start(&agent->tick, on_tick, TICK_MS, TICK_MS);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        uv_signal_init(&agent->loop, &agent->signals[i]);
        agent->signals[i].data = agent;
        uv_signal_start(&agent->signals[i], on_signal, stop_signals[i]);
    }
}

static void close_handles(struct agent *agent)
{
    uv_close((uv_handle_t *)&agent->wakeup, NULL);
    uv_close((uv_handle_t *)&agent->tick, NULL);
    uv_close((uv_handle_t *)&agent->leaving_tick, NULL);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        uv_close((uv_handle_t *)&agent->signals[i], NULL);
}

static void log_drives(const struct bench *bench)
{
    json_auto_t *drives = bench_describe_drives(bench);
    for (size_t i = 0; i < json_array_size(drives); i++) {
        const json_t *drive = json_array_get(drives, i);
        const char *path = json_get_text_or_empty(drive, "path");
        if (text_equal(json_get_text(drive, "state"), "ready"))
            log_info("%s is ready: %s", path, json_get_text_or_empty(drive, "model"));
        else
            log_warning("%s is refused: %s", path, json_get_text_or_empty(drive, "reason"));
    }
}

static bool run_loop(struct agent *agent, struct error *error)
{
    int result = uv_loop_init(&agent->loop);
    if (result != 0)
        return error_from_errno(error, -result, "cannot start the event loop");
    const struct agent_settings *settings = agent->settings;
    start_handles(agent);
    log_drives(&agent->bench);
    agent->dialogue =
        dialogue_open(&agent->loop, &(struct dialogue_settings){settings->daemon, settings->bench,
                                                                settings->slots, &agent->session,
                                                                &agent->bench, agent->roster});
    uv_run(&agent->loop, UV_RUN_DEFAULT);

    if (roster_count_running(agent->roster, true) > 0) {
        /* Its thread still uses everything. The next start finds its records in the spool. */
        log_warning("stopped while a drive has not answered");
        _exit(EXIT_SUCCESS);
    }
    /* Joins the jobs' threads, whose last act is to wake the loop. */
    roster_close(TAKE(agent->roster));
    close_handles(agent);
    dialogue_close(agent->dialogue);
    uv_run(&agent->loop, UV_RUN_DEFAULT);
    uv_loop_close(&agent->loop);
    log_info("stopped");
    return true;
}

static bool open_roster(struct agent *agent, struct error *error)
{
    const struct agent_settings *settings = agent->settings;
    struct roster_settings roster = {
        settings->state,  settings->spool_limit_bytes, settings->limits, &agent->bench, wake, agent,
        &settings->daemon};
    return (agent->roster = roster_open(&roster, error)) != NULL;
}

bool agent_run(const struct agent_settings *settings, struct error *error)
{
    if (sodium_init() < 0 || curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        return error_set(error, ERROR_SYSTEM, "cannot start libsodium or libcurl");
    signal(SIGPIPE, SIG_IGN);
    struct agent agent = {.settings = settings};
    struct drive_settings real = {.state = settings->state,
                                  .bench = settings->bench,
                                  .drives = settings->drives,
                                  .erase = settings->erase,
                                  .bays = settings->bays};
    struct sim_settings simulated = {settings->bench, settings->simulate,
                                     settings->simulation_speed};
    bool ran = session_open(&agent.session, settings->state, error) &&
               bench_open(&agent.bench, &real, &simulated, error) && open_roster(&agent, error) &&
               run_loop(&agent, error);
    if (agent.roster != NULL)
        roster_close(agent.roster);
    bench_close(&agent.bench);
    session_close(&agent.session);
    curl_global_cleanup();
    return ran;
}
