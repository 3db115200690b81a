#include "daemon/fio/vocabulary.h"

#include <string.h>

#include "daemon/fio/load.h"
#include "proto/text.h"

/* Names stand between spaces. */
static const char taken[] =
    " name description rw rwmixread rwmixwrite percentage_random bs bssplit bsrange ba iodepth"
    " numjobs size filesize nrfiles io_size number_ios offset offset_increment runtime time_based"
    " ramp_time loops rate rate_iops random_distribution fsync fdatasync stonewall kb_base direct"
    " buffered exitall startdelay ";

static const char switches[] = " direct buffered time_based stonewall exitall ";

static const struct {
    const char *reason, *names;
} droppable[] = {
    {"the order chooses the drive, and the lab uses it without a file system",
     " filename directory filename_format unique_filename opendir lockfile openfiles fallocate"
     " file_service_type fadvise_hint invalidate overwrite create_serialize create_fsync"
     " create_on_open allow_file_create allow_mounted_write unlink unlink_each_loop fill_device"
     " end_fsync fsync_on_close offset_align uid gid pool rbdname clientname clustername "},
    {"the lab has its own engine",
     " ioengine thread io_submit_mode iodepth_batch iodepth_batch_complete_min"
     " iodepth_batch_complete_max userspace_reap hipri fixedbufs registerfiles sqthread_poll"
     " sqthread_poll_cpu nonvectored nowait force_async cmd_type mem iomem_align hugepage-size "
     "lockmem"
     " cpumask cpus_allowed cpus_allowed_policy numa_cpu_nodes numa_mem_policy nice clocksource"
     " gtod_cpu ioscheduler rate_min rate_iops_min rate_cycle max_latency continue_on_error"
     " ignore_error exitall_on_error "},
    {"the lab writes fresh random data, at offsets that it draws anew each time",
     " randrepeat allrandrepeat randseed norandommap softrandommap random_generator refill_buffers"
     " scramble_buffers "},
    {"the lab records and reports each job itself",
     " group_reporting new_group stats per_job_logs write_bw_log write_lat_log write_iops_log"
     " write_hist_log write_iolog bwavgtime iopsavgtime log_entries log_avg_msec log_hist_msec"
     " log_hist_coarseness log_max_value log_offset log_prio log_compression log_compression_cpus"
     " log_store_compressed log_unix_epoch log_alternate_epoch clat_percentiles lat_percentiles"
     " slat_percentiles percentile_list significant_figures disk_util gtod_reduce disable_lat"
     " disable_clat disable_slat disable_bw_measurement unified_rw_reporting unit_base"
     " error_dump "},
    {"they do nothing in this job",
     " do_verify verify_fatal verify_dump verify_interval verify_offset verify_async"
     " verify_state_save verify_state_load thinktime_spin thinktime_blocks buffer_compress_chunk"
     " steadystate_duration steadystate_ramp_time latency_window latency_percentile zonesize"
     " zonerange "},
};

/* Each changes the load, unless it has one of its harmless values. */
static const struct {
    const char *names, *harmless, *refusal;
} refused[] = {
    {" sync ", " 0 none ", "the lab does not open a drive for synchronous writes: use fsync=1"},
    {" verify ", " 0 none null ",
     "the lab does not read back in a workload: add do_verify=0, or use a test of the kind "
     "integrity"},
    {" zero_buffers buffer_pattern verify_pattern buffer_compress_percentage dedupe_percentage ",
     " 0 ", "the lab writes only data that cannot be compressed"},
    {" thinktime ", " 0 ", "the lab does not pause between requests: use rate or rate_iops"},
    {" rate_process ", " linear ", "the lab's requests fall due at even intervals"},
    {" zonemode ", " none ", "the lab has no zoned loads"},
    {" rw_sequencer ", " sequential ", "the lab does not repeat offsets"},
    {" wait_for ", "", "the lab runs jobs at once or after one another: use stonewall"},
    {" read_iolog ", "", "add that file as a trace, and use a test of the kind replay"},
    {" steadystate ", "", "use a test of the kind steady-state"},
    {" exec_prerun exec_postrun ", "", "the lab runs no programs"},
    {" bs_unaligned bs_is_seq_rand atomic flow prio prioclass cmdprio_percentage trim_percentage"
     " zoneskip latency_target create_only pre_read file_append verify_only verify_backlog"
     " write_barrier serialize_overlap ",
     " 0 ", "it would change the load, and the lab has nothing like it"},
};

static bool is_among(const char *words, const char *word)
{
    AUTO_FREE char *spaced = text_format(" %s ", word);
    return strchr(word, ' ') == NULL && strstr(words, spaced) != NULL;
}

static void add_dropped(json_t *dropped, const char *reason, const char *name)
{
    if (json_object_get(dropped, reason) == NULL)
        json_object_set_new(dropped, reason, json_array());
    json_t *names = json_object_get(dropped, reason);
    for (size_t i = 0; i < json_array_size(names); i++)
        if (text_equal(json_string_value(json_array_get(names, i)), name))
            return;
    json_array_append_new(names, json_string(name));
}

static bool is_harmless(const struct fio_options *options, const struct fio_option *option,
                        const char *values)
{
    bool never_verifies = text_equal(fio_options_text(options, "do_verify", NULL), "0");
    return is_among(values, option->value) ||
           (text_equal(option->name, "verify") && never_verifies);
}

static bool check_taken(const struct fio_option *option, struct error *error)
{
    bool is_plain_switch = option->value[0] == '\0' || is_among(" 0 1 ", option->value);
    if (is_among(switches, option->name) && !is_plain_switch)
        return fio_option_refuse(option, error, "\"%.60s\" is neither 0 nor 1", option->value);
    if (text_equal(option->name, "kb_base") && !is_among(" 1000 1024 ", option->value))
        return fio_option_refuse(option, error, "\"%.60s\" is neither 1000 nor 1024",
                                 option->value);
    return true;
}

static bool shapes_load(const struct fio_option *option)
{
    if (is_among(" name description ", option->name))
        return false;
    return text_equal(option->name, "ioengine") || is_among(taken, option->name);
}

static bool check_option(const struct fio_options *options, const struct fio_option *option,
                         json_t *dropped, struct error *error)
{
    if (text_equal(option->name, "ioengine") && fio_engine_is_driveless(options))
        return fio_option_refuse(option, error, "%s does not read or write a drive", option->value);
    if (shapes_load(option) && strchr(option->value, '$') != NULL)
        return fio_option_refuse(option, error, "\"%.60s\" holds a variable: write its value",
                                 option->value);
    if (is_among(taken, option->name))
        return check_taken(option, error);
    for (size_t i = 0; i < COUNT_OF(droppable); i++) {
        if (is_among(droppable[i].names, option->name)) {
            add_dropped(dropped, droppable[i].reason, option->name);
            return true;
        }
    }
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        if (!is_among(refused[i].names, option->name))
            continue;
        if (is_harmless(options, option, refused[i].harmless))
            return true;
        return fio_option_refuse(option, error, "%s", refused[i].refusal);
    }
    return fio_option_refuse(option, error,
                             "the lab does not know this option, which may change the load");
}

bool fio_vocabulary_check(const struct fio_options *options, json_t *dropped, struct error *error)
{
    for (size_t i = 0; i < options->count; i++) {
        const struct fio_option *option = &options->items[i];
        bool counts = fio_options_find(options, option->name) == option;
        if (counts && !check_option(options, option, dropped, error))
            return false;
    }
    return true;
}
