#include "scene/library.h"

#include "anim/clips.h"
#include "anim/standard_skeleton.h"
#include "image/picture.h"
#include "mesh/rebuild.h"
#include "mesh/surface.h"
#include "pose/skin.h"

enum { RAMP_SIDE = 256, RAMP_ROWS = 8 };

const mr_file *mr_known_file(const mr_library *library, const char *name)
{
    int found = mr_map_get_name(&library->by_name, name);
    return found == MR_NONE ? NULL : library->files[found];
}

typedef struct {
    const marrow_pose *rest;
    const mr_placed_bone *placed;
} mirror_check;

static void turn_over_if_mirrored(void *user, const mr_shape *shape, const mr_set *set,
                                  mr_part *part)
{
    const mirror_check *state = user;
    if (mr_set_is_mirrored(state->rest, state->placed, shape, set))
        mr_turn_part_over(part);
}

/* A scene keeps the front of a mirrored face, so those that the console turns over are turned here.
 */
static int turn_mirrored_over(void *user, int index, mr_shape **replacements)
{
    (void)index;
    const mirror_check *state = user;
    mr_shape *shape = *replacements;
    mr_arena *arena = state->rest->arena;
    bool any = false;
    for (int at = 0; at < shape->set_count; at++)
        any |= mr_set_is_mirrored(state->rest, state->placed, shape, &shape->sets[at]);
    if (any)
        mr_edit_parts(arena, shape->vertices, shape, turn_over_if_mirrored, user);
    return 1;
}

static void prepare_model(marrow_context *context, mr_file *file)
{
    marrow_model *model = file->model;
    mr_ready_clips_for_exchange(context, model, 0);
    mr_standardize_skeleton(context, model);
    bool sound = mr_arena_state(model->arena) == MR_MEMORY_FINE;
    file->pose = sound ? mr_pose_in(model->arena, model) : NULL;
    mr_placed_bone *placed = MR_NEW(model->arena, mr_placed_bone, model->bone_count);
    if (!file->pose || !placed || model->conventions.mirrors_keep_front)
        return;
    mr_place_bones(file->pose, NULL, placed);
    mr_rebuild_shapes(model, turn_mirrored_over, &(mirror_check){file->pose, placed});
}

static void prepare_picture(mr_file *file)
{
    marrow_image image = mr_image_of_texture(file->model->arena, file->model->textures);
    for (size_t at = 0; image.pixels && at < mr_pixel_count(&image); at++)
        file->is_translucent |= mr_channel(image.pixels[at], 3) < 255;
    mr_release(file->model->arena, image.pixels);
}

static void know_as(mr_library *library, const char *name, const mr_file *file)
{
    const char *key = mr_copy_string(library->arena, name);
    if (key)
        mr_map_put_name(library->arena, &library->by_name, key, file->number - 1);
}

static const mr_file *read_file(marrow_context *context, mr_library *library, const char *path)
{
    marrow_model *model = library->load(context, path, NULL);
    if (!model || !mr_free_arena_with(library->arena, model->arena))
        return NULL;
    mr_file *file = mr_copy(library->arena, &(mr_file){library->count + 1, model}, 1, sizeof *file);
    if (file && model->submodel_count)
        prepare_model(context, file);
    else if (file && model->texture_count)
        prepare_picture(file);
    if (mr_finish(context, model->arena, path) != MARROW_OK || !file ||
        !MR_APPEND(library->arena, library->files, library->count))
        return NULL;
    know_as(library, path, file);
    return library->files[library->count - 1] = file;
}

const mr_file *mr_read_into_library(marrow_context *context, mr_library *library, const char *name,
                                    const char *path)
{
    const mr_file *file = mr_known_file(library, path);
    file = file ? file : read_file(context, library, path);
    if (file)
        know_as(library, name, file);
    return context->status == MARROW_OK && mr_finish(context, library->arena, path) == MARROW_OK
               ? file
               : NULL;
}

const mr_texture *mr_ramp(mr_library *library, bool radial)
{
    mr_texture *texture = &library->ramps[radial];
    if (texture->pixels)
        return texture;
    marrow_image image = {RAMP_SIDE, radial ? RAMP_SIDE : RAMP_ROWS};
    image.pixels = MR_NEW(library->arena, uint32_t, mr_pixel_count(&image));
    for (int at = 0; image.pixels && at < image.width * image.height; at++) {
        int column = at % RAMP_SIDE, row = at / RAMP_SIDE;
        double last = RAMP_SIDE - 1;
        double share = radial ? hypot(2 * column - last, 2 * row - last) / last : column / last;
        image.pixels[at] = mr_unit_to_byte((float)share) * 0x010101U | 0xFF000000U;
    }
    texture->name = radial ? "radial_ramp" : "ramp";
    return image.pixels && mr_texture_from_image(library->arena, &image, texture) ? texture : NULL;
}
