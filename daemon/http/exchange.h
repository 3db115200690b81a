/* Carries one request through its route's stages. While it is with the lab its connection is
 * suspended, so nothing else touches it. The server owns it. */
#pragma once

#include <microhttpd.h>

#include "daemon/http/service.h"

struct exchange;

/* Where the lab's threads leave the exchanges that they are done with. */
struct exchange_desk;

/* wake is called on any thread when there is something to collect. */
struct exchange_desk *exchange_desk_new(struct service *service, void (*wake)(void *), void *owner);
/* Takes each waiting exchange on to its next stage, or resumes its connection. */
void exchange_desk_collect(struct exchange_desk *desk);
/* From now on nothing more is given to the lab. */
void exchange_desk_close(struct exchange_desk *desk);
void exchange_desk_free(struct exchange_desk *desk);

struct exchange *exchange_begin(struct exchange_desk *desk, struct MHD_Connection *connection,
                                const char *method, const char *path);
/* Whether it was let in on a valid token. */
bool exchange_is_trusted(const struct exchange *exchange);
/* Whether it is refused while its body is still to come, which ends its connection. */
bool exchange_is_cut_short(const struct exchange *exchange);
/* With each piece of the body, and then with none until a response is queued. */
enum MHD_Result exchange_continue(struct exchange *exchange, const char *data, size_t size);
void exchange_free(struct exchange *exchange);
