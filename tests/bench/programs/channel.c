#include "tests/bench/programs/channel.h"

#include <err.h>
#include <string.h>

#include "proto/text.h"

enum { READ_BYTES = 4096 };

static void lend_room(uv_handle_t *handle, size_t wanted, uv_buf_t *room)
{
    *room = uv_buf_init(buffer_reserve(&((struct channel *)handle)->reply, READ_BYTES), READ_BYTES);
}

static void on_read(uv_stream_t *socket, ssize_t size, const uv_buf_t *room)
{
    static const char length_header[] = "\r\nContent-Length:";
    struct channel *channel = (struct channel *)socket;
    if (size < 0)
        errx(1, "the server closed a connection: %s", uv_strerror((int)size));
    buffer_commit(&channel->reply, size);
    const char *reply = buffer_text(&channel->reply);
    const char *head_end = strstr(reply, "\r\n\r\n");
    if (head_end == NULL)
        return;
    const char *body = head_end + 4;
    const char *length = strcasestr(reply, length_header);
    size_t body_bytes = length != NULL ? strtoul(length + strlen(length_header), NULL, 10) : 0;
    if (channel->reply.size < body - reply + body_bytes)
        return;
    if (!text_starts_with(reply, "HTTP/1.1 2"))
        errx(1, "the server refused a request:\n%s", reply);
    void (*answered)(void *, const char *, size_t) = channel->answered;
    channel->answered = NULL;
    buffer_truncate(&channel->body, 0);
    answered(channel->owner, body, body_bytes);
    buffer_truncate(&channel->reply, 0);
}

void channel_open(struct channel *channel, uint16_t port, const char *token, void *owner)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int descriptor = socket(AF_INET, SOCK_STREAM, 0);
    if (descriptor < 0 || connect(descriptor, (struct sockaddr *)&address, sizeof address) != 0)
        err(1, "cannot connect to port %u", port);
    *channel = (struct channel){.token = token, .owner = owner};
    uv_tcp_init(uv_default_loop(), &channel->socket);
    uv_tcp_open(&channel->socket, descriptor);
    uv_tcp_nodelay(&channel->socket, 1);
    uv_read_start((uv_stream_t *)&channel->socket, lend_room, on_read);
}

void channel_post(struct channel *channel, const char *path,
                  void (*answered)(void *owner, const char *body, size_t size))
{
    channel->answered = answered;
    buffer_truncate(&channel->head, 0);
    buffer_format(&channel->head,
                  "POST %s HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer %s\r\n"
                  "Content-Type: application/json\r\nContent-Length: %zu\r\n\r\n",
                  path, channel->token, channel->body.size);
    uv_buf_t parts[] = {{channel->head.data, channel->head.size},
                        {channel->body.data, channel->body.size}};
    if (uv_write(&channel->write, (uv_stream_t *)&channel->socket, parts, 2, NULL) != 0)
        errx(1, "cannot send to %s", path);
}
