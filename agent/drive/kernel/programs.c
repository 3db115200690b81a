#include "agent/drive/kernel/programs.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>

#include "proto/clock.h"
#include "proto/text.h"

enum { READ_BYTES = 16384, MOST_OUTPUT_BYTES = 1 << 20, POLL_MS = 200 };

struct path program_find(const char *name)
{
    const char *search = getenv("PATH");
    AUTO_FREE char *folders = text_format("%s:/usr/sbin:/sbin", search != NULL ? search : "");
    char *rest = NULL;
    for (char *folder = strtok_r(folders, ":", &rest); folder;
         folder = strtok_r(NULL, ":", &rest)) {
        struct path candidate = path_format("%s/%s", folder, name);
        if (access(candidate.text, X_OK) == 0)
            return candidate;
    }
    return (struct path){0};
}

static bool read_to_end(int descriptor, uint64_t deadline_ns, struct buffer *out)
{
    while (clock_boot_ns() < deadline_ns && out->size < MOST_OUTPUT_BYTES) {
        if (poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, POLL_MS) <= 0)
            continue;
        ssize_t size = read(descriptor, buffer_reserve(out, READ_BYTES), READ_BYTES);
        if (size == 0)
            return true;
        if (size > 0)
            buffer_commit(out, (size_t)size);
    }
    return false;
}

bool program_capture(const char *const words[], uint64_t timeout_ns, struct buffer *out,
                     struct error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_from_errno(error, errno, "cannot run %s", words[0]);
    AUTO_CLOSE int output = ends[0];
    pid_t child;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    int failure = posix_spawn(&child, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (failure != 0)
        return error_from_errno(error, failure, "cannot run %s", words[0]);
    bool ended = read_to_end(output, clock_boot_ns() + timeout_ns, out);
    if (!ended)
        kill(child, SIGKILL);
    /* One that hangs on a drive cannot even be killed, and is not waited for. */
    waitpid(child, NULL, ended ? 0 : WNOHANG);
    if (ended)
        return true;
    return error_set(error, ERROR_SYSTEM, "%s did not finish in time", words[0]);
}
