#include "render/shadow.h"

enum { SMALLEST_MAP = 512, LARGEST_MAP = 4096 };

/* As a sine. A lower light would throw its shadow out of the picture. */
#define LOWEST_LIGHT 0.75F
/* How far from the camera's target shadows are drawn, in heights or widths of the view there. */
#define REACH 1.5F
/* Around the casters, for their soft edges. */
#define MARGIN 1.25F

static vec3s raised(vec3s toward)
{
    float level = hypotf(toward.x, toward.z);
    if (toward.y >= LOWEST_LIGHT)
        return toward;
    float scale = level > 0 ? sqrtf(1 - LOWEST_LIGHT * LOWEST_LIGHT) / level : 0;
    return glms_vec3_normalize(mr_vec3(toward.x * scale, LOWEST_LIGHT, toward.z * scale));
}

static bool find_console_key(const mr_light_set *lights, vec3s middle, vec3s *toward)
{
    float most = 0;
    for (int at = 0; at < lights->fragment_light_count + lights->vertex_light_count; at++) {
        const mr_light *light = at < lights->fragment_light_count
                                    ? &lights->fragment_lights[at]
                                    : &lights->vertex_lights[at - lights->fragment_light_count];
        vec3s offset = light->positional ? glms_vec3_sub(light->position, middle)
                                         : glms_vec3_negate(light->direction);
        float strength = light->diffuse.r + light->diffuse.g + light->diffuse.b,
              length = glms_vec3_norm(offset);
        /* One that is level with the model, as a banner's is, lights no ground. */
        if (strength > most && isfinite(length) && offset.y > 0.1F * length) {
            most = strength;
            *toward = glms_vec3_divs(offset, length);
        }
    }
    return most > 0;
}

static void choose_light(const marrow_pose *pose, const mr_placed_bone *placed,
                         const marrow_view *view, const mr_viewer *viewer, vec3s middle,
                         mr_shadow *shadow)
{
    const marrow_model *model = pose->model;
    const bool is_physical = mr_shades_physically(view, model);
    shadow->fill = 0.65F;
    shadow->lamp = is_physical && view->lights == MARROW_LIGHTS_FILE
                       ? mr_strongest_lamp(pose, placed, middle, &shadow->toward)
                       : MR_NONE;
    if (shadow->lamp != MR_NONE ||
        (model->light_set_count && view->lights != MARROW_LIGHTS_DEFAULT &&
         find_console_key(model->light_sets, middle, &shadow->toward)))
        return;
    if (is_physical && view->environment) {
        shadow->toward = view->environment->toward_key;
        shadow->fill = view->environment->fill;
        return;
    }
    shadow->toward = raised(glms_mat3_mulv(
        (mat3s){.col = {viewer->right, viewer->up, viewer->back}}, mr_toward_studio_key()));
}

/* What it spans along an axis. */
static void measure(const mr_box *box, vec3s axis, float span[2])
{
    span[0] = span[1] = 0;
    for (int at = 0; at < 3; at++) {
        span[0] += MR_MIN(box->min.raw[at] * axis.raw[at], box->max.raw[at] * axis.raw[at]);
        span[1] += MR_MAX(box->min.raw[at] * axis.raw[at], box->max.raw[at] * axis.raw[at]);
    }
}

bool mr_aim_shadow(mr_arena *arena, const marrow_pose *pose, const mr_placed_bone *placed,
                   const marrow_view *view, const mr_viewer *viewer, mr_shadow *shadow)
{
    mr_box bounds;
    if (!mr_drawn_bounds(arena, pose, placed, &bounds))
        return false;
    float size = glms_vec3_distance(bounds.min, bounds.max);
    if (mr_box_is_empty(&bounds) || !(size > 1e-18F && size < 1e18F)) {
        bounds = (mr_box){glms_vec3_zero(), glms_vec3_one()};
        size = 1;
    }
    choose_light(pose, placed, view, viewer, glms_vec3_center(bounds.min, bounds.max), shadow);
    shadow->ground =
        (view->has_ground ? MR_MIN(view->ground, bounds.min.y) : bounds.min.y) - size / 2000;

    mr_viewer light = {.right = mr_unit_across(mr_vec3(1, 0, 0), shadow->toward),
                       .back = shadow->toward};
    light.up = glms_vec3_cross(light.back, light.right);
    const marrow_camera camera = mr_camera_of(view, viewer);
    /* A framed view holds the whole model, and a wall looks away from the target. */
    const float reach =
        (camera.is_framed && view->zoom <= 1) || view->wall != MARROW_NO_WALL
            ? INFINITY
            : (float)(REACH * camera.height * MR_MAX(view->width, view->height) / view->height);
    float span[2], width = size / 1000;
    for (int at = 0; at < 2; at++) {
        vec3s axis = at ? light.up : light.right;
        measure(&bounds, axis, span);
        float target = MR_CLAMP(glms_vec3_dot(mr_narrow(camera.target), axis), span[0], span[1]);
        float low = MR_MAX(span[0], target - reach), high = MR_MIN(span[1], target + reach);
        light.eye = glms_vec3_muladds(axis, (low + high) / 2, light.eye);
        width = MR_MAX(width, high - low);
    }
    measure(&bounds, light.back, span);
    shadow->nearest = size;
    light.eye = glms_vec3_muladds(light.back, span[1] + shadow->nearest, light.eye);

    marrow_view own = mr_default_view();
    int side = MR_CLAMP(2 * MR_MAX(view->width, view->height), SMALLEST_MAP, LARGEST_MAP);
    marrow_view_set_size(&own, side, side);
    marrow_view_set_samples(&own, 1);
    marrow_view_set_orthographic(&own, MARGIN * width);
    shadow->eye = mr_eye_of(&own, &light, 0);
    return true;
}

static int cell_side(const marrow_image *depths)
{
    return mr_divide_up(depths->width, MR_SHADOW_CELLS);
}

/* Each cell takes the least of those within reach in its row, and rows become columns. */
static void spread_and_turn(const float *from, int reach, float *to)
{
    for (int row = 0; row < MR_SHADOW_CELLS; row++, from += MR_SHADOW_CELLS) {
        for (int column = 0; column < MR_SHADOW_CELLS; column++) {
            float least = MR_NO_CASTER;
            for (int at = MR_MAX(column - reach, 0);
                 at <= MR_MIN(column + reach, MR_SHADOW_CELLS - 1); at++)
                least = MR_MIN(from[at], least);
            to[column * MR_SHADOW_CELLS + row] = least;
        }
    }
}

/* A loop of a fixed length becomes vector code. */
static void keep_least(float *restrict least, const float *restrict depths, int count)
{
    enum { TOGETHER = 16 };
    int first = 0;
    for (; first + TOGETHER <= count; first += TOGETHER)
        for (int at = 0; at < TOGETHER; at++)
            least[first + at] = MR_MIN(depths[first + at], least[first + at]);
    for (; first < count; first++)
        least[first] = MR_MIN(depths[first], least[first]);
}

void mr_survey_casters(mr_shadow *shadow, const marrow_image *depths)
{
    const int side = depths->width, cell = cell_side(depths);
    float columns[LARGEST_MAP] = {0}, turned[MR_SHADOW_CELLS * MR_SHADOW_CELLS];
    for (int row = 0; row < MR_SHADOW_CELLS; row++) {
        for (int x = 0; x < cell * MR_SHADOW_CELLS; x++)
            columns[x] = MR_NO_CASTER;
        for (int y = row * cell; y < MR_MIN((row + 1) * cell, side); y++)
            keep_least(columns, (const float *)depths->pixels + (ptrdiff_t)y * side, side);
        for (int column = 0; column < MR_SHADOW_CELLS; column++) {
            float least = MR_NO_CASTER;
            for (int x = column * cell; x < (column + 1) * cell; x++)
                least = MR_MIN(columns[x], least);
            shadow->least_depths[row * MR_SHADOW_CELLS + column] = least;
        }
    }
    const int reach = (int)ceilf((MR_WIDEST_EDGE * (float)side + 1) / (float)cell);
    spread_and_turn(shadow->least_depths, reach, turned);
    spread_and_turn(turned, reach, shadow->least_depths);
}

/* A spiral, which covers a disc evenly at any count. The search's taps crowd toward the middle,
 * where a thin caster would be missed. */
static void place_taps(mr_shadow_map *map)
{
    const float cosine = -0.73736888F, sine = 0.67549029F; /* of the golden angle */
    float x = 1, y = 0;
    for (int at = 0; at < MR_SEARCHED_TAPS + MR_FILTERED_TAPS; at++) {
        const float area = ((float)(at - MR_SEARCHED_TAPS) + 0.5F) / MR_FILTERED_TAPS;
        if (at < MR_SEARCHED_TAPS)
            map->searched[at] = (mr_shadow_tap){{x, y}, (float)at / (MR_SEARCHED_TAPS - 1)};
        else
            map->filtered[at - MR_SEARCHED_TAPS] = (mr_shadow_tap){{x, y}, sqrtf(area), 1 - area};
        const float next_x = x * cosine - y * sine;
        y = x * sine + y * cosine;
        x = next_x;
    }
}

mr_shadow_map mr_shadow_for_eye(const mr_shadow *shadow, const marrow_image *depths,
                                const mr_eye *eye)
{
    mat4s world_from_view;
    mr_invert(&eye->view_from_world, &world_from_view);
    const mat4s light_from_view = glms_mat4_mul(shadow->eye.view_from_world, world_from_view);
    const float texels = (float)(depths->width / shadow->eye.view.ortho_height);
    mr_shadow_map map = {(const float *)depths->pixels,
                         depths->width,
                         shadow->least_depths,
                         1 / (float)cell_side(depths),
                         .nearest = shadow->nearest * texels,
                         .fill = shadow->fill};
    place_taps(&map);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++)
            map.from_view[row][column] =
                light_from_view.raw[column][row] * (row ? -texels : texels);
        map.from_view[row][3] += row < 2 ? (float)map.side / 2 : 0;
        map.toward[row] = mr_transform_direction(&eye->view_from_world, shadow->toward).raw[row];
        map.ground[row] = world_from_view.raw[row][1];
    }
    map.ground[3] = world_from_view.m31 - shadow->ground;
    return map;
}
