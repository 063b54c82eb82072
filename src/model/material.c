#include "model/material.h"

#include "base/maths.h"

mr_stage_half mr_combining(mr_combine operation, mr_source a, mr_source b, mr_source c)
{
    return (mr_stage_half){
        .operation = operation, .sources = {a, b, c}, .buffer_input = MR_SOURCE_BUFFER};
}

mr_material mr_default_material(const char *name)
{
    const mr_color black = {0, 0, 0, 1}, white = {1, 1, 1, 1};
    const mr_reference nothing = {.index = MR_NONE};
    mr_material material = {
        .name = name,
        .compressible = true,
        .shader = nothing,
        .shader_program = -1,
        .colors = {black, black, black, black, black, black, [MR_COLOR_AMBIENT] = white,
                   [MR_COLOR_DIFFUSE] = white, [MR_COLOR_SPECULAR0] = {1, 1, 1, 0}},
        .vertex_color_scale = 1,
        .culling = MR_CULL_BACK,
        .buffer_color = black,
        .alpha_test = {.test = MR_TEST_ALWAYS},
        .depth = {.enabled = true, .writes = true, .test = MR_TEST_LESS},
        .blend = {.logic = MR_LOGIC_COPY,
                  .rgb = {MR_FACTOR_SOURCE_ALPHA, MR_FACTOR_ONE_MINUS_SOURCE_ALPHA},
                  .alpha = {MR_FACTOR_ONE, MR_FACTOR_ZERO},
                  .color = black},
        .stencil = {.test = MR_TEST_ALWAYS, .mask = 255},
    };
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++) {
        material.coordinators[unit] = (mr_coordinator){.camera = -1, .scale = {1, 1}};
        material.mappers[unit] = (mr_mapper){.texture = nothing,
                                             .minify = MR_FILTER_LINEAR,
                                             .magnify = MR_FILTER_LINEAR,
                                             .wrap = {MR_WRAP_REPEAT, MR_WRAP_REPEAT},
                                             .border = black};
    }
    for (int slot = 0; slot < MR_LOOKUP_COUNT; slot++)
        material.lighting.lookups[slot] =
            (mr_lookup){.absolute = true, .set = nothing, .table = MR_NONE};
    for (int stage = 0; stage < MR_COMBINER_STAGES; stage++)
        material.stages[stage].rgb = material.stages[stage].alpha =
            mr_combining(MR_COMBINE_REPLACE, stage ? MR_SOURCE_PREVIOUS : MR_SOURCE_PRIMARY,
                         MR_SOURCE_FRAGMENT_PRIMARY, MR_SOURCE_CONSTANT);
    return material;
}

void mr_blend_over(mr_material *material)
{
    material->layer = 1;
    material->blend.mode = MR_BLEND_COMMON;
    material->depth.writes = false;
}

int mr_combine_arity(mr_combine operation)
{
    switch (operation) {
    case MR_COMBINE_REPLACE:
        return 1;
    case MR_COMBINE_INTERPOLATE:
    case MR_COMBINE_MULTIPLY_ADD:
    case MR_COMBINE_ADD_MULTIPLY:
        return 3;
    default:
        return 2;
    }
}

static bool half_reads(const mr_stage_half *half, mr_source source)
{
    for (int at = 0; at < mr_combine_arity(half->operation); at++)
        if (half->sources[at] == source)
            return true;
    return false;
}

bool mr_stage_reads(const mr_stage *stage, mr_source source)
{
    return half_reads(&stage->rgb, source) || half_reads(&stage->alpha, source);
}

bool mr_material_reads(const mr_material *material, mr_source source)
{
    for (int stage = 0; stage < MR_COMBINER_STAGES; stage++)
        if (mr_stage_reads(&material->stages[stage], source))
            return true;
    return false;
}

int mr_coordinator_of_unit(const mr_material *material, int unit)
{
    bool shares = material->routing >= MR_ROUTE_0110 && material->routing <= MR_ROUTE_0112;
    return unit == 2 && shares ? 1 : unit;
}

void mr_texture_matrix(const mr_coordinator *coordinator, float matrix[2][3])
{
    double angle = coordinator->rotate, c = cos(angle), s = sin(angle);
    double su = coordinator->scale[0], sv = coordinator->scale[1];
    double tu = coordinator->translate[0], tv = coordinator->translate[1];
    double offset_u = su * (0.5 * (s - c + 1) - tu), offset_v = sv * (0.5 * (1 - s - c) - tv);
    if (coordinator->matrix_mode == MR_MATRIX_SOFTIMAGE) {
        offset_u = -su * (c * tu + s * tv);
        offset_v = sv * (s * tu - c * tv);
    } else if (coordinator->matrix_mode == MR_MATRIX_MAX) {
        offset_u = 0.5 - su * (c * (tu + 0.5) + s * (tv - 0.5));
        offset_v = 0.5 + sv * (c * (tv - 0.5) - s * (tu + 0.5));
    }
    const double turned_first[2][3] = {{su * c, -su * s, offset_u}, {sv * s, sv * c, offset_v}},
                 scaled_first[2][3] = {{su * c, -sv * s, tu + sv * s},
                                       {su * s, sv * c, 1 - tv - sv * c}};
    const double(*rows)[3] =
        coordinator->matrix_mode == MR_MATRIX_GLTF ? scaled_first : turned_first;
    for (int at = 0; at < 6; at++)
        matrix[at / 3][at % 3] = (float)rows[at / 3][at % 3];
}

bool mr_lookup_is_active(const mr_fragment_lighting *lighting, mr_lookup_slot slot)
{
    /* One character for each layer configuration. */
    static const char available[MR_LOOKUP_COUNT][9] = {
        [MR_LOOKUP_RED] = "xxx.xxxx",           [MR_LOOKUP_GREEN] = "....xx.x",
        [MR_LOOKUP_BLUE] = "....xx.x",          [MR_LOOKUP_DISTRIBUTION0] = "x.xxxxxx",
        [MR_LOOKUP_DISTRIBUTION1] = "..xxx.xx", [MR_LOOKUP_FRESNEL] = ".x.x.xxx",
    };
    bool enabled = lighting->reflection;
    if (slot == MR_LOOKUP_FRESNEL)
        enabled = lighting->fresnel != MR_FRESNEL_NONE;
    else if (slot >= MR_LOOKUP_DISTRIBUTION0)
        enabled = lighting->distribution[slot - MR_LOOKUP_DISTRIBUTION0];
    return enabled && available[slot][lighting->layer_config] == 'x';
}

bool mr_coordinator_from_matrix(float matrix[2][3], mr_coordinator *coordinator)
{
    float(*m)[3] = matrix;
    float flip = m[0][0] < 0 ? -1 : 1, angle = atan2f(-m[0][1] * flip, m[0][0] * flip) + 0;
    float c = cosf(angle), s = sinf(angle);
    float su = m[0][0] * c - m[0][1] * s, sv = m[1][0] * s + m[1][1] * c;
    if (su == 0 || sv == 0 || fabsf(m[1][0] * c - m[1][1] * s) > 1e-5F * fabsf(sv))
        return false;
    coordinator->matrix_mode = MR_MATRIX_MAYA;
    coordinator->rotate = angle;
    coordinator->scale[0] = su;
    coordinator->scale[1] = sv;
    coordinator->translate[0] = (s - c + 1) / 2 - m[0][2] / su;
    coordinator->translate[1] = (1 - s - c) / 2 - m[1][2] / sv;
    return isfinite(coordinator->translate[0]) && isfinite(coordinator->translate[1]);
}

bool mr_gltf_coordinator_from_matrix(float matrix[2][3], mr_coordinator *coordinator)
{
    float(*m)[3] = matrix;
    float flip = m[0][0] < 0 ? -1 : 1, angle = atan2f(m[1][0] * flip, m[0][0] * flip) + 0;
    float c = cosf(angle), s = sinf(angle);
    float su = m[0][0] * c + m[1][0] * s, sv = m[1][1] * c - m[0][1] * s;
    const float offset[2] = {m[0][2] - sv * s, 1 - m[1][2] - sv * c};
    if (!(fabsf(m[0][1] * c + m[1][1] * s) <= 1e-5F * fabsf(sv)) || !isfinite(su) ||
        !isfinite(offset[0]) || !isfinite(offset[1]))
        return false;
    *coordinator = (mr_coordinator){coordinator->uv_set,
                                    coordinator->mapping,
                                    coordinator->camera,
                                    MR_MATRIX_GLTF,
                                    {su, sv},
                                    angle,
                                    {offset[0], offset[1]}};
    return true;
}
