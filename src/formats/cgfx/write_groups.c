/* Animation groups, which list all that a clip may change. */
#include "formats/cgfx/writer.h"

const char *const mr_group_names[MR_MODEL_PARTS] = {"SkeletalAnimation", "MaterialAnimation",
                                                    "VisibilityAnimation"};

const mr_part_kind mr_group_order[MR_MODEL_PARTS] = {MR_SKELETAL_PART, MR_VISIBILITY_PART,
                                                     MR_MATERIAL_PART};

static const char *with(mr_arena *arena, const char *pattern, char mark, const char *text)
{
    const char *at = pattern ? strchr(pattern, mark) : NULL;
    return at && text ? mr_format(arena, "%.*s%s%s", (int)(at - pattern), pattern, text, at + 1)
                      : pattern;
}

static const char *member_path(mr_arena *arena, const mr_target *target, const char *owner,
                               int slot)
{
    return with(arena, with(arena, target->path, '#', mr_format(arena, "%d", slot)), '*', owner);
}

const char *mr_path_of_target(const mr_cgfx_writer *out, const mr_clip_target *target)
{
    return member_path(out->arena, mr_target_of(target), mr_target_name(out->model, target),
                       target->slot);
}

void mr_set_member_names(mr_cgfx_writer *out, size_t field, const mr_target *target,
                         const char *owner, int slot)
{
    const char *number = mr_format(out->arena, "%d", slot);
    if (target->property == MR_ANIMATES_MESH_VISIBILITY || strchr(target->path, '*'))
        mr_set_string(out, field, target->property == MR_ANIMATES_MESH_VISIBILITY ? number : owner);
    if (mr_part_with(target->property) != MR_MATERIAL_PART)
        return;
    const char *start = strchr(target->path, '.') + 1;
    mr_set_string(out, field + 4,
                  with(out->arena,
                       mr_copy_text(out->arena, start, (size_t)(strrchr(start, '.') - start)), '#',
                       number));
}

static int slots_in(const mr_material *material, const mr_target *target)
{
    return !strchr(target->path, '#')                 ? 1
           : target->property >= MR_ANIMATES_UV_SCALE ? material->coordinator_count
                                                      : material->mapper_count;
}

static void list_target(mr_cgfx_writer *out, const mr_submodel *submodel, const mr_target *target,
                        mr_group_entry **entries, int *count)
{
    const marrow_model *model = out->model;
    mr_property property = target->property;
    bool is_material = mr_part_with(property) == MR_MATERIAL_PART;
    mr_range owners = is_material                                  ? submodel->materials
                      : mr_part_with(property) == MR_SKELETAL_PART ? submodel->bones
                      : property == MR_ANIMATES_NODE_VISIBILITY    ? submodel->mesh_nodes
                                                                   : (mr_range){0, 1};
    for (int at = owners.first; at < owners.first + owners.count; at++) {
        const char *owner = is_material                                  ? model->materials[at].name
                            : mr_part_with(property) == MR_SKELETAL_PART ? model->bones[at].name
                            : property == MR_ANIMATES_NODE_VISIBILITY ? model->mesh_nodes[at].name
                                                                      : "";
        int slots = is_material ? slots_in(&model->materials[at], target)
                    : property == MR_ANIMATES_MESH_VISIBILITY ? submodel->meshes.count
                                                              : 1;
        for (int slot = 0; slot < slots && MR_APPEND(out->arena, *entries, *count); slot++)
            (*entries)[*count - 1] = (mr_group_entry){
                member_path(out->arena, target, owner, slot), owner, target, slot,
                property == MR_ANIMATES_MESH_VISIBILITY ? slot : at - owners.first};
    }
}

mr_group_entry *mr_list_group_entries(mr_cgfx_writer *out, const mr_submodel *submodel,
                                      mr_part_kind part, int *count)
{
    mr_group_entry *entries = NULL;
    for (const mr_target *target = mr_targets; target->path; target++)
        if (mr_part_with(target->property) == part)
            list_target(out, submodel, target, &entries, count);
    return entries;
}

/* A member as far as its tail, without its owner's and its sub-object's names. */
static size_t begin_member(mr_cgfx_writer *out, size_t field, const mr_target *target,
                           const char *path, bool is_old)
{
    const mr_group_member_form *form = mr_form_of_group_member(is_old);
    size_t at = mr_new_child(out, field, form->tail);
    mr_set_word(out, at + MR_OBJECT_TYPE, target->type_word);
    mr_set_string(out, at + MR_GROUP_MEMBER_PATH, path);
    mr_set_word(out, at + form->value_offset, target->offset);
    if (is_old)
        mr_set_word(out, at + MR_GROUP_MEMBER_OLD_VALUE_SIZE, target->size);
    mr_set_word(out, at + form->blend_index, target->blend);
    mr_set_word(out, at + form->object_kind, target->object_kind);
    mr_set_word(out, at + form->number, target->number);
    return at;
}

void mr_cgfx_write_group_member(mr_cgfx_writer *out, size_t field, const mr_group_entry *item,
                                bool is_old)
{
    const mr_target *target = item->target;
    size_t at = begin_member(out, field, target, item->name, is_old);
    if (is_old)
        mr_set_member_names(out, at + MR_GROUP_MEMBER_OLD_NAMES, target, item->owner, item->slot);
    if (strchr(target->path, '*'))
        mr_set_string(out, mr_new_block(out, 4), item->owner);
    if (strchr(target->path, '#'))
        mr_set_word(out, mr_new_block(out, 4), (uint32_t)item->slot);
    mr_set_word(out, mr_new_block(out, 4), target->object_kind);
}

/* The source's own list stays, unless a clip needs something that it lacks. */
static int keep_source_s_entries(mr_cgfx_writer *out, const mr_map *listed, mr_group_entry *entries,
                                 int count, mr_part_kind part)
{
    const marrow_model *model = out->model;
    if (!listed || !entries || mr_arena_state(out->arena) != MR_MEMORY_FINE)
        return count;
    for (const mr_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++) {
        for (int index = 0; index < clip->channel_count; index++) {
            const mr_clip_target *at = &clip->channels[index].target;
            const char *path = mr_path_of_target(out, at);
            if (mr_part_with(at->property) == part &&
                (!path || mr_map_get_name(listed, path) == MR_NONE))
                return count;
        }
    }
    int kept = 0;
    for (int at = 0; at < count; at++)
        if (mr_map_get_name(listed, entries[at].name) != MR_NONE)
            entries[kept++] = entries[at];
    return kept;
}

typedef struct {
    uint32_t flags, member_kind, timing;
    size_t blend_count;
    uint32_t blends[5];
} group_form;

/* A group without its members. */
static size_t begin_group(mr_cgfx_writer *out, size_t field, const group_form *form,
                          const char *name)
{
    size_t at = mr_new_child(out, field, MR_GROUP_SIZE);
    mr_set_string(out, at + MR_GROUP_NAME, name);
    mr_set_word(out, at + MR_OBJECT_TYPE, MR_PLAIN_TYPE);
    mr_set_word(out, at + MR_GROUP_FLAGS, form->flags);
    mr_set_word(out, at + MR_GROUP_MEMBER_KIND, form->member_kind);
    mr_set_word(out, at + MR_GROUP_TIMING, form->timing);
    size_t blends =
        mr_new_array(out, at + MR_GROUP_BLEND_OPERATIONS, form->blend_count, sizeof *form->blends);
    mr_set_bytes(out, blends, form->blends, form->blend_count * sizeof *form->blends);
    return at;
}

static const group_form model_forms[MR_MODEL_PARTS] = {
    [MR_SKELETAL_PART] =
        {MR_GROUP_HAS_TRANSFORMS, MR_GROUP_OF_BONES, MR_AFTER_CULLING, 1, {MR_BLENDS_TRANSFORMS}},
    [MR_MATERIAL_PART] = {0,
                          MR_GROUP_OF_MATERIALS,
                          MR_AFTER_CULLING,
                          4,
                          {MR_BLENDS_COLORS, MR_BLENDS_TEXTURES, MR_BLENDS_VECTOR2,
                           MR_BLENDS_FLOATS}},
    [MR_VISIBILITY_PART] = {
        0, MR_GROUP_OF_VISIBILITY, MR_BEFORE_WORLD_UPDATE, 1, {MR_BLENDS_BOOLEANS}}};

uint32_t mr_blend_operation_of(const mr_target *target)
{
    return model_forms[mr_part_with(target->property)].blends[target->blend];
}

size_t mr_cgfx_begin_group(mr_cgfx_writer *out, size_t field, mr_part_kind part)
{
    return begin_group(out, field, &model_forms[part], mr_group_names[part]);
}

static void write_group(mr_cgfx_writer *out, size_t field, const mr_submodel *submodel,
                        mr_part_kind part)
{
    size_t at = mr_cgfx_begin_group(out, field, part);
    int count = 0;
    mr_group_entry *entries = mr_list_group_entries(out, submodel, part, &count);
    count = keep_source_s_entries(out, submodel->animatable, entries, count, part);
    size_t dictionary = MR_DICTIONARY_OF(out, at + MR_GROUP_MEMBERS, entries, count);
    for (int index = 0; entries && dictionary && index < count; index++)
        mr_cgfx_write_group_member(out, mr_dictionary_slot(dictionary, index), &entries[index],
                                   true);
    mr_release(out->arena, entries);
}

void mr_cgfx_write_groups(mr_cgfx_writer *out, size_t field, const mr_submodel *submodel)
{
    const char *names[MR_MODEL_PARTS];
    for (int at = 0; at < MR_MODEL_PARTS; at++)
        names[at] = mr_group_names[mr_group_order[at]];
    int first = submodel->bones.count == 0;
    size_t dictionary =
        mr_new_dictionary(out, field, names + first, sizeof *names, MR_MODEL_PARTS - first);
    for (int at = first; at < MR_MODEL_PARTS; at++)
        write_group(out, mr_dictionary_slot(dictionary, at - first), submodel, mr_group_order[at]);
}

#define OF_LIGHT(name, field, size, blend, number)                                                 \
    {                                                                                              \
        name, .type_word = MR_TYPE_LIGHT_MEMBER, field, size, blend, MR_IN_FRAGMENT_LIGHT, number  \
    }

void mr_cgfx_write_light_group(mr_cgfx_writer *out, size_t field)
{
    static const char *const name = "LightAnimation";
    static const group_form form = {0,
                                    MR_GROUP_OF_LIGHT,
                                    MR_BEFORE_WORLD_UPDATE,
                                    5,
                                    {MR_BLENDS_TRANSFORMS, MR_BLENDS_COLORS, MR_BLENDS_VECTOR3,
                                     MR_BLENDS_FLOATS, MR_BLENDS_BOOLEANS}};
    static const mr_target members[] = {
        {"Transform", .type_word = MR_TYPE_TRANSFORM_MEMBER, MR_NODE_TRANSFORM, MR_TRANSFORM_SIZE,
         0, MR_IN_TRANSFORM},
        OF_LIGHT("Ambient", MR_LIGHT_AMBIENT, MR_FLOAT_COLOR_SIZE, 1, 0),
        OF_LIGHT("Diffuse", MR_LIGHT_DIFFUSE, MR_FLOAT_COLOR_SIZE, 1, 1),
        OF_LIGHT("Specular0", MR_FRAGMENT_LIGHT_SPECULAR0, MR_FLOAT_COLOR_SIZE, 1, 2),
        OF_LIGHT("Specular1", MR_FRAGMENT_LIGHT_SPECULAR1, MR_FLOAT_COLOR_SIZE, 1, 3),
        OF_LIGHT("Direction", MR_FRAGMENT_LIGHT_DIRECTION, MR_VECTOR_SIZE, 2, 4),
        OF_LIGHT("DistanceAttenuationStart", MR_FRAGMENT_LIGHT_ATTENUATION_START, sizeof(float), 3,
                 5),
        OF_LIGHT("DistanceAttenuationEnd", MR_FRAGMENT_LIGHT_ATTENUATION_END, sizeof(float), 3, 6),
        {"IsLightEnabled", .type_word = MR_TYPE_LIGHT_MEMBER, MR_LIGHT_ENABLED, 1, 4, MR_IN_LIGHT}};
    size_t groups = mr_new_dictionary(out, field, &name, 0, 1);
    size_t group = begin_group(out, mr_dictionary_slot(groups, 0), &form, name);
    size_t dictionary = mr_new_dictionary(out, group + MR_GROUP_MEMBERS, &members->path,
                                          sizeof *members, MR_COUNT(members));
    for (int index = 0; index < MR_COUNT(members); index++) {
        begin_member(out, mr_dictionary_slot(dictionary, index), &members[index],
                     members[index].path, true);
        /* Unlike a model's members, only the first repeats its kind. */
        if (index == 0)
            mr_set_word(out, mr_new_block(out, 4), members[index].object_kind);
    }
}
