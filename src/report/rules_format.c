/* The default profile: what is wrong or suspect in a file that can be read. */
#include <stdlib.h>

#include "report/rules.h"

static void unskinned_table(const mr_inspection *at)
{
    if (at->set->skinning == MR_SKIN_NONE && at->set->bone_count > 1)
        mr_find_at(
            at, at->set->table_location,
            "has an unskinned set with %d bones in its table, and follows only the first; keep "
            "one, or "
            "make it RigidSkinning",
            at->set->bone_count);
}

static void several_models(const mr_inspection *at)
{
    if (at->index > 0)
        mr_find(at,
                "is not the file's first model, and most tools read only that; give each a file of "
                "its own");
}

static void idle_bone_attributes(const mr_inspection *at)
{
    const mr_attribute *attributes = at->shape->vertices->attributes;
    bool skinned = at->shape->set_count == 0;
    for (int set = 0; set < at->shape->set_count; set++)
        skinned |= at->shape->sets[set].skinning != MR_SKIN_NONE;
    mr_usage usage = attributes[MR_BONE_INDEX].numbers ? MR_BONE_INDEX : MR_BONE_WEIGHT;
    if (!skinned && attributes[usage].numbers)
        mr_find_at(at, attributes[usage].location,
                   "has bone attributes, but no skinned set to use them; remove them, or set its "
                   "SkinningMode");
}

/* What one vertex in many gets wrong. */
typedef struct {
    int count;
    uint32_t first;
    float value;
} tally;

static void count_in(tally *faults, uint32_t vertex, float value)
{
    if (faults->count++ == 0)
        *faults = (tally){1, vertex, value};
}

static void weight_sum(const mr_inspection *at)
{
    const mr_vertices *vertices = at->shape->vertices;
    const mr_attribute *weights = &vertices->attributes[MR_BONE_WEIGHT];
    if (at->set->skinning != MR_SKIN_SMOOTH || !weights->numbers)
        return;
    for (mr_triangle_walk walk = {.set = at->set}; mr_next_triangle(&walk);) {
        for (int corner = 0; corner < 3; corner++) {
            mr_influence influences[MR_MAX_INFLUENCES];
            int count = mr_vertex_influences(vertices, at->set, walk.corners[corner], influences);
            float sum = 0, rounding = weights->storage == MR_STORE_FLOAT
                                          ? 0
                                          : fminf(weights->scale, 0.01F) / 2;
            for (int k = 0; k < count; k++)
                sum += influences[k].weight;
            if (fabsf(sum - 1) <= 2e-3F + (float)count * rounding)
                continue;
            mr_find_at(
                at, weights->location,
                "has weights that sum to %.4g, first at vertex %u, which is then pulled %s the "
                "origin; normalise them",
                sum, walk.corners[corner], sum < 1 ? "toward" : "away from");
            return;
        }
    }
}

static void degenerate_triangle(const mr_inspection *at)
{
    tally faults = {0};
    mr_location location = {0};
    uint32_t number = 0;
    for (mr_triangle_walk walk = {.set = at->set};
         mr_corners_in(at->set) == 3 && mr_next_triangle(&walk); number++) {
        const uint32_t *c = walk.corners;
        vec3s a = mr_vertex_position(at->shape->vertices, c[0]);
        vec3s across =
            glms_vec3_cross(glms_vec3_sub(mr_vertex_position(at->shape->vertices, c[1]), a),
                            glms_vec3_sub(mr_vertex_position(at->shape->vertices, c[2]), a));
        /* A rigid skin's corners may each be in another space, and a morph may part them. */
        bool has_shape =
            at->set->skinning != MR_SKIN_RIGID && at->shape->vertices->target_count == 0;
        if (c[0] != c[1] && c[1] != c[2] && c[0] != c[2] && !(has_shape && glms_vec3_eq(across, 0)))
            continue;
        location = faults.count ? location : at->set->streams[walk.stream].location;
        count_in(&faults, number, 0);
    }
    if (faults.count)
        mr_find_at(at, location,
                   "has %d triangle%s with no area, the first being number %u from 0; remove them",
                   faults.count, mr_plural((size_t)faults.count), faults.first);
}

static void bad_normal(const mr_inspection *at)
{
    const mr_vertices *vertices = at->shape->vertices;
    tally faults = {0};
    for (uint32_t vertex = 0;
         mr_has_attribute(vertices, MR_NORMAL) && vertex < (uint32_t)vertices->count; vertex++) {
        float length = glms_vec3_norm(glms_vec3(mr_vertex_value(vertices, MR_NORMAL, vertex)));
        if (!(fabsf(length - 1) <= 0.05F))
            count_in(&faults, vertex, length);
    }
    if (faults.count)
        mr_find_at(
            at, vertices->attributes[MR_NORMAL].location,
            "has %d normal%s not of unit length, such as %.3g at vertex %u; recalculate them",
            faults.count, mr_plural((size_t)faults.count), faults.value, faults.first);
}

static void singular_bone(const mr_inspection *at)
{
    vec3s scale = at->rest->locals[at->index].scale;
    if (scale.x == 0 || scale.y == 0 || scale.z == 0)
        mr_find(at,
                "has a scale of zero at rest, which flattens all under it and cannot be bound to; "
                "give it another");
}

/* One exporter writes half lengths, with the axes in rows. */
static bool box_holds(const mr_oriented_box *box, const mr_vertices *vertices, bool by_halves)
{
    float slack = 0.01F * glms_vec3_norm(box->size) + 1e-5F * glms_vec3_norm(box->center);
    for (uint32_t vertex = 0; vertex < (uint32_t)vertices->count; vertex++) {
        vec3s offset = glms_vec3_sub(mr_vertex_position(vertices, vertex), box->center);
        for (int axis = 0; axis < 3; axis++) {
            float along = 0;
            for (int k = 0; k < 3; k++)
                along += offset.raw[k] *
                         (by_halves ? box->orientation[axis][k] : box->orientation[k][axis]);
            if (fabsf(along) > box->size.raw[axis] * (by_halves ? 1 : 0.5F) + slack)
                return false;
        }
    }
    return true;
}

static bool has_attribute_anywhere(const mr_markup *markup, const char *name)
{
    for (; markup; markup = markup->next)
        if (mr_markup_value(markup, name) || has_attribute_anywhere(markup->first_child, name))
            return true;
    return false;
}

static void stale_box(const mr_inspection *at)
{
    bool comparable = at->shape->stored_box.present;
    for (int set = 0; set < at->shape->set_count; set++)
        comparable &= at->shape->sets[set].skinning != MR_SKIN_RIGID;
    if (comparable && !box_holds(&at->shape->stored_box, at->shape->vertices,
                                 has_attribute_anywhere(at->model->extras.markup, "withkmpe")))
        mr_find(at, "reaches outside its OrientedBoundingBox, so a game may cull it while it is in "
                    "view; update or remove the box");
}

/* MR_NONE for a name that is not a count. */
static int64_t count_named(const mr_inspection *at, const char *name)
{
    const mr_submodel *own = at->submodel;
    int64_t sets[3] = {0}, streams = 0, triangles = 0, vertices = 0;
    for (int index = 0; index < own->shapes.count; index++) {
        const mr_shape *shape = &at->model->shapes[own->shapes.first + index];
        vertices += shape->vertices->count;
        for (int set = 0; set < shape->set_count; set++) {
            sets[shape->sets[set].skinning]++;
            streams += shape->sets[set].stream_count;
            triangles += mr_same(name, "TotalPolygonCount")
                             ? (int64_t)mr_count_triangles(&shape->sets[set])
                             : 0;
        }
    }
    const struct {
        const char *name;
        int64_t count;
    } counts[] = {{"MaterialCount", own->materials.count},
                  {"ShapeCount", own->shapes.count},
                  {"MeshCount", own->meshes.count},
                  {"BoneCount", own->bones.count},
                  {"TotalPrimitiveSetCount", sets[0] + sets[1] + sets[2]},
                  {"TotalNoneSkinningPrimitiveSetCount", sets[MR_SKIN_NONE]},
                  {"TotalRigidSkinningPrimitiveSetCount", sets[MR_SKIN_RIGID]},
                  {"TotalSmoothSkinningPrimitiveSetCount", sets[MR_SKIN_SMOOTH]},
                  {"TotalIndexStreamCount", streams},
                  {"TotalPolygonCount", triangles},
                  {"TotalVertexCount", vertices}};
    for (int index = 0; index < MR_COUNT(counts); index++)
        if (mr_same(name, counts[index].name))
            return counts[index].count;
    return MR_NONE;
}

/* `notes_left` keeps a file of many notes from costing their number times its size. */
static void check_notes(const mr_inspection *at, const mr_markup *markup, bool is_ours,
                        int *notes_left)
{
    for (; markup && *notes_left > 0; markup = markup->next) {
        const char *name = mr_markup_value(markup, "Name"),
                   *value = mr_markup_value(markup, "Value");
        if (is_ours && name && value) {
            int64_t count = count_named(at, name);
            --*notes_left;
            if (count != MR_NONE && strtoll(value, NULL, 10) != count)
                mr_find_at(
                    at, (mr_location){markup->line},
                    "has a %s of %lld, but its summary says \"%.20s\"; update or remove that note",
                    name, (long long)count, value);
        }
        bool is_summary = markup->name && mr_same(markup->name, "ObjectSummary");
        check_notes(at, markup->first_child,
                    is_summary ? name && mr_same(name, at->submodel->name) : is_ours, notes_left);
    }
}

static void stale_summary(const mr_inspection *at)
{
    if (at->is_whole && at->index < 64)
        check_notes(at, at->model->extras.markup, false, &(int){64});
}

static void unused_shape(const mr_inspection *at)
{
    if (at->is_whole && at->first_mesh[at->index] == MR_NONE)
        mr_find(at, "is drawn by no mesh; add one, or remove it");
}

static void unused_vertices(const mr_inspection *at)
{
    int count = at->shape->vertices->count, unused = count;
    bool *used = at->is_whole && !at->model->conventions.has_loose_vertices
                     ? MR_NEW(at->arena, bool, count)
                     : NULL;
    for (int index = 0; used && index < at->shape->set_count; index++) {
        const mr_set *set = &at->shape->sets[index];
        for (const mr_stream *stream = set->streams; stream < set->streams + set->stream_count;
             stream++) {
            for (int k = 0; k < stream->index_count; k++) {
                unused -= !used[stream->indices[k]];
                used[stream->indices[k]] = true;
            }
        }
    }
    if (used && unused)
        mr_find(at, "uses only %d of its %d vertices; an optimizing conversion removes the others",
                count - unused, count);
    mr_release(at->arena, used);
}

static void unused_material(const mr_inspection *at)
{
    if (at->is_whole && at->model->submodel_count && !at->used_materials[at->index])
        mr_find(at, "is used by no mesh; remove it");
}

static void unused_texture(const mr_inspection *at)
{
    if (at->is_whole && at->model->material_count && !at->texture_uses[at->index])
        mr_find(at, "is used by no material; remove it");
}

static void absent_texture(const mr_inspection *at)
{
    const mr_material *material = at->material;
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++) {
        const mr_reference *texture = &material->mappers[unit].texture;
        if (mr_material_reads(material, MR_SOURCE_TEXTURE0 + (mr_source)unit) &&
            (unit >= material->mapper_count || (!texture->name && texture->index == MR_NONE)))
            mr_find(at,
                    "combines Texture%d, but gives that unit no texture; add a mapper, or change "
                    "the source",
                    unit);
    }
}

static void absent_uv_set(const mr_inspection *at)
{
    const mr_material *material = at->material;
    for (int unit = 0; unit < material->mapper_count; unit++) {
        int index = mr_coordinator_of_unit(material, unit);
        const mr_coordinator *coordinator = &material->coordinators[index];
        int set = index < material->coordinator_count ? coordinator->uv_set : 0;
        if (mr_material_reads(material, MR_SOURCE_TEXTURE0 + (mr_source)unit) &&
            material->mappers[unit].texture.name && coordinator->mapping == MR_MAP_UV &&
            !mr_has_attribute(at->shape->vertices, MR_UV0 + (mr_usage)set))
            mr_find(at,
                    "has no UV set %d, which Texture%d of material \"%s\" needs; add that stream, "
                    "or change SourceCoordinate",
                    set, unit, material->name);
    }
}

static void absent_light(const mr_inspection *at)
{
    const mr_material *material = at->material;
    if (!material->fragment_lit && (mr_material_reads(material, MR_SOURCE_FRAGMENT_PRIMARY) ||
                                    mr_material_reads(material, MR_SOURCE_FRAGMENT_SECONDARY)))
        mr_find(at, "combines the fragment lights, which are off and so black; set "
                    "IsFragmentLightEnabled, or change the source");
}

#define WARNING(...) MR_RULE(FORMAT, WARNING, __VA_ARGS__)

const mr_rule mr_format_rules[] = {
    MR_RULE(FORMAT, ERROR, "unskinned-table", "a None set has more than one bone", SET,
            unskinned_table),
    WARNING("several-models", "a file holds more than one model", MODEL, several_models),
    WARNING("idle-bone-attributes", "an unskinned shape has bone indices or weights", SHAPE,
            idle_bone_attributes),
    WARNING("weight-sum", "a vertex's weights do not sum to one", SET, weight_sum),
    WARNING("degenerate-triangle", "a triangle has no area", SET, degenerate_triangle),
    WARNING("bad-normal", "a normal is more than 5% off unit length", SHAPE, bad_normal),
    WARNING("singular-bone", "a bone has a scale of zero", BONE, singular_bone),
    WARNING("stale-box", "vertices lie outside their shape's stored box", SHAPE, stale_box),
    WARNING("stale-summary", "a count in the file's summary is wrong", MODEL, stale_summary),
    WARNING("unused-shape", "no mesh draws a shape", SHAPE, unused_shape),
    WARNING("unused-vertices", "no primitive uses some of a shape's vertices", SHAPE,
            unused_vertices),
    WARNING("unused-material", "no mesh uses a material", MATERIAL, unused_material),
    WARNING("unused-texture", "no material uses a texture", TEXTURE, unused_texture),
    WARNING("absent-texture", "the combiner reads a unit that has no texture", MATERIAL,
            absent_texture),
    WARNING("absent-uv-set", "a texture needs a UV set that the shape lacks", MESH, absent_uv_set),
    WARNING("absent-light", "the combiner reads fragment lighting that is off", MATERIAL,
            absent_light),
    {{0}},
};
