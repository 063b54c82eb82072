/* BCH files that SPICA wrote, against what SPICA reads in them and against their CGFX twins. */
#include <libdeflate.h>

#include "support.h"

static const char *const files[] = {
    "craftus-v05.bch",      "bootntr-fonzd-v06.bch", "bootntr-v07.bch", "sliderpong-v08.bch",
    "cesiumman-v20.bch",    "fbi-v21.bch",           "fox-v21.bch",     "universal-updater-v22.bch",
    "fox-features-v23.bch", "blocks-v21.bch"};
enum { WITH_TWINS = 8 };

static marrow_model *file_in_folder(const char *name)
{
    return load(shared_path(text_of("bch/%s", name)));
}

static json_t *facts_of(const char *name)
{
    return json_object_get(parse_json(read_file(shared_path("bch/expected.json"), NULL)), name);
}

/* It takes `found`. The answers leave out what is empty. */
static void assert_fact(json_t *facts, const char *key, json_t *found)
{
    json_t *wanted = json_object_get(facts, key);
    bool is_empty = json_is_integer(found) ? json_integer_value(found) == 0
                                           : !json_is_string(found) && !json_array_size(found) &&
                                                 !json_object_size(found);
    ck_assert_msg(wanted ? json_equal(found, wanted) : is_empty, "%s is %.1500s", key,
                  (char *)free_later(json_dumps(found, JSON_ENCODE_ANY), free));
    json_decref(found);
}

static void assert_geometry(json_t *facts, const marrow_model *model)
{
    json_int_t sets = 0, vertices = 0, triangles = 0;
    json_t *layers = json_array(), *materials = json_array(), *nodes = json_object();
    for (const mr_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        const mr_shape *shape = &model->shapes[mesh->shape];
        sets += shape->set_count;
        vertices += shape->vertices->count;
        for (int at = 0; at < shape->set_count; at++)
            triangles += (json_int_t)mr_count_triangles(&shape->sets[at]);
        json_array_append_new(layers, json_integer(model->materials[mesh->material].layer));
        json_array_append_new(materials, json_integer(mesh->material));
    }
    for (int at = 0; at < model->mesh_node_count; at++)
        json_object_set_new(nodes, model->mesh_nodes[at].name,
                            json_boolean(model->mesh_nodes[at].visible));
    assert_fact(facts, "meshes", json_integer(model->mesh_count));
    assert_fact(facts, "submeshes", json_integer(sets));
    assert_fact(facts, "vertices", json_integer(vertices));
    assert_fact(facts, "triangles", json_integer(triangles));
    assert_fact(facts, "mesh_layers", layers);
    assert_fact(facts, "mesh_materials", materials);
    assert_fact(facts, "mesh_nodes", nodes);
}

static void assert_bones(json_t *facts, const marrow_model *model)
{
    json_t *names = json_array(), *billboards = json_object();
    for (const mr_bone *bone = model->bones; bone < model->bones + model->bone_count; bone++) {
        json_array_append_new(names, json_string(bone->name));
        if (bone->billboard)
            json_object_set_new(billboards, bone->name, json_integer(bone->billboard + 1));
    }
    assert_fact(facts, "bones", json_integer(model->bone_count));
    assert_fact(facts, "bone_names", names);
    assert_fact(facts, "billboards", billboards);
}

static json_t *material_facts(const mr_material *material)
{
    static const int cullings[] = {[MR_CULL_NONE] = 0, [MR_CULL_FRONT] = 1, [MR_CULL_BACK] = 2};
    const mr_mapper *mappers = material->mappers;
    uint32_t diffuse = mr_pack_color(material->colors[MR_COLOR_DIFFUSE]);
    return json_pack("{ss s[s?s?s?] s[iiii] si sb}", "name", material->name, "textures",
                     mappers[0].texture.name, mappers[1].texture.name, mappers[2].texture.name,
                     "diffuse", mr_channel(diffuse, 0), mr_channel(diffuse, 1),
                     mr_channel(diffuse, 2), mr_channel(diffuse, 3), "cull",
                     cullings[material->culling], "depth_write", material->depth.writes);
}

static json_t *texture_facts(const mr_texture *texture)
{
    return json_pack(
        "{ss si si ss si si ss}", "name", texture->name, "width", texture->width, "height",
        texture->height, "format", mr_texel_format_name(texture->format), "levels",
        texture->level_count, "faces", mr_face_count(texture), "crc32",
        text_of("%08x", libdeflate_crc32(0, texture->texels, mr_level_bytes(texture, 0))));
}

static void assert_surfaces(json_t *facts, const marrow_model *model)
{
    json_t *materials = json_array(), *textures = json_array(), *sets = json_object();
    for (int at = 0; at < model->material_count; at++)
        json_array_append_new(materials, material_facts(&model->materials[at]));
    for (int at = 0; at < model->texture_count; at++)
        json_array_append_new(textures, texture_facts(&model->textures[at]));
    for (int set = 0; set < model->table_set_count; set++) {
        json_t *names = json_array();
        for (int at = 0; at < model->table_sets[set].table_count; at++)
            json_array_append_new(names, json_string(model->table_sets[set].tables[at].name));
        json_object_set_new(sets, model->table_sets[set].name, names);
    }
    assert_fact(facts, "materials", materials);
    assert_fact(facts, "textures", textures);
    assert_fact(facts, "tables", sets);
}

static void turn_off_billboards(marrow_model *model)
{
    for (int at = 0; at < model->bone_count; at++)
        model->bones[at].billboard = MR_BILLBOARD_OFF;
}

SHARED_TEST_EACH(bch_files_have_their_expected_facts, MR_COUNT(files))
{
    marrow_model *model = file_in_folder(files[_i]);
    json_t *facts = facts_of(files[_i]);
    json_t *tree = described_by("tree", tree_of(pose_of(model), MARROW_TREE_JSON));
    assert_fact(facts, "version", json_incref(json_at(tree, "bch.version")));
    assert_fact(facts, "model", json_string(mr_model_name(model)));
    assert_geometry(facts, model);
    assert_bones(facts, model);
    assert_surfaces(facts, model);
    turn_off_billboards(model);
    for (int at = 0; at < model->mesh_node_count; at++)
        model->mesh_nodes[at].visible = true;
    mr_box box = bounds_of(pose_of(model));
    for (int at = 0; at < 6; at++)
        ck_assert_double_eq_tol(
            (at < 3 ? box.min : box.max).raw[at % 3],
            json_number_value(
                json_at(facts, text_of("bounds.%s.%d", at < 3 ? "min" : "max", at % 3))),
            2e-4);
}

SHARED_TEST(wide_text_that_spica_left_without_a_zero_is_read_alone)
{
    marrow_model *model = file_in_folder("fox-features-v23.bch");
    converted(pose_of(model), NULL, "fox.cmdl");
    assert_contains(read_file("fox.cmdl", NULL), ">Zähne<");
}

/* The converter's own losses, which the files' notes list. */
static void undo_losses(marrow_model *model, const marrow_model *twin)
{
    model->submodels->transform = twin->submodels->transform;
    ck_assert(model->bone_count == twin->bone_count &&
              model->material_count == twin->material_count);
    for (int at = 0; at < model->bone_count; at++)
        model->bones[at].billboard = twin->bones[at].billboard;
    for (int at = 0; at < model->material_count; at++) {
        mr_material *material = &model->materials[at];
        const mr_material *other = &twin->materials[at];
        for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++) {
            material->mappers[unit].minify = other->mappers[unit].minify;
            material->mappers[unit].magnify = other->mappers[unit].magnify;
        }
        for (int slot = 0; slot < MR_COLOR_COUNT; slot++) {
            ck_assert_uint_eq(mr_pack_color(material->colors[slot]),
                              mr_pack_color(other->colors[slot]));
            material->colors[slot] = other->colors[slot];
        }
    }
    for (int set = 0; set < model->table_set_count; set++) {
        for (int index = 0; index < model->table_sets[set].table_count; index++) {
            mr_table *table = &model->table_sets[set].tables[index];
            float found[MR_TABLE_ENTRIES + 1], wanted[MR_TABLE_ENTRIES + 1];
            mr_sample_table(table, found);
            mr_sample_table(&twin->table_sets[set].tables[index], wanted);
            for (int at = 0; at < MR_TABLE_ENTRIES; at++)
                ck_assert_float_eq_tol(found[at], wanted[at], 1.01F / 4095);
            table->curve = twin->table_sets[set].tables[index].curve;
        }
    }
}

static int largest_gap_in_pictures(const marrow_pose *a, const marrow_pose *b, marrow_lights lights)
{
    enum { WIDTH = 80, HEIGHT = 48 };
    marrow_view *view = new_view();
    marrow_view_set_size(view, WIDTH, HEIGHT);
    marrow_view_set_lights(view, lights);
    marrow_image first = draw_pose(a, view), second = draw_pose(b, view);
    int largest = 0, covered = 0;
    for (int at = 0; at < WIDTH * HEIGHT; at++) {
        largest = MR_MAX(largest, largest_difference(first.pixels[at], second.pixels[at]));
        covered += first.pixels[at] != first.pixels[0];
    }
    ck_assert_int_gt(covered, 50);
    return largest;
}

SHARED_TEST_EACH(a_bch_poses_and_draws_as_its_twin, WITH_TWINS)
{
    marrow_model *model = file_in_folder(files[_i]);
    assert_no_messages();
    const marrow_model *twin =
        file_in_folder(json_string_value(json_at(facts_of(files[_i]), "twin")));
    undo_losses(model, twin);
    const marrow_pose *ours = pose_of(model), *theirs = pose_of(twin);
    ck_assert_double_le(gap_between(points_of(ours), points_of(theirs)), 1e-6);
    ck_assert_int_eq(largest_gap_in_pictures(ours, theirs, MARROW_LIGHTS_DEFAULT), 0);
    ck_assert_int_eq(largest_gap_in_pictures(ours, theirs, MARROW_LIGHTS_AUTO), 0);
}
