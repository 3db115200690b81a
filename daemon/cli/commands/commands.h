/* Every client command, by the file that holds it. main.c lists them in the order of the help. */
#pragma once

#include "daemon/cli/command.h"

/* drives.c */
extern const struct command drives_command, drives_admit_command, drives_move_command,
    benches_command, benches_remove_command;

/* health.c */
extern const struct command drives_health_command;

/* naming.c */
extern const struct command drives_label_command, drives_tag_command, runs_label_command,
    runs_tag_command;

/* suites.c */
extern const struct command suites_command, suites_show_command, suites_versions_command,
    suites_add_command, suites_remove_command;

/* submit.c */
extern const struct command submit_command, watch_command;

/* runs.c */
extern const struct command runs_command, cancel_command, acknowledge_command, hold_command,
    resume_command, delete_command, analyse_command;

/* compare.c */
extern const struct command compare_command;

/* comparisons.c */
extern const struct command comparisons_command, comparisons_save_command,
    comparisons_remove_command, league_command, results_command;

/* uploads.c */
extern const struct command traces_command, traces_add_command, traces_remove_command;

/* imports.c */
extern const struct command import_command, drives_rename_command, drives_capacity_command,
    drives_merge_command, drives_remove_command;

/* store.c */
extern const struct command store_command, samples_command;
/* On standard error, if the daemon's disk runs low. */
void store_warn_if_low(struct client *client);

/* administer.c */
extern const struct command tokens_command, tokens_create_command, tokens_revoke_command,
    audit_command, backup_command;
