/* Console files with their own materials and lights, framed as marrow render frames them. The
 * renderer is not tuned for these. */
#include "bench.h"
#include "pose/camera.h"

#define CONVERTED_SHOE WORK_FOLDER "shoe.cgfx"

static void sway(scene *made, int frame)
{
    made->pose->locals[0].rotation =
        glms_mat3_mul(mr_rotation_from_euler(0, 0.05 * sin(frame * 0.2), 0),
                      mr_transform_rotation(&made->model->bones->rest));
}

/* `scale` brings it between the peer's near and far planes. */
static void open_file(scene *made, const char *path, float scale)
{
    marrow_context *context = made->context;
    marrow_model_free(made->model);
    need_success(context, marrow_model_load(context, path, NULL, &made->model));
    marrow_model *model = made->model;
    model->submodels->transform.scale = glms_vec3_fill(scale);
    marrow_pose *pose = NULL;
    need_success(context, marrow_pose_new(context, model, &pose));
    mr_placed_bone *placed = need(MR_NEW(model->arena, mr_placed_bone, model->bone_count));
    mr_viewer viewer;
    if (!mr_find_viewer(model->arena, made->view, pose, placed, &viewer))
        give_up("out of memory");
    marrow_pose_free(pose);
    const vec3s eye = viewer.eye, target = glms_vec3_sub(eye, viewer.back);
    marrow_view_look_at(made->view, (const double[]){eye.x, eye.y, eye.z},
                        (const double[]){target.x, target.y, target.z}, NULL);
    made->move = sway;
}

void build_banner(scene *made)
{
    open_file(made, FBI_BANNER, 0.1F);
}

void build_shoe(scene *made)
{
    run_command(MARROW_COMMAND " convert " SHOE " -o " CONVERTED_SHOE);
    open_file(made, CONVERTED_SHOE, 10);
    const mr_material *material = &made->model->materials[made->model->meshes->material];
    if (material->mapper_count < MR_TEXTURE_UNITS || !material->fragment_lit ||
        !mr_lookup_is_active(&material->lighting, MR_LOOKUP_DISTRIBUTION0))
        give_up("the converted shoe no longer has three textures, lighting and tables");
}
