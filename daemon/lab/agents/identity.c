#include "daemon/lab/agents/identity.h"

#include "daemon/lab/core/polls.h"
#include "db/drives.h"
#include "db/twins.h"
#include "proto/log.h"
#include "proto/text.h"

enum likeness { THE_SAME, ANOTHER, IN_DOUBT };

/* After its agent's restart, a drive may only be slow to appear. */
static bool is_let_go(const struct scheduled_drive *drive)
{
    return drive->bench->online && drive->presence == DRIVE_ABSENT &&
           !drive->runs->progress.awaits_drive;
}

/* Two drives that are present at once are two drives, whatever their serials say. */
static enum likeness compare_with_known(struct lab *lab, int64_t known, int64_t bench)
{
    const struct scheduled_drive *drive = id_map_find(&lab->scheduler->drives, known);
    if (drive == NULL || drive->bench->id == bench)
        return THE_SAME;
    if (drive->presence != DRIVE_ABSENT || drive->simulated)
        return ANOTHER;
    if (drive->runs == NULL || is_let_go(drive) || state_drive(lab, known)->may_move_to == bench)
        return THE_SAME;
    return IN_DOUBT;
}

static bool drop_twin(struct lab_context *context, int64_t id, struct error *error)
{
    schedule_forget_drive(context->lab->scheduler, id);
    return db_delete_twin(context->db, id, error);
}

int64_t identity_save_drive(struct lab_context *context, const struct message *message,
                            const json_t *described, struct error *error)
{
    struct db *db = context->db;
    int64_t bench = message->bench.id;
    /* A stand-in is never the real drive, and a twin is known by its bench. */
    const char *target = json_get_text(json_object_get(described, "traits"), "target");
    AUTO_FREE char *anywhere = text_format("%s/%s", target, json_get_text(described, "key"));
    AUTO_FREE char *here = text_format("@%s/%s", message->bench_name, anywhere);
    struct twin_row twin;
    int64_t known = 0;
    if (!db_find_twin(db, here, &twin, error))
        return 0;
    if (!db_find_drive(db, anywhere, &known, error))
        return 0;
    enum likeness likeness = ANOTHER;
    if (twin.id == 0 || twin.may_be != 0)
        likeness = compare_with_known(context->lab, known, bench);
    if (likeness == THE_SAME) {
        if (twin.id != 0 && !drop_twin(context, twin.id, error))
            return 0;
        state_drive(context->lab, known)->may_move_to = 0;
        return db_save_drive(db, anywhere, bench, described, clock_wall_ms(), error);
    }
    if (likeness == IN_DOUBT && twin.id == 0)
        log_warning("bench %s has a drive like drive %lld, whose own bench has not let it go",
                    message->bench_name, (long long)known);
    int64_t id = db_save_drive(db, here, bench, described, clock_wall_ms(), error);
    if (id == 0)
        return 0;
    if (!db_set_twin_doubt(db, id, likeness == IN_DOUBT ? known : 0, error))
        return 0;
    return id;
}

static void ask_for_hello(struct lab *lab, int64_t bench)
{
    lab->task_moved_on = true;
    state_bench(lab, bench)->owes_hello = true;
    polls_wake(lab, bench);
}

bool identity_review_doubts(struct lab_context *context, int64_t bench, struct error *error)
{
    json_auto_t *twins = db_list_doubted_twins(context->db, bench, error);
    size_t index;
    const json_t *twin;
    json_array_foreach (twins, index, twin) {
        int64_t other = json_get_integer(twin, "bench");
        if (compare_with_known(context->lab, json_get_integer(twin, "may_be"), other) != IN_DOUBT)
            ask_for_hello(context->lab, other);
    }
    return twins != NULL;
}

/* 0 unless that bench has a drive that may be this one. */
static int64_t find_claiming_bench(const json_t *twins, int64_t drive, const char *name)
{
    size_t index;
    const json_t *twin;
    json_array_foreach (twins, index, twin)
        if (json_get_integer(twin, "may_be") == drive &&
            text_equal(json_get_text(twin, "name"), name))
            return json_get_integer(twin, "bench");
    return 0;
}

bool lab_move_drive(struct lab_context *context, int64_t id, const json_t *request,
                    struct error *error)
{
    static const struct member_spec members[] = {{"bench", MEMBER_TEXT, true}, {0}};
    struct lab *lab = context->lab;
    json_auto_t *stored = db_get_drive(context->db, id, error);
    if (stored == NULL)
        return false;
    if (!json_check_members(request, members, error))
        return false;
    const char *name = json_get_text(request, "bench");
    const struct scheduled_drive *drive = id_map_find(&lab->scheduler->drives, id);
    json_auto_t *twins =
        db_list_doubted_twins(context->db, drive != NULL ? drive->bench->id : 0, error);
    if (twins == NULL)
        return false;
    int64_t to = find_claiming_bench(twins, id, name);
    if (to == 0)
        return error_set(error, ERROR_CONFLICT, "the bench %.80s has no drive that may be this one",
                         name);
    const struct scheduled_bench *bench = id_map_find(&lab->scheduler->benches, to);
    if (bench == NULL || !bench->online)
        return error_set(error, ERROR_CONFLICT, "the bench %s is offline", name);
    /* Not stored: like consent, it is better given again than kept through an outage. */
    state_drive(lab, id)->may_move_to = to;
    ask_for_hello(lab, to);
    return true;
}
