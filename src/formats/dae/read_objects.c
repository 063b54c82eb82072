/* What nodes hold: meshes in their places, with their materials and joints. */
#include "formats/dae/reader.h"

/* An <instance_geometry> or <instance_controller>, for all the places of its node. */
typedef struct {
    mr_dae_mesh *mesh;
    mr_split_mesh split; /* each slot is a primitive */
    int *materials;
    mr_element **joints; /* NULL for one that is not in the scene */
} instance;

/* A joint goes by its sid within one of the skeletons. Exporters also give ids and names. */
static mr_element *find_joint(mr_dae_reader *self, mr_element *const *roots, int root_count,
                              const char *name)
{
    static const char *const kinds[] = {MR_DAE_SID, "node", MR_DAE_NODE_NAME};
    for (int kind = 0; kind < MR_COUNT(kinds); kind++) {
        mr_element *first = mr_dae_find(self, self->root, kinds[kind], name);
        for (int at = 0; first && mr_dae_repeats(self, first, kinds[kind], name) && at < root_count;
             at++, self->steps += 8) {
            mr_element *found = mr_dae_find(self, roots[at], kinds[kind], name);
            if (mr_dae_is(found, "node"))
                return found;
        }
        if (mr_dae_is(first, "node"))
            return first;
    }
    return NULL;
}

static mr_element **find_joints(mr_dae_reader *self, mr_element *element, const mr_dae_table *names)
{
    mr_element **roots = NULL, **joints = MR_NEW(self->scratch, mr_element *, names->count);
    int root_count = 0;
    MR_DAE_EACH(skeleton, self, element, "skeleton") {
        mr_element *root = mr_dae_resolve(self, skeleton, mr_dae_text(skeleton), "node");
        if (!root)
            mr_dae_warn_of_reference(self, skeleton, mr_dae_text(skeleton), "node");
        else if (mr_append(self->scratch, &roots, &root_count, sizeof(mr_element *)))
            roots[root_count - 1] = root;
    }
    for (size_t at = 0; joints && at < names->count && mr_dae_goes_on(self); at++) {
        const char *name = names->words[at * names->width];
        joints[at] = find_joint(self, roots, root_count, name);
        self->steps += 8;
        if (mr_dae_place_of(self, joints[at], MR_NONE) == MR_NONE)
            mr_warn(
                self->context, mr_dae_at(self, names->element), "unresolved-reference",
                "joint \"%.200s\" is no node of the scene, so its vertices stay with their mesh; "
                "export the skeleton too",
                name);
    }
    return joints;
}

static void *read_instance(mr_dae_reader *self, mr_element *element)
{
    instance made = {mr_dae_read_mesh(
        self, mr_dae_follow(self, element, "url", element->name + strlen("instance_")))};
    if (!made.mesh)
        return NULL;
    const mr_dae_geometry *geometry = made.mesh->geometry;
    made.materials = MR_NEW(self->scratch, int, geometry->primitive_count);
    for (int slot = 0; slot < geometry->primitive_count && mr_dae_goes_on(self); slot++) {
        int uvs[MR_UV_SETS];
        made.materials[slot] =
            mr_dae_bind(self, element, geometry, &geometry->primitives[slot], uvs);
        mr_split_mesh part = mr_dae_split(self, made.mesh, slot, uvs);
        for (int at = 0;
             at < part.count && MR_APPEND(self->scratch, made.split.items, made.split.count); at++)
            made.split.items[made.split.count - 1] =
                (mr_primitives){part.items[at].vertices, part.items[at].stream, slot};
    }
    if (made.mesh->joints)
        made.joints = find_joints(self, element, made.mesh->joints);
    return mr_dae_goes_on(self) ? mr_copy(self->scratch, &made, 1, sizeof made) : NULL;
}

/* Blender binds the joints where some frame has their armature, and writes them at rest under the
 * armature of another frame. That parts them from a mesh that is the armature's child. */
static mat4s undo_armatures_motion(mr_dae_reader *self, const instance *own, int place)
{
    const int joint =
        own->mesh->joints->count ? mr_dae_place_of(self, *own->joints, place) : MR_NONE;
    int armature = joint;
    for (; armature != MR_NONE && mr_dae_is_joint(self->places[armature].node->element);
         self->steps++)
        armature = self->nodes[armature].parent;
    mat4s bind_from_world = glms_mat4_identity();
    if (armature != MR_NONE && armature != joint && armature == self->nodes[place].parent) {
        const mat4s world_from_bind =
            glms_mat4_mul(self->places[joint].copy_from_node, *own->mesh->inverse_binds);
        mr_invert(&world_from_bind, &bind_from_world);
    }
    return bind_from_world;
}

/* What follows no joint rests in the bind shape, and moves with the mesh's own node. */
static bool bind_joints(mr_dae_reader *self, const instance *own, int place, mr_object *object)
{
    const mr_dae_mesh *mesh = own->mesh;
    size_t count = mesh->joints->count + mesh->has_loose_points;
    int *bones = MR_NEW(self->import.arena, int, count);
    mat4s *binds = MR_NEW(self->import.arena, mat4s, count), loose;
    mr_invert(&self->places[place].copy_from_node, &loose);
    /* Blender gives the bind shape in the space of the mesh's parent, and not in the world. */
    const int parent = self->is_from_later_blender ? self->nodes[place].parent : MR_NONE;
    mat4s bind_shape = mesh->bind_shape;
    if (parent != MR_NONE)
        bind_shape = glms_mat4_mul(self->places[parent].copy_from_node, bind_shape);
    loose = glms_mat4_mul(loose, bind_shape);
    if (parent != MR_NONE)
        bind_shape = glms_mat4_mul(undo_armatures_motion(self, own, place), bind_shape);
    for (size_t at = 0; at < count && mr_dae_goes_on(self); at++) {
        int joint =
            at < mesh->joints->count ? mr_dae_place_of(self, own->joints[at], place) : MR_NONE;
        bones[at] = self->nodes[joint == MR_NONE ? place : joint].bone;
        binds[at] = joint == MR_NONE ? loose : glms_mat4_mul(mesh->inverse_binds[at], bind_shape);
    }
    object->joints = bones;
    object->inverse_binds = binds;
    object->joint_count = (int)count;
    return mr_dae_goes_on(self);
}

static void add_object(mr_dae_reader *self, mr_element *element, int place)
{
    const instance *own = mr_dae_once(self, element, read_instance);
    if (!own || own->split.count == 0)
        return;
    const mr_dae_mesh *mesh = own->mesh;
    mr_dae_track *visibility = self->places[place].node->visibility;
    mr_object object = {self->nodes[place].bone,
                        own->materials,
                        mesh->geometry->primitive_count,
                        .weights = mesh->weights ? mesh->weights->rest : NULL,
                        .is_hidden = visibility && visibility->rest[0] == 0,
                        .location = mr_dae_line(element)};
    int first_mesh = self->model->mesh_count, known_nodes = self->model->mesh_node_count;
    if ((mesh->joints && !bind_joints(self, own, place, &object)) ||
        !mr_import_object(&self->import, &own->split, &object)) {
        self->is_refused = true;
        return;
    }
    for (int at = first_mesh; at < self->model->mesh_count; at++)
        self->import.surfaces[self->model->meshes[at].material].two_sided |=
            mesh->geometry->is_two_sided;
    if (mesh->weights)
        mr_dae_add_item(self, mesh->weights, object.morph_bone);
    if (visibility && object.mesh_node == known_nodes)
        mr_dae_add_item(self, visibility, object.mesh_node);
}

/* In the order of the bones. */
void mr_dae_read_attachments(mr_dae_reader *self)
{
    int bone_count = self->model->bone_count, *places = MR_NEW(self->scratch, int, bone_count);
    for (int at = 0; places && at < self->place_count; at++)
        places[self->nodes[at].bone] = at + 1;
    for (int bone = 0; places && bone < bone_count; bone++) {
        const mr_dae_node *node = places[bone] ? self->places[places[bone] - 1].node : NULL;
        for (int at = 0; node && at < node->attachment_count && mr_dae_goes_on(self); at++) {
            mr_element *element = node->attachments[at];
            if (mr_dae_is(element, "instance_camera"))
                mr_dae_add_camera(self, element, bone);
            else if (mr_dae_is(element, "instance_light"))
                mr_dae_add_light(self, element, bone);
            else
                add_object(self, element, places[bone] - 1);
        }
    }
}
