/* The scenes that are timed. Lit ones have one diffuse light, worked out for each pixel. */
#include "bench.h"
#include "image/texels.h"
#include "model/check.h"

enum { TEXTURE_SIDE = 256 };
enum { SHAPES_ACROSS = 50, SHAPES_DOWN = 40, SHAPE_MATERIALS = 20, LAYERS = 8, PLANTS = 122 };

#define PI 3.14159265F
#define TEXTURED (MR_WITH(MR_NORMAL) | MR_WITH(MR_UV0))

/* From 0 to 1, and the same in every run. */
static float scatter(int item, int property)
{
    uint32_t bits = (uint32_t)(item * 8 + property + 1) * 0x9E3779B1U;
    bits = (bits ^ bits >> 15) * 0x85EBCA6BU;
    return (float)((bits ^ bits >> 13) & 0xFFFF) / 0xFFFF;
}

uint32_t checks(unsigned x, unsigned y)
{
    unsigned dark = (x / 16 + y / 16) % 2, wave = x < 128 ? x : 255 - x;
    return mr_rgba(dark ? 90 : 240, 100 + wave, dark ? 220 - y / 2 : 70, 255);
}

static uint32_t mist(unsigned x, unsigned y)
{
    float wave = sinf((float)x * PI / 64) * cosf((float)y * PI / 32);
    return mr_rgba(200 - x / 2, 90 + y / 2, 230, (unsigned)(110 + 90 * wave));
}

/* Four by four leaves, with nothing between them. */
static uint32_t leaves(unsigned x, unsigned y)
{
    float across = (float)(x % 64) - 31.5F, down = (float)(y % 64) - 31.5F;
    float inside = 28 - hypotf(across * 1.4F + down * 0.3F, down);
    return mr_rgba(40 + x / 4, 120 + y / 3, 50, (unsigned)MR_CLAMP(128 + 48 * inside, 0, 255));
}

mr_pbr_texture add_texture(scene *made, uint32_t (*texel)(unsigned x, unsigned y))
{
    marrow_model *model = made->model;
    marrow_image picture = {TEXTURE_SIDE, TEXTURE_SIDE};
    picture.pixels = need(MR_NEW(model->arena, uint32_t, mr_pixel_count(&picture)));
    for (unsigned at = 0; at < TEXTURE_SIDE * TEXTURE_SIDE; at++)
        picture.pixels[at] = texel(at % TEXTURE_SIDE, at / TEXTURE_SIDE);
    mr_texture *texture = need(MR_APPEND(model->arena, model->textures, model->texture_count));
    *texture = (mr_texture){text_of("texture%d", model->texture_count), TEXTURE_SIDE, TEXTURE_SIDE,
                            mr_most_levels(TEXTURE_SIDE, TEXTURE_SIDE), .format = MR_RGBA8};
    need(mr_encode_texture(made->context, model->arena, &picture, texture) ? texture : NULL);
    return mr_pbr_texture_of(texture->name, model->texture_count - 1);
}

int add_material(scene *made, mr_pbr pbr)
{
    marrow_model *model = made->model;
    mr_material *material =
        need(mr_add_material(model, text_of("material%d", model->material_count)));
    mr_apply_pbr(&pbr, material);
    material->pbr = need(mr_copy(model->arena, &pbr, 1, sizeof pbr));
    return model->material_count - 1;
}

int add_bone(marrow_model *model, vec3s place)
{
    const char *name = need(mr_format(model->arena, "bone%d", model->bone_count));
    ((mr_bone *)need(mr_add_bone(model, name, model->bone_count ? 0 : MR_NONE)))->rest.translate =
        place;
    return model->bone_count - 1;
}

void finish_object(mr_shape_builder *builder, int bone, int material)
{
    int shape = mr_finish_shape(builder, MR_SKIN_NONE, &bone, 1);
    need(shape == MR_NONE ? NULL : mr_add_mesh(builder->model, shape, material));
}

/* It reaches `right` and `up` from its centre, and faces the side from which they look so. */
static void add_rectangle(mr_shape_builder *builder, vec3s center, vec3s right, vec3s up,
                          float repeats)
{
    for (int corner = 0; corner < 4; corner++) {
        float u = (float)(corner & 1), v = (float)(corner >> 1);
        vec3s place = glms_vec3_muladds(right, 2 * u - 1, glms_vec3_muladds(up, 2 * v - 1, center));
        mr_add_vertex(builder, &(mr_vertex){place, glms_vec3_normalize(glms_vec3_cross(right, up)),
                                            .uv = {{u * repeats, v * repeats}}});
    }
    mr_add_grid(builder, 1, 1);
}

void build_walker(scene *made)
{
    marrow_model_free(made->model);
    need_success(made->context, marrow_model_load(made->context, CESIUM_MAN, NULL, &made->model));
    marrow_view_set_shading(made->view, MARROW_SHADING_CONSOLE, NULL);
    marrow_view_look_at(made->view, (const double[]){1.8, 1.7, 2.6}, (const double[]){0, 0.75, 0},
                        NULL);
}

void spin_each_bone(scene *made, int frame)
{
    mat3s turns[16];
    for (int at = 0; at < MR_COUNT(turns); at++)
        turns[at] = mr_rotation_from_euler(0.03 * frame + at, 0.05 * frame + 2 * at, 0);
    for (int bone = 1; bone < made->model->bone_count; bone++)
        made->pose->locals[bone].rotation = turns[bone % MR_COUNT(turns)];
}

/* 80 triangles, and no two alike. */
static void add_pebble(mr_shape_builder *builder, int number)
{
    enum { COLUMNS = 8, ROWS = 6 };
    vec3s radii = glms_vec3_scale(
        mr_vec3(1 + scatter(number, 0), 1 + scatter(number, 1), 1 + scatter(number, 2)), 0.012F);
    for (int row = 0; row <= ROWS; row++) {
        for (int column = 0; column <= COLUMNS; column++) {
            float u = (float)column / COLUMNS, v = (float)row / ROWS;
            float around = 2 * PI * (float)(column % COLUMNS) / COLUMNS,
                  ring = row % ROWS ? sinf(PI * v) : 0;
            vec3s unit = mr_vec3(-ring * sinf(around), -cosf(PI * v), -ring * cosf(around));
            mr_add_vertex(builder, &(mr_vertex){glms_vec3_mul(unit, radii),
                                                glms_vec3_normalize(glms_vec3_div(unit, radii)),
                                                .uv = {{u / 8, v / 8}}});
        }
    }
    mr_add_grid(builder, COLUMNS, ROWS);
}

/* Neighbours in the file, and on the screen, have different materials. Half are textured. */
void build_shapes(scene *made)
{
    mr_pbr_texture texture = add_texture(made, checks);
    for (int at = 0; at < SHAPE_MATERIALS; at++) {
        mr_pbr pbr = mr_default_pbr();
        pbr.base = (mr_color){0.4F + 0.6F * scatter(at, 3), 0.4F + 0.6F * scatter(at, 4),
                              0.4F + 0.6F * scatter(at, 5), 1};
        pbr.maps[MR_BASE_MAP] = at % 2 ? texture : pbr.maps[MR_BASE_MAP];
        add_material(made, pbr);
    }
    add_bone(made->model, glms_vec3_zero());
    for (int at = 0; at < SHAPES_ACROSS * SHAPES_DOWN; at++) {
        int row = at / SHAPES_ACROSS, column = at % SHAPES_ACROSS;
        mr_shape_builder builder = {made->model, TEXTURED};
        add_pebble(&builder, at);
        vec3s place = mr_vec3(((float)column - 24.5F) * 0.066F, ((float)row - 19.5F) * 0.046F,
                              0.2F * scatter(at, 6));
        finish_object(&builder, add_bone(made->model, place), (at * 7 + row) % SHAPE_MATERIALS);
    }
    made->move = spin_each_bone;
    marrow_view_look_at(made->view, (const double[]){0, 0, 3.8}, (const double[]){0, 0, 0}, NULL);
}

static void turn_each_layer(scene *made, int frame)
{
    for (int bone = 1; bone < made->model->bone_count; bone++)
        made->pose->locals[bone].rotation =
            mr_rotation_from_euler(0, 0, bone * (0.4 + 0.002 * frame));
}

/* Unlit and textured, from back to front. */
void build_layers(scene *made)
{
    mr_pbr pbr = mr_default_pbr();
    pbr.maps[MR_BASE_MAP] = add_texture(made, mist);
    pbr.unlit = true;
    pbr.alpha_mode = MR_ALPHA_BLEND;
    int material = add_material(made, pbr);
    add_bone(made->model, glms_vec3_zero());
    for (int at = 0; at < LAYERS; at++) {
        mr_shape_builder builder = {made->model, MR_WITH(MR_UV0)};
        add_rectangle(&builder, glms_vec3_zero(), mr_vec3(3, 0, 0), mr_vec3(0, 3, 0),
                      2 + (float)at);
        finish_object(&builder, add_bone(made->model, mr_vec3(0, 0, 0.1F * (float)at)), material);
    }
    made->move = turn_each_layer;
    marrow_view_look_at(made->view, (const double[]){0, 0, 4.74}, (const double[]){0, 0, 0}, NULL);
}

static void turn_the_room(scene *made, int frame)
{
    made->pose->locals[0].rotation = mr_rotation_from_euler(0, 0.3 + 0.1 * sin(frame * 0.2), 0);
}

/* Walls, floor and ceiling pass behind the eye. The plants are crossed cut-outs, in no order. */
void build_room(scene *made)
{
    mr_pbr wall = mr_default_pbr(), plant = wall;
    wall.maps[MR_BASE_MAP] = add_texture(made, checks);
    plant.maps[MR_BASE_MAP] = add_texture(made, leaves);
    plant.alpha_mode = MR_ALPHA_MASK;
    plant.two_sided = true;
    int root = add_bone(made->model, glms_vec3_zero());
    const vec3s axes[3] = {mr_vec3(8, 0, 0), mr_vec3(0, 1.7F, 0), mr_vec3(0, 0, 8)};
    mr_shape_builder builder = {made->model, TEXTURED};
    for (int side = 0; side < 6; side++)
        add_rectangle(&builder, glms_vec3_scale(axes[side / 2], side % 2 ? 1 : -1),
                      axes[(side / 2 + 1 + side % 2) % 3], axes[(side / 2 + 2 - side % 2) % 3], 2);
    finish_object(&builder, root, add_material(made, wall));

    builder = (mr_shape_builder){made->model, TEXTURED};
    for (int at = 0; at < 2 * PLANTS; at++) {
        float around = 2 * PI * scatter(at / 2, 0), away = 2.2F + 5 * sqrtf(scatter(at / 2, 1));
        float facing = PI * (scatter(at / 2, 2) + 0.5F * (float)(at % 2));
        add_rectangle(
            &builder,
            mr_vec3(away * sinf(around), 1.6F * scatter(at / 2, 3) - 0.8F, away * cosf(around)),
            mr_vec3(0.9F * cosf(facing), 0, 0.9F * sinf(facing)), mr_vec3(0, 0.9F, 0), 1);
    }
    finish_object(&builder, root, add_material(made, plant));
    made->move = turn_the_room;
    marrow_view_look_at(made->view, (const double[]){0, 0, 0}, (const double[]){0, 0, -1}, NULL);
    marrow_view_set_perspective(made->view, 60);
}

static void add_light(marrow_model *model)
{
    mr_light_set *lights = need(MR_APPEND(model->arena, model->light_sets, model->light_set_count));
    lights->ambient = (mr_color){0.2F, 0.2F, 0.2F, 1};
    lights->fragment_lights[lights->fragment_light_count++] =
        (mr_light){.direction = {{0.3F, -0.5F, -0.8F}}, .diffuse = {0.8F, 0.8F, 0.8F, 1}};
}

scene make_scene(const frame_case *which, int threads)
{
    scene made = {which, need(marrow_context_new()), .view = need(marrow_view_new())};
    marrow_context_set_threads(made.context, threads);
    marrow_view_set_size(made.view, which->width, which->height);
    marrow_view_set_samples(made.view, which->samples);
    made.model = need(mr_model_new(made.context, "scene"));
    need(mr_add_submodel(made.model, "scene"));
    which->build(&made);

    marrow_model *model = made.model;
    if (!is_console_file(&made))
        add_light(model);
    mr_check_model(made.context, model);
    need_success(made.context, made.context->status);
    need_success(made.context, marrow_pose_new(made.context, model, &made.pose));
    return made;
}

void free_scene(scene *made)
{
    marrow_view_free(made->view);
    marrow_pose_free(made->pose);
    marrow_model_free(made->model);
    marrow_context_free(made->context);
}

void pose_scene(scene *made, int frame)
{
    if (made->move)
        made->move(made, frame);
    else
        mr_pose_at(made->pose, 0, fmod(frame / 30.0, made->model->clips->seconds));
}
