/* Chooses the items that take the fewest bits. A large content is taken a stretch at a time, so
 * that the tables stay small. */
#include "io/packing/lz.h"
#include "io/packing/matches.h"

/* What is chosen near a stretch's end knows too little of what follows, and is chosen again with
 * the next. The overlap exceeds the longest copy. */
enum { STRETCH = 1 << 20, OVERLAP = 1 << 17, MOST_FORMS = 3 };

typedef struct {
    size_t nearest; /* the console cannot unpack a distance of 1 into its video memory */
    int form_count;
    size_t longest[MOST_FORMS]; /* of the copies that take 2, 3 and 4 bytes */
} coding_facts;

static const coding_facts codings[] = {
    [MR_CODING_YAZ0] = {1, 2, {MR_YAZ0_LONG_COPY - 1, MR_YAZ0_LONG_COPY + 0xFF}},
    [MR_CODING_LZ10] = {2, 1, {18}},
    [MR_CODING_LZ11] =
        {2, 3, {MR_LZ11_MEDIUM_COPY - 1, MR_LZ11_LONG_COPY - 1, MR_LZ11_LONG_COPY + 0xFFFF}},
};

typedef struct {
    mr_coding coding;
    mr_bytes content;
    /* For each byte of the stretch. A length of 1 is a plain byte. */
    mr_match *matches;
    uint32_t *lengths, *bits_from;

    mr_lz_file out;
    size_t done, items, flags_at;
} packer;

/* Gives each byte the length that leaves the fewest bits from there to the stretch's end. Of the
 * long lengths, only the last few of each form can be the best. */
static void choose_lengths(const packer *self, size_t count)
{
    enum { LAST_FEW = 2 };
    const coding_facts *facts = &codings[self->coding];
    uint32_t *bits_from = self->bits_from;
    bits_from[count] = 0;
    for (size_t at = count; at-- > 0;) {
        size_t most = MR_MIN(self->matches[at].length, count - at), length = MR_SHORTEST_MATCH;
        uint32_t fewest = bits_from[at + 1] + 9, chosen = 1;
        for (int form = 0; length <= most; form++) {
            size_t last = MR_MIN(most, facts->longest[form]);
            if (form > 0)
                length = MR_MAX(length, last - LAST_FEW);
            for (; length <= last; length++) {
                uint32_t bits = bits_from[at + length] + 8 * (2 + (uint32_t)form) + 1;
                chosen = bits <= fewest ? (uint32_t)length : chosen;
                fewest = MR_MIN(bits, fewest);
            }
        }
        bits_from[at] = fewest;
        self->lengths[at] = chosen;
    }
}

static void write_copy(packer *self, uint32_t length, uint32_t distance)
{
    size_t size = 2;
    while (length > codings[self->coding].longest[size - 2])
        size++;
    uint32_t code = self->coding == MR_CODING_YAZ0   ? length - 2
                    : self->coding == MR_CODING_LZ10 ? length - 3
                    : size == 2                      ? length - 1
                    : size == 3                      ? length - MR_LZ11_MEDIUM_COPY
                                                     : length - MR_LZ11_LONG_COPY + 0x10000;
    uint32_t bits = self->coding == MR_CODING_YAZ0 && size == 3
                        ? (distance - 1) << 8 | (length - MR_YAZ0_LONG_COPY)
                        : code << 12 | (distance - 1);
    self->out.bytes[self->flags_at] ^= (uint8_t)(0x80 >> self->items % 8);
    while (size-- > 0)
        self->out.bytes[self->out.size++] = (uint8_t)(bits >> 8 * size);
}

/* Writes the items that start among the stretch's first bytes, and returns how many they cover. */
static size_t write_items(packer *self, size_t count)
{
    mr_lz_file *out = &self->out;
    size_t at = 0;
    for (; at < count; self->items++) {
        if (self->items % 8 == 0) {
            self->flags_at = out->size++;
            out->bytes[self->flags_at] = mr_flag_mask(self->coding);
        }
        uint32_t length = self->lengths[at];
        if (length == 1)
            out->bytes[out->size++] = self->content.bytes[self->done];
        else
            write_copy(self, length, self->matches[at].distance);
        at += length;
        self->done += length;
        if (self->done > out->size)
            out->lead = MR_MAX(out->lead, self->done - out->size);
    }
    return at;
}

static void write_stream(packer *self, mr_match_finder *finder)
{
    for (size_t kept = 0; self->done < self->content.size;) {
        size_t left = self->content.size - self->done, count = MR_MIN(left, STRETCH);
        mr_find_matches(finder, self->matches + kept, count - kept);
        choose_lengths(self, count);
        size_t covered = write_items(self, count == left ? count : count - OVERLAP);
        kept = count - covered;
        memmove(self->matches, self->matches + covered, kept * sizeof *self->matches);
    }
}

mr_lz_file mr_lz_pack(mr_arena *arena, mr_coding coding, mr_bytes content, size_t header,
                      size_t unit)
{
    const coding_facts *facts = &codings[coding];
    size_t count = MR_MIN(content.size, STRETCH) + 1;
    mr_arena *scratch = mr_scratch_of(arena);
    if (!scratch)
        return (mr_lz_file){0};
    packer self = {coding, content, MR_NEW(scratch, mr_match, count),
                   MR_NEW(scratch, uint32_t, count), MR_NEW(scratch, uint32_t, count)};
    mr_match_finder *finder = mr_match_finder_new(scratch, content, facts->nearest,
                                                  facts->longest[facts->form_count - 1]);
    mr_lz_file *out = &self.out;
    if (self.matches && self.lengths && self.bits_from && finder)
        out->bytes = mr_resize(arena, NULL, header + content.size + content.size / 8 + 1 + unit, 1);
    if (out->bytes) {
        memset(out->bytes, 0, header);
        out->size = header;
        write_stream(&self, finder);
        while (out->size % unit)
            out->bytes[out->size++] = 0;
        out->bytes = mr_resize(arena, out->bytes, out->size, 1);
    }
    mr_arena_free(scratch);
    return *out;
}
