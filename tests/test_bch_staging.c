/* A BCH's lights, cameras, fog and scenes. Our file is laid out by hand from the format's tables.
 */
#include "model/check.h"
#include "model/staging.h"
#include "pose/file_camera.h"
#include "support.h"

enum { HEADER = 0x44, ROOM = 0x1000, LIGHTS = 0x3C, CAMERAS = 0x48, FOGS = 0x54, SCENES = 0xA8 };

/* Each of the contents, the strings and the relocations has the same room. */
static struct {
    uint8_t contents[ROOM], strings[ROOM];
    uint32_t relocations[ROOM / 4];
    uint32_t size, string_size, pointer_count;
} file;

#define PUT(type, at, ...)                                                                         \
    memcpy(file.contents + (at), (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}))

static uint32_t child(uint32_t field, uint32_t size)
{
    PUT(uint32_t, field, file.size);
    file.relocations[file.pointer_count++] = field / 4;
    file.size += size;
    return file.size - size;
}

static uint32_t array(uint32_t field, uint32_t count, uint32_t size)
{
    PUT(uint32_t, field + 4, count);
    return child(field, count * size);
}

static void put_name(uint32_t field, const char *name)
{
    PUT(uint32_t, field, file.string_size);
    file.relocations[file.pointer_count++] = 1U << 25 | field;
    memcpy(file.strings + file.string_size, name, strlen(name) + 1);
    file.string_size += (uint32_t)strlen(name) + 1;
}

/* At (1, 2, 3), with that word after its transform. */
static uint32_t node(uint32_t slot, const char *name, uint32_t word)
{
    const uint32_t at = child(slot, 0x70);
    put_name(at, name);
    PUT(float, at + 4, 1, 1, 1, 0, 0, 0, 1, 2, 3);
    PUT(uint32_t, at + 0x28, word);
    return at;
}

static void begin_file(void)
{
    memset(&file, 0, sizeof file);
    file.size = 0xB4;
}

static const char *finish_file(void)
{
    uint8_t *whole = zeroed(HEADER + 3 * ROOM, 1);
    const uint32_t strings = HEADER + file.size, rest = (strings + file.string_size + 3) & ~3U,
                   header[HEADER / 4] = {0x484342,  0x2121,
                                         HEADER,    strings,
                                         rest,      rest,
                                         rest,      rest,
                                         file.size, file.string_size,
                                         0,         0,
                                         0,         4 * file.pointer_count};
    memcpy(whole, header, HEADER);
    memcpy(whole + HEADER, file.contents, file.size);
    memcpy(whole + strings, file.strings, file.string_size);
    memcpy(whole + rest, file.relocations, (size_t)4 * file.pointer_count);
    write_bytes("hand.bch", whole, rest + 4 * file.pointer_count);
    return "hand.bch";
}

static void add_lights(void)
{
    const uint32_t slots = array(LIGHTS, 5, 4);
    uint32_t at = node(slots, "sky", 0x101);
    PUT(float, at + 0x30, 0.25F, 0, 0, 1, 0, 0.5F, 0, 1, 0, 1, 0, 0.75F);
    PUT(uint32_t, node(slots + 4, "air", 0x102) + 0x30, 0xFF030201);
    at = node(slots + 8, "torch", 0x107);
    PUT(float, at + 0x10, 0, GLM_PI_2f, 0);
    PUT(float, at + 0x30, 0.25F, 0, 0, 1, 0, 1, 0, 1, 0, 0, -1, 1, 2, 3, 0, 0.5F);
    at = node(slots + 12, "bulb", 0x3010A);
    PUT(uint32_t, at + 0x30, 0xFF000001, 0xFF0000FF, 0xFF000003, 0xFF000004);
    PUT(float, at + 0x54, 10, 20);
    PUT(float, node(slots + 16, "off", 0x009) + 0x40, 0, 0, -1);
}

static void add_cameras(void)
{
    const uint32_t slots = array(CAMERAS, 3, 4);
    for (uint32_t kind = 0; kind < 3; kind++) {
        const uint32_t at = node(slots + 4 * kind, (const char *[]){"aim", "look", "turn"}[kind],
                                 kind | (kind == 1) << 8);
        const uint32_t view = child(at + 0x30, 0x18), lens = child(at + 0x34, 0x10);
        if (kind == 2)
            PUT(float, view, 0, 0, GLM_PI_2f);
        else
            PUT(float, view, 1, 2, 0, kind ? -1 : GLM_PI_2f, 0, 0);
        PUT(float, lens, 0.5F, 100, 1.25F, 2);
    }
}

static void add_scene(void)
{
    const uint32_t scene = child(array(SCENES, 1, 4), 0x20);
    put_name(scene, "night");
    uint32_t at = array(scene + 0x04, 1, 8);
    PUT(uint32_t, at, 7);
    put_name(at + 4, "look");
    const uint32_t sets = array(scene + 0x0C, 3, 0xC);
    at = array(sets + 4, 5, 4);
    for (uint32_t light = 0; light < 5; light++)
        put_name(at + 4 * light, (const char *[]){"sky", "air", "torch", "bulb", "off"}[light]);
    PUT(uint32_t, sets + 0x0C, 1);
    PUT(uint32_t, sets + 0x18, 2);
    put_name(array(sets + 0x1C, 1, 4), "bulb");
    at = array(scene + 0x14, 1, 8);
    PUT(uint32_t, at, 2);
    put_name(at + 4, "mist");
}

/* Returns the fog's place. */
static uint32_t lay_out_everything(void)
{
    begin_file();
    add_lights();
    add_cameras();
    add_scene();
    const uint32_t at = node(array(FOGS, 1, 4), "mist", 0x302);
    PUT(uint32_t, at + 0x2C, 0xFF302010);
    PUT(float, at + 0x30, 5, 50, 0.125F);
    return at;
}

static void check_lights(const marrow_model *model)
{
    const mr_light_set *set = model->light_sets;
    ck_assert(model->light_count == 5 && model->light_set_count == 3);
    ck_assert(set->fragment_light_count == 1 && set->vertex_light_count == 1);
    ck_assert(set[1].fragment_light_count == 0 && set[2].fragment_light_count == 1);
    ck_assert(set->hemisphere.ground.r == 0.25F && set->hemisphere.sky.g == 0.5F &&
              set->hemisphere.lerp == 0.75F);
    assert_near(set->hemisphere.sky_direction, 0, 1, 0);
    assert_color(mr_pack_color(set->ambient), 1, 2, 3, 255);

    const mr_light *torch = set->vertex_lights, *bulb = set->fragment_lights;
    ck_assert(torch->positional && torch->is_spot && torch->spot_cutoff == 0.5F &&
              torch->ambient.r == 0.25F && torch->diffuse.g == 1 && torch->falloff[2] == 3);
    assert_near(torch->direction, -1, 0, 0);
    assert_near(bulb->position, 1, 2, 3);
    ck_assert(bulb->positional && !bulb->is_spot && bulb->two_sided && bulb->fades &&
              bulb->distance_start == 10 && bulb->distance_end == 20);
    assert_color(mr_pack_color(bulb->ambient), 1, 0, 0, 255);
    assert_color(mr_pack_color(bulb->specular[1]), 4, 0, 0, 255);
}

/* All three look down -Z, and are rolled a quarter turn. */
static void check_cameras(const marrow_model *model)
{
    ck_assert_int_eq(model->camera_count, 3);
    const mr_placed_bone *placed = bones_of(pose_of(model), NULL);
    for (int at = 0; at < 3; at++) {
        const mr_file_camera *camera = &model->cameras[at];
        const mr_stance stance = mr_camera_stance(camera, placed);
        assert_near(stance.position, 1, 2, 3);
        assert_near(stance.direction, 0, 0, -1);
        assert_near(stance.up, -1, 0, 0);
        ck_assert(camera->near == 0.5F && camera->far == 100 && camera->height == 2);
        ck_assert_int_eq(camera->lens, at == 1 ? MR_LENS_ORTHOGRAPHIC : MR_LENS_PERSPECTIVE);
    }
}

TEST_EACH(everything_is_read_and_written_again, 2)
{
    lay_out_everything();
    marrow_model *model = load(finish_file());
    if (_i) {
        model->origin.is_outgrown = true; /* so that its bytes are not just copied */
        model = converted(pose_of(model), NULL, "again.bch");
    }
    assert_no_messages();
    check_lights(model);
    check_cameras(model);
    ck_assert_int_eq(model->cameras[1].number, 7);
    const mr_fog *fog = mr_fog_of(model, &(mr_material){.fogged = true, .fog_index = 2});
    ck_assert(fog && fog->kind == MR_FOG_EXPONENTIAL_SQUARED && !fog->has_relative_density);
    ck_assert_ptr_null(mr_fog_of(model, &(mr_material){.fogged = true}));
    assert_color(mr_pack_color(fog->color), 16, 32, 48, 255);

    const char *text = tree_of(pose_of(model), MARROW_TREE_TEXT);
    assert_contains(text, "  sky: hemisphere light, set 0\n  air: ambient light, set 0\n"
                          "  torch: spot vertex light, set 0\n  bulb: point fragment light, set 0\n"
                          "  off: directional fragment light, set 0 (off)\n");
    assert_contains(text, "mist: exponential squared, from 5 to 50, density 0.125, colour");
    assert_contains(text, ", depth flipped, attenuated by distance\n");
    assert_contains(text, "night: camera 7 is look; light set 0 is sky, air, torch, bulb, off; "
                          "light set 2 is bulb; fog 2 is mist\n");
    json_t *tree = described_by("tree", tree_of(pose_of(model), MARROW_TREE_JSON));
    ck_assert(json_is_false(json_at(tree, "lights.4.visible")));
    ck_assert_double_eq(json_number_value(json_at(tree, "fogs.0.far")), 50);
    ck_assert_int_eq(json_integer_value(json_at(tree, "scenes.0.fogs.0.number")), 2);
}

TEST_EACH(each_type_of_light_has_its_kind_and_shape, 8)
{
    begin_file();
    node(array(LIGHTS, 1, 4), "it", 0x104 + (uint32_t)_i);
    const mr_light_set *set = load(finish_file())->light_sets;
    const mr_light *light = _i < 4 ? set->vertex_lights : set->fragment_lights;
    assert_no_messages();
    ck_assert(set->vertex_light_count == (_i < 4) && set->fragment_light_count == (_i >= 4));
    ck_assert_int_eq(light->positional + light->is_spot, "00120012"[_i] - '0');
}

TEST(lights_that_may_be_wrong_or_do_not_shine_are_warned_of)
{
    begin_file();
    const uint32_t slots = array(LIGHTS, 9, 4);
    for (uint32_t light = 0; light < 9; light++) {
        const uint32_t at =
            node(slots + 4 * light, text_of("light%u", light), light ? 0x109 : 0x108);
        put_name(at + 0x5C, "tables");
    }
    load(finish_file());
    assert_contains(find_message("doubtful-light")->text, "\"light1\"");
    assert_contains(find_message("missing-light")->text, "\"light8\"");
    assert_contains(find_message("missing-table")->text, "\"tables\"");
}

TEST(a_scene_keeps_the_names_of_what_other_files_hold)
{
    begin_file();
    add_scene();
    marrow_model *model = load(finish_file());
    assert_contains(find_message("missing-light")->text, "\"sky\"");
    ck_assert_int_eq(model->light_set_count, 0);
    model->origin.is_outgrown = true;
    model = converted(pose_of(model), NULL, "again.bch");
    assert_contains(tree_of(pose_of(model), MARROW_TREE_TEXT),
                    "light set 2 is bulb; fog 2 is mist\n");
}

static const struct {
    uint32_t dictionary, word;
    const char *fault;
    marrow_status status;
} faults[] = {{LIGHTS, 0x103, "an unknown type", MARROW_OK},
              {LIGHTS, 0x10C, "an unknown type", MARROW_OK},
              {CAMERAS, 0x200, "unknown view or projection", MARROW_OK},
              {CAMERAS, 3, "view kind", MARROW_BAD_INPUT},
              {FOGS, 5, "kind", MARROW_BAD_INPUT}};

TEST_EACH(an_unknown_kind_is_warned_of_or_refused, MR_COUNT(faults))
{
    begin_file();
    const uint32_t at = node(array(faults[_i].dictionary, 1, 4), "it", faults[_i].word);
    for (uint32_t field = 0x30; faults[_i].dictionary == CAMERAS && field <= 0x34; field += 4)
        child(at + field, 0x18);
    ck_assert_int_eq(try_loading(finish_file()), faults[_i].status);
    assert_contains(all_messages(), faults[_i].fault);
}

TEST(the_file_cut_anywhere_is_refused)
{
    lay_out_everything();
    size_t size = 0;
    const char *whole = read_file(finish_file(), &size);
    for (size_t cut = 0; cut < size; cut += 13) {
        write_bytes("cut.bch", whole, cut);
        ck_assert_int_ne(try_loading("cut.bch"), MARROW_OK);
    }
}

TEST(a_difference_in_fog_is_found)
{
    const uint32_t fog = lay_out_everything();
    assert_runs(run("mv %s first.bch", finish_file()));
    assert_runs(run("marrow diff first.bch %s", finish_file()));
    PUT(float, fog + 0x34, 60);
    const outcome differs = run("marrow diff first.bch %s", finish_file());
    ck_assert_int_eq(differs.status, 1);
    assert_contains(differs.out, "fog \"mist\" has another range");
}

/* The hand-made staging, around a sheet that faces its cameras. */
static stage staged_sheet(void)
{
    lay_out_everything();
    const marrow_model *given = load(finish_file());
    stage set = new_stage();
    add_paint(&set, bytes(200, 100, 0, 255));
    add_sheet(&set, 0, MR_WITH(MR_NORMAL), &(mr_vertex){.normal = {{0, 0, 1}}});
    mr_check_model(context, set.model);
#define TAKE(items, count) set.model->items = given->items, set.model->count = given->count
    TAKE(lights, light_count);
    TAKE(light_sets, light_set_count);
    TAKE(cameras, camera_count);
    TAKE(fogs, fog_count);
    TAKE(scenes, scene_count);
    return set;
}

TEST(a_cgfx_keeps_the_cameras_and_fragment_lights)
{
    const marrow_model *model = converted(pose_of(staged_sheet().model), NULL, "a.bcres");
    ck_assert(find_message("dropped-fog") && find_message("dropped-staging"));
    check_cameras(model);
    ck_assert_str_eq(model->light_sets->fragment_lights->name, "bulb");
    assert_color(mr_pack_color(model->light_sets->fragment_lights->ambient), 2, 2, 3, 255);
}

TEST_EACH(cameras_and_scenes_with_empty_or_repeated_names_are_named_apart, 4)
{
    marrow_model *model = staged_sheet().model;
    const char *given = _i & 1 ? "eye" : "";
    model->cameras[0].name = model->cameras[1].name = given;
    model->environment = model->scenes->name = "";
    const marrow_model *back = converted(pose_of(model), NULL, _i & 2 ? "a.bch" : "a.bcres");
    ck_assert_str_eq(back->cameras[0].name, _i & 1 ? "eye" : "unnamed");
    ck_assert_str_eq(back->cameras[1].name, _i & 1 ? "eye_2" : "unnamed_2");
    ck_assert_int_eq(back->cameras[1].number, 7);
    ck_assert_str_eq(model->cameras[1].name, given);
}

TEST(a_gltf_keeps_the_cameras_and_both_kinds_of_light)
{
    const marrow_model *model = converted(pose_of(staged_sheet().model), NULL, "a.glb");
    check_cameras(model);
    ck_assert_int_eq(model->lamp_count, 2);
    const mr_lamp *bulb = model->lamps, *torch = bulb + 1;
    ck_assert(bulb->kind == MR_LAMP_POINT && torch->kind == MR_LAMP_SPOT);
    ck_assert_float_eq_tol(torch->outer_cone, 0.5F, 1e-4F);
    const mr_placed_bone *placed = bones_of(pose_of(model), NULL);
    assert_near(mr_stance_on(&placed[torch->bone], torch->direction, mr_vec3(0, 1, 0)).direction,
                -1, 0, 0);
}

TEST(light_sets_become_a_scene)
{
    stage set = staged_sheet();
    set.model->light_count = set.model->scene_count = 0;
    const marrow_model *model = converted(pose_of(set.model), NULL, "a.bch");
    ck_assert_int_eq(model->cameras[1].number, 7);
    ck_assert_str_eq(model->light_sets[2].fragment_lights->name, "bulb_2");
    marrow_model counted = *model;
    counted.light_count--; /* the empty set has a black light, and the second bulb is new */
    check_lights(&counted);
}

TEST(a_rewritten_file_is_drawn_in_its_fog)
{
    stage set = staged_sheet();
    set.model->materials->fogged = true;
    set.model->materials->fog_index = 2;
    set.model->fogs->flips_depth = false;
    set.model = converted(pose_of(set.model), NULL, "a.bch");
    /* e^-(1.25^2) = 0.21 of the paint is left. */
    assert_color_near(centre_of(&set), 55, 46, 38, 255, 1);
    set.model->fog_count = 0;
    assert_color(centre_of(&set), 200, 100, 0, 255);
    ck_assert_int_eq(find_message("undrawn-fog")->severity, MARROW_WARNING);
}

TEST(a_density_that_would_be_read_another_way_once_shrunk_is_warned_of)
{
    const uint32_t fog = lay_out_everything();
    PUT(float, fog + 0x38, 1);
    ck_assert_str_eq(run("marrow convert %s --scale 2 -o a.bch", finish_file()).err, "");
    assert_contains(run("marrow convert hand.bch --scale 0.1 -o b.bch --force").err,
                    "[approximate-fog]");
}

SHARED_TEST(the_staging_is_as_spica_reads_it)
{
    json_t *facts = NULL, *type = NULL;
    const char *name = NULL, *light = NULL;
    json_t *expected = parse_json(read_file(shared_path("bch/expected.json"), NULL));
    json_object_foreach(expected, name, facts) {
        const marrow_model *model = load(shared_path(text_of("bch/%s", name)));
        int at = 0;
        ck_assert_int_eq(model->light_count, json_object_size(json_at(facts, "lights")));
        json_object_foreach(json_at(facts, "lights"), light, type) {
            const mr_file_light *own = &model->lights[at++];
            const int shape = 1 + own->light.positional + own->light.is_spot;
            ck_assert_str_eq(own->name, light);
            ck_assert_int_eq(((const int[]){8 + shape, 4 + shape, 1, 2})[own->kind],
                             json_integer_value(type) == 8 ? 9 : json_integer_value(type));
        }
#define ASSERT_NAMES(items, count)                                                                 \
    ck_assert_int_eq(model->count, json_array_size(json_at(facts, #items)));                       \
    for (at = 0; at < model->count; at++)                                                          \
    ck_assert_str_eq(model->items[at].name,                                                        \
                     json_string_value(json_at(facts, text_of(#items ".%d", at))))
        ASSERT_NAMES(cameras, camera_count);
        ASSERT_NAMES(fogs, fog_count);
        ASSERT_NAMES(scenes, scene_count);
    }
}

SHARED_TEST_EACH(a_light_finds_its_tables_by_name, 2)
{
    marrow_model *model = load(shared_path("bch/fox-features-v23.bch"));
    model->origin.is_outgrown = true;
    if (_i)
        model = converted(pose_of(model), NULL, "again.bch");
    const mr_light *spot = &model->lights[1].light;
    ck_assert_str_eq(spot->spot_table->name, "fade");
    ck_assert_str_eq(spot->distance_table->name, "fade");
    ck_assert(spot->spot_input == MR_COS_LIGHT_SPOT && spot->spot_scale == MR_SCALE_TWO);
    ck_assert(model->fogs->has_relative_density);
}
