#include "agent/engine/load.h"

#include "agent/engine/cores.h"
#include "agent/engine/doubts.h"
#include "agent/engine/wakeup.h"
#include "proto/clock.h"
#include "proto/units.h"

struct disturber {
    pthread_t thread;
    bool running, failed;
    uint64_t began_ns, ended_ns; /* 0 if it never came to it */
    struct error error;
};

struct load {
    const struct load_target *target;
    struct crew crew;
    struct sampler *sampler;
    struct worker *workers;
    size_t hired; /* workers whose thread exists */
    struct disturber disturber;
    uint64_t overslept_ns; /* the most by which the sampler woke late */
};

static bool check_memory(const struct step *step, struct error *error)
{
    double needed = (double)pool_size_bytes(&step->load) * (double)step->load.threads;
    double installed = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return needed <= installed / 2 ||
           error_set(error, ERROR_TOO_LARGE,
                     "block, depth and threads need %s of buffers, over half of the bench's %s",
                     units_format_size(needed, UNITS_BINARY).text,
                     units_format_size(installed, UNITS_BINARY).text);
}

static uint64_t planned_end_ns(const struct crew *crew)
{
    return crew->step->duration_ns > 0 ? crew->timetable->start_ns + crew->step->duration_ns
                                       : UINT64_MAX;
}

static void *run_disturber(void *argument)
{
    struct load *load = argument;
    struct crew *crew = &load->crew;
    struct disturber *disturber = &load->disturber;
    if (control_sleep_until(crew->control,
                            crew->timetable->start_ns + crew->step->load.disturbance.after_ns)) {
        disturber->began_ns = clock_boot_ns();
        disturber->failed = !load->target->disturb(load->target->context, crew->step, crew->control,
                                                   &disturber->error);
        disturber->ended_ns = clock_boot_ns();
    }
    if (disturber->failed)
        control_stop(crew->control);
    atomic_store(&crew->stop_at_ns, planned_end_ns(crew));
    return NULL;
}

static bool start_thread(pthread_t *thread, void *(*run)(void *), void *argument,
                         struct error *error)
{
    int result = pthread_create(thread, NULL, run, argument);
    return result == 0 || error_from_errno(error, result, "cannot start a thread for the load");
}

static bool hire_workers(struct load *load, const struct core_claim *cores, struct error *error)
{
    struct crew *crew = &load->crew;
    for (; load->hired < crew->step->load.threads; load->hired++) {
        struct worker *worker = &load->workers[load->hired];
        *worker = (struct worker){.crew = crew,
                                  .meter = &load->sampler->meters[load->hired],
                                  .pattern = pattern_for_thread(crew->step, load->hired),
                                  .cpus = cores_for_thread(cores, load->hired)};
        atomic_fetch_add(&crew->preparing, 1);
        if (!start_thread(&worker->thread, worker_run, worker, error)) {
            atomic_fetch_sub(&crew->preparing, 1);
            return false;
        }
    }
    return true;
}

/* Every thread has its ring and its data before the clock starts. */
static bool start_load(struct load *load, const struct core_claim *cores, struct error *error)
{
    struct crew *crew = &load->crew;
    bool ready = hire_workers(load, cores, error);
    for (unsigned left; (left = atomic_load(&crew->preparing)) > 0;)
        wakeup_wait(&crew->preparing, left, UINT64_MAX);

    sampler_start(load->sampler);
    if (crew->step->load.disturbance.kind == DISTURB_NONE)
        atomic_store(&crew->stop_at_ns, planned_end_ns(crew));
    else if (ready)
        ready = load->disturber.running =
            start_thread(&load->disturber.thread, run_disturber, load, error);
    if (!ready)
        control_stop(crew->control);
    atomic_store(&crew->working, (unsigned)load->hired);
    atomic_store(&crew->started, 1);
    wakeup_all(&crew->started);
    return ready;
}

/* A thread visits its meter only when requests have completed. */
static unsigned count_visits(const struct load *load)
{
    unsigned visits = 0;
    for (size_t i = 0; i < load->hired; i++)
        visits += atomic_load(&load->sampler->meters[i].visits);
    return visits;
}

static void sleep_until_due(struct load *load, unsigned working, uint64_t due_ns)
{
    uint64_t asleep_ns = clock_boot_ns();
    wakeup_wait(&load->crew.working, working, due_ns);
    uint64_t expected_ns = due_ns > asleep_ns ? due_ns : asleep_ns, awake_ns = clock_boot_ns();
    if (awake_ns > expected_ns + load->overslept_ns)
        load->overslept_ns = awake_ns - expected_ns;
}

static void sample_until_ended(struct load *load)
{
    unsigned visits_before = 0;
    for (;;) {
        uint64_t now_ns = clock_boot_ns();
        unsigned working = atomic_load(&load->crew.working);
        unsigned visits = count_visits(load);
        if (visits != visits_before)
            control_note_progress(load->crew.control);
        visits_before = visits;
        if (working == 0)
            return;
        sleep_until_due(load, working, sampler_advance(load->sampler, now_ns));
    }
}

static bool join_disturber(struct load *load, struct step_report *report, struct error *error)
{
    const struct disturber *disturber = &load->disturber;
    if (disturber->running)
        pthread_join(disturber->thread, NULL);
    if (disturber->began_ns != 0) {
        uint64_t start_ns = load->crew.timetable->start_ns;
        step_report_add_event(report, "trim-start", disturber->began_ns - start_ns);
        step_report_add_event(report, "trim-end", disturber->ended_ns - start_ns);
    }
    if (disturber->failed)
        *error = disturber->error;
    return !disturber->failed;
}

static bool finish_load(struct load *load, struct step_report *report, struct error *error)
{
    bool sound = join_disturber(load, report, error);
    uint64_t start_ns = load->crew.timetable->start_ns, end_ns = start_ns;
    for (size_t i = 0; i < load->hired; i++) {
        const struct worker *worker = &load->workers[i];
        pthread_join(worker->thread, NULL);
        if (worker->failed && sound) {
            *error = worker->error;
            sound = false;
        }
        end_ns = worker->ended_ns > end_ns ? worker->ended_ns : end_ns;
        report->cpu_ns += worker->cpu_ns;
    }
    doubts_flag_sampling(load->sampler, load->overslept_ns, report);
    sampler_finish(load->sampler, end_ns, report);
    if (sound)
        doubts_flag_load(load->crew.step, load->workers, start_ns, report);
    return sound;
}

bool load_run(const struct load_target *target, const struct step *step, struct control *control,
              struct step_report *report, struct error *error)
{
    if (!pattern_check(step, error) || !check_memory(step, error))
        return false;
    AUTO_FREE struct worker *workers = memory_new(step->load.threads, sizeof *workers);
    struct sampler *sampler = sampler_new(step, step->load.threads, control, target->thermometer);
    struct load load = {.target = target,
                        .sampler = sampler,
                        .workers = workers,
                        .crew = {.step = step,
                                 .descriptor = target->descriptor,
                                 .control = control,
                                 .timetable = &sampler->timetable,
                                 .stop_at_ns = UINT64_MAX}};
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    sched_getaffinity(0, sizeof allowed, &allowed);
    struct core_claim cores = cores_claim(NULL, &allowed, target->numa_node, step->load.threads);

    control_note_progress(control);
    bool started = start_load(&load, &cores, error);
    sample_until_ended(&load);
    bool finished = finish_load(&load, report, error);
    cores_release(&cores);
    return started && finished;
}
