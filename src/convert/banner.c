#include "convert/banner.h"

#include "anim/loops.h"
#include "convert/banner_view.h"
#include "model/builder.h"
#include "model/check.h"

/* Gives a model that is only a picture the standard quad to show it on. */
static void make_flat_banner(marrow_context *context, marrow_model *model)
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

void mr_time_banner_clips(marrow_model *model, marrow_motion motion)
{
    mr_time_loops(model->arena, model->clips, model->clip_count,
                  motion == MARROW_KEEP_ALL_CLIPS &&
                      mr_can_play_together(model->arena, model->clips, model->clip_count));
}

/* Blender exports a clip for each object that moves. Those that share nothing play together. */
static void make_one_loop(marrow_context *context, marrow_model *model)
{
    mr_place place = mr_model_place(model);
    int count = model->clip_count;
    if (count > 1 && mr_can_play_together(model->arena, model->clips, count)) {
        mr_joint_loop loop = mr_join_loops(model->arena, model->clips, count);
        mr_note(context, place, "joined-clips",
                "%d clips play together in a loop of %.3g s: they change different things, and the "
                "shorter repeat",
                count, loop.seconds);
        if (loop.stretch > 0)
            mr_warn(context, place, "stretched-clips",
                    "the clips' paces change by up to %.2g%%, so that all end together; give them "
                    "lengths that divide the longest",
                    100 * loop.stretch);
    } else if (count > 1) {
        mr_warn(context, place, "dropped-clips",
                "a banner plays one clip, so only \"%s\" is kept; choose the clip to keep",
                model->clips->name);
    }
    model->clip_count = 1;
    model->clips->name = MR_BANNER_NAME;
    model->clips->plays_once = false;
    for (int part = 0; part < MR_PART_COUNT; part++)
        model->clips->parts[part].loops = true;
}

static void ready_banner(marrow_context *context, marrow_model *model)
{
    if (model->submodel_count != 1) {
        mr_error(context, mr_model_place(model), "banner-models",
                 "a banner is one model or one picture, and the file has %d models; ask for one by "
                 "its name",
                 model->submodel_count);
        return;
    }
    model->submodels->name = MR_BANNER_NAME;
    if (model->clip_count)
        make_one_loop(context, model);
    mr_add_default_light(context, model);
}

void mr_make_banner(mr_export *job, const marrow_conversion *conversion, bool lights_turn)
{
    marrow_model *model = job->model;
    if (model->submodel_count == 0 && model->texture_count == 1)
        make_flat_banner(job->context, model);
    if (mr_export_is_sound(job))
        ready_banner(job->context, model);
    if (mr_export_is_sound(job) && conversion->turn != 0)
        mr_turn_banner(model, conversion->turn, lights_turn);
    if (mr_export_is_sound(job) && conversion->frames)
        mr_frame_banner(job->context, model);
    if (mr_export_is_sound(job) && mr_banner_reach(job->arena, model) > 1)
        mr_warn(job->context, mr_model_place(model), "outside-view",
                "the model leaves the HOME menu's view; framing the banner scales and centres it");
}

/* A mesh without one is said to crash the HOME menu. */
static void name_mesh_nodes(marrow_model *model)
{
    for (mr_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        const mr_shape *shape = &model->shapes[mesh->shape];
        const char *bone = shape->set_count && shape->sets->bone_count
                               ? model->bones[shape->sets->bones[0]].name
                               : "";
        const char **name =
            mesh->node == MR_NONE ? &mesh->node_name : &model->mesh_nodes[mesh->node].name;
        if (!**name)
            *name = *bone ? bone : MR_BANNER_NAME;
    }
}

const char *mr_report_of_smooth_skin(const marrow_model *model)
{
    for (const mr_shape *shape = model->shapes; shape < model->shapes + model->shape_count; shape++)
        for (int at = 0; at < shape->set_count; at++)
            if (shape->sets[at].skinning == MR_SKIN_SMOOTH)
                return "has a smooth skin, which authors report freezes the HOME menu on a "
                       "console, though that is only a report and emulators play it; try binding "
                       "it rigidly, which is said to help";
    return NULL;
}

static size_t in_kib(size_t bytes)
{
    return (bytes + 1023) / 1024;
}

void mr_finish_banner(mr_export *job, const mr_codec *codec, mr_fit_settings fit)
{
    enum { MOST_PADDING = 0x100 };
    name_mesh_nodes(job->model);
    const char *report = mr_report_of_smooth_skin(job->model);
    if (report)
        mr_warn(job->context, mr_model_place(job->model), "smooth-skin", "the model %s", report);
    mr_file_sizes used = codec->measure(job);
    size_t rest = used.whole - used.textures + MOST_PADDING;
    fit.texture_room = rest < MR_BANNER_BYTES ? MR_BANNER_BYTES - rest : 1;
    if (mr_export_is_sound(job) && used.whole - used.textures <= MR_BANNER_BYTES) {
        mr_fit_textures(job->context, job->model, &fit);
        used = codec->measure(job);
    }
    bool fits = used.whole <= MR_BANNER_BYTES;
    if (mr_export_is_sound(job))
        (fits ? mr_note : mr_error)(
            job->context, mr_model_place(job->model), "banner-size",
            "the banner takes %zu of %zu KiB: %zu for geometry, %zu for textures, %zu for "
            "animation and %zu for the rest%s",
            in_kib(used.whole), in_kib(MR_BANNER_BYTES), in_kib(used.geometry),
            in_kib(used.textures), in_kib(used.clips),
            in_kib(used.whole - used.geometry - used.textures - used.clips),
            fits ? "" : "; quantize it, or use fewer triangles, parts or keys");
}
