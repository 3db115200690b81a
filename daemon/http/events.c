#include "daemon/http/events.h"

#include <sodium.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/queue.h>

#include "daemon/lab/admin/census.h"
#include "proto/clock.h"

enum { INTERVAL_MS = 1000, FIRST_LOOK_MS = 50, BLOCK_BYTES = 32 << 10 };
/* Looks take at most a quarter of a core, so a very large lab gets fewer events. */
enum { REST_PER_WORK = 3 };

/* One event's text, shared by the streams that are sending it. */
struct frame {
    size_t users;
    struct buffer text;
};

struct stream {
    LIST_ENTRY(stream) link;
    struct events *events;
    struct MHD_Connection *connection;
    int64_t token;
    struct frame *frame; /* NULL once all of it is sent */
    size_t sent_bytes;
    bool needs_full, suspended, ended;
};

struct seen_drive {
    int64_t id;
    uint64_t hash; /* of its text */
};

/* The reader's, from lab_read until `done` is set. */
struct look {
    struct lab_task task; /* first, so that a task is its look */
    struct events *events;
    bool wants_full;
    struct seen_drive *drives; /* in the order of their ids */
    size_t drive_count;
    uint64_t rest_until_ns;
    struct buffer changes, full;
    atomic_bool done;
};

struct events {
    struct lab *lab;
    void (*resumed)(void *owner);
    void *owner;
    uv_timer_t timer;
    uv_async_t looked;
    LIST_HEAD(, stream) streams;
    size_t stream_count;
    bool looking, stopped;
    int open_handles;
    struct look look;
};

struct survey {
    struct look *look;
    size_t count;
    bool lost_one;
};

/* An event is written as its drives are seen, so that they need not all be in memory as values. */
static void begin_event(struct buffer *out, json_t *event, bool full)
{
    json_set_flag(event, "full", full);
    buffer_add_text(out, "event: lab\ndata: ");
    json_write(out, event);
    buffer_truncate(out, out->size - 1); /* reopens the object */
    buffer_add_text(out, ",\"drives\":[");
}

static void add_to_event(struct buffer *out, const struct buffer *drive)
{
    if (out->data[out->size - 1] != '[')
        buffer_add_char(out, ',');
    buffer_add(out, drive->data, drive->size);
}

/* Without an event of changes, every stream gets a full one next. */
static void end_event(struct buffer *out, bool sound)
{
    if (sound)
        buffer_add_text(out, "]}\n\n");
    else
        buffer_free(out);
}

static void survey_drive(void *owner, json_t *drive)
{
    static const unsigned char key[crypto_shorthash_KEYBYTES] = {0};
    struct survey *survey = owner;
    struct look *look = survey->look;
    AUTO_BUFFER struct buffer text = {0};
    json_write(&text, drive);
    struct seen_drive now = {.id = json_get_integer(drive, "id")};
    crypto_shorthash((unsigned char *)&now.hash, (unsigned char *)text.data, text.size, key);
    if (survey->count == look->drive_count)
        ARRAY_APPEND(look->drives, look->drive_count)->id = now.id;
    struct seen_drive *seen = &look->drives[survey->count++];
    survey->lost_one |= seen->id != now.id;
    if (look->wants_full)
        add_to_event(&look->full, &text);
    if (seen->hash != now.hash)
        add_to_event(&look->changes, &text);
    *seen = now;
}

static bool take_look(struct lab_task *task, struct lab_context *lab, struct error *error)
{
    struct look *look = (struct look *)task;
    uint64_t began_cpu_ns = clock_thread_cpu_ns();
    /* Taken first, so that a client never holds a revision newer than what came with it. */
    uint64_t revision = lab_count(lab->lab).revision;
    json_auto_t *benches = lab_list_all_benches(lab, error);
    if (benches == NULL)
        return false;
    json_auto_t *event = json_pack("{s:o, s:I, s:O}", "time", json_time(clock_wall_ms()),
                                   "revision", (json_int_t)revision, "benches", benches);
    begin_event(&look->changes, event, false);
    begin_event(&look->full, event, true);
    struct survey survey = {.look = look};
    bool seen = lab_visit_all_drives(lab, survey_drive, &survey, error);
    /* A list of changes cannot say that a drive is gone. */
    end_event(&look->changes, seen && !survey.lost_one && survey.count == look->drive_count);
    end_event(&look->full, seen && look->wants_full);
    look->drive_count = survey.count;
    look->rest_until_ns = clock_boot_ns() + REST_PER_WORK * (clock_thread_cpu_ns() - began_cpu_ns);
    return seen;
}

static void end_look(struct lab_task *task)
{
    struct look *look = (struct look *)task;
    atomic_store(&look->done, true);
    uv_async_send(&look->events->looked);
}

static void on_tick(uv_timer_t *timer)
{
    struct events *events = timer->data;
    struct look *look = &events->look;
    if (events->looking || events->stream_count == 0 || clock_boot_ns() < look->rest_until_ns)
        return;
    look->wants_full = false;
    struct stream *stream = NULL;
    LIST_FOREACH(stream, &events->streams, link)
    look->wants_full |= stream->needs_full && stream->frame == NULL;
    look->task = (struct lab_task){.run = take_look, .done = end_look};
    events->looking = true;
    lab_read(events->lab, LANE_LIGHT, &look->task);
}

static struct frame *frame_new(struct buffer *text)
{
    struct frame *frame = memory_new(1, sizeof *frame);
    *frame = (struct frame){.users = 1, .text = *text};
    *text = (struct buffer){0};
    return frame;
}

static void frame_release(struct frame *frame)
{
    if (frame == NULL || --frame->users > 0)
        return;
    buffer_free(&frame->text);
    free(frame);
}

static void wake_stream(struct stream *stream)
{
    if (!stream->suspended)
        return;
    stream->suspended = false;
    MHD_resume_connection(stream->connection);
    stream->events->resumed(stream->events->owner);
}

/* Nothing queues up for a slow client: it misses events, and then gets a full one. */
static void offer(struct stream *stream, struct frame *changes, struct frame *full)
{
    struct frame *frame = stream->needs_full ? full : changes;
    stream->needs_full = stream->frame != NULL || frame->text.size == 0;
    if (stream->needs_full || stream->ended)
        return;
    frame->users++;
    stream->frame = frame;
    stream->sent_bytes = 0;
    wake_stream(stream);
}

static void on_looked(uv_async_t *handle)
{
    struct events *events = handle->data;
    if (!atomic_exchange(&events->look.done, false))
        return;
    events->looking = false;
    struct frame *changes = frame_new(&events->look.changes);
    struct frame *full = frame_new(&events->look.full);
    struct stream *stream = NULL;
    LIST_FOREACH(stream, &events->streams, link)
    offer(stream, changes, full);
    frame_release(changes);
    frame_release(full);
}

static ssize_t read_stream(void *context, uint64_t position, char *out, size_t room)
{
    struct stream *stream = context;
    if (stream->ended)
        return MHD_CONTENT_READER_END_OF_STREAM;
    if (stream->frame == NULL) {
        /* Returning 0 without this would spin. */
        stream->suspended = true;
        MHD_suspend_connection(stream->connection);
        return 0;
    }
    size_t left = stream->frame->text.size - stream->sent_bytes;
    size_t size = left < room ? left : room;
    memcpy(out, stream->frame->text.data + stream->sent_bytes, size);
    stream->sent_bytes += size;
    if (size == left)
        frame_release(TAKE(stream->frame));
    return (ssize_t)size;
}

static void free_stream(void *context)
{
    struct stream *stream = context;
    LIST_REMOVE(stream, link);
    stream->events->stream_count--;
    frame_release(stream->frame);
    free(stream);
}

struct MHD_Response *events_subscribe(struct events *events, struct MHD_Connection *connection,
                                      int64_t token)
{
    struct stream *stream = memory_new(1, sizeof *stream);
    *stream = (struct stream){.events = events,
                              .connection = connection,
                              .token = token,
                              .needs_full = true,
                              .ended = events->stopped};
    LIST_INSERT_HEAD(&events->streams, stream, link);
    events->stream_count++;
    if (!events->stopped && uv_timer_get_due_in(&events->timer) > FIRST_LOOK_MS)
        uv_timer_start(&events->timer, on_tick, FIRST_LOOK_MS, INTERVAL_MS);
    struct MHD_Response *response = MHD_create_response_from_callback(
        MHD_SIZE_UNKNOWN, BLOCK_BYTES, read_stream, stream, free_stream);
    if (response == NULL)
        free_stream(stream);
    return response;
}

size_t events_count_streams(const struct events *events)
{
    return events->stream_count;
}

void events_end_streams_of(struct events *events, int64_t token)
{
    struct stream *stream = NULL;
    LIST_FOREACH(stream, &events->streams, link)
    {
        stream->ended |= events->stopped || stream->token == token;
        if (stream->ended)
            wake_stream(stream);
    }
}

struct events *events_new(uv_loop_t *loop, struct lab *lab, void (*resumed)(void *), void *owner)
{
    struct events *events = memory_new(1, sizeof *events);
    events->lab = lab;
    events->resumed = resumed;
    events->owner = owner;
    events->look.events = events;
    LIST_INIT(&events->streams);
    uv_timer_init(loop, &events->timer);
    uv_async_init(loop, &events->looked, on_looked);
    events->timer.data = events->looked.data = events;
    events->open_handles = 2;
    uv_timer_start(&events->timer, on_tick, INTERVAL_MS, INTERVAL_MS);
    return events;
}

void events_stop(struct events *events)
{
    events->stopped = true;
    uv_timer_stop(&events->timer);
    events_end_streams_of(events, 0);
}

static void on_handle_closed(uv_handle_t *handle)
{
    struct events *events = handle->data;
    if (--events->open_handles > 0)
        return;
    free(events->look.drives);
    buffer_free(&events->look.changes);
    buffer_free(&events->look.full);
    free(events);
}

void events_close(struct events *events)
{
    uv_close((uv_handle_t *)&events->timer, on_handle_closed);
    uv_close((uv_handle_t *)&events->looked, on_handle_closed);
}
