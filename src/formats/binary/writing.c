#include "formats/binary/writing.h"

#include "model/staging.h"

static void rename_item(mr_export *job, mr_namer *taken, const char **name)
{
    if (*name && **name)
        mr_rename_repeat(job->context, job->model, taken, name);
    else
        *name = mr_unique_name(taken, "unnamed");
}

#define MAKE_UNIQUE(items, first, count)                                                           \
    do {                                                                                           \
        mr_namer taken = {job->arena};                                                             \
        for (int item = first; item < (first) + (count); item++)                                   \
            rename_item(job, &taken, &(items)[item].name);                                         \
    } while (0)

/* The items are the original model's too, so a copy takes their place. */
#define MAKE_COPY_UNIQUE(items, count)                                                             \
    do {                                                                                           \
        (items) = mr_copy(job->arena, items, (size_t)(count), sizeof *(items));                    \
        (count) = (items) ? (count) : 0;                                                           \
        MAKE_UNIQUE(items, 0, count);                                                              \
    } while (0)

static void make_names_unique_in(mr_export *job, const mr_submodel *submodel)
{
    MAKE_UNIQUE(job->model->bones, submodel->bones.first, submodel->bones.count);
    MAKE_UNIQUE(job->model->materials, submodel->materials.first, submodel->materials.count);
    MAKE_UNIQUE(job->model->mesh_nodes, submodel->mesh_nodes.first, submodel->mesh_nodes.count);
}

void mr_make_names_unique(mr_export *job)
{
    marrow_model *model = job->model;
    MAKE_UNIQUE(model->submodels, 0, model->submodel_count);
    MAKE_UNIQUE(model->materials, 0, mr_count_free_materials(model));
    MAKE_UNIQUE(model->textures, 0, model->texture_count);
    MAKE_UNIQUE(model->table_sets, 0, model->table_set_count);
    for (int at = 0; at < model->submodel_count; at++)
        make_names_unique_in(job, &model->submodels[at]);
    for (int at = 0; at < model->table_set_count; at++)
        MAKE_COPY_UNIQUE(model->table_sets[at].tables, model->table_sets[at].table_count);
    MAKE_COPY_UNIQUE(model->cameras, model->camera_count);
    MAKE_COPY_UNIQUE(model->lights, model->light_count);
    MAKE_COPY_UNIQUE(model->fogs, model->fog_count);
    MAKE_COPY_UNIQUE(model->scenes, model->scene_count);
    if (!model->environment || !*model->environment)
        model->environment = "Scene";
}

void mr_make_clip_names_unique(mr_export *job)
{
    MAKE_UNIQUE(job->model->clips, 0, job->model->clip_count);
}

void mr_hide_unseen_meshes(marrow_model *model)
{
    for (int at = 0; at < model->mesh_count; at++)
        model->meshes[at].visible &=
            model->materials[model->meshes[at].material].culling != MR_CULL_BOTH;
}

void mr_report_lost_markup(const mr_export *job)
{
    const marrow_model *model = job->model;
    bool has_markup = model->extras.markup != NULL;
    for (int at = 0; at < model->submodel_count; at++)
        has_markup |= model->submodels[at].extras.markup != NULL;
    for (int at = 0; at < model->material_count; at++)
        has_markup |= model->materials[at].extras.markup != NULL;
    if (has_markup)
        mr_note(job->context, mr_model_place(model), "dropped-markup",
                "edit data and unknown XML are left out");
}

bool mr_find_rest(mr_arena *arena, const marrow_model *model, mr_rest *rest)
{
    if (rest->placed)
        return true;
    rest->pose = mr_pose_in(arena, model);
    rest->placed = rest->pose ? MR_NEW(arena, mr_placed_bone, model->bone_count) : NULL;
    if (rest->placed)
        mr_place_bones_in_model(rest->pose, rest->placed);
    return rest->placed != NULL;
}

mr_oriented_box mr_box_of_shape(const mr_shape *shape, const mr_placed_bone *placed)
{
    mr_box box = mr_empty_box();
    for (const mr_set *set = shape->sets; set < shape->sets + shape->set_count; set++) {
        for (mr_triangle_walk walk = {.set = set}; mr_next_triangle(&walk);) {
            for (int corner = 0; corner < 3; corner++) {
                vec3s point = mr_vertex_position(shape->vertices, walk.corners[corner]);
                mr_influence bones[MR_MAX_INFLUENCES];
                if (set->skinning == MR_SKIN_RIGID && set->bone_count &&
                    mr_vertex_influences(shape->vertices, set, walk.corners[corner], bones))
                    point = mr_transform_point(&placed[set->bones[bones->entry]].world_from_bone,
                                               point);
                mr_box_add(&box, point);
            }
        }
    }
    box = mr_box_is_empty(&box) ? (mr_box){0} : box;
    return (mr_oriented_box){true,
                             glms_vec3_center(box.min, box.max),
                             glms_vec3_sub(box.max, box.min),
                             {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
}
