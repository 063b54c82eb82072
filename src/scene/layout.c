#include "scene/layout.h"

#include "base/path.h"
#include "scene/forms.h"

void mr_locals_of(const mat4s *matrix, bool splits, mr_local *locals)
{
    if (!splits) {
        mr_decompose(matrix, &locals->translate, &locals->rotation, &locals->scale);
        return;
    }
    locals[1] = (mr_local){glms_vec3_one(), .rotation = locals[1].rotation};
    mr_split_shear(matrix, &locals->translate, &locals->rotation, &locals->scale,
                   &locals[1].rotation);
}

/* As a glTF player would, so that a turn keeps its size. */
static mr_local glide(const mr_spot *spot, float share)
{
    mr_local from, to;
    mr_locals_of(&spot->before, false, &from);
    mr_locals_of(&spot->now, false, &to);
    const vec4s ends[2] = {mr_quaternion_from_rotation(from.rotation),
                           mr_quaternion_from_rotation(to.rotation)};
    vec4s rotation;
    mr_slerp(ends[0].raw, ends[1].raw, share, rotation.raw);
    return (mr_local){glms_vec3_lerp(from.scale, to.scale, share),
                      glms_vec3_lerp(from.translate, to.translate, share),
                      mr_rotation_from_quaternion(rotation)};
}

/* Returns whether it needs both locals. */
static bool locals_at(mr_spot *spot, int step, float share, mr_local locals[2])
{
    bool glides = spot->moved_in == step && spot->born_in != step && share < 1;
    bool splits =
        spot->always_split || mr_shears(&spot->now) || (glides && mr_shears(&spot->before));
    mat4s matrix = spot->now;
    for (int column = 0; glides && splits && column < 4; column++)
        matrix.col[column] = glms_vec4_lerp(spot->before.col[column], matrix.col[column], share);
    locals[1].rotation = glms_mat3_identity();
    if (glides && !splits)
        locals[0] = glide(spot, share);
    else
        mr_locals_of(&matrix, splits, locals);
    spot->is_shown = !glides;
    return splits;
}

static void copy_weights(const mr_layout *layout)
{
    marrow_model *model = layout->model;
    for (int at = 0; at < layout->morphed_count; at++) {
        const struct mr_morphed *own = &layout->morphed[at];
        mr_range range = model->bones[own->bone].weights;
        memcpy(model->weights + range.first, own->import->weights + own->first_in_file,
               (size_t)range.count * sizeof(float));
    }
}

bool mr_move_layout(mr_layout *layout, float share)
{
    for (int at = 0; at < layout->spot_count; at++) {
        mr_spot *spot = layout->spots[at];
        bool would_glide = spot->moved_in == layout->scene->step && share < 1;
        if (spot->is_shown && !would_glide)
            continue;
        mr_local locals[2];
        if (locals_at(spot, layout->scene->step, share, locals) != spot->is_split)
            return false;
        memcpy(&layout->locals[spot->bone - spot->is_split], locals,
               (size_t)(1 + spot->is_split) * sizeof *locals);
    }
    copy_weights(layout);
    return true;
}

typedef struct {
    mr_layout *layout;
    marrow_model *model;
    float share;
    bool *is_joint; /* for each bone */
} builder;

/* The bones of the innermost imported file, by its own numbers. */
typedef struct binding {
    const mr_import *import;
    int *bones;
    const struct binding *outer;
} binding;

static bool is_sound(const builder *self)
{
    return mr_arena_state(self->model->arena) == MR_MEMORY_FINE &&
           mr_scene_is_sound(self->layout->scene);
}

static bool add_spot(builder *self, mr_spot *spot, const char *name, int parent, bool is_joint,
                     mr_place place)
{
    mr_layout *layout = self->layout;
    marrow_model *model = self->model;
    mr_local locals[2];
    spot->is_split = locals_at(spot, layout->scene->step, self->share, locals);
    int count = model->bone_count + 1 + spot->is_split;
    if (count > MR_MAX_BONES)
        return mr_scene_fail(
            layout->scene, place, "part-limit",
            "at \"%s\" the scene passes the limit of 65,535 bones; place fewer models and solids",
            name);
    if (!MR_RESERVE(model->arena, layout->locals, count) ||
        !MR_RESERVE(model->arena, self->is_joint, count) ||
        !MR_APPEND(model->arena, layout->spots, layout->spot_count))
        return false;
    layout->spots[layout->spot_count - 1] = spot;
    for (int at = 0; at <= spot->is_split; at++) {
        bool is_helper = at < spot->is_split;
        layout->locals[model->bone_count] = locals[at];
        self->is_joint[model->bone_count] = is_joint && !is_helper;
        if (!mr_add_bone(model, is_helper ? mr_format(model->arena, "%s_shear", name) : name,
                         parent))
            return false;
        parent = model->bone_count - 1;
    }
    spot->bone = parent;
    return is_sound(self);
}

static void add_primitive(builder *self, const mr_slot *slot, int bone)
{
    mr_layout *layout = self->layout;
    marrow_model *model = self->model;
    struct {
        mr_set set;
        int bone;
    } *block = mr_alloc(model->arena, 1, sizeof *block);
    mr_shape *shape = block ? mr_add_shape(model, &slot->form->vertices) : NULL;
    if (!shape || !mr_add_mesh(model, model->shape_count - 1, 0) ||
        !MR_APPEND(model->arena, layout->painted, layout->painted_count))
        return;
    block->bone = bone;
    block->set = (mr_set){MR_SKIN_NONE, &block->bone, 1, NULL, &slot->form->stream, 1};
    shape->sets = &block->set;
    shape->set_count = 1;
    layout->painted[layout->painted_count - 1] =
        (struct mr_painted){&slot->pen, model->mesh_count - 1};
}

static void add_file_meshes(builder *self, const binding *bound)
{
    marrow_model *model = self->model;
    const mr_file *file = bound->import->file;
    const mr_file_use *use = mr_use_file(self->layout, file);
    for (int index = 0; use && index < file->model->mesh_count && is_sound(self); index++) {
        const mr_mesh *source = &file->model->meshes[index];
        const mr_shape *original = &file->model->shapes[source->shape];
        mr_set *sets =
            mr_copy(model->arena, original->sets, (size_t)original->set_count, sizeof *sets);
        for (int at = 0; sets && at < original->set_count; at++) {
            int *table = MR_NEW(model->arena, int, sets[at].bone_count);
            for (int entry = 0; table && entry < sets[at].bone_count; entry++)
                table[entry] = bound->bones[sets[at].bones[entry]];
            sets[at].bones = table;
        }
        mr_shape *shape = mr_add_shape(model, original->vertices);
        mr_mesh *mesh =
            mr_add_mesh(model, model->shape_count - 1, use->first_material - 1 + source->material);
        if (!shape || !mesh)
            return;
        *shape = (mr_shape){original->vertices, sets, original->set_count,
                            .morph_bone = original->vertices->target_count
                                              ? bound->bones[original->morph_bone]
                                              : 0};
        mesh->visible = mr_mesh_is_shown(file->pose, index);
        mesh->priority = source->priority;
        mesh->node_name = source->node_name;
    }
}

static void bind_bone(builder *self, const binding *bound, const marrow_group *joint, int bone)
{
    mr_layout *layout = self->layout;
    marrow_model *model = self->model;
    while (bound && bound->import != joint->import)
        bound = bound->outer;
    if (!bound || bound->bones[joint->bone])
        return;
    const mr_bone *source = &joint->import->file->model->bones[joint->bone];
    bound->bones[joint->bone] = bone;
    model->bones[bone].billboard = source->billboard;
    if (source->weights.count == 0 ||
        !MR_RESERVE(model->arena, model->weights,
                    (size_t)model->weight_count + (size_t)source->weights.count) ||
        !MR_APPEND(model->arena, layout->morphed, layout->morphed_count))
        return;
    model->bones[bone].weights = (mr_range){model->weight_count, source->weights.count};
    model->weight_count += source->weights.count;
    layout->morphed[layout->morphed_count - 1] =
        (struct mr_morphed){joint->import, bone, source->weights.first};
}

static bool add_carrier(builder *self, mr_slot *slot, int parent, mr_place place)
{
    int first = self->model->bone_count;
    bool is_added = add_spot(self, &slot->spot, mr_form_name(slot->form), parent, false, place);
    for (int at = first; at < self->model->bone_count; at++)
        self->model->bones[at].only_places = true;
    return is_added;
}

static void add_instance(builder *self, mr_instance *instance, int parent, const binding *bound)
{
    const marrow_group *group = instance->group;
    if (!add_spot(self, &instance->spot, instance->name ? instance->name : "model", parent,
                  group->holder != NULL, instance->place))
        return;
    int bone = instance->spot.bone;
    binding own = {group->import, .outer = bound};
    if (group->import && group->bone == MR_NONE) {
        own.bones = MR_NEW(self->model->arena, int, group->import->file->model->bone_count);
        bound = &own;
    } else if (group->import) {
        bind_bone(self, bound, group, bone);
    }
    for (int at = 0; at < instance->slot_count && is_sound(self); at++) {
        mr_slot *slot = &instance->slots[at];
        if (slot->child)
            add_instance(self, slot->child, bone, bound);
        else if (slot->carrier != at || add_carrier(self, slot, bone, instance->place))
            add_primitive(self, slot,
                          slot->carrier == MR_NONE ? bone
                                                   : instance->slots[slot->carrier].spot.bone);
    }
    if (own.bones && is_sound(self))
        add_file_meshes(self, &own);
}

/* Joints choose first, so that they keep their names. */
static void name_bones(const builder *self)
{
    marrow_model *model = self->model;
    mr_namer names = {model->arena};
    model->bone_order = MR_NEW(model->arena, int, model->bone_count);
    for (int at = 0; model->bone_order && self->is_joint && at < 2 * model->bone_count; at++) {
        int bone = at % model->bone_count;
        model->bone_order[bone] = bone;
        if (self->is_joint[bone] == (at < model->bone_count))
            model->bones[bone].name = mr_unique_name(&names, model->bones[bone].name);
    }
}

static void free_paints(void *slot)
{
    mr_arena_free(*(mr_arena **)slot);
}

bool mr_lay_out(mr_layout *layout, marrow_scene *scene, mr_instance *root, float share)
{
    marrow_model_free(layout->model);
    marrow_model *model = mr_model_new(scene->context, scene->path);
    *layout = (mr_layout){model, scene};
    layout->paint_arena = model ? MR_NEW(model->arena, mr_arena *, 1) : NULL;
    if (layout->paint_arena && mr_on_free(model->arena, free_paints, layout->paint_arena) &&
        mr_add_submodel(model, mr_path_stem(model->arena, scene->path))) {
        builder self = {layout, model, share};
        model->conventions = MR_MODELLING_CONVENTIONS;
        model->conventions.shades_physically = false;
        layout->texture_names = layout->material_names = (mr_namer){model->arena, true};
        add_instance(&self, root, MR_NONE, NULL);
        if (is_sound(&self)) {
            name_bones(&self);
            copy_weights(layout);
            mr_paint_layout(layout);
        }
    }
    return mr_finish(scene->context, model ? model->arena : NULL, scene->path) == MARROW_OK;
}
