#include "report/snapshot.h"

#include "image/picture.h"
#include "model/pbr.h"

static marrow_bone show_bone(mr_arena *arena, const mr_bone *bone, const mr_placed_bone *placed)
{
    marrow_bone shown = {mr_copy_string(arena, bone->name), bone->parent};
    for (int axis = 0; axis < 3; axis++) {
        shown.translation[axis] = bone->rest.translate.raw[axis];
        shown.rotation[axis] = (float)(bone->rest.rotate.raw[axis] * MR_DEGREES_A_RADIAN);
        shown.scale[axis] = bone->rest.scale.raw[axis];
    }
    memcpy(shown.world, placed->world_from_bone.raw, sizeof shown.world);
    return shown;
}

static void show_color(float shown[4], mr_color color)
{
    memcpy(shown, (float[]){color.r, color.g, color.b, color.a}, sizeof(float[4]));
}

static marrow_material show_material(mr_arena *arena, const mr_material *material)
{
    marrow_material shown = {
        mr_copy_string(arena, material->name),
        .is_lit = material->fragment_lit || material->vertex_lit || material->hemisphere_lit,
        material->culling == MR_CULL_NONE, material->blend.mode != MR_BLEND_NONE};
    show_color(shown.diffuse,
               material->pbr ? material->pbr->base : material->colors[MR_COLOR_DIFFUSE]);
    show_color(shown.emission,
               material->pbr ? material->pbr->emission : material->colors[MR_COLOR_EMISSION]);
    show_color(shown.specular, material->colors[MR_COLOR_SPECULAR0]);
    for (int unit = 0; unit < MR_COUNT(shown.textures); unit++)
        shown.textures[unit] =
            unit < material->mapper_count ? material->mappers[unit].texture.index : MR_NONE;
    return shown;
}

static marrow_texture show_texture(mr_arena *arena, const mr_texture *texture)
{
    return (marrow_texture){mr_copy_string(arena, texture->name),
                            texture->width,
                            texture->height,
                            texture->texels ? mr_texel_format_name(texture->format) : NULL,
                            texture->texels ? texture->level_count : 1,
                            mr_face_count(texture)};
}

static bool is_sound(const marrow_snapshot *self)
{
    return mr_arena_state(self->arena) == MR_MEMORY_FINE;
}

static marrow_snapshot *take(mr_arena *arena, const marrow_pose *pose)
{
    const marrow_model *model = pose->model;
    const marrow_snapshot empty = {
        arena,
        MR_NEW(arena, marrow_bone, model->bone_count),
        MR_NEW(arena, marrow_shape, model->mesh_count),
        MR_NEW(arena, marrow_material, model->material_count),
        MR_NEW(arena, marrow_texture, model->texture_count),
        MR_NEW(arena, mr_shown_clip, pose->source->clip_count),
        model->bone_count,
        model->mesh_count,
        model->material_count,
        model->texture_count,
        pose->source->clip_count,
        mr_copy(arena, model->textures, (size_t)model->texture_count, sizeof(mr_texture))};
    marrow_snapshot *self = mr_copy(arena, &empty, 1, sizeof empty);
    mr_placed_bone *placed = MR_NEW(arena, mr_placed_bone, model->bone_count);
    if (!self || !placed || !is_sound(self))
        return NULL;
    mr_place_bones(pose, NULL, placed);
    for (int at = 0; at < self->bone_count; at++)
        self->bones[at] = show_bone(arena, &model->bones[at], &placed[at]);
    for (int at = 0; at < self->shape_count && is_sound(self); at++)
        self->shapes[at] = mr_show_mesh(arena, pose, placed, at);
    for (int at = 0; at < self->material_count; at++)
        self->materials[at] = show_material(arena, &model->materials[at]);
    for (int at = 0; at < self->texture_count; at++) {
        self->textures[at] = show_texture(arena, &model->textures[at]);
        /* A scene's textures belong to the pose. */
        mr_texture *stored = &self->stored_textures[at];
        if (pose->player && stored->texels) {
            stored->texels = mr_copy(arena, stored->texels, mr_texture_bytes(stored), 1);
        } else if (pose->player) {
            marrow_image image = mr_image_of_texture(arena, stored);
            if (image.pixels)
                mr_texture_from_image(arena, &image, stored);
        }
    }
    for (int at = 0; at < self->clip_count && is_sound(self); at++)
        self->clips[at] = mr_show_clip(arena, pose->source, &pose->source->clips[at]);
    mr_release(arena, placed);
    return self;
}

marrow_status marrow_snapshot_new(marrow_context *context, const marrow_pose *pose,
                                  marrow_snapshot **snapshot)
{
    mr_begin(context);
    mr_arena *arena = mr_arena_new(context->memory_limit);
    *snapshot = arena ? take(arena, pose) : NULL;
    if (mr_finish(context, arena, pose->model->path) != MARROW_OK) {
        mr_arena_free(arena);
        *snapshot = NULL;
    }
    return context->status;
}

void marrow_snapshot_free(marrow_snapshot *snapshot)
{
    if (snapshot)
        mr_arena_free(snapshot->arena);
}

const marrow_bone *marrow_snapshot_bone(const marrow_snapshot *snapshot, size_t index)
{
    return index < (size_t)snapshot->bone_count ? &snapshot->bones[index] : NULL;
}

const marrow_shape *marrow_snapshot_shape(const marrow_snapshot *snapshot, size_t index)
{
    return index < (size_t)snapshot->shape_count ? &snapshot->shapes[index] : NULL;
}

const marrow_material *marrow_snapshot_material(const marrow_snapshot *snapshot, size_t index)
{
    return index < (size_t)snapshot->material_count ? &snapshot->materials[index] : NULL;
}

const marrow_texture *marrow_snapshot_texture(const marrow_snapshot *snapshot, size_t index)
{
    return index < (size_t)snapshot->texture_count ? &snapshot->textures[index] : NULL;
}

const marrow_channel *marrow_snapshot_channel(const marrow_snapshot *snapshot, size_t clip,
                                              size_t index)
{
    return clip < (size_t)snapshot->clip_count && index < (size_t)snapshot->clips[clip].count
               ? &snapshot->clips[clip].channels[index]
               : NULL;
}

marrow_status marrow_snapshot_texels(marrow_context *context, marrow_snapshot *snapshot,
                                     size_t texture, int face, int level,
                                     const marrow_image **texels)
{
    mr_begin(context);
    *texels = NULL;
    const marrow_texture *shown = marrow_snapshot_texture(snapshot, texture);
    if (!shown || face < 0 || face >= shown->faces || level < 0 || level >= shown->levels)
        return mr_fail(context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "bad-value",
                       "there is no level %d of face %d of texture %zu; count each from 0, within "
                       "what the snapshot lists",
                       level, face, texture);
    mr_texture part = mr_face_of(&snapshot->stored_textures[texture], face);
    if (level) {
        part.texels += mr_level_offset(&part, level);
        part.width >>= level;
        part.height >>= level;
    }
    marrow_image decoded = mr_image_of_texture(snapshot->arena, &part);
    if (decoded.pixels) {
        mr_release(snapshot->arena, snapshot->texels.pixels);
        snapshot->texels = decoded;
        *texels = &snapshot->texels;
    }
    mr_finish(context, snapshot->arena, NULL);
    mr_arena_forget_failure(snapshot->arena);
    return context->status;
}
