/* Released banners, against what other programs found in them and against their own bytes. */
#include "support.h"

static const char *const banners[] = {
    "fbi.cgfx",  "bootntr.cgfx",    "universal-updater.cgfx", "3dio.cgfx",      "craftus.cgfx",
    "mgba.cgfx", "sliderpong.cgfx", "bootntr-fonzd.cgfx",     "3dio-banner.bin"};
enum { OFFICIAL = 3 };

static marrow_model *banner(const char *name)
{
    return load(shared_path(text_of("cgfx/%s", name)));
}

SHARED_TEST_EACH(banners_have_their_expected_facts, MR_COUNT(banners))
{
    const marrow_model *model = banner(banners[_i]);
    assert_no_messages();
    json_t *facts = json_object_get(parse_json(read_file(shared_path("expected.json"), NULL)),
                                    text_of("cgfx/%s", banners[_i]));
    size_t triangles = 0;
    for (int shape = 0; shape < model->shape_count; shape++)
        for (int set = 0; set < model->shapes[shape].set_count; set++)
            triangles += mr_count_triangles(&model->shapes[shape].sets[set]);
    ck_assert_int_eq(triangles, json_integer_value(json_at(facts, "triangles")));
    ck_assert_int_eq(model->bone_count, json_integer_value(json_at(facts, "bones")));
    mr_box box = bounds_of(pose_of(model));
    for (int at = 0; at < 6; at++)
        ck_assert_double_eq_tol(
            (at < 3 ? box.min : box.max).raw[at % 3],
            json_number_value(
                json_at(facts, text_of("bounds.%s.%d", at < 3 ? "min" : "max", at % 3))),
            1e-4);
    ck_assert_int_eq(model->texture_count, json_object_size(json_at(facts, "textures")));
    for (const mr_texture *at = model->textures; at < model->textures + model->texture_count; at++)
        ck_assert_str_eq(
            text_of("%dx%d %s", at->width, at->height, mr_texel_format_name(at->format)),
            json_string_value(json_object_get(json_at(facts, "textures"), at->name)));
    for (int part = 0; part <= MR_MATERIAL_PART; part++)
        ck_assert_double_eq(model->clip_count ? model->clips->parts[part].frames : 0,
                            json_number_value(json_at(facts, part ? "animation_frames.material"
                                                                  : "animation_frames.skeletal")));
}

static marrow_image picture_of(const marrow_pose *pose, marrow_lights lights)
{
    marrow_view *view = new_view();
    marrow_view_set_size(view, 100, 60);
    marrow_view_set_lights(view, lights);
    marrow_view_look_at(view, (const double[]){0, 1, 44.786}, (const double[]){0, 1, 0}, NULL);
    return draw_pose(pose, view);
}

static bool look_the_same(const marrow_pose *a, const marrow_pose *b, marrow_lights lights)
{
    return mr_same_bytes(picture_of(a, lights).pixels, picture_of(b, lights).pixels,
                         sizeof(uint32_t[60][100]));
}

SHARED_TEST_EACH(a_rewritten_banner_draws_the_same_pixels, MR_COUNT(banners))
{
    const marrow_model *model = banner(banners[_i]),
                       *again = converted(pose_of(model), NULL, "again.cgfx");
    ck_assert(look_the_same(pose_of(model), pose_of(again), MARROW_LIGHTS_AUTO));
    bool moves = false;
    for (int step = 0; model->clip_count && step < 3; step++) {
        const marrow_pose *moved = playing(model, NULL, 0.71 + 3 * step);
        ck_assert(look_the_same(moved, playing(again, NULL, 0.71 + 3 * step), MARROW_LIGHTS_AUTO));
        moves |= !look_the_same(moved, pose_of(model), MARROW_LIGHTS_AUTO);
    }
    ck_assert_int_eq(moves, model->clip_count > 0);
    const marrow_model *through_xml =
        converted(pose_of(converted(pose_of(model), NULL, "a.cmdl")), NULL, "b.cgfx");
    ck_assert(look_the_same(pose_of(model), pose_of(through_xml), MARROW_LIGHTS_DEFAULT));
    ck_assert_int_eq(find_message("dropped-staging") != NULL, model->light_set_count > 0);
}

static const char *next_mark(const char *after, const char *end, const char *magic)
{
    return memmem(after + 1, (size_t)(end - after - 1), magic, 4);
}

static bool are_one_dictionary(const char *a, const char *b)
{
    bool same = mr_same_bytes(a, b, 0x14);
    for (size_t at = 0x1C; same && at < word_at(a + 4); at += 0x10)
        same = mr_same_bytes(a + at, b + at, 8) && mr_same(follow(a + at + 8), follow(b + at + 8));
    return same;
}

static void assert_same_commands(const char *ours, const char *theirs)
{
    ck_assert_mem_eq(ours + 0x18, theirs + 0x18, 0x274 - 0x18);
    ck_assert_mem_eq(ours + 0x28C, theirs + 0x28C, 0x2D8 - 0x28C);
    ck_assert_mem_eq(follow(ours + 0x288), follow(theirs + 0x288), 0x28);
    ck_assert_mem_eq(follow(ours + 0x288) + 0x2C, follow(theirs + 0x288) + 0x2C, 0xF4 - 0x2C);
    for (size_t field = 0x274; field < 0x280; field += 4)
        if (word_at(theirs + field))
            ck_assert_mem_eq(follow(ours + field) + 0x10, follow(theirs + field) + 0x10, 0x3C);
}

SHARED_TEST_EACH(official_dictionaries_commands_and_hashes_are_reproduced, OFFICIAL)
{
    const marrow_model *model = converted(pose_of(banner(banners[_i])), NULL, "ours.cgfx");
    size_t our_size = 0, their_size = 0;
    const char *ours = read_file("ours.cgfx", &our_size),
               *theirs = read_file(shared_path(text_of("cgfx/%s", banners[_i])), &their_size);
    for (const char *wanted = theirs; (wanted = next_mark(wanted, theirs + their_size, "DICT"));) {
        const char *found = ours;
        while ((found = next_mark(found, ours + our_size, "DICT")) &&
               !are_one_dictionary(found, wanted))
            continue;
        ck_assert_msg(found, "no dictionary like the one with %s", follow(wanted + 0x24));
    }
    const char *our_material = ours, *their_material = theirs;
    for (int at = 0; at < model->material_count; at++) {
        our_material = next_mark(our_material, ours + our_size, "MTOB");
        their_material = next_mark(their_material, theirs + their_size, "MTOB");
        assert_same_commands(our_material - 4, their_material - 4);
    }
}

static const char *const exported_by_spica[] = {"3dio", "bootntr", "craftus", "fbi", "mgba"};

SHARED_TEST_EACH(geometry_and_texels_equal_spica_s, MR_COUNT(exported_by_spica))
{
    const marrow_model *ours = banner(text_of("%s.cgfx", exported_by_spica[_i])),
                       *theirs =
                           load(shared_path(text_of("cmdl/%s/COMMON.cmdl", exported_by_spica[_i])));
    ck_assert_int_eq(ours->mesh_count, theirs->mesh_count);
    for (int mesh = 0; mesh < ours->mesh_count; mesh++) {
        const mr_shape *own = &ours->shapes[ours->meshes[mesh].shape],
                       *other = &theirs->shapes[theirs->meshes[mesh].shape];
        mr_triangle_walk a = {.set = own->sets}, b = {.set = other->sets};
        float gap = 0;
        while (mr_next_triangle(&a) && mr_next_triangle(&b))
            for (int at = 0; at < 6; at++)
                if (mr_has_attribute(other->vertices, at < 3 ? MR_POSITION : MR_UV0))
                    gap += glms_vec4_distance(
                               mr_vertex_value(own->vertices, at < 3 ? MR_POSITION : MR_UV0,
                                               a.corners[at % 3]),
                               mr_vertex_value(other->vertices, at < 3 ? MR_POSITION : MR_UV0,
                                               b.corners[at % 3])) > 1e-4F
                               ? 1
                               : 0;
        ck_assert_float_eq(gap, 0);
    }
    int compared = 0;
    for (const mr_texture *own = ours->textures; own < ours->textures + ours->texture_count;
         own++) {
        for (int at = 0; at < theirs->texture_count; at++) {
            if (mr_same(own->name, theirs->textures[at].name)) {
                ck_assert(mr_same_bytes(own->texels, theirs->textures[at].texels,
                                        mr_level_bytes(own, 0)));
                compared++;
            }
        }
    }
    ck_assert_int_eq(compared, theirs->texture_count);
}

static void assert_same_material(const mr_material *ours, const mr_material *theirs)
{
    for (int slot = 0; slot < MR_COLOR_COUNT; slot++)
        ck_assert_uint_eq(mr_pack_color(ours->colors[slot]) << 8,
                          mr_pack_color(theirs->colors[slot]) << 8);
    ck_assert_mem_eq(ours->stages, theirs->stages, sizeof ours->stages);
    ck_assert_mem_eq(ours->coordinators, theirs->coordinators,
                     (size_t)ours->coordinator_count * sizeof(mr_coordinator));
    ck_assert(ours->fragment_lit == theirs->fragment_lit && ours->layer == theirs->layer &&
              ours->routing == theirs->routing);
    ck_assert(ours->depth.test == theirs->depth.test && ours->depth.writes == theirs->depth.writes);
    ck_assert(ours->alpha_test.enabled == theirs->alpha_test.enabled &&
              ours->alpha_test.test == theirs->alpha_test.test);
    ck_assert(!ours->blend.mode == !theirs->blend.mode);
    ck_assert(!ours->blend.mode ||
              mr_same_bytes(&ours->blend.rgb, &theirs->blend.rgb, sizeof ours->blend.rgb));
    /* It believes the culling field, which pycgfx fills wrongly. */
    ck_assert(ours->culling == theirs->culling || theirs->culling == MR_CULL_BOTH);
    for (int unit = 0; unit < ours->mapper_count; unit++) {
        const mr_mapper *own = &ours->mappers[unit], *other = &theirs->mappers[unit];
        ck_assert_pstr_eq(own->texture.name, other->texture.name);
        ck_assert(own->minify == other->minify && own->magnify == other->magnify &&
                  mr_same_bytes(own->wrap, other->wrap, sizeof own->wrap));
    }
    for (int slot = 0; slot < MR_LOOKUP_COUNT; slot++) {
        ck_assert_pstr_eq(ours->lighting.lookups[slot].table_name,
                          theirs->lighting.lookups[slot].table_name);
        ck_assert_int_eq(mr_lookup_is_active(&ours->lighting, slot),
                         mr_lookup_is_active(&theirs->lighting, slot));
    }
}

SHARED_TEST_EACH(materials_equal_every_file_explorer_s, 3)
{
    const char *name = (const char *[]){"fbi", "bootntr", "sliderpong"}[_i];
    const marrow_model *model = banner(text_of("%s.cgfx", name));
    for (const mr_material *at = model->materials; at < model->materials + model->material_count;
         at++)
        assert_same_material(
            at, load(shared_path(text_of("cmat/%s/%s.cmat", name, at->name)))->materials);
}

SHARED_TEST(our_banner_of_a_source_model_moves_as_its_author_s_does)
{
    marrow_conversion *conversion = new_conversion();
    marrow_conversion_set_profile(conversion, MARROW_PROFILE_BANNER);
    const marrow_model *ours =
        converted(pose_of(banner("sources/sliderpong/banner.glb")), conversion, "ours.cgfx");
    for (int second = 0; second < 10; second++)
        ck_assert_double_le(
            gap_between(points_of(playing(ours, "COMMON", second)),
                        points_of(playing(banner("sliderpong.cgfx"), "COMMON", second))),
            1e-3);
}
