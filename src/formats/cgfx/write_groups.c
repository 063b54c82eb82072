/* Animation groups, which list all that a clip may change. */
#include "formats/cgfx/writer.h"

const char *const mr_group_names[MR_PART_COUNT] = {"SkeletalAnimation", "MaterialAnimation",
                                                   "VisibilityAnimation"};

typedef struct {
    const char *name, *owner;
    const mr_target *target;
    int slot;
} entry;

static const char *with(mr_arena *arena, const char *pattern, char mark, const char *text)
{
    const char *at = pattern ? strchr(pattern, mark) : NULL;
    return at && text ? mr_format(arena, "%.*s%s%s", (int)(at - pattern), pattern, text, at + 1)
                      : pattern;
}

const char *mr_member_path(mr_arena *arena, const mr_target *target, const char *owner, int slot)
{
    return with(arena, with(arena, target->path, '#', mr_format(arena, "%d", slot)), '*', owner);
}

void mr_set_member_names(mr_cgfx_writer *out, size_t field, const mr_target *target,
                         const char *owner, int slot)
{
    const char *number = mr_format(out->arena, "%d", slot);
    if (target->driven == MR_DRIVES_MESH || strchr(target->path, '*'))
        mr_set_string(out, field, target->driven == MR_DRIVES_MESH ? number : owner);
    if (mr_part_driving(target->driven) != MR_MATERIAL_PART)
        return;
    const char *start = strchr(target->path, '.') + 1;
    mr_set_string(out, field + 4,
                  with(out->arena,
                       mr_copy_text(out->arena, start, (size_t)(strrchr(start, '.') - start)), '#',
                       number));
}

static int slots_in(const mr_material *material, const mr_target *target)
{
    return !strchr(target->path, '#')             ? 1
           : target->driven >= MR_DRIVES_UV_SCALE ? material->coordinator_count
                                                  : material->mapper_count;
}

static void list_target(mr_cgfx_writer *out, const mr_submodel *submodel, const mr_target *target,
                        entry **entries, int *count)
{
    const marrow_model *model = out->model;
    mr_driven driven = target->driven;
    bool is_material = mr_part_driving(driven) == MR_MATERIAL_PART;
    mr_range owners = is_material                     ? submodel->materials
                      : driven == MR_DRIVES_BONE      ? submodel->bones
                      : driven == MR_DRIVES_MESH_NODE ? submodel->mesh_nodes
                                                      : (mr_range){0, 1};
    for (int at = owners.first; at < owners.first + owners.count; at++) {
        const char *owner = is_material                     ? model->materials[at].name
                            : driven == MR_DRIVES_BONE      ? model->bones[at].name
                            : driven == MR_DRIVES_MESH_NODE ? model->mesh_nodes[at].name
                                                            : "";
        int slots = is_material                ? slots_in(&model->materials[at], target)
                    : driven == MR_DRIVES_MESH ? submodel->meshes.count
                                               : 1;
        for (int slot = 0; slot < slots && MR_APPEND(out->arena, *entries, *count); slot++)
            (*entries)[*count - 1] =
                (entry){mr_member_path(out->arena, target, owner, slot), owner, target, slot};
    }
}

static void write_entry(mr_cgfx_writer *out, size_t field, const entry *item)
{
    const mr_target *target = item->target;
    size_t at = mr_new_child(out, field, 0x28);
    MR_SET_WORDS(out, at, target->type_word, 0, 0, 0, target->offset, target->size, target->blend,
                 target->object_kind, target->number);
    mr_set_string(out, at + 4, item->name);
    mr_set_member_names(out, at + 8, target, item->owner, item->slot);
    if (strchr(target->path, '*'))
        mr_set_string(out, mr_new_block(out, 4), item->owner);
    if (strchr(target->path, '#'))
        mr_set_word(out, mr_new_block(out, 4), (uint32_t)item->slot);
    mr_set_word(out, mr_new_block(out, 4), target->object_kind);
}

/* The source's own list stays, unless a clip needs something that it lacks. */
static int keep_source_s_entries(mr_cgfx_writer *out, const mr_map *listed, entry *entries,
                                 int count, mr_part_kind part)
{
    const marrow_model *model = out->model;
    if (!listed || !entries || mr_arena_state(out->arena) != MR_MEMORY_FINE)
        return count;
    for (const mr_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++) {
        if (clip->track_count)
            return count;
        for (const mr_clip_member *at = clip->members; at < clip->members + clip->member_count;
             at++) {
            const char *path = mr_member_path(out->arena, mr_target_of(at), at->owner, at->slot);
            if (mr_part_driving(at->driven) == part &&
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

static void write_group(mr_cgfx_writer *out, size_t field, const mr_submodel *submodel,
                        mr_part_kind part)
{
    static const uint32_t blends[MR_PART_COUNT][4] = {{8}, {3, 7, 5, 2}, {0}};
    size_t at = mr_new_child(out, field, 0x24), blend_count = part == MR_MATERIAL_PART ? 4 : 1;
    MR_SET_WORDS(out, at, MR_PLAIN_TYPE, part == MR_SKELETAL_PART, 0, part + 1);
    mr_set_string(out, at + 8, mr_group_names[part]);
    mr_set_word(out, at + 0x20, part != MR_VISIBILITY_PART);
    mr_set_bytes(out, mr_new_array(out, at + 0x18, blend_count, 4), blends[part], 4 * blend_count);
    entry *entries = NULL;
    int count = 0;
    for (const mr_target *target = mr_targets; target->path; target++)
        if (mr_part_driving(target->driven) == part)
            list_target(out, submodel, target, &entries, &count);
    count = keep_source_s_entries(out, submodel->animatable, entries, count, part);
    size_t dictionary = MR_DICTIONARY_OF(out, at + 0x10, entries, count);
    for (int index = 0; entries && dictionary && index < count; index++)
        write_entry(out, mr_dictionary_slot(dictionary, index), &entries[index]);
    mr_release(out->arena, entries);
}

void mr_cgfx_write_groups(mr_cgfx_writer *out, size_t field, const mr_submodel *submodel)
{
    static const mr_part_kind order[] = {MR_SKELETAL_PART, MR_VISIBILITY_PART, MR_MATERIAL_PART};
    const char *names[MR_PART_COUNT];
    for (int at = 0; at < MR_PART_COUNT; at++)
        names[at] = mr_group_names[order[at]];
    int first = submodel->bones.count == 0;
    size_t dictionary =
        mr_new_dictionary(out, field, names + first, sizeof *names, MR_PART_COUNT - first);
    for (int at = first; at < MR_PART_COUNT; at++)
        write_group(out, mr_dictionary_slot(dictionary, at - first), submodel, order[at]);
}

void mr_cgfx_write_light_group(mr_cgfx_writer *out, size_t field)
{
    enum { TRANSFORM = 0x00800000, LIGHT = 0x00100000, MEMBER_KIND = 4 };
    static const char *const name = "LightAnimation";
    static const uint32_t blends[] = {8, 3, 6, 2, 0};
    static const struct {
        const char *name;
        uint32_t offset, size, blend, object_kind, number;
    } members[] = {{"Transform", 0x30, 0x24, 0, 9, 0},
                   {"Ambient", 0xBC, 0x10, 1, 13, 0},
                   {"Diffuse", 0xCC, 0x10, 1, 13, 1},
                   {"Specular0", 0xDC, 0x10, 1, 13, 2},
                   {"Specular1", 0xEC, 0x10, 1, 13, 3},
                   {"Direction", 0x10C, 0xC, 2, 13, 4},
                   {"DistanceAttenuationStart", 0x120, 4, 3, 13, 5},
                   {"DistanceAttenuationEnd", 0x124, 4, 3, 13, 6},
                   {"IsLightEnabled", 0xB4, 1, 4, 12, 0}};
    size_t group =
        mr_new_child(out, mr_dictionary_slot(mr_new_dictionary(out, field, &name, 0, 1), 0), 0x24);
    MR_SET_WORDS(out, group, MR_PLAIN_TYPE, 0, 0, MEMBER_KIND);
    mr_set_string(out, group + 8, name);
    mr_set_bytes(out, mr_new_array(out, group + 0x18, MR_COUNT(blends), 4), blends, sizeof blends);
    size_t dictionary =
        mr_new_dictionary(out, group + 0x10, &members->name, sizeof *members, MR_COUNT(members));
    for (int index = 0; index < MR_COUNT(members); index++) {
        size_t at = mr_new_child(out, mr_dictionary_slot(dictionary, index), 0x28);
        MR_SET_WORDS(out, at, index ? LIGHT : TRANSFORM, 0, 0, 0, members[index].offset,
                     members[index].size, members[index].blend, members[index].object_kind,
                     members[index].number);
        mr_set_string(out, at + 4, members[index].name);
        /* Unlike a model's members, only the first repeats its kind. */
        if (index == 0)
            mr_set_word(out, mr_new_block(out, 4), members[index].object_kind);
    }
}
