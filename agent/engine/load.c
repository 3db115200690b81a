#include "agent/engine/load.h"

#include <sys/param.h>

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

struct stream {
    struct crew crew;
    struct sampler *sampler;
    struct worker *workers;
    size_t hired; /* workers whose thread exists */
};

struct load {
    const struct load_target *target;
    struct control *control;
    struct gate gate;
    struct stream streams[STEP_MAX_STREAMS];
    size_t stream_count;
    unsigned hired;             /* of all streams */
    struct disturber disturber; /* only a load that runs alone has one */
    uint64_t overslept_ns;      /* the most by which the sampler woke late */
    struct cpu_times cpus;      /* as it began, and after its end during it */
};

static bool check_streams(const struct step *steps, struct error *error)
{
    double needed = 0;
    for (size_t i = 0; i < step_count_streams(steps); i++) {
        if (!pattern_check(&steps[i], error))
            return false;
        needed += (double)pool_size_bytes(&steps[i].load) * (double)steps[i].load.threads;
    }
    double installed = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    if (needed <= installed / 2)
        return true;
    return error_set(error, ERROR_TOO_LARGE,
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
    struct crew *crew = &load->streams[0].crew;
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
    if (result == 0)
        return true;
    return error_from_errno(error, result, "cannot start a thread for the load");
}

static void open_stream(struct load *load, const struct step *step)
{
    const struct load_target *target = load->target;
    struct stream *stream = &load->streams[load->stream_count];
    stream->workers = memory_new(step->load.threads, sizeof *stream->workers);
    stream->sampler = sampler_new(step, step->load.threads, load->control, target->thermometer);
    stream->sampler->stream = (uint8_t)load->stream_count++;
    stream->crew = (struct crew){.step = step,
                                 .descriptor = target->descriptor,
                                 .control = load->control,
                                 .timetable = &stream->sampler->timetable,
                                 .stamps = target->stamps,
                                 .gate = &load->gate,
                                 .stop_at_ns = UINT64_MAX};
}

static bool hire_workers(struct load *load, struct stream *stream, const struct core_claim *cores,
                         struct error *error)
{
    const struct step *step = stream->crew.step;
    for (; stream->hired < step->load.threads; stream->hired++) {
        struct worker *worker = &stream->workers[stream->hired];
        worker->crew = &stream->crew;
        worker->meter = &stream->sampler->meters[stream->hired];
        worker->pattern = pattern_for_thread(step, stream->hired);
        worker->cadence = cadence_for_thread(&step->load, stream->hired);
        worker->cpus = cores_for_thread(cores, load->hired);
        atomic_fetch_add(&load->gate.preparing, 1);
        if (!start_thread(&worker->thread, worker_run, worker, error)) {
            atomic_fetch_sub(&load->gate.preparing, 1);
            return false;
        }
        load->hired++;
    }
    return true;
}

static void start_clocks(struct load *load)
{
    uint64_t start_ns = clock_boot_ns();
    for (size_t i = 0; i < load->stream_count; i++) {
        struct stream *stream = &load->streams[i];
        stream->sampler->timetable.start_ns = start_ns;
        atomic_store(&stream->crew.working, (unsigned)stream->hired);
        if (stream->crew.step->load.disturbance.kind == DISTURB_NONE)
            atomic_store(&stream->crew.stop_at_ns, planned_end_ns(&stream->crew));
    }
}

/* Every thread has its ring and its data before the clock starts. */
static bool start_load(struct load *load, const struct core_claim *cores, struct error *error)
{
    struct gate *gate = &load->gate;
    bool ready = true;
    for (size_t i = 0; ready && i < load->stream_count; i++)
        ready = hire_workers(load, &load->streams[i], cores, error);
    for (unsigned left; (left = atomic_load(&gate->preparing)) > 0;)
        wakeup_wait(&gate->preparing, left, UINT64_MAX);

    load->cpus = cpu_times_read(NULL);
    start_clocks(load);
    if (ready && load->streams[0].crew.step->load.disturbance.kind != DISTURB_NONE) {
        ready = start_thread(&load->disturber.thread, run_disturber, load, error);
        load->disturber.running = ready;
    }
    if (!ready)
        control_stop(load->control);
    atomic_store(&gate->working, load->hired);
    atomic_store(&gate->started, 1);
    wakeup_all(&gate->started);
    return ready;
}

/* A thread visits its meter only when requests have completed, or none is pending. */
static unsigned count_visits(const struct load *load)
{
    unsigned visits = 0;
    for (size_t i = 0; i < load->stream_count; i++)
        for (size_t thread = 0; thread < load->streams[i].hired; thread++)
            visits += atomic_load(&load->streams[i].sampler->meters[thread].visits);
    return visits;
}

/* Gives the time at which to call again. A stream that has ended gets no more samples. */
static uint64_t advance_samplers(struct load *load, uint64_t now_ns)
{
    uint64_t next_ns = now_ns + NS_PER_S;
    for (size_t i = 0; i < load->stream_count; i++) {
        struct stream *stream = &load->streams[i];
        if (atomic_load(&stream->crew.working) == 0)
            continue;
        uint64_t due_ns = sampler_advance(stream->sampler, now_ns);
        next_ns = MIN(next_ns, due_ns);
    }
    return next_ns;
}

static void sleep_until_due(struct load *load, unsigned working, uint64_t due_ns)
{
    uint64_t asleep_ns = clock_boot_ns();
    wakeup_wait(&load->gate.working, working, due_ns);
    uint64_t expected_ns = due_ns > asleep_ns ? due_ns : asleep_ns, awake_ns = clock_boot_ns();
    if (awake_ns > expected_ns + load->overslept_ns)
        load->overslept_ns = awake_ns - expected_ns;
}

static void sample_until_ended(struct load *load)
{
    unsigned visits_before = 0;
    for (;;) {
        uint64_t now_ns = clock_boot_ns();
        unsigned working = atomic_load(&load->gate.working);
        unsigned visits = count_visits(load);
        if (visits != visits_before)
            control_note_progress(load->control);
        visits_before = visits;
        if (working == 0)
            return;
        sleep_until_due(load, working, advance_samplers(load, now_ns));
    }
}

static bool join_disturber(struct load *load, struct step_report *report, struct error *error)
{
    const struct disturber *disturber = &load->disturber;
    if (disturber->running)
        pthread_join(disturber->thread, NULL);
    if (disturber->began_ns != 0) {
        uint64_t start_ns = load->streams[0].crew.timetable->start_ns;
        step_report_add_event(report, "trim-start", disturber->began_ns - start_ns);
        step_report_add_event(report, "trim-end", disturber->ended_ns - start_ns);
    }
    if (disturber->failed)
        *error = disturber->error;
    return !disturber->failed;
}

/* The error is that of the first thread that failed, unless the load was unsound before. */
static bool join_workers(struct stream *stream, bool sound, struct error *error)
{
    for (size_t i = 0; i < stream->hired; i++) {
        const struct worker *worker = &stream->workers[i];
        pthread_join(worker->thread, NULL);
        if (worker->failed && sound) {
            *error = worker->error;
            sound = false;
        }
    }
    return sound;
}

static void close_stream(const struct load *load, struct stream *stream, bool sound,
                         struct step_report *report)
{
    const struct step *step = stream->crew.step;
    uint64_t start_ns = stream->crew.timetable->start_ns, end_ns = start_ns;
    struct spot_checks checks = {0};
    for (size_t i = 0; i < stream->hired; i++) {
        const struct worker *worker = &stream->workers[i];
        end_ns = MAX(end_ns, worker->ended_ns);
        report->cpu_ns += worker->cpu_ns;
        histogram_merge_at(&report->response, &worker->response);
        histogram_merge_at(&report->flush_latency, &worker->flush_latency);
        spot_checks_add(&checks, &worker->checks);
    }
    spot_checks_report(&checks, step, report);
    doubts_flag_sampling(stream->sampler, load->overslept_ns, report);
    sampler_finish(stream->sampler, end_ns, report);
    if (sound)
        doubts_flag_load(step, stream->workers, start_ns, &load->cpus, report);
    free(stream->workers);
}

static bool finish_load(struct load *load, bool sound, struct step_report *reports,
                        struct error *error)
{
    if (!join_disturber(load, reports, error))
        sound = false;
    for (size_t i = 0; i < load->stream_count; i++)
        sound = join_workers(&load->streams[i], sound, error);
    for (size_t i = 0; i < load->stream_count; i++)
        close_stream(load, &load->streams[i], sound, &reports[i]);
    return sound;
}

bool load_run(const struct load_target *target, const struct step *step, struct control *control,
              struct step_report *report, struct error *error)
{
    if (!check_streams(step, error))
        return false;
    struct load load = {.target = target, .control = control};
    size_t threads = 0;
    for (size_t i = 0; i < step_count_streams(step); i++) {
        open_stream(&load, &step[i]);
        threads += step[i].load.threads;
    }
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    sched_getaffinity(0, sizeof allowed, &allowed);
    struct core_claim cores = cores_claim(NULL, &allowed, target->numa_node, threads);

    control_note_progress(control);
    bool started = start_load(&load, &cores, error);
    sample_until_ended(&load);
    cpu_times_end(&load.cpus, NULL);
    bool finished = finish_load(&load, started, report, error);
    for (size_t i = 0; i < load.stream_count; i++)
        cores_describe(&cores, report[i].facts);
    cpu_times_free(&load.cpus);
    cores_release(&cores);
    return finished;
}
