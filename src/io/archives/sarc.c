#include "io/archives/sarc.h"

#include "io/archives/indexer.h"

static bool recognise(mr_extent extent, mr_bytes head)
{
    (void)extent;
    return mr_starts_with_mark(head, "SARC", MR_SARC_MARK);
}

static void add_node(mr_region node, mr_region names, mr_region data)
{
    uint32_t hash = (uint32_t)mr_table_number(node, MR_SARC_NODE_HASH, 4);
    uint64_t name = mr_table_number(node, MR_SARC_NODE_NAME, 4);
    uint64_t start = mr_table_number(node, MR_SARC_NODE_START, 4);
    mr_member *member =
        mr_add_member(node, data, start, mr_table_number(node, MR_SARC_NODE_END, 4) - start);
    if (!member)
        return;
    member->hash = hash;
    member->is_nameless = !name || !mr_spell_ended(names, (name & 0xFFFFFF) * 4, 1);
    if (member->is_nameless)
        mr_spell_format(node, "0x%08X", hash);
    if (member->is_nameless && name)
        mr_refuse_member(node, member, MR_NAME_OUTSIDE);
    mr_name_member(node, member, 0);
}

static void index_sarc(mr_archive *archive)
{
    mr_indexer indexer = {archive};
    mr_region file = mr_whole_archive(&indexer);
    file.is_big_endian = mr_table_says(file, MR_SARC_MARK, "\xFE\xFF");
    uint64_t data = mr_table_number(file, MR_SARC_DATA, 4);
    uint64_t sfnt = MR_SARC_NODES + mr_table_number(file, MR_SARC_COUNT, 2) * MR_SARC_NODE_SIZE;
    archive->hash_multiplier = (uint32_t)mr_table_number(file, MR_SARC_MULTIPLIER, 4);
    mr_need_table(file, sfnt, MR_SARC_SFNT_SIZE);
    if (!mr_table_says(file, MR_SARC_SFAT, "SFAT") || !mr_table_says(file, sfnt, "SFNT"))
        mr_refuse_archive(file, MR_SARC_SFAT, MR_DAMAGED("it lacks its SFAT or SFNT block"));
    if (data < sfnt + MR_SARC_SFNT_SIZE)
        mr_refuse_archive(file, MR_SARC_DATA, MR_DAMAGED("its data starts inside its tables"));
    mr_region names = mr_region_from(mr_region_at(file, 0, data), sfnt + MR_SARC_SFNT_SIZE);
    for (uint64_t node = MR_SARC_NODES; node < sfnt && mr_is_sound(file); node += MR_SARC_NODE_SIZE)
        add_node(mr_region_from(file, node), names, mr_region_from(file, data));
}

static uint32_t hash_of(const mr_archive *archive, const char *name)
{
    uint32_t hash = 0;
    for (; *name; name++)
        hash = hash * archive->hash_multiplier + (uint32_t)(int32_t)(int8_t)*name;
    return hash;
}

const mr_archive_kind mr_sarc_kind = {"SARC", recognise, index_sarc, .hash = hash_of};
