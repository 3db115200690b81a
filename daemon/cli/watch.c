#include "daemon/cli/watch.h"

#include <inttypes.h>
#include <math.h>

#include "daemon/cli/describe.h"
#include "daemon/cli/terminal.h"
#include "proto/text.h"

enum { NAME_COLUMNS = 34, BAR_COLUMNS = 12 };

static int progress_in(const json_t *run, int parts)
{
    return (int)(parts * fmin(1, fmax(0, json_get_number(run, "progress"))));
}

static void describe_standing(struct buffer *out, const json_t *run)
{
    if (run_has_ended(run)) {
        describe_state(out, run);
        buffer_add_text(out, json_get_text(run, "error") != NULL ? ": " : "");
    }
    describe_run_status(out, run);
}

/* The drives of a lot share their name. The serial comes first, as a long name is cut. */
static char *name_drive(const struct watch *watch, const json_t *run)
{
    const char *serial =
        json_array_size(watch->runs) > 1 ? json_get_text_or_empty(run, "serial") : "";
    return text_format("%s%s%s", serial, serial[0] != '\0' ? " " : "", drive_name(run));
}

static void log_run(const struct watch *watch, const json_t *run)
{
    AUTO_FREE char *name = name_drive(watch, run);
    AUTO_BUFFER struct buffer state = {0};
    describe_standing(&state, run);
    terminal_say(stderr, "Run %" PRId64 ", %s: %s", json_get_integer(run, "id"), name,
                 buffer_text(&state));
}

static void draw_run(struct buffer *screen, const struct watch *watch, const json_t *run,
                     size_t columns)
{
    AUTO_BUFFER struct buffer line = {0};
    buffer_format(&line, "%4" PRId64 "  ", json_get_integer(run, "id"));
    AUTO_FREE char *name = name_drive(watch, run);
    size_t width = terminal_add_safely(&line, name, NAME_COLUMNS);
    buffer_format(&line, "%*s  ", (int)(NAME_COLUMNS - width), "");
    for (int i = 0; i < BAR_COLUMNS; i++)
        buffer_add_text(&line, i < progress_in(run, BAR_COLUMNS) ? "█" : "░");
    buffer_add_text(&line, "  ");
    describe_standing(&line, run);
    terminal_add_safely(screen, line.data, columns);
    buffer_add_text(screen, "\033[K\n");
}

/* A line that wrapped or scrolled away could not be drawn over. */
static void draw(struct watch *watch)
{
    struct winsize size =
        terminal_size(STDERR_FILENO, (struct winsize){.ws_row = 24, .ws_col = 80});
    AUTO_BUFFER struct buffer screen = {0};
    if (watch->lines_drawn > 0)
        buffer_format(&screen, "\033[%zuA", watch->lines_drawn);
    size_t count = json_array_size(watch->runs);
    size_t shown = count < size.ws_row ? count : size.ws_row - 2U;
    for (size_t i = 0; i < shown; i++)
        draw_run(&screen, watch, json_array_get(watch->runs, i), size.ws_col - 1U);
    if (shown < count)
        buffer_format(&screen, "and %zu more\033[K\n", count - shown);
    watch->lines_drawn = shown + (shown < count);
    fputs(buffer_text(&screen), stderr);
}

static json_t *fetch_run(struct client *client, const json_t *active, int64_t id,
                         struct error *error)
{
    for (size_t i = 0; i < json_array_size(active); i++)
        if (json_get_integer(json_array_get(active, i), "id") == id)
            return json_incref(json_array_get(active, i));
    return client_call_run(client, "GET", id, "", error);
}

static bool is_news(const json_t *before, const json_t *now)
{
    return progress_in(before, 10) != progress_in(now, 10) ||
           !text_equal(json_get_text(before, "state"), json_get_text(now, "state"));
}

static bool refresh(struct watch *watch, struct client *client, bool logs, struct error *error)
{
    json_auto_t *active = client_list(client, "/runs?state=active", 0, error);
    for (size_t i = 0; active != NULL && i < json_array_size(watch->runs); i++) {
        const json_t *before = json_array_get(watch->runs, i);
        if (watch->begun && run_has_ended(before))
            continue;
        json_t *now = fetch_run(client, active, json_get_integer(before, "id"), error);
        if (now == NULL)
            return false;
        if (logs && (!watch->begun || is_news(before, now)))
            log_run(watch, now);
        json_array_set_new(watch->runs, i, now);
    }
    return active != NULL;
}

bool watch_update(struct watch *watch, struct client *client, struct error *error)
{
    bool draws = isatty(STDERR_FILENO) && !text_equal(getenv("TERM"), "dumb");
    if (refresh(watch, client, !draws, error)) {
        watch->begun = true;
        watch->out_of_touch = false;
        if (draws)
            draw(watch);
        return true;
    }
    if (!watch->begun || error->kind != ERROR_UNAVAILABLE)
        return false;
    if (!watch->out_of_touch)
        terminal_say(stderr, "%s. Still trying.", error->message);
    watch->out_of_touch = true;
    watch->lines_drawn = 0;
    return true;
}

bool watch_has_ended(const struct watch *watch)
{
    for (size_t i = 0; i < json_array_size(watch->runs); i++)
        if (!run_has_ended(json_array_get(watch->runs, i)))
            return false;
    return true;
}

void watch_free(struct watch *watch)
{
    json_decref(watch->runs);
}
