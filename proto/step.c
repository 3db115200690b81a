#include "proto/step.h"

#include "proto/damage.h"

const char *const step_pattern_names[] = {[PATTERN_SEQUENTIAL] = "sequential",
                                          [PATTERN_RANDOM] = "random",
                                          [PATTERN_SHUFFLED] = "shuffled",
                                          NULL};

const struct step_load *step_load(const struct step *step)
{
    return step->kind == STEP_LOAD ? &step->load : NULL;
}

const struct step_pages *step_pages(const struct step *step)
{
    return step->kind == STEP_WRITE_PAGES || step->kind == STEP_CHECK_PAGES ? &step->pages : NULL;
}

bool step_runs_with_next(const struct step *step)
{
    return step->kind == STEP_LOAD && step->load.with_next;
}

size_t step_count_streams(const struct step *first)
{
    size_t count = 1;
    while (step_runs_with_next(&first[count - 1]))
        count++;
    return count;
}

static bool can_be_stream(const struct step *step)
{
    return step->kind == STEP_LOAD && step->filesystem[0] == '\0' && !step->checkpoint &&
           step->load.disturbance.kind == DISTURB_NONE;
}

bool steps_check_streams(const struct step *steps, size_t count, struct error *error)
{
    size_t streams = 1;
    for (size_t i = 0; i < count; i++) {
        streams = step_runs_with_next(&steps[i]) ? streams + 1 : 1;
        if (streams == 1)
            continue;
        if (i + 1 == count || !can_be_stream(&steps[i]) || !can_be_stream(&steps[i + 1]))
            return error_set(error, ERROR_INVALID, "step \"%s\" cannot run with the next",
                             steps[i].name);
        if (streams > STEP_MAX_STREAMS)
            return error_set(error, ERROR_INVALID, "over %d loads cannot run at once",
                             STEP_MAX_STREAMS);
    }
    return true;
}

/* A kind that is not known to be harmless counts as writing. */
bool step_writes(const struct step *step)
{
    if (step->filesystem[0] != '\0')
        return true;
    if (step->kind == STEP_LOAD)
        return step->load.read_percent < 100 || step->load.disturbance.kind != DISTURB_NONE;
    return step->kind != STEP_IDLE && step->kind != STEP_WRITE_CACHE &&
           step->kind != STEP_CHECK_PAGES;
}

static bool is_within(uint64_t value, uint64_t most)
{
    return value > 0 && value <= most;
}

/* Such a name becomes a path on the bench. */
static bool check_name(const char *name, const char *what, struct error *error)
{
    if (name[0] == '\0')
        return true;
    return text_check_name(name, what, error);
}

static bool check_load(const struct step *step, struct error *error)
{
    const struct step_load *load = &step->load;
    if (!load_check(load, error))
        return false;
    if (step->length_bytes == 0)
        return error_set(error, ERROR_INVALID, "a load needs a range");
    if (step->duration_ns == 0 && load->limit_bytes == 0)
        return error_set(error, ERROR_INVALID, "a load needs an end");
    return check_name(load->file, "a file's name", error);
}

static bool check_replay(const struct step *step, struct error *error)
{
    if (!is_within(step->replay.block_bytes, STEP_MAX_BLOCK_BYTES) ||
        !is_within(step->replay.depth, STEP_MAX_DEPTH))
        return error_set(error, ERROR_INVALID, "block or depth is out of range");
    if (step->length_bytes == 0)
        return error_set(error, ERROR_INVALID, "a replay needs a range");
    return true;
}

static bool check_pages(const struct step *step, struct error *error)
{
    const struct step_pages *pages = &step->pages;
    if (!is_within(pages->block_bytes, STEP_MAX_BLOCK_BYTES) ||
        !is_within(pages->depth, STEP_MAX_DEPTH))
        return error_set(error, ERROR_INVALID, "block or depth is out of range");
    if (step->length_bytes == 0)
        return error_set(error, ERROR_INVALID, "pages need a range");
    uint64_t sizes = step->offset_bytes | pages->block_bytes;
    if (pages->volume_bytes > 0)
        sizes |= pages->volume_bytes | step->length_bytes;
    if (sizes % DAMAGE_PAGE_BYTES != 0)
        return error_set(error, ERROR_INVALID, "its sizes are not whole pages");
    return true;
}

static bool is_on_files(const struct step *step)
{
    if (step->kind == STEP_LOAD)
        return step->load.file[0] != '\0' || step->load.disturbance.kind == DISTURB_DELETE;
    return step->kind == STEP_MAKE_FILESYSTEM || step->kind == STEP_FILES;
}

bool step_check(const struct step *step, struct error *error)
{
    if (is_on_files(step) != (step->filesystem[0] != '\0'))
        return error_set(error, ERROR_INVALID, "files and a file system go together");
    bool has_trace = step->trace[0] != '\0' || step->kind == STEP_REPLAY;
    if (has_trace && !hash_is_valid(step->trace))
        return error_set(error, ERROR_INVALID, "the trace is not named by a hash");
    switch (step->kind) {
    case STEP_LOAD:
        return check_load(step, error);
    case STEP_REPLAY:
        return check_replay(step, error);
    case STEP_WRITE_PAGES:
    case STEP_CHECK_PAGES:
        return check_pages(step, error);
    case STEP_FILES:
        return check_name(step->files.set, "a set's name", error);
    default:
        return true;
    }
}
