#include "image/picture.h"
#include "support.h"

static json_t *accessor_from(const char *text, int view, FILE *buffer)
{
    bool is_whole = *text == 'u';
    const char *type = text + is_whole, *next = strchr(type, ' ');
    int components = *type == 'S' ? 1 : *type == 'M' ? 16 : type[3] - '0', count = 0;
    json_t *name = json_stringn(type, (size_t)(next - type));
    for (char *end = NULL;; next = end, count++) {
        float number = strtof(next, &end);
        if (end == next)
            break;
        if (is_whole)
            fwrite(&(uint16_t){(uint16_t)number}, sizeof(uint16_t), 1, buffer);
        else
            fwrite(&number, sizeof number, 1, buffer);
    }
    fwrite("\0", 1, is_whole && count % 2 ? 2 : 0, buffer);
    return json_pack("{sisisiso}", "bufferView", view, "componentType", is_whole ? 5123 : 5126,
                     "count", count / components, "type", name);
}

void write_gltf(const char *path, const char *members, const char *const *accessors)
{
    json_t *root = parse_json(replaced_everywhere(
        text_of("{'asset':{'version':'2.0'},'accessors':[],'bufferViews':[],%s}", members), "'",
        "\""));
    FILE *buffer = fopen("hand made.bin", "wb");
    ck_assert(buffer);
    for (int at = 0; accessors[at]; at++) {
        int start = (int)ftell(buffer);
        json_array_append_new(json_at(root, "accessors"), accessor_from(accessors[at], at, buffer));
        json_array_append_new(json_at(root, "bufferViews"),
                              json_pack("{sisisi}", "buffer", 0, "byteOffset", start, "byteLength",
                                        (int)ftell(buffer) - start));
    }
    json_object_set_new(
        root, "buffers",
        json_pack("[{sssi}]", "uri", "hand%20made.bin", "byteLength", (int)ftell(buffer)));
    fclose(buffer);
    ck_assert_int_eq(json_dump_file(root, path, JSON_INDENT(1)), 0);
}

marrow_model *load_gltf(const char *members, const char *const *accessors)
{
    write_gltf("source.gltf", members, accessors);
    return load("source.gltf");
}

marrow_model *converted(const marrow_pose *pose, const marrow_conversion *conversion,
                        const char *path)
{
    ck_assert_msg(marrow_convert(context, pose, conversion, path) == MARROW_OK, "%.2000s",
                  all_messages());
    return load(path);
}

static void free_conversion(void *conversion)
{
    marrow_conversion_free(conversion);
}

marrow_conversion *new_conversion(void)
{
    return free_later(marrow_conversion_new(), free_conversion);
}

marrow_pose *playing(const marrow_model *model, const char *clip, double seconds)
{
    marrow_pose *pose = pose_of(model);
    ck_assert_msg(marrow_pose_play(context, pose, clip, seconds) == MARROW_OK, "%.2000s",
                  all_messages());
    return pose;
}

marrow_pose *bent(const marrow_model *model, const char *bone, double degrees_about_z)
{
    marrow_pose *pose = pose_of(model);
    ck_assert_msg(marrow_pose_bend(context, pose, bone, (double[]){0, 0, degrees_about_z}) ==
                      MARROW_OK,
                  "%.2000s", all_messages());
    return pose;
}

static void add_point(void *user, vec3s point)
{
    points *all = user;
    if (all->at)
        all->at[all->count] = point;
    all->count++;
}

points points_of(const marrow_pose *pose)
{
    points counted = {0};
    ck_assert(mr_visit_drawn_points(pose->arena, pose, bones_of(pose, NULL), add_point, &counted));
    points all = {zeroed(counted.count + 1, sizeof(vec3s))};
    ck_assert(mr_visit_drawn_points(pose->arena, pose, bones_of(pose, NULL), add_point, &all));
    return all;
}

points points_in(const char *obj_text)
{
    points all = {zeroed(strlen(obj_text) / 7 + 1, sizeof(vec3s))};
    /* The sanitizer's strstr measures all the rest of the text at each call. */
    for (char *next = text_of("\n%s", obj_text); *next;) {
        if (next[0] != '\n' || next[1] != 'v' || next[2] != ' ') {
            next++;
            continue;
        }
        vec3s point;
        next += 2;
        for (int axis = 0; axis < 3; axis++)
            point.raw[axis] = strtof(next, &next);
        add_point(&all, point);
    }
    return all;
}

static float farthest(points from, points to)
{
    float worst = 0;
    for (size_t at = 0; at < from.count; at++) {
        float nearest = INFINITY;
        for (size_t other = 0; other < to.count && nearest > worst; other++) {
            float x = from.at[at].x - to.at[other].x, y = from.at[at].y - to.at[other].y,
                  z = from.at[at].z - to.at[other].z;
            nearest = fminf(nearest, x * x + y * y + z * z);
        }
        worst = fmaxf(worst, nearest);
    }
    return sqrtf(worst);
}

double gap_between(points found, points truth)
{
    ck_assert(found.count && truth.count);
    mr_box box = {truth.at[0], truth.at[0]};
    for (size_t at = 0; at < truth.count; at++)
        mr_box_add(&box, truth.at[at]);
    return fmaxf(farthest(found, truth), farthest(truth, found)) /
           glms_vec3_distance(box.min, box.max);
}

void write_flag(const char *path, uint32_t color)
{
    uint32_t pixels[8 * 8];
    for (int at = 0; at < MR_COUNT(pixels); at++)
        pixels[at] = color;
    marrow_context *own = marrow_context_new();
    marrow_builder *builder = NULL;
    marrow_model *model = NULL;
    ck_assert_int_eq(marrow_builder_new(own, "flag", &builder), MARROW_OK);
    int texture = marrow_builder_add_texture(builder, "cloth", 8, 8, (const uint8_t *)pixels);
    int shape = marrow_builder_add_shape(
        builder, "flag",
        marrow_builder_add_material(builder, "dye", (const float[]){1, 1, 1, 1}, NULL, texture),
        marrow_builder_add_bone(builder, "pole", -1, NULL, NULL, NULL), 3,
        (const float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 3, (const uint32_t[]){0, 1, 2});
    marrow_builder_set_attribute(builder, shape, MARROW_UVS_0, (const float[]){0, 0, 1, 0, 0, 1});
    ck_assert_int_eq(marrow_builder_finish(own, builder, &model), MARROW_OK);
    marrow_pose *pose = NULL;
    marrow_conversion *conversion = new_conversion();
    marrow_conversion_set_texture_format(conversion, "RGB8");
    ck_assert(!marrow_pose_new(own, model, &pose) && !marrow_convert(own, pose, conversion, path));
    marrow_pose_free(pose);
    marrow_model_free(model);
    marrow_builder_free(builder);
    marrow_context_free(own);
}

uint32_t color_of_flag(const char *path)
{
    marrow_context *own = marrow_context_new();
    marrow_model *model = NULL;
    ck_assert_msg(!marrow_model_load(own, path, NULL, &model) && model->texture_count,
                  "%s has no texture", path);
    uint32_t color = *mr_image_of_texture(model->arena, model->textures).pixels;
    marrow_model_free(model);
    marrow_context_free(own);
    return color;
}
