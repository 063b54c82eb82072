/* Skins and morphs. */
#include <inttypes.h>

#include "formats/dae/reader.h"

static mr_element *needed_input(mr_dae_reader *self, mr_element *owner, const char *part,
                                const char *semantic)
{
    mr_element *input = mr_dae_input(self, mr_dae_child(self, owner, part), semantic);
    const char *wanted =
        input ? NULL : mr_format(self->scratch, "a <%s> with the input %s", part, semantic);
    if (wanted)
        mr_dae_lacks(self, owner, wanted);
    return input;
}

static bool has_enough(mr_dae_reader *self, mr_element *element, const char *things, size_t found,
                       uint64_t needed)
{
    if (found < needed)
        mr_error(self->context, mr_dae_at(self, element), "wrong-count",
                 "<%s> has %zu %s, and needs %" PRIu64 "; export the file again", element->name,
                 found, things, needed);
    return found >= needed;
}

static bool read_joints(mr_dae_reader *self, mr_element *skin, mr_dae_mesh *mesh)
{
    mr_element *shape = mr_dae_child(self, skin, "bind_shape_matrix");
    const float *by_rows = shape && shape->content.count ? mr_dae_floats(self, shape, 16) : NULL;
    mesh->bind_shape = by_rows ? mr_dae_matrix(by_rows) : glms_mat4_identity();
    mesh->joints = mr_dae_words_of(self, needed_input(self, skin, "joints", "JOINT"));
    const mr_dae_table *binds =
        mr_dae_numbers_of(self, needed_input(self, skin, "joints", "INV_BIND_MATRIX"));
    if (!mesh->joints || !binds ||
        !has_enough(self, skin, "inverse bind matrices", binds->count * binds->width / 16,
                    mesh->joints->count))
        return false;
    mesh->inverse_binds = MR_NEW(self->scratch, mat4s, mesh->joints->count);
    for (size_t at = 0; mesh->inverse_binds && at < mesh->joints->count; at++)
        mesh->inverse_binds[at] = mr_dae_matrix(binds->numbers + 16 * at);
    return mesh->inverse_binds != NULL;
}

typedef struct {
    const mr_dae_table *joints, *weights;
    size_t joint_offset, weight_offset, stride;
    int *entries; /* among the skin's joints, for each of these */
} weight_inputs;

/* The weights may name their joints in a list of their own. */
static int *match_joints(mr_dae_reader *self, const mr_dae_table *own, const mr_dae_table *skin)
{
    int *entries = MR_NEW(self->scratch, int, own->count);
    mr_map by_name = {0};
    self->steps += own->count + skin->count;
    for (size_t at = 0; own != skin && at < skin->count; at++)
        mr_map_put_name(self->scratch, &by_name, skin->words[at * skin->width], (int)at);
    for (size_t at = 0; entries && at < own->count; at++)
        entries[at] =
            own == skin ? (int)at : mr_map_get_name(&by_name, own->words[at * own->width]);
    mr_map_release(self->scratch, &by_name);
    return entries;
}

static bool find_weight_inputs(mr_dae_reader *self, mr_element *skin, const mr_dae_mesh *mesh,
                               weight_inputs *inputs)
{
    mr_element *joint = needed_input(self, skin, "vertex_weights", "JOINT"),
               *weight = needed_input(self, skin, "vertex_weights", "WEIGHT");
    *inputs = (weight_inputs){mr_dae_words_of(self, joint), mr_dae_numbers_of(self, weight),
                              mr_dae_count(self, joint, "offset", 0),
                              mr_dae_count(self, weight, "offset", 0), 1};
    if (!inputs->joints || !inputs->weights)
        return false;
    MR_DAE_EACH(input, self, joint->parent, "input")
        inputs->stride = MR_MAX(inputs->stride, mr_dae_count(self, input, "offset", 0) + 1);
    inputs->entries = match_joints(self, inputs->joints, mesh->joints);
    return mr_dae_goes_on(self);
}

/* Joint -1 is the bind shape itself. */
static bool read_weight(mr_dae_reader *self, const mr_element *list, const weight_inputs *inputs,
                        const uint32_t *indices, mr_point_weight *result)
{
    uint32_t joint = indices[inputs->joint_offset], weight = indices[inputs->weight_offset];
    if (joint != MR_NO_ITEM && (joint >= inputs->joints->count || inputs->entries[joint] < 0)) {
        mr_error(self->context, mr_dae_at(self, list), "bone-index-range",
                 "vertex %u has joint %u, which is not among the skin's; export the file again",
                 result->point, joint);
        return false;
    }
    if (weight >= inputs->weights->count) {
        mr_error(self->context, mr_dae_at(self, list), "index-range",
                 "vertex %u has weight %d, which is outside the %zu of its source; export the file "
                 "again",
                 result->point, (int)weight, inputs->weights->count);
        return false;
    }
    result->joint = joint == MR_NO_ITEM ? result->joint : inputs->entries[joint];
    result->weight = inputs->weights->numbers[weight * inputs->weights->width];
    return true;
}

static bool read_weights(mr_dae_reader *self, mr_element *skin, mr_dae_mesh *mesh)
{
    weight_inputs inputs;
    if (!find_weight_inputs(self, skin, mesh, &inputs))
        return false;
    mr_element *owner = mr_dae_child(self, skin, "vertex_weights"),
               *counts = mr_dae_child(self, owner, "vcount"),
               *list = mr_dae_child(self, owner, "v");
    size_t point_count = counts ? counts->content.count : 0, made = 0;
    uint64_t total = 0;
    const uint32_t *sizes = counts ? counts->content.items : NULL;
    if (point_count != mesh->geometry->point_count)
        mr_warn(self->context, mr_dae_at(self, owner), "stated-count",
                "the skin has weights for %zu vertices, but its mesh has %u; export the file again",
                point_count, mesh->geometry->point_count);
    point_count = MR_MIN(point_count, mesh->geometry->point_count);
    for (size_t at = 0; at < point_count; at++)
        total += sizes[at];
    if (!has_enough(self, list ? list : owner, "weights",
                    list ? list->content.count / inputs.stride : 0, total))
        return false;
    int loose = (int)mesh->joints->count;
    mr_point_weight *weights = MR_NEW(self->scratch, mr_point_weight, (size_t)total);
    for (uint32_t point = 0; weights && list && point < point_count; point++) {
        for (uint32_t at = 0; at < sizes[point]; at++, made++) {
            weights[made] = (mr_point_weight){point, loose};
            if (!read_weight(self, list, &inputs,
                             (const uint32_t *)list->content.items + made * inputs.stride,
                             &weights[made]))
                return false;
            mesh->has_loose_points |= weights[made].joint == loose;
        }
    }
    mr_polygons weighed = {.point_count = mesh->geometry->point_count};
    self->steps += weighed.point_count;
    mesh->has_loose_points |=
        mr_import_weights(&self->import, mr_dae_line(owner), &weighed, weights, made, loose);
    mesh->bone_indices = weighed.layers[MR_BONE_INDEX];
    mesh->bone_weights = weighed.layers[MR_BONE_WEIGHT];
    mr_release(self->scratch, weights);
    return true;
}

static void *read_morph_weights(mr_dae_reader *self, mr_element *morph)
{
    const mr_dae_table *table =
        mr_dae_numbers_of(self, needed_input(self, morph, "targets", "MORPH_WEIGHT"));
    mr_dae_track *track = table ? mr_dae_new_track(self, MR_DAE_WEIGHTS) : NULL;
    if (!track)
        return NULL;
    mr_dae_add_step(self, track, table->element, MR_DAE_NUMBERS, table->numbers,
                    table->count * table->width);
    const mr_element *array = mr_dae_child(self, table->element, "float_array");
    if (array)
        mr_dae_facts_of(self, array)->step = track->first_step;
    return track;
}

mr_dae_track *mr_dae_morph_weights(mr_dae_reader *self, mr_element *morph)
{
    return mr_dae_once(self, morph, read_morph_weights);
}

/* NULL after a message. */
static const mr_dae_geometry *read_target(mr_dae_reader *self, mr_element *input, const char *id,
                                          const mr_dae_geometry *base)
{
    mr_element *element = mr_dae_resolve(self, input, id, "geometry");
    const mr_dae_mesh *target = mr_dae_read_geometry(self, element);
    if (!element)
        mr_dae_warn_of_reference(self, input, id, "geometry");
    if (!target || target->geometry->point_count == base->point_count)
        return target ? target->geometry : NULL;
    mr_import_leaves_out(&self->import, mr_dae_line(element), "apply modifiers before exporting",
                         "morph target \"%.200s\", which has %u vertices where its mesh has %u,",
                         mr_dae_label(element), target->geometry->point_count, base->point_count);
    return NULL;
}

static void read_morph(mr_dae_reader *self, mr_element *morph, mr_dae_mesh *mesh)
{
    static const char *const methods[] = {"NORMALIZED", "RELATIVE", NULL};
    mr_element *input = needed_input(self, morph, "targets", "MORPH_TARGET");
    const mr_dae_table *ids = mr_dae_words_of(self, input);
    mr_dae_track *weights = mr_dae_morph_weights(self, morph);
    if (!ids || !weights || !has_enough(self, morph, "weights", weights->count, ids->count) ||
        !has_enough(self, morph, "targets", ids->count, weights->count) || ids->count == 0)
        return;
    mesh->targets_are_relative =
        mr_dae_choice(self, morph, mr_dae_attribute(morph, "method"), methods, 0);
    mesh->targets = MR_NEW(self->scratch, const mr_dae_geometry *, ids->count);
    for (size_t at = 0; mesh->targets && at < ids->count && mr_dae_goes_on(self); at++)
        mesh->targets[at] = read_target(self, input, ids->words[at * ids->width], mesh->geometry);
    mesh->weights = weights;
}

static mr_element *deformer_of(mr_dae_reader *self, const mr_element *controller)
{
    mr_element *skin = mr_dae_child(self, controller, "skin");
    return skin ? skin : mr_dae_child(self, controller, "morph");
}

/* It morphs before it is skinned, so a skin may rest on a morph, and nothing else on either. */
static const mr_dae_mesh *read_base(mr_dae_reader *self, mr_element *deformer)
{
    const char *url = mr_dae_attribute(deformer, "source");
    mr_element *base = mr_dae_resolve(self, deformer, url, "geometry");
    base = base ? base : mr_dae_resolve(self, deformer, url, "controller");
    if (!base) {
        mr_dae_warn_of_reference(self, deformer, url, "geometry");
    } else if (mr_dae_is(base, "controller") &&
               !(mr_dae_is(deformer, "skin") && mr_dae_is(deformer_of(self, base), "morph"))) {
        mr_import_leaves_out(&self->import, mr_dae_line(deformer),
                             "give a mesh at most one morph, and then one skin",
                             "the <%s> of controller \"%.200s\"", deformer->name, url);
        return NULL;
    }
    return mr_dae_is(deformer, "skin") ? mr_dae_read_mesh(self, base)
                                       : mr_dae_read_geometry(self, base);
}

static void *read_controller(mr_dae_reader *self, mr_element *controller)
{
    mr_element *deformer = deformer_of(self, controller);
    if (!deformer) {
        mr_dae_lacks(self, controller, "a <skin> or a <morph>");
        return NULL;
    }
    const mr_dae_mesh *base = read_base(self, deformer);
    mr_dae_mesh *mesh = base ? mr_copy(self->scratch, base, 1, sizeof *base) : NULL;
    if (!mesh)
        return NULL;
    mesh->cuts = NULL;
    if (mr_dae_is(deformer, "morph"))
        read_morph(self, deformer, mesh);
    else if (!read_joints(self, deformer, mesh) || !read_weights(self, deformer, mesh))
        mesh->joints = NULL;
    return mesh;
}

mr_dae_mesh *mr_dae_read_mesh(mr_dae_reader *self, mr_element *element)
{
    /* Blender names the bare geometry, and means it with its shape keys. */
    const mr_element *morph =
        self->is_from_blender && mr_dae_is(element, "geometry")
            ? mr_dae_find(self, self->root, MR_DAE_MORPHED, mr_dae_attribute(element, "id"))
            : NULL;
    if (morph && mr_dae_is(morph->parent, "controller") &&
        deformer_of(self, morph->parent) == morph)
        element = morph->parent;
    return mr_dae_is(element, "controller") ? mr_dae_once(self, element, read_controller)
                                            : mr_dae_read_geometry(self, element);
}
