/* Fixed records of every kind of test, whose outcomes are kept in golden/. */
#pragma once

#include "tests/unit/method/bench.h"

struct made_record {
    const char *kind, *name;
    void (*make)(struct bench *bench);
};

/* It ends with {0}. Add to it, but change none that is there. */
extern const struct made_record made_records[];
