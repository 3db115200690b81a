/* Which of the lab's drives an agent speaks of. A drive follows its key from bench to bench, but
 * one with work only once its own bench has let it go, or an operator says so. Until then the
 * newcomer is a drive by itself that may be the other. */
#pragma once

#include "daemon/lab/agents/message.h"

/* From its entry in a hello. Returns its id, or 0. */
int64_t identity_save_drive(struct lab_context *context, const struct message *message,
                            const json_t *described, struct error *error);
/* After a bench's hello: has the benches say hello again whose doubts it may have ended. */
bool identity_review_doubts(struct lab_context *context, int64_t bench, struct error *error);

/* A write: an operator's word that the drive is now on the bench that the request names. */
bool lab_move_drive(struct lab_context *context, int64_t id, const json_t *request,
                    struct error *error);
