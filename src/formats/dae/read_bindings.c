/* Which material an instance gives each primitive, and which UVs each of that one's maps takes. */
#include "formats/dae/reader.h"

static mr_element *binding_for(mr_dae_reader *self, mr_element *instance,
                               const mr_dae_geometry *geometry, const char *symbol)
{
    mr_element *list = mr_dae_child(self, mr_dae_child(self, instance, "bind_material"),
                                    "technique_common"),
               *found = mr_dae_find(self, list, MR_DAE_BINDING, symbol);
    if (mr_dae_is(found, "instance_material"))
        return found;
    /* One primitive and one material belong together, whatever they are called. */
    found = mr_dae_child(self, list, "instance_material");
    return found && geometry->primitive_count == 1 && !mr_dae_next(self, found, "instance_material")
               ? found
               : NULL;
}

/* Without a binding, a name such as CHANNEL1 or UVSET1 goes by its number. */
static int uvs_called(mr_dae_reader *self, mr_element *binding, const mr_dae_primitive *primitive,
                      const char *name)
{
    mr_element *input = mr_dae_find(self, binding, MR_DAE_BINDING, name);
    const char *digits = name + strcspn(name, "0123456789");
    size_t set = mr_dae_is(input, "bind_vertex_input") ? mr_dae_count(self, input, "input_set", 0)
                 : *digits ? (size_t)MR_MIN(strtoull(digits, NULL, 10), SIZE_MAX)
                           : SIZE_MAX;
    self->steps += (size_t)primitive->uv_count;
    for (int at = 0; at < primitive->uv_count; at++)
        if (primitive->uvs[at].set == set)
            return at;
    return 0;
}

/* A set keeps its number if it can. One past our three takes the place of one that is not drawn. */
static int set_for(const int wanted[MR_DRAWN_MAPS], const int uvs[MR_UV_SETS], int own)
{
    int spare = MR_NONE;
    for (int set = 0; set < MR_UV_SETS; set++) {
        bool is_drawn = false;
        for (int role = 0; role < MR_DRAWN_MAPS; role++)
            is_drawn |= wanted[role] != MR_NONE && wanted[role] == uvs[set];
        if (uvs[set] == own)
            return set;
        spare = is_drawn ? spare : set;
    }
    return MR_MAX(spare, 0);
}

/* The first primitive that has the material decides its maps' sets, and later ones are arranged to
 * suit. */
static void bind_uvs(mr_dae_reader *self, mr_dae_material *material, mr_element *binding,
                     const mr_dae_primitive *primitive, int uvs[MR_UV_SETS])
{
    mr_pbr_texture *maps = self->import.surfaces[material->index].maps;
    int wanted[MR_DRAWN_MAPS];
    for (int role = 0; role < MR_DRAWN_MAPS; role++)
        wanted[role] = maps[role].present
                           ? uvs_called(self, binding, primitive, material->uv_names[role])
                           : MR_NONE;
    bool is_taken[MR_UV_SETS] = {0};
    for (int role = 0; role < MR_DRAWN_MAPS; role++) {
        int *set = &maps[role].coordinator.uv_set;
        if (wanted[role] == MR_NONE)
            continue;
        *set = material->is_bound ? *set : set_for(wanted, uvs, wanted[role]);
        if (is_taken[*set] && uvs[*set] != wanted[role])
            mr_import_leaves_out(&self->import, mr_dae_line(binding ? binding : primitive->element),
                                 "give this object a material of its own",
                                 "this choice of UVs for the %s map of \"%.200s\"",
                                 mr_map_role_name((mr_map_role)role),
                                 mr_dae_label(material->element));
        else
            uvs[*set] = wanted[role];
        is_taken[*set] = true;
    }
    material->is_bound = true;
}

int mr_dae_bind(mr_dae_reader *self, mr_element *instance, const mr_dae_geometry *geometry,
                const mr_dae_primitive *primitive, int uvs[MR_UV_SETS])
{
    for (int set = 0; set < MR_UV_SETS; set++)
        uvs[set] = set < primitive->uv_count ? set : MR_NONE;
    if (primitive->uv_count > MR_UV_SETS &&
        !mr_dae_facts_of(self, primitive->element)->is_accounted_for)
        mr_import_leaves_out(
            &self->import, mr_dae_line(primitive->element), "those that textures use are kept",
            "each UV set past three of \"%.200s\"", mr_dae_label(geometry->element));
    mr_dae_facts_of(self, primitive->element)->is_accounted_for = true;

    const char *symbol = mr_dae_attribute(primitive->element, "material");
    mr_element *binding = binding_for(self, instance, geometry, symbol),
               *element = binding ? mr_dae_follow(self, binding, "target", "material")
                                  : mr_dae_resolve(self, instance, symbol, "material");
    if (*symbol && !binding && !element)
        mr_warn(self->context, mr_dae_at(self, instance), "unresolved-reference",
                "no material is bound to \"%.200s\" of \"%.200s\", so it is plain grey; bind one "
                "with an <instance_material>",
                symbol, mr_dae_label(geometry->element));
    mr_dae_material *material = element ? mr_dae_facts_of(self, element)->made : NULL;
    if (material && primitive->uv_count)
        bind_uvs(self, material, binding, primitive, uvs);
    return material ? material->index : MR_NONE;
}
