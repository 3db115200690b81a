#include "tests/unit/schedule/world.h"

#include "daemon/schedule/outlook.h"
#include "proto/text.h"
#include "tests/unit/schedule/rig.h"
#include "tests/unit/unit.h"

void world_fail(const struct world *world, const char *what, const char *file, int line)
{
    unit_fail(file, line, what,
              text_format("broken with seed %llu", (unsigned long long)world->seed));
}

uint64_t world_roll(struct world *world, uint64_t sides)
{
    world->dice = world->dice * 6364136223846793005U + 1442695040888963407U;
    return (world->dice >> 24) % sides;
}

void world_send(struct world *world, struct packet packet)
{
    uint64_t fate = world->hostile ? world_roll(world, 10) : 9;
    for (int copies = fate == 0 ? 0 : fate == 1 ? 2 : 1; copies > 0; copies--) {
        bool late = fate == 1 || fate == 2;
        packet.arrives_ns = world->now_ns + (late ? world_roll(world, SECONDS(120)) : 0);
        if (world->packet_count < WORLD_PACKETS)
            world->packets[world->packet_count++] = packet;
    }
}

void world_deliver(struct world *world)
{
    for (size_t i = 0; i < world->packet_count;) {
        if (world->packets[i].arrives_ns > world->now_ns) {
            i++;
            continue;
        }
        struct packet packet = world->packets[i];
        world->packets[i] = world->packets[--world->packet_count];
        if (packet.type <= PACKET_REPORT)
            daemon_take(world, &packet);
        else if (packet.session == world->agent.session) /* an answer dies with its process */
            agent_take(world, &packet);
    }
}

static void check_start(struct world *world, const struct order *order)
{
    const struct world_agent *agent = &world->agent;
    uint64_t running = 0;
    for (size_t i = 0; i < agent->job_count; i++) {
        running += !agent->jobs[i].ended;
        world_check(world, agent->jobs[i].ended || agent->jobs[i].order.drive != order->drive);
    }
    world_check(world, running < world->slots);
    if (!order->outline.measures)
        return;
    const struct held_job *before = &agent->last[order->drive];
    world_check(world, before->ended && before->outcome == JOB_DONE);
    world_check(world, before->order.run == order->run && before->order.trial == order->trial &&
                           before->order.attempt == order->attempt &&
                           before->order.job + 1 == order->job);
    world_check(world, world->now_ns - before->end_ns >= order->outline.pause_ns);
    world->measurements++;
}

static void start_job(struct world *world, const struct order *order)
{
    struct world_agent *agent = &world->agent;
    for (size_t i = 0; i < agent->seen_count; i++)
        if (agent->seen[i] == order->number)
            return;
    check_start(world, order);
    world_check(world, agent->job_count < WORLD_HELD_JOBS);
    *ARRAY_APPEND(agent->seen, agent->seen_count) = order->number;
    uint64_t takes_ns =
        order->outline.expected_ns / 2 + world_roll(world, order->outline.expected_ns);
    agent->jobs[agent->job_count++] =
        (struct held_job){.order = *order, .end_ns = world->now_ns + takes_ns};
}

static void end_job(struct world *world, struct held_job *job, enum job_outcome outcome)
{
    job->ended = true;
    job->outcome = outcome;
    job->end_ns = world->now_ns;
    job->ended_clock_ns = world->now_ns - world->agent.booted_ns;
    world->agent.last[job->order.drive] = *job;
}

void agent_take(struct world *world, const struct packet *packet)
{
    struct world_agent *agent = &world->agent;
    if (packet->type == PACKET_START)
        start_job(world, &packet->job.order);
    for (size_t i = 0; i < agent->job_count; i++) {
        struct held_job *job = &agent->jobs[i];
        if (job->order.number != packet->job.order.number)
            continue;
        if (packet->type == PACKET_STOP && !job->ended)
            end_job(world, job, JOB_CANCELLED);
        if (packet->type == PACKET_ACK)
            *job = agent->jobs[--agent->job_count];
    }
}

void agent_work(struct world *world)
{
    static const enum job_outcome mishaps[] = {JOB_FAILED, JOB_SPOILED, JOB_SPOILED};
    struct world_agent *agent = &world->agent;
    struct packet packet = {.type = PACKET_REPORT,
                            .session = agent->session,
                            .clock_ns = world->now_ns - agent->booted_ns};
    for (size_t i = 0; i < agent->job_count; i++) {
        struct held_job *job = &agent->jobs[i];
        uint64_t fate = world->hostile ? world_roll(world, 40) : COUNT_OF(mishaps);
        if (!job->ended && job->end_ns <= world->now_ns)
            end_job(world, job, fate < COUNT_OF(mishaps) ? mishaps[fate] : JOB_DONE);
        packet.job = *job;
        packet.numbers[packet.number_count++] = job->order.number;
        world_send(world, packet);
    }
    packet.type = world_roll(world, 3) == 0 ? PACKET_HELLO : PACKET_POLL;
    world_send(world, packet);
}

void agent_crash(struct world *world, bool reboot)
{
    struct world_agent *agent = &world->agent;
    agent->session++;
    for (size_t i = 0; i < agent->job_count; i++)
        if (!agent->jobs[i].ended)
            end_job(world, &agent->jobs[i], JOB_INTERRUPTED);
    for (size_t drive = 0; drive <= WORLD_DRIVES; drive++)
        agent->last[drive] = (struct held_job){0};
    if (reboot)
        agent->booted_ns = world->now_ns - 1;
    if (world_roll(world, 4) == 0)
        agent->job_count = 0; /* its spool is lost too */
}

void daemon_step(struct world *world, struct event event)
{
    CLEANUP(effects_free) struct effects effects = {0};
    event.bench = RIG_BENCH;
    schedule_step(world->scheduler, &event, world->now_ns + world->daemon_clock_ahead_ns, &effects);
    for (size_t i = 0; i < effects.count; i++) {
        const struct effect *effect = &effects.items[i];
        struct world_run *run = &world->runs[effect->run];
        if (effect->type == EFFECT_PROGRESS)
            run->stored.progress = effect->progress;
        world_check(world, effect->type != EFFECT_RELEASE || run->ends == 0);
        world_check(world, effect->progress.failures <= MAX_FAILED_ATTEMPTS);
        run->ends += effect->type == EFFECT_RUN_DONE || effect->type == EFFECT_RUN_FAILED ||
                     effect->type == EFFECT_RUN_CANCELLED;
        run->gone |= effect->type == EFFECT_RUN_GONE;
        world->retries += effect->type == EFFECT_RETRY;
        world->runs_done += effect->type == EFFECT_RUN_DONE;
    }
}

static const struct scheduled_run *run_of_job(const struct world *world, uint64_t number)
{
    for (const struct scheduled_drive *drive = world->scheduler->bench_list->drives; drive != NULL;
         drive = drive->next)
        if (drive->runs != NULL && drive->runs->progress.active_job == number)
            return drive->runs;
    return NULL;
}

static void take_report(struct world *world, const struct packet *packet)
{
    const struct held_job *job = &packet->job;
    if (packet->session == world->known_session)
        daemon_step(world, (struct event){.type = EVENT_HEARD, .clock_ns = packet->clock_ns});
    const struct scheduled_run *run = run_of_job(world, job->order.number);
    if (run != NULL) {
        int64_t id = run->id;
        daemon_step(world, (struct event){.type = EVENT_CONFIRMED, .run = id});
        if (job->ended)
            daemon_step(world,
                        (struct event){.type = EVENT_JOB_END,
                                       .run = id,
                                       .end = {job->outcome, "bad luck", job->ended_clock_ns}});
    }
    if (job->ended)
        world_send(world,
                   (struct packet){.type = PACKET_ACK, .session = packet->session, .job = *job});
}

static void answer_poll(struct world *world, const struct packet *poll)
{
    struct packet answer = {.type = PACKET_STOP, .session = poll->session};
    for (size_t i = 0; i < poll->number_count; i++) {
        const struct scheduled_run *run = run_of_job(world, poll->numbers[i]);
        answer.job.order.number = poll->numbers[i];
        if (run == NULL || run->progress.stop != STOP_NONE)
            world_send(world, answer);
    }
    answer.type = PACKET_START;
    for (const struct scheduled_drive *drive = world->scheduler->bench_list->drives; drive != NULL;
         drive = drive->next) {
        const struct scheduled_run *run = drive->runs;
        if (run == NULL || run->progress.active_job == 0 || run->confirmed_ns != 0)
            continue;
        answer.job.order =
            (struct order){run->progress.active_job, drive->id,         run->id,
                           run->progress.trial,      run->progress.job, run->progress.retries,
                           *outlook_next_job(run)};
        daemon_step(world, (struct event){.type = EVENT_OFFERED, .run = run->id});
        world_send(world, answer);
    }
}

void daemon_take(struct world *world, const struct packet *packet)
{
    static const struct drive_sighting drives[WORLD_DRIVES] = {
        {1, false, DRIVE_READY}, {2, false, DRIVE_READY}, {3, false, DRIVE_READY}};
    struct event event = {.type = EVENT_HELLO,
                          .clock_ns = packet->clock_ns,
                          .jobs = packet->numbers,
                          .job_count = packet->number_count,
                          .new_session = packet->session != world->known_session,
                          .slots = world->slots,
                          .drives = drives,
                          .drive_count = WORLD_DRIVES};
    if (packet->type == PACKET_REPORT) {
        take_report(world, packet);
    } else if (packet->type == PACKET_HELLO && packet->session >= world->known_session) {
        /* The lab refuses a session that another has followed. */
        world->known_session = packet->session;
        daemon_step(world, event);
    } else if (packet->type == PACKET_POLL && !event.new_session &&
               world->scheduler->bench_list->online) {
        event.type = EVENT_POLL;
        daemon_step(world, event);
        answer_poll(world, packet);
    }
}

void daemon_restart(struct world *world)
{
    schedule_free(world->scheduler);
    world->scheduler = schedule_new(world->now_ns);
    world->daemon_clock_ahead_ns = world_roll(world, SECONDS(1000)) * 100;
    uint64_t now_ns = world->now_ns + world->daemon_clock_ahead_ns;
    schedule_restore_bench(world->scheduler, RIG_BENCH, now_ns);
    for (int64_t drive = 1; drive <= WORLD_DRIVES; drive++)
        schedule_restore_drive(world->scheduler, drive, RIG_BENCH, false);
    for (size_t id = 1; id <= WORLD_RUNS; id++) {
        struct stored_run stored = world->runs[id].stored;
        if (!world->runs[id].submitted || world->runs[id].gone)
            continue;
        stored.trials = copy_trials(stored.trials, stored.trial_count);
        stored.quiet_for_ns = world_roll(world, SECONDS(1000)) * 10; /* the wall clock has jumped */
        schedule_restore_run(world->scheduler, &stored, now_ns);
    }
}
