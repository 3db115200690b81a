/* The generated sets. Every name, size and byte follows from the set's name and size, in integer
 * arithmetic, so each bench makes the same files. Any change here raises FILE_SETS_VERSION. */
#include "agent/files/generate.h"

#include <endian.h>
#include <sodium.h>
#include <string.h>

#include "proto/file_sets.h"
#include "proto/memory.h"
#include "proto/text.h"
#include "proto/units.h"

#define FULL_SET_BYTES (8 * GIB)

enum { MOST_GROUPS = 4, FILES_PER_FOLDER = 100 };
enum { WORDS = 256, WORD_BYTES = 12, CODE_RUN_BYTES = 64 };
enum purpose { FOR_SIZES, FOR_CONTENT, FOR_WORDS };

/* Files of one type. Their sizes lie evenly on a logarithmic scale over so many doublings. */
struct group {
    const char *folder, *extension;
    enum set_content content;
    uint64_t percent_of_bytes, files_in_full_set;
    unsigned doublings;
};

/* In the order of file_set_names. */
static const struct group recipes[][MOST_GROUPS] = {
    {{"documents", "doc", CONTENT_TEXT, 8, 2600, 8},
     {"photos", "jpg", CONTENT_PACKED, 42, 1380, 3},
     {"videos", "mp4", CONTENT_PACKED, 50, 20, 3}},
    {{"images", "iso", CONTENT_PACKED, 100, 4, 1}},
    {{"data", "pak", CONTENT_PACKED, 80, 20, 4},
     {"icons", "png", CONTENT_PACKED, 2, 3500, 7},
     {"libraries", "dll", CONTENT_CODE, 16, 1480, 8},
     {"resources", "xml", CONTENT_TEXT, 2, 15000, 7}},
};

static void draw(void *out, size_t size, enum purpose purpose, uint64_t item, uint64_t part)
{
    uint64_t key[4] = {htole64(FILE_SETS_VERSION), htole64(purpose), htole64(item), htole64(part)};
    static const unsigned char nonce[crypto_stream_chacha20_NONCEBYTES];
    crypto_stream_chacha20(out, size, nonce, (unsigned char *)key);
}

static uint64_t scale(uint64_t value, uint64_t numerator, uint64_t denominator)
{
    return (uint64_t)((unsigned __int128)value * numerator / denominator);
}

static uint64_t draw_weight(const struct group *group, size_t index)
{
    unsigned char dice[2];
    draw(dice, sizeof dice, FOR_SIZES, index, 0);
    return (UINT64_C(256) + dice[0]) << dice[1] % group->doublings;
}

static void add_group(struct file_set *set, const struct group *group, uint64_t bytes,
                      uint64_t set_bytes)
{
    uint64_t count = (scale(set_bytes, 2 * group->files_in_full_set, FULL_SET_BYTES) + 1) / 2;
    count = count > 0 ? count : 1;
    uint64_t weight_left = 0;
    for (size_t i = 0; i < count; i++)
        weight_left += draw_weight(group, set->count + i);
    for (size_t i = 0; i < count; i++) {
        uint64_t weight = draw_weight(group, set->count);
        struct set_file *file = ARRAY_APPEND(set->files, set->count);
        file->path = text_format("%s/%04zu/%06zu.%s", group->folder, i / FILES_PER_FOLDER, i,
                                 group->extension);
        file->content = group->content;
        file->bytes = weight < weight_left ? scale(bytes, weight, weight_left) : bytes;
        set->bytes += file->bytes;
        bytes -= file->bytes;
        weight_left -= weight;
    }
}

bool file_set_generate(struct file_set *set, const char *name, uint64_t bytes)
{
    int recipe = text_find_word(file_set_names, name);
    if (recipe < 0)
        return false;
    uint64_t percent = 0;
    for (const struct group *group = recipes[recipe]; percent < 100; group++) {
        percent += group->percent_of_bytes;
        add_group(set, group, scale(bytes, percent, 100) - set->bytes, bytes);
    }
    return true;
}

/* Words from a small vocabulary, which Deflate shrinks to about a third. */
static void fill_text(unsigned char *text, size_t size, size_t index, uint64_t offset_bytes)
{
    unsigned char words[WORDS][WORD_BYTES];
    draw(words, sizeof words, FOR_WORDS, index, 0);
    size_t dice_count = size / 2 + 1;
    AUTO_FREE unsigned char *dice = memory_new(dice_count, 1);
    draw(dice, dice_count, FOR_CONTENT, index, offset_bytes);
    for (size_t at = 0, used = 0; at < size; used++) {
        const unsigned char *word = words[dice[used]];
        size_t letters = 2 + word[0] % (WORD_BYTES - 2);
        for (size_t i = 1; i <= letters && at < size; i++)
            text[at++] = (unsigned char)('a' + word[i] % 26);
        if (at < size)
            text[at++] = ' ';
    }
}

void file_set_generate_chunk(const struct file_set *set, size_t index, uint64_t offset_bytes,
                             void *buffer)
{
    const struct set_file *file = &set->files[index];
    size_t size = file_set_chunk_bytes(file, offset_bytes);
    unsigned char *bytes = buffer;
    if (file->content == CONTENT_TEXT) {
        fill_text(bytes, size, index, offset_bytes);
        return;
    }
    draw(bytes, size, FOR_CONTENT, index, offset_bytes);
    /* Machine code shrinks to about half: every other run repeats the one before it. */
    for (size_t at = 0; file->content == CONTENT_CODE && at + 2 * CODE_RUN_BYTES <= size;
         at += 2 * CODE_RUN_BYTES)
        memcpy(bytes + at + CODE_RUN_BYTES, bytes + at, CODE_RUN_BYTES);
}
