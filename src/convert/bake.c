/* Puts an unlit material in the place of each, which shows what the console's shading gives it. */
#include "convert/bake_look.h"
#include "convert/bake_losses.h"
#include "convert/fit.h"
#include "formats/format.h"
#include "image/picture.h"
#include "mesh/atlas.h"
#include "mesh/rebuild.h"
#include "pose/file_camera.h"
#include "render/program.h"

/* The materials share so many texels, within these sides. */
enum { ALL_TEXELS = 1 << 26, LONGEST_SIDE = 2048, SHORTEST_SIDE = 128 };
/* Past so many changes of colour in all the clips, the rest are not followed. */
enum { MOST_TINTS = 200000 };

typedef struct {
    const mr_export *job;
    marrow_model *model;
    unsigned traits; /* of the format */
    mr_spot_shader *shader;
    int side;
    int *first_meshes, *next_meshes; /* a list for each material */
    mr_texture *textures;            /* that it has made */
    int texture_count;
    mr_map pictures; /* see mr_number_picture */
    mr_namer names;
    const mr_material_motion *motions; /* for each material; NULL if the clips are left out */
    int tints_left;
    mr_bake_losses losses;
} baker;

static bool is_within_limit(const mr_export *job)
{
    const marrow_model *model = job->model;
    size_t triangles = 0;
    for (int at = 0; at < model->mesh_count && triangles <= MR_MOST_CHARTS; at++) {
        const mr_shape *shape = &model->shapes[model->meshes[at].shape];
        for (int set = 0; set < shape->set_count; set++)
            triangles += mr_count_triangles(&shape->sets[set]);
    }
    if (triangles > MR_MOST_CHARTS)
        mr_error(job->context, mr_model_place(model), "too-much-to-bake",
                 "the model draws more than %d triangles, which is the most that can be baked; "
                 "simplify it, or do not bake",
                 MR_MOST_CHARTS);
    return triangles <= MR_MOST_CHARTS;
}

/* Two meshes of one shape are lit differently, so each gets a shape of its own. */
static bool separate_shapes(marrow_model *model)
{
    mr_shape *shapes = MR_NEW(model->arena, mr_shape, model->mesh_count);
    if (!shapes)
        return false;
    for (int at = 0; at < model->mesh_count; at++) {
        shapes[at] = model->shapes[model->meshes[at].shape];
        model->meshes[at].shape = at;
    }
    for (int at = 0; at < model->submodel_count; at++)
        model->submodels[at].shapes = model->submodels[at].meshes;
    model->shapes = shapes;
    model->shape_count = model->mesh_count;
    return true;
}

static bool list_meshes(baker *state, mr_arena *scratch)
{
    const marrow_model *model = state->model;
    state->first_meshes = MR_NEW(scratch, int, model->material_count);
    state->next_meshes = MR_NEW(scratch, int, model->mesh_count);
    if (!state->first_meshes || !state->next_meshes)
        return false;
    mr_list_meshes_by_material(model, model->material_count, state->first_meshes,
                               state->next_meshes);
    return true;
}

/* The list is made whole first, since the shader knows vertices by their addresses. */
static bool gather_surfaces(const baker *state, int material, mr_look *look)
{
    for (int at = state->first_meshes[material]; at != MR_NONE; at = state->next_meshes[at]) {
        mr_shape *shape = &state->model->shapes[at];
        for (int set = 0; set < shape->set_count; set++) {
            const mr_part part = mr_take_part(look->scratch, shape->vertices, &shape->sets[set]);
            if (part.index_count && MR_APPEND(look->scratch, look->surfaces, look->surface_count))
                look->surfaces[look->surface_count - 1] = (mr_bake_surface){shape, part};
        }
    }
    for (int at = 0; at < look->surface_count && mr_export_is_sound(state->job); at++) {
        mr_bake_surface *surface = &look->surfaces[at];
        if (!mr_load_surface(look->shader, surface->shape, &surface->part, look->material))
            return false;
        surface->facts = mr_facts_of_surface(look->shader);
        for (int map = 0; map < surface->facts.map_count; map++)
            surface->maps[map] = mr_map_of_unit(look->material, surface->facts.units[map]);
    }
    return look->surface_count && mr_export_is_sound(state->job);
}

static void rejoin_shapes(const baker *state, const mr_look *look)
{
    mr_part *parts = MR_NEW(look->scratch, mr_part, look->surface_count);
    for (int at = 0, count = 0; parts && at < look->surface_count; at++) {
        mr_shape *shape = look->surfaces[at].shape;
        parts[count++] = look->surfaces[at].part;
        if (at + 1 == look->surface_count || look->surfaces[at + 1].shape != shape) {
            mr_join_parts(state->model->arena, parts, count, false, shape);
            count = 0;
        }
    }
}

/* Viewers sort what is blended, and often wrongly, so what hides all behind it is called opaque. */
static mr_alpha_mode settle_alpha(const mr_shading_facts *facts, const marrow_image *image)
{
    const float least = facts->alpha_mode == MR_ALPHA_MASK ? facts->cutoff * 255 : 255;
    for (size_t at = 0; facts->alpha_mode != MR_ALPHA_OPAQUE && at < mr_pixel_count(image); at++)
        if ((float)mr_channel(image->pixels[at], 3) < least)
            return facts->alpha_mode;
    for (size_t at = 0; at < mr_pixel_count(image); at++)
        image->pixels[at] |= mr_rgba(0, 0, 0, 255);
    return MR_ALPHA_OPAQUE;
}

static mr_pbr_texture keep_picture(baker *state, const mr_look *look)
{
    mr_arena *arena = state->model->arena;
    const int index =
        mr_number_picture(arena, &state->pictures, &look->image, state->texture_count);
    if (index == state->texture_count) {
        marrow_image image = look->image;
        image.pixels = mr_copy(arena, image.pixels, mr_pixel_count(&image), sizeof *image.pixels);
        mr_texture texture = {mr_format(arena, "%s_baked", look->material->name)};
        if (!image.pixels || !texture.name || !mr_texture_from_image(arena, &image, &texture) ||
            !MR_APPEND(arena, state->textures, state->texture_count))
            return (mr_pbr_texture){0};
        texture.name = mr_unique_name(&state->names, texture.name);
        state->textures[index] = texture;
    }
    mr_pbr_texture map = mr_pbr_texture_of(state->textures[index].name, index);
    map.coordinator = look->map.coordinator;
    map.mapper.minify = look->map.mapper.minify;
    map.mapper.magnify = look->map.mapper.magnify;
    memcpy(map.mapper.wrap, look->map.mapper.wrap, sizeof map.mapper.wrap);
    return map;
}

static void take_look(baker *state, const mr_look *look, bool fades, mr_pbr *pbr)
{
    pbr->vertex_colors = look->method == MR_BAKED_IN_PAINT;
    const bool may_show_through = fades || look->has_clear_paint || !look->material->depth.writes;
    pbr->alpha_mode = may_show_through ? look->surfaces->facts.alpha_mode
                                       : settle_alpha(&look->surfaces->facts, &look->image);
    if (pbr->alpha_mode == MR_ALPHA_MASK)
        pbr->cutoff = look->surfaces->facts.cutoff;
    if (mr_is_one_color(&look->image))
        pbr->base = mr_unpack_color(look->image.pixels[0]);
    else
        pbr->maps[MR_BASE_MAP] = keep_picture(state, look);
    if (look->method != MR_BAKED_IN_TEXTURE)
        rejoin_shapes(state, look);
}

/* It keeps what does not concern its shading. */
static void make_unlit(mr_material *material, const mr_pbr *pbr)
{
    mr_material unlit = mr_default_material(material->name);
    mr_apply_pbr(pbr, &unlit);
    unlit.pbr = pbr;
    unlit.culling = material->culling;
    unlit.layer = material->layer;
    unlit.line_width = material->line_width;
    unlit.extras = material->extras;
    *material = unlit;
}

/* Only glTF promises that vertex colours multiply a texture. */
static bool draw_look(const baker *state, mr_look *look)
{
    if (mr_is_only_texture(look))
        return mr_bake_texture(look, look->material);
    if (!mr_plan_atlas(look))
        return false;
    const bool suits_atlas = look->detail == 1 && !look->moving_units;
    return (!suits_atlas && state->traits & MR_HOLDS_TINTS && mr_bake_paint(look)) ||
           (mr_export_is_sound(state->job) && mr_bake_atlas(look));
}

static void bake_surfaces(baker *state, int index, mr_look *look, mr_pbr *pbr)
{
    mr_bake_motion motion = {{state->model, index, look->material}, &state->tints_left};
    if (state->motions && state->motions[index].count) {
        motion.follower.motion = state->motions[index];
        mr_study_motion(&motion, look);
    }
    if (!mr_export_is_sound(state->job) || !draw_look(state, look))
        return;
    mr_warn_of_stand_ins(state->job->context, state->model, look->material);
    take_look(state, look, motion.fades, pbr);
    mr_animate_baked(&motion, look, pbr);
    mr_count_bake_losses(&state->losses, look, &motion, pbr->alpha_mode);
}

static void bake_material(baker *state, int index)
{
    mr_material *material = &state->model->materials[index];
    mr_pbr *pbr = MR_NEW(state->model->arena, mr_pbr, 1);
    mr_look look = {mr_scratch_of(state->model->arena),
                    state->shader,
                    state->model->textures,
                    material,
                    .side = state->side,
                    .map = mr_pbr_texture_of(NULL, MR_NONE),
                    .detail = 1};
    if (pbr && look.scratch) {
        *pbr = mr_default_pbr();
        pbr->unlit = true;
        pbr->reflectance = MR_BAKED;
        pbr->two_sided = material->culling == MR_CULL_NONE;
        mr_begin_surfaces(state->shader, look.scratch);
        if (gather_surfaces(state, index, &look))
            bake_surfaces(state, index, &look, pbr);
        make_unlit(material, pbr);
    }
    mr_arena_free(look.scratch);
}

/* The picture is that of `--view front`, whatever size and lens the model asks for. */
static mr_spot_shader *shader_for(const mr_export *job, mr_arena *scratch, const marrow_pose *pose)
{
    marrow_view front = mr_default_view();
    front.azimuth = front.elevation = 0;
    marrow_pose posed = *pose;
    posed.model = job->model;
    return mr_spot_shader_new(job->context, scratch, &posed, &front);
}

void mr_bake_looks(const mr_export *job, const marrow_pose *pose, const mr_fit_settings *settings,
                   unsigned traits, bool keeps_clips)
{
    marrow_model *model = job->model;
    baker state = {job,
                   model,
                   traits,
                   .side = LONGEST_SIDE,
                   .names = {model->arena, true},
                   .tints_left = MOST_TINTS};
    if (!is_within_limit(job))
        return;
    while (state.side > SHORTEST_SIDE &&
           model->material_count > ALL_TEXELS / state.side / state.side)
        state.side /= 2;
    mr_drop_variants(job->context, model);
    mr_begin_bake_losses(job, &state.losses);
    const mr_material_motion *motions = mr_take_material_motions(model);
    state.motions = keeps_clips ? motions : NULL;
    /* A modelling program's lamps and materials first become the console's. */
    if (model->conventions.shades_physically && mr_export_is_sound(job))
        mr_light_by_lamps(job, pose);
    if (model->conventions.shades_physically && mr_export_is_sound(job))
        mr_give_finishes(job, settings);
    mr_arena *scratch = mr_export_is_sound(job) ? mr_scratch_of(model->arena) : NULL;
    if (scratch && separate_shapes(model) && list_meshes(&state, scratch))
        state.shader = shader_for(job, scratch, pose);
    for (int at = 0; state.shader && at < model->material_count && mr_export_is_sound(job); at++)
        bake_material(&state, at);
    mr_arena_free(scratch);
    model->light_set_count = 0; /* they are painted on */
    model->textures = state.textures;
    model->texture_count = state.texture_count;
    if (mr_export_is_sound(job))
        mr_report_bake_losses(job->context, model, &state.losses);
}
