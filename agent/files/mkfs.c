#include "agent/files/mkfs.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "agent/drive/drive.h"
#include "agent/drive/kernel/programs.h"
#include "proto/clock.h"
#include "proto/text.h"
#include "proto/units.h"

/* ext4 gives 1.6% of a drive to inode tables, all of which mkfs must write. Above this size their
 * number stays as it is here. */
#define EXT4_CAPPED_FROM_BYTES (64 * GIB)
#define EXT4_MOST_INODES "4194304"

enum { MOST_WORDS = 18, EXIT_NOT_RUN = 127 };

/* Left there, this would pass for a partition table. */
#define BOOT_MARK                                                                                  \
    {                                                                                              \
        "\x55\xaa", 510                                                                            \
    }

static const struct filesystem_type types[] = {
    {.name = "ext4",
     .driver = "ext4",
     .options = {"-q", "-F", "-b", "4096", "-m", "0", "-E",
                 "nodiscard,lazy_itable_init=0,lazy_journal_init=0"},
     .uuid_option = "-U",
     .discard_option = "discard",
     .no_discard_option = "nodiscard",
     .magics = {{"\x53\xef", 0x438}}},
    {.name = "xfs",
     .driver = "xfs",
     .options = {"-q", "-f", "-K"},
     .uuid_option = "-m",
     .uuid_prefix = "uuid=",
     .discard_option = "discard",
     .no_discard_option = "nodiscard",
     .magics = {{"XFSB", 0}}},
    /* As its label: to check a given UUID, mkfs.btrfs would read every drive of the bench. */
    {.name = "btrfs",
     .driver = "btrfs",
     .options = {"-q", "-f", "-K"},
     .uuid_option = "-L",
     .discard_option = "discard=sync",
     .no_discard_option = "nodiscard",
     .magics = {{"_BHRfS_M", 0x10040}}},
    /* These two cannot be given a UUID. */
    {.name = "ntfs",
     .driver = "ntfs3",
     .options = {"--quiet", "--force", "--quick"},
     .uuid_option = "-L",
     .discard_option = "discard",
     .magics = {{"NTFS    ", 3}, BOOT_MARK}},
    {.name = "exfat",
     .driver = "exfat",
     .uuid_option = "-L",
     .uuid_bytes = EXFAT_LABEL_BYTES,
     .discard_option = "discard",
     .magics = {{"EXFAT   ", 3}, BOOT_MARK}},
};

const struct filesystem_type *filesystem_type_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (text_equal(types[i].name, name))
            return &types[i];
    return NULL;
}

/* posix_spawn cannot tie a child's life to its parent's, and an orphaned mkfs would go on writing
 * to a drive that nobody has claimed. */
static pid_t spawn(const char *const words[], int output)
{
    /* mke2fs would otherwise zero with a command that many drives take as a discard. */
    static const char *const environment[] = {"LC_ALL=C", "UNIX_IO_NOZEROOUT=1", NULL};
    struct path program = program_find(words[0]);
    pid_t parent = getpid();
    pid_t child = fork();
    if (child != 0)
        return child;
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent && setsid() > 0 &&
        dup2(open("/dev/null", O_RDONLY), STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
        dup2(output, STDERR_FILENO) >= 0) {
        close_range(STDERR_FILENO + 1, ~0U, 0);
        execve(program.text, (char *const *)words, (char *const *)environment);
    }
    _exit(EXIT_NOT_RUN);
}

static bool run_program(const char *const words[], struct control *control, struct error *error)
{
    AUTO_CLOSE int output = memfd_create("mkfs", MFD_CLOEXEC);
    pid_t child = output >= 0 ? spawn(words, output) : -1;
    if (child < 0)
        return error_from_errno(error, errno, "cannot start %s", words[0]);
    int status = -1;
    while (waitpid(child, &status, WNOHANG) == 0)
        if (!control_sleep_until(control, clock_boot_ns() + 10 * NS_PER_MS)) {
            kill(child, SIGKILL);
            waitpid(child, NULL, 0);
            return true;
        }
    if (status == 0)
        return true;
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_NOT_RUN)
        return error_set(error, ERROR_SYSTEM, "cannot run %s: is it installed?", words[0]);
    char said[400] = "";
    return error_set(error, ERROR_SYSTEM, "%s failed: %s", words[0],
                     pread(output, said, sizeof said - 1, 0) > 0 ? text_trim(said) : "no message");
}

bool filesystem_make(const struct filesystem_type *type, const char *device, const char *uuid,
                     uint64_t capacity_bytes, struct control *control, json_t *facts,
                     struct error *error)
{
    AUTO_FREE char *program = text_format("mkfs.%s", type->name);
    AUTO_FREE char *uuid_value =
        text_format("%s%.*s", type->uuid_prefix != NULL ? type->uuid_prefix : "",
                    type->uuid_bytes > 0 ? type->uuid_bytes : (int)strlen(uuid), uuid);
    const char *words[MOST_WORDS] = {program};
    size_t count = 1;
    for (const char *const *option = type->options; *option != NULL; option++)
        words[count++] = *option;
    if (text_equal(type->name, "ext4") && capacity_bytes > EXT4_CAPPED_FROM_BYTES) {
        words[count++] = "-N";
        words[count++] = EXT4_MOST_INODES;
    }
    AUTO_BUFFER struct buffer command = {0};
    for (size_t i = 0; i < count; i++)
        buffer_format(&command, "%s%s", i > 0 ? " " : "", words[i]);
    json_set_text(facts, "mkfs", buffer_text(&command));
    words[count++] = type->uuid_option;
    words[count++] = uuid_value;
    words[count] = device;
    return run_program(words, control, error);
}
