/* One row for each parser. Its seeds are made by seed_NAME in tests/fuzz/run. */
#include <libdeflate.h>

#include "formats/bch/bch.h"
#include "formats/cbmd/cbmd.h"
#include "formats/cmdl/cmdl.h"
#include "formats/cwav/cwav.h"
#include "formats/dae/dae.h"
#include "formats/fbx/fbx.h"
#include "formats/gltf/format.h"
#include "formats/gltf/gltf.h"
#include "formats/import/lines.h"
#include "formats/obj/obj.h"
#include "formats/pictures.h"
#include "formats/ply/ply.h"
#include "formats/smd/smd.h"
#include "formats/smdh/smdh.h"
#include "formats/sounds/sounds.h"
#include "formats/stl/stl.h"
#include "image/picture.h"
#include "image/radiance.h"
#include "io/archives/archive.h"
#include "io/packing/packing.h"
#include "jpeg_check.h"
#include "targets.h"

static void put_word(uint8_t *at, size_t value)
{
    memcpy(at, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
}

static void mend_glb(uint8_t *bytes, size_t size)
{
    enum { JSON_START = GLB_HEADER + GLB_CHUNK_HEADER };
    if (size < JSON_START + GLB_CHUNK_HEADER || memcmp(bytes, "glTF", 4) != 0)
        return;
    uint8_t *tag = memmem(bytes + JSON_START + 4, size - JSON_START - 4, "BIN", sizeof "BIN");
    size_t json_end = tag ? (size_t)(tag - 4 - bytes) : size;
    put_word(bytes + 8, size);
    put_word(bytes + GLB_HEADER, json_end - JSON_START);
    if (tag)
        put_word(tag - 4, size - json_end - GLB_CHUNK_HEADER);
}

static void mend_png(uint8_t *bytes, size_t size)
{
    enum { SIGNATURE = 8, AROUND_DATA = 12 };
    for (size_t at = SIGNATURE; at + AROUND_DATA <= size && bytes[1] == 'P';) {
        uint32_t length = 0;
        memcpy(&length, bytes + at, sizeof length);
        length = __builtin_bswap32(length);
        if (length > size - at - AROUND_DATA)
            return;
        put_word(bytes + at + 8 + length,
                 __builtin_bswap32(libdeflate_crc32(0, bytes + at + 4, (size_t)length + 4)));
        at += (size_t)length + AROUND_DATA;
    }
}

static bool is_png_or_jpeg(const mr_input *input)
{
    return mr_is_png(mr_head_of(input)) || mr_is_jpeg(mr_head_of(input));
}

static bool is_jpeg(const mr_input *input)
{
    return mr_is_jpeg(mr_head_of(input));
}

#define RECOGNISER(kind)                                                                           \
    static bool is_##kind(const mr_input *input)                                                   \
    {                                                                                              \
        return mr_##kind##_kind.recognise(mr_head_of(input));                                      \
    }

RECOGNISER(tga)
RECOGNISER(bmp)
RECOGNISER(dds)
RECOGNISER(gif)
RECOGNISER(psd)
RECOGNISER(webp)

/* The length of the file, and that of its chunk if it has only one. */
static void mend_webp(uint8_t *bytes, size_t size)
{
    if (size < 20)
        return;
    put_word(bytes + 4, size - 8);
    if (bytes[15] != 'X')
        put_word(bytes + 16, (size - 20) / 2 * 2);
}

static bool is_radiance(const mr_input *input)
{
    return mr_is_radiance(mr_head_of(input));
}

static bool is_bare_cgfx(const mr_input *input)
{
    return mr_input_starts_with(input, "CGFX");
}

static bool is_packed_cgfx(const mr_input *input)
{
    return mr_lz11.recognise(mr_head_of(input), input->head_size);
}

static const mr_wrapper *wrapper_of(mr_bytes head)
{
    return mr_wrapper_of(head, head.size, "input.lz");
}

static bool is_yaz0(const mr_input *input)
{
    return wrapper_of(mr_head_of(input)) == &mr_yaz0;
}

static bool is_zlib(const mr_input *input)
{
    return wrapper_of(mr_head_of(input)) == &mr_zlib;
}

static bool is_lz(const mr_input *input)
{
    return wrapper_of(mr_head_of(input)) && !is_yaz0(input) && !is_zlib(input);
}

static bool survives_packing(const mr_wrapper *wrapper, mr_arena *arena, mr_bytes content)
{
    mr_bytes file = wrapper->pack(arena, content, (mr_bytes){0}).file;
    mr_bytes back =
        mr_unpack(wrapper, arena, file, (mr_unpacking){content.size, MR_LOOSE_PADDING}).content;
    return back.bytes && back.size == content.size &&
           mr_same_bytes(back.bytes, content.bytes, back.size);
}

/* Its second half is read first, so that unpacking starts from within. */
static bool is_same_in_place(const mr_wrapper *wrapper, mr_arena *arena, mr_bytes file,
                             mr_bytes content)
{
    const mr_extent packed =
        mr_unpack(wrapper, arena, file, (mr_unpacking){content.size, .in_place_from = 1}).in_place;
    const size_t half = content.size / 2;
    uint8_t *bytes = mr_alloc(arena, content.size, 1);
    return !packed.source || (mr_extent_read(packed, half, bytes + half, content.size - half) &&
                              mr_extent_read(packed, 0, bytes, half) &&
                              mr_same_bytes(bytes, content.bytes, content.size));
}

/* The file itself serves as a content too, since most mutations break its stream. */
static const char *check_packing(mr_bytes file)
{
    enum { MOST_BYTES = 1 << 17 };
    const mr_wrapper *wrapper = wrapper_of(file);
    mr_arena *arena = mr_arena_new(SIZE_MAX);
    mr_bytes content = mr_unpack(wrapper, arena, file, (mr_unpacking){MOST_BYTES}).content;
    const char *broken = NULL;
    if (content.bytes && content.size != wrapper->stated_size(file, file.size))
        broken = "a stream unpacks to its stated size";
    else if (content.bytes && !is_same_in_place(wrapper, arena, file, content))
        broken = "a stream that is read in place gives the same bytes";
    else if (!survives_packing(wrapper, arena, file) ||
             (content.bytes && !survives_packing(wrapper, arena, content)))
        broken = "what is packed unpacks to the same bytes";
    mr_arena_free(arena);
    return broken;
}

static bool may_be_archive(const mr_input *input)
{
    const mr_bytes head = mr_head_of(input);
    return mr_archive_kind_of(mr_extent_of(head), head) || mr_wrapper_of(head, head.size, NULL);
}

static bool is_bch(const mr_input *input)
{
    return mr_bch_codec.recognise(input);
}

static bool is_cbmd(const mr_input *input)
{
    return mr_cbmd_codec.recognise(input);
}

static bool is_smdh(const mr_input *input)
{
    return mr_smdh_codec.recognise(input);
}

static bool is_cwav(const mr_input *input)
{
    return mr_cwav_codec.recognise(input);
}

static bool is_sound(const mr_input *input)
{
    return mr_sound_codec.recognise(input);
}

static void mend_ogg(uint8_t *bytes, size_t size)
{
    while (mr_bytes_start_with((mr_bytes){bytes, size}, "OggS")) {
        size_t length = mr_ogg_page_size((mr_bytes){bytes, size});
        if (length == 0)
            return;
        put_word(bytes + MR_OGG_CHECKSUM, mr_ogg_checksum((mr_bytes){bytes, length}));
        bytes += length;
        size -= length;
    }
}

static bool is_xml(const mr_input *input)
{
    return mr_cmdl_codec.recognise(input) && !mr_dae_codec.recognise(input);
}

static bool is_collada(const mr_input *input)
{
    return mr_dae_codec.recognise(input);
}

static bool is_gltf(const mr_input *input)
{
    return mr_gltf_codec.recognise(input);
}

static bool is_obj(const mr_input *input)
{
    return mr_obj_codec.recognise(input);
}

/* An OBJ that is its own library. Each of the two readers passes over the other's statements. */
static bool is_mtl(const mr_input *input)
{
    return mr_input_starts_with(input, "mtllib input\n");
}

static bool is_smd(const mr_input *input)
{
    return mr_smd_codec.recognise(input);
}

static bool is_ply(const mr_input *input)
{
    return mr_ply_codec.recognise(input);
}

static bool is_stl(const mr_input *input)
{
    return mr_stl_codec.recognise(input);
}

/* A bone map has no signature. */
static bool is_bone_map(const mr_input *input)
{
    const mr_text_head head = mr_text_head_of(input);
    return strstr(head.text, "Hips") != NULL;
}

static bool is_binary_fbx(const mr_input *input)
{
    return mr_input_starts_with(input, "Kaydara FBX Binary");
}

static bool is_text_fbx(const mr_input *input)
{
    return !is_binary_fbx(input) && mr_fbx_codec.recognise(input);
}

const fuzz_target fuzz_targets[] = {
    {"fbx_binary", is_binary_fbx},
    {"fbx_text", is_text_fbx},
    {"xml", is_xml},
    {"collada", is_collada},
    {"gltf", is_gltf, mend_glb},
    {"pictures", is_png_or_jpeg, mend_png},
    {"jpeg", is_jpeg, .check = check_jpeg},
    {"tga", is_tga},
    {"bmp", is_bmp},
    {"dds", is_dds},
    {"gif", is_gif},
    {"psd", is_psd},
    {"webp", is_webp, mend_webp},
    {"radiance", is_radiance},
    {"obj", is_obj},
    {"mtl", is_mtl},
    {"smd", is_smd},
    {"ply", is_ply},
    {"stl", is_stl},
    {"bone_map", is_bone_map},
    {"cgfx", is_bare_cgfx},
    {"lz11", is_packed_cgfx},
    {"yaz0", is_yaz0, .check = check_packing},
    {"lz", is_lz, .check = check_packing},
    {"zlib", is_zlib, .check = check_packing},
    {"archive", may_be_archive},
    {"bch", is_bch},
    {"cbmd", is_cbmd},
    {"smdh", is_smdh},
    {"cwav", is_cwav},
    {"sounds", is_sound, mend_ogg},
    {"sarc", .archives = "SARC"},
    {"narc", .archives = "NARC"},
    {"darc", .archives = "DARC"},
    {"garc", .archives = "GARC pack"},
    {"zar", .archives = "ZAR GAR"},
    {"romfs", .archives = "RomFS"},
    {"title", .archives = "ExeFS NCCH CIA NCSD 3DSX"},
    {"zip", .archives = "ZIP"},
    {0},
};
