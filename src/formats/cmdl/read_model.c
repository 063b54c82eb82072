/* Bones, meshes and materials, and the links between a model's parts. */
#include "formats/cmdl/reader.h"

static void require_name(mr_reader *reader, mr_element *element)
{
    if (!mr_find_attribute(element, "Name"))
        mr_error(reader->context, mr_at(reader, element), "missing-name",
                 "this <%s> has no Name; give it one that no other has", element->name);
}

void mr_read_bone(mr_reader *reader, mr_element *element)
{
    require_name(reader, element);
    mr_bone *bone =
        mr_add_bone(reader->model, mr_read_string(reader, element, "Name", ""), MR_NONE);
    int count = mr_open_submodel(reader)->bones.count;
    if (!bone || !MR_RESERVE(reader->arena, reader->parent_names, count))
        return;
    reader->parent_names[count - 1] = mr_read_string(reader, element, "ParentBoneName", "");
    mr_read_fields(reader, element, mr_bone_fields, bone);
    mr_read_extras(reader, element, &bone->extras);
}

static void read_link(mr_reader *reader, mr_element *mesh, const char *child_name,
                      const char *collection, mr_reference *reference)
{
    mr_element *child = mr_take_child(mesh, child_name);
    mr_read_reference(reader, child, collection, reference);
    if (!reference->name && reference->index == MR_NONE && !(child && child->content.broken))
        mr_error(reader->context, mr_at(reader, child ? child : mesh), "bad-reference",
                 "this mesh has no %s; add one, such as %s[0]", child_name, collection);
}

void mr_read_mesh(mr_reader *reader, mr_element *element)
{
    mr_mesh *mesh = mr_add_mesh(reader->model, MR_NONE, MR_NONE);
    int count = mr_open_submodel(reader)->meshes.count;
    if (!mesh || !MR_RESERVE(reader->arena, reader->mesh_links, count))
        return;
    mr_mesh_links *links = &reader->mesh_links[count - 1];
    mr_read_fields(reader, element, mr_mesh_fields, mesh);
    read_link(reader, element, "SeparateShapeReference", "Shapes", &links->shape);
    read_link(reader, element, "MaterialReference", "Materials", &links->material);
    mr_read_extras(reader, element, &mesh->extras);
}

void mr_read_mesh_node(mr_reader *reader, mr_element *element)
{
    mr_mesh_node *node = mr_add_mesh_node(reader->model, "");
    if (!node)
        return;
    mr_read_fields(reader, element, mr_mesh_node_fields, node);
    mr_read_extras(reader, element, &node->extras);
}

/* Some exporters write these from 0 to 255. */
static void rescale_bytes(mr_color *color)
{
    if (color->r > 1 || color->g > 1 || color->b > 1 || color->a > 1)
        *color = (mr_color){color->r / 255, color->g / 255, color->b / 255, color->a / 255};
}

void mr_read_material(mr_reader *reader, mr_element *element)
{
    require_name(reader, element);
    mr_material *material = mr_add_material(reader->model, "");
    if (!material)
        return;
    mr_read_fields(reader, element, mr_material_fields, material);
    mr_read_extras(reader, element, &material->extras);

    float *reference = &material->alpha_test.reference;
    *reference = *reference > 1 ? MR_MIN(*reference / 255, 1) : MR_MAX(*reference, 0);
    rescale_bytes(&material->buffer_color);
    rescale_bytes(&material->blend.color);
    for (int unit = 0; unit < material->mapper_count; unit++)
        rescale_bytes(&material->mappers[unit].border);
}

static void report_missing_parent(mr_reader *reader, mr_range range, const mr_bone *bone,
                                  const char *parent)
{
    mr_suggestion nearest = {.word = parent};
    for (int at = 0; at < range.count && !mr_is_flooded(reader->context, "missing-parent"); at++)
        mr_suggest(&nearest, reader->model->bones[range.first + at].name);
    mr_error(reader->context, (mr_place){reader->path, bone->extras.location.line},
             "missing-parent", "the parent \"%s\" of bone \"%s\" does not exist; %s", parent,
             bone->name, mr_advise(&nearest, "add that bone, or name another").text);
}

static void link_bones(mr_reader *reader, mr_range range, mr_element *skeleton)
{
    mr_bone *bones = reader->model->bones;
    mr_map by_name = {0};
    for (int at = range.first; at < range.first + range.count; at++) {
        int twin = mr_map_get_name(&by_name, bones[at].name);
        if (twin == MR_NONE)
            mr_map_put_name(reader->arena, &by_name, bones[at].name, at);
        else
            mr_error(reader->context, (mr_place){reader->path, bones[at].extras.location.line},
                     "duplicate-bone", "bone \"%s\" has the name of the one on line %d; rename one",
                     bones[at].name, bones[twin].extras.location.line);
    }
    for (int at = 0; at < range.count && mr_arena_state(reader->arena) == MR_MEMORY_FINE; at++) {
        const char *parent = reader->parent_names[at];
        mr_bone *bone = &bones[range.first + at];
        bone->parent = *parent ? mr_map_get_name(&by_name, parent) : MR_NONE;
        if (*parent && bone->parent == MR_NONE)
            report_missing_parent(reader, range, bone, parent);
    }
    const char *root = skeleton ? mr_take_attribute(skeleton, "RootBoneName") : NULL;
    if (root && *root && range.count && mr_map_get_name(&by_name, root) == MR_NONE)
        mr_warn(reader->context, mr_at(reader, skeleton), "missing-root",
                "RootBoneName=\"%s\" names no bone; set it to the bone that has no parent", root);
    mr_map_release(reader->arena, &by_name);
}

static int link_shape(mr_reader *reader, mr_range shapes, const mr_reference *link)
{
    if (link->index != MR_NONE && link->index < shapes.count)
        return shapes.first + link->index;
    mr_place place = {reader->path, link->location.line};
    if (link->name)
        mr_error(reader->context, place, "missing-shape",
                 "Shapes[\"%s\"] does not exist, since shapes have no names; write its position, "
                 "such as Shapes[0]",
                 link->name);
    else if (link->index != MR_NONE)
        mr_error(reader->context, place, "missing-shape",
                 "Shapes[%d] does not exist: the model has %d; count the shapes from 0",
                 link->index, shapes.count);
    return MR_NONE;
}

static int link_material(mr_reader *reader, mr_range materials, const mr_map *by_name,
                         const mr_reference *link)
{
    mr_place place = {reader->path, link->location.line};
    if (!link->name) {
        if (link->index >= materials.count)
            mr_error(reader->context, place, "missing-material",
                     "Materials[%d] does not exist: the model has %d; count them from 0",
                     link->index, materials.count);
        bool exists = link->index != MR_NONE && link->index < materials.count;
        return exists ? materials.first + link->index : MR_NONE;
    }
    int found = mr_map_get_name(by_name, link->name);
    if (found != MR_NONE)
        return found;
    mr_suggestion nearest = {.word = link->name};
    for (int at = 0; at < materials.count && !mr_is_flooded(reader->context, "missing-material");
         at++)
        mr_suggest(&nearest, reader->model->materials[materials.first + at].name);
    mr_error(reader->context, place, "missing-material", "the material \"%s\" does not exist; %s",
             link->name, mr_advise(&nearest, "add it, or name another").text);
    return MR_NONE;
}

static void link_meshes(mr_reader *reader, const mr_submodel *submodel)
{
    marrow_model *model = reader->model;
    mr_map materials = {0}, nodes = {0};
    for (int at = 0; at < submodel->materials.count; at++) {
        const mr_material *material = &model->materials[submodel->materials.first + at];
        if (mr_map_get_name(&materials, material->name) == MR_NONE)
            mr_map_put_name(reader->arena, &materials, material->name,
                            submodel->materials.first + at);
        else
            mr_warn(
                reader->context, (mr_place){reader->path, material->extras.location.line},
                "duplicate-material",
                "an earlier material is also called \"%s\", and meshes get that one; rename one",
                material->name);
    }
    for (int at = submodel->mesh_nodes.first + submodel->mesh_nodes.count;
         at-- > submodel->mesh_nodes.first;)
        mr_map_put_name(reader->arena, &nodes, model->mesh_nodes[at].name, at);

    for (int at = 0; at < submodel->meshes.count && mr_arena_state(reader->arena) == MR_MEMORY_FINE;
         at++) {
        mr_mesh *mesh = &model->meshes[submodel->meshes.first + at];
        const mr_mesh_links *links = &reader->mesh_links[at];
        mesh->shape = link_shape(reader, submodel->shapes, &links->shape);
        mesh->material = link_material(reader, submodel->materials, &materials, &links->material);
        mesh->node = mr_map_get_name(&nodes, mesh->node_name);
    }
    mr_map_release(reader->arena, &materials);
    mr_map_release(reader->arena, &nodes);
}

/* Without a skeleton, an unskinned set is in the model's space whatever its table says. */
static void drop_idle_tables(marrow_model *model, mr_range shapes)
{
    for (int at = shapes.first; at < shapes.first + shapes.count; at++)
        for (int set = 0; set < model->shapes[at].set_count; set++)
            if (model->shapes[at].sets[set].skinning == MR_SKIN_NONE)
                model->shapes[at].sets[set].bone_count = 0;
}

void mr_finish_submodel(mr_reader *reader, mr_element *element)
{
    mr_submodel *submodel = mr_open_submodel(reader);
    mr_element *skeleton = mr_take_child(element, "Skeleton");
    submodel->skeletal = skeleton || mr_same(element->name, "SkeletalModel");
    mr_read_fields(reader, element, mr_submodel_fields, submodel);
    mr_read_fields(reader, skeleton, mr_skeleton_fields, submodel);
    link_bones(reader, submodel->bones, skeleton);
    link_meshes(reader, submodel);
    if (submodel->bones.count == 0)
        drop_idle_tables(reader->model, submodel->shapes);
    mr_read_extras(reader, element, &submodel->extras);
}
