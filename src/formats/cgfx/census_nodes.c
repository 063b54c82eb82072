/* Models, cameras and lights, and the environments that number them. */
#include "formats/cgfx/census.h"

/* ---- Shapes ---- */

static void mark_box(mr_census *census, size_t at)
{
    if (mr_word_in(census->file, at + MR_OBJECT_TYPE) == MR_PLAIN_TYPE)
        mr_mark_piece(census, at, MR_BOX_SIZE, 0);
}

/* Its last word may be a pointer, and so stays unknown unless it is null. */
static void mark_indices(mr_census *census, size_t at)
{
    bool has_volume = mr_word_in(census->file, at + MR_INDEX_STREAM_VOLUME);
    if (mr_mark_piece(census, at, has_volume ? MR_INDEX_STREAM_VOLUME : MR_INDEX_STREAM_SIZE, 0))
        mr_mark_array(census, at + MR_INDEX_STREAM_INDICES, 1, MR_MARK_BLOB | MR_MARK_GEOMETRY);
}

static void mark_primitive(mr_census *census, size_t at)
{
    bool is_short = mr_word_in(census->file, at + MR_SHORT_PRIMITIVE_SIZE) ||
                    mr_word_in(census->file, at + MR_SHORT_PRIMITIVE_SIZE + 4);
    if (!mr_mark_piece(census, at, is_short ? MR_SHORT_PRIMITIVE_SIZE : MR_PRIMITIVE_SIZE, 0))
        return;
    mr_mark_list(census, at + MR_PRIMITIVE_INDEX_STREAMS, mark_indices);
    mr_mark_array(census, at + MR_PRIMITIVE_CONSOLE_WORDS, 4, 0);
}

static void mark_set(mr_census *census, size_t at)
{
    if (!mr_mark_piece(census, at, MR_PRIMITIVE_SET_SIZE, 0))
        return;
    mr_mark_array(census, at + MR_PRIMITIVE_SET_BONE_TABLE, 4, 0);
    mr_mark_list(census, at + MR_PRIMITIVE_SET_PRIMITIVES, mark_primitive);
}

static void mark_stream(mr_census *census, size_t at)
{
    if (mr_mark_piece(census, at, MR_STREAM_SIZE, 0))
        mr_mark_array(census, at + MR_STREAM_OWN_DATA, 1, MR_MARK_BLOB | MR_MARK_GEOMETRY);
}

static void mark_attribute(mr_census *census, size_t at)
{
    uint32_t type = mr_word_in(census->file, at + MR_OBJECT_TYPE);
    if (type == MR_TYPE_STREAM) {
        mark_stream(census, at);
    } else if (type == MR_TYPE_CONSTANT && mr_mark_piece(census, at, MR_CONSTANT_SIZE, 0)) {
        mr_mark_array(census, at + MR_CONSTANT_VALUE, sizeof(float), 0);
    } else if (type == MR_TYPE_INTERLEAVED && mr_mark_piece(census, at, MR_INTERLEAVED_SIZE, 0)) {
        mr_mark_array(census, at + MR_INTERLEAVED_VERTICES, 1, MR_MARK_BLOB | MR_MARK_GEOMETRY);
        mr_mark_list(census, at + MR_INTERLEAVED_STREAMS, mark_stream);
    }
}

static void mark_blend_shape(mr_census *census, size_t at)
{
    for (size_t field = 0; field < MR_EMPTY_BLEND_SHAPE_SIZE; field += 4)
        if (mr_word_in(census->file, at + field))
            return;
    mr_mark_piece(census, at, MR_EMPTY_BLEND_SHAPE_SIZE, 0);
}

static void mark_shape(mr_census *census, size_t at)
{
    if (!mr_mark_object(census, at, MR_SHAPE_SIZE))
        return;
    mr_mark_pointer(census, at + MR_SHAPE_BOX, mark_box);
    mr_mark_list(census, at + MR_SHAPE_PRIMITIVE_SETS, mark_set);
    mr_mark_list(census, at + MR_SHAPE_ATTRIBUTES, mark_attribute);
    mr_mark_pointer(census, at + MR_SHAPE_BLEND_SHAPE, mark_blend_shape);
}

/* ---- Models ---- */

static void mark_mesh(mr_census *census, size_t at)
{
    if (!mr_mark_object(census, at, MR_MESH_SIZE))
        return;
    census->marks[at] |= MR_MARK_MESH_ALIGNED;
    mr_mark_pointer(census, at + MR_MESH_OWNER, NULL);
    mr_mark_pointer(census, at + MR_MESH_NAME_OF_NODE, mr_mark_text);
}

static void mark_mesh_node(mr_census *census, size_t at)
{
    if (mr_mark_piece(census, at, MR_MESH_NODE_SIZE, 0))
        mr_mark_pointer(census, at + MR_MESH_NODE_NAME, mr_mark_text);
}

static void mark_bone(mr_census *census, size_t at)
{
    if (!mr_mark_piece(census, at, MR_BONE_SIZE, 0))
        return;
    mr_mark_pointer(census, at + MR_BONE_NAME, mr_mark_text);
    mr_mark_pointers(census, at + MR_BONE_PARENT, (MR_BONE_TRANSFORM - MR_BONE_PARENT) / 4, NULL);
    mr_mark_dictionary(census, at + MR_BONE_USER_DATA, mr_mark_datum);
}

static void mark_skeleton(mr_census *census, size_t at)
{
    if (!mr_mark_object(census, at, MR_SKELETON_SIZE))
        return;
    mr_mark_dictionary(census, at + MR_SKELETON_BONES, mark_bone);
    mr_mark_pointer(census, at + MR_SKELETON_ROOT, NULL);
}

/* Its groups have the old form of members up to that revision. */
static bool mark_node(mr_census *census, size_t at, size_t size, uint32_t last_old_revision)
{
    if (!mr_mark_object(census, at, size))
        return false;
    census->has_old_members =
        mr_has_old_members(mr_word_in(census->file, at + MR_OBJECT_REVISION), last_old_revision);
    mr_mark_list(census, at + MR_NODE_CHILDREN, NULL);
    mr_mark_dictionary(census, at + MR_NODE_ANIMATION_GROUPS, mr_mark_group);
    return true;
}

void mr_mark_model(mr_census *census, size_t at)
{
    bool has_skeleton = mr_word_in(census->file, at + MR_OBJECT_TYPE) & MR_TYPE_HAS_SKELETON;
    if (!mark_node(census, at, has_skeleton ? MR_MODEL_SIZE : MR_MODEL_SKELETON, MR_REVISION_MODEL))
        return;
    mr_mark_list(census, at + MR_MODEL_MESHES, mark_mesh);
    size_t meshes = mr_target_in(census->file, at + MR_MODEL_MESHES + MR_COUNTED_POINTER);
    census->marks[meshes] |= MR_MARK_MESH_ALIGNED;
    mr_mark_dictionary(census, at + MR_MODEL_MATERIALS, mr_mark_material);
    mr_mark_list(census, at + MR_MODEL_SHAPES, mark_shape);
    mr_mark_dictionary(census, at + MR_MODEL_MESH_NODES, mark_mesh_node);
    if (has_skeleton)
        mr_mark_pointer(census, at + MR_MODEL_SKELETON, mark_skeleton);
}

/* ---- Cameras, lights and environments ---- */

static void mark_view(mr_census *census, size_t at)
{
    uint32_t type = mr_word_in(census->file, at + MR_OBJECT_TYPE);
    size_t up = type == MR_TYPE_LOOK_AT_VIEW ? MR_VECTOR_SIZE : type == MR_TYPE_AIM_VIEW ? 4 : 0;
    mr_mark_piece(census, at, MR_CAMERA_VIEW_UP + up, 0);
}

static void mark_projection(mr_census *census, size_t at)
{
    bool has_center = mr_word_in(census->file, at + MR_OBJECT_TYPE) != MR_TYPE_PERSPECTIVE;
    mr_mark_piece(census, at, MR_PROJECTION_CENTER + has_center * sizeof(float[2]), 0);
}

void mr_mark_camera(mr_census *census, size_t at)
{
    if (!mark_node(census, at, MR_CAMERA_SIZE, MR_REVISION_CAMERA))
        return;
    mr_mark_pointer(census, at + MR_CAMERA_VIEW, mark_view);
    mr_mark_pointer(census, at + MR_CAMERA_PROJECTION, mark_projection);
}

void mr_mark_light(mr_census *census, size_t at)
{
    bool is_known = mr_word_in(census->file, at + MR_OBJECT_TYPE) == MR_TYPE_FRAGMENT_LIGHT;
    if (!mark_node(census, at, is_known ? MR_FRAGMENT_LIGHT_SIZE : MR_LIGHT_KIND,
                   MR_REVISION_LIGHT) ||
        !is_known)
        return;
    mr_mark_pointer(census, at + MR_FRAGMENT_LIGHT_DISTANCE_TABLE, mr_mark_table_reference);
    mr_mark_pointer(census, at + MR_FRAGMENT_LIGHT_ANGLE_TABLE_USE, mr_mark_table_use);
}

static void mark_entry(mr_census *census, size_t at)
{
    if (mr_mark_piece(census, at, MR_ENTRY_SIZE, 0))
        mr_mark_pointer(census, at + MR_ENTRY_NAME, mr_mark_text);
}

static void mark_light_set(mr_census *census, size_t at)
{
    if (mr_mark_piece(census, at, MR_LIGHT_SET_SIZE, 0))
        mr_mark_list(census, at + MR_LIGHT_SET_LIGHTS, mark_entry);
}

void mr_mark_environment(mr_census *census, size_t at)
{
    if (!mr_mark_object(census, at, MR_ENVIRONMENT_SIZE))
        return;
    mr_mark_list(census, at + MR_ENVIRONMENT_CAMERAS, mark_entry);
    mr_mark_list(census, at + MR_ENVIRONMENT_LIGHT_SETS, mark_light_set);
    mr_mark_list(census, at + MR_ENVIRONMENT_FOGS, mark_entry);
}
