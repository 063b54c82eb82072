/* Multiplies a model's lengths, and leaves its bones' scales alone. */
#include "anim/clips.h"
#include "model/pbr.h"
#include "model/staging.h"
#include "pose/player.h"

typedef struct {
    mr_arena *arena;
    float factor;
    mr_map done; /* from what shapes share to its place in `copies` */
    const void **copies;
    int count;
    bool finite;
} resizer;

static const float *scaled(resizer *state, const float *numbers, size_t count)
{
    float *copy = numbers ? mr_copy(state->arena, numbers, count, sizeof *copy) : NULL;
    for (size_t at = 0; copy && at < count; at++) {
        copy[at] *= state->factor;
        state->finite &= isfinite(copy[at]) != 0;
    }
    return copy ? copy : numbers;
}

static vec3s scaled_vector(resizer *state, vec3s v)
{
    v = glms_vec3_scale(v, state->factor);
    state->finite &= mr_is_finite(v);
    return v;
}

static const mr_vertices *resized_vertices(resizer *state, const mr_vertices *original)
{
    int found = mr_map_get(&state->done, &original, sizeof original);
    if (found != MR_NONE && state->copies)
        return state->copies[found];
    mr_vertices *vertices = mr_copy(state->arena, original, 1, sizeof *original);
    mr_morph_target *targets =
        mr_copy(state->arena, original->targets, (size_t)original->target_count, sizeof *targets);
    const void *key = mr_copy(state->arena, &original, 1, sizeof original);
    if (!vertices || !targets || !key || !MR_APPEND(state->arena, state->copies, state->count))
        return original;
    state->copies[state->count - 1] = vertices;
    mr_map_put(state->arena, &state->done, key, sizeof original, state->count - 1);

    mr_attribute *position = &vertices->attributes[MR_POSITION];
    if (position->storage == MR_STORE_FLOAT)
        position->numbers = scaled(state, position->numbers,
                                   (size_t)position->components *
                                       (size_t)(position->constant ? 1 : vertices->count));
    else
        position->scale = scaled_vector(state, glms_vec3_broadcast(position->scale)).x;
    vertices->position_offset = scaled_vector(state, vertices->position_offset);
    vertices->targets = targets;
    for (int at = 0; at < vertices->target_count; at++)
        targets[at].offsets[MR_POSITION] =
            scaled(state, targets[at].offsets[MR_POSITION], 3 * (size_t)vertices->count);
    return vertices;
}

static void resize_shape(resizer *state, mr_shape *shape)
{
    shape->vertices = resized_vertices(state, shape->vertices);
    shape->stored_box.center = scaled_vector(state, shape->stored_box.center);
    shape->stored_box.size = scaled_vector(state, shape->stored_box.size);
    shape->sets = mr_copy(state->arena, shape->sets, (size_t)shape->set_count, sizeof *shape->sets);
    for (int at = 0; shape->sets && at < shape->set_count; at++) {
        mr_set *set = &shape->sets[at];
        mat4s *binds = set->inverse_binds ? mr_copy(state->arena, set->inverse_binds,
                                                    (size_t)set->bone_count, sizeof *binds)
                                          : NULL;
        for (int entry = 0; binds && entry < set->bone_count; entry++)
            binds[entry].col[3] = glms_vec4(scaled_vector(state, mr_column(&binds[entry], 3)), 1);
        set->inverse_binds = binds ? binds : set->inverse_binds;
    }
}

static void resize_volume(resizer *state, mr_material *material)
{
    if (!material->pbr ||
        (material->pbr->thickness == 0 && material->pbr->attenuation_distance == 0))
        return;
    mr_pbr *pbr = mr_copy(state->arena, material->pbr, 1, sizeof *pbr);
    if (!pbr)
        return;
    vec3s lengths = scaled_vector(state, mr_vec3(pbr->thickness, pbr->attenuation_distance, 0));
    pbr->thickness = lengths.x;
    pbr->attenuation_distance = lengths.y;
    material->pbr = pbr;
}

static void resize_light(resizer *state, mr_light *light)
{
    light->position = scaled_vector(state, light->position);
    light->distance_start *= state->factor;
    light->distance_end *= state->factor;
    light->falloff[1] /= state->factor;
    light->falloff[2] = light->falloff[2] / state->factor / state->factor;
}

static void resize_lights(resizer *state, mr_light_set *set)
{
    for (int at = 0; at < MR_MAX_LIGHTS; at++) {
        resize_light(state, &set->fragment_lights[at]);
        resize_light(state, &set->vertex_lights[at]);
    }
}

static void resize_file_light(resizer *state, mr_file_light *own)
{
    own->transform.translate = scaled_vector(state, own->transform.translate);
    resize_light(state, &own->light);
}

static void resize_fog(resizer *state, mr_fog *fog)
{
    fog->transform.translate = scaled_vector(state, fog->transform.translate);
    vec3s depths = scaled_vector(state, mr_vec3(fog->near, fog->far, 0));
    fog->near = depths.x;
    fog->far = depths.y;
    if (fog->kind != MR_FOG_LINEAR && !fog->has_relative_density)
        fog->density /= state->factor;
    state->finite &= isfinite(fog->density);
}

/* It lights the model as brightly as before. */
static void resize_lamp(resizer *state, mr_lamp *lamp)
{
    lamp->range *= state->factor;
    lamp->intensity *= powf(state->factor, mr_decay_of(lamp));
    state->finite &= isfinite(lamp->range) && isfinite(lamp->intensity);
}

static void resize_camera(resizer *state, mr_file_camera *camera)
{
    camera->transform.translate = scaled_vector(state, camera->transform.translate);
    if (camera->aiming != MR_CAMERA_ROTATE)
        camera->aim = scaled_vector(state, camera->aim);
    vec3s depths = scaled_vector(state, mr_vec3(camera->near, camera->far, 0));
    camera->near = depths.x;
    camera->far = depths.y;
    if (camera->lens == MR_LENS_PERSPECTIVE)
        return;
    vec3s window =
        scaled_vector(state, mr_vec3(camera->center[0], camera->center[1], camera->height));
    memcpy(camera->center, window.raw, sizeof camera->center);
    camera->height = window.z;
}

static void resize_items(resizer *state, marrow_model *model)
{
    for (int at = 0; at < model->submodel_count; at++)
        model->submodels[at].transform.translate =
            scaled_vector(state, model->submodels[at].transform.translate);
    for (int at = 0; at < model->bone_count; at++)
        model->bones[at].rest.translate = scaled_vector(state, model->bones[at].rest.translate);
    for (int at = 0; at < model->shape_count; at++)
        resize_shape(state, &model->shapes[at]);
    for (int at = 0; at < model->material_count; at++)
        resize_volume(state, &model->materials[at]);
    for (int at = 0; at < model->clip_count; at++)
        state->finite &= mr_resize_clip(state->arena, model, &model->clips[at], state->factor);
    for (int at = 0; at < model->light_set_count; at++)
        resize_lights(state, &model->light_sets[at]);
    for (int at = 0; at < model->light_count; at++)
        resize_file_light(state, &model->lights[at]);
    for (int at = 0; at < model->fog_count; at++)
        resize_fog(state, &model->fogs[at]);
    for (int at = 0; at < model->lamp_count; at++)
        resize_lamp(state, &model->lamps[at]);
    for (int at = 0; at < model->camera_count; at++)
        resize_camera(state, &model->cameras[at]);
}

#define EACH_ARRAY(DO)                                                                             \
    DO(submodels, submodel_count);                                                                 \
    DO(bones, bone_count);                                                                         \
    DO(shapes, shape_count);                                                                       \
    DO(materials, material_count);                                                                 \
    DO(clips, clip_count);                                                                         \
    DO(light_sets, light_set_count);                                                               \
    DO(lights, light_count);                                                                       \
    DO(fogs, fog_count);                                                                           \
    DO(lamps, lamp_count);                                                                         \
    DO(cameras, camera_count)

/* The model, with copies of the items that have lengths. */
static marrow_model copy_items(mr_arena *arena, const marrow_model *model)
{
    marrow_model copy = *model;
#define COPY(array, count)                                                                         \
    copy.array = mr_copy(arena, model->array, (size_t)model->count, sizeof *model->array)
    EACH_ARRAY(COPY);
    return copy;
}

static void put_back(mr_arena *arena, void *items, void *copy, size_t size)
{
    if (size)
        memcpy(items, copy, size);
    mr_release(arena, copy);
}

static void put_items_back(mr_arena *arena, marrow_model *model, const marrow_model *copy)
{
#define PUT_BACK(array, count)                                                                     \
    put_back(arena, model->array, copy->array, (size_t)model->count * sizeof *model->array)
    EACH_ARRAY(PUT_BACK);
}

/* It works on copies, so that a failure leaves the model as it was. */
marrow_status marrow_model_resize(marrow_context *context, marrow_model *model, double factor)
{
    mr_begin(context);
    resizer state = {mr_draft_of(model->arena),
                     factor > 1e-30 && factor < 1e30 ? (float)factor : 1};
    if (!state.arena)
        return mr_finish(context, NULL, model->path);
    state.finite = state.factor != 1 || fabs(factor - 1) < 1e-6;
    marrow_model resized = copy_items(state.arena, model);
    if (mr_arena_state(state.arena) == MR_MEMORY_FINE)
        resize_items(&state, &resized);
    if (!state.finite)
        mr_fail(context, MARROW_BAD_ARGUMENT, mr_model_place(model), "bad-value",
                "a scale of %g is out of range for this model; give a factor above 0 that keeps "
                "its lengths finite",
                factor);
    if (mr_finish(context, state.arena, model->path) != MARROW_OK) {
        mr_arena_free(state.arena);
        return context->status;
    }
    put_items_back(state.arena, model, &resized);
    mr_keep_draft(model->arena, state.arena);
    model->origin.is_outgrown = true;
    if (model->script)
        model->script->scale *= state.factor;
    return MARROW_OK;
}
