/* The agent protocol against a real lab with a run queued. Each line of the input is a hello, a
 * poll or a report; its jobs are the one that is out. Nothing may cost the lab a transaction. */
#include <assert.h>
#include <string.h>

#include "daemon/lab/agents/agents.h"
#include "daemon/lab/core/state.h"
#include "daemon/lab/library/suites.h"
#include "daemon/lab/orders/order.h"
#include "daemon/lab/runs/runs.h"
#include "db/db.h"
#include "proto/text.h"
#include "tests/fuzz/fuzz.h"

static const char envelope[] =
    "{\"protocol\": 1, \"bench\": \"b\", \"session\": \"s\", \"instance\": \"i\", \"slots\": 1}";
static const char hello[] =
    "{\"drives\": [{\"key\": \"a\", \"state\": \"ready\", \"traits\": {\"target\": \"simulated\","
    " \"capacity_bytes\": 1073741824, \"sector_bytes\": 512, \"can_discard\": true}}]}";
static const char suite[] =
    "{title: t, method: {fills: 0, region: 1MiB}, tests: [{id: a, kind: io, read_percent: 0}]}";
static const char order[] = "{\"suite\": \"s\", \"drives\": [1], \"nonstandard\": true}";

struct dialogue {
    struct lab_task task;
    char *lines;
};

/* Makes at once the analyses that the lab would have a reader make between two turns. */
static json_t *take_report(struct lab_context *context, const json_t *request, struct error *error)
{
    struct lab_task *task = context->task;
    struct reviews *reviews = memory_new(1, sizeof *reviews);
    json_t *answer = NULL;
    do {
        json_decref(answer);
        task->detour = NULL;
        answer = lab_take_report(context, NULL, request, reviews, error);
    } while (answer != NULL && task->detour != NULL &&
             task->detour(task->detour_state, context, error));
    context->outcomes = NULL;
    reviews_free(reviews);
    return answer;
}

static json_t *take_message(struct lab_context *context, const json_t *request, struct error *error)
{
    if (json_object_get(request, "records") != NULL)
        return take_report(context, request, error);
    if (json_object_get(request, "drives") != NULL)
        return lab_take_hello(context, NULL, request, error);
    return lab_take_poll(context, NULL, request, error);
}

static void send_message(struct lab_context *context, const char *line)
{
    struct error error = {.kind = ERROR_INVALID};
    json_auto_t *request = json_parse(line, strlen(line), &error);
    json_auto_t *defaults = json_loads(envelope, 0, NULL);
    if (!json_is_object(request))
        return;
    json_object_update_missing(request, defaults);
    const struct scheduled_run *run = id_map_find(&context->lab->scheduler->runs, 1);
    size_t index;
    json_t *record;
    json_array_foreach (json_object_get(request, "records"), index, record)
        json_set_count(record, "job", run != NULL ? run->progress.active_job : 0);
    context->lab->task_moved_on = false;
    json_auto_t *answer = take_message(context, request, &error);
    assert(answer != NULL || !context->lab->task_moved_on);
}

/* It all happens in one write that is then undone, so each input meets the same empty lab. */
static bool play(struct lab_task *task, struct lab_context *context, struct error *error)
{
    struct lab_task poll = {0};
    context->task = &poll;
    json_auto_t *submission = json_loads(order, 0, NULL);
    send_message(context, hello);
    json_decref(lab_put_suite(context, "s", &(struct suite_upload){suite, strlen(suite)}, error));
    struct order *planned = lab_plan_order(context, submission, "fuzz", NULL, error);
    bool queued = planned != NULL && lab_queue_order(context, planned, error);
    assert(queued && order_runs(planned) != NULL);
    lab_free_order(planned);
    for (char *rest = ((struct dialogue *)task)->lines; rest != NULL;) {
        poll = (struct lab_task){0};
        send_message(context, strsep(&rest, "\n"));
        for (struct scheduled_bench *bench = context->lab->scheduler->bench_list; bench != NULL;
             bench = bench->next)
            state_bench(context->lab, bench->id)->waiting_poll = NULL;
    }
    json_auto_t *run = lab_get_run(context, 1, error);
    json_auto_t *timeline = lab_get_timeline(context, 1, error);
    assert(run != NULL && timeline != NULL);
    context->lab->task_moved_on = false;
    if (!db_end_part(context->db, false, error))
        return false;
    if (!state_restore(context->lab, error))
        return false;
    return db_begin_part(context->db, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct lab *lab;
    struct error error;
    if (lab == NULL)
        lab = lab_open(&(struct lab_options){.data_folder = fuzz_folder()}, &error);
    AUTO_FREE char *lines = text_format("%.*s", (int)size, (const char *)data);
    struct dialogue dialogue = {.task.run = play, .lines = lines};
    bool played = lab != NULL && lab_write_and_wait(lab, &dialogue.task);
    assert(played);
    return 0;
}
