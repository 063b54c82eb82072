/* The entries of the relocation table, and how each version numbers their kinds. */
#include "formats/bch/layout_file.h"

enum { STRING_NUMBER = 1 };

static const mr_bch_kind *kinds_of(int version)
{
#define FIRST_KINDS MR_BCH_TO_CONTENTS, MR_BCH_TO_STRING, MR_BCH_TO_COMMANDS
#define MESH_KINDS MR_BCH_TO_VERTICES, MR_BCH_TO_WIDE_INDICES, MR_BCH_TO_NARROW_INDICES
    static const mr_bch_kind kinds[][MR_BCH_KIND_NUMBERS] = {
        {FIRST_KINDS, MR_BCH_TO_BYTES, MR_BCH_TO_TEXELS, MESH_KINDS, [13] = MR_BCH_TO_BASE_ADDRESS},
        {FIRST_KINDS, MR_BCH_TO_COMMANDS_AGAIN, MR_BCH_TO_BYTES, MR_BCH_TO_TEXELS,
         MESH_KINDS, [14] = MR_BCH_TO_BASE_ADDRESS},
        {FIRST_KINDS, MR_BCH_TO_COMMANDS_AGAIN, MR_BCH_TO_BYTES, MR_BCH_TO_TEXELS, MR_BCH_TO_TEXELS,
         MESH_KINDS, [15] = MR_BCH_TO_BASE_ADDRESS},
        {FIRST_KINDS, MR_BCH_TO_COMMANDS_AGAIN, MR_BCH_TO_BYTES, MR_BCH_TO_TEXELS, MESH_KINDS,
         MR_BCH_TO_EXTRA_BYTES, MR_BCH_TO_EXTRA_TEXELS, MR_BCH_TO_EXTRA_VERTICES,
         MR_BCH_TO_EXTRA_WIDE_INDICES, MR_BCH_TO_EXTRA_NARROW_INDICES, MR_BCH_TO_BASE_ADDRESS}};
    return kinds[(version > MR_BCH_DISPUTED_VERSION) + (version >= MR_BCH_HEADER_FLAGS_VERSION) +
                 (version >= MR_BCH_EXTRA_DATA_VERSION)];
}

mr_bch_kind mr_bch_kind_of_number(int version, int number)
{
    return kinds_of(version)[number];
}

int mr_bch_number_of_kind(int version, mr_bch_kind kind)
{
    for (int number = 0; number < MR_BCH_KIND_NUMBERS; number++)
        if (kinds_of(version)[number] == kind)
            return number;
    return MR_NONE;
}

mr_bch_section mr_bch_section_of_kind(mr_bch_kind kind)
{
    switch (kind) {
    case MR_BCH_TO_NOTHING:
    case MR_BCH_TO_BASE_ADDRESS:
        return MR_BCH_SECTION_COUNT;
    case MR_BCH_TO_CONTENTS:
        return MR_BCH_CONTENTS;
    case MR_BCH_TO_STRING:
        return MR_BCH_STRINGS;
    case MR_BCH_TO_COMMANDS:
    case MR_BCH_TO_COMMANDS_AGAIN:
        return MR_BCH_COMMANDS;
    default:
        return kind < MR_BCH_TO_EXTRA_BYTES ? MR_BCH_DATA : MR_BCH_EXTRA_DATA;
    }
}

static uint32_t unit_of_place(int number)
{
    return number == STRING_NUMBER ? 1 : sizeof(uint32_t);
}

mr_bch_entry mr_bch_decode_entry(uint32_t word)
{
    int number = (int)(word >> MR_BCH_PLACE_BITS) % MR_BCH_KIND_NUMBERS;
    return (mr_bch_entry){word >> (MR_BCH_PLACE_BITS + MR_BCH_KIND_BITS),
                          word % (1U << MR_BCH_PLACE_BITS) * unit_of_place(number), number};
}

bool mr_bch_encode_entry(mr_bch_entry entry, uint32_t *word)
{
    uint32_t place = entry.place / unit_of_place(entry.number);
    *word = place | (uint32_t)entry.number << MR_BCH_PLACE_BITS |
            (uint32_t)entry.section << (MR_BCH_PLACE_BITS + MR_BCH_KIND_BITS);
    return place < 1U << MR_BCH_PLACE_BITS;
}
