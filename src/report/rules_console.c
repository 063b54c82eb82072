/* The console profile: the hardware's limits, and what converting does about each. */
#include "convert/fit.h"
#include "mesh/split.h"
#include "report/rules.h"

enum { MOST_ATTRIBUTES = 12, WIDEST_VERTEX = 255 };

static void texture_sides(const mr_inspection *at)
{
    int width = at->texture->width, height = at->texture->height;
    if (mr_console_side(width) != width || mr_console_side(height) != height)
        mr_find(at,
                "is %dx%d, and sides must be powers of two from 8 to 1024; converting resizes "
                "it to %dx%d",
                width, height, mr_console_side(width), mr_console_side(height));
}

static void vertex_count(const mr_inspection *at)
{
    if (at->shape->vertices->count > MR_MOST_VERTICES)
        mr_find(at, "has %d vertices, and 16-bit indices reach 65,536; converting splits it",
                at->shape->vertices->count);
}

static void vertex_size(const mr_inspection *at)
{
    int count = 0, bytes = 0;
    for (mr_usage usage = 0; usage < MR_CONSOLE_USAGES; usage++) {
        const mr_attribute *attribute = &at->shape->vertices->attributes[usage];
        int size = mr_facts_of_storage(attribute->storage).bytes;
        count += attribute->numbers != NULL;
        if (attribute->numbers && !attribute->constant)
            bytes = mr_divide_up(bytes, size) * size + size * MR_MIN(attribute->components, 4);
    }
    if (count > MOST_ATTRIBUTES || bytes > WIDEST_VERTEX)
        mr_find(at,
                "has %d attributes in %d bytes a vertex, and the GPU takes 12 in 255; remove some",
                count, bytes);
}

static void bones_in_set(const mr_inspection *at)
{
    if (at->set->bone_count > MR_USUAL_BONES && at->set->skinning != MR_SKIN_NONE)
        mr_find_at(at, at->set->table_location,
                   "has a set of %d bones, and the stock shader takes 20; converting splits it",
                   at->set->bone_count);
}

static void weight_count(const mr_inspection *at)
{
    int most = 0;
    if (at->shape->vertices->attributes[MR_BONE_WEIGHT].components <= MR_CONSOLE_WEIGHTS)
        return;
    for (mr_triangle_walk walk = {.set = at->set}; mr_next_triangle(&walk);) {
        for (int corner = 0; corner < 3; corner++) {
            mr_influence influences[MR_MAX_INFLUENCES];
            int count = mr_vertex_influences(at->shape->vertices, at->set, walk.corners[corner],
                                             influences);
            most = MR_MAX(most, count);
        }
    }
    if (most > MR_CONSOLE_WEIGHTS)
        mr_find(at,
                "has up to %d weights a vertex, and the console takes 4; converting keeps the "
                "strongest",
                most);
}

static void not_triangles(const mr_inspection *at)
{
    if (mr_corners_in(at->set) < 3)
        mr_find(at, "has lines or points, and the console draws only triangles; converting makes "
                    "thin bars of them");
}

static void morph_targets(const mr_inspection *at)
{
    if (at->shape->vertices->target_count)
        mr_find(at, "has morph targets, whose form on the console is not known; converting bakes "
                    "them at rest");
}

static void bind_pose(const mr_inspection *at)
{
    if (at->set->inverse_binds &&
        mr_bind_disagreement(at->rest, at->placed, at->shape, at->set) > 0)
        mr_find(at, "is bound in another pose than the skeleton's, which the console cannot store; "
                    "converting "
                    "moves the skeleton to the bind pose");
}

static void mirrored_faces(const mr_inspection *at)
{
    if (at->model->conventions.mirrors_keep_front && at->shape->set_count &&
        mr_corners_in(at->shape->sets) == 3 && at->material->culling != MR_CULL_NONE &&
        mr_set_is_mirrored(at->rest, at->placed, at->shape, at->shape->sets))
        mr_find(at, "is mirrored, so the console would show its inside; converting turns its faces "
                    "over");
}

static void texture_unit(const mr_inspection *at)
{
    const mr_material *material = at->material;
    for (int unit = 1; unit < material->mapper_count; unit++) {
        mr_mapping mapping = material->coordinators[mr_coordinator_of_unit(material, unit)].mapping;
        int texture = material->mappers[unit].texture.index;
        if (mapping == MR_MAP_CUBE || mapping >= MR_MAP_SHADOW ||
            (texture != MR_NONE && at->model->textures[texture].is_cube))
            mr_find(
                at,
                "has a cube or shadow map on unit %d, and only unit 0 can read one; move it there",
                unit);
    }
}

static void first_stage(const mr_inspection *at)
{
    const mr_stage *stage = at->material->stages;
    if (mr_stage_reads(stage, MR_SOURCE_PREVIOUS) || mr_stage_reads(stage, MR_SOURCE_BUFFER))
        mr_find(at,
                "reads Previous or PreviousBuffer in its first stage, where neither is defined; "
                "choose another source");
}

static void buffer_input(const mr_inspection *at)
{
    for (int index = 0; index < MR_COMBINER_STAGES; index += MR_COMBINER_STAGES - 1) {
        const mr_stage *stage = &at->material->stages[index];
        if (stage->rgb.buffer_input == MR_SOURCE_PREVIOUS ||
            stage->alpha.buffer_input == MR_SOURCE_PREVIOUS)
            mr_find(at,
                    "feeds the buffer in stage %d, and only stages 1 to 4 can; set it to "
                    "PreviousBuffer",
                    index);
    }
}

static void dot3_alpha(const mr_inspection *at)
{
    for (int index = 0; index < MR_COMBINER_STAGES; index++) {
        const mr_stage *stage = &at->material->stages[index];
        if (stage->alpha.operation == MR_COMBINE_DOT3_RGB ||
            (stage->alpha.operation == MR_COMBINE_DOT3_RGBA &&
             stage->rgb.operation != MR_COMBINE_DOT3_RGBA))
            mr_find(at,
                    "has Dot3 for the alpha alone in stage %d, which the GPU lacks; use "
                    "DotProduct3Rgba for both halves",
                    index);
    }
}

static void table_outside_layer(const mr_inspection *at)
{
    static const char *const names[] = {"ReflectanceR",  NULL,     NULL, "Distribution0",
                                        "Distribution1", "Fresnel"};
    mr_fragment_lighting every = at->material->lighting;
    every.layer_config = 7;
    for (mr_lookup_slot slot = 0; slot < MR_LOOKUP_COUNT && at->material->fragment_lit; slot++)
        if (names[slot] && mr_lookup_is_active(&every, slot) &&
            !mr_lookup_is_active(&at->material->lighting, slot))
            mr_find(at,
                    "turns on its %s table, which its LayerConfig leaves out; choose another, or "
                    "turn it off",
                    names[slot]);
}

static void missing_normals(const mr_inspection *at)
{
    const mr_material *material = at->material;
    bool needs = material->fragment_lit || material->vertex_lit || material->hemisphere_lit;
    for (int index = 0; index < material->coordinator_count; index++)
        needs |= material->coordinators[index].mapping == MR_MAP_CUBE ||
                 material->coordinators[index].mapping == MR_MAP_SPHERE;
    if (needs && !mr_has_attribute(at->shape->vertices, MR_NORMAL))
        mr_find(at, "has no normals, which material \"%s\" needs; %s", material->name,
                at->model->conventions.implies_normals ? "converting adds flat ones"
                                                       : "add them, or turn its lighting off");
}

static void missing_tangents(const mr_inspection *at)
{
    if (at->material->fragment_lit && at->material->lighting.bump != MR_BUMP_NONE &&
        !mr_has_attribute(at->shape->vertices, MR_TANGENT))
        mr_find(at, "has no tangents, which the bump map of material \"%s\" needs; add them",
                at->material->name);
}

#define RULE(...) MR_RULE(CONSOLE, __VA_ARGS__)

const mr_rule mr_console_rules[] = {
    RULE(ERROR, "texture-sides", "a side is not a power of two from 8 to 1024", TEXTURE,
         texture_sides),
    RULE(ERROR, "vertex-count", "a shape has more than 65,536 vertices", SHAPE, vertex_count),
    RULE(ERROR, "vertex-size", "a vertex has more than 12 attributes or 255 bytes", SHAPE,
         vertex_size),
    RULE(WARNING, "bones-in-set", "a set has more than the stock shader's 20 bones", SET,
         bones_in_set),
    RULE(ERROR, "weight-count", "a vertex has more than 4 weights", SET, weight_count),
    RULE(ERROR, "not-triangles", "a shape has lines or points", SET, not_triangles),
    RULE(WARNING, "morph-targets", "a shape has morph targets", SHAPE, morph_targets),
    RULE(WARNING, "bind-pose", "a skin's bind pose is not the skeleton's", SET, bind_pose),
    RULE(WARNING, "mirrored-faces", "a mirrored mesh would show its inside", MESH, mirrored_faces),
    RULE(ERROR, "texture-unit", "a cube or shadow map is not on unit 0", MATERIAL, texture_unit),
    RULE(WARNING, "first-stage", "stage 0 reads Previous or the buffer", MATERIAL, first_stage),
    RULE(WARNING, "buffer-input", "stage 0 or 5 feeds the buffer", MATERIAL, buffer_input),
    RULE(ERROR, "dot3-alpha", "Dot3 is used for the alpha alone", MATERIAL, dot3_alpha),
    RULE(WARNING, "table-outside-layer", "a table is on, but not in the layer configuration",
         MATERIAL, table_outside_layer),
    RULE(WARNING, "missing-normals", "lighting, or sphere or cube mapping, lacks normals", MESH,
         missing_normals),
    RULE(WARNING, "missing-tangents", "a bump map lacks tangents", MESH, missing_tangents),
    {{0}},
};
