#include "plain_readers.h"

#include <libdeflate.h>

/* Check's own assertions each write to a pipe, which is too slow for every byte. */
#define require(condition)                                                                         \
    do {                                                                                           \
        if (!(condition))                                                                          \
            ck_abort_msg("%s", #condition);                                                        \
    } while (0)

uint32_t number_at(mr_bytes file, size_t offset, size_t size, bool is_big_endian)
{
    require(offset + size <= file.size);
    uint32_t number = 0;
    for (size_t at = 0; at < size; at++)
        number = number << 8 | file.bytes[offset + (is_big_endian ? at : size - 1 - at)];
    return number;
}

/* ---- Wrappers ---- */

typedef struct {
    mr_bytes file;
    size_t at; /* in nibbles */
} nibbles;

static size_t take(nibbles *from, int count)
{
    size_t number = 0;
    for (; count > 0; count--, from->at++)
        number = number << 4 |
                 (number_at(from->file, from->at / 2, 1, true) >> (from->at % 2 ? 0 : 4) & 15);
    return number;
}

static size_t take_copy(nibbles *from, int tag, size_t *distance)
{
    size_t first = take(from, 1), length = first + (tag == 'Y' ? 2 : tag == 0x10 ? 3 : 1);
    if (tag == 0x11 && first < 2)
        length = first ? take(from, 4) + 0x111 : take(from, 2) + 0x11;
    *distance = take(from, 3) + 1;
    return tag == 'Y' && first == 0 ? take(from, 2) + 0x12 : length;
}

static plain_stream decode(mr_bytes file, int tag, size_t start, size_t size)
{
    uint8_t *out = zeroed(size + 1, 1);
    plain_stream result = {{out, size}, 0, SIZE_MAX};
    nibbles from = {file, 2 * start};
    for (size_t done = 0; done < size;) {
        size_t flags = take(&from, 2);
        for (int bit = 7; bit >= 0 && done < size; bit--) {
            if ((flags >> bit & 1) == (tag == 'Y')) {
                out[done++] = (uint8_t)take(&from, 2);
            } else {
                size_t distance = 0, length = take_copy(&from, tag, &distance);
                require(distance <= done && done + length <= size);
                result.nearest = MR_MIN(result.nearest, distance);
                for (; length > 0; length--, done++)
                    out[done] = out[done - distance];
            }
            if (done > from.at / 2)
                result.lead = MR_MAX(result.lead, done - from.at / 2);
        }
    }
    ck_assert_uint_lt(file.size - from.at / 2, 0x80);
    return result;
}

static plain_stream inflated(mr_bytes file)
{
    size_t size = number_at(file, 0, 4, true);
    uint8_t *out = zeroed(size + 1, 1);
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    int result =
        libdeflate_zlib_decompress(inflater, file.bytes + 4, file.size - 4, out, size, NULL);
    libdeflate_free_decompressor(inflater);
    ck_assert_int_eq(result, LIBDEFLATE_SUCCESS);
    return (plain_stream){{out, size}};
}

plain_stream plain_unpack(mr_bytes file)
{
    if (mr_bytes_start_with(file, "Yaz0"))
        return decode(file, 'Y', 16, number_at(file, 4, 4, true));
    size_t at = number_at(file, 0, 1, false) == 0x13 ? 4 : 0,
           size = number_at(file, at + 1, 3, false);
    int tag = file.bytes[at];
    if (tag != 0x10 && tag != 0x11)
        return inflated(file);
    return size ? decode(file, tag, at + 4, size)
                : decode(file, tag, at + 8, number_at(file, at + 4, 4, false));
}

/* ---- Archives ---- */

typedef struct {
    plain_archive found;
    uint8_t *fixed;
    bool is_big_endian;
} parser;

static size_t number(const parser *self, size_t offset, size_t size)
{
    return number_at(self->found.file, offset, size, self->is_big_endian);
}

/* A word that a replacement may change. */
static size_t variable(const parser *self, size_t offset)
{
    size_t value = number(self, offset, 4);
    memset(self->fixed + offset, 0, 4);
    return value;
}

static void add(parser *self, size_t start, size_t end)
{
    require(self->found.count < MOST_PLAIN_MEMBERS && start <= end && end <= self->found.file.size);
    self->found.members[self->found.count++] = (plain_member){start, end - start};
}

/* Only the padding of a pack around it may follow. */
static size_t check_end(const parser *self, size_t field)
{
    size_t end = variable(self, field);
    require(end <= self->found.file.size && self->found.file.size - end < 0x80);
    for (int at = 0; at < self->found.count; at++)
        require(self->found.members[at].offset + self->found.members[at].size <= end);
    return end;
}

/* Each of these returns the size of the tables. */
static size_t parse_sarc(parser *self)
{
    self->is_big_endian = self->found.file.bytes[6] == 0xFE;
    size_t data = number(self, 0x0C, 4);
    for (size_t at = 0; at < number(self, 0x1A, 2); at++)
        add(self, data + variable(self, 0x28 + 16 * at), data + variable(self, 0x2C + 16 * at));
    check_end(self, 8);
    return data;
}

static size_t parse_narc(parser *self)
{
    size_t names = 0x10 + number(self, 0x14, 4), data = names + number(self, names + 4, 4) + 8;
    for (size_t at = 0; at < number(self, 0x18, 2); at++)
        add(self, data + variable(self, 0x1C + 8 * at), data + variable(self, 0x20 + 8 * at));
    ck_assert_uint_eq(variable(self, data - 4), check_end(self, 8) - (data - 8));
    return data;
}

static size_t parse_darc(parser *self)
{
    for (size_t row = 0x1C; row < 0x1C + 12 * number(self, 0x24, 4); row += 12) {
        if (number(self, row + 3, 1) == 0) {
            size_t start = variable(self, row + 4);
            add(self, start, start + variable(self, row + 8));
        }
    }
    check_end(self, 0x0C);
    return 0x1C + number(self, 0x14, 4);
}

static size_t parse_garc(parser *self)
{
    size_t version = number(self, 0x0B, 1), data = number(self, 0x10, 4), otaf = number(self, 4, 4),
           btaf = otaf + number(self, otaf + 4, 4), bmif = btaf + number(self, btaf + 4, 4),
           unit = version == 6   ? number(self, 0x20, 4)
                  : version == 4 ? 4
                                 : 1,
           largest = 0, largest_padded = 0;
    for (size_t entry = 0; entry < number(self, otaf + 8, 2); entry++) {
        size_t at = btaf + 12 + number(self, otaf + 12 + 4 * entry, 4), mask = number(self, at, 4);
        for (at += 4; mask; mask &= mask - 1, at += version == 2 ? 8 : 12) {
            size_t start = variable(self, at), room = variable(self, at + 4) - start,
                   size = version == 2 ? room : variable(self, at + 8);
            ck_assert_uint_eq(room, (size + unit - 1) / unit * unit);
            add(self, data + start, data + start + size);
            for (size_t pad = size; pad < room; pad++)
                require(number(self, data + start + pad, 1) == 0xFF);
            largest = MR_MAX(largest, size);
            largest_padded = MR_MAX(largest_padded, room);
        }
    }
    if (version > 2)
        ck_assert_uint_eq(variable(self, 0x18), version == 6 ? largest_padded : largest);
    if (version == 6)
        ck_assert_uint_eq(variable(self, 0x1C), largest);
    ck_assert_uint_eq(variable(self, bmif + 8), check_end(self, 0x14) - data);
    self->found.is_garc = true;
    return data;
}

static size_t parse_pack(parser *self)
{
    size_t count = number(self, 2, 2);
    for (size_t at = 0; at < count; at++)
        add(self, variable(self, 4 + 4 * at), number(self, 8 + 4 * at, 4));
    check_end(self, 4 + 4 * count);
    self->found.is_pack = true;
    return number(self, 4, 4);
}

plain_archive plain_parse(mr_bytes file)
{
    parser self = {{file}, memcpy(zeroed(file.size, 1), file.bytes, file.size)};
    size_t tables = mr_bytes_start_with(file, "SARC")   ? parse_sarc(&self)
                    : mr_bytes_start_with(file, "NARC") ? parse_narc(&self)
                    : mr_bytes_start_with(file, "darc") ? parse_darc(&self)
                    : mr_bytes_start_with(file, "CRAG") ? parse_garc(&self)
                                                        : parse_pack(&self);
    self.found.fixed = (mr_bytes){self.fixed, tables};
    return self.found;
}

mr_bytes plain_content(const plain_archive *archive, int member)
{
    ck_assert_int_lt(member, archive->count);
    return (mr_bytes){archive->file.bytes + archive->members[member].offset,
                      archive->members[member].size};
}

/* What members must keep of their alignment. A pack promises only what all of its have in common,
 * and so does a GARC, whose parts may just follow one another. */
static size_t promised_alignment(const plain_archive *archive, int member)
{
    size_t bits = archive->members[member].offset, all = 0;
    for (int at = 0; at < archive->count; at++)
        all |= archive->members[at].offset;
    if (archive->is_pack || archive->is_garc)
        return all % 0x80 ? 4 : 0x80;
    return bits ? MR_MIN(bits & -bits, 0x2000) : 1;
}

mr_bytes sole_change(mr_bytes before, mr_bytes after, int member)
{
    const plain_archive old = plain_parse(before), now = plain_parse(after);
    assert_same_bytes(now.fixed, old.fixed);
    const plain_member own = now.members[member];
    for (int at = 0; at < old.count; at++) {
        const plain_member place = now.members[at];
        if (old.members[at].size)
            ck_assert_uint_eq(place.offset % promised_alignment(&old, at), 0);
        if (at == member)
            continue;
        assert_same_bytes(plain_content(&now, at), plain_content(&old, at));
        ck_assert(!place.size || !own.size || place.offset >= own.offset + own.size ||
                  own.offset >= place.offset + place.size);
    }
    return plain_content(&now, member);
}
