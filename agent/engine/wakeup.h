/* Sleeping on a word until another thread changes it. Neither side takes a lock. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

/* Returns once the word is not `seen` or the boot clock reads boot_ns, and at times before. */
void wakeup_wait(atomic_uint *word, unsigned seen, uint64_t boot_ns);
/* After changing the word. */
void wakeup_all(atomic_uint *word);
