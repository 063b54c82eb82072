#include "image/texels.h"
#include "model/check.h"
#include "render/renderer.h"
#include "support.h"

/* Sixteen lanes in plain C: the widest kernels and the portable ones, on any processor. */
extern const mr_kernels mr_kernels_portable;

static void free_model(void *model)
{
    marrow_model_free(model);
}

static void free_view(void *view)
{
    marrow_view_free(view);
}

marrow_view *new_view(void)
{
    return free_later(marrow_view_new(), free_view);
}

stage new_stage(void)
{
    stage set = {free_later(mr_model_new(context, "stage"), free_model), new_view()};
    mr_add_submodel(set.model, "stage");
    mr_add_bone(set.model, "root", MR_NONE);
    marrow_view_set_size(set.view, 8, 8);
    marrow_view_set_samples(set.view, 1);
    marrow_view_look_at(set.view, (const double[]){0, 0, 10}, (const double[]){0, 0, 0}, NULL);
    marrow_view_set_orthographic(set.view, 2);
    return set;
}

mr_color bytes(int r, int g, int b, int a)
{
    return (mr_color){(float)r / 255, (float)g / 255, (float)b / 255, (float)a / 255};
}

mr_material *add_paint(stage *set, mr_color color)
{
    mr_material *material =
        mr_add_material(set->model, text_of("paint%d", set->model->material_count));
    material->colors[MR_COLOR_DIFFUSE] = color;
    return material;
}

mr_mesh *finish_mesh(stage *set, mr_shape_builder *builder)
{
    int shape = mr_finish_shape(builder, MR_SKIN_NONE, (const int[]){0}, 1);
    return mr_add_mesh(set->model, shape, set->model->material_count - 1);
}

mr_mesh *add_polygon(stage *set, unsigned attributes, const mr_vertex *corners, int count)
{
    mr_shape_builder builder = {set->model, attributes};
    for (uint32_t at = 0; at < (uint32_t)count; at++) {
        mr_add_vertex(&builder, &corners[at]);
        if (at >= 2)
            mr_add_triangle(&builder, 0, at - 1, at);
    }
    return finish_mesh(set, &builder);
}

mr_mesh *add_sheet(stage *set, float z, unsigned attributes, const mr_vertex *model)
{
    mr_vertex corners[4];
    for (int at = 0; at < 4; at++) {
        corners[at] = model ? *model : (mr_vertex){0};
        float u = at == 1 || at == 2, v = at >= 2;
        corners[at].position = mr_vec3(2 * u - 1, 2 * v - 1, z);
        corners[at].uv[0][0] = u;
        corners[at].uv[0][1] = v;
    }
    return add_polygon(set, attributes | MR_WITH(MR_UV0), corners, 4);
}

void show_source(mr_material *material, mr_source source)
{
    material->stages[0].rgb.sources[0] = material->stages[0].alpha.sources[0] = source;
}

mr_texture *add_texture(stage *set, mr_material *material, int width, int height,
                        const uint32_t *pixels)
{
    marrow_model *model = set->model;
    marrow_image picture = {width, height,
                            mr_copy(model->arena, pixels, (size_t)width * (size_t)height, 4)};
    mr_texture *texture = MR_APPEND(model->arena, model->textures, model->texture_count);
    *texture = (mr_texture){text_of("texture%d", model->texture_count), width, height, 1};
    ck_assert(mr_encode_texture(context, model->arena, &picture, texture));

    show_source(material, MR_SOURCE_TEXTURE0 + (mr_source)material->mapper_count);
    mr_mapper *mapper = &material->mappers[material->mapper_count++];
    mapper->texture = (mr_reference){.name = texture->name, .index = model->texture_count - 1};
    mapper->minify = mapper->magnify = MR_FILTER_NEAREST;
    material->coordinator_count++;
    return texture;
}

mr_texture *add_flat_texture(stage *set, mr_material *material, mr_color color)
{
    uint32_t pixels[64];
    for (int at = 0; at < 64; at++)
        pixels[at] = mr_pack_color(color);
    return add_texture(set, material, 8, 8, pixels);
}

static marrow_image draw_with(const mr_kernels *kernels, int threads, const marrow_pose *pose,
                              const marrow_view *view)
{
    marrow_renderer *renderer = NULL;
    const marrow_image *picture = NULL;
    marrow_context_set_threads(context, threads);
    ck_assert_int_eq(mr_renderer_new(context, pose->source, kernels, &renderer), MARROW_OK);
    marrow_status status = marrow_render(context, renderer, pose, view, &picture);
    ck_assert_msg(status == MARROW_OK, "%s", all_messages());
    marrow_image copy = {picture->width, picture->height, zeroed(mr_pixel_count(picture), 4)};
    memcpy(copy.pixels, picture->pixels, mr_pixel_count(picture) * 4);
    marrow_renderer_free(renderer);
    return copy;
}

static void assert_identical(const marrow_image *first, marrow_image other, const char *kernels)
{
    size_t at = 0;
    while (at < mr_pixel_count(first) && first->pixels[at] == other.pixels[at])
        at++;
    if (at < mr_pixel_count(first))
        ck_abort_msg("the %s kernels give %08X and not %08X at (%zu, %zu)", kernels,
                     other.pixels[at], first->pixels[at], at % (size_t)first->width,
                     at / (size_t)first->width);
}

marrow_image draw_pose(const marrow_pose *pose, const marrow_view *view)
{
    marrow_image first = draw_with(&mr_kernels_baseline, 1, pose, view);
    for (mr_simd level = 0; level <= mr_simd_supported(); level++)
        assert_identical(&first, draw_with(mr_kernels_for(level), 2 + 3 * (int)level, pose, view),
                         mr_simd_names[level]);
    assert_identical(&first, draw_with(&mr_kernels_portable, 3, pose, view), "portable");
    return first;
}

marrow_image draw(const stage *set)
{
    mr_begin(context);
    mr_check_model(context, set->model);
    ck_assert_msg(context->status == MARROW_OK, "%s", all_messages());
    return draw_pose(pose_of(set->model), set->view);
}

uint32_t pixel_at(const marrow_image *image, int x, int y)
{
    return image->pixels[y * image->width + x];
}

uint32_t centre_of(const stage *set)
{
    marrow_image picture = draw(set);
    return pixel_at(&picture, picture.width / 2, picture.height / 2);
}

int largest_difference(uint32_t a, uint32_t b)
{
    int largest = 0;
    for (int channel = 0; channel < 4; channel++)
        largest = MR_MAX(largest, abs(mr_channel(a, channel) - mr_channel(b, channel)));
    return largest;
}
