#include "model/workload.h"

static void count_mesh(mr_workload *load, const mr_shape *shape)
{
    load->meshes++;
    load->vertices += shape->vertices ? (size_t)shape->vertices->count : 0;
    load->targets += shape->vertices ? (size_t)shape->vertices->target_count : 0;
    for (int set = 0; set < shape->set_count; set++) {
        load->bindings += (size_t)MR_MAX(shape->sets[set].bone_count, 1);
        for (int at = 0; at < shape->sets[set].stream_count; at++) {
            const mr_stream *stream = &shape->sets[set].streams[at];
            int step = stream->topology == MR_TRIANGLES ? 3 : stream->topology == MR_LINES ? 2 : 1;
            load->triangles += (size_t)MR_MAX(stream->index_count / step, 1);
        }
    }
}

bool mr_allow_mesh(marrow_context *context, const marrow_model *model, mr_workload *load,
                   const mr_shape *shape)
{
    count_mesh(load, shape);
    const char *excess = load->meshes > MR_MOST_MESHES        ? "1 million meshes"
                         : load->triangles > MR_MOST_DRAWN    ? "50 million triangles"
                         : load->vertices / 3 > MR_MOST_DRAWN ? "150 million vertices"
                         : load->bindings > MR_MOST_DRAWN     ? "50 million entries in bone tables"
                         : load->targets > MR_MOST_DRAWN      ? "50 million morph targets"
                                                              : NULL;
    if (excess)
        mr_error(context, mr_model_place(model), "geometry-limit",
                 "counting each instance, the model has more than the limit of %s; export a part "
                 "of it, or fewer copies",
                 excess);
    return !excess;
}

bool mr_allow_workload(marrow_context *context, const marrow_model *model)
{
    mr_workload load = {0};
    for (const mr_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++)
        if (mesh->shape >= 0 && mesh->shape < model->shape_count &&
            !mr_allow_mesh(context, model, &load, &model->shapes[mesh->shape]))
            return false;
    return true;
}
