#include "daemon/fio/extents.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "proto/text.h"

static const double MOST_BYTES = 0x1p60;

struct file_place {
    const char *name;
    uint64_t start_bytes;
};

bool extent_is_set(struct extent extent)
{
    return extent.bytes != 0 || extent.percent != 0;
}

bool extent_equal(struct extent one, struct extent other)
{
    return one.bytes == other.bytes && one.percent == other.percent;
}

struct extent extent_times(struct extent extent, double factor)
{
    return (struct extent){(uint64_t)fmin(round((double)extent.bytes * factor), MOST_BYTES),
                           extent.percent * factor};
}

static uint64_t count_names(const char *names)
{
    uint64_t count = 1;
    for (const char *at = strchr(names, ':'); at != NULL; at = strchr(at + 1, ':'))
        count += at > names && at[-1] != '\\' && at[1] != '\0';
    return count;
}

static bool read_size(const struct fio_options *options, const struct fio_load *load,
                      struct extent *size, struct error *error)
{
    uint64_t file_count = count_names(fio_options_text(options, "filename", ""));
    if (!fio_read_number(options, "nrfiles", &file_count, error))
        return false;
    const struct fio_option *files = fio_options_find(options, "nrfiles");
    if (files == NULL)
        files = fio_options_find(options, "filename");
    bool takes_turns =
        !text_equal(fio_options_text(options, "file_service_type", ""), "sequential");
    if (files != NULL && file_count > 1 && takes_turns &&
        load->random_percent[fio_load_direction(load)] < 100)
        return fio_option_refuse(files, error,
                                 "a job of the lab's does not go through several files in turn");
    if (fio_options_find(options, "filesize") == NULL)
        return fio_read_extent(options, "size", size, error);
    if (!fio_read_extent(options, "filesize", size, error))
        return false;
    *size = extent_times(*size, (double)file_count);
    return true;
}

static bool read_volume(const struct fio_options *options, const struct fio_load *load,
                        struct job_extents *extents, struct error *error)
{
    uint64_t loops = 1, requests = 0;
    extents->volume =
        extent_is_set(extents->size) ? extents->size : (struct extent){.percent = 100};
    if (!extent_is_set(extents->size) && extents->offset.percent < 100)
        extents->volume.percent -= extents->offset.percent;
    /* Beside filesize, size is only how much is done. */
    if (fio_options_is_on(options, "size") &&
        !fio_read_extent(options, "size", &extents->volume, error))
        return false;
    struct extent io_size = {0};
    if (!fio_read_extent(options, "io_size", &io_size, error))
        return false;
    if (io_size.percent > 0)
        io_size = extent_times(extents->volume, io_size.percent / 100);
    if (extent_is_set(io_size))
        extents->volume = io_size;
    if (!fio_read_number(options, "number_ios", &requests, error))
        return false;
    double request_bytes = fio_blocks_mean_bytes(&load->blocks[fio_load_direction(load)]);
    struct extent counted = extent_times((struct extent){.bytes = requests}, request_bytes);
    if (requests > 0 && (extents->volume.percent > 0 || counted.bytes < extents->volume.bytes))
        extents->volume = counted;
    if (!fio_read_number(options, "loops", &loops, error))
        return false;
    extents->volume = extent_times(extents->volume, (double)MAX(loops, 1));
    return true;
}

bool job_extents_read(const struct fio_options *options, const struct fio_load *load,
                      struct job_extents *extents, struct error *error)
{
    *extents = (struct job_extents){0};
    if (!read_size(options, load, &extents->size, error))
        return false;
    if (!fio_read_extent(options, "offset", &extents->offset, error))
        return false;
    if (!fio_read_extent(options, "offset_increment", &extents->increment, error))
        return false;
    if (!fio_read_time(options, "runtime", &extents->runtime_ns, error))
        return false;
    extents->has_own_files = fio_options_find(options, "filename") == NULL &&
                             extents->size.bytes != 0 && !extent_is_set(extents->increment);
    if (extents->has_own_files)
        extents->increment = extents->size;
    /* Without a runtime fio ignores time_based. */
    if (fio_options_is_on(options, "time_based") && extents->runtime_ns > 0)
        return true;
    return read_volume(options, load, extents, error);
}

void job_extents_place(struct job_extents *extents, const struct fio_options *options,
                       uint64_t clones, struct file_places *places)
{
    const char *name = fio_options_text(options, "filename", NULL);
    if (extents->size.bytes == 0 || extents->offset.percent != 0 || extents->increment.percent != 0)
        return;
    uint64_t start_bytes = places->end_bytes;
    for (size_t i = 0; i < places->count; i++)
        if (text_equal(places->items[i].name, name))
            start_bytes = places->items[i].start_bytes;
    *ARRAY_APPEND(places->items, places->count) = (struct file_place){name, start_bytes};
    extents->offset.bytes += start_bytes;
    uint64_t last_bytes = extent_times(extents->increment, (double)clones - 1).bytes;
    uint64_t end_bytes = roundup(extents->offset.bytes + last_bytes + extents->size.bytes, MIB);
    places->end_bytes = MAX(places->end_bytes, MIN(end_bytes, (uint64_t)MOST_BYTES));
}

void file_places_free(struct file_places *places)
{
    free(places->items);
}
