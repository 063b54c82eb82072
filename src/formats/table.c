/* The one table of formats. */
#include "base/path.h"
#include "formats/bch/bch.h"
#include "formats/cbmd/cbmd.h"
#include "formats/cgfx/cgfx.h"
#include "formats/cmdl/cmdl.h"
#include "formats/cwav/cwav.h"
#include "formats/dae/dae.h"
#include "formats/fbx/fbx.h"
#include "formats/gltf/gltf.h"
#include "formats/obj/obj.h"
#include "formats/pictures.h"
#include "formats/ply/ply.h"
#include "formats/scripts.h"
#include "formats/smd/smd.h"
#include "formats/smdh/smdh.h"
#include "formats/sounds/sounds.h"
#include "formats/stl/stl.h"

enum {
    MODELS = MARROW_HOLDS_MODELS,
    MATERIALS = MARROW_HOLDS_MATERIALS,
    TEXTURES = MARROW_HOLDS_TEXTURES,
    TABLES = MARROW_HOLDS_TABLES,
    CLIPS = MARROW_HOLDS_CLIPS,
    PICTURE = MARROW_HOLDS_PICTURE,
    SCRIPT = MARROW_HOLDS_SCRIPT,
    SOUND = MARROW_HOLDS_SOUND,
    ICON = MARROW_HOLDS_ICON,
    STILL = MODELS | MATERIALS | TEXTURES,
    MOVING = STILL | CLIPS,
    EVERYTHING = MOVING | TABLES,

    CGFX_TRAITS = MR_FOR_CONSOLE | MR_HOLDS_STAGING | MR_HOLDS_CUBES | MR_MAKES_BANNERS,
    EXCHANGE_TRAITS = MR_FOR_EXCHANGE | MR_NEEDS_MODEL,
    GLTF_TRAITS = EXCHANGE_TRAITS | MR_HOLDS_LAMPS | MR_HOLDS_MORPHS | MR_HOLDS_TINTS |
                  MR_HOLDS_LOOKS | MR_HOLDS_EXTRAS | MR_HOLDS_SIDES
};

#define READ true, false
#define WRITTEN true, true
#define CGFX_TYPE "model/x-cgfx", "CGFX\xFF\xFE"
#define BANNER_TYPE "model/x-3ds-banner", "CBMD"

static const mr_file_format formats[] = {
    {{".cmdl", "3DS model source", STILL | TABLES, WRITTEN, "model/x-nintendoware-cmdl+xml"},
     &mr_cmdl_codec,
     mr_cmdl_save,
     MR_FOR_CONSOLE | MR_NEEDS_MODEL,
     MODELS,
     ".bcskla"},
    {{".cmat", "3DS material source", MATERIALS | TEXTURES | TABLES, WRITTEN},
     &mr_cmdl_codec,
     mr_cmat_save,
     MR_FOR_CONSOLE,
     MATERIALS},
    {{".ctex", "3DS texture source", TEXTURES | PICTURE, WRITTEN},
     &mr_cmdl_codec,
     mr_ctex_save,
     MR_FOR_CONSOLE,
     TEXTURES | PICTURE},
    {{".clts", "3DS lookup table source", TABLES, WRITTEN},
     &mr_cmdl_codec,
     mr_clts_save,
     MR_FOR_CONSOLE,
     TABLES},
    {{".cgfx", "3DS graphics (CGFX)", EVERYTHING, WRITTEN, CGFX_TYPE},
     &mr_cgfx_codec,
     mr_cgfx_save,
     CGFX_TRAITS,
     MODELS},
    {{".bcmdl", "3DS model (CGFX)", EVERYTHING, WRITTEN, CGFX_TYPE},
     &mr_cgfx_codec,
     mr_cgfx_save,
     CGFX_TRAITS | MR_NEEDS_MODEL,
     MODELS},
    {{".bcres", "3DS resources (CGFX)", EVERYTHING, WRITTEN, CGFX_TYPE},
     &mr_cgfx_codec,
     mr_cgfx_save,
     CGFX_TRAITS,
     MODELS | TEXTURES},
    {{".bctex", "3DS textures (CGFX)", EVERYTHING, WRITTEN},
     &mr_cgfx_codec,
     mr_cgfx_save,
     CGFX_TRAITS,
     TEXTURES},
    {{".bcskla", "3DS animation (CGFX)", CLIPS, WRITTEN},
     &mr_cgfx_codec,
     mr_cgfx_save_clips,
     MR_FOR_CONSOLE,
     CLIPS},
    {{".bclts", "3DS lookup tables (CGFX)", TABLES, READ}, &mr_cgfx_codec, .usually_holds = TABLES},
    {{".bch", "3DS graphics (BCH)", EVERYTHING, WRITTEN, "model/x-bch"},
     &mr_bch_codec,
     mr_bch_save,
     MR_FOR_CONSOLE | MR_HOLDS_STAGING | MR_HOLDS_CUBES | MR_HAS_SHORT_BONE_TABLES |
         MR_HOLDS_EVERY_TRACK,
     MODELS | TEXTURES},
    {{".bnr", "3DS HOME menu banner", EVERYTHING | SOUND, WRITTEN, BANNER_TYPE},
     &mr_cbmd_codec,
     mr_cbmd_save,
     MR_MAKES_BANNERS,
     MODELS},
    {{".cbmd", "3DS HOME menu banner", EVERYTHING | SOUND, READ, BANNER_TYPE},
     &mr_cbmd_codec,
     .usually_holds = MODELS},
    {{".smdh", "3DS HOME menu icon", ICON, WRITTEN}, &mr_smdh_codec, mr_smdh_save, 0, ICON},
    {{".icn", "3DS HOME menu icon", ICON, WRITTEN}, &mr_smdh_codec, mr_smdh_save, 0, ICON},
    {{".bcwav", "3DS sound (CWAV)", SOUND, WRITTEN},
     &mr_cwav_codec,
     mr_cwav_save,
     MR_MAKES_BANNERS,
     SOUND},
    {{".cwav", "3DS sound (CWAV)", SOUND, WRITTEN},
     &mr_cwav_codec,
     mr_cwav_save,
     MR_MAKES_BANNERS,
     SOUND},
    {{".glb", "glTF 2.0 binary", MOVING, WRITTEN, "model/gltf-binary", "glTF"},
     &mr_gltf_codec,
     mr_glb_write,
     GLTF_TRAITS,
     MODELS},
    {{".gltf", "glTF 2.0", MOVING, WRITTEN, "model/gltf+json"},
     &mr_gltf_codec,
     mr_gltf_write,
     GLTF_TRAITS,
     MODELS},
    {{".fbx", "FBX model", MOVING, READ, "model/x-fbx", "Kaydara FBX Binary"},
     &mr_fbx_codec,
     .usually_holds = MODELS},
    {{".dae", "COLLADA model", MOVING, WRITTEN, "model/vnd.collada+xml"},
     &mr_dae_codec,
     mr_dae_write,
     EXCHANGE_TRAITS | MR_HOLDS_SIDES,
     MODELS},
    {{".obj", "Wavefront OBJ model", STILL, WRITTEN, "model/obj"},
     &mr_obj_codec,
     mr_obj_write,
     EXCHANGE_TRAITS | MR_IS_POSED,
     MODELS},
    {{".smd", "Valve SMD model or animation", MOVING, WRITTEN, "model/x-valve-smd"},
     &mr_smd_codec,
     mr_smd_write,
     EXCHANGE_TRAITS | MR_RESTS_AS_BOUND | MR_HOLDS_ONLY_BASE,
     MODELS},
    {{".ply", "Stanford PLY model", STILL, READ, "model/x-ply"},
     &mr_ply_codec,
     .usually_holds = MODELS},
    {{".stl", "STL model", MODELS, READ, "model/stl"}, &mr_stl_codec, .usually_holds = MODELS},
    {{".png", "PNG picture", PICTURE, WRITTEN}, &mr_picture_codec, mr_png_save, 0, PICTURE},
    {{".jpg", "JPEG picture", PICTURE, WRITTEN}, &mr_picture_codec, mr_jpeg_save, 0, PICTURE},
    {{".jpeg", "JPEG picture", PICTURE, WRITTEN}, &mr_picture_codec, mr_jpeg_save, 0, PICTURE},
    {{".tga", "TGA picture", PICTURE, READ}, &mr_picture_codec, .usually_holds = PICTURE},
    {{".bmp", "BMP picture", PICTURE, READ}, &mr_picture_codec, .usually_holds = PICTURE},
    {{".dds", "DirectDraw surface", PICTURE, READ}, &mr_picture_codec, .usually_holds = PICTURE},
    {{".gif", "GIF picture", PICTURE, READ}, &mr_picture_codec, .usually_holds = PICTURE},
    {{".psd", "Photoshop picture", PICTURE, READ}, &mr_picture_codec, .usually_holds = PICTURE},
    {{".webp", "WebP picture", PICTURE, READ}, &mr_picture_codec, .usually_holds = PICTURE},
    {{".wav", "WAV sound", SOUND, WRITTEN}, &mr_sound_codec, mr_wav_save, MR_MAKES_BANNERS, SOUND},
    {{".ogg", "Ogg Vorbis or Opus sound", SOUND, READ}, &mr_sound_codec, .usually_holds = SOUND},
    {{".flac", "FLAC sound", SOUND, READ}, &mr_sound_codec, .usually_holds = SOUND},
    {{".lua", "scene script", SCRIPT, READ}, &mr_script_codec, .usually_holds = SCRIPT},
};

/* In the order in which they are asked. */
static const mr_codec *const codecs[] = {
    &mr_script_codec, /* by its name, so before any guess from content */
    &mr_cgfx_codec,   &mr_bch_codec,  &mr_cbmd_codec, &mr_smdh_codec, &mr_cwav_codec,
    &mr_sound_codec,  &mr_gltf_codec, &mr_fbx_codec,  &mr_dae_codec,  &mr_picture_codec,
    &mr_ply_codec,    &mr_smd_codec,  &mr_stl_codec,  &mr_obj_codec,  &mr_cmdl_codec,
};

const marrow_format *marrow_format_at(size_t index)
{
    return index < MR_COUNT(formats) ? &formats[index].shown : NULL;
}

const mr_file_format *mr_format_with_extension(const char *extension)
{
    for (const mr_file_format *at = formats; at < formats + MR_COUNT(formats); at++)
        if (mr_same_ignoring_case(at->shown.extension, extension))
            return at;
    return NULL;
}

unsigned mr_usually_holds(const char *path)
{
    const mr_file_format *named = mr_format_with_extension(mr_path_extension(path));
    return named ? named->usually_holds : 0;
}

const mr_codec *mr_recognise(const mr_input *input)
{
    for (int at = 0; at < MR_COUNT(codecs); at++)
        if (codecs[at]->recognise(input))
            return codecs[at];
    return NULL;
}

mr_advice mr_list_extensions(unsigned holds, bool are_written)
{
    mr_advice list = {""};
    for (const mr_file_format *at = formats; at < formats + MR_COUNT(formats); at++)
        if (at->shown.holds & holds && (at->write || !are_written))
            mr_add_to_list(&list, at->shown.extension);
    return list;
}
