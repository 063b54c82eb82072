/* The file's header, its sections, and the relocation table that says which words are pointers. */
#include <stdlib.h>

#include "base/sort.h"
#include "formats/bch/reader.h"

static int compare_places(const void *a, const void *b)
{
    uint32_t first = ((const mr_bch_pointer *)a)->at, second = ((const mr_bch_pointer *)b)->at;
    return (first > second) - (first < second);
}

static const mr_bch_pointer *pointer_at(const mr_bch *reader, size_t at)
{
    return reader->pointer_count && at <= UINT32_MAX
               ? bsearch(&(mr_bch_pointer){(uint32_t)at}, reader->pointers,
                         (size_t)reader->pointer_count, sizeof *reader->pointers, compare_places)
               : NULL;
}

mr_bch_kind mr_bch_kind_at(mr_record record, size_t field)
{
    const mr_bch *reader = mr_bch_of(record);
    const mr_bch_pointer *pointer = record.kind ? pointer_at(reader, record.at + field) : NULL;
    return pointer ? mr_bch_kind_of_number(reader->numbering, pointer->number) : MR_BCH_TO_NOTHING;
}

static bool follow(mr_record record, size_t field, int64_t *target)
{
    const mr_bch *reader = mr_bch_of(record);
    uint32_t offset = mr_u32(record, field);
    const mr_bch_pointer *pointer = record.kind ? pointer_at(reader, record.at + field) : NULL;
    if (!pointer)
        return false;
    mr_bch_section section =
        mr_bch_section_of_kind(mr_bch_kind_of_number(reader->numbering, pointer->number));
    if (section == MR_BCH_SECTION_COUNT) {
        mr_record_fault(record, field, "bch-value",
                        "has a pointer of kind %d, which leads to no section in version 0x%02X",
                        pointer->number, reader->version);
        return false;
    }
    *target = (int64_t)reader->sections[section].at + offset;
    return true;
}

const mr_dialect mr_bch_dialect = {"bch-range",        "bch-structure",      "bch-value",
                                   MR_BCH_ARRAY_COUNT, MR_BCH_ARRAY_POINTER, follow};

static void read_version(mr_bch *reader, mr_record header)
{
    int version = reader->numbering = reader->version = mr_u8(header, MR_BCH_HEADER_VERSION);
    mr_record_bytes(header, 0, mr_bch_header_size(version));
    if (version >= MR_BCH_HEADER_FLAGS_VERSION) {
        size_t field = mr_bch_header_tail(version) + MR_BCH_TAIL_FLAGS;
        if (mr_u8(header, field) & MR_BCH_IS_INITIALISED)
            mr_record_fault(header, field, "bch-dump",
                            "says that a game has already loaded it, so its pointers are addresses "
                            "in the console's memory; take the file from the game's own files");
    }
    int nearest = MR_CLAMP(version, MR_BCH_OLDEST_VERSION, MR_BCH_NEWEST_VERSION);
    if (nearest != version)
        mr_record_warn(
            header, MR_BCH_HEADER_VERSION, "bch-version",
            "has the unknown BCH version 0x%02X, which is read as 0x%02X; check the result",
            version, nearest);
}

static void read_sections(mr_bch *reader, mr_record header)
{
    static const char *const names[] = {"contents", "strings",    "commands",
                                        "data",     "extra data", "relocation table"};
    for (mr_bch_section section = 0; section < MR_BCH_SECTION_COUNT; section++) {
        if (!mr_bch_has_section(reader->version, section))
            continue;
        size_t field = mr_bch_offset_field(reader->version, section);
        uint32_t at = mr_u32(header, field),
                 size = mr_u32(header, mr_bch_length_field(reader->version, section));
        if (size && (uint64_t)at + size > MR_MIN(reader->binary.file.size, UINT32_MAX))
            mr_record_fault(header, field, "bch-range",
                            "puts the end of the %s at 0x%llX, but the file ends at 0x%zX",
                            names[section], (unsigned long long)at + size,
                            reader->binary.file.size);
        reader->sections[section].at = size ? at : 0;
        reader->sections[section].size = size;
    }
}

static mr_record start_of(mr_bch *reader, mr_bch_section section, const char *kind)
{
    return (mr_record){&reader->binary, reader->sections[section].at, kind};
}

static void drop_repeats(mr_bch *reader)
{
    int count = 0;
    for (int at = 0; at < reader->pointer_count; at++) {
        mr_bch_pointer pointer = reader->pointers[at];
        if (!count || pointer.at != reader->pointers[count - 1].at)
            reader->pointers[count++] = pointer;
        else if (pointer.number != reader->pointers[count - 1].number)
            mr_record_fault((mr_record){&reader->binary, pointer.at, "relocation table"}, 0,
                            "bch-structure", "gives the pointer here two kinds");
    }
    reader->pointer_count = count;
}

static void read_relocations(mr_bch *reader)
{
    mr_records table =
        mr_counted(start_of(reader, MR_BCH_RELOCATIONS, "relocation table"),
                   reader->sections[MR_BCH_RELOCATIONS].size / sizeof(uint32_t), sizeof(uint32_t));
    reader->pointers = MR_NEW(reader->binary.model->arena, mr_bch_pointer, table.count);
    bool has_strays = false;
    MR_EACH(at, table) {
        mr_record slot = mr_element_at(table, at);
        mr_bch_entry entry = mr_bch_decode_entry(mr_u32(slot, 0));
        if (entry.section != MR_BCH_CONTENTS && entry.section != MR_BCH_COMMANDS) {
            if (!has_strays)
                mr_record_unread(slot, 0, "pointers outside the contents and the commands");
            has_strays = true;
        } else if ((uint64_t)entry.place + sizeof(uint32_t) >
                   reader->sections[entry.section].size) {
            mr_record_fault(slot, 0, "bch-range", "names a pointer past the end of its section");
        } else {
            reader->pointers[reader->pointer_count++] =
                (mr_bch_pointer){reader->sections[entry.section].at + entry.place, entry.number};
        }
    }
    if (reader->pointer_count)
        mr_sort(reader->pointers, (size_t)reader->pointer_count, sizeof *reader->pointers,
                compare_places);
    drop_repeats(reader);
}

mr_record mr_bch_open(mr_bch *reader)
{
    mr_record header = {&reader->binary, 0, "header"};
    read_version(reader, header);
    read_sections(reader, header);
    if (reader->sections[MR_BCH_CONTENTS].size < MR_BCH_ROOT_SIZE)
        mr_record_fault(header, mr_bch_length_field(reader->version, MR_BCH_CONTENTS),
                        "bch-structure", "leaves no room for the table of contents");
    read_relocations(reader);
    mr_record root = start_of(reader, MR_BCH_CONTENTS, "table of contents");
    mr_bch_settle_disputes(root);
    return root;
}

static void list_targets(mr_bch *reader)
{
    const mr_record file = {&reader->binary, 0, "file"};
    mr_bch_pointer *targets = reader->targets =
        MR_NEW(reader->binary.model->arena, mr_bch_pointer, reader->pointer_count);
    for (int at = 0; targets && at < reader->pointer_count; at++) {
        const mr_bch_pointer pointer = reader->pointers[at];
        const mr_bch_section section =
            mr_bch_section_of_kind(mr_bch_kind_of_number(reader->numbering, pointer.number));
        const uint32_t offset = mr_u32(file, pointer.at);
        if (section != MR_BCH_SECTION_COUNT && offset < reader->sections[section].size)
            targets[reader->target_count++].at = reader->sections[section].at + offset;
    }
    if (targets)
        mr_sort(targets, (size_t)reader->target_count, sizeof *targets, compare_places);
}

size_t mr_bch_room_at(mr_record record, size_t field)
{
    mr_bch *reader = mr_bch_of(record);
    const mr_bch_section section = mr_bch_section_of_kind(mr_bch_kind_at(record, field));
    if (section == MR_BCH_SECTION_COUNT)
        return SIZE_MAX;
    if (!reader->targets)
        list_targets(reader);
    const size_t first = reader->sections[section].at;
    const uint64_t start = (uint64_t)first + mr_u32(record, field);
    size_t end = first + reader->sections[section].size;
    for (int low = 0, high = reader->target_count; low < high;) {
        int middle = low + (high - low) / 2;
        if (reader->targets[middle].at <= start) {
            low = middle + 1;
        } else {
            end = MR_MIN(end, reader->targets[middle].at);
            high = middle;
        }
    }
    return end > start ? (size_t)(end - start) : 0;
}

void mr_bch_close(mr_bch *reader)
{
    mr_release(reader->binary.model->arena, reader->pointers);
    mr_release(reader->binary.model->arena, reader->targets);
    reader->pointers = reader->targets = NULL;
    reader->pointer_count = reader->target_count = 0;
}

mr_records mr_bch_contents(mr_record root, mr_bch_slot slot)
{
    static const char *const kinds[MR_BCH_SLOT_COUNT] = {
        "model",     "material",  "shader",    "texture",   "table set",
        "light",     "camera",    "fog",       "animation", "animation",
        "animation", "animation", "animation", "animation", "scene"};
    return mr_list(root, mr_bch_slot_field(slot), kinds[slot]);
}
