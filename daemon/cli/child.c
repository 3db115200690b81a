#include "daemon/cli/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "proto/file.h"
#include "proto/text.h"
#include "proto/units.h"

enum { STOP_PATIENCE_MS = 20000, STOP_POLL_MS = 10, LOG_TAIL_BYTES = 600, EXIT_NOT_RUN = 127 };

__attribute__((noreturn)) static void become(const char *const words[], int log, pid_t parent)
{
    sigset_t none;
    sigemptyset(&none);
    /* Ctrl-C must reach the demo alone, which then stops its programs in order. */
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() == parent && dup2(log, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0 &&
        sigprocmask(SIG_SETMASK, &none, NULL) == 0)
        execv(words[0], (char *const *)words);
    perror(words[0]);
    _exit(EXIT_NOT_RUN);
}

bool child_start(struct child *child, const char *name, const char *folder,
                 const char *const words[], struct error *error)
{
    free(child->log_path);
    *child = (struct child){.name = name, .log_path = text_format("%s/%s.log", folder, name)};
    AUTO_CLOSE int log = open(child->log_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (log < 0)
        return error_from_errno(error, errno, "cannot write %s", child->log_path);
    pid_t parent = getpid();
    pid_t pid = fork();
    if (pid == 0)
        become(words, log, parent);
    if (pid < 0)
        return error_from_errno(error, errno, "cannot start the %s", name);
    child->pid = pid;
    return true;
}

static bool is_running(struct child *child)
{
    if (child->pid > 0 && waitpid(child->pid, &child->status, WNOHANG) != 0)
        child->pid = 0;
    return child->pid > 0;
}

static bool tell_of_end(const struct child *child, struct error *error)
{
    AUTO_BUFFER struct buffer log = {0};
    file_read(child->log_path, 64 * MIB, &log, error);
    size_t skipped = log.size > LOG_TAIL_BYTES ? log.size - LOG_TAIL_BYTES : 0;
    for (size_t i = skipped; i < log.size; i++)
        if (log.data[i] == '\n')
            log.data[i] = ' ';
    bool exited = WIFEXITED(child->status);
    return error_set(error, ERROR_SYSTEM, "the %s ended with %s %d: %s", child->name,
                     exited ? "status" : "signal",
                     exited ? WEXITSTATUS(child->status) : WTERMSIG(child->status),
                     buffer_text(&log) + skipped);
}

bool child_check(struct child *child, struct error *error)
{
    if (child->log_path == NULL || is_running(child))
        return true;
    return tell_of_end(child, error);
}

bool child_stop(struct child *child, struct error *error)
{
    bool was_running = is_running(child);
    if (was_running)
        kill(child->pid, SIGTERM);
    for (int waited_ms = 0; is_running(child); waited_ms += STOP_POLL_MS) {
        if (waited_ms == STOP_PATIENCE_MS)
            kill(child->pid, SIGKILL);
        poll(NULL, 0, STOP_POLL_MS);
    }
    /* Stopped just after its start, it has no handler for the signal yet. */
    bool clean =
        child->status == 0 || (WIFSIGNALED(child->status) && WTERMSIG(child->status) == SIGTERM);
    bool stopped = !was_running || clean || tell_of_end(child, error);
    free(TAKE(child->log_path));
    return stopped;
}
