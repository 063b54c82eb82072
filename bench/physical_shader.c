/* The peer's physically based shader. The material's numbers and the studio's are constants in it,
 * so that all that can be folded away is. */
#include "bench.h"
#include "render/illumination.h"

static const char source[] =
    "uniform sampler2D picture, normals, glow, finish;\n"
    "in vec3 view_normal, view_position;\n"
    "in vec2 texture_uv;\n"
    "out vec4 color;\n"
    "float matte(float cosine, float irradiance) {\n"
    "    float partly = clamp(cosine + 0.3, 0.0, 0.6);\n"
    "    return irradiance * (partly * partly / 1.2 + max(cosine - 0.3, 0.0));\n"
    "}\n"
    "float softbox(mat3 axes, vec4 box, vec3 r, float blur, float spread) {\n"
    "    vec3 d = r * axes;\n"
    "    vec2 reach = box.xy + blur;\n"
    "    vec2 t = clamp((reach - abs(d.xy)) / min(reach, 2 * blur), 0.0, 1.0);\n"
    "    t = t * t * (3 - 2 * t) * min(2 * box.xy / reach, 1.0);\n"
    "    return mix(box.z * clamp(2 * d.z, 0.0, 1.0) * t.x * t.y, matte(d.z, box.w), spread);\n"
    "}\n"
    "void main() {\n"
    "    vec3 base = BASE.rgb, emitted = vec3(0), orm = vec3(1, ROUGHNESS, METALLIC);\n"
    "    vec3 n = normalize(view_normal), v = normalize(-view_position);\n"
    "    vec3 bend = max(abs(dFdx(view_normal)), abs(dFdy(view_normal)));\n"
    "#if TEXTURED\n"
    "    base *= texture(picture, texture_uv).rgb;\n"
    "    emitted = texture(glow, texture_uv).rgb;\n"
    "    orm *= texture(finish, texture_uv).rgb;\n"
    "    vec3 px = dFdx(view_position), py = dFdy(view_position);\n"
    "    vec2 ux = dFdx(texture_uv), uy = dFdy(texture_uv);\n"
    "    vec3 t = px * uy.y - py * ux.y, b = py * ux.x - px * uy.x;\n"
    "    vec3 m = 2 * texture(normals, texture_uv).rgb - 1;\n"
    "    m.xy *= sign(ux.x * uy.y - uy.x * ux.y);\n"
    "    n = normalize(mat3(normalize(t - n * dot(t, n)), normalize(b - n * dot(b, n)), n) * m);\n"
    "#endif\n"
    "    float rough = min(max(orm.g, 0.045) + max(bend.x, max(bend.y, bend.z)), 1.0);\n"
    "    float a = rough * rough, nv = clamp(dot(n, v), 1e-4, 1.0), g = 1 - nv;\n"
    "    vec3 r = normalize(mix(reflect(-v, n), n, a * a));\n"
    "    float blur = 0.03 + 1.2 * a, spread = min(1.4 * a, 1.0);\n"
    "    float irradiance = dot(DOME, vec3(1, n.y, n.z * 2 / 3)) +\n"
    "        matte(dot(n, AXES0[2]), BOX0.w) + matte(dot(n, AXES1[2]), BOX1.w) +\n"
    "        matte(dot(n, AXES2[2]), BOX2.w);\n"
    "    float side = clamp(r.y / blur, -1, 1), level = (1 - abs(r.y)) * (1 - abs(r.y));\n"
    "    float radiance = softbox(AXES0, BOX0, r, blur, spread) +\n"
    "        softbox(AXES1, BOX1, r, blur, spread) + softbox(AXES2, BOX2, r, blur, spread) +\n"
    "        dot(DOME, vec3(1, mix(side, r.y, spread), (1 - spread / 3) * r.z)) *\n"
    "        (1 + HORIZON * side * level * level * (1 - spread));\n"
    "    float masked = a / (a + nv), u = 1 - masked;\n"
    "    float lost = max(0.84481 * a + 0.37958 * masked -\n"
    "        rough * (0.33938 + 0.83345 * g * masked * masked), 0.0);\n"
    "    float bias = clamp(g * g * (g * g) * (0.11509 + u * (1.22349 * a * a +\n"
    "        g * (1.18602 - 3.33355 * a - 0.29594 * u * u * u))), 0.0, 1.0);\n"
    "    vec4 f0 = vec4(base, 0.04);\n"
    "    vec4 k = (f0 * (1 - lost - bias) + bias) / (1 - lost * (f0 * 20 + 1) / 21);\n"
    "    vec3 c = emitted + orm.r * (mix(k.aaa, k.rgb, orm.b) * radiance +\n"
    "        base * ((1 - k.a) * (1 - orm.b) * irradiance));\n"
    "    float least = min(min(c.r, c.g), min(c.b, 0.08));\n"
    "    c -= least - 6.25 * least * least;\n"
    "    float peak = max(c.r, max(c.g, c.b)), q = 1 - 0.0576 / (peak - 0.52);\n"
    "    c = peak > 0.76 ? mix(vec3(q), c * (q / peak), 1 / (0.15 * (peak - q) + 1)) : c;\n"
    "    vec3 s = sqrt(c);\n"
    "    vec3 curved = -10.22823 + s * 387.08165 +\n"
    "        c * (-357.71731 + s * 518.08966 + c * (-414.0653 + s * 131.922));\n"
    "    color = vec4(mix(curved / 255, c * 12.92, lessThan(c, vec3(0.0031308))), 1);\n"
    "}\n";

static const char *spell_vector(const float v[3])
{
    return text_of("vec3(%f, %f, %f)", v[0], v[1], v[2]);
}

const char *physical_shader(const mr_pbr *pbr)
{
    const mat4s identity = glms_mat4_identity();
    const mr_studio studio = mr_plan_studio(&identity, 1);
    const char *settings =
        text_of("#define ROUGHNESS %f\n#define METALLIC %f\n#define HORIZON %f\n#define DOME %s\n",
                pbr->roughness, pbr->metallic, studio.horizon,
                spell_vector((float[]){studio.mean, studio.rise, studio.glow}));
    for (int at = 0; at < MR_SOFTBOXES; at++) {
        const mr_softbox *box = &studio.boxes[at];
        settings = text_of(
            "%s#define AXES%d mat3(%s, %s, %s)\n#define BOX%d vec4(%f, %f, %f, %f)\n", settings, at,
            spell_vector(box->axes[0]), spell_vector(box->axes[1]), spell_vector(box->toward), at,
            box->half_sizes[0], box->half_sizes[1], box->radiance, box->irradiance);
    }
    return text_of("%s%s", settings, source);
}
