#include "render/environment.h"

#include "base/pool.h"
#include "image/radiance.h"
#include "io/input.h"
#include "render/renderer.h"

enum { SHARPEST_SIDE = 128, SMALLEST_SIDE = 32, BLOCK_SIDE = 4 };
enum { FINEST_SIDE = MR_ROOT_SIDE << (MR_LIGHT_TIERS - 1), KEY_TIER = 2 };

#define DIMMEST 1e-12F

/* Two neighbouring rows or columns of the picture, as offsets, and the second one's share. */
typedef struct {
    int offsets[2];
    float share;
} stretch;

typedef struct {
    stretch across;
    float cosine, sine;
} meridian;

typedef struct {
    marrow_environment *made;
    mr_radiance picture;
    mr_light_pyramid source;
    meridian *meridians;
    int meridian_count;
    const mr_kernels *kernels;
} preparation;

static vec3s direction_at(int column, int row, int side)
{
    float x = (float)(2 * column - side) / (float)side, z = (float)(2 * row - side) / (float)side;
    float y = 1 - fabsf(x) - fabsf(z);
    return glms_vec3_normalize(
        y >= 0 ? mr_vec3(x, y, z)
               : mr_vec3(copysignf(1 - fabsf(z), x), y, copysignf(1 - fabsf(x), z)));
}

static int patch_under(vec3s direction, int side)
{
    const vec3s point = glms_vec3_divs(direction, glms_vec3_norm_one(direction));
    const float x = point.y >= 0 ? point.x : copysignf(1 - fabsf(point.z), point.x),
                z = point.y >= 0 ? point.z : copysignf(1 - fabsf(point.x), point.z);
    return MR_MIN((int)((z + 1) / 2 * (float)side), side - 1) * side +
           MR_MIN((int)((x + 1) / 2 * (float)side), side - 1);
}

/* U and V run from 0 to 1, from the top left. */
static inline stretch columns_at(const mr_radiance *picture, double u)
{
    const double x = u * picture->width - 0.5;
    const int column = (int)x - (x < 0);
    return (stretch){{3 * (column < 0 ? picture->width - 1 : column),
                      3 * (column + 1 < picture->width ? column + 1 : 0)},
                     (float)(x - column)};
}

static inline stretch rows_at(const mr_radiance *picture, double v)
{
    const double y = v * picture->height - 0.5;
    const int row = (int)y - (y < 0), stride = 3 * picture->width;
    return (stretch){{stride * MR_MAX(row, 0), stride * MR_MIN(row + 1, picture->height - 1)},
                     (float)(y - row)};
}

static inline mr_radiance_pixel light_in_row(const float *row, stretch across)
{
    const mr_radiance_pixel left = mr_radiance_at(row + across.offsets[0]);
    return left + (mr_radiance_at(row + across.offsets[1]) - left) * across.share;
}

static inline vec3s light_at(const mr_radiance *picture, stretch across, stretch down)
{
    const mr_radiance_pixel upper = light_in_row(picture->rgb + down.offsets[0], across),
                            lower = light_in_row(picture->rgb + down.offsets[1], across),
                            light = upper + (lower - upper) * down.share;
    return mr_vec3(light[0], light[1], light[2]);
}

static float brightness(vec3s light)
{
    return (light.x + light.y + light.z) / 3;
}

/* A patch points where its light is, so that a sun stays in its place however large the patch. Its
 * direction is a weighted sum until all is added. */
static inline void add_to_patch(mr_light_patch *sum, mr_light_patch part)
{
    sum->direction = glms_vec3_add(sum->direction, part.direction);
    sum->light = glms_vec3_add(sum->light, part.light);
    sum->solid_angle += part.solid_angle;
}

/* Every pixel is cut into as many parts, and each goes to one patch, so that a sun of one pixel
 * gives all its light wherever it is. */
static void share_out(const preparation *work, mr_light_patch *tier)
{
    const mr_radiance *picture = &work->picture;
    const int across = work->meridian_count,
              down = mr_divide_up(3 * FINEST_SIDE / 2, picture->height) * picture->height;
    for (int column = 0; column < across; column++) {
        const double u = (column + 0.5) / across;
        const float angle = (float)((u - 0.5) * 2 * GLM_PI);
        work->meridians[column] = (meridian){columns_at(picture, u), cosf(angle), sinf(angle)};
    }
    for (int row = 0; row < down; row++) {
        const double v = (row + 0.5) / down;
        const float y = (float)cos(v * GLM_PI), radius = (float)sin(v * GLM_PI);
        const stretch rows = rows_at(picture, v);
        for (const meridian *at = work->meridians; at < work->meridians + across; at++) {
            const vec3s direction = mr_vec3(radius * at->cosine, y, radius * at->sine),
                        light = glms_vec3_scale(light_at(picture, at->across, rows), radius);
            add_to_patch(
                &tier[patch_under(direction, FINEST_SIDE)],
                (mr_light_patch){glms_vec3_scale(direction, brightness(light) + DIMMEST * radius),
                                 light, radius});
        }
    }
}

static void build_pyramid(const preparation *work)
{
    mr_light_patch *const *tiers = work->source.tiers;
    share_out(work, tiers[MR_LIGHT_TIERS - 1]);
    for (int tier = MR_LIGHT_TIERS - 1; tier >= 0; tier--) {
        for (int row = 0, side = MR_ROOT_SIDE << tier; row < side; row++) {
            for (int column = 0; column < side; column++) {
                mr_light_patch *own = &tiers[tier][row * side + column];
                if (tier > 0)
                    add_to_patch(&tiers[tier - 1][row / 2 * (side / 2) + column / 2], *own);
                if (own->solid_angle > 0)
                    own->direction = glms_vec3_normalize(glms_vec3_divs(
                        own->direction, brightness(own->light) + DIMMEST * own->solid_angle));
            }
        }
    }
}

static uint32_t upper_half(float value)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return (bits + 0x8000) >> 16;
}

static inline void put_texel(marrow_environment *made, int level, int column, int row, vec3s light)
{
    uint32_t *texel = made->words + (ptrdiff_t)2 * (made->levels[level].first_texel +
                                                    row * (made->levels[level].side + 2) + column);
    texel[0] = upper_half(light.x) | upper_half(light.y) << 16;
    texel[1] = upper_half(light.z) << 16;
}

/* A row of the first level and its mirror image. Angles are dear, so each serves four texels. */
static void fill_sharp_rows(const preparation *work, int row)
{
    const mr_radiance *picture = &work->picture;
    const int side = work->made->levels[0].side;
    for (int column = side / 2; column <= side; column++) {
        const vec3s direction = direction_at(column, row, side);
        const double angle = mr_quick_atan2(direction.z, direction.x);
        const stretch down = rows_at(picture, mr_quick_acos(MR_CLAMP(direction.y, -1, 1)) / GLM_PI);
        for (int mirror = 3; mirror >= 0; mirror--) {
            const double turns = (mirror & 1 ? GLM_PI - angle : angle) / (2 * GLM_PI);
            put_texel(
                work->made, 0, mirror & 1 ? side - column : column, mirror & 2 ? side - row : row,
                light_at(picture, columns_at(picture, 0.5 + (mirror & 2 ? -turns : turns)), down));
        }
    }
}

/* The pyramid's sums have an order, so it is one job, beside those of the first level. */
static void read_picture_job(void *data, int job, int worker)
{
    const preparation *work = data;
    (void)worker;
    if (job == 0)
        build_pyramid(work);
    else
        fill_sharp_rows(work, work->made->levels[0].side + 1 - job);
}

static int strips_in(const marrow_environment *made, int level)
{
    return made->levels[level].side / BLOCK_SIDE + 1;
}

/* A job is a strip of blocks across one level. */
static void blur_job(void *data, int strip, int worker)
{
    const preparation *work = data;
    (void)worker;
    int level = 1;
    while (strip >= strips_in(work->made, level))
        strip -= strips_in(work->made, level++);
    const int side = work->made->levels[level].side;
    const float roughness = (float)level / MR_ROUGHNESS_STEPS;
    for (int left = 0; left <= side; left += BLOCK_SIDE) {
        int columns[MR_BLURRED_TOGETHER], rows[MR_BLURRED_TOGETHER];
        vec3s axes[MR_BLURRED_TOGETHER], lights[MR_BLURRED_TOGETHER];
        for (int at = 0; at < MR_BLURRED_TOGETHER; at++) {
            columns[at] = MR_MIN(left + at % BLOCK_SIDE, side);
            rows[at] = MR_MIN(strip * BLOCK_SIDE + at / BLOCK_SIDE, side);
            axes[at] = direction_at(columns[at], rows[at], side);
        }
        work->kernels->blur_light(&work->source, roughness * roughness, axes, lights);
        for (int at = 0; at < MR_BLURRED_TOGETHER; at++)
            put_texel(work->made, level, columns[at], rows[at], lights[at]);
    }
}

static void find_key(const preparation *work)
{
    marrow_environment *made = work->made;
    const int side = MR_ROOT_SIDE << KEY_TIER;
    vec3s axes[MR_BLURRED_TOGETHER], lights[MR_BLURRED_TOGETHER];
    float most = -1;
    made->toward_key = mr_vec3(0, 1, 0);
    for (int first = 0; first < side * side; first += MR_BLURRED_TOGETHER) {
        for (int at = 0; at < MR_BLURRED_TOGETHER; at++)
            axes[at] = work->source.tiers[KEY_TIER][first + at].direction;
        work->kernels->blur_light(&work->source, 0.2F, axes, lights);
        for (int at = 0; at < MR_BLURRED_TOGETHER; at++) {
            if (axes[at].y > 0 && brightness(lights[at]) > most) {
                most = brightness(lights[at]);
                made->toward_key = axes[at];
            }
        }
    }
    axes[0] = made->toward_key;
    axes[1] = glms_vec3_negate(made->toward_key);
    work->kernels->blur_light(&work->source, 1, axes, lights);
    const float facing = brightness(lights[0]), away = brightness(lights[1]);
    made->fill = facing > away ? MR_CLAMP(away / (facing - away), 0.15F, 2) : 2;
}

static marrow_environment *lay_out_levels(mr_arena *arena, int picture_width)
{
    const int side = picture_width > 2 * SHARPEST_SIDE ? 4 * SHARPEST_SIDE : 2 * SHARPEST_SIDE;
    marrow_environment *made = MR_NEW(arena, marrow_environment, 1);
    if (!made)
        return NULL;
    int texels = 0;
    for (int level = 0; level <= MR_ROUGHNESS_STEPS; level++) {
        int own = level ? MR_MAX(SHARPEST_SIDE >> (level - 1), SMALLEST_SIDE) : side;
        made->levels[level].side = own;
        made->levels[level].first_texel = texels;
        texels += (own + 2) * (own + 2);
    }
    made->arena = arena;
    made->words = MR_NEW(arena, uint32_t, 2 * (size_t)texels);
    return made;
}

static marrow_environment *prepare(marrow_context *context, mr_arena *arena, mr_arena *scratch,
                                   mr_radiance picture)
{
    preparation work = {lay_out_levels(arena, picture.width), picture,
                        .meridian_count =
                            mr_divide_up(3 * FINEST_SIDE, picture.width) * picture.width,
                        .kernels = mr_kernels_for(mr_simd_chosen(context))};
    work.meridians = MR_NEW(scratch, meridian, work.meridian_count);
    for (int tier = 0; tier < MR_LIGHT_TIERS; tier++)
        work.source.tiers[tier] =
            MR_NEW(scratch, mr_light_patch, MR_ROOT_SIDE * MR_ROOT_SIDE << 2 * tier);
    if (!work.made || mr_arena_state(arena) != MR_MEMORY_FINE)
        return NULL;
    mr_pool *pool = mr_pool_new(context->threads);
    if (!pool)
        return mr_arena_fail(arena, MR_MEMORY_EXHAUSTED);
    int strips = 0;
    for (int level = 1; level <= MR_ROUGHNESS_STEPS; level++)
        strips += strips_in(work.made, level);
    mr_pool_run(pool, 2 + work.made->levels[0].side / 2, read_picture_job, &work);
    mr_pool_run(pool, strips, blur_job, &work);
    mr_pool_free(pool);
    find_key(&work);
    return work.made;
}

marrow_status marrow_environment_load(marrow_context *context, const char *path,
                                      marrow_environment **environment)
{
    mr_begin(context);
    *environment = NULL;
    mr_arena *arena = mr_arena_new(context->memory_limit),
             *scratch = arena ? mr_scratch_of(arena) : NULL;
    mr_bytes file = scratch ? mr_read_file(context, scratch, path) : (mr_bytes){0};
    mr_radiance picture = {0};
    const char *fault =
        file.bytes ? mr_decode_radiance(scratch, file, 4 * SHARPEST_SIDE, &picture) : NULL;
    if (fault && mr_arena_state(arena) == MR_MEMORY_FINE)
        mr_error(context, (mr_place){path}, "bad-image",
                 "the environment cannot be read: %s; save it as a Radiance picture (.hdr)", fault);
    else if (!fault && picture.rgb)
        *environment = prepare(context, arena, scratch, picture);
    if (*environment && abs(picture.file_width - 2 * picture.file_height) > 1)
        mr_warn(
            context, (mr_place){path}, "environment-shape",
            "the environment is %d x %d, and is stretched around the model as if it were twice as "
            "wide as high; give an equirectangular picture",
            picture.file_width, picture.file_height);
    mr_arena_free(scratch);
    if (mr_finish(context, arena, path) != MARROW_OK) {
        mr_arena_free(arena);
        *environment = NULL;
    }
    return context->status;
}

void marrow_environment_free(marrow_environment *environment)
{
    if (environment)
        mr_arena_free(environment->arena);
}
