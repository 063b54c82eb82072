/* Changing some things in a BCH, and keeping the rest. */
#include "bch_kit.h"
#include "formats/bch/patcher.h"
#include "model/check.h"
#include "patch_edits.h"
#include "written_bch.h"

static const char shader_binary[] = "DVLB of the game";
/* Uniform 64 is 4, 3, 2 and 1. */
static const uint32_t game_uniform[] = {0x80000040, 0x804F02C0, 0x3F800000,
                                        0x40000000, 0x40400000, 0x40800000};

/* Gives the file what a game's has and Marrow does not read: a shader, and a uniform for it. */
static void add_unknown_parts(const char *path)
{
    marrow_model *model = load(path);
    mr_export job = {context, model, model, model->arena};
    mr_bch source;
    mr_bch_patcher patch = {&job, .root = mr_bch_open_origin(&source, model)};
    mr_bch_writer *out = &patch.out;
    mr_bch_adopt(&patch);
    const char *name = "Toon";
    size_t shader = mr_bch_new_child(
        out, mr_bch_new_dictionary(out, out->root + 0x18, &name, sizeof name, 1, 4), 0x30);
    mr_set_string(&out->draft, shader + 0x28, name);
    mr_set_bytes(&out->draft, mr_bch_new_array(out, shader, sizeof shader_binary, 1), shader_binary,
                 sizeof shader_binary);
    /* In the place of the first material's last uniform. */
    const bch_audit file = audit_bch(path);
    const char *diffuse = memmem(file.bytes + file.material_list, file.size - file.material_list,
                                 "\x15\0\0\x80\xC0\x02", 6);
    mr_set_bytes(&out->draft, (size_t)(diffuse - file.bytes), game_uniform, sizeof game_uniform);
    const mr_bytes bytes = mr_bch_finish(&job, out, &patch.original);
    write_bytes(path, bytes.bytes, bytes.size);
}

/* A skinned arm with a clip, and a part with a texture. */
static const char *game_file(int version)
{
    marrow_context_allow_replacing_inputs(context, true);
    marrow_model *model = load(source_path("tests/fixtures/mods/arm.cgfx"));
    add_part(model, "sleeve", 1);
    add_unknown_parts(write_bch(model, version, "game.bch"));
    return "game.bch";
}

static bch_audit patch_bch(const marrow_model *model, const char *path)
{
    marrow_context_clear_messages(context);
    marrow_context_allow_replacing_inputs(context, true);
    marrow_status status = marrow_convert(context, pose_of(model), NULL, path);
    ck_assert_msg(status == MARROW_OK && find_message("patched"), "%.2000s", all_messages());
    return audit_any_bch(path);
}

static void write_picture(const char *path, int side)
{
    marrow_image picture = {side, side, zeroed((size_t)side * side, 4)};
    for (int at = 0; at < side * side; at++)
        picture.pixels[at] = PURE_BLUE;
    ck_assert_int_eq(marrow_image_save(context, &picture, path), MARROW_OK);
}

static void record(marrow_model *model, mr_model_edit_kind kind, int item)
{
    mr_record_edit(model->arena, &model->origin, (mr_model_edit){kind, item});
}

/* ---- Each edit on each version ---- */

static void change_texture(marrow_model *model)
{
    if (!model->texture_count)
        return;
    write_picture("blue.png", 32);
    ck_assert_int_eq(
        marrow_model_replace_texture(context, model, model->textures->name, "blue.png"), MARROW_OK);
}

/* It moves to the last layer, so the meshes are sorted again. */
static void change_material(marrow_model *model)
{
    model->materials->stages[MR_COMBINER_STAGES - 1].rgb.operands[0] = MR_OPERAND_ONE_MINUS;
    model->materials->layer = 3;
    record(model, MR_EDITED_MATERIAL, 0);
}

static void change_billboard(marrow_model *model)
{
    if (model->bone_count)
        ck_assert_int_eq(marrow_model_set_billboard(context, model, model->bones->name, "YAxial"),
                         MARROW_OK);
}

static void change_shape(marrow_model *model)
{
    stretch_shape(model, 0, -1);
}

static void change_clip(marrow_model *model)
{
    if (model->clip_count)
        toggle_loops(model, 0);
}

static void add_horn(marrow_model *model)
{
    add_part(model, "horn", 90);
}

static void (*const edits[])(marrow_model *) = {change_texture, change_material, change_billboard,
                                                change_shape,   change_clip,     add_horn};
enum { REPEATABLE_EDITS = MR_COUNT(edits) - 1 };

/* The patched file is the edited model, and has no more unused bytes than it had. */
static bch_audit assert_edit_holds(const char *path, int edit)
{
    const bch_audit before = audit_any_bch(path);
    marrow_model *model = load(path);
    edits[edit](model);
    if (!model->origin.edit_count)
        return before;
    const bch_audit after = patch_bch(model, "mod.bch");
    ck_assert(after.version == before.version && after.stray_bytes <= before.stray_bytes);
    const marrow_model *copy = load("mod.bch");
    /* A new picture is encoded, and its blue may fall by that much. */
    assert_same_pictures(model, copy, edits[edit] == change_texture ? 8 : 0);
    ck_assert(copy->mesh_count == model->mesh_count && copy->bone_count == model->bone_count);
    ck_assert(!model->bone_count || copy->bones->billboard == model->bones->billboard);
    for (int part = 0; model->clip_count && part < MR_PART_COUNT; part++)
        ck_assert(!model->clips->parts[part].is_present ||
                  copy->clips->parts[part].loops == model->clips->parts[part].loops);
    return after;
}

TEST_EACH(an_edit_keeps_the_version_and_what_is_not_read, BCH_VERSION_COUNT)
{
    const char *path = game_file(bch_version(_i));
    for (int edit = 0; edit < MR_COUNT(edits); edit++) {
        const bch_audit file = assert_edit_holds(path, edit);
        ck_assert_str_ne(run("cmp game.bch mod.bch").out, "");
        audit_bch("mod.bch");
        ck_assert(holds_bytes(&file, shader_binary, sizeof shader_binary));
        ck_assert(holds_bytes(&file, game_uniform, sizeof game_uniform));
    }
}

SHARED_TEST_EACH(every_edit_holds_in_a_real_bch, REAL_BCH_COUNT)
{
    for (int edit = 0; edit < MR_COUNT(edits); edit++)
        assert_edit_holds(real_bch(_i), edit);
}

/* Where tools disagree on version 6, what is written must side with the file. */
TEST_EACH(each_layout_of_the_disputed_version_is_kept, 8)
{
    kit_sample((bch_layout){6, 5 + _i % 2, _i & 2, _i & 4});
    marrow_model *model = load(kit_save("game.bch"));
    for (int edit = 0; edit < MR_COUNT(edits); edit++)
        if (edits[edit] != change_texture)
            edits[edit](model);
    assert_same_pictures(model, converted(pose_of(model), NULL, "mod.bch"), 0);
    ck_assert_ptr_nonnull(find_message("patched"));
    model->origin.is_outgrown = true;
    assert_same_pictures(model, converted(pose_of(model), NULL, "new.bch"), 0);
    for (int at = 0; at < 2; at++) {
        mr_bch file;
        mr_bch_open_origin(&file, load(at ? "new.bch" : "mod.bch"));
        ck_assert(file.numbering == 6 + _i % 2 && file.has_culling_array == (_i & 2) / 2 &&
                  file.has_commands_again == (_i & 4) / 4);
    }
}

/* One material is drawn in two layers and as a silhouette, and a clip holds it at white. */
TEST(a_material_in_two_layers_stays_one_and_a_silhouette_stays)
{
    const bch_sample sample = kit_sample(USUAL_LAYOUT);
    const spot meshes = kit_take(KIT_CONTENTS, (size_t)3 * 0x38),
               clip = kit_take(KIT_CONTENTS, 0x20), member = kit_take(KIT_CONTENTS, 0x1C);
    for (spot at = 0; at < 3; at++)
        kit_copy(meshes + 0x38 * at, sample.mesh, 0x38);
    kit_array(sample.model + 0x40, meshes, 3);
    kit_set(meshes + 0x38 + 0x07, 2, 1);
    kit_set(meshes + 0x70 + 0x02, 5, 1);
    kit_name(clip, "bleach");
    KIT_FLOATS(clip + 0x08, 10);
    kit_list(clip + 0x0C, &member, 1);
    kit_name(member, "paint");
    kit_set(member + 0x04, 0x00050009, 4);
    kit_set(member + 0x08, 0x0F, 4);
    KIT_FLOATS(member + 0x0C, 1, 1, 1, 1);
    kit_list(0x6C, &clip, 1);
    marrow_model *model = load(kit_save("game.bch"));
    change_shape(model);
    change_clip(model);
    marrow_context_clear_messages(context);
    const marrow_model *copy = converted(pose_of(model), NULL, "mod.bch");
    ck_assert(find_message("kept-silhouettes") && find_message("bch-layers"));
    ck_assert_ptr_nonnull(find_message("unread-content"));
    ck_assert(copy->material_count == 2 &&
              copy->clips->channel_count == model->clips->channel_count);
    ck_assert_str_eq(run("grep -c layer mod.bch").out, "0\n");
    assert_same_pictures(model, copy, 0);
}

TEST_EACH(a_file_does_not_grow_as_an_edit_is_repeated, REPEATABLE_EDITS)
{
    const char *path = game_file(_i % 2 ? 7 : 0x21);
    size_t sizes[6];
    for (int time = 0; time < MR_COUNT(sizes); time++) {
        marrow_model *model = load(path);
        edits[_i](model);
        const bch_audit file = patch_bch(model, path);
        sizes[time] = file.sizes[0] + file.sizes[1] + file.sizes[2] + file.sizes[3] + file.sizes[5];
        ck_assert_uint_eq(sizes[time], sizes[0]);
    }
}

/* ---- What stays ---- */

TEST(texels_of_the_same_size_are_written_over_the_old)
{
    const bch_audit before = audit_bch(game_file(0x21));
    marrow_model *model = load("game.bch");
    const size_t size = mr_texture_bytes(model->textures);
    model->textures->texels = memset(zeroed(size, 1), 0x5A, size);
    record(model, MR_EDITED_TEXTURE, 0);
    const bch_audit after = patch_bch(model, "mod.bch");
    char *expected = memcpy(zeroed(before.size, 1), before.bytes, before.size);
    memset(expected + before.starts[3], 0x5A, size);
    ck_assert(after.size == before.size && mr_same_bytes(after.bytes, expected, after.size));
}

TEST(geometry_that_comes_back_as_it_was_leaves_every_byte)
{
    game_file(0x22);
    assert_runs(run("marrow convert game.bch -o edit.glb && marrow convert game.bch "
                    "--replace-model edit.glb -o mod.bch && cmp game.bch mod.bch"));
}

TEST(the_flags_patch_together_and_give_what_they_give_a_cgfx)
{
    game_file(8);
    const marrow_model *model = load("game.bch");
    write_picture("blue.png", 16);
    const char *blender = source_path("tests/fixtures/mods/arm-blender.glb");
    assert_runs(run("marrow convert game.bch -o game.cgfx && marrow convert game.bch -o a.cmat"));
    for (int at = 0; at < 2; at++) {
        const char *kind = at ? "bch" : "cgfx";
        outcome result =
            run("marrow convert game.%s --replace-model '%s' --replace-clip '%s=%s' "
                "--material a.cmat --replace-texture '%s=blue.png' -o mod.%s",
                kind, blender, model->clips->name, blender, model->textures->name, kind);
        assert_runs(result);
        assert_contains(result.err, "[patched]");
    }
    assert_same_pictures(load("mod.cgfx"), load("mod.bch"), 0);
    const bch_audit file = audit_bch("mod.bch");
    ck_assert(file.stray_bytes == 0 && holds_bytes(&file, game_uniform, sizeof game_uniform));
}

TEST(a_neighbours_textures_and_tables_stay_out_of_a_patch)
{
    marrow_model *model = load(source_path("samples/octopus.cmdl"));
    marrow_model rest = *model;
    rest.submodel_count = rest.bone_count = rest.mesh_count = rest.shape_count = 0;
    rest.material_count = rest.mesh_node_count = 0;
    write_bch(&rest, 0x21, "rest.bch");
    for (mr_material *at = model->materials; at < model->materials + model->material_count; at++) {
        for (int unit = 0; unit < at->mapper_count; unit++)
            at->mappers[unit].texture.index = MR_NONE;
        for (int slot = 0; slot < MR_LOOKUP_COUNT; slot++)
            at->lighting.lookups[slot].set.index = at->lighting.lookups[slot].table = MR_NONE;
    }
    model->texture_count = model->table_set_count = 0;
    model = load(write_bch(model, 0x21, "game.bch"));
    ck_assert(model->texture_count == 2 && model->table_set_count == 1);
    change_material(model);
    bch_audit file = patch_bch(model, "mod.bch");
    ck_assert(file.texture_count == 0 && file.table_set_count == 0);
    change_texture(model);
    file = patch_bch(model, "mod.bch");
    ck_assert(file.texture_count == 1 && file.table_set_count == 0);
}

TEST(a_rewrite_keeps_a_games_uniforms_and_warns_of_its_shader)
{
    converted(pose_of(load(game_file(0x23))), NULL, "new.bch");
    const bch_audit file = audit_bch("new.bch");
    ck_assert(holds_bytes(&file, game_uniform, sizeof game_uniform));
    assert_contains(run("marrow convert game.bch -o new.bch").err, "has shaders");
}

TEST(a_games_box_follows_the_new_geometry)
{
    stage set = new_stage();
    add_paint(&set, bytes(255, 0, 0, 255));
    mr_datum_value corners[6] = {{.number = -1}, {.number = -1}, {0}, {.number = 1}, {.number = 1}};
    mr_datum box = {"BBoxMinMax", MR_DATUM_FLOATS, NULL, corners, 6};
    set.model->submodels->extras = add_sheet(&set, 0, 0, NULL)->extras =
        (mr_extras){.user_data = &box, .user_data_count = 1};
    mr_order_bones(context, set.model);
    marrow_model *model = load(write_bch(set.model, 7, "game.bch"));
    stretch_shape(model, 0, 3);
    patch_bch(model, "mod.bch");
    model = load("mod.bch");
    for (int at = 0; at < 2; at++) {
        const mr_extras *extras = at ? &model->meshes->extras : &model->submodels->extras;
        ck_assert_int_eq(extras->user_data_count, 1);
        ck_assert(extras->user_data->values[0].number == -3 &&
                  extras->user_data->values[4].number == 3);
    }
}

/* Its first mesh has only culling data, and the others lie in the extra data. */
SHARED_TEST_EACH(only_a_changed_mesh_loses_its_culling_data, 2)
{
    marrow_model *model = load(shared_path("bch/blocks-v21.bch"));
    stretch_shape(model, _i, 2);
    ck_assert_int_eq(patch_bch(model, "mod.bch").culled_meshes, _i);
    ck_assert_int_eq(find_message("dropped-culling") != NULL, !_i);
}

/* The material's template is made to start at the texture's address, which then goes with it. */
TEST(a_file_whose_structures_overlap_is_not_spoilt)
{
    const bch_audit file = audit_bch(game_file(0x21));
    char *bytes = memcpy(zeroed(file.size, 1), file.bytes, file.size);
    const size_t material = file.starts[0] + word_at(bytes + file.model + 0x34);
    memcpy(bytes + material + 0x10,
           &(uint32_t){(uint32_t)(file.texture_list + 16 - file.starts[2])}, 4);
    write_bytes("game.bch", bytes, file.size);
    marrow_model *model = load("game.bch");
    change_material(model);
    const marrow_status status = marrow_convert(context, pose_of(model), NULL, "mod.bch");
    ck_assert(status == MARROW_BAD_INPUT && !exists("mod.bch"));
    assert_contains(all_messages(), "structures that overlap");
}

TEST(a_file_with_pointers_of_an_unknown_kind_is_not_laid_out_anew)
{
    const bch_audit file = audit_bch(game_file(0x21));
    char *bytes = memcpy(zeroed(file.size, 1), file.bytes, file.size);
    size_t entry = file.starts[5];
    while (word_at(bytes + entry) >> 25 != (2 << 4 | 14))
        entry += 4;
    bytes[entry + 3] |= 2;
    write_bytes("game.bch", bytes, file.size);
    write_picture("blue.png", 64);
    outcome result = run("marrow convert game.bch --replace-texture '%s=blue.png' -o mod.bch",
                         load("game.bch")->textures->name);
    assert_contains(result.err, "cannot be moved");
    ck_assert(result.status != 0 && !exists("mod.bch"));
}
