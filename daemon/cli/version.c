#include "daemon/cli/version.h"

#include <stdio.h>

void version_print(void)
{
    puts("ssdlab " SSDLAB_VERSION);
}
