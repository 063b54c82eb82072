#include "exercise.h"

#include <jansson.h>
#include <libdeflate.h>
#include <libxml/parser.h>

#include "base/text.h"
#include "edit/bone_map.h"
#include "image/radiance.h"
#include "io/input.h"
#include "model/model.h"
#include "walk_exercise.h"

/* Small, so that a file that asks for much is refused and the next is tried. */
enum { MEMORY_LIMIT = 16 << 20, CHOICES = 32 };

typedef struct {
    marrow_context *context;
    const char *broken;
} trial;

static bool fail(trial *state, const char *promise)
{
    const marrow_message *message = NULL;
    for (size_t at = 0; (message = marrow_context_message(state->context, at)); at++)
        marrow_message_print(message, stderr);
    state->broken = promise;
    return false;
}

static bool succeeded(trial *state, marrow_status status)
{
    bool has_error = false;
    const marrow_message *message = NULL;
    for (size_t at = 0; (message = marrow_context_message(state->context, at)); at++)
        has_error |= message->severity == MARROW_ERROR;
    if (has_error != (status != MARROW_OK))
        return fail(state, "a call has an error message just when it fails");
    marrow_context_clear_messages(state->context);
    return status == MARROW_OK;
}

static void draw(trial *state, const marrow_model *model, marrow_pose *pose, uint32_t choice)
{
    const marrow_shading shading = choice & 4 ? choice / 8 % (MARROW_SHADING_WIRE + 1) : 0;
    const char *bone = marrow_pose_bone_name(pose, 0);
    marrow_view *view = marrow_view_new();
    marrow_renderer *renderer = NULL;
    const marrow_image *picture = NULL;
    if (view && succeeded(state, marrow_renderer_new(state->context, model, &renderer))) {
        marrow_view_set_size(view, 20, 12);
        marrow_view_set_samples(view, choice & 1 ? 1 : 4);
        marrow_view_set_shading(view, shading, bone);
        marrow_view_set_skeleton(view, (choice & 0x44) == 0x44);
        marrow_view_set_lights(view, choice & 0x80 ? MARROW_LIGHTS_FILE : MARROW_LIGHTS_AUTO);
        marrow_view_set_shadow(view, (choice & 0x700) == 0x700);
        if (choice & 2) /* from close by, so that triangles are clipped */
            marrow_view_look_at(view, (double[]){0.3, 1, 0.5}, (double[]){0.5, 2, 0}, NULL);
        succeeded(state, marrow_render(state->context, renderer, pose, view, &picture));
    }
    marrow_renderer_free(renderer);
    marrow_view_free(view);
}

static void write_trees(trial *state, const marrow_pose *pose)
{
    succeeded(state, marrow_tree_save(state->context, pose, MARROW_TREE_TEXT, "out/tree"));
    succeeded(state, marrow_tree_save(state->context, pose, MARROW_TREE_DOT, "out/tree"));
    if (!succeeded(state, marrow_tree_save(state->context, pose, MARROW_TREE_JSON, "out/tree")))
        return;
    json_t *tree = json_load_file("out/tree", JSON_REJECT_DUPLICATES, NULL);
    if (!tree)
        fail(state, "the JSON tree is JSON");
    json_decref(tree);
}

static void read_back(trial *state, const char *path)
{
    if (mr_ends_with(path, ".dae")) {
        xmlDoc *document = xmlReadFile(path, NULL, XML_PARSE_NONET | XML_PARSE_HUGE);
        if (!document)
            fail(state, "COLLADA is well-formed");
        xmlFreeDoc(document);
    }
    marrow_model *model = NULL;
    marrow_status status = marrow_model_load(state->context, path, NULL, &model);
    if (status == MARROW_BAD_INPUT)
        fail(state, "what is written can be read");
    succeeded(state, status);
    marrow_model_free(model);
}

static void write_format(trial *state, const marrow_pose *pose, const char *path, uint32_t choice)
{
    marrow_conversion *conversion = marrow_conversion_new();
    if (!conversion)
        return;
    marrow_conversion_set_motion(conversion,
                                 choice & 1 ? MARROW_FREEZE_POSE : MARROW_KEEP_ALL_CLIPS);
    marrow_conversion_set_profile(conversion,
                                  choice & 2 ? MARROW_PROFILE_CONSOLE : MARROW_PROFILE_FORMAT);
    marrow_conversion_set_quantize(conversion, choice & 4);
    marrow_conversion_set_optimize(conversion, choice & 4);
    marrow_conversion_set_max_bones(conversion, choice & 8 ? 3 : 20);
    if (succeeded(state, marrow_convert(state->context, pose, conversion, path)))
        read_back(state, path);
    marrow_conversion_free(conversion);
}

static void use_model(trial *state, const marrow_model *model, marrow_pose *pose, bool thoroughly,
                      uint32_t choice)
{
    static const char *const outputs[] = {"out/a.cgfx", "out/a.cmdl",  "out/a.glb",  "out/a.gltf",
                                          "out/a.dae",  "out/a.obj",   "out/a.cmat", "out/a.ctex",
                                          "out/a.png",  "out/a.smd",   "out/a.bnr",  "out/a.smdh",
                                          "out/a.wav",  "out/a.bcwav", "out/a.bch"};
    uint32_t output = choice % CHOICES, settings = choice / CHOICES;
    if (model->clip_count)
        succeeded(state, marrow_pose_play(state->context, pose, NULL, 0.4));
    draw(state, model, pose, settings);
    if (thoroughly || output == MR_COUNT(outputs))
        write_trees(state, pose);
    for (uint32_t at = 0; at < MR_COUNT(outputs); at++)
        if (thoroughly || output == at)
            write_format(state, pose, outputs[at], settings);
}

/* One triangle takes the first material's place, and another brings a new material. */
static void replace_geometry(trial *state, marrow_model *model)
{
    FILE *file = fopen("out/new.obj", "wb");
    if (!file)
        return;
    fprintf(file, "v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl %s\nf 1 2 3\nusemtl added\nf 3 2 1\n",
            model->materials->name);
    fclose(file);
    succeeded(state, marrow_model_replace_geometry(state->context, model, "out/new.obj"));
}

/* With its own textures, materials and clips, and other geometry. A hostile file's structures may
 * overlap, so the result is not read back. */
static void patch(trial *state, marrow_model *model, const marrow_pose *pose, const char *path)
{
    marrow_context *context = state->context;
    if (model->material_count &&
        succeeded(state, marrow_convert(context, pose, NULL, "out/a.cmat")))
        succeeded(state, marrow_model_replace_materials(context, model, "out/a.cmat"));
    if (model->texture_count)
        succeeded(state, marrow_model_replace_texture(context, model, model->textures->name, path));
    if (model->material_count)
        replace_geometry(state, model);
    for (int clip = 0; clip < model->clip_count; clip++) {
        /* An animation that is as it was would keep its bytes. */
        for (mr_part_kind part = 0; part < MR_PART_COUNT; part++)
            model->clips[clip].parts[part].loops ^= true;
        mr_record_edit(model->arena, &model->origin, (mr_model_edit){MR_EDITED_CLIP, clip});
    }
    marrow_pose *rest = NULL;
    if (succeeded(state, marrow_pose_new(context, model, &rest)))
        succeeded(state,
                  marrow_convert(context, rest, NULL,
                                 mr_bytes_start_with(model->origin.bytes, "BCH") ? "out/a.bch"
                                                                                 : "out/a.cgfx"));
    marrow_pose_free(rest);
}

/* It goes on through a broken file, where loading stops. */
static void validate(trial *state, const char *path)
{
    marrow_validation *validation = marrow_validation_new();
    if (!validation)
        return;
    marrow_validation_set_profile(validation, MARROW_PROFILE_CONSOLE);
    succeeded(state, marrow_validate(state->context, path, validation));
    marrow_validation_free(validation);
}

uint32_t choice_for(const void *content, size_t size)
{
    return libdeflate_crc32(0, content, size);
}

/* Blurring an environment takes far longer than reading it, so most inputs are only read. */
static void load_as_environment(trial *state, const char *path, bool blurs)
{
    if (!blurs) {
        mr_arena *arena = mr_arena_new(MEMORY_LIMIT);
        mr_bytes file = arena ? mr_read_file(state->context, arena, path) : (mr_bytes){0};
        if (mr_is_radiance(file))
            mr_decode_radiance(arena, file, 16, &(mr_radiance){0});
        mr_arena_free(arena);
        marrow_context_clear_messages(state->context);
        return;
    }
    marrow_environment *environment = NULL;
    succeeded(state, marrow_environment_load(state->context, path, &environment));
    marrow_environment_free(environment);
}

/* The names are those of tests/fixtures/mods/bones.txt. */
static void read_as_bone_map(trial *state, const char *path)
{
    mr_bone theirs[] = {{"mixamorig:Hips", MR_NONE},
                        {"mixamorig:Spine", 0},
                        {"Left Arm", 1},
                        {"Left", 1},
                        {"a=b", 1},
                        {"head.001", 1},
                        {"尾", 0}},
            ours[] = {{"pelvis", MR_NONE}, {"Spine", 0}, {"Arm L", 1}, {"L", 1},
                      {"c, d", 1},         {"head", 1},  {"tail", 0}};
    const marrow_model donor = {.path = "theirs", .bones = theirs, .bone_count = MR_COUNT(theirs)},
                       model = {.path = "ours", .bones = ours, .bone_count = MR_COUNT(ours)};
    mr_arena *arena = mr_arena_new(MEMORY_LIMIT);
    if (arena && marrow_context_set_bone_map(state->context, path) == MARROW_OK) {
        const mr_bone_pairs pairs =
            mr_match_bones(state->context, arena, &model, (mr_range){0, model.bone_count}, &donor);
        for (int bone = 0; pairs.bone_of && bone < donor.bone_count; bone++)
            if (pairs.bone_of[bone] != MR_NONE && pairs.donor_bone[pairs.bone_of[bone]] != bone)
                fail(state, "no bone is in two pairs");
        if (succeeded(state, mr_finish(state->context, arena, path)) && !pairs.bone_of)
            fail(state, "a bone map gives pairs or an error");
    }
    marrow_context_set_bone_map(state->context, NULL);
    mr_arena_free(arena);
}

const char *exercise_file(const char *path, bool thoroughly, uint32_t choice)
{
    trial state = {marrow_context_new()};
    if (!state.context)
        return "there is memory for a context";
    marrow_context_set_memory_limit(state.context, MEMORY_LIMIT);
    marrow_context_set_threads(state.context, 1);
    marrow_context_allow_replacing_inputs(state.context, true);
    if (thoroughly || choice >> 31)
        validate(&state, path);
    load_as_environment(&state, path, thoroughly || choice % 256 == 0);
    marrow_model *model = NULL;
    marrow_pose *pose = NULL;
    if (succeeded(&state, marrow_model_load(state.context, path, NULL, &model)) &&
        succeeded(&state, marrow_pose_new(state.context, model, &pose)))
        use_model(&state, model, pose, thoroughly, choice);
    if (pose && model->origin.bytes.size && (thoroughly || choice >> 29 == 0))
        patch(&state, model, pose, path);
    if (!model)
        read_as_bone_map(&state, path);
    if (!state.broken && marrow_archive_kind(state.context, path))
        state.broken = exercise_walk(state.context, path);
    marrow_pose_free(pose);
    marrow_model_free(model);
    marrow_context_free(state.context);
    return state.broken;
}
