/* Fills one 128 KiB buffer with the agent's data for a second, and prints the bytes a second. */
#include <sodium.h>
#include <stdio.h>

#include "agent/engine/fresh_data.h"
#include "proto/clock.h"

int main(void)
{
    static _Alignas(4096) char buffer[128 << 10];
    if (sodium_init() < 0)
        return 1;
    struct fresh_data data;
    fresh_data_open(&data);
    uint64_t began_ns = clock_boot_ns(), bytes = 0;
    for (; clock_boot_ns() - began_ns < NS_PER_S; bytes += sizeof buffer)
        fresh_data_fill(&data, buffer, sizeof buffer);
    printf("%.0f\n", (double)bytes * NS_PER_S / (double)(clock_boot_ns() - began_ns));
    return 0;
}
