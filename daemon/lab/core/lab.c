#include "daemon/lab/core/lab.h"

#include <errno.h>
#include <semaphore.h>
#include <sodium.h>
#include <sys/resource.h>

#include "daemon/lab/core/notices.h"
#include "daemon/lab/core/state.h"
#include "daemon/lab/core/writer.h"
#include "db/db.h"
#include "proto/file.h"
#include "proto/text.h"

/* Heavy reads get a third of the processor time of any other thread that wants it. */
enum { HEAVY_NICENESS = 5 };

static bool read_snapshot(struct reader *reader, struct lab_task *task)
{
    struct lab_context context = {reader->lab, reader->db, task};
    if (!db_begin(reader->db, &task->error))
        return false;
    bool ok = task->detour != NULL ? task->detour(task->detour_state, &context, &task->error)
                                   : task->run(task, &context, &task->error);
    db_roll_back(reader->db);
    return ok;
}

static void *reader_main(void *argument)
{
    struct reader *reader = argument;
    struct lab *lab = reader->lab;
    bool heavy =
        reader->queue == &lab->reads[LANE_HEAVY] || reader->queue == &lab->reads[LANE_BULK];
    /* On Linux a priority is the calling thread's alone. */
    if (heavy)
        setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + HEAVY_NICENESS);
    for (struct lab_task *task; (task = task_queue_take(reader->queue)) != NULL;) {
        if (heavy && lab->closing) {
            task_refuse(task);
            continue;
        }
        task->ok = read_snapshot(reader, task);
        if (task->ok && task->detour != NULL)
            lab_write(lab, task);
        else
            task->done(task);
    }
    return NULL;
}

static bool start_thread(pthread_t *thread, void *(*body)(void *), void *argument, const char *name,
                         struct error *error)
{
    int failure = pthread_create(thread, NULL, body, argument);
    if (failure != 0)
        return error_from_errno(error, failure, "cannot start the %s thread", name);
    pthread_setname_np(*thread, name);
    return true;
}

static bool claim_folder(struct lab *lab, const char *folder, struct error *error)
{
    AUTO_FREE char *lock_path = text_format("%s/lock", folder);
    if (!file_make_folder(folder, 0700, error))
        return false;
    lab->folder_lock = file_lock(lock_path, error);
    if (lab->folder_lock < 0 && error->kind == ERROR_CONFLICT)
        return error_set(error, ERROR_CONFLICT, "another daemon is using the data folder %s",
                         folder);
    return lab->folder_lock >= 0;
}

char *lab_store_path(const char *data_folder)
{
    return text_format("%s/ssdlab.db", data_folder);
}

/* Opening writes a little, so on a full disk it needs the reserve. */
static bool open_store(struct lab *lab, const char *path, struct error *error)
{
    struct disk_space disk;
    reserve_open(&lab->reserve, lab->options.data_folder, lab->options.disk_warning_bytes);
    if (reserve_measure(&lab->reserve, &disk) >= ROOM_SCARCE)
        reserve_lend(&lab->reserve);
    lab->db = db_open_writer(path, error);
    bool opened = lab->db != NULL && state_restore(lab, error);
    reserve_refill(&lab->reserve);
    return opened;
}

static bool start_reader(struct lab *lab, size_t index, const char *path, struct error *error)
{
    struct reader *reader = &lab->readers[index];
    const char *name = "reader";
    *reader = (struct reader){.lab = lab, .queue = &lab->reads[LANE_LIGHT]};
    if (index == LIGHT_READERS) {
        name = "analyst";
        reader->queue = &lab->detours;
    } else if (index > LIGHT_READERS) {
        name = "heavy reader";
        reader->queue = &lab->reads[index - LIGHT_READERS];
    }
    reader->db = db_open_reader(path, error);
    if (reader->db == NULL)
        return false;
    reader->started = start_thread(&reader->thread, reader_main, reader, name, error);
    return reader->started;
}

static bool start(struct lab *lab, struct error *error)
{
    AUTO_FREE char *path = lab_store_path(lab->options.data_folder);
    if (sodium_init() < 0)
        return error_set(error, ERROR_SYSTEM, "cannot start libsodium");
    if (!claim_folder(lab, lab->options.data_folder, error))
        return false;
    if (!open_store(lab, path, error))
        return false;
    for (size_t i = 0; i < READER_THREADS; i++)
        if (!start_reader(lab, i, path, error))
            return false;
    if (!notices_announce_stored(lab, error))
        return false;
    lab->writer_started = start_thread(&lab->writer, writer_main, lab, "writer", error);
    return lab->writer_started;
}

struct lab *lab_open(const struct lab_options *options, struct error *error)
{
    struct lab *lab = memory_new(1, sizeof *lab);
    *lab = (struct lab){.options = *options,
                        .folder_lock = -1,
                        .reserve.file = -1,
                        .lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP,
                        .notices = json_array()};
    task_queue_init(&lab->writes);
    for (size_t lane = 0; lane < LANE_COUNT; lane++)
        task_queue_init(&lab->reads[lane]);
    task_queue_init(&lab->detours);
    if (start(lab, error))
        return lab;
    lab_close(lab);
    return NULL;
}

void lab_close(struct lab *lab)
{
    if (lab == NULL)
        return;
    /* Readers first: a read may hand its task on to the writer, which must close last. */
    lab->closing = true;
    for (size_t lane = 0; lane < LANE_COUNT; lane++)
        task_queue_close(&lab->reads[lane]);
    task_queue_close(&lab->detours);
    for (size_t i = 0; i < READER_THREADS; i++) {
        if (lab->readers[i].started)
            pthread_join(lab->readers[i].thread, NULL);
        db_close(lab->readers[i].db);
    }
    task_queue_close(&lab->writes);
    if (lab->writer_started)
        pthread_join(lab->writer, NULL);
    db_close(lab->db);
    state_clear(lab);
    json_decref(lab->notices);
    task_queue_destroy(&lab->writes);
    for (size_t lane = 0; lane < LANE_COUNT; lane++)
        task_queue_destroy(&lab->reads[lane]);
    task_queue_destroy(&lab->detours);
    reserve_close(&lab->reserve);
    descriptor_release(&lab->folder_lock);
    free(lab);
}

void lab_write(struct lab *lab, struct lab_task *task)
{
    task->wait_until_ns = 0;
    task_queue_add(&lab->writes, task);
}

void lab_read(struct lab *lab, enum lane lane, struct lab_task *task)
{
    task_queue_add(&lab->reads[lane], task);
}

void lab_go_on(struct lab_context *context)
{
    context->task->goes_on = true;
}

void lab_go_on_after(struct lab_context *context,
                     bool (*read)(void *state, struct lab_context *context, struct error *error),
                     void *state)
{
    lab_go_on(context);
    context->task->detour = read;
    context->task->detour_state = state;
}

bool lab_goes_on(const struct lab_context *context)
{
    return context->task->goes_on;
}

static void wake_waiter(struct lab_task *task)
{
    sem_post(task->waiter);
}

bool lab_write_and_wait(struct lab *lab, struct lab_task *task)
{
    sem_t finished;
    sem_init(&finished, 0, 0);
    task->waiter = &finished;
    task->done = wake_waiter;
    lab_write(lab, task);
    while (sem_wait(&finished) != 0 && errno == EINTR)
        continue;
    task->waiter = NULL;
    sem_destroy(&finished);
    return task->ok;
}

struct lab_counters lab_count(struct lab *lab)
{
    return (struct lab_counters){lab->revision, lab->samples, lab->commits, lab->failed_commits};
}

json_t *lab_close_page(json_t *rows, struct page *page)
{
    page->next = 0;
    if (json_array_size(rows) > page->limit) {
        json_array_remove(rows, page->limit);
        page->next = json_get_integer(json_array_get(rows, page->limit - 1), "id");
    }
    return rows;
}
