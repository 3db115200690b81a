/* Plays many agents of ten drives against a server on loopback, and prints what was acknowledged.
 *
 *   paced   each agent reports one sample of each drive a second
 *   flood   each agent sends 5,000 samples at a time, as fast as they are taken
 *   influx  the same flood, in InfluxDB's line protocol
 *
 * It prints "greeted" when its drives are known, and "streaming" once each has a measuring job. */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/resource.h>

#include "proto/clock.h"
#include "proto/histogram.h"
#include "proto/text.h"
#include "tests/bench/programs/channel.h"
#include "tests/bench/programs/stream.h"

enum { DRIVES = 10, FLOOD_SAMPLES = 500 };
enum mode { MODE_PACED, MODE_FLOOD, MODE_INFLUX };

struct agent {
    unsigned number;
    struct channel polls, reports;
    uv_timer_t timer;
    struct stream streams[DRIVES];
    struct buffer waiting; /* records other than samples */
    uint64_t first_due_ns;
    uint64_t sent, acknowledged; /* samples of each drive */
};

static struct {
    enum mode mode;
    struct agent *agents;
    uint64_t agent_count, seconds;
    uint64_t greeted, measuring, busy_agents, samples;
    uint64_t began_ns;
    struct histogram delays; /* from when a sample was due, so a stall counts in full */
} fleet;

static void send_report(struct agent *agent);

static void begin_request(const struct agent *agent, struct buffer *body)
{
    buffer_format(
        body, "{\"protocol\":1,\"bench\":\"bench-%u\",\"session\":\"only\",\"clock_ns\":%" PRIu64,
        agent->number, clock_boot_ns());
}

static void end_request(struct buffer *body)
{
    if (body->data[body->size - 1] == ',')
        buffer_truncate(body, body->size - 1);
    buffer_add_text(body, "]}");
}

static void finish(void)
{
    printf("{\"samples\": %" PRIu64 ", \"seconds\": %.3f, \"p50Ms\": %.1f, \"p99Ms\": %.1f,"
           " \"longestMs\": %.1f}\n",
           fleet.samples, (double)(clock_boot_ns() - fleet.began_ns) / NS_PER_S,
           (double)histogram_percentile(&fleet.delays, 50) / NS_PER_MS,
           (double)histogram_percentile(&fleet.delays, 99) / NS_PER_MS,
           (double)fleet.delays.max_ns / NS_PER_MS);
    exit(0);
}

static bool has_sent_all(const struct agent *agent)
{
    return fleet.mode == MODE_PACED ? agent->sent == fleet.seconds
                                    : clock_boot_ns() > fleet.began_ns + fleet.seconds * NS_PER_S;
}

static void on_acknowledged(void *owner, const char *body, size_t size)
{
    struct agent *agent = owner;
    fleet.samples += DRIVES * (agent->sent - agent->acknowledged);
    for (; fleet.mode == MODE_PACED && agent->acknowledged < agent->sent; agent->acknowledged++)
        histogram_add(&fleet.delays,
                      clock_boot_ns() - (agent->first_due_ns + agent->acknowledged * NS_PER_S),
                      DRIVES);
    agent->acknowledged = agent->sent;
    if (agent->sent == 0 || !has_sent_all(agent))
        send_report(agent);
    else if (--fleet.busy_agents == 0)
        finish();
}

static uint64_t count_due(const struct agent *agent)
{
    uint64_t now_ns = clock_boot_ns();
    if (fleet.began_ns == 0 || now_ns < agent->first_due_ns)
        return 0;
    if (fleet.mode != MODE_PACED)
        return FLOOD_SAMPLES;
    uint64_t made = (now_ns - agent->first_due_ns) / NS_PER_S + 1;
    return (made < fleet.seconds ? made : fleet.seconds) - agent->sent;
}

static void on_due(uv_timer_t *timer)
{
    send_report(timer->data);
}

static void wait_for_next_sample(struct agent *agent)
{
    uint64_t due_ns = agent->first_due_ns + agent->sent * NS_PER_S, now_ns = clock_boot_ns();
    uv_timer_start(&agent->timer, on_due, due_ns > now_ns ? (due_ns - now_ns) / NS_PER_MS + 1 : 0,
                   0);
}

static void send_report(struct agent *agent)
{
    struct buffer *body = &agent->reports.body;
    uint64_t due = count_due(agent);
    if (agent->reports.answered != NULL)
        return;
    if (due == 0 && agent->waiting.size == 0) {
        if (fleet.began_ns != 0)
            wait_for_next_sample(agent);
        return;
    }
    agent->sent += due;
    if (fleet.mode == MODE_INFLUX) {
        for (size_t i = 0; i < DRIVES * due; i++)
            stream_add_line(&agent->streams[i / due], body);
        channel_post(&agent->reports, "/write?db=lab", on_acknowledged);
        return;
    }
    begin_request(agent, body);
    buffer_format(body, ",\"records\":[%s", buffer_text(&agent->waiting));
    buffer_free(&agent->waiting);
    for (size_t i = 0; i < DRIVES * due; i++)
        stream_add_record(&agent->streams[i / due], body);
    end_request(body);
    channel_post(&agent->reports, "/api/v1/agent/report", on_acknowledged);
}

static void begin_streaming(void)
{
    puts("streaming");
    fleet.began_ns = clock_boot_ns();
    fleet.busy_agents = fleet.agent_count;
    for (size_t i = 0; i < fleet.agent_count; i++) {
        uint64_t stagger_ns = fleet.mode == MODE_PACED ? i * NS_PER_S / fleet.agent_count : 0;
        fleet.agents[i].first_due_ns = fleet.began_ns + stagger_ns;
        send_report(&fleet.agents[i]);
    }
}

static void take_orders(struct agent *agent, const json_t *answer)
{
    if (json_array_size(json_object_get(answer, "stop")) > 0)
        errx(1, "the daemon stopped a job of bench-%u", agent->number);
    size_t index;
    const json_t *order;
    json_array_foreach (json_object_get(answer, "start"), index, order) {
        uint64_t number = strtoull(json_get_text_or_empty(order, "drive"), NULL, 10);
        struct stream *stream = &agent->streams[number % DRIVES];
        if (stream->job == json_get_count(order, "job"))
            continue;
        stream_start_job(stream, order, &agent->waiting);
        if (stream->measuring && ++fleet.measuring == DRIVES * fleet.agent_count)
            begin_streaming();
    }
}

static void on_polled(void *owner, const char *answer, size_t size)
{
    struct agent *agent = owner;
    json_auto_t *orders = json_loadb(answer, size, 0, NULL);
    take_orders(agent, orders);
    /* An empty report now and then keeps the server from closing an idle connection. */
    if (agent->waiting.size == 0 && fleet.began_ns == 0)
        buffer_add_char(&agent->waiting, ' ');
    if (agent->waiting.size > 0)
        send_report(agent);
    struct buffer *body = &agent->polls.body;
    begin_request(agent, body);
    buffer_add_text(body, ",\"jobs\":[");
    for (const struct stream *stream = agent->streams; stream < agent->streams + DRIVES; stream++)
        if (stream->job != 0)
            buffer_format(body, "{\"job\":%" PRIu64 ",\"stopping\":%s},", stream->job,
                          stream->measuring ? "false" : "true");
    end_request(body);
    channel_post(&agent->polls, "/api/v1/agent/poll", on_polled);
}

static void on_greeted(void *owner, const char *answer, size_t size)
{
    if (++fleet.greeted == fleet.agent_count)
        puts("greeted");
    on_polled(owner, answer, size);
}

static void say_hello(struct agent *agent)
{
    struct buffer *body = &agent->polls.body;
    begin_request(agent, body);
    buffer_format(body, ",\"instance\":\"only\",\"slots\":%d,\"drives\":[", DRIVES);
    for (const struct stream *stream = agent->streams; stream < agent->streams + DRIVES; stream++)
        buffer_format(body,
                      "{\"key\":\"%u\",\"serial\":\"S%u\",\"path\":\"/dev/nvme%un1\","
                      "\"model\":\"Made-up NVMe 500 GB\",\"firmware\":\"1\",\"interface\":\"nvme\","
                      "\"state\":\"ready\",\"traits\":{\"target\":\"real\",\"sector_bytes\":512,"
                      "\"capacity_bytes\":500107862016,\"can_discard\":true,\"has_sensor\":true,"
                      "\"filesystems\":\"ext4\"}},",
                      stream->number, stream->number, stream->number % DRIVES);
    end_request(body);
    channel_post(&agent->polls, "/api/v1/agent/hello", on_greeted);
}

static void start_agent(struct agent *agent, uint16_t port, const char *token)
{
    agent->number = (unsigned)(agent - fleet.agents);
    for (unsigned i = 0; i < DRIVES; i++)
        agent->streams[i].number = agent->number * DRIVES + i;
    uv_timer_init(uv_default_loop(), &agent->timer);
    agent->timer.data = agent;
    channel_open(&agent->reports, port, token, agent);
    if (fleet.mode == MODE_INFLUX)
        return;
    channel_open(&agent->polls, port, token, agent);
    say_hello(agent);
}

int main(int count, char **words)
{
    static const char *const modes[] = {"paced", "flood", "influx", NULL};
    int mode = count == 6 ? text_find_word(modes, words[1]) : -1;
    if (mode < 0)
        errx(2, "takes paced|flood|influx PORT TOKEN AGENTS SECONDS");
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    setlinebuf(stdout);
    fleet.mode = mode;
    fleet.agent_count = strtoull(words[4], NULL, 10);
    fleet.seconds = strtoull(words[5], NULL, 10);
    fleet.agents = memory_new(fleet.agent_count, sizeof *fleet.agents);
    for (size_t i = 0; i < fleet.agent_count; i++)
        start_agent(&fleet.agents[i], (uint16_t)strtoul(words[2], NULL, 10), words[3]);
    if (fleet.mode == MODE_INFLUX)
        begin_streaming();
    return uv_run(uv_default_loop(), UV_RUN_DEFAULT);
}
