#include "agent/engine/wakeup.h"

#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "proto/clock.h"

void wakeup_wait(atomic_uint *word, unsigned seen, uint64_t boot_ns)
{
    uint64_t now_ns = clock_boot_ns();
    if (now_ns >= boot_ns)
        return;
    /* A futex's clock stands still while the machine is suspended, so look again now and then. */
    uint64_t wait_ns = boot_ns - now_ns < NS_PER_MINUTE ? boot_ns - now_ns : NS_PER_MINUTE;
    struct timespec wait = {(time_t)(wait_ns / NS_PER_S), (long)(wait_ns % NS_PER_S)};
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, seen, &wait);
}

void wakeup_all(atomic_uint *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX);
}
