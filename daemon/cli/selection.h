/* The flags that choose many drives or runs at once, and the choosing. The caller owns the lists.
 */
#pragma once

#include "daemon/cli/command.h"

struct selection_flags {
    const char *bench, *model, *firmware, *tag, *target, *suite, *since, *until;
};

/* Rows for the options of a command whose flags have a member `selection`. */
/* clang-format off */
#define DRIVE_SELECTION_OPTIONS(flags)                                                             \
    {"bench", OPTION_TEXT, offsetof(flags, selection.bench), "NAME", "those of this bench"},       \
    {"model", OPTION_TEXT, offsetof(flags, selection.model), "MODEL", "those of this model"},      \
    {"firmware", OPTION_TEXT, offsetof(flags, selection.firmware), "VERSION",                      \
     "those with this firmware"},                                                                  \
    {"tag", OPTION_TEXT, offsetof(flags, selection.tag), "TAG", "those with this tag"},            \
    {"target", OPTION_TEXT, offsetof(flags, selection.target), "KIND",                             \
     "those that are real, stand-in, simulated or imported"}
#define SELECTION_OPTIONS(flags)                                                                   \
    DRIVE_SELECTION_OPTIONS(flags),                                                                \
    {"suite", OPTION_TEXT, offsetof(flags, selection.suite), "NAME",                               \
     "those tested with this suite"},                                                              \
    {"since", OPTION_TEXT, offsetof(flags, selection.since), "WHEN",                               \
     "those tested since: 2026-01-31, 2026-01-31T09:30:00Z, or 48h ago"},                          \
    {"until", OPTION_TEXT, offsetof(flags, selection.until), "WHEN", "those tested until then"}
/* clang-format on */

bool selection_is_given(const struct selection_flags *flags);
/* Refuses an empty value: an unset shell variable must not choose everything. */
bool selection_add_query(struct buffer *path, const struct selection_flags *flags,
                         struct error *error);

/* The one drive that goes by this name, which the caller owns; NULL if there is not just one. */
json_t *selection_fetch_drive(struct client *client, const char *name, struct error *error);
/* Those that are named, or else those that the flags choose. It is an error to give both or
 * neither, and to choose none. */
json_t *selection_find_drives(struct client *client, struct text_list names,
                              const struct selection_flags *flags, struct error *error);
json_t *selection_find_runs(struct client *client, struct text_list numbers,
                            const struct selection_flags *flags, struct error *error);
