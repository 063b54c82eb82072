/* Textures within the console's limits, in formats that suit them. */
#include "convert/fit.h"
#include "image/picture.h"
#include "image/resample.h"
#include "image/texels.h"
#include "os/locale.h"

enum { GOOD_PSNR = 38, GOOD_PSNR_FOR_NORMALS = 46, TEXTURE_ALIGNMENT = 0x80 };
/* A loop of a fixed length becomes vector code. */
enum { TOGETHER = MR_TEXEL_TILE * MR_TEXEL_TILE };

typedef struct {
    bool sampled, mipmapped, magnified_nearest, is_normal_map, alpha_matters;
    int width, height, format; /* what it is to have; a format of MR_NONE goes by content */
    const mr_texture *replaces;
} use;

/* Blocky art stays blocky. */
static void enlarge_by_repeating(const marrow_image *from, marrow_image *to)
{
    for (int y = 0, at = 0; y < to->height; y++)
        for (int x = 0; x < to->width; x++)
            to->pixels[at++] =
                from->pixels[(2 * y + 1) * from->height / (2 * to->height) * from->width +
                             (2 * x + 1) * from->width / (2 * to->width)];
}

/* In the format of the texture it replaces, if that has its channels; or else in the smallest that
 * keeps the picture well. False if memory is short. */
static bool encode_by_content(marrow_context *context, mr_arena *arena, const marrow_image *image,
                              const use *how, mr_texture *result, double *psnr)
{
    static const mr_texel_format candidates[2][2][4] = {
        {{MR_ETC1, MR_RGB565, MR_RGB8}, {MR_L4, MR_L8}},
        {{MR_ETC1A4, MR_RGBA5551, MR_RGBA4, MR_RGBA8}, {MR_LA4, MR_LA8}},
    };
    static const int counts[2][2] = {{3, 2}, {4, 2}};
    uint32_t in_all = UINT32_MAX, tints = 0;
    for (size_t at = 0; at < mr_pixel_count(image); at += TOGETHER)
        for (size_t next = 0; next < TOGETHER; next++) {
            in_all &= image->pixels[at + next];
            tints |= image->pixels[at + next] ^ image->pixels[at + next] >> 8;
        }
    const bool has_alpha = mr_channel(in_all, 3) < 255, is_grey = !(tints & 0xFFFF);
    const mr_texel_format *format = candidates[has_alpha][is_grey],
                          *last = format + counts[has_alpha][is_grey] - 1;
    if (how->replaces && (is_grey || mr_format_has_color(how->replaces->format)) &&
        (!has_alpha || mr_format_has_alpha(how->replaces->format)))
        format = last = &how->replaces->format;
    const double good = how->is_normal_map ? GOOD_PSNR_FOR_NORMALS : GOOD_PSNR;
    for (result->texels = NULL; !result->texels; format++) {
        result->format = *format;
        if (!mr_encode_if_good(context, arena, image, result, format < last ? good : 0, psnr))
            return false;
    }
    return true;
}

static int count_levels(const mr_texture *texture, const use *how)
{
    const mr_texture *pattern = texture->pixels ? how->replaces : texture;
    bool mipmapped = pattern ? pattern->level_count > 1 : how->mipmapped || !how->sampled;
    return mipmapped ? mr_most_levels(how->width, how->height) : 1;
}

static void make_opaque(uint32_t *pixels, size_t count)
{
    for (; count >= TOGETHER; count -= TOGETHER, pixels += TOGETHER)
        for (int at = 0; at < TOGETHER; at++)
            pixels[at] |= mr_rgba(0, 0, 0, 255);
    while (count)
        pixels[--count] |= mr_rgba(0, 0, 0, 255);
}

/* The picture to encode. It has no pixels if memory is short. */
static marrow_image sized_picture(mr_arena *arena, const mr_texture *texture, const use *how)
{
    marrow_image source = mr_image_of_texture(arena, texture), sized = {how->width, how->height};
    if (!source.pixels)
        return sized;
    if (how->sampled && !how->alpha_matters)
        make_opaque(source.pixels, mr_pixel_count(&source));
    if (source.width == sized.width && source.height == sized.height)
        return source;
    if (!(sized.pixels = MR_NEW(arena, uint32_t, mr_pixel_count(&sized))))
        return sized;
    if (how->magnified_nearest && sized.width >= source.width && sized.height >= source.height)
        enlarge_by_repeating(&source, &sized);
    else
        mr_resample(&source, &sized);
    mr_release(arena, source.pixels);
    return sized;
}

/* Gives `result` its format and texels. `psnr` gets the worst face's. False if memory is short. */
static bool encode_faces(marrow_context *context, mr_arena *arena, const mr_texture *source,
                         const use *how, mr_texture *result, double *psnr)
{
    uint8_t *faces = NULL;
    *psnr = INFINITY;
    for (int face = 0; face < mr_face_count(source); face++) {
        const mr_texture flat = mr_face_of(source, face);
        marrow_image sized = sized_picture(arena, &flat, how);
        if (!sized.pixels)
            return false;
        double of_face = 0;
        result->format = how->format != MR_NONE ? (mr_texel_format)how->format : source->format;
        if (!(how->format == MR_NONE && source->pixels
                  ? encode_by_content(context, arena, &sized, how, result, &of_face)
                  : mr_encode_if_good(context, arena, &sized, result, 0, &of_face)))
            return false;
        *psnr = fmin(*psnr, of_face);
        mr_release(arena, sized.pixels);
        if (!source->is_cube)
            return true;
        size_t size = mr_texture_bytes(result);
        if (!MR_RESERVE(arena, faces, MR_CUBE_FACES * size))
            return false;
        memcpy(faces + (size_t)face * size, result->texels, size);
    }
    result->texels = faces;
    result->is_cube = true;
    return true;
}

static void encode(marrow_context *context, marrow_model *model, mr_texture *texture, use how)
{
    const mr_texture source = *texture;
    mr_texture encoded = {source.name,       how.width,
                          how.height,        count_levels(&source, &how),
                          .source_path = "", .extras = source.extras};
    double psnr = 0;
    if (!encode_faces(context, model->arena, &source, &how, &encoded, &psnr))
        return;
    *texture = encoded;
    mr_place place = mr_model_place(model);
    if (how.width != source.width || how.height != source.height)
        mr_warn(
            context, place, "resized-texture", "texture \"%s\" is resized from %dx%d to %dx%d; %s",
            texture->name, source.width, source.height, how.width, how.height,
            how.width * how.height < mr_console_side(source.width) * mr_console_side(source.height)
                ? "the banner has no room for more"
                : "the console needs sides that are powers of two from 8 to 1024");
    char loss[40] = "without loss";
    if (isfinite(psnr))
        os_snprintf(loss, sizeof loss, "at a PSNR of %.1f dB", psnr);
    mr_note(context, place, "encoded-texture",
            "texture \"%s\" is encoded as %s with %d level%s, %s", texture->name,
            mr_texel_format_name(texture->format), texture->level_count,
            mr_plural((size_t)texture->level_count), loss);
}

static size_t bytes_for(const mr_texture *texture, const use *how)
{
    mr_texture planned = {"", how->width, how->height, .format = (mr_texel_format)how->format};
    bool is_kept = texture->texels && how->width == texture->width &&
                   how->height == texture->height && how->format == (int)texture->format;
    size_t size =
        mr_level_offset(&planned, is_kept ? texture->level_count : count_levels(texture, how));
    return size * (size_t)mr_face_count(texture) + -size % TEXTURE_ALIGNMENT;
}

/* A banner keeps clear of RGBA8, which the HOME menu is said to draw wrongly. */
static void plan_format(marrow_context *context, mr_arena *arena, const mr_texture *texture,
                        use *how)
{
    if (how->format == MR_NONE && texture->texels)
        how->format = (int)texture->format;
    if (how->format != MR_NONE)
        return;
    marrow_image sized = sized_picture(arena, texture, how);
    mr_texture trial = {"", how->width, how->height, 1, .format = MR_ETC1};
    if (sized.pixels)
        encode_by_content(context, arena, &sized, how, &trial, &(double){0});
    how->format = (int)(trial.format == MR_RGBA8 ? MR_RGBA4 : trial.format);
    mr_release_bytes(arena, (mr_bytes){trial.texels});
    mr_release(arena, sized.pixels);
}

/* First to a compressed format, and then to half the size. False if it can get no smaller. */
static bool shrink(use *how, bool may_compress)
{
    mr_texel_format format = (mr_texel_format)how->format;
    if (may_compress && mr_texel_bits(format) > 8) {
        how->format = mr_format_has_alpha(format) ? MR_ETC1A4 : MR_ETC1;
        return true;
    }
    int *side = how->width > how->height ? &how->width : &how->height;
    *side /= 2;
    bool has_shrunk = *side >= MR_TEXEL_TILE;
    *side = MR_MAX(*side, MR_TEXEL_TILE);
    return has_shrunk;
}

/* The largest texture gives way, again and again. */
static void plan_within(marrow_context *context, marrow_model *model, use *uses,
                        const mr_fit_settings *settings)
{
    size_t total = 0;
    for (int at = 0; at < model->texture_count; at++) {
        plan_format(context, model->arena, &model->textures[at], &uses[at]);
        total += bytes_for(&model->textures[at], &uses[at]);
    }
    while (total > settings->texture_room) {
        int largest = MR_NONE;
        size_t most = 0;
        for (int at = 0; at < model->texture_count; at++) {
            size_t size =
                model->textures[at].is_cube ? 0 : bytes_for(&model->textures[at], &uses[at]);
            largest = size > most ? at : largest;
            most = MR_MAX(most, size);
        }
        if (largest == MR_NONE || !shrink(&uses[largest], settings->texture_format == MR_NONE))
            return;
        total = total - most + bytes_for(&model->textures[largest], &uses[largest]);
    }
}

/* An opaque surface may keep a part of its finish there, and glass its opacity. */
static bool takes_share_from_alpha(const mr_material *material, int unit)
{
    const mr_source source = MR_SOURCE_TEXTURE0 + (mr_source)unit;
    for (const mr_stage *stage = material->stages; stage < material->stages + MR_COMBINER_STAGES;
         stage++)
        for (int at = 0; at < 3; at++)
            if ((stage->rgb.sources[at] == source && stage->rgb.operands[at] & MR_OPERAND_ALPHA) ||
                (stage->alpha.sources[at] == source && material->blend.mode != MR_BLEND_NONE))
                return true;
    return false;
}

void mr_fit_textures(marrow_context *context, marrow_model *model, const mr_fit_settings *settings)
{
    use *uses = MR_NEW(model->arena, use, model->texture_count);
    for (int at = 0; uses && at < model->material_count; at++) {
        const mr_material *material = &model->materials[at];
        for (int unit = 0; unit < material->mapper_count; unit++) {
            const mr_mapper *mapper = &material->mappers[unit];
            if (mapper->texture.index == MR_NONE)
                continue;
            use *how = &uses[mapper->texture.index];
            how->sampled = true;
            how->mipmapped |= mapper->minify >= MR_FILTER_NEAREST_MIP_NEAREST;
            how->magnified_nearest |= mapper->magnify == MR_FILTER_NEAREST;
            how->is_normal_map |=
                material->lighting.bump != MR_BUMP_NONE && material->lighting.bump_unit == unit;
            how->alpha_matters |= !material->pbr || material->pbr->alpha_mode != MR_ALPHA_OPAQUE ||
                                  takes_share_from_alpha(material, unit);
        }
    }
    for (int at = 0; uses && at < model->texture_count; at++) {
        uses[at].width = mr_console_side(model->textures[at].width);
        uses[at].height = mr_console_side(model->textures[at].height);
        uses[at].format = settings->texture_format;
        const mr_model_edit *edit = mr_edit_of(&model->origin, MR_EDITED_TEXTURE, at);
        uses[at].replaces = edit ? edit->former : NULL;
    }
    if (uses && settings->texture_room)
        plan_within(context, model, uses, settings);
    for (int at = 0; uses && at < model->texture_count; at++) {
        mr_texture *texture = &model->textures[at];
        const use *how = &uses[at];
        if (settings->only_edited && !mr_edit_of(&model->origin, MR_EDITED_TEXTURE, at))
            continue;
        if (texture->pixels || (how->format != MR_NONE && how->format != (int)texture->format) ||
            how->width != texture->width || how->height != texture->height)
            encode(context, model, texture, *how);
    }
}

void mr_fit_textures_for_patch(marrow_context *context, marrow_model *model,
                               mr_fit_settings settings)
{
    bool has_new_textures = false;
    for (int at = 0; at < model->origin.edit_count; at++)
        has_new_textures |= model->origin.edits[at].kind == MR_EDITED_TEXTURE;
    for (int at = 0;
         !has_new_textures && settings.texture_format != MR_NONE && at < model->texture_count;
         at++) {
        const mr_texture *texture = &model->textures[at];
        if (!texture->extras.file && (int)texture->format != settings.texture_format)
            mr_record_edit(model->arena, &model->origin, (mr_model_edit){MR_EDITED_TEXTURE, at});
    }
    settings.only_edited = true;
    mr_fit_textures(context, model, &settings);
}
