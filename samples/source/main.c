/* Usage: make-samples FOLDER */
#include <stdlib.h>

#include "convert/fit.h"
#include "formats/cmdl/cmdl.h"
#include "io/output.h"
#include "model/check.h"
#include "samples.h"

void *need(void *pointer)
{
    if (!pointer) {
        fputs("make-samples: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return pointer;
}

mr_color color_of(uint32_t rrggbb)
{
    vec3s rgb = {{(float)(rrggbb >> 16), (float)(rrggbb >> 8 & 255), (float)(rrggbb & 255)}};
    rgb = rounded(glms_vec3_divs(rgb, 255));
    return (mr_color){rgb.x, rgb.y, rgb.z, 1};
}

vec3s rounded(vec3s v)
{
    for (int axis = 0; axis < 3; axis++)
        v.raw[axis] = roundf(v.raw[axis] * 1000) / 1000 + 0;
    return v;
}

int add_bone(marrow_model *model, const char *name, int parent, vec3s place, vec3s degrees)
{
    mr_bone *bone = need(mr_add_bone(model, name, parent));
    bone->rest.translate = rounded(place);
    bone->rest.rotate = glms_vec3_scale(degrees, TURN / 360);
    return model->bone_count - 1;
}

int add_material(marrow_model *model, const char *name, const mr_pbr *pbr)
{
    mr_apply_pbr(pbr, need(mr_add_material(model, name)));
    return model->material_count - 1;
}

void add_mesh(marrow_model *model, int shape, int material, const char *node)
{
    mr_mesh *mesh = need(shape == MR_NONE ? NULL : mr_add_mesh(model, shape, material));
    mesh->node_name = node;
}

static FILE *open_file(mr_output *output, marrow_context *context, const char *folder,
                       const char *name, const char *extension)
{
    if (!mr_output_open(output, context,
                        need(mr_format(context->arena, "%s/%s%s", folder, name, extension)))) {
        marrow_message_print(marrow_context_message(context, 0), stderr);
        exit(EXIT_FAILURE);
    }
    return output->stream;
}

static void save(marrow_context *context, const char *folder, const char *name,
                 void (*make)(marrow_model *model))
{
    marrow_model *model = need(mr_model_new(context, name));
    mr_submodel *submodel = need(mr_add_submodel(model, name));
    submodel->bone_capacity = 20;
    make(model);
    mr_check_model(context, model);
    /* As for any model from outside: welded, and with the normals that the console needs. */
    model->is_foreign = true;
    mr_fit_shapes(context, model, &(mr_fit_settings){submodel->bone_capacity});

    mr_output output;
    mr_cmdl_write_models(open_file(&output, context, folder, name, ".cmdl"), model);
    mr_output_commit(&output);
    for (int at = 0; at < model->texture_count; at++) {
        const mr_texture *texture = &model->textures[at];
        mr_cmdl_write_texture(open_file(&output, context, folder, texture->name, ".ctex"), texture);
        mr_output_commit(&output);
    }
    for (int at = 0; at < model->table_set_count; at++) {
        const mr_table_set *set = &model->table_sets[at];
        mr_cmdl_write_table_set(open_file(&output, context, folder, set->name, ".clts"), set);
        mr_output_commit(&output);
    }
    marrow_model_free(model);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("Usage: make-samples FOLDER\n", stderr);
        return EXIT_FAILURE;
    }
    marrow_context *context = need(marrow_context_new());
    save(context, argv[1], "windmill", make_windmill);
    save(context, argv[1], "octopus", make_octopus);
    const marrow_message *message = NULL;
    for (size_t at = 0; (message = marrow_context_message(context, at)); at++)
        if (message->severity != MARROW_NOTE)
            marrow_message_print(message, stderr);
    bool failed = context->status != MARROW_OK;
    marrow_context_free(context);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
