#include "agent/sim/wear.h"

#include <math.h>

#include "proto/file.h"
#include "proto/log.h"
#include "proto/units.h"

/* The flash's writes for each of the host's. */
static const double sequential_amplification = 1.1, random_amplification = 3.5;
/* Once errors have begun, each further hundredth of its life costs this many pages. */
static const double bad_pages_a_percent = 40;
enum { MOST_PERCENT_USED = 255 };

static double amplification(const struct traffic *traffic)
{
    return traffic->pattern == PATTERN_SEQUENTIAL ? sequential_amplification : random_amplification;
}

void wear_add(struct model *model, const struct traffic *traffic, double written_bytes)
{
    model->written_bytes += written_bytes;
    model->flash_written_bytes += written_bytes * amplification(traffic);
}

bool wear_is_dead(const struct model *model)
{
    double death_bytes = model->profile->wear.death_bytes;
    return death_bytes > 0 && model->flash_written_bytes >= death_bytes;
}

double wear_left_bytes(const struct model *model, const struct traffic *traffic)
{
    double death_bytes = model->profile->wear.death_bytes;
    if (death_bytes == 0 || traffic->read_share == 1)
        return INFINITY;
    double left_bytes = fmax(0, death_bytes - model->flash_written_bytes);
    return left_bytes / amplification(traffic) / (1 - traffic->read_share);
}

uint64_t wear_bad_pages(const struct model *model)
{
    double errors_bytes = model->profile->wear.errors_bytes;
    if (errors_bytes == 0 || model->flash_written_bytes <= errors_bytes)
        return 0;
    double share = (model->flash_written_bytes - errors_bytes) / model->profile->wear.life_bytes;
    return (uint64_t)ceil(100 * share * bad_pages_a_percent);
}

void wear_describe(const struct model *model, json_t *values)
{
    double life_bytes = model->profile->wear.life_bytes;
    if (life_bytes == 0)
        return;
    double flash_bytes = model->flash_written_bytes;
    double end_bytes = fmax(life_bytes, model->profile->wear.death_bytes);
    json_set_number(values, "flash_written_bytes", round(flash_bytes));
    json_set_number(values, "percent_used",
                    fmin(MOST_PERCENT_USED, floor(100 * flash_bytes / life_bytes)));
    /* Blocks fail late, and then ever faster. */
    json_set_number(values, "spare_percent",
                    fmax(0, round(100 * (1 - pow(flash_bytes / end_bytes, 6)))));
    json_set_count(values, "media_errors", wear_bad_pages(model));
}

void wear_load(struct model *model, const char *path)
{
    AUTO_BUFFER struct buffer text = {0};
    struct error error;
    if (!file_read(path, KIB, &text, &error))
        return;
    json_auto_t *saved = json_parse(buffer_text(&text), text.size, &error);
    if (!text_equal(json_get_text(saved, "revision"), model->profile->revision))
        return;
    model->read_bytes = fmax(0, json_get_number(saved, "read_bytes"));
    model->written_bytes = fmax(0, json_get_number(saved, "written_bytes"));
    model->flash_written_bytes = fmax(0, json_get_number(saved, "flash_written_bytes"));
    model->powered_s = fmax(0, json_get_number(saved, "powered_s"));
}

void wear_save(const struct model *model, const char *path)
{
    json_auto_t *saved = json_object();
    json_set_text(saved, "revision", model->profile->revision);
    json_set_number(saved, "read_bytes", model->read_bytes);
    json_set_number(saved, "written_bytes", model->written_bytes);
    json_set_number(saved, "flash_written_bytes", model->flash_written_bytes);
    json_set_number(saved, "powered_s", model->powered_s);
    AUTO_BUFFER struct buffer text = {0};
    json_write(&text, saved);
    struct error error;
    if (!file_replace(path, text.data, text.size, 0600, &error))
        log_warning("a simulated drive's wear is not kept: %s", error.message);
}
