#include "render/spot_shader.h"

#include "image/picture.h"
#include "render/draws.h"
#include "render/probe.h"
#include "render/renderer.h"

struct mr_spot_shader {
    mr_arena *arena;
    const mr_kernels *kernels;
    void *scratch;
    marrow_model model; /* its last texture is a spare */
    marrow_pose pose;
    mr_placed_bone *placed;
    mr_eye eye;
    float pixels_a_unit;
    mr_frame frame;
    mr_cache cache;
    mr_draw_list list;

    /* Of the surface. */
    mr_shape shape;
    mr_set set;
    mr_material material;
    const mr_program *program;
    float *records;
    mr_triangle *triangles;
};

/* A clip may yet show what is hidden now, or has shrunk to nothing and so faces no way. */
static bool show_everything(mr_spot_shader *shader)
{
    marrow_model *model = &shader->model;
    marrow_pose *pose = &shader->pose;
    model->submodels = mr_copy(shader->arena, model->submodels, (size_t)model->submodel_count,
                               sizeof *model->submodels);
    pose->model = model;
    pose->locals =
        mr_copy(shader->arena, pose->locals, (size_t)model->bone_count, sizeof *pose->locals);
    pose->hidden_bones = pose->invisible_bones = pose->hidden_meshes =
        MR_NEW(shader->arena, bool, (size_t)model->bone_count + 1);
    if (mr_arena_state(shader->arena) != MR_MEMORY_FINE)
        return false;
    for (int at = 0; at < model->submodel_count; at++)
        model->submodels[at].visible = model->submodels[at].branch_visible = true;
    for (int bone = 0; bone < model->bone_count; bone++)
        if (glms_vec3_max(glms_vec3_abs(pose->locals[bone].scale)) == 0)
            pose->locals[bone].scale = glms_vec3_one();
    return true;
}

static void add_spare_texture(mr_arena *arena, marrow_model *model)
{
    const mr_texture *given = model->textures;
    model->textures = MR_NEW(arena, mr_texture, ++model->texture_count);
    for (int at = 0; model->textures && at < model->texture_count - 1; at++)
        model->textures[at] = given[at];
}

mr_spot_shader *mr_spot_shader_new(marrow_context *context, mr_arena *arena,
                                   const marrow_pose *pose, const marrow_view *view)
{
    mr_spot_shader *shader = MR_NEW(arena, mr_spot_shader, 1);
    if (!shader)
        return NULL;
    shader->arena = arena;
    shader->kernels = mr_kernels_for(mr_simd_chosen(context));
    shader->scratch = mr_alloc_aligned(arena, shader->kernels->scratch_size, 1, &(void *){NULL});
    shader->model = *pose->model;
    shader->model.conventions.shades_physically = false;
    add_spare_texture(arena, &shader->model);
    shader->pose = *pose;
    shader->placed = MR_NEW(arena, mr_placed_bone, pose->model->bone_count);
    shader->list = (mr_draw_list){arena, &shader->cache};
    mr_viewer viewer;
    if (!show_everything(shader) || !mr_find_viewer(arena, view, pose, shader->placed, &viewer))
        return NULL;
    memset(shader->scratch, 0, shader->kernels->scratch_size);
    mr_place_bones(&shader->pose, &viewer, shader->placed);
    shader->eye = mr_eye_of(view, &viewer, 0);
    const mr_projection lens = mr_fit_projection(&shader->eye, viewer.focus, viewer.focus);
    shader->frame = (mr_frame){MR_PICTURE_PASS, lens, view->width, view->height, .samples = 1};
    shader->pixels_a_unit = lens.scale[0] / MR_SUBPIXELS / (lens.perspective ? viewer.focus : 1);
    return shader;
}

void mr_begin_surfaces(mr_spot_shader *shader, mr_arena *scratch)
{
    shader->cache = (mr_cache){scratch};
}

static bool record_triangles(mr_spot_shader *shader, const mr_draw *draw)
{
    const mr_cluster *first = draw->geometry->clusters,
                     *end = first + draw->geometry->cluster_count;
    const size_t fields = (size_t)draw->program->field_count;
    size_t vertices = 0, triangles = 0;
    for (const mr_cluster *cluster = first; cluster < end; cluster++) {
        vertices += (size_t)cluster->block_count * MR_BLOCK;
        triangles += (size_t)cluster->triangle_count;
    }
    if (!MR_RESERVE(shader->arena, shader->records, vertices * fields) ||
        !MR_RESERVE(shader->arena, shader->triangles, triangles))
        return false;
    float *records = shader->records;
    mr_triangle *triangle = shader->triangles;
    for (const mr_cluster *cluster = first; cluster < end; cluster++) {
        shader->kernels->record_cluster(shader->scratch, &shader->frame, draw, cluster, records);
        for (int at = 0; at < cluster->triangle_count; at++, triangle++) {
            triangle->program = draw->program;
            for (int corner = 0; corner < 3; corner++)
                triangle->corners[corner] =
                    records + fields * cluster->corners[corner * cluster->corner_stride + at];
        }
        records += fields * (size_t)cluster->block_count * MR_BLOCK;
    }
    shader->program = draw->program;
    return true;
}

bool mr_change_surface_material(mr_spot_shader *shader, const mr_material *material)
{
    mr_mesh mesh = {.visible = true, .node = MR_NONE};
    shader->material = *material;
    shader->material.culling = MR_CULL_BACK; /* so that it makes just one draw */
    shader->material.fogged = false;         /* fog belongs to a camera, and not to the surface */
    marrow_model model = shader->model;
    model.materials = &shader->material;
    model.shapes = &shader->shape;
    model.meshes = &mesh;
    model.material_count = model.shape_count = model.mesh_count = 1;
    marrow_pose pose = shader->pose;
    pose.model = &model;
    const bool is_loaded =
        mr_list_draws(&shader->list, &pose, shader->placed, &shader->eye, MR_PICTURE_PASS) &&
        record_triangles(shader, shader->list.draws);
    mr_free_draw_list(&shader->list);
    return is_loaded;
}

bool mr_load_surface(mr_spot_shader *shader, const mr_shape *shape, const mr_part *part,
                     const mr_material *material)
{
    const mr_stream stream = mr_stream_of(part->corners, part->indices, part->index_count);
    shader->set = (mr_set){part->skinning,
                           part->bones,
                           part->bone_count,
                           part->inverse_binds,
                           mr_copy(shader->cache.arena, &stream, 1, sizeof stream),
                           1};
    shader->shape =
        (mr_shape){&part->vertices, &shader->set, 1, shape->submodel, shape->morph_bone};
    return shader->set.streams && mr_change_surface_material(shader, material);
}

bool mr_fill_texture_unit(mr_spot_shader *shader, int unit, uint32_t texel)
{
    const int spare = shader->model.texture_count - 1;
    marrow_image image = {1, 1, mr_copy(shader->cache.arena, &texel, 1, sizeof texel)};
    mr_material filled = shader->material;
    filled.mappers[unit].texture.index = spare;
    shader->model.textures[spare] = (mr_texture){""};
    return image.pixels &&
           mr_texture_from_image(shader->cache.arena, &image, &shader->model.textures[spare]) &&
           mr_change_surface_material(shader, &filled);
}

vec3s mr_surface_corner(const mr_spot_shader *shader, int triangle, int corner)
{
    const float *record = shader->triangles[triangle].corners[corner];
    return glms_vec3_scale(mr_vec3(record[0], record[1], record[2]), shader->pixels_a_unit);
}

/* Whether the alpha test is one that a cutoff states. */
static bool cuts_off(const mr_program *program)
{
    const mr_test test = program->material->alpha_test.test;
    return program->tests_alpha && program->blend.mode == MR_BLEND_NONE &&
           (test == MR_TEST_GREATER || test == MR_TEST_GREATER_EQUAL);
}

static bool has_special_blend(const mr_program *program)
{
    return program->blend.mode != MR_BLEND_NONE && !mr_blends_by_alpha(&program->blend);
}

static void find_maps(const mr_program *program, mr_shading_facts *facts)
{
    for (int at = 0; at < 2 * MR_TEXTURE_UNITS; at++) { /* a bump map comes last */
        const int unit = at % MR_TEXTURE_UNITS, index = program->units[unit].coordinates;
        if (!program->units[unit].sampled ||
            program->combiner.reads[MR_SOURCE_TEXTURE0 + unit] != (at == unit))
            continue;
        facts->sampled_units |= 1U << unit;
        if (program->coordinates[index].kind == MR_COORDINATES_UV)
            facts->units[facts->map_count++] = unit;
        else
            facts->has_glints = facts->follows_view = true;
    }
}

mr_shading_facts mr_facts_of_surface(const mr_spot_shader *shader)
{
    const mr_program *program = shader->program;
    const mr_alpha_test *test = &program->material->alpha_test;
    mr_shading_facts facts = {.cutoff = 0.5F};
    find_maps(program, &facts);
    facts.reads_vertex_colors = program->color_field != MR_NONE;
    facts.follows_view |= program->needs_normals;
    facts.has_glints |= program->is_fragment_lit && !program->fragment_lights.is_plain;
    facts.alpha_mode = program->blend.mode != MR_BLEND_NONE ? MR_ALPHA_BLEND
                       : program->tests_alpha               ? MR_ALPHA_MASK
                                                            : MR_ALPHA_OPAQUE;
    const float least = (float)(mr_unit_to_byte(test->reference) + (test->test == MR_TEST_GREATER));
    if (cuts_off(program))
        facts.cutoff = fmaxf(least - 0.5F, 0) / 255;
    facts.has_special_blend = has_special_blend(program);
    return facts;
}

static uint32_t layer_of(const mr_spot_shader *shader, const mr_shaded_spots *shaded, int at)
{
    const mr_program *program = shader->program;
    const uint32_t color = shaded->colors[at];
    if (cuts_off(program))
        return color;
    if (mr_with_alpha(shaded->over_black[at], 0) == 0 && shaded->over_white[at] == ~0U)
        return mr_with_alpha(color, 0); /* a filter will still take in its colour */
    if (has_special_blend(program))
        return mr_nearest_layer(shaded->over_black[at], shaded->over_white[at]);
    return program->blend.mode == MR_BLEND_NONE ? mr_with_alpha(color, 255) : color;
}

void mr_shade_spots(mr_spot_shader *shader, const mr_spot *spots, size_t count, uint32_t *colors)
{
    mr_shaded_spots shaded;
    for (size_t first = 0; first < count; first += MR_SPOTS_TOGETHER) {
        const int together = (int)MR_MIN(count - first, MR_SPOTS_TOGETHER);
        shader->kernels->shade_spots(shader->scratch, &shader->frame, shader->triangles,
                                     spots + first, together, &shaded);
        for (int at = 0; at < together; at++)
            colors[first + (size_t)at] = layer_of(shader, &shaded, at);
    }
}
