/* A console material as the peer's shaders. Its colours and lights are constants, so that Mesa's
 * compiler drops every term, stage, fetch and varying that cannot show. Nothing is rounded to bytes
 * on the way, which would only slow the peer. */
#include <stdlib.h>

#include "bench.h"

#define VARYINGS(way)                                                                              \
    way " vec3 view_position, view_normal, view_tangent;\n" way " vec4 primary;\n" way             \
        " vec2 uv0, uv1, uv2;\n"

static const char *spell_color(mr_color color)
{
    return text_of("vec4(%f, %f, %f, %f)", color.r, color.g, color.b, color.a);
}

static const char *spell_product(mr_color a, mr_color b)
{
    return text_of("vec3(%d, %d, %d) / 255.0", mr_unit_to_byte(a.r * b.r),
                   mr_unit_to_byte(a.g * b.g), mr_unit_to_byte(a.b * b.b));
}

static double factor_of(mr_scale scale)
{
    return (1 << scale) / (scale >= MR_SCALE_QUARTER ? 256.0 : 1.0);
}

static void write_coordinates(FILE *out, const mr_material *material, int unit)
{
    const mr_coordinator *own = &material->coordinators[mr_coordinator_of_unit(material, unit)];
    if (own->mapping != MR_MAP_SPHERE && (own->mapping != MR_MAP_UV || own->uv_set != 0))
        give_up("the peer has no such texture coordinates");
    float rows[2][3];
    mr_texture_matrix(own, rows);
    fprintf(out, "uv%d = vec3(%s, 1) * mat2x3(%f, %f, %f, %f, %f, %f);\n", unit,
            own->mapping == MR_MAP_UV ? "uv" : "0.5 * view_normal.xy + 0.5", rows[0][0], rows[0][1],
            rows[0][2], rows[1][0], rows[1][1], rows[1][2]);
}

const char *console_vertex_shader(const mr_material *material, bool has_colors)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = need(open_memstream(&text, &size));
    fputs("layout(location = 0) in vec3 position;\n"
          "layout(location = 1) in vec3 normal;\n"
          "layout(location = 2) in vec3 tangent;\n"
          "layout(location = 3) in vec4 color;\n"
          "layout(location = 4) in vec2 uv;\n"
          "uniform mat3x4 bones[1];\n"
          "uniform vec4 lens;\n" VARYINGS("out"),
          out);
    fputs("void main() {\n"
          "vec3 view = view_position = vec4(position, 1) * bones[0];\n"
          "view_normal = normalize(vec4(normal, 0) * bones[0]);\n"
          "view_tangent = normalize(vec4(tangent, 0) * bones[0]);\n"
          "gl_Position = vec4(view.xy * lens.xy, view.z * lens.z + lens.w, -view.z);\n",
          out);
    const mr_color diffuse = material->colors[MR_COLOR_DIFFUSE];
    const float scale = material->vertex_color_scale;
    fprintf(out, has_colors ? "primary = clamp(color * %s, 0, 1);\n" : "primary = %s;\n",
            spell_color(has_colors ? (mr_color){scale, scale, scale, diffuse.a} : diffuse));
    for (int unit = 0; unit < material->mapper_count; unit++)
        write_coordinates(out, material, unit);
    fputs("}\n", out);
    return need(fclose(out) == 0 ? text : NULL);
}

static const char *spell_lookup(const marrow_model *model, const mr_fragment_lighting *lighting,
                                mr_lookup_slot slot)
{
    static const char *const cosines[] = {"dot(n, h)", "dot(v, h)", "dot(n, v)", "dot(n, l)"};
    const mr_lookup *lookup = &lighting->lookups[slot];
    const mr_table *table = mr_lookup_table(model, lookup);
    if (!mr_lookup_is_active(lighting, slot))
        return "1.0";
    if (!table || lookup->input >= MR_COUNT(cosines))
        give_up("the peer has no such lookup");
    /* The table's ends are at the middles of its first and last texels, and it is clamped. */
    const double texel = 1.0 / (MR_TABLE_ENTRIES + 1);
    return text_of("%f * textureLod(table%d, %s * %f + %f, 0.0).r", factor_of(lookup->scale), slot,
                   cosines[lookup->input], (1 - texel) / (table->absolute ? 1 : 2),
                   table->absolute ? texel / 2 : 0.5);
}

static void write_light(FILE *out, const marrow_model *model, const mr_material *material,
                        const mr_light *light)
{
    const mr_fragment_lighting *lighting = &material->lighting;
    const mr_color *colors = material->colors;
    const vec3s toward = glms_vec3_normalize(glms_vec3_negate(light->direction));
    fprintf(out,
            "l = vec3(%f, %f, %f);\nh = normalize(l + v);\nd = max(dot(n, l), 0.0);\n"
            "lit += %s + d * %s;\n",
            toward.x, toward.y, toward.z, spell_product(colors[MR_COLOR_AMBIENT], light->ambient),
            spell_product(colors[MR_COLOR_DIFFUSE], light->diffuse));
    for (int at = 0; at < 2; at++)
        fprintf(out, "shine += %s * %s * %s;\n", lighting->clamp_highlight ? "float(d > 0)" : "1.0",
                spell_lookup(model, lighting, MR_LOOKUP_DISTRIBUTION0 + at),
                spell_product(colors[MR_COLOR_SPECULAR0 + at], light->specular[at]));
}

static void write_lighting(FILE *out, const marrow_model *model, const mr_material *material,
                           const mr_light_set *lights)
{
    const mr_fragment_lighting *lighting = &material->lighting;
    fputs("vec3 n = normalize(view_normal), v = normalize(-view_position), l, h;\nfloat d;\n", out);
    if (lighting->bump == MR_BUMP_NORMAL)
        fprintf(out,
                "vec3 side = normalize(cross(n, view_tangent));\n"
                "n = mat3(cross(side, n), side, n) * (2 * texel%d.rgb - 1);\n",
                lighting->bump_unit);
    fprintf(out, "vec3 lit = %s.rgb + %s, shine = vec3(0);\n",
            spell_color(material->colors[MR_COLOR_EMISSION]),
            spell_product(material->colors[MR_COLOR_AMBIENT], lights->ambient));
    for (int at = 0; at < lights->fragment_light_count; at++)
        write_light(out, model, material, &lights->fragment_lights[at]);
    fprintf(out,
            "float fresnel = min(%s, 1.0);\n"
            "vec4 diffuse = vec4(min(lit, 1.0), %s), specular = vec4(min(shine, 1.0), %s);\n",
            spell_lookup(model, lighting, MR_LOOKUP_FRESNEL),
            lighting->fresnel & MR_FRESNEL_PRIMARY ? "fresnel" : "1",
            lighting->fresnel & MR_FRESNEL_SECONDARY ? "fresnel" : "1");
}

static void write_half(FILE *out, const mr_stage_half *half, const char *channels)
{
    static const char *const sources[MR_SOURCE_PREVIOUS + 1] = {"primary",
                                                                "diffuse",
                                                                "specular",
                                                                "texel0",
                                                                "texel1",
                                                                "texel2",
                                                                [MR_SOURCE_CONSTANT] = "constant",
                                                                "previous"};
    static const char *const swizzles[] = {[MR_OPERAND_COLOR] = "rgba",
                                           [MR_OPERAND_ALPHA] = "aaaa",
                                           [MR_OPERAND_RED] = "rrrr",
                                           [MR_OPERAND_GREEN] = "gggg",
                                           [MR_OPERAND_BLUE] = "bbbb"};
    static const char *const operations[] = {[MR_COMBINE_REPLACE] = "a",
                                             [MR_COMBINE_MODULATE] = "a * b",
                                             [MR_COMBINE_ADD] = "min(a + b, 1.0)",
                                             [MR_COMBINE_ADD_SIGNED] = "clamp(a + b - 0.5, 0, 1)",
                                             [MR_COMBINE_INTERPOLATE] = "mix(b, a, c)",
                                             [MR_COMBINE_SUBTRACT] = "max(a - b, 0.0)",
                                             [MR_COMBINE_MULTIPLY_ADD] = "min(a * b + c, 1.0)",
                                             [MR_COMBINE_ADD_MULTIPLY] = "min(a + b, 1.0) * c"};
    if (!operations[half->operation] || half->scale != MR_SCALE_ONE)
        give_up("the peer has no such combiner stage");
    for (int at = 0; at < mr_combine_arity(half->operation); at++) {
        if (!sources[half->sources[at]])
            give_up("the peer has no such combiner source");
        fprintf(out, "%c = %s%s.%s;\n", 'a' + at,
                half->operands[at] & MR_OPERAND_ONE_MINUS ? "1 - " : "", sources[half->sources[at]],
                swizzles[half->operands[at] & ~MR_OPERAND_ONE_MINUS]);
    }
    fprintf(out, "next.%s = (%s).%s;\n", channels, operations[half->operation], channels);
}

const char *console_fragment_shader(const marrow_model *model, const mr_material *material,
                                    const mr_light_set *lights)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = need(open_memstream(&text, &size));
    fputs("uniform sampler2D map0, map1, map2;\n"
          "uniform sampler1D table3, table4, table5;\n" VARYINGS("in"),
          out);
    fputs("out vec4 color;\nvoid main() {\nvec4 a, b, c, constant, previous, next;\n", out);
    for (int unit = 0; unit < material->mapper_count; unit++)
        fprintf(out, "vec4 texel%d = texture(map%d, uv%d);\n", unit, unit, unit);
    if (material->fragment_lit)
        write_lighting(out, model, material, lights);
    for (const mr_stage *stage = material->stages; stage < material->stages + MR_COMBINER_STAGES;
         stage++) {
        fprintf(out, "constant = %s;\n", spell_color(material->colors[stage->constant]));
        write_half(out, &stage->rgb, "rgb");
        write_half(out, &stage->alpha, "a");
        fputs("previous = next;\n", out);
    }
    fputs("color = vec4(previous.rgb, 1);\n}\n", out);
    return need(fclose(out) == 0 ? text : NULL);
}
