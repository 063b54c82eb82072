/* A boulder with veins of ore, whose five maps are JPEGs as a scan would give them: each has detail
 * at every scale down to a grain, and takes about two bits a pixel. */
#include <stdlib.h>

#include "bench.h"
#include "image/picture.h"

enum { SIDE = 2048, OCTAVES = 9 };

/* From -1 to 1. */
static float grain(unsigned x, unsigned y, unsigned seed)
{
    uint32_t bits = (x * 0x9E3779B1U) ^ (y * 0x85EBCA6BU + seed * 0xC2B2AE35U);
    bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
    bits = (bits ^ bits >> 12) * 0x297A2D39U;
    return (float)(bits >> 16) / 0x8000 - 1;
}

/* Each octave doubles the last and adds fainter grain. The result repeats at its edges. */
static float *make_noise(unsigned seed)
{
    float *coarse = need(calloc((size_t)SIDE * SIDE, sizeof *coarse)),
          *fine = need(calloc((size_t)SIDE * SIDE, sizeof *fine)), strength = 0.6F;
    for (unsigned side = SIDE >> (OCTAVES - 1); side <= SIDE; side *= 2) {
        const unsigned half = side / 2;
        for (unsigned y = 0; y < side; y++) {
            const float *above = coarse + (size_t)y / 2 * half,
                        *below = coarse + (size_t)(y + 1) / 2 % half * half;
            for (unsigned x = 0; x < side; x++) {
                const unsigned left = x / 2, right = (x + 1) / 2 % half;
                fine[y * side + x] = (above[left] + above[right] + below[left] + below[right]) / 4 +
                                     strength * grain(x, y, seed + side);
            }
        }
        float *finished = fine;
        fine = coarse;
        coarse = finished;
        strength *= 0.7F;
    }
    free(fine);
    return coarse;
}

typedef struct {
    float height, slopes[2], ore;
} spot;

static mr_color color_at(mr_map_role role, spot here)
{
    const float shade = 0.5F + 0.3F * here.height, vein = MR_CLAMP(4 * here.ore - 0.6F, 0, 1),
                heat = MR_CLAMP(-2 * here.ore - 0.6F, 0, 1);
    const vec3s normal = glms_vec3_normalize(mr_vec3(here.slopes[0], here.slopes[1], 0.4F));
    switch (role) {
    case MR_BASE_MAP:
        return (mr_color){shade * (1.1F + 0.5F * vein), shade * (1 + 0.2F * vein),
                          shade * (0.9F - 0.3F * vein), 1};
    case MR_NORMAL_MAP:
        return (mr_color){(normal.x + 1) / 2, (normal.y + 1) / 2, (normal.z + 1) / 2, 1};
    case MR_EMISSION_MAP:
        return (mr_color){heat, heat * heat / 2, heat * shade / 4, 1};
    case MR_OCCLUSION_MAP:
        return (mr_color){shade + 0.25F, shade + 0.25F, shade + 0.25F, 1};
    default: /* roughness and metalness, as glTF packs them */
        return (mr_color){0, 1.2F - shade - 0.3F * vein, vein, 1};
    }
}

static mr_pbr_texture add_map(marrow_model *model, mr_map_role role, const float *heights,
                              const float *ores)
{
    marrow_image picture = {SIDE, SIDE, need(calloc((size_t)SIDE * SIDE, sizeof(uint32_t)))};
    for (int at = 0; at < SIDE * SIDE; at++) {
        const float height = heights[at];
        const spot here = {height,
                           {height - heights[at - at % SIDE + (at + 1) % SIDE],
                            heights[(at + SIDE) % (SIDE * SIDE)] - height},
                           ores[at]};
        picture.pixels[at] = mr_pack_color(color_at(role, here));
    }
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = need(open_memstream(&bytes, &size));
    if (!mr_jpeg_write(stream, &picture) || fclose(stream) != 0)
        give_up("a map could not be encoded");
    free(picture.pixels);
    mr_texture *texture = need(MR_APPEND(model->arena, model->textures, model->texture_count));
    texture->name = text_of("map%d", model->texture_count);
    const char *fault =
        mr_texture_from_file(model->arena, (mr_bytes){(uint8_t *)bytes, size}, texture, NULL);
    if (fault)
        give_up(fault);
    return mr_pbr_texture_of(texture->name, model->texture_count - 1);
}

static void build_boulder(scene *made)
{
    static const mr_map_role roles[] = {MR_BASE_MAP, MR_NORMAL_MAP, MR_EMISSION_MAP,
                                        MR_OCCLUSION_MAP, MR_ROUGHNESS_MAP};
    float *heights = make_noise(1), *ores = make_noise(2);
    mr_pbr pbr = mr_default_pbr();
    pbr.metallic = pbr.roughness = 1;
    pbr.emission = (mr_color){1, 1, 1, 1};
    for (int at = 0; at < MR_COUNT(roles); at++)
        pbr.maps[roles[at]] = add_map(made->model, roles[at], heights, ores);
    free(heights);
    free(ores);
    pbr.maps[MR_METALNESS_MAP] = pbr.maps[MR_ROUGHNESS_MAP];
    pbr.maps[MR_ROUGHNESS_MAP].channel = 1;
    pbr.maps[MR_METALNESS_MAP].channel = 2;
    made->model->conventions = MR_MODELLING_CONVENTIONS;
    add_bone(made->model, glms_vec3_zero());
    add_ball(made, glms_vec3_zero(), mr_vec3(1, 0.9F, 0.8F), 64, 1, add_material(made, pbr));
}

static void convert(const void *path)
{
    const frame_case which = {build_boulder, path, 512, 512, 4};
    scene made = make_scene(&which, 1);
    made.model->light_set_count = 0;
    need_success(made.context, marrow_convert(made.context, made.pose, NULL, path));
    free_scene(&made);
}

void write_boulder(const char *path)
{
    peak_memory_of(convert, path);
}
