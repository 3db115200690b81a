#include "daemon/lab/core/notices.h"

#include <sodium.h>

#include "db/notices.h"

enum { ID_BYTES = 12 };

bool notices_store(struct lab *lab, struct error *error)
{
    if (lab->options.on_notice == NULL)
        json_array_clear(lab->notices);
    size_t index;
    json_t *notice;
    json_array_foreach (lab->notices, index, notice) {
        unsigned char random[ID_BYTES];
        char id[2 * ID_BYTES + 1];
        randombytes_buf(random, sizeof random);
        json_set_text(notice, "id", sodium_bin2hex(id, sizeof id, random, sizeof random));
        json_object_set_new(notice, "time", json_time(clock_wall_ms()));
        if (!db_add_notice(lab->db, notice, error))
            return false;
    }
    return true;
}

void notices_announce(struct lab *lab)
{
    for (size_t i = 0; i < json_array_size(lab->notices); i++)
        lab->options.on_notice(lab->options.listener, lab, json_array_get(lab->notices, i));
}

bool notices_announce_stored(struct lab *lab, struct error *error)
{
    if (lab->options.on_notice == NULL)
        return true;
    json_auto_t *rows = db_list_notices(lab->db, error);
    for (size_t i = 0; i < json_array_size(rows); i++)
        lab->options.on_notice(lab->options.listener, lab,
                               json_object_get(json_array_get(rows, i), "notice"));
    return rows != NULL;
}

struct settlement {
    struct lab_task task;
    char *id;
};

static bool delete_notice(struct lab_task *task, struct lab_context *context, struct error *error)
{
    context->lab->task_is_routine = true;
    return db_delete_notice(context->db, ((struct settlement *)task)->id, error);
}

/* If it has failed, the notice is sent once more after a restart, under the same id. */
static void free_settlement(struct lab_task *task)
{
    free(((struct settlement *)task)->id);
    free(task);
}

void lab_settle_notice(struct lab *lab, const char *id)
{
    struct settlement *settlement = memory_new(1, sizeof *settlement);
    settlement->task =
        (struct lab_task){.run = delete_notice, .done = free_settlement, .uses_reserve = true};
    settlement->id = memory_copy_text(id);
    task_queue_add(&lab->writes, &settlement->task);
}
