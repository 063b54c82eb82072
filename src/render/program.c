#include "render/program.h"

#include <string.h>

#include "image/image.h"

static bool factor_reads_alpha(mr_factor factor)
{
    return factor == MR_FACTOR_DESTINATION_ALPHA ||
           factor == MR_FACTOR_ONE_MINUS_DESTINATION_ALPHA ||
           factor == MR_FACTOR_SOURCE_ALPHA_SATURATE;
}

bool mr_reads_framebuffer_alpha(const mr_material *material)
{
    const mr_blend *blend = &material->blend;
    return (blend->mode == MR_BLEND_COMMON || blend->mode == MR_BLEND_SEPARATE) &&
           (factor_reads_alpha(blend->rgb.source) || factor_reads_alpha(blend->rgb.destination));
}

static bool is_sum_of(const mr_blend_function *function, mr_factor source, mr_factor destination)
{
    return function->equation == MR_EQUATION_ADD && function->source == source &&
           function->destination == destination;
}

static mr_blend simplified_blend(mr_blend blend, bool keeps_alpha)
{
    if (blend.mode == MR_BLEND_COMMON || (blend.mode == MR_BLEND_SEPARATE && !keeps_alpha)) {
        blend.mode = MR_BLEND_SEPARATE;
        blend.alpha = blend.rgb;
    }
    bool overwrites = blend.mode == MR_BLEND_LOGIC
                          ? blend.logic == MR_LOGIC_COPY
                          : is_sum_of(&blend.rgb, MR_FACTOR_ONE, MR_FACTOR_ZERO) &&
                                is_sum_of(&blend.alpha, MR_FACTOR_ONE, MR_FACTOR_ZERO);
    if (overwrites)
        blend.mode = MR_BLEND_NONE;
    return blend;
}

static void plan_output(mr_program *program, bool keeps_alpha)
{
    const mr_material *material = program->material;
    const mr_depth_test *depth = &material->depth;
    program->blend = simplified_blend(material->blend, keeps_alpha);
    program->blends_over =
        program->blend.mode == MR_BLEND_SEPARATE && !keeps_alpha &&
        is_sum_of(&program->blend.rgb, MR_FACTOR_SOURCE_ALPHA, MR_FACTOR_ONE_MINUS_SOURCE_ALPHA);
    program->tests_alpha =
        material->alpha_test.enabled && material->alpha_test.test != MR_TEST_ALWAYS;
    program->tests_depth_early = depth->enabled && !material->stencil.enabled &&
                                 (depth->test == MR_TEST_LESS || depth->test == MR_TEST_LESS_EQUAL);
    program->deferred = program->tests_depth_early && depth->writes && !program->tests_alpha &&
                        program->blend.mode == MR_BLEND_NONE;
    program->depth_offset = material->has_polygon_offset ? material->polygon_offset : 0;
}

static mr_coordinator coordinator_at(const mr_material *material, int index)
{
    return index < material->coordinator_count ? material->coordinators[index]
                                               : (mr_coordinator){.scale = {1, 1}};
}

static bool maps_shadows(const mr_material *material, int unit)
{
    return coordinator_at(material, mr_coordinator_of_unit(material, unit)).mapping >=
           MR_MAP_SHADOW;
}

static void set_known(mr_known_inputs *known, mr_source source, uint32_t color)
{
    known->is_constant[source] = true;
    known->colors[source] = color;
}

void mr_find_known_inputs(const mr_material *material, bool has_vertex_colors,
                          mr_known_inputs *known)
{
    if (!has_vertex_colors && !material->vertex_lit && !material->hemisphere_lit)
        set_known(known, MR_SOURCE_PRIMARY, mr_pack_color(material->colors[MR_COLOR_DIFFUSE]));
    if (!material->fragment_lit) {
        set_known(known, MR_SOURCE_FRAGMENT_PRIMARY, 0);
        set_known(known, MR_SOURCE_FRAGMENT_SECONDARY, 0);
    }
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++) {
        const mr_reference *texture = &material->mappers[unit].texture;
        mr_source source = MR_SOURCE_TEXTURE0 + (mr_source)unit;
        if (unit >= material->mapper_count)
            set_known(known, source, 0);
        else if (maps_shadows(material, unit) || (texture->name && texture->index == MR_NONE))
            set_known(known, source, mr_rgba(255, 255, 255, 255));
        else if (texture->index == MR_NONE)
            set_known(known, source, mr_rgba(0, 0, 0, 255));
    }
}

static int add_fields(mr_program *program, int count)
{
    program->field_count += count;
    return program->field_count - count;
}

static int coordinate_count(mr_coordinates_kind kind)
{
    return kind == MR_COORDINATES_CUBE ? 3 : kind == MR_COORDINATES_SCREEN_BY_PIXEL ? 0 : 2;
}

static void plan_coordinates(mr_program *program, int index)
{
    mr_coordinates_plan *plan = &program->coordinates[index];
    mr_coordinator coordinator = coordinator_at(program->material, index);
    plan->kind = MR_COORDINATES_UV;
    /* Only the first coordinator can give three numbers; elsewhere a sphere is the nearest. */
    if (coordinator.mapping == MR_MAP_CUBE || coordinator.mapping == MR_MAP_SPHERE)
        plan->kind = coordinator.mapping == MR_MAP_CUBE && index == 0 ? MR_COORDINATES_CUBE
                                                                      : MR_COORDINATES_SPHERE;
    if (coordinator.mapping == MR_MAP_PROJECTION)
        plan->kind = index == 0 ? MR_COORDINATES_SCREEN_BY_PIXEL : MR_COORDINATES_SCREEN_BY_VERTEX;
    plan->uv_set = coordinator.uv_set;
    plan->field = add_fields(program, coordinate_count(plan->kind));
    mr_texture_matrix(&coordinator, plan->matrix);
    program->needs_normals |=
        plan->kind == MR_COORDINATES_CUBE || plan->kind == MR_COORDINATES_SPHERE;
}

static void ask_for_slopes(mr_program *program, const mr_coordinates_plan *coordinates,
                           const mr_sampler *sampler)
{
    const int count = coordinate_count(coordinates->kind),
              sizes[] = {sampler->width, sampler->height};
    program->sloped_fields |= ((1U << count) - 1) << coordinates->field;
    program->always_needs_slopes |= count != 2 || sampler->lod_bias > 0 || sampler->min_lod > 0;
    for (int at = 0; at < 2 && count == 2; at++) {
        float *most = &program->texels_a_unit[coordinates->field + at];
        *most = MR_MAX(*most, (float)sizes[at]);
    }
}

static bool plan_unit(const mr_program_setting *setting, mr_program *program, int unit)
{
    const mr_mapper *mapper = &program->material->mappers[unit];
    mr_unit_plan *plan = &program->units[unit];
    plan->sampled = true;
    plan->coordinates = mr_coordinator_of_unit(program->material, unit);
    const mr_coordinates_plan *coordinates = &program->coordinates[plan->coordinates];
    if (coordinates->kind == MR_COORDINATES_UNUSED)
        plan_coordinates(program, plan->coordinates);
    if (!mr_make_sampler(setting->cache, &setting->model->textures[mapper->texture.index], mapper,
                         MR_AVERAGE_STORED_BY_ALPHA, &plan->sampler))
        return false;
    if (plan->sampler.needs_lod)
        ask_for_slopes(program, coordinates, &plan->sampler);
    return true;
}

/* Without its texture, a bump map is flat. */
static bool uses_bump_map(const mr_program *program)
{
    const mr_fragment_lighting *lighting = &program->material->lighting;
    return lighting->bump != MR_BUMP_NONE && lighting->bump_unit < MR_TEXTURE_UNITS &&
           !program->known.is_constant[MR_SOURCE_TEXTURE0 + lighting->bump_unit];
}

static bool plan_lighting(const mr_program_setting *setting, mr_program *program)
{
    const mr_material *material = program->material;
    const bool *reads = program->combiner.reads;
    if (reads[MR_SOURCE_PRIMARY]) {
        program->color_field = add_fields(program, 4);
        program->needs_normals |= material->vertex_lit || material->hemisphere_lit;
        mr_plan_vertex_lights(material, setting->lights,
                              program->light_room + setting->lights->fragment_light_count,
                              &program->vertex_lights);
    }
    if (!reads[MR_SOURCE_FRAGMENT_PRIMARY] && !reads[MR_SOURCE_FRAGMENT_SECONDARY])
        return true;
    program->normal_field = add_fields(program, 3);
    program->needs_normals = program->is_fragment_lit = true;
    program->bumped = uses_bump_map(program);
    if (program->bumped || material->lighting.layer_config == 7)
        program->tangent_field = add_fields(program, 3);
    return mr_plan_fragment_lights(setting->cache, setting->model, material, setting->lights,
                                   reads[MR_SOURCE_FRAGMENT_SECONDARY], program->light_room,
                                   &program->fragment_lights);
}

static bool is_solid_or_blended_over(const mr_material *material)
{
    mr_blend blend = simplified_blend(material->blend, false);
    return material->depth.enabled && (blend.mode == MR_BLEND_NONE ||
                                       (blend.mode == MR_BLEND_SEPARATE &&
                                        blend.rgb.destination == MR_FACTOR_ONE_MINUS_SOURCE_ALPHA));
}

/* A console's own material without lighting is mostly a surface whose light is painted on. */
static bool takes_shadows(const marrow_model *model, const mr_material *material)
{
    const bool is_lit = material->fragment_lit || material->vertex_lit || material->hemisphere_lit;
    return is_solid_or_blended_over(material) && !material->shows_normals &&
           (is_lit || !model->conventions.has_pbr_materials);
}

static bool is_physical(const mr_program_setting *setting, const mr_material *material)
{
    return setting->shades_physically && material->pbr;
}

bool mr_is_in_pass(const mr_program_setting *setting, const mr_material *material)
{
    if (setting->pass == MR_SHADOW_PASS)
        return is_solid_or_blended_over(material);
    return setting->pass == MR_PICTURE_PASS ||
           (is_physical(setting, material) &&
            (!mr_is_glass(material->pbr) || setting->has_blending));
}

static bool compile_combiner(const mr_program_setting *setting, mr_program *program,
                             bool has_vertex_colors)
{
    const mr_material *material = program->material;
    mr_find_known_inputs(material, has_vertex_colors, &program->known);
    bool needs_alpha =
        setting->keeps_alpha || program->tests_alpha || program->blend.mode != MR_BLEND_NONE;
    mr_compile_combiner(material, &program->known, needs_alpha, &program->combiner);

    bool planned = plan_lighting(setting, program);
    for (int unit = 0; unit < MR_TEXTURE_UNITS && planned; unit++)
        if (program->combiner.reads[MR_SOURCE_TEXTURE0 + unit] ||
            (program->bumped && material->lighting.bump_unit == unit))
            planned = plan_unit(setting, program, unit);
    program->is_dimmed_by_shadow = setting->has_shadow && takes_shadows(setting->model, material);
    if (program->is_dimmed_by_shadow && !program->is_fragment_lit)
        program->normal_field = add_fields(program, 3);
    program->needs_normals |= program->is_dimmed_by_shadow;
    if (material->fogged && setting->pass != MR_SHADOW_PASS)
        program->fog = mr_plan_fog(setting->model, material, setting->view, setting->focus);
    if (program->is_dimmed_by_shadow || program->fog.curve != MR_NO_FOG ||
        (program->is_fragment_lit && !program->fragment_lights.is_plain))
        program->first_field = MR_FIELD_Q;
    return planned;
}

static int add_sloped_fields(mr_program *program, int count)
{
    program->sloped_fields |= ((1U << count) - 1) << program->field_count;
    return add_fields(program, count);
}

/* The vertices pass on their UV sets as they are, since there may be many more maps than sets. */
static bool compile_surface(const mr_program_setting *setting, mr_program *program, int vertex_kind,
                            mr_surface_plan *surface)
{
    const mr_pbr *pbr = program->material->pbr;
    if (!mr_plan_surface(setting->cache, setting->model, pbr, !(vertex_kind & MR_FACES_NO_WAY),
                         surface))
        return false;
    program->surface = surface;
    program->always_needs_slopes = true;
    program->cuts_samples = pbr->alpha_mode == MR_ALPHA_MASK;
    program->blends_by_depth = program->blends_over && program->tests_depth_early;
    for (int at = 0; at < surface->fetch_count; at++) {
        int set = surface->fetches[at].uv_set;
        if (program->coordinates[set].kind == MR_COORDINATES_UNUSED)
            program->coordinates[set] = (mr_coordinates_plan){
                MR_COORDINATES_UV, set, add_sloped_fields(program, 2), {{1, 0, 0}, {0, 1, 0}}};
    }
    if (pbr->vertex_colors && vertex_kind & MR_HAS_COLORS)
        program->color_field = add_fields(program, 4);
    if (surface->values.unlit)
        return true;
    program->first_field = MR_FIELD_Q;
    program->needs_normals = true;
    program->normal_field = add_sloped_fields(program, 3);
    if (mr_has_map(surface, MR_NORMAL_MAP) || mr_has_map(surface, MR_COAT_NORMAL_MAP)) {
        program->handedness_field = add_fields(program, 1);
        if (vertex_kind & MR_HAS_TANGENTS)
            program->tangent_field = add_fields(program, 3);
        else
            program->sloped_fields |= 1U << MR_FIELD_Q;
    }
    if (surface->transmits && surface->values.thickness > 0)
        program->scale_field = add_fields(program, 1);
    return true;
}

/* A tangent with no fourth number cannot tell where its UVs are mirrored. One that was worked out
 * for a vertex is wrong on a seam between mirrored halves, and under a map that is turned. */
int mr_vertex_kind(const mr_shape *shape)
{
    const mr_vertices *vertices = shape->vertices;
    bool faces_no_way = !mr_has_attribute(vertices, MR_NORMAL);
    for (int at = 0; faces_no_way && at < shape->set_count; at++)
        faces_no_way = mr_corners_in(&shape->sets[at]) < 3;
    bool has_tangents =
        mr_has_attribute(vertices, MR_NORMAL) && mr_has_attribute(vertices, MR_TANGENT) &&
        vertices->attributes[MR_TANGENT].components == 4 && !vertices->has_derived_tangents;
    return (mr_has_attribute(vertices, MR_VERTEX_COLOR) ? MR_HAS_COLORS : 0) |
           (has_tangents ? MR_HAS_TANGENTS : 0) | (faces_no_way ? MR_FACES_NO_WAY : 0);
}

/* After a program's lights comes a surface, or a material that stands in for its own. */
static size_t size_with_lights(const mr_light_set *lights)
{
    return sizeof(mr_program) +
           (size_t)(lights->fragment_light_count + lights->vertex_light_count) *
               sizeof(mr_light_plan);
}

size_t mr_program_size(const mr_program_setting *setting)
{
    return size_with_lights(setting->lights) +
           (setting->pass == MR_SHADOW_PASS ? sizeof(mr_material)
            : setting->shades_physically    ? MR_MAX(sizeof(mr_surface_plan), sizeof(mr_material))
                                            : 0);
}

/* What is blended casts a shadow where it is more than half there. */
static mr_material caster_of(const mr_material *material)
{
    mr_material caster = *material;
    if (simplified_blend(material->blend, false).mode != MR_BLEND_NONE)
        caster.alpha_test = (mr_alpha_test){true, MR_TEST_GREATER_EQUAL, 0.5F};
    caster.blend.mode = MR_BLEND_NONE;
    caster.depth = (mr_depth_test){true, true, MR_TEST_LESS};
    caster.stencil.enabled = caster.has_polygon_offset = false;
    return caster;
}

/* It goes with what is blended. */
static mr_material marker_of(const mr_material *glass)
{
    mr_material marker = *glass;
    marker.layer = 1;
    marker.blend.mode = MR_BLEND_COMMON;
    marker.depth.writes = false;
    return marker;
}

bool mr_compile_program(const mr_program_setting *setting, const mr_material *material,
                        int vertex_kind, mr_program *program)
{
    void *room = (char *)program + size_with_lights(setting->lights);
    const bool casts = setting->pass == MR_SHADOW_PASS;
    const bool marks = setting->pass == MR_BEHIND_GLASS_PASS && mr_is_glass(material->pbr);
    if (casts || marks)
        material = memcpy(room, (mr_material[]){casts ? caster_of(material) : marker_of(material)},
                          sizeof *material);
    memset(program, 0, sizeof *program);
    program->material = material;
    program->normal_field = program->tangent_field = program->color_field = MR_NONE;
    program->handedness_field = program->scale_field = MR_NONE;
    program->first_field = program->field_count = MR_FIRST_VARYING;
    plan_output(program, setting->keeps_alpha);
    program->marks_glass = program->blends_by_depth = marks;
    bool planned = marks || (casts && program->deferred) ||
                   (!casts && is_physical(setting, material)
                        ? compile_surface(setting, program, vertex_kind, room)
                        : compile_combiner(setting, program, vertex_kind & MR_HAS_COLORS));
    program->stride = mr_divide_up(program->field_count, 4) * 4;
    return planned;
}

static void warn_of(marrow_context *context, const marrow_model *model, const mr_material *material,
                    const char *code, const char *explanation)
{
    mr_warn(context, mr_place_at(model, material->extras.location), code, "material \"%s\" %s",
            material->name, explanation);
}

void mr_warn_of_stand_ins(marrow_context *context, const marrow_model *model,
                          const mr_material *material)
{
    if (material->shader.name || material->shader.index != MR_NONE)
        warn_of(context, model, material, "custom-shader",
                "names a vertex shader of its own, and is drawn with the stock one; expect it to "
                "look different in the game");
    if (mr_material_reads(material, MR_SOURCE_TEXTURE3))
        warn_of(context, model, material, "procedural-texture",
                "reads the procedural texture, whose settings are not openly described; it is "
                "drawn as transparent black");
    for (int unit = 0; unit < material->mapper_count; unit++)
        if (maps_shadows(material, unit) &&
            mr_material_reads(material, MR_SOURCE_TEXTURE0 + (mr_source)unit))
            warn_of(context, model, material, "shadow-map",
                    "reads a shadow map, which only the game can supply; it is drawn fully lit");
    for (mr_lookup_slot slot = 0; slot < MR_LOOKUP_COUNT && material->fragment_lit; slot++) {
        const mr_reference *set = &material->lighting.lookups[slot].set;
        if (mr_lookup_is_active(&material->lighting, slot) && !set->name && set->index == MR_NONE)
            warn_of(context, model, material, "missing-table",
                    "turns on a lookup table but names none, so a plain curve stands in; name a "
                    "table or turn it off");
    }
}
