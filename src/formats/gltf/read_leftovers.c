/* What a file holds and a model does not. It is a warning at once if a picture would show it, and
 * otherwise it is said when the model is written. */
#include <stdlib.h>

#include "formats/gltf/document.h"

typedef enum { EXTRAS, CUSTOM_ATTRIBUTES, FURTHER_SETS, MORPHED_TANGENTS, NODES, KINDS } kind;

/* Jansson has bounded the depth. */
static bool has_extras(json_t *value)
{
    json_t *extras = json_object_get(value, "extras"), *inner = NULL;
    size_t names = json_object_get(value, "primitives") && json_object_get(extras, "targetNames"),
           at = 0;
    if (extras && !(json_is_object(extras) && json_object_size(extras) == names))
        return true;
    const char *key = NULL;
    json_object_foreach(value, key, inner) {
        if (has_extras(inner))
            return true;
    }
    json_array_foreach(value, at, inner) {
        if (has_extras(inner))
            return true;
    }
    return false;
}

static bool is_further_set(const char *name, const mr_uv_plan plans[MR_UV_SETS])
{
    if (!mr_starts_with(name, "TEXCOORD_"))
        return mr_starts_with(name, "COLOR_") && !mr_same(name, "COLOR_0");
    long number = strtol(name + strlen("TEXCOORD_"), NULL, 10);
    for (int set = 0; set < MR_UV_SETS; set++)
        if (number == (plans[set].needed ? plans[set].from : set))
            return false;
    return true;
}

/* Returns whether a morph target changes how the surface is painted. */
static bool look_over(const mr_gltf *gltf, json_t *primitive, bool found[KINDS])
{
    json_t *link = json_object_get(primitive, "material"), *target = NULL, *unused = NULL;
    double number = link ? json_number_value(link) : -1;
    int count = mr_count_of(gltf, "materials"),
        material = number >= 0 && number < count ? (int)number : count;
    const char *name = NULL;
    json_object_foreach(json_object_get(primitive, "attributes"), name, unused) {
        found[CUSTOM_ATTRIBUTES] |= *name == '_';
        found[FURTHER_SETS] |= is_further_set(name, gltf->uv_plans[material]);
    }
    bool repaints = false;
    size_t at = 0;
    json_array_foreach(json_object_get(primitive, "targets"), at, target) {
        json_object_foreach(target, name, unused) {
            found[MORPHED_TANGENTS] |= mr_same(name, "TANGENT");
            repaints |= mr_starts_with(name, "TEXCOORD_") || mr_starts_with(name, "COLOR_");
        }
    }
    return repaints;
}

void mr_note_leftovers(mr_gltf *gltf)
{
    static const char *const words[KINDS] = {"extras", "custom attributes",
                                             "further sets of UVs or colours", "morphed tangents",
                                             "nodes outside the scene"};
    bool found[KINDS] = {[EXTRAS] = has_extras(gltf->root.json)}, repaints = false;
    for (int at = 0; at < mr_count_of(gltf, "nodes"); at++)
        found[NODES] |= gltf->bone_of_node[at] == MR_NONE;
    for (int at = 0; at < mr_count_of(gltf, "meshes"); at++) {
        mr_value mesh = mr_gltf_entry(gltf, "meshes", at);
        json_t *primitive = NULL;
        size_t index = 0;
        json_array_foreach(json_object_get(mesh.json, "primitives"), index, primitive) {
            if (!look_over(gltf, primitive, found) || repaints)
                continue;
            repaints = true;
            mr_warn(gltf->context, mr_place_of(gltf, &mesh), "undrawn-morph",
                    "morph targets change only positions and normals here, and not UVs or "
                    "colours; animate the material instead");
        }
    }
    mr_origin *origin = &gltf->model->origin;
    for (kind at = 0; at < KINDS; at++)
        if (found[at])
            origin->unread = origin->unread
                                 ? mr_format(gltf->arena, "%s, %s", origin->unread, words[at])
                                 : words[at];
}
