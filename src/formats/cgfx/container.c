/* The file's header and its table of contents. */
#include "formats/cgfx/cgfx.h"
#include "formats/cgfx/reader.h"

static bool recognise(const mr_input *input)
{
    return mr_input_starts_with(input, MR_MAGIC_FILE);
}

const mr_codec mr_cgfx_codec = {recognise,
                                mr_cgfx_probe,
                                mr_cgfx_read,
                                .links_by_name = true,
                                .read_neighbour = mr_cgfx_read_neighbour,
                                mr_cgfx_prepare,
                                mr_cgfx_measure,
                                mr_cgfx_patch};

unsigned mr_cgfx_probe(mr_input *input)
{
    static const unsigned holds[] = {[MR_SLOT_MODELS] = MARROW_HOLDS_MODELS,
                                     [MR_SLOT_TEXTURES] = MARROW_HOLDS_TEXTURES,
                                     [MR_SLOT_TABLE_SETS] = MARROW_HOLDS_TABLES,
                                     [MR_SLOT_MATERIALS] = MARROW_HOLDS_MATERIALS,
                                     [MR_SLOT_SKELETAL_CLIPS] = MARROW_HOLDS_CLIPS,
                                     [MR_SLOT_MATERIAL_CLIPS] = MARROW_HOLDS_CLIPS,
                                     [MR_SLOT_VISIBILITY_CLIPS] = MARROW_HOLDS_CLIPS};
    if (input->head_size < MR_FIFTEEN_SLOTS_END ||
        memcmp(input->head + MR_DATA_BLOCK, MR_MAGIC_DATA, 4) != 0)
        return 0;
    uint32_t counts[MR_COUNT(holds)];
    unsigned found = 0;
    for (mr_cgfx_slot slot = 0; slot < MR_COUNT(holds); slot++) {
        memcpy(&counts[slot], input->head + mr_slot_field(slot), sizeof *counts);
        found |= counts[slot] ? holds[slot] : 0;
    }
    return found |
           (counts[MR_SLOT_TEXTURES] == 1 && !counts[MR_SLOT_MODELS] ? MARROW_HOLDS_PICTURE : 0);
}

mr_record mr_cgfx_open(mr_binary *reader, mr_input *input)
{
    mr_binary_open(reader, input);
    mr_record header = {reader, 0, "header"};
    if (mr_u8(header, MR_FILE_BYTE_ORDER) != (uint8_t)MR_BYTE_ORDER_MARK)
        mr_record_fault(header, MR_FILE_BYTE_ORDER, "cgfx-revision",
                        "is not little-endian; give a file made for the 3DS");
    uint32_t revision = mr_u32(header, MR_FILE_REVISION);
    if (revision >> 24 != MR_REVISION_FILE >> 24)
        mr_record_fault(header, MR_FILE_REVISION, "cgfx-revision",
                        "is of CGFX revision 0x%08X, and only 0x%08X is read; export the model "
                        "with a tool that writes that revision",
                        revision, MR_REVISION_FILE);
    mr_record data = mr_record_within(header, MR_DATA_BLOCK, "DATA block");
    mr_expect_magic(data, MR_BLOCK_MAGIC, MR_MAGIC_DATA);
    return data;
}

mr_records mr_cgfx_contents(mr_record data, mr_cgfx_slot slot)
{
    static const char *const kinds[] = {
        "model", "texture",     "table set", "material",  "shader",    "camera",    "light",
        "fog",   "environment", "animation", "animation", "animation", "animation", "animation"};
    return mr_dictionary(data, mr_slot_field(slot) - MR_DATA_BLOCK, kinds[slot]);
}
