/* From a file to the DATA block of the CGFX in it. */
#include "formats/cgfx/cgfx.h"
#include "formats/cgfx/lz11.h"
#include "formats/cgfx/reader.h"

/* Shapes may share their vertices, so the least work allowed is that of a large scene. */
enum { REVISION = 5, WORK_FOR_A_BYTE = 256, LEAST_WORK = 1 << 24 };

bool mr_cgfx_recognise(const mr_input *input)
{
    return mr_input_starts_with(input, "CGFX") || mr_input_starts_with(input, "CBMD") ||
           mr_lz11_starts_with((mr_bytes){input->head, input->head_size}, "CGFX");
}

static mr_record start_of(mr_cgfx *reader, mr_bytes file, const char *kind)
{
    reader->file = file;
    reader->work_left = (uint64_t)file.size * WORK_FOR_A_BYTE + LEAST_WORK;
    reader->failed |= !file.bytes;
    return (mr_record){reader, 0, kind};
}

static size_t offset_in_banner(mr_record banner, const char *language)
{
    static const char *const languages[] = {"EUR_EN", "EUR_FR", "EUR_GE", "EUR_IT", "EUR_SP",
                                            "EUR_DU", "EUR_PO", "EUR_RU", "JPN_JP", "USA_EN",
                                            "USA_FR", "USA_SP", "USA_PO"};
    const char *other = NULL;
    for (int at = MR_COUNT(languages) - 1; at >= 0; at--) {
        uint32_t offset = mr_u32(banner, 0xC + 4 * (size_t)at);
        if (offset && language && mr_same(language, languages[at]))
            return offset;
        other = offset ? languages[at] : other;
    }
    if (other && banner.reader->context)
        mr_note(banner.reader->context, (mr_place){banner.reader->path}, "banner-languages",
                "the banner also has models for single languages; open one with --model %s", other);
    return mr_u32(banner, 8);
}

static mr_bytes unpacked(mr_record stream)
{
    mr_cgfx *reader = stream.reader;
    const uint8_t *start = mr_record_bytes(stream, 0, 1);
    if (!start)
        return (mr_bytes){0};
    mr_unpacked result =
        mr_lz11_unpack(reader->model->arena, (mr_bytes){start, reader->file.size - stream.at});
    if (result.fault)
        mr_record_fault(stream, result.fault_at, "bad-packing", "%s", result.fault);
    mr_release_bytes(reader->model->arena, reader->file);
    return result.content;
}

mr_record mr_cgfx_open(mr_cgfx *reader, mr_input *input, const char *language)
{
    mr_record header = start_of(reader, mr_input_read_all(input, reader->model->arena), "header");
    if (!mr_has_magic(header, 0, "CGFX")) {
        size_t offset = mr_has_magic(header, 0, "CBMD") ? offset_in_banner(header, language) : 0;
        header = start_of(reader, unpacked((mr_record){reader, offset, "LZ11 stream"}), "header");
    }
    mr_expect_magic(header, 0, "CGFX");
    if (mr_u8(header, 4) != 0xFF)
        mr_record_fault(header, 4, "cgfx-revision",
                        "is not little-endian; give a file made for the 3DS");
    if (mr_u8(header, 0xB) != REVISION)
        mr_record_fault(header, 8, "cgfx-revision",
                        "is of CGFX revision 0x%08X, and only 0x05000000 is read; export the model "
                        "with a tool that writes that revision",
                        mr_u32(header, 8));
    mr_record data = mr_record_within(header, MR_DATA_BLOCK, "DATA block");
    mr_expect_magic(data, 0, "DATA");
    return data;
}

mr_records mr_cgfx_contents(mr_record data, mr_cgfx_slot slot)
{
    static const char *const kinds[] = {
        "model", "texture",     "table set", "material",  "shader",    "camera",    "light",
        "fog",   "environment", "animation", "animation", "animation", "animation", "animation"};
    return mr_dictionary(data, 8 + 8 * (size_t)slot, kinds[slot]);
}
