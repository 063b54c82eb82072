/* A model's animation groups, which list all that a clip may change. */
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
    size_t dictionary = MR_DICTIONARY_OF(out, at + 0x10, entries, count);
    for (int index = 0; dictionary && index < count; index++)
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
