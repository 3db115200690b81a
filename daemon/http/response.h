/* Turns a call's reply into what goes on the wire. */
#pragma once

#include "daemon/http/admission.h"
#include "daemon/http/pieces.h"

/* What the client can take and already has. It borrows from the connection. */
struct negotiation {
    bool is_get;
    bool accepts_gzip;
    const char *known_tags; /* If-None-Match, or NULL */
};

struct negotiation response_negotiate(struct MHD_Connection *connection, const char *method);
/* Sets the reply to an RFC 9457 problem document. */
void response_set_problem(struct call *call, const struct problem *problem);
/* Serialises, tags and compresses the reply, once. It may run on any thread. */
void response_encode(struct call *call, const struct negotiation *negotiation);
/* Chooses whether a streamed reply's pieces are compressed. */
void response_encode_stream(struct call *call, const struct negotiation *negotiation,
                            struct pieces *pieces);
/* Takes the encoded reply's content. */
struct MHD_Response *response_make(struct reply *reply);
/* Adds the reply's headers and those that all have, and takes the response. */
enum MHD_Result response_send(struct MHD_Connection *connection, const struct reply *reply,
                              struct MHD_Response *response);
