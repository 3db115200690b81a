/* All that a bug report needs to know of a bench. It only reads. */
#include <fcntl.h>
#include <sys/file.h>

#include "agent/drive/control/health.h"
#include "agent/drive/drive.h"
#include "agent/drive/identity/facts.h"
#include "agent/drive/identity/scan.h"
#include "agent/drive/kernel/link.h"
#include "agent/drive/kernel/messages.h"
#include "agent/drive/kernel/programs.h"
#include "agent/drive/ledger.h"
#include "proto/clock.h"

#define JOURNAL_TIMEOUT_NS (20 * NS_PER_S)

static void print_heading(const char *title, FILE *out)
{
    fprintf(out, "\n## %s\n\n", title);
}

static void print_json(const json_t *json, FILE *out)
{
    json_dumpf(json, out, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    fputc('\n', out);
}

/* Asking a drive in mid-run would disturb its test. */
static json_t *read_health_unless_held(const struct disk *disk)
{
    AUTO_CLOSE int descriptor = open(disk->node.text, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0 && flock(descriptor, LOCK_SH | LOCK_NB) != 0)
        return json_pack("{ss}", "reason", "It is being tested, and was not asked.");
    json_t *health = health_read(disk);
    json_object_del(health, "smartctl");
    return health;
}

static void print_disk(const char *root, const struct disk *disk, FILE *out)
{
    json_auto_t *facts = facts_identity(disk);
    json_object_update_new(facts, facts_of_disk(disk));
    struct drive_traits traits = facts_traits(root, disk);
    json_object_set_new(facts, "traits", traits_to_json(&traits));
    json_object_set_new(facts, "health", read_health_unless_held(disk));

    struct link_errors errors = link_read_errors(disk);
    json_object_set_new(facts, "pcie_errors", link_errors_to_json(&errors));
    AUTO_MESSAGES struct messages messages = {0};
    struct message_reader reader = message_reader_open(root, disk);
    message_reader_read(&reader, &messages);
    message_reader_close(&reader);
    json_object_set(facts, "kernel_messages",
                    messages.texts != NULL ? messages.texts : json_null());

    print_heading(disk_name(disk), out);
    print_json(facts, out);
}

static void print_ledger(const char *state, FILE *out)
{
    AUTO_LEDGER struct ledger ledger = {0};
    struct error error;
    print_heading("What the agent remembers", out);
    if (ledger_load(&ledger, state, &error))
        print_json(ledger.content, out);
    else
        fprintf(out, "%s\n", error.message);
}

static void print_journal(FILE *out)
{
    struct path program = program_find("journalctl");
    const char *const words[] = {program.text, "--unit=ssdlab-agent", "--lines=200", "--no-pager",
                                 NULL};
    AUTO_BUFFER struct buffer output = {0};
    struct error error;
    print_heading("The log of the agent's service", out);
    if (program.text[0] == '\0')
        fputs("This machine has no journal.\n", out);
    else if (program_capture(words, JOURNAL_TIMEOUT_NS, &output, &error))
        fputs(buffer_text(&output), out);
    else
        fprintf(out, "%s\n", error.message);
}

void drive_print_report(const char *root, const char *state, FILE *out)
{
    root = root != NULL ? root : "";
    fputs("# ssdlab-agent " SSDLAB_VERSION "\n", out);
    print_heading("Bench", out);
    json_auto_t *facts = bench_facts(root);
    json_set_text(facts, "kernel_command_line", sysfs_text(root, "proc/cmdline").text);
    print_json(facts, out);
    print_heading("Doctor", out);
    drive_print_doctor(root, out);
    print_heading("Disks", out);
    struct error error;
    if (!drive_print_list(root, state, false, out, &error))
        fprintf(out, "%s\n", error.message);
    AUTO_DISK_LIST struct disk_list disks = disk_scan(root);
    for (size_t i = 0; i < disks.count; i++)
        print_disk(root, &disks.items[i], out);
    print_ledger(state, out);
    print_journal(out);
}
