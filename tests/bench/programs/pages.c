/* Makes a buffer of pages for a second and checks it for another, and prints the bytes a second. */
#include <sodium.h>
#include <stdio.h>

#include "agent/pages/page.h"
#include "proto/clock.h"

static _Alignas(4096) char buffer[128 << 10];

/* 0 if a page is found wrong. */
static double measure(struct page_maker *maker, bool checks)
{
    uint64_t began_ns = clock_boot_ns(), bytes = 0;
    for (; clock_boot_ns() - began_ns < NS_PER_S; bytes += sizeof buffer) {
        for (size_t at = 0; at < sizeof buffer; at += DAMAGE_PAGE_BYTES) {
            struct page page = {at, DAMAGE_PAGE_BYTES, 1};
            if (!checks)
                page_make(maker, page, buffer + at);
            else if (page_check(maker, page, buffer + at) != PAGE_SOUND)
                return 0;
        }
    }
    return (double)bytes * NS_PER_S / (double)(clock_boot_ns() - began_ns);
}

int main(void)
{
    if (sodium_init() < 0)
        return 1;
    struct page_maker maker;
    page_maker_open(&maker);
    double making = measure(&maker, false);
    double checking = measure(&maker, true);
    printf("{\"making\": %.0f, \"checking\": %.0f}\n", making, checking);
    return checking == 0;
}
