/* Usage: make-samples FOLDER, where FOLDER/source has the octopus's materials. */
#include <stdlib.h>
#include <string.h>

#include "samples.h"

void *need(void *pointer)
{
    if (!pointer) {
        fputs("make-samples: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return pointer;
}

vec4s color_of(uint32_t rrggbb)
{
    vec3s rgb = {{(float)(rrggbb >> 16), (float)(rrggbb >> 8 & 255), (float)(rrggbb & 255)}};
    return glms_vec4(rounded(glms_vec3_divs(rgb, 255)), 1);
}

vec3s rounded(vec3s v)
{
    for (int axis = 0; axis < 3; axis++)
        v.raw[axis] = roundf(v.raw[axis] * 1000) / 1000 + 0;
    return v;
}

mat4s turned(vec3s degrees)
{
    return glms_euler_zyx(glms_vec3_scale(degrees, TURN / 360));
}

int add_bone(marrow_builder *model, const char *name, int parent, vec3s place, vec3s degrees)
{
    place = rounded(place);
    return marrow_builder_add_bone(model, name, parent, place.raw, degrees.raw, NULL);
}

uint32_t add_vertex(mesh *part, vec3s position)
{
    need(part->vertex_count < MOST_VERTICES ? part : NULL);
    part->positions[part->vertex_count] = rounded(position);
    return part->vertex_count++;
}

/* One with two corners in one place, as at a pole, is left out. */
void add_triangle(mesh *part, uint32_t a, uint32_t b, uint32_t c)
{
    const vec3s *at = part->positions;
    if (glms_vec3_eqv(at[a], at[b]) || glms_vec3_eqv(at[b], at[c]) || glms_vec3_eqv(at[a], at[c]))
        return;
    need(part->index_count < COUNT(part->indices) ? part : NULL);
    part->indices[part->index_count++] = a;
    part->indices[part->index_count++] = b;
    part->indices[part->index_count++] = c;
}

int add_shape(marrow_builder *model, mesh *part, const char *name, int material, int bone)
{
    int shape =
        marrow_builder_add_shape(model, name, material, bone, part->vertex_count,
                                 (const float *)part->positions, part->index_count, part->indices);
    part->vertex_count = part->index_count = 0;
    return shape;
}

static bool save(marrow_context *context, const char *folder, const char *name,
                 const char *extension, void (*make)(marrow_builder *model), bool has_cmat)
{
    char output[4096], materials[4096];
    snprintf(output, sizeof output, "%s/%s.%s", folder, name, extension);
    snprintf(materials, sizeof materials, "%s/%s.cmat", folder, name);
    marrow_conversion *conversion = need(marrow_conversion_new());
    if (strcmp(extension, "cmdl") == 0)
        marrow_conversion_set_texture_format(conversion, "RGB8");
    marrow_builder *builder = NULL;
    marrow_model *model = NULL;
    marrow_pose *pose = NULL;
    if (marrow_builder_new(context, name, &builder) == MARROW_OK)
        make(builder);
    bool failed = !builder || marrow_builder_finish(context, builder, &model) ||
                  (has_cmat && marrow_model_replace_materials(context, model, materials)) ||
                  marrow_pose_new(context, model, &pose) ||
                  marrow_convert(context, pose, conversion, output);
    marrow_pose_free(pose);
    marrow_model_free(model);
    marrow_builder_free(builder);
    marrow_conversion_free(conversion);
    return !failed;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("Usage: make-samples FOLDER\n", stderr);
        return EXIT_FAILURE;
    }
    marrow_context *context = need(marrow_context_new());
    marrow_context_keep_notes(context, false);
    marrow_context_allow_replacing_inputs(context, true);
    char hourglass[4096];
    snprintf(hourglass, sizeof hourglass, "%s/hourglass.gltf", argv[1]);
    bool is_saved = save(context, argv[1], "windmill", "cmdl", make_windmill, false) &&
                    save(context, argv[1], "octopus", "cmdl", make_octopus, true) &&
                    save(context, argv[1], "hourglass", "gltf", make_hourglass, false) &&
                    finish_hourglass(hourglass);
    const marrow_message *message = NULL;
    for (size_t at = 0; (message = marrow_context_message(context, at)); at++)
        marrow_message_print(message, stderr);
    marrow_context_free(context);
    return is_saved ? EXIT_SUCCESS : EXIT_FAILURE;
}
