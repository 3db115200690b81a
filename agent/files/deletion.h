/* Deletes a trim test's files while a load runs, and waits for the discards that follow. */
#pragma once

#include "agent/files/volume.h"

/* Starts as {volume}. */
struct deletion {
    const struct volume *volume;
    uint64_t length_ns; /* up to the last discard */
};

/* As a load target's `disturb`, with a struct deletion. */
bool deletion_run(void *context, const struct step *step, struct control *control,
                  struct error *error);
/* That no more discards come shows only a while after the last, where this ends the event. */
void deletion_end_event(const struct deletion *deletion, struct step_report *report);
