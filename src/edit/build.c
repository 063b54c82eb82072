/* A model from a caller's arrays. It follows a modelling program's conventions, as glTF's does. */
#include <stdarg.h>
#include <stdlib.h>

#include "image/picture.h"
#include "model/builder.h"
#include "model/check.h"
#include "model/pbr.h"

struct marrow_builder {
    marrow_model *model;    /* NULL once it is finished */
    mr_vertices **vertices; /* of each shape, to change */
    char fault[256];
};

marrow_status marrow_builder_new(marrow_context *context, const char *name,
                                 marrow_builder **builder)
{
    mr_begin(context);
    *builder = calloc(1, sizeof **builder);
    marrow_model *model = *builder ? mr_model_new(context, name) : NULL;
    mr_submodel *submodel = model ? mr_add_submodel(model, model->path) : NULL;
    if (submodel) {
        submodel->bone_capacity = MR_USUAL_BONES;
        model->conventions = MR_MODELLING_CONVENTIONS;
        model->conventions.has_invented_root = model->conventions.shades_physically = false;
        (*builder)->model = model;
        return MARROW_OK;
    }
    mr_finish(context, model ? model->arena : NULL, name);
    marrow_model_free(model);
    free(*builder);
    *builder = NULL;
    return context->status;
}

void marrow_builder_free(marrow_builder *builder)
{
    if (builder)
        marrow_model_free(builder->model);
    free(builder);
}

static bool is_sound(const marrow_builder *self)
{
    return self->model && !*self->fault && mr_arena_state(self->model->arena) == MR_MEMORY_FINE;
}

/* Keeps the first fault. Returns whether all is still well. */
MR_PRINTF(3, 4) static bool require(marrow_builder *self, bool holds, const char *format, ...)
{
    if (!holds && is_sound(self)) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(self->fault, sizeof self->fault, format, arguments);
        va_end(arguments);
    }
    return is_sound(self);
}

static bool require_index(marrow_builder *self, int index, int least, int count, const char *kind)
{
    return require(self, index >= least && index < count,
                   "there is no %s %d; add it first, and use the index that that returns", kind,
                   index);
}

static bool require_finite(marrow_builder *self, const float *numbers, size_t count,
                           const char *name)
{
    return require(self, !numbers || mr_are_finite(numbers, count),
                   "a number of \"%.100s\" is not finite; correct it", name);
}

static vec3s vector_or(const float given[3], vec3s otherwise)
{
    return given ? mr_vec3(given[0], given[1], given[2]) : otherwise;
}

int marrow_builder_add_bone(marrow_builder *builder, const char *name, int parent,
                            const float translation[3], const float rotation[3],
                            const float scale[3])
{
    marrow_model *model = builder->model;
    if (!is_sound(builder) || !require_index(builder, parent, MR_NONE, model->bone_count, "bone") ||
        !require(builder, model->bone_count < MR_MAX_BONES,
                 "there are more than the limit of 65,535 bones; split the model") ||
        !require_finite(builder, translation, 3, name) ||
        !require_finite(builder, rotation, 3, name) || !require_finite(builder, scale, 3, name))
        return MR_NONE;
    mr_bone *bone = mr_add_bone(model, mr_copy_string(model->arena, name), parent);
    if (bone)
        bone->rest =
            (mr_transform){vector_or(scale, bone->rest.scale),
                           glms_vec3_scale(vector_or(rotation, bone->rest.rotate), GLM_PIf / 180),
                           vector_or(translation, bone->rest.translate)};
    return is_sound(builder) ? model->bone_count - 1 : MR_NONE;
}

int marrow_builder_add_texture(marrow_builder *builder, const char *name, int width, int height,
                               const uint8_t *pixels)
{
    marrow_model *model = builder->model;
    if (!require(builder,
                 MR_MIN(width, height) >= 1 && MR_MAX(width, height) <= MARROW_MAX_IMAGE_SIDE,
                 "the texture \"%.100s\" is %dx%d; give sides from 1 to the limit of 16,384", name,
                 width, height))
        return MR_NONE;
    marrow_image image = {width, height};
    image.pixels = mr_copy(model->arena, pixels, mr_pixel_count(&image), sizeof *image.pixels);
    mr_texture texture = {mr_copy_string(model->arena, name)};
    if (image.pixels && mr_texture_from_image(model->arena, &image, &texture) &&
        MR_APPEND(model->arena, model->textures, model->texture_count))
        model->textures[model->texture_count - 1] = texture;
    return is_sound(builder) ? model->texture_count - 1 : MR_NONE;
}

int marrow_builder_add_material(marrow_builder *builder, const char *name, const float color[4],
                                const float emission[3], int texture)
{
    marrow_model *model = builder->model;
    if (!is_sound(builder) ||
        !require_index(builder, texture, MR_NONE, model->texture_count, "texture") ||
        !require_finite(builder, color, 4, name) || !require_finite(builder, emission, 3, name))
        return MR_NONE;
    mr_pbr pbr = mr_default_pbr();
    pbr.base = (mr_color){color[0], color[1], color[2], color[3]};
    pbr.alpha_mode = color[3] < 1 ? MR_ALPHA_BLEND : MR_ALPHA_OPAQUE;
    if (emission)
        pbr.emission = (mr_color){emission[0], emission[1], emission[2], 1};
    if (texture != MR_NONE)
        pbr.maps[MR_BASE_MAP] = mr_pbr_texture_of(model->textures[texture].name, texture);
    mr_material *material = mr_add_material(model, mr_copy_string(model->arena, name));
    if (material) {
        mr_apply_pbr(&pbr, material);
        material->pbr = mr_copy(model->arena, &pbr, 1, sizeof pbr);
    }
    return is_sound(builder) ? model->material_count - 1 : MR_NONE;
}

static void store(marrow_builder *self, int shape, mr_usage usage, int components,
                  const float *values)
{
    mr_vertices *vertices = self->vertices[shape];
    size_t count = (size_t)vertices->count * (size_t)components;
    if (require_finite(self, values, count, self->model->meshes[shape].node_name))
        vertices->attributes[usage] = (mr_attribute){
            mr_copy(self->model->arena, values, count, sizeof *values), components, .scale = 1};
}

static bool require_triangles(marrow_builder *self, const char *name, size_t vertex_count,
                              size_t index_count, const uint32_t *indices)
{
    require(self, vertex_count <= INT32_MAX && index_count <= INT32_MAX,
            "the shape \"%.100s\" is past the limit of 2^31 vertices or indices; split it", name);
    require(self, index_count % 3 == 0,
            "the shape \"%.100s\" has %zu indices; give three for each triangle", name,
            index_count);
    for (size_t at = 0; at < index_count && is_sound(self); at++)
        if (indices[at] >= vertex_count)
            require(self, false,
                    "index %zu of the shape \"%.100s\" is %u, and it has %zu vertices; count them "
                    "from 0",
                    at, name, indices[at], vertex_count);
    return is_sound(self);
}

int marrow_builder_add_shape(marrow_builder *builder, const char *name, int material, int bone,
                             size_t vertex_count, const float *positions, size_t index_count,
                             const uint32_t *indices)
{
    marrow_model *model = builder->model;
    if (!is_sound(builder) ||
        !require_index(builder, material, 0, model->material_count, "material") ||
        !require_index(builder, bone, 0, model->bone_count, "bone") ||
        !require_triangles(builder, name, vertex_count, index_count, indices))
        return MR_NONE;
    mr_arena *arena = model->arena;
    int index = model->shape_count;
    mr_stream stream = {MR_TRIANGLES, mr_copy(arena, indices, index_count, sizeof *indices),
                        (int)index_count, mr_index_bytes_for((int)vertex_count)};
    mr_set set = {MR_SKIN_NONE, mr_copy(arena, &bone, 1, sizeof bone), 1,
                  .streams = mr_copy(arena, &stream, 1, sizeof stream), 1};
    mr_vertices *vertices = mr_copy(arena, &(mr_vertices){(int)vertex_count}, 1, sizeof *vertices);
    mr_shape *shape = mr_add_shape(model, vertices);
    mr_mesh *mesh = mr_add_mesh(model, index, material);
    const char *kept = mr_copy_string(arena, name);
    if (!MR_RESERVE(arena, builder->vertices, (size_t)index + 1) || !shape || !mesh ||
        !is_sound(builder))
        return MR_NONE;
    builder->vertices[index] = vertices;
    shape->sets = mr_copy(arena, &set, 1, sizeof set);
    shape->set_count = 1;
    mesh->node_name = kept;
    store(builder, index, MR_POSITION, 3, positions);
    return is_sound(builder) ? index : MR_NONE;
}

void marrow_builder_set_attribute(marrow_builder *builder, int shape, marrow_attribute attribute,
                                  const float *values)
{
    static const struct {
        mr_usage usage;
        int components;
    } kinds[] = {[MARROW_NORMALS] = {MR_NORMAL, 3},
                 [MARROW_COLORS] = {MR_VERTEX_COLOR, 4},
                 [MARROW_UVS_0] = {MR_UV0, 2},
                 [MARROW_UVS_1] = {MR_UV1, 2},
                 [MARROW_UVS_2] = {MR_UV2, 2}};
    if (is_sound(builder) &&
        require_index(builder, shape, 0, builder->model->shape_count, "shape") &&
        require(builder, (unsigned)attribute < MR_COUNT(kinds),
                "there is no attribute %d; see marrow.h", attribute))
        store(builder, shape, kinds[attribute].usage, kinds[attribute].components, values);
}

/* Replaces one vertex's weights by their shares, and gives the entries of its bones in the table.
 */
static void weigh_vertex(marrow_builder *self, int *entry_of_bone, int *table, mr_set *set,
                         const int *bones, float *weights, float *entries, int count)
{
    double total = 0;
    for (int at = 0; at < count; at++) {
        if (weights[at] == 0 ||
            !require(self, weights[at] > 0, "a weight is %g; give none below 0", weights[at]) ||
            !require_index(self, bones[at], 0, self->model->bone_count, "bone"))
            continue;
        if (!entry_of_bone[bones[at]]) {
            table[set->bone_count++] = bones[at];
            entry_of_bone[bones[at]] = set->bone_count;
        }
        entries[at] = (float)(entry_of_bone[bones[at]] - 1);
        total += weights[at];
    }
    if (require(self, total > 0, "a vertex of a skin has no weight; give it one on some bone"))
        for (int at = 0; at < count; at++)
            weights[at] = (float)(weights[at] / total);
}

void marrow_builder_set_skin(marrow_builder *builder, int shape, int influences, const int *bones,
                             const float *weights)
{
    marrow_model *model = builder->model;
    if (!is_sound(builder) || !require_index(builder, shape, 0, model->shape_count, "shape") ||
        !require(builder, influences >= 1 && influences <= MR_MAX_INFLUENCES,
                 "a vertex cannot have %d weights; give from 1 to 16", influences))
        return;
    mr_arena *arena = model->arena;
    size_t count = (size_t)builder->vertices[shape]->count * (size_t)influences;
    float *shares = mr_copy(arena, weights, count, sizeof *weights),
          *entries = MR_NEW(arena, float, count);
    int *entry_of_bone = MR_NEW(arena, int, model->bone_count),
        *table = MR_NEW(arena, int, MR_MIN(count, (size_t)model->bone_count));
    mr_set *set = model->shapes[shape].sets;
    *set = (mr_set){MR_SKIN_SMOOTH, table, .streams = set->streams, 1};
    for (size_t at = 0; at < count && is_sound(builder); at += (size_t)influences)
        weigh_vertex(builder, entry_of_bone, table, set, bones + at, shares + at, entries + at,
                     influences);
    store(builder, shape, MR_BONE_INDEX, influences, entries);
    store(builder, shape, MR_BONE_WEIGHT, influences, shares);
    mr_release(arena, shares);
    mr_release(arena, entries);
    mr_release(arena, entry_of_bone);
}

/* Whether a material multiplies by vertex colours is known only once its shapes are. */
static void heed_vertex_colors(marrow_model *model)
{
    for (int at = 0; at < model->mesh_count; at++) {
        mr_material *material = &model->materials[model->meshes[at].material];
        if (material->pbr->vertex_colors ||
            !mr_has_attribute(model->shapes[at].vertices, MR_VERTEX_COLOR))
            continue;
        mr_pbr *pbr = mr_copy(model->arena, material->pbr, 1, sizeof *pbr);
        if (!pbr)
            return;
        pbr->vertex_colors = true;
        *material = mr_default_material(material->name);
        mr_apply_pbr(pbr, material);
        material->pbr = pbr;
    }
}

marrow_status marrow_builder_finish(marrow_context *context, marrow_builder *builder,
                                    marrow_model **model)
{
    mr_begin(context);
    *model = NULL;
    marrow_model *built = builder->model;
    if (!built)
        return mr_fail(context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "bad-value",
                       "this builder has given its model already; make another");
    if (*builder->fault)
        return mr_fail(context, MARROW_BAD_ARGUMENT, mr_model_place(built), "bad-value", "%s",
                       builder->fault);
    if (is_sound(builder))
        heed_vertex_colors(built);
    if (is_sound(builder))
        mr_check_model(context, built);
    if (mr_finish(context, built->arena, built->path) == MARROW_OK) {
        *model = built;
        builder->model = NULL;
    }
    return context->status;
}
