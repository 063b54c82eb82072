#include "render/environment.h"

#include "image/radiance.h"
#include "io/input.h"

enum { SHARPEST_SIDE = 128, SMALLEST_SIDE = 32, ROOT_SIDE = 4, COARSEST_SIDE = 16, TIERS = 7 };

#define BRIGHTEST 1e12F
#define DIMMEST 1e-12F

/* The directions under one texel. */
typedef struct {
    vec3s direction; /* of its light */
    vec3s light;     /* summed over its solid angle */
    float solid_angle;
} patch;

/* Squares of patches, each with twice the side of the one before. */
typedef struct {
    patch *tiers[TIERS];
} pyramid;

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

static vec3s pixel_at(const mr_radiance *picture, int column, int row)
{
    const float *rgb =
        picture->rgb + 3 * ((size_t)MR_CLAMP(row, 0, picture->height - 1) * (size_t)picture->width +
                            (size_t)((column + picture->width) % picture->width));
    return mr_vec3(MR_MIN(rgb[0], BRIGHTEST), MR_MIN(rgb[1], BRIGHTEST), MR_MIN(rgb[2], BRIGHTEST));
}

static void halve(mr_radiance *picture)
{
    const mr_radiance whole = *picture;
    picture->width = mr_divide_up(whole.width, 2);
    picture->height = mr_divide_up(whole.height, 2);
    for (int at = 0; at < picture->width * picture->height; at++) {
        vec3s sum = glms_vec3_zero();
        for (int corner = 0; corner < 4; corner++)
            sum = glms_vec3_muladds(pixel_at(&whole, at % picture->width * 2 + corner % 2,
                                             at / picture->width * 2 + corner / 2),
                                    0.25F, sum);
        memcpy(picture->rgb + (ptrdiff_t)3 * at, sum.raw, sizeof sum.raw);
    }
}

/* U and V run from 0 to 1, from the top left. */
static vec3s light_at(const mr_radiance *picture, double u, double v)
{
    const double x = u * picture->width - 0.5, y = v * picture->height - 0.5;
    int column = (int)floor(x), row = (int)floor(y);
    vec3s rows[2];
    for (int at = 0; at < 2; at++)
        rows[at] = glms_vec3_lerp(pixel_at(picture, column, row + at),
                                  pixel_at(picture, column + 1, row + at), (float)(x - column));
    return glms_vec3_lerp(rows[0], rows[1], (float)(y - row));
}

static vec3s light_from(const mr_radiance *picture, vec3s direction)
{
    return light_at(picture, 0.5 + atan2((double)direction.z, direction.x) / (2 * GLM_PI),
                    acos(MR_CLAMP((double)direction.y, -1, 1)) / GLM_PI);
}

static float brightness(vec3s light)
{
    return (light.x + light.y + light.z) / 3;
}

/* A patch points where its light is, so that a sun stays in its place however large the patch. Its
 * direction is a weighted sum until all is added. */
static void add_to_patch(patch *sum, patch part)
{
    sum->direction = glms_vec3_add(sum->direction, part.direction);
    sum->light = glms_vec3_add(sum->light, part.light);
    sum->solid_angle += part.solid_angle;
}

/* Every pixel is cut into as many parts, and each goes to one patch, so that a sun of one pixel
 * gives all its light wherever it is. */
static void share_out(const mr_radiance *picture, patch *tier, int side)
{
    const int across = mr_divide_up(3 * side, picture->width) * picture->width,
              down = mr_divide_up(3 * side / 2, picture->height) * picture->height;
    for (int row = 0; row < down; row++) {
        const double v = (row + 0.5) / down;
        const float y = (float)cos(v * GLM_PI), radius = (float)sin(v * GLM_PI);
        for (int column = 0; column < across; column++) {
            const double u = (column + 0.5) / across;
            const float angle = (float)((u - 0.5) * 2 * GLM_PI);
            const vec3s direction = mr_vec3(radius * cosf(angle), y, radius * sinf(angle)),
                        light = glms_vec3_scale(light_at(picture, u, v), radius);
            add_to_patch(&tier[patch_under(direction, side)],
                         (patch){glms_vec3_scale(direction, brightness(light) + DIMMEST * radius),
                                 light, radius});
        }
    }
}

static bool build_pyramid(mr_arena *arena, const mr_radiance *picture, pyramid *made)
{
    for (int tier = 0; tier < TIERS; tier++)
        made->tiers[tier] = MR_NEW(arena, patch, ROOT_SIDE * ROOT_SIDE << 2 * tier);
    if (mr_arena_state(arena) != MR_MEMORY_FINE)
        return false;
    share_out(picture, made->tiers[TIERS - 1], ROOT_SIDE << (TIERS - 1));
    for (int tier = TIERS - 1; tier >= 0; tier--) {
        for (int at = 0, side = ROOT_SIDE << tier; at < side * side; at++) {
            patch *own = &made->tiers[tier][at];
            if (tier > 0)
                add_to_patch(&made->tiers[tier - 1][at / side / 2 * (side / 2) + at % side / 2],
                             *own);
            if (own->solid_angle > 0)
                own->direction = glms_vec3_normalize(glms_vec3_divs(
                    own->direction, brightness(own->light) + DIMMEST * own->solid_angle));
        }
    }
    return true;
}

/* The mean light under a GGX lobe. Patches are opened only where the lobe changes across them, so
 * there is no noise, and the work hardly grows with the picture. */
static vec3s blurred(const pyramid *source, vec3s axis, float alpha)
{
    struct place {
        int tier, column, row;
    } waiting[ROOT_SIDE * ROOT_SIDE + 3 * TIERS];
    int count = 0;
    for (; count < ROOT_SIDE * ROOT_SIDE; count++)
        waiting[count] = (struct place){0, count % ROOT_SIDE, count / ROOT_SIDE};
    vec3s light = glms_vec3_zero();
    float weights = 0;
    while (count) {
        const struct place at = waiting[--count];
        const int side = ROOT_SIDE << at.tier;
        const patch *next = &source->tiers[at.tier][at.row * side + at.column];
        float cosine = glms_vec3_dot(axis, next->direction);
        float spread = (1 + cosine) / 2 * (alpha * alpha - 1) + 1;
        if (side < COARSEST_SIDE || (at.tier + 1 < TIERS && spread * (float)(side * side) < 20)) {
            for (int corner = 0; corner < 4; corner++)
                waiting[count++] = (struct place){at.tier + 1, 2 * at.column + corner % 2,
                                                  2 * at.row + corner / 2};
        } else if (cosine > 0) {
            float weight = cosine / (spread * spread);
            light = glms_vec3_muladds(next->light, weight, light);
            weights += weight * next->solid_angle;
        }
    }
    return glms_vec3_divs(light, weights);
}

static uint32_t upper_half(float value)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return (bits + 0x8000) >> 16;
}

static void fill_level(marrow_environment *made, int level, const mr_radiance *picture,
                       const pyramid *source)
{
    const int side = made->levels[level].side;
    uint32_t(*texels)[2] = (uint32_t(*)[2])made->words + made->levels[level].first_texel;
    const float roughness = (float)level / MR_ROUGHNESS_STEPS;
    for (int row = 0; row <= side; row++) {
        for (int column = 0; column <= side; column++) {
            const vec3s direction = direction_at(column, row, side),
                        light = level == 0 ? light_from(picture, direction)
                                           : blurred(source, direction, roughness * roughness);
            uint32_t *texel = texels[row * (side + 2) + column];
            texel[0] = upper_half(light.x) | upper_half(light.y) << 16;
            texel[1] = upper_half(light.z) << 16;
        }
    }
}

static void find_key(marrow_environment *made, const pyramid *source)
{
    float most = -1;
    const int side = ROOT_SIDE << 2;
    made->toward_key = mr_vec3(0, 1, 0);
    for (const patch *at = source->tiers[2]; at < source->tiers[2] + (ptrdiff_t)side * side; at++) {
        float own = brightness(blurred(source, at->direction, 0.2F));
        if (at->direction.y > 0 && own > most) {
            most = own;
            made->toward_key = at->direction;
        }
    }
    float facing = brightness(blurred(source, made->toward_key, 1)),
          away = brightness(blurred(source, glms_vec3_negate(made->toward_key), 1));
    made->fill = facing > away ? MR_CLAMP(away / (facing - away), 0.15F, 2) : 2;
}

static marrow_environment *prepare(mr_arena *arena, mr_arena *scratch, mr_radiance picture)
{
    while (picture.width > 8 * SHARPEST_SIDE || picture.height > 4 * SHARPEST_SIDE)
        halve(&picture);
    int side = picture.width > 2 * SHARPEST_SIDE ? 4 * SHARPEST_SIDE : 2 * SHARPEST_SIDE,
        texels = 0;
    pyramid source;
    marrow_environment *made = MR_NEW(arena, marrow_environment, 1);
    if (!made || !build_pyramid(scratch, &picture, &source))
        return NULL;
    made->arena = arena;
    for (int level = 0; level <= MR_ROUGHNESS_STEPS; level++) {
        int own = level ? MR_MAX(SHARPEST_SIDE >> (level - 1), SMALLEST_SIDE) : side;
        made->levels[level].side = own;
        made->levels[level].first_texel = texels;
        texels += (own + 2) * (own + 2);
    }
    made->words = MR_NEW(arena, uint32_t, 2 * (size_t)texels);
    for (int level = 0; made->words && level <= MR_ROUGHNESS_STEPS; level++)
        fill_level(made, level, &picture, &source);
    find_key(made, &source);
    return made;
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
    const char *fault = file.bytes ? mr_decode_radiance(scratch, file, &picture) : NULL;
    if (fault && mr_arena_state(arena) == MR_MEMORY_FINE)
        mr_error(context, (mr_place){path}, "bad-image",
                 "the environment cannot be read: %s; save it as a Radiance picture (.hdr)", fault);
    else if (!fault && picture.rgb)
        *environment = prepare(arena, scratch, picture);
    if (*environment && abs(picture.width - 2 * picture.height) > 1)
        mr_warn(
            context, (mr_place){path}, "environment-shape",
            "the environment is %d x %d, and is stretched around the model as if it were twice as "
            "wide as high; give an equirectangular picture",
            picture.width, picture.height);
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
