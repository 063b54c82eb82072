#include "convert/banner.h"

#include "anim/clips.h"
#include "model/builder.h"
#include "model/check.h"

/* The HOME menu's camera looks down -Z. */
#define EYE mr_vec3(0, 1, 44.786F)
#define NEAR_PLANE 26.5F
#define FAR_PLANE 1000.0F
#define HALF_HEIGHT 0.267949F /* at a distance of 1 */
#define HALF_WIDTH (HALF_HEIGHT * 5 / 3)
enum { MOMENTS = 60 };

void mr_make_flat_banner(marrow_context *context, marrow_model *model)
{
    mr_pbr *pbr = MR_NEW(model->arena, mr_pbr, 1);
    mr_bone *bone =
        mr_add_submodel(model, MR_BANNER_NAME) ? mr_add_bone(model, "banner", MR_NONE) : NULL;
    mr_material *material = bone ? mr_add_material(model, "banner") : NULL;
    if (!pbr || !material)
        return;
    bone->billboard = MR_BILLBOARD_Y_AXIAL;
    *pbr = mr_default_pbr();
    pbr->unlit = true;
    pbr->alpha_mode = MR_ALPHA_BLEND;
    pbr->maps[MR_BASE_MAP] = mr_pbr_texture_of(model->textures->name, 0);
    mr_mapper *mapper = &pbr->maps[MR_BASE_MAP].mapper;
    mapper->minify = MR_FILTER_LINEAR;
    mapper->wrap[0] = mapper->wrap[1] = MR_WRAP_EDGE;
    mr_apply_pbr(pbr, material);
    material->pbr = pbr;

    mr_shape_builder builder = {model, MR_WITH(MR_UV0)};
    for (int corner = 0; corner < 4; corner++) {
        float u = (float)(corner & 1), v = (float)(corner >> 1);
        mr_add_vertex(&builder,
                      &(mr_vertex){mr_vec3(26 * u - 13, 13 * v - 6.5F, 0), .uv = {{u, v}}});
    }
    mr_add_grid(&builder, 1, 1);
    int shape = mr_finish_shape(&builder, MR_SKIN_NONE, (const int[]){0}, 1);
    if (shape != MR_NONE && mr_add_mesh(model, shape, 0))
        mr_order_bones(context, model);
    if (model->textures->width != 2 * model->textures->height)
        mr_warn(context, mr_model_place(model), "stretched-banner",
                "the %dx%d picture is stretched to twice as wide as high; give one of 256x128",
                model->textures->width, model->textures->height);
}

/* Blender exports a clip for each object that moves. Those that share nothing play together. */
static void join_clips(marrow_context *context, marrow_model *model)
{
    int count = model->clip_count;
    if (!mr_join_clips(model))
        return;
    const mr_clip_part *parts = model->clips->parts;
    mr_note(context, mr_model_place(model), "joined-clips", "the %d clips %s, and become one",
            count,
            parts[MR_MATERIAL_PART].is_present || parts[MR_VISIBILITY_PART].is_present
                ? "change different things"
                : "move different bones");
}

void mr_ready_banner(marrow_context *context, marrow_model *model)
{
    mr_place place = mr_model_place(model);
    if (model->submodel_count != 1) {
        mr_error(context, place, "banner-models",
                 "a banner is one model or one picture, and the file has %d models; ask for one by "
                 "its name",
                 model->submodel_count);
        return;
    }
    model->submodels->name = MR_BANNER_NAME;
    if (model->clip_count > 1)
        join_clips(context, model);
    if (model->clip_count > 1)
        mr_warn(context, place, "dropped-clips",
                "a banner plays one clip, so only \"%s\" is kept; choose the clip to keep",
                model->clips->name);
    model->clip_count = MR_MIN(model->clip_count, 1);
    if (model->clip_count)
        model->clips->name = MR_BANNER_NAME;
    for (int part = 0; model->clip_count && part < MR_PART_COUNT; part++)
        model->clips->parts[part].loops = true;
    mr_add_default_light(context, model);
}

void mr_turn_banner(marrow_model *model, double degrees)
{
    mr_transform *whole = &model->submodels->transform;
    mat3s turn = mr_rotation_from_euler(0, fmod(degrees, 360) * MR_RADIANS_PER_DEGREE, 0);
    whole->rotate = mr_euler_from_rotation(glms_mat3_mul(
        turn, mr_rotation_from_euler(whole->rotate.x, whole->rotate.y, whole->rotate.z)));
    whole->translate = glms_mat3_mulv(turn, whole->translate);
}

/* At rest if it has no clip, and otherwise throughout its first. */
static void visit_motion(mr_arena *arena, const marrow_model *model, mr_point_visitor *visit,
                         void *user)
{
    const mr_viewer viewer = {EYE, {{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}, EYE.z};
    marrow_pose *pose = mr_pose_in(arena, model);
    mr_placed_bone *placed = MR_NEW(arena, mr_placed_bone, model->bone_count);
    bool moves = model->clip_count && !model->script;
    for (int moment = 0; pose && placed && moment <= (moves ? MOMENTS : 0); moment++) {
        if (moves)
            mr_pose_at(pose, 0, (double)model->clips->seconds * moment / MOMENTS);
        mr_place_bones(pose, &viewer, placed);
        mr_visit_drawn_points(arena, pose, placed, visit, user);
    }
}

static void widen_reach(void *user, vec3s point)
{
    float *reach = user;
    vec3s seen = glms_vec3_sub(point, EYE);
    float distance = MR_MAX(-seen.z, 1e-3F);
    *reach =
        fmaxf(*reach, fmaxf(fabsf(seen.x) / HALF_WIDTH, fabsf(seen.y) / HALF_HEIGHT) / distance);
    if (distance < NEAR_PLANE || distance > FAR_PLANE)
        *reach = fmaxf(*reach, fmaxf(NEAR_PLANE / distance, distance / FAR_PLANE));
}

float mr_banner_reach(mr_arena *arena, const marrow_model *model)
{
    float reach = 0;
    visit_motion(arena, model, widen_reach, &reach);
    return reach;
}

static void widen_box(void *box, vec3s point)
{
    mr_box_add(box, point);
}

void mr_frame_banner(marrow_context *context, marrow_model *model)
{
    const float filled = 0.9F;
    mr_box box = mr_empty_box();
    visit_motion(model->arena, model, widen_box, &box);
    vec3s centre = glms_vec3_center(box.min, box.max), half = glms_vec3_sub(box.max, centre);
    /* The HOME menu turns a banner about Y, so it must fit whichever way it faces. */
    float radius = hypotf(half.x, half.z);
    float across = MR_MAX(radius / HALF_WIDTH, half.y / HALF_HEIGHT) / filled;
    float factor = MR_MIN(EYE.z / (across + radius), filled * (EYE.z - NEAR_PLANE) / radius);
    if (mr_box_is_empty(&box) || !isfinite(factor) || factor <= 0)
        return;
    vec3s shift = glms_vec3_sub(mr_vec3(0, EYE.y, 0), glms_vec3_scale(centre, factor));
    mr_transform *whole = &model->submodels->transform;
    whole->scale = glms_vec3_scale(whole->scale, factor);
    whole->translate = glms_vec3_add(glms_vec3_scale(whole->translate, factor), shift);
    for (mr_light_set *set = model->light_sets; set < model->light_sets + model->light_set_count;
         set++)
        for (mr_light *light = set->fragment_lights;
             light < set->fragment_lights + set->fragment_light_count; light++)
            light->position = glms_vec3_add(glms_vec3_scale(light->position, factor), shift);
    mr_note(context, mr_model_place(model), "framed-banner",
            "the model is scaled by %.4g and moved by (%.4g, %.4g, %.4g)", factor, shift.x, shift.y,
            shift.z);
}

void mr_make_banner(mr_export *job, const marrow_conversion *conversion)
{
    marrow_model *model = job->model;
    if (model->submodel_count == 0 && model->texture_count == 1)
        mr_make_flat_banner(job->context, model);
    if (mr_export_is_sound(job))
        mr_ready_banner(job->context, model);
    if (mr_export_is_sound(job) && conversion->turn != 0)
        mr_turn_banner(model, conversion->turn);
    if (mr_export_is_sound(job) && conversion->frames)
        mr_frame_banner(job->context, model);
    if (mr_export_is_sound(job) && mr_banner_reach(job->arena, model) > 1)
        mr_warn(job->context, mr_model_place(model), "outside-view",
                "the model leaves the HOME menu's view; framing the banner scales and centres it");
}

void mr_fit_banner_size(mr_export *job, const mr_codec *codec, mr_fit_settings fit)
{
    enum { MOST_PADDING = 0x100 };
    mr_file_sizes used = codec->measure(job);
    size_t rest = used.whole - used.textures + MOST_PADDING;
    fit.texture_room = rest < MR_BANNER_BYTES ? MR_BANNER_BYTES - rest : 1;
    if (mr_export_is_sound(job) && used.whole - used.textures <= MR_BANNER_BYTES) {
        mr_fit_textures(job->context, job->model, &fit);
        used = codec->measure(job);
    }
    bool fits = used.whole <= MR_BANNER_BYTES;
    if (mr_export_is_sound(job))
        (fits ? mr_note
              : mr_error)(job->context, mr_model_place(job->model), "banner-size",
                          "the banner takes %zu of %d bytes: %zu for geometry, %zu for textures, "
                          "%zu for animation and %zu for the rest%s",
                          used.whole, MR_BANNER_BYTES, used.geometry, used.textures, used.clips,
                          used.whole - used.geometry - used.textures - used.clips,
                          fits ? "" : "; quantize it, or use fewer triangles, parts or keys");
}
