#include "daemon/fio/options.h"

#include "proto/text.h"

static const char *main_name(const char *name)
{
    static const char *const aliases[][2] = {
        {"readwrite", "rw"},
        {"blocksize", "bs"},
        {"blockalign", "ba"},
        {"blocksize_range", "bsrange"},
        {"blocksize_unaligned", "bs_unaligned"},
        {"io_limit", "io_size"},
        {"fileoffset", "offset"},
        {"timeout", "runtime"},
        {"wait_for_previous", "stonewall"},
        {"nr_files", "nrfiles"},
        {"fill_fs", "fill_device"},
        {"iomem", "mem"},
        {"mem_align", "iomem_align"},
        {"ratemin", "rate_min"},
        {"ratecycle", "rate_cycle"},
        {"iodepth_batch_submit", "iodepth_batch"},
        {"iodepth_batch_complete", "iodepth_batch_complete_min"},
        {"disable_bw", "disable_bw_measurement"},
        {"ss", "steadystate"},
        {"ss_dur", "steadystate_duration"},
        {"ss_ramp", "steadystate_ramp_time"},
    };
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (text_equal(name, aliases[i][0]))
            return aliases[i][1];
    return name;
}

void fio_options_add(struct fio_options *options, const char *name, const char *value, int line)
{
    *ARRAY_APPEND(options->items, options->count) =
        (struct fio_option){memory_copy_text(main_name(name)), memory_copy_text(value), line};
}

void fio_options_extend(struct fio_options *options, const struct fio_options *more, size_t count)
{
    for (size_t i = 0; i < count; i++)
        fio_options_add(options, more->items[i].name, more->items[i].value, more->items[i].line);
}

void fio_options_free(struct fio_options *options)
{
    for (size_t i = 0; i < options->count; i++) {
        free(options->items[i].name);
        free(options->items[i].value);
    }
    free(options->items);
    *options = (struct fio_options){0};
}

const struct fio_option *fio_options_find_either(const struct fio_options *options, const char *one,
                                                 const char *other)
{
    for (size_t i = options->count; i > 0; i--) {
        const struct fio_option *option = &options->items[i - 1];
        if (text_equal(option->name, one) || text_equal(option->name, other))
            return option;
    }
    return NULL;
}

const struct fio_option *fio_options_find(const struct fio_options *options, const char *name)
{
    return fio_options_find_either(options, name, NULL);
}

const char *fio_options_text(const struct fio_options *options, const char *name,
                             const char *fallback)
{
    const struct fio_option *option = fio_options_find(options, name);
    return option != NULL ? option->value : fallback;
}

bool fio_options_is_on(const struct fio_options *options, const char *name)
{
    return !text_equal(fio_options_text(options, name, "0"), "0");
}

void fio_option_write_blame(const struct fio_option *option, struct error *error)
{
    error_write_prefix(error, "%.60s", option->name);
    if (option->line == 0)
        return;
    struct error cause = *error;
    error_write_line(error, option->line, "%s", cause.message);
}
