/* An octopus: smooth skin on 35 bones, two mipmapped textures and a highlight from a lookup table.
 */
#include "image/texels.h"
#include "samples.h"

enum { ARMS = 8, JOINTS = 4, ARMS_IN_A_SHAPE = 4, SUPERSAMPLING = 4 };

#define ARM_LENGTH 3.0F
#define SKIN 0xF4775E
#define BELLY 0xFFD9BC

static vec3s mix_in(vec3s under, uint32_t color, float amount)
{
    mr_color over = color_of(color);
    return glms_vec3_lerpc(under, mr_vec3(over.r, over.g, over.b), amount);
}

/* Below 1 inside the ellipse. */
static float ellipse(float x, float y, float centre_x, float centre_y, float width, float height)
{
    return hypotf((x - centre_x) / width, (y - centre_y) / height);
}

/* The texture covers the front of the head; the rest takes the colour of its edges. */
static vec3s paint_face(float u, float v)
{
    float x = fabsf(u - 0.5F);
    vec3s color = mix_in(mix_in(glms_vec3_zero(), SKIN, 1), 0xE2507A, (v - 0.3F) * 1.2F);
    static const float spots[][3] = {
        {0.12F, 0.84F, 0.04F}, {0.3F, 0.77F, 0.028F}, {0, 0.93F, 0.035F}, {0.36F, 0.9F, 0.05F}};
    for (int at = 0; at < MR_COUNT(spots); at++)
        color = mix_in(
            color, 0xFFB0A0,
            ellipse(x, v, spots[at][0], spots[at][1], spots[at][2], spots[at][2] * 0.7F) < 1);
    color = mix_in(color, 0xF0406A, 1.1F - ellipse(x, v, 0.29F, 0.33F, 0.11F, 0.08F));
    color = mix_in(color, 0x2A1830, ellipse(x, v, 0.16F, 0.5F, 0.108F, 0.15F) < 1);
    color = mix_in(color, 0xFFFFFF, ellipse(x, v, 0.16F, 0.496F, 0.099F, 0.137F) < 1);
    color = mix_in(color, 0x2A1830, ellipse(x, v, 0.148F, 0.485F, 0.068F, 0.098F) < 1);
    float side = u < 0.5F ? -0.148F : 0.148F;
    color = mix_in(color, 0xFFFFFF, ellipse(u, v, 0.478F + side, 0.527F, 0.024F, 0.032F) < 1);
    bool in_mouth = v < 0.345F && ellipse(x, v, 0, 0.345F, 0.075F, 0.09F) < 1;
    color = mix_in(color, 0x5A1830, in_mouth);
    return mix_in(color, 0xFF8FA0, in_mouth && ellipse(x, v, 0, 0.26F, 0.048F, 0.04F) < 1);
}

/* u runs along an arm, and v round it from the top. */
static vec3s paint_arm(float u, float v)
{
    float from_belly = fabsf(v - 0.5F), along = u * 14 - floorf(u * 14);
    vec3s color = mix_in(mix_in(glms_vec3_zero(), SKIN, 1), BELLY, (0.24F - from_belly) * 25);
    float sucker = ellipse(along, from_belly, 0.5F, 0.09F, 0.38F, 0.065F);
    color = mix_in(mix_in(color, 0xE98A80, sucker < 1), 0xFFF3E4, sucker < 0.55F);
    return mix_in(color, 0xFFB0A0,
                  u > 0.25F && ellipse(along, from_belly, 0.5F, 0.5F, 0.22F, 0.03F) < 1);
}

static int add_skin(marrow_model *model, const char *name, int width, int height,
                    vec3s (*paint)(float u, float v))
{
    marrow_image picture = {width * SUPERSAMPLING, height * SUPERSAMPLING};
    picture.pixels = need(MR_NEW(model->arena, uint32_t, mr_pixel_count(&picture)));
    for (int y = 0, at = 0; y < picture.height; y++) {
        for (int x = 0; x < picture.width; x++) {
            vec3s color = paint(((float)x + 0.5F) / (float)picture.width,
                                1 - ((float)y + 0.5F) / (float)picture.height);
            picture.pixels[at++] = mr_pack_color((mr_color){color.x, color.y, color.z, 1});
        }
    }
    mr_texture *texture = need(MR_APPEND(model->arena, model->textures, model->texture_count));
    *texture = (mr_texture){
        name, width, height, mr_most_levels(width, height), .format = MR_RGB8, .source_path = ""};
    marrow_context *context = need(marrow_context_new());
    need(mr_encode_texture(context, model->arena, &picture, texture) ? texture : NULL);
    marrow_context_free(context);

    mr_pbr pbr = mr_default_pbr();
    pbr.base_texture = mr_pbr_texture_of(name, model->texture_count - 1);
    pbr.base_texture.mapper.texture.file = need(mr_format(model->arena, "%s.ctex", name));
    pbr.base_texture.mapper.wrap[0] = pbr.base_texture.mapper.wrap[1] = MR_WRAP_EDGE;
    pbr.emission = color_of(0x140608);
    int index = add_material(model, name, &pbr);

    mr_material *material = &model->materials[index];
    material->colors[MR_COLOR_SPECULAR0] = color_of(0x807070);
    material->lighting.distribution[0] = material->lighting.clamp_highlight = true;
    mr_lookup *highlight = &material->lighting.lookups[MR_LOOKUP_DISTRIBUTION0];
    highlight->set = (mr_reference){.name = "octopus_shine", .file = "octopus_shine.clts"};
    highlight->table_name = "wet";
    mr_add_color_stage(material, MR_COMBINE_ADD, MR_SOURCE_FRAGMENT_SECONDARY, MR_SOURCE_CONSTANT,
                       MR_COLOR_CONSTANT0);
    return index;
}

static void add_shine(marrow_model *model)
{
    static mr_key keys[] = {{0, 0}, {224, 0}, {248, 0.3F, 0.04F, 0.04F}, {256, 1, 0.12F}};
    static mr_segment segment;
    segment = mr_segment_of(model->arena, MR_HERMITE, keys, MR_COUNT(keys));
    static mr_table table = {"wet", true, true, false, {-256, 256, &segment, 1}};
    mr_table_set *set = need(MR_APPEND(model->arena, model->table_sets, model->table_set_count));
    *set = (mr_table_set){"octopus_shine", "octopus_shine", &table, 1};
}

/* `position` counts along a chain of entries. Weights are whole percentages, as the console's. */
static void weigh(mr_vertex *vertex, const int *chain, int length, float position)
{
    position = MR_CLAMP(position, 0, (float)length - 1);
    int link = MR_MIN((int)position, length - 2);
    float share = roundf(glm_smooth(position - (float)link) * 100);
    vertex->entries[0] = (float)chain[link];
    vertex->entries[1] = (float)chain[link + 1];
    vertex->weights[0] = 100 - share;
    vertex->weights[1] = share;
}

static void finish_skin(mr_shape_builder *skin, const int *bones, int count, int material,
                        const char *node)
{
    marrow_model *model = skin->model;
    int index = mr_finish_shape(skin, MR_SKIN_SMOOTH, bones, count);
    add_mesh(model, index, material, node);
    mr_vertices *stored =
        need(mr_copy(model->arena, model->shapes[index].vertices, 1, sizeof *stored));
    stored->attributes[MR_BONE_INDEX].storage = MR_STORE_UBYTE;
    stored->attributes[MR_BONE_WEIGHT].storage = MR_STORE_UBYTE;
    stored->attributes[MR_BONE_WEIGHT].scale = 0.01F;
    model->shapes[index].vertices = stored;
    for (int at = 0; at < count; at++)
        model->bones[bones[at]].has_skinning_matrix = true;
}

static void add_skin_vertex(mr_shape_builder *skin, mr_vertex *vertex, float u, float v)
{
    vec3s uv = rounded(mr_vec3(u, v, 0));
    vertex->uv[0][0] = uv.x;
    vertex->uv[0][1] = uv.y;
    vertex->position = rounded(vertex->position);
    vertex->normal = rounded(glms_vec3_normalize(vertex->normal));
    mr_add_vertex(skin, vertex);
}

/* The head's outline, as (radius, height), from the bottom at 0 to the top at 1. */
static vec3s head_outline(float v)
{
    float angle = v * TURN / 2;
    return mr_vec3(sinf(angle) * (1.3F - 0.14F * cosf(angle)), 1.55F - 1.4F * cosf(angle), 0);
}

static void build_head(mr_shape_builder *skin)
{
    enum { AROUND = 40, UP = 24 };
    for (int row = 0; row <= UP; row++) {
        float v = (float)row / UP;
        vec3s at = head_outline(v);
        vec3s slope = glms_vec3_sub(head_outline(v + 0.01F), head_outline(v - 0.01F));
        for (int column = 0; column <= AROUND; column++) {
            float turns = (float)column / AROUND - 0.5F, x = sinf(turns * TURN),
                  z = cosf(turns * TURN);
            mr_vertex vertex = {{{at.x * x, at.y, at.x * z}},
                                {{slope.y * x, -slope.x, slope.y * z}}};
            weigh(&vertex, (const int[]){0, 1, 2}, 3, at.y * 0.9F - 0.4F);
            add_skin_vertex(skin, &vertex, 0.5F + 2.6F * turns, (v - 0.24F) * 1.7F);
        }
    }
    mr_add_grid(skin, AROUND, UP);
}

/* The angle above the horizontal at t along an arm: down, out, and curling up at the tip. */
static float arm_pitch(int arm, float t)
{
    static const float curls[ARMS] = {4.4F, 5.6F, 3.6F, 5.2F, 4.0F, 5.0F, 3.4F, 5.8F};
    return -1.15F + 1.5F * t + curls[arm] * 0.7F * t * t * t;
}

/* As (distance from the axis, height). */
static vec3s arm_point(int arm, float t)
{
    vec3s point = mr_vec3(0.5F, 0.85F, 0);
    for (int step = 0; step < 100; step++) {
        float pitch = arm_pitch(arm, t * ((float)step + 0.5F) / 100);
        point =
            glms_vec3_muladds(mr_vec3(cosf(pitch), sinf(pitch), 0), ARM_LENGTH * t / 100, point);
    }
    return point;
}

static float arm_heading(int arm)
{
    return 360 * ((float)arm + 0.5F) / ARMS;
}

/* A joint's X runs outward, so bending it about Z curls the arm. */
static void add_arm_bones(marrow_model *model, int arm, int body, int bones[JOINTS])
{
    mat3s turn = mr_rotation_from_euler(0, arm_heading(arm) * TURN / 360, 0);
    for (int joint = 0; joint < JOINTS; joint++) {
        const char *name = need(mr_format(model->arena, "arm%d_%d", arm + 1, joint + 1));
        vec3s here = arm_point(arm, (float)joint / JOINTS);
        bones[joint] =
            joint == 0 ? add_bone(model, name, body, glms_mat3_mulv(turn, here),
                                  mr_vec3(0, arm_heading(arm), 0))
                       : add_bone(model, name, bones[joint - 1],
                                  glms_vec3_sub(here, arm_point(arm, (float)(joint - 1) / JOINTS)),
                                  glms_vec3_zero());
    }
}

static void build_arm(mr_shape_builder *skin, int arm, int first_entry)
{
    enum { AROUND = 10, ALONG = 26 };
    mat3s turn = mr_rotation_from_euler(0, arm_heading(arm) * TURN / 360, 0);
    const int chain[] = {0, first_entry, first_entry + 1, first_entry + 2, first_entry + 3};
    for (int row = 0; row <= ALONG; row++) {
        float t = sinf((float)row / ALONG * TURN / 4), pitch = arm_pitch(arm, t);
        float tip = MR_MAX(t - 0.965F, 0) / 0.035F, girth = sqrtf(MR_MAX(1 - tip * tip, 0));
        vec3s centre = arm_point(arm, t), forward = mr_vec3(cosf(pitch), sinf(pitch), 0);
        for (int column = 0; column <= AROUND; column++) {
            float angle = TURN * (float)column / AROUND;
            vec3s out = mr_vec3(-forward.y * cosf(angle), forward.x * cosf(angle), sinf(angle));
            mr_vertex vertex = {
                glms_mat3_mulv(turn, glms_vec3_muladds(out, (0.46F - 0.35F * t) * girth, centre)),
                glms_mat3_mulv(turn, glms_vec3_muladds(forward, tip, glms_vec3_scale(out, girth)))};
            weigh(&vertex, chain, MR_COUNT(chain), t * JOINTS + 0.3F);
            add_skin_vertex(skin, &vertex, t, (float)column / AROUND);
        }
    }
    mr_add_grid(skin, AROUND, ALONG);
}

void make_octopus(marrow_model *model)
{
    add_shine(model);
    int face = add_skin(model, "octopus_face", 256, 256, paint_face);
    int arms = add_skin(model, "octopus_arm", 128, 64, paint_arm);
    int body = add_bone(model, "body", MR_NONE, glms_vec3_zero(), glms_vec3_zero());
    int head = add_bone(model, "head", body, mr_vec3(0, 0.9F, 0), glms_vec3_zero());
    int crown = add_bone(model, "crown", head, mr_vec3(0, 1.1F, 0), glms_vec3_zero());

    mr_shape_builder skin = {model, MR_WITH(MR_NORMAL) | MR_WITH(MR_UV0) | MR_WITH(MR_BONE_INDEX) |
                                        MR_WITH(MR_BONE_WEIGHT)};
    build_head(&skin);
    finish_skin(&skin, (const int[]){body, head, crown}, 3, face, "mantle");

    /* The console's shader holds 20 bones, so the arms come in two shapes. */
    for (int first = 0; first < ARMS; first += ARMS_IN_A_SHAPE) {
        int table[1 + ARMS_IN_A_SHAPE * JOINTS] = {body};
        for (int arm = 0; arm < ARMS_IN_A_SHAPE; arm++) {
            add_arm_bones(model, first + arm, body, &table[1 + arm * JOINTS]);
            build_arm(&skin, first + arm, 1 + arm * JOINTS);
        }
        finish_skin(&skin, table, MR_COUNT(table), arms, "arms");
    }
}
