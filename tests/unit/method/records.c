#include "tests/unit/method/records.h"

#include "proto/damage.h"

static void make_load(struct bench *bench)
{
    bench->noise = 0.02;
    bench_load(bench, "measure", 70, PIECES({1200, 40}));
}

static void make_hot_load(struct bench *bench)
{
    struct step_record *load = bench_load(bench, "measure", 100, PIECES({8000, 400}, {4000, 200}));
    bench_warm(load, (struct warming){60, 20, 78, 78});
}

static struct step_record *write_linearly(struct bench *bench, const struct piece *pieces)
{
    *bench = (struct bench){bench->kind, .interval_s = 0.1, .block_bytes = MIB, .noise = 0.02};
    struct step_record *load = bench_load(bench, "measure", 0, pieces);
    bench->capacity_mib = (double)load->report.write_bytes / MIB;
    return load;
}

static void make_two_stages(struct bench *bench)
{
    write_linearly(bench, PIECES({2000, 450}, {1500, 250}, {4000, 100}, {50, 20}, {4000, 100}));
}

static void make_sawtooth(struct bench *bench)
{
    write_linearly(bench, PIECES({2000, 500}, {100, 50}, {600, 300}, {100, 50}, {600, 300},
                                 {100, 50}, {600, 300}));
}

static void make_no_cache(struct bench *bench)
{
    write_linearly(bench, PIECES({9000, 260}));
}

static void make_hot_write(struct bench *bench)
{
    struct step_record *load =
        write_linearly(bench, PIECES({4000, 2000}, {20000, 500}, {20000, 250}));
    bench_warm(load, (struct warming){50, 42, 75, 75});
}

static void make_recovery(struct bench *bench)
{
    *bench = (struct bench){bench->kind, json_pack("{s:s}", "idle", "5m"), .interval_s = 0.1,
                            .noise = 0.02};
    bench_load(bench, "write", 0, PIECES({2000, 500}, {3000, 100}));
    bench_load(bench, "write-again", 0, PIECES({700, 500}, {4300, 100}));
}

static void degrade(struct bench *bench, const struct piece *first, const struct piece *after_idle)
{
    *bench = (struct bench){bench->kind, .capacity_mib = 256, .interval_s = 0.1, .noise = 0.02};
    bench_load(bench, "saturate", 0, first);
    bench_load(bench, "probe-after-idle", 0, after_idle);
    bench_load(bench, "probe-after-trim", 0, PIECES({64, 60}, {120, 30}));
}

static void make_three_phases(struct bench *bench)
{
    degrade(bench, PIECES({64, 60}, {192, 40}, {100, 12}), PIECES({64, 60}, {48, 12}));
}

static void make_unsaturated(struct bench *bench)
{
    degrade(bench, PIECES({64, 60}, {100, 8}), PIECES({50, 60}));
}

static void make_hot_degradation(struct bench *bench)
{
    *bench = (struct bench){bench->kind, .capacity_mib = 100000, .noise = 0.01};
    struct step_record *load = bench_load(
        bench, "saturate", 0,
        PIECES({4000, 800}, {40000, 400}, {36000, 200}, {12000, 400}, {8000, 200}, {30000, 50}));
    bench_warm(load, (struct warming){50, 105, 75, 60});
    json_set_number(load->report.facts, "throttle_c", 75);
}

static void make_boosted_reads(struct bench *bench)
{
    bench->noise = 0.005;
    bench_load(bench, "read-fresh", 100, PIECES({250, 25}));
    bench_load(bench, "read-after-idle", 100, PIECES({245, 24.5}));
    bench_load(bench, "read-evicted", 100, PIECES({200, 20}));
}

static void make_trim_stop(struct bench *bench)
{
    bench->interval_s = 0.5;
    struct step_record *load =
        bench_load(bench, "measure", 100, PIECES({100, 20}, {1, 0}, {10, 5}, {200, 20}));
    load->samples.items[12].latency_max_ns = NS_PER_S;
    step_report_add_event(&load->report, "trim-start", 5 * NS_PER_S + 1000);
}

static void make_rounds(struct bench *bench)
{
    static const double speeds[] = {300, 200, 104, 96, 100, 103, 97};
    bench->settings = json_pack("{s:s}", "test", "throughput");
    for (size_t round = 0; round < COUNT_OF(speeds); round++)
        bench_load(bench, "round", 0, PIECES({speeds[round], speeds[round]}));
}

static void make_saturation(struct bench *bench)
{
    bench->settings = json_pack("{s:s, s:i}", "test", "saturation", "rounds", 6);
    bench_load(bench, "saturate", 0, PIECES({30000, 300}, {20000, 50}));
}

static void make_passes(struct bench *bench)
{
    bench_load(bench, "pass-1", 100, PIECES({2000, 400}));
    bench_load(bench, "pass-2", 100, PIECES({2500, 500}));
}

static void make_file_operations(struct bench *bench)
{
    static const char *const names[] = {"copy", "archive", "extract", "verify-copy",
                                        "verify-extract"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct step_record *step = bench_step(bench, names[i], STEP_FILES);
        step->step.measured = i < 3;
        step->step.files.set_bytes = GIB;
        text_copy(step->step.filesystem, sizeof step->step.filesystem, "ext4");
        json_set_count(step->report.facts, "files", 500);
        step->report.elapsed_ns = (6 + 2 * i) * NS_PER_S;
        step->report.cpu_ns = 5 * NS_PER_S;
    }
}

static void add_replay(struct bench *bench, size_t result, double speed)
{
    struct step_record *replay = bench_load(bench, "replay", 80, PIECES({400, speed}));
    replay->step.result = result;
    replay->report.busy_ns = replay->report.elapsed_ns / 2;
}

static void make_replay(struct bench *bench)
{
    add_replay(bench, 0, 100);
}

static void make_mean_of_replays(struct bench *bench)
{
    bench->result_count = 3;
    add_replay(bench, 0, 100);
    add_replay(bench, 1, 400);
}

static void make_damage(struct bench *bench)
{
    *bench = (struct bench){bench->kind, json_pack("{s:i}", "passes", 1), 1};
    struct step_record *check = bench_step(bench, "check", STEP_CHECK_PAGES);
    check->step.measured = true;
    check->step.length_bytes = check->report.read_bytes = 16 * KIB;
    check->report.elapsed_ns = NS_PER_MS;
    AUTO_FREE struct damage *damage = damage_new(0, 16 * KIB);
    damage->checked_bytes = 16 * KIB;
    damage_add(damage, (struct damage_range){4 * KIB, 4 * KIB, DAMAGE_STALE});
    json_object_set_new(check->report.facts, "damage", damage_to_json(damage));
}

static void make_cycles(struct bench *bench)
{
    *bench = (struct bench){bench->kind, json_pack("{s:s}", "volume", "6GiB"), 1024};
    struct cycle cycle = cycle_start();
    for (uint64_t done = 1; done <= 6; done++) {
        cycle = cycle_follow(&cycle, CYCLE_DONE, (int64_t)done * 10000);
        cycle.cycles = done;
        cycle.written_bytes = cycle.load_bytes = cycle.wear_since_bytes = done * GIB;
        cycle.worked_ns = cycle.load_ns = done * (9 + done) * NS_PER_S;
        cycle.health[CYCLE_WEAR_PERCENT] = (double)done;
        *ARRAY_APPEND(bench->cycles.items, bench->cycles.count) = cycle;
    }
}

const struct made_record made_records[] = {
    {"io", "mixed", make_load},
    {"io", "hot", make_hot_load},
    {"linear-write", "two stages", make_two_stages},
    {"linear-write", "sawtooth", make_sawtooth},
    {"linear-write", "no cache", make_no_cache},
    {"linear-write", "hot", make_hot_write},
    {"cache-recovery", "in part", make_recovery},
    {"degradation", "three phases", make_three_phases},
    {"degradation", "never saturated", make_unsaturated},
    {"degradation", "hot at first", make_hot_degradation},
    {"slc-read", "boosted", make_boosted_reads},
    {"trim-stall", "a stop", make_trim_stop},
    {"thermal", "hot", make_hot_load},
    {"steady-state", "rounds", make_rounds},
    {"steady-state", "saturation", make_saturation},
    {"crystal", "two passes", make_passes},
    {"files", "a slow processor", make_file_operations},
    {"replay", "one trace", make_replay},
    {"replay", "the mean", make_mean_of_replays},
    {"integrity", "a stale page", make_damage},
    {"endurance", "six cycles", make_cycles},
    {"workload", "one stream", make_load},
    {0},
};
