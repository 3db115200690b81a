#include "agent/sim/contents.h"

#include <math.h>
#include <string.h>

#include "proto/memory.h"

struct selection {
    size_t first, end;
};

void contents_open(struct contents *contents, uint64_t capacity_bytes)
{
    *contents = (struct contents){.pieces = memory_new(1, sizeof(struct piece)), .count = 1};
    contents->pieces[0].span.length_bytes = capacity_bytes;
}

/* Gives the place of the piece that starts at the offset, which may be one past the last. */
static size_t cut_at(struct contents *contents, uint64_t offset_bytes)
{
    for (size_t i = 0; i < contents->count; i++) {
        struct span span = contents->pieces[i].span;
        uint64_t head_bytes = offset_bytes - span.offset_bytes;
        if (head_bytes == 0)
            return i;
        if (head_bytes >= span.length_bytes)
            continue;
        contents->pieces = memory_resize(contents->pieces, ++contents->count, sizeof(struct piece));
        struct piece *piece = &contents->pieces[i];
        memmove(piece + 1, piece, (contents->count - 1 - i) * sizeof *piece);
        piece[0].span.length_bytes = head_bytes;
        piece[1].span = (struct span){offset_bytes, span.length_bytes - head_bytes};
        return i + 1;
    }
    return contents->count;
}

static struct selection select_span(struct contents *contents, struct span span)
{
    size_t first = cut_at(contents, span.offset_bytes);
    return (struct selection){first, cut_at(contents, span.offset_bytes + span.length_bytes)};
}

static double cached_share(const struct contents *contents, const struct piece *piece,
                           double window_bytes)
{
    double room_bytes = window_bytes - (contents->written_bytes - piece->written_at);
    if (piece->fresh == 0 || room_bytes <= 0)
        return 0;
    return fmin(piece->fresh, piece->filled * room_bytes / piece->spread_bytes);
}

struct holding contents_inspect(struct contents *contents, struct span span, double window_bytes)
{
    struct holding holding = {0};
    struct selection selection = select_span(contents, span);
    for (size_t i = selection.first; i < selection.end; i++) {
        const struct piece *piece = &contents->pieces[i];
        double weight = (double)piece->span.length_bytes / (double)span.length_bytes;
        holding.filled += weight * piece->filled;
        holding.cached += weight * cached_share(contents, piece, window_bytes);
    }
    return holding;
}

void contents_write(struct contents *contents, struct span span, double bytes, bool may_repeat,
                    double window_bytes)
{
    double length_bytes = (double)span.length_bytes;
    double empty_bytes = length_bytes * fmax(0, 1 - contents_inspect(contents, span, 0).filled);
    double reached = may_repeat            ? -expm1(-bytes / length_bytes)
                     : bytes < empty_bytes ? bytes / empty_bytes
                                           : 1;
    struct selection selection = select_span(contents, span);
    for (size_t i = selection.first; i < selection.end; i++) {
        struct piece *piece = &contents->pieces[i];
        double fresh = cached_share(contents, piece, window_bytes) + bytes / length_bytes;
        piece->filled += (1 - piece->filled) * reached;
        piece->fresh = fmin(piece->filled, fresh);
        piece->written_at = contents->written_bytes + bytes;
        piece->spread_bytes = fmax(1, length_bytes - empty_bytes * (1 - reached));
    }
    contents->written_bytes += bytes;
    contents->held_bytes += empty_bytes * reached;
}

double contents_discard(struct contents *contents, struct span span)
{
    struct selection selection = select_span(contents, span);
    if (selection.first == selection.end)
        return 0;
    struct piece *pieces = contents->pieces;
    pieces[selection.first] = (struct piece){.span = span};
    memmove(&pieces[selection.first + 1], &pieces[selection.end],
            (contents->count - selection.end) * sizeof *pieces);
    contents->count -= selection.end - selection.first - 1;

    double before_bytes = contents->held_bytes;
    contents->held_bytes = 0;
    for (size_t i = 0; i < contents->count; i++)
        contents->held_bytes += pieces[i].filled * (double)pieces[i].span.length_bytes;
    return fmax(0, before_bytes - contents->held_bytes);
}

void contents_close(struct contents *contents)
{
    free(TAKE(contents->pieces));
}
