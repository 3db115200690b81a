#include "daemon/fio/load.h"

#include <string.h>
#include <sys/param.h>

#include "proto/text.h"

static const char *engine_of(const struct fio_options *options)
{
    return fio_options_text(options, "ioengine", "psync");
}

bool fio_engine_is_synchronous(const struct fio_options *options)
{
    static const char *const engines[] = {"sync", "psync",  "vsync",   "pvsync",  "pvsync2",
                                          "mmap", "splice", "libpmem", "dev-dax", NULL};
    bool is_offloaded = text_equal(fio_options_text(options, "io_submit_mode", NULL), "offload");
    return text_find_word(engines, engine_of(options)) >= 0 && !is_offloaded;
}

bool fio_engine_is_driveless(const struct fio_options *options)
{
    static const char *const engines[] = {"null",      "cpuio",      "net",      "netsplice",
                                          "rdma",      "exec",       "falloc",   "ftruncate",
                                          "e4defrag",  "filecreate", "filestat", "filedelete",
                                          "dircreate", "dirdelete",  "dirstat",  NULL};
    return text_find_word(engines, engine_of(options)) >= 0;
}

static bool read_mix(const struct fio_options *options, struct fio_load *load, struct error *error)
{
    const struct fio_option *mix = fio_options_find_either(options, "rwmixread", "rwmixwrite");
    uint64_t percent = 50;
    if (mix != NULL && !fio_read_number(options, mix->name, &percent, error))
        return false;
    if (mix != NULL && percent > 100)
        return fio_option_refuse(mix, error, "a share may be 100 at most");
    bool counts_writes = mix != NULL && text_equal(mix->name, "rwmixwrite");
    load->read_percent = counts_writes ? 100 - percent : percent;
    load->does[FIO_READ] = load->read_percent > 0;
    load->does[FIO_WRITE] = load->read_percent < 100;
    return true;
}

static bool read_directions(const struct fio_options *options, struct fio_load *load,
                            bool *is_random, struct error *error)
{
    enum { READ, WRITE, TRIM, TRIM_WRITE, MIXED };
    static const char *const modes[] = {"read", "write",     "trim", "trimwrite",
                                        "rw",   "readwrite", NULL};
    const struct fio_option *option = fio_options_find(options, "rw");
    const char *value = option != NULL ? option->value : "read";
    AUTO_FREE char *word = text_format("%.*s", (int)strcspn(value, ":"), value);
    *is_random = text_starts_with(word, "rand");
    load->skips = strchr(value, ':') != NULL;
    int mode = text_find_word(modes, *is_random ? word + strlen("rand") : word);
    if (mode < 0 && option != NULL)
        return fio_option_refuse(option, error,
                                 "\"%.60s\" is not read, write, rw, randread, randwrite or randrw",
                                 value);
    if (mode >= MIXED)
        return read_mix(options, load, error);
    load->does[FIO_READ] = mode == READ;
    load->does[FIO_WRITE] = mode == WRITE || mode == TRIM_WRITE;
    load->does[FIO_TRIM] = mode == TRIM || mode == TRIM_WRITE;
    load->read_percent = mode == READ ? 100 : 0;
    return true;
}

static bool read_mode(const struct fio_options *options, struct fio_load *load, struct error *error)
{
    bool is_random = false;
    if (!read_directions(options, load, &is_random, error))
        return false;
    uint64_t percents[FIO_DIRECTIONS] = {100, 100, 100};
    if (!fio_read_numbers(options, "percentage_random", percents, error))
        return false;
    for (int direction = 0; direction < FIO_DIRECTIONS; direction++)
        load->random_percent[direction] = is_random ? MIN(percents[direction], 100) : 0;
    return true;
}

static bool parse_block(const struct fio_options *options, const char *text, uint64_t *bytes,
                        struct error *error)
{
    if (!fio_parse_number(options, text, bytes, error))
        return false;
    if (*bytes == 0)
        return error_set(error, ERROR_INVALID, "a block cannot be empty");
    return true;
}

static void add_size(struct fio_blocks *blocks, uint64_t bytes, double percent)
{
    if (percent == 0)
        return;
    blocks->least_bytes = blocks->count == 0 ? bytes : MIN(blocks->least_bytes, bytes);
    blocks->most_bytes = MAX(blocks->most_bytes, bytes);
    size_t place = 0;
    while (place < blocks->count && blocks->sizes[place].bytes != bytes)
        place++;
    blocks->count = MAX(blocks->count, place + 1);
    blocks->sizes[place].bytes = bytes;
    blocks->sizes[place].percent += percent;
}

/* "4k/50:8k/:16k/". Sizes without a share divide the rest, or else the commonest gets it. */
static bool parse_split(const struct fio_options *options, char *text, struct fio_blocks *blocks,
                        struct error *error)
{
    uint64_t open_sizes[FIO_MAX_SIZES];
    size_t open_count = 0;
    uint64_t rest = 100;
    for (size_t count = 0; text != NULL && text[0] != '\0'; count++) {
        char *share = strsep(&text, ":");
        uint64_t bytes = 0, percent = 0;
        if (count == FIO_MAX_SIZES)
            return error_set(error, ERROR_INVALID, "fio takes %d sizes", FIO_MAX_SIZES);
        if (!parse_block(options, text_trim(strsep(&share, "/")), &bytes, error))
            return false;
        if (share == NULL || share[0] == '\0')
            open_sizes[open_count++] = bytes;
        else if (!fio_parse_number(options, text_trim(share), &percent, error))
            return false;
        if (percent > rest)
            return error_set(error, ERROR_INVALID, "the shares add up to more than 100");
        rest -= percent;
        add_size(blocks, bytes, (double)percent);
    }
    for (size_t i = 0; i < open_count; i++)
        add_size(blocks, open_sizes[i], (double)rest / (double)open_count);
    if (blocks->count == 0)
        return error_set(error, ERROR_INVALID, "no size has a share");
    struct fio_block_share *commonest = &blocks->sizes[0];
    for (size_t i = 1; i < blocks->count; i++)
        if (blocks->sizes[i].percent >= commonest->percent)
            commonest = &blocks->sizes[i];
    commonest->percent += open_count == 0 ? (double)rest : 0;
    return true;
}

/* "4k-16k": each multiple of the least is as likely as any other. */
static bool parse_range(const struct fio_options *options, char *text, struct fio_blocks *blocks,
                        struct error *error)
{
    uint64_t one = 0, other = 0;
    const char *first = strsep(&text, "-:");
    if (!parse_block(options, first, &one, error))
        return false;
    if (!parse_block(options, text != NULL ? text : first, &other, error))
        return false;
    uint64_t least = MIN(one, other);
    uint64_t count = MAX(one, other) / least;
    for (uint64_t i = 1; count <= FIO_MAX_SIZES && i <= count; i++)
        add_size(blocks, i * least, 100 / (double)count);
    blocks->least_bytes = least;
    blocks->most_bytes = MAX(one, other);
    return true;
}

static bool parse_single(const struct fio_options *options, char *text, struct fio_blocks *blocks,
                         struct error *error)
{
    uint64_t bytes = 0;
    if (!parse_block(options, text_trim(text), &bytes, error))
        return false;
    add_size(blocks, bytes, 100);
    return true;
}

static bool read_blocks(const struct fio_options *options, enum fio_direction direction,
                        struct fio_blocks *blocks, struct error *error)
{
    /* An earlier one wins, wherever it stands in the file. */
    static const struct {
        const char *name, *separators;
        bool (*parse)(const struct fio_options *options, char *text, struct fio_blocks *blocks,
                      struct error *error);
    } forms[] = {
        {"bssplit", ",", parse_split}, {"bsrange", ",", parse_range}, {"bs", ",:-", parse_single}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        AUTO_FREE char *part = NULL;
        blocks->source =
            fio_find_part(options, forms[i].name, forms[i].separators, direction, &part);
        if (blocks->source == NULL)
            continue;
        if (!forms[i].parse(options, part, blocks, error))
            return fio_option_blame(blocks->source, error);
        return true;
    }
    add_size(blocks, 4 * KIB, 100);
    return true;
}

static bool is_direct(const struct fio_options *options)
{
    const struct fio_option *option = fio_options_find_either(options, "direct", "buffered");
    if (option == NULL)
        return false;
    return fio_options_is_on(options, option->name) == text_equal(option->name, "direct");
}

bool fio_load_read(const struct fio_options *options, struct fio_load *load, struct error *error)
{
    *load = (struct fio_load){.depth = 1, .jobs = 1, .is_direct = is_direct(options)};
    if (!read_mode(options, load, error))
        return false;
    for (int direction = 0; direction < FIO_DIRECTIONS; direction++)
        if (!read_blocks(options, direction, &load->blocks[direction], error))
            return false;
    if (!fio_read_number(options, "numjobs", &load->jobs, error))
        return false;
    if (fio_engine_is_synchronous(options))
        return true;
    return fio_read_number(options, "iodepth", &load->depth, error);
}

enum fio_direction fio_load_direction(const struct fio_load *load)
{
    if (load->does[FIO_READ])
        return FIO_READ;
    return load->does[FIO_WRITE] ? FIO_WRITE : FIO_TRIM;
}

bool fio_load_is_mixed(const struct fio_load *load)
{
    return load->does[FIO_READ] && load->does[FIO_WRITE];
}

double fio_blocks_mean_bytes(const struct fio_blocks *blocks)
{
    if (blocks->count == 0)
        return (double)(blocks->least_bytes + blocks->most_bytes) / 2;
    double mean = 0;
    for (size_t i = 0; i < blocks->count; i++)
        mean += (double)blocks->sizes[i].bytes * blocks->sizes[i].percent / 100;
    return mean;
}
