/* The FBX corpus, against the poses that its exporters and ufbx give, and the values that ufbx
 * reads.
 */
#include "mesh/triangulate.h"
#include "support.h"

enum { PARTS = 24 };

/* Such as "x,z,-y *0.01". */
static vec3s transformed(vec3s point, const char *how)
{
    vec3s result;
    for (int axis = 0; axis < 3; axis++, how += 2) {
        float sign = *how == '-' ? -1 : 1;
        how += sign < 0;
        result.raw[axis] = sign * point.raw[*how - 'x'];
    }
    return glms_vec3_scale(result, strtof(how + 1, NULL));
}

SHARED_TEST_EACH(every_pose_of_the_corpus_holds, PARTS)
{
    enum { FBX, OBJ, CLIP, TIME, TRANSFORM, TOLERANCE, FIELDS };
    char *table = read_file(shared_path("fbx-corpus/poses.tsv"), NULL),
         *line = strsep(&table, "\n");
    const char *loaded = "";
    marrow_model *model = NULL;
    int checked = 0;
    for (int row = 0; (line = strsep(&table, "\n")) && *line; row++) {
        if (row / 10 % PARTS != _i)
            continue;
        char *fields[FIELDS];
        for (int at = 0; at < FIELDS; at++)
            fields[at] = strsep(&line, "\t");
        model = mr_same(loaded, fields[FBX])
                    ? model
                    : load(shared_path(text_of("fbx-corpus/%s", fields[FBX])));
        loaded = fields[FBX];
        points found = points_of(mr_same(fields[TIME], "rest")
                                     ? pose_of(model)
                                     : playing(model, fields[CLIP], strtod(fields[TIME], NULL)));
        for (size_t at = 0; at < found.count; at++)
            found.at[at] = transformed(found.at[at], fields[TRANSFORM]);
        double gap = gap_between(
            found, points_in(read_file(shared_path(text_of("fbx-corpus/%s", fields[OBJ])), NULL)));
        ck_assert_msg(gap <= strtod(fields[TOLERANCE], NULL), "%s at %s is off by %g", loaded,
                      fields[TIME], gap);
        checked++;
    }
    ck_assert_int_gt(checked, 0);
}

static void assert_numbers(const char *about, json_t *wanted, const char *key, json_t *found)
{
    json_t *value = json_object_get(wanted, key);
    for (size_t at = 0; value && at < MR_MAX(json_array_size(value), 1); at++) {
        json_t *own = json_is_array(value) ? json_array_get(found, at) : found;
        double truth = json_number_value(json_is_array(value) ? json_array_get(value, at) : value);
        ck_assert_msg(json_is_number(own) &&
                          fabs(json_number_value(own) - truth) <= 2e-5 * fmax(fabs(truth), 1),
                      "%s of %s has %g, not %g", key, about, json_number_value(own), truth);
    }
}

static json_t *item_with(json_t *list, const char *key, const char *value)
{
    size_t at = 0;
    json_t *item = NULL;
    json_array_foreach(list, at, item)
        if (mr_same(json_string_value(json_object_get(item, key)), value))
            return item;
    ck_abort_msg("nothing has the %s %s", key, value);
    return NULL;
}

static void assert_map(const char *about, const char *role, json_t *wanted, json_t *maps)
{
    json_t *map = item_with(
        maps, "role", mr_same(role, "diffuse") || mr_same(role, "base_color") ? "base" : role);
    if (json_object_get(wanted, "layers"))
        wanted = json_at(wanted, "layers.1"); /* the first that covers */
    ck_assert_str_eq(json_string_value(json_at(map, "file")),
                     json_string_value(json_at(wanted, "file")));
    assert_numbers(about, wanted, "embedded_bytes", json_at(map, "embedded_bytes"));
    assert_numbers(about, wanted, "matrix", json_at(map, "matrix"));
}

/* Where there is a map it takes the value's place, and only the factor is kept. */
static void assert_material(const char *about, json_t *wanted, json_t *surface)
{
    const char *key = NULL;
    json_t *value = NULL, *maps = json_object_get(wanted, "textures");
    bool is_blender_s = json_at(wanted, "diffuse") &&
                        mr_same(json_string_value(json_at(surface, "kind")), "physical");
    /* The tree gives a Phong colour as displayed, and Blender's are linear. */
    for (size_t at = 0; strstr(about, "blender_27") && at < 6; at++) {
        json_t *part = json_array_get(json_at(surface, at < 3 ? "base_color" : "specular"), at % 3);
        json_array_set_new(json_at(surface, at < 3 ? "base_color" : "specular"), at % 3,
                           json_real(mr_linear_from_displayed((float)json_number_value(part))));
    }
    json_object_foreach(wanted, key, value) {
        bool is_replaced =
            json_object_get(maps, key) ||
            (is_blender_s && (mr_same(key, "specular") || mr_same(key, "shininess")));
        if (!is_replaced && !mr_same(key, "kind") && !mr_same(key, "textures"))
            assert_numbers(about, wanted, key,
                           json_at(surface, mr_same(key, "diffuse") ? "base_color" : key));
    }
    json_object_foreach(maps, key, value)
        assert_map(about, key, value, json_at(surface, "maps"));
}

static double area_of(const mr_shape *shape)
{
    double area = 0, normal[3];
    for (mr_triangle_walk walk = {.set = shape->sets}; mr_next_triangle(&walk);) {
        mr_polygon_normal(
            &(mr_polygon){shape->vertices->attributes[MR_POSITION].numbers, walk.corners, 3},
            normal);
        area += hypot(hypot(normal[0], normal[1]), normal[2]) / 2;
    }
    return area;
}

static bool has_corner(const mr_vertices *vertices, json_t *corner)
{
    const char *const paths[] = {"position", "normal", NULL, "color.0", "uv.0", "uv.1", "uv.2"};
    for (uint32_t vertex = 0; vertex < (uint32_t)vertices->count; vertex++) {
        bool matches = true;
        for (mr_usage usage = 0; usage <= MR_UV2; usage++) {
            json_t *numbers = paths[usage] ? json_at(corner, paths[usage]) : NULL;
            for (size_t at = 0; at < json_array_size(numbers); at++)
                matches &= fabs(mr_vertex_value(vertices, usage, vertex).raw[at] -
                                json_number_value(json_array_get(numbers, at))) < 1e-4;
        }
        if (matches)
            return true;
    }
    return false;
}

static void assert_mesh(const char *name, json_t *wanted, const marrow_pose *pose)
{
    const marrow_model *model = pose->model;
    json_int_t triangles = 0;
    double area = 0;
    size_t corners = 0;
    for (int at = 0; at < model->mesh_count; at++) {
        const mr_shape *shape = &model->shapes[model->meshes[at].shape];
        if (!mr_same(model->meshes[at].node_name, name))
            continue;
        ck_assert_int_eq(mr_mesh_is_shown(pose, at), json_is_true(json_at(wanted, "visible")));
        for (size_t set = 0; set < MR_UV_SETS; set++)
            ck_assert_int_eq(mr_has_attribute(shape->vertices, MR_UV0 + (mr_usage)set),
                             set < json_array_size(json_at(wanted, "uv_sets")));
        size_t index = 0;
        json_t *item = NULL;
        json_array_foreach(json_at(wanted, "materials"), index, item)
            if (mr_same(json_string_value(json_at(item, "0")),
                        model->materials[model->meshes[at].material].name))
                ck_assert_int_eq(mr_count_triangles(shape->sets),
                                 json_integer_value(json_at(item, "1")));
        json_array_foreach(json_at(wanted, "corners"), index, item)
            corners |= (size_t)has_corner(shape->vertices, item) << index;
        triangles += (json_int_t)mr_count_triangles(shape->sets);
        area += area_of(shape);
    }
    ck_assert_int_eq(triangles, json_integer_value(json_at(wanted, "triangles")));
    ck_assert_uint_eq(corners, ((size_t)1 << json_array_size(json_at(wanted, "corners"))) - 1);
    if (json_at(wanted, "area"))
        ck_assert_double_eq_tol(area, json_number_value(json_at(wanted, "area")), 1e-4 * area);
}

static void assert_staging(json_t *wanted, json_t *found)
{
    const char *name = NULL, *key = NULL;
    json_t *facts = NULL, *value = NULL;
    ck_assert_uint_ge(json_array_size(found), json_object_size(wanted));
    json_object_foreach(wanted, name, facts) {
        json_t *item = item_with(found, "name", name);
        json_object_foreach(facts, key, value) {
            if (mr_same(key, "type"))
                ck_assert_str_eq(json_string_value(json_at(item, "kind")),
                                 json_string_value(value));
            else
                assert_numbers(name, facts, key, json_at(item, key));
        }
    }
}

SHARED_TEST_EACH(materials_meshes_cameras_and_lights_have_their_values, 32)
{
    json_t *all = parse_json(read_file(shared_path("fbx-corpus/expected.json"), NULL)),
           *item = NULL;
    void *entry = json_object_iter(all);
    for (int at = 0; at < _i; at++)
        entry = json_object_iter_next(all, entry);
    const char *file = json_object_iter_key(entry), *name = NULL;
    json_t *wanted = json_object_iter_value(entry);
    marrow_pose *pose = pose_of(load(shared_path(text_of("fbx-corpus/%s", file))));
    json_t *tree = described_by("tree", tree_of(pose, MARROW_TREE_JSON));
    json_object_foreach(json_at(wanted, "materials"), name, item)
        assert_material(file, item,
                        json_at(item_with(json_at(tree, "materials"), "name", name), "surface"));
    json_object_foreach(json_at(wanted, "meshes"), name, item)
        assert_mesh(name, item, pose);
    assert_staging(json_at(wanted, "cameras"), json_at(tree, "cameras"));
    assert_staging(json_at(wanted, "lights"), json_at(tree, "lights"));
}
