/* The tree for people. */
#include "base/number.h"
#include "base/text.h"
#include "formats/bch/bch.h"
#include "formats/finish.h"
#include "model/staging.h"
#include "model/words.h"
#include "report/difference.h"
#include "report/outline.h"

enum { DEEPEST_INDENT = 24, MATERIALS_LISTED = 4 };

typedef struct {
    FILE *stream;
    const mr_outline *outline;
    const marrow_model *model;
    int *depth;
    int *last_child;                /* for each bone, or MR_NONE */
    int *first_attachment;          /* for MR_NONE, each bone, and the end */
    bool continues[DEEPEST_INDENT]; /* whether more is to come at each depth */
} printer;

static void print_name(const printer *out, const char *name)
{
    mr_print_text(out->stream, *name ? name : "(unnamed)");
}

static void print_count(const printer *out, const char *before, size_t count, const char *noun)
{
    if (mr_same(noun, "vertex") && count != 1)
        fprintf(out->stream, "%s%zu vertices", before, count);
    else
        fprintf(out->stream, "%s%zu %s%s", before, count, noun, mr_plural(count));
}

static void print_user_data(const printer *out, const mr_extras *extras)
{
    for (int at = 0; at < extras->user_data_count; at++) {
        fputs(at ? ", " : "  user data: ", out->stream);
        print_name(out, extras->user_data[at].key);
    }
}

/* Past the deepest indent a number stands for the depth, so a long chain prints in linear space. */
static void start_line(printer *out, int depth, bool is_last)
{
    for (int level = 0; level < MR_MIN(depth, DEEPEST_INDENT); level++)
        fputs(out->continues[level] ? "│  " : "   ", out->stream);
    if (depth < DEEPEST_INDENT) {
        fputs(is_last ? "└─ " : "├─ ", out->stream);
        out->continues[depth] = !is_last;
    } else {
        fprintf(out->stream, "[depth %d] ", depth);
    }
}

static void print_materials_of(const printer *out, int shape)
{
    const mr_outline *outline = out->outline;
    int mesh = outline->first_mesh[shape];
    if (mesh == MR_NONE)
        fputs(", in no mesh", out->stream);
    for (int listed = 0; mesh != MR_NONE; mesh = outline->next_mesh[mesh], listed++) {
        if (listed == MATERIALS_LISTED) {
            fputs(" and more", out->stream);
            return;
        }
        fputs(listed ? " and " : ", material ", out->stream);
        print_name(out, out->model->materials[out->model->meshes[mesh].material].name);
        if (!mr_mesh_is_shown(outline->pose, mesh))
            fputs(" (hidden)", out->stream);
    }
}

static void print_attachment(printer *out, const mr_attachment *part, int depth, bool is_last)
{
    start_line(out, depth, is_last);
    fprintf(out->stream, "▪ shape %d", part->shape);
    int mesh = out->outline->first_mesh[part->shape];
    if (mesh != MR_NONE && *out->model->meshes[mesh].node_name) {
        fputs(" of ", out->stream);
        print_name(out, out->model->meshes[mesh].node_name);
    }
    print_materials_of(out, part->shape);
    if (part->skinning == MR_SKIN_NONE) {
        print_count(out, ": ", part->vertices, "vertex");
        print_count(out, ", ", part->triangles, "triangle");
    } else {
        fprintf(out->stream, ": %s skin, %zu", mr_skinning_label(part->skinning), part->vertices);
        print_count(out, " of ", (size_t)out->model->shapes[part->shape].vertices->count, "vertex");
    }
    const mr_vertices *vertices = out->model->shapes[part->shape].vertices;
    if (vertices->target_count)
        print_count(out, ", ", (size_t)vertices->target_count, "morph target");
    fputc('\n', out->stream);
}

static void print_bone(printer *out, int index, bool is_last)
{
    const mr_bone *bone = &out->model->bones[index];
    start_line(out, out->depth[index], is_last);
    print_name(out, bone->name);
    if (bone->billboard != MR_BILLBOARD_OFF)
        fprintf(out->stream, "  (billboard %s)",
                mr_spell(mr_billboard_words, (int)bone->billboard));
    if (out->outline->pose->hidden_bones[index] || out->outline->pose->invisible_bones[index])
        fputs("  (hidden)", out->stream);
    print_user_data(out, &bone->extras);
    fputc('\n', out->stream);
    int end = out->first_attachment[index + 2];
    for (int at = out->first_attachment[index + 1]; at < end; at++)
        print_attachment(out, &out->outline->attachments[at], out->depth[index] + 1,
                         at == end - 1 && out->last_child[index] == MR_NONE);
}

static void print_heading(const printer *out, const mr_submodel *submodel)
{
    size_t vertices = 0, triangles = 0;
    for (int at = 0; at < submodel->shapes.count; at++) {
        vertices += (size_t)out->model->shapes[submodel->shapes.first + at].vertices->count;
        triangles += out->outline->shape_triangles[submodel->shapes.first + at];
    }
    print_name(out, submodel->name);
    print_count(out, ": ", (size_t)submodel->bones.count, "bone");
    print_count(out, ", ", (size_t)submodel->shapes.count, "shape");
    print_count(out, ", ", vertices, "vertex");
    print_count(out, ", ", triangles, "triangle");
    if (submodel->scaling_rule != MR_SCALING_STANDARD)
        fprintf(out->stream, ", %s scaling",
                mr_spell(mr_scaling_rule_words, (int)submodel->scaling_rule));
    print_user_data(out, &submodel->extras);
    fputc('\n', out->stream);
}

/* `next_loose` walks the attachments of no bone, which are in order of shape. */
static void print_submodel(printer *out, const mr_submodel *submodel, int *next_loose)
{
    print_heading(out, submodel);
    const mr_attachment *parts = out->outline->attachments;
    int end = *next_loose;
    while (end < out->first_attachment[1] &&
           parts[end].shape < submodel->shapes.first + submodel->shapes.count)
        end++;
    for (; *next_loose < end; ++*next_loose)
        print_attachment(out, &parts[*next_loose], 0,
                         *next_loose == end - 1 && submodel->bones.count == 0);

    const int *order = out->model->bone_order + submodel->bones.first;
    int last_root = MR_NONE;
    for (int at = 0; at < submodel->bones.count; at++)
        last_root = out->depth[order[at]] == 0 ? order[at] : last_root;
    for (int at = 0; at < submodel->bones.count; at++) {
        int parent = out->model->bones[order[at]].parent;
        print_bone(out, order[at],
                   order[at] == (parent == MR_NONE ? last_root : out->last_child[parent]));
    }
}

static void print_numbers(const printer *out, const float *numbers, int count)
{
    for (int at = 0; at < count; at++)
        fprintf(out->stream, "%s%s",
                at          ? ", "
                : count > 1 ? "("
                            : "",
                mr_format_rounded(numbers[at]).text);
    fputs(count > 1 ? ")" : "", out->stream);
}

/* On a line of its own: all that the console's material does not say. */
static void print_surface(const printer *out, const mr_pbr *surface)
{
    if (surface->unlit || (surface->reflectance == MR_LAMBERT && !mr_finish_of(surface)))
        return;
    fprintf(out->stream, "    %s: ", mr_surface_label(surface));
    for (mr_pbr_value which = MR_PBR_METALLIC; which < MR_PBR_VALUES; which++) {
        float numbers[4];
        int count = mr_get_unusual_value(surface, which, numbers);
        if (!count && which > MR_PBR_ROUGHNESS)
            continue;
        fprintf(out->stream, "%s%s ", which > MR_PBR_METALLIC ? ", " : "",
                mr_pbr_value_name(which));
        print_numbers(out, numbers, MR_MAX(count, 1));
    }
    for (mr_map_role role = MR_OPACITY_MAP + 1; role < MR_DRAWN_MAPS; role++) {
        const mr_reference *texture = &surface->maps[role].mapper.texture;
        if (!surface->maps[role].present)
            continue;
        fprintf(out->stream, ", %s map ", mr_map_role_name(role));
        if (texture->index == MR_NONE)
            fputs("(missing)", out->stream);
        else
            print_name(out, out->model->textures[texture->index].name);
    }
    fputc('\n', out->stream);
}

static void print_material(const printer *out, const mr_material *material)
{
    static const char *const blends[] = {"opaque", "blended", "blended", "logic operation"};
    fputs("  ", out->stream);
    print_name(out, material->name);
    fprintf(out->stream, ": %s%s%s", blends[material->blend.mode],
            material->alpha_test.enabled ? ", alpha-tested" : "",
            material->culling == MR_CULL_NONE ? ", two-sided" : "");
    if (material->layer)
        fprintf(out->stream, ", layer %d", material->layer);
    bool lit = material->fragment_lit || material->vertex_lit || material->hemisphere_lit;
    fprintf(out->stream, ",%s%s%s %s", material->fragment_lit ? " fragment" : "",
            material->vertex_lit ? " vertex" : "", material->hemisphere_lit ? " hemisphere" : "",
            lit ? "light" : "unlit");
    for (int unit = 0; unit < material->mapper_count; unit++) {
        const mr_reference *texture = &material->mappers[unit].texture;
        if (!texture->name && texture->index == MR_NONE)
            continue;
        fputs(", texture ", out->stream);
        print_name(out, texture->name ? texture->name : out->model->textures[texture->index].name);
        fputs(texture->index == MR_NONE ? " (missing)" : "", out->stream);
    }
    print_user_data(out, &material->extras);
    fputc('\n', out->stream);
    if (material->pbr)
        print_surface(out, material->pbr);
}

static void print_resources(const printer *out)
{
    const marrow_model *model = out->model;
    fputs(model->material_count ? "\nMaterials\n" : "", out->stream);
    for (int at = 0; at < model->material_count; at++)
        print_material(out, &model->materials[at]);
    for (int at = 0; at < model->variant_count; at++) {
        fputs(at ? "  " : "\nVariants\n  ", out->stream);
        print_name(out, model->variants[at]);
        fputc('\n', out->stream);
    }
    fputs(model->texture_count ? "\nTextures\n" : "", out->stream);
    for (int at = 0; at < model->texture_count; at++) {
        const mr_texture *texture = &model->textures[at];
        fputs("  ", out->stream);
        print_name(out, texture->name);
        fprintf(out->stream, ": %dx%d %s", texture->width, texture->height,
                mr_texel_format_name(texture->format));
        print_count(out, ", ", (size_t)texture->level_count, "level");
        fputc('\n', out->stream);
    }
    fputs(model->table_set_count ? "\nLookup tables\n" : "", out->stream);
    for (int at = 0; at < model->table_set_count; at++) {
        fputs("  ", out->stream);
        print_name(out, model->table_sets[at].name);
        for (int table = 0; table < model->table_sets[at].table_count; table++) {
            fputs(table ? ", " : ": ", out->stream);
            print_name(out, model->table_sets[at].tables[table].name);
        }
        fputc('\n', out->stream);
    }
}

static void print_lamp(const printer *out, int index)
{
    const mr_lamp *lamp = &out->model->lamps[index];
    fputs("  ", out->stream);
    print_name(out, lamp->name);
    fprintf(out->stream, ": %s light, intensity %s%s%s, colour ", mr_lamp_label(lamp->kind),
            mr_format_rounded(lamp->intensity).text, lamp->is_photometric ? " " : "",
            mr_lamp_unit(lamp));
    print_numbers(out, lamp->color.raw, 3);
    fputs(mr_lamp_is_shown(out->outline->pose, index) ? "\n" : " (hidden)\n", out->stream);
}

static void print_camera(const printer *out, int index)
{
    const mr_file_camera *camera = &out->model->cameras[index];
    vec3s position = mr_camera_stance(camera, out->outline->placed).position;
    bool is_flat = camera->lens == MR_LENS_ORTHOGRAPHIC;
    fprintf(out->stream, "  %d ", index);
    print_name(out, camera->name);
    fprintf(out->stream, ": %s", mr_lens_label(camera->lens));
    for (int axis = 0; axis < 3; axis++)
        fprintf(out->stream, "%s%s", axis ? ", " : ", at (",
                mr_format_float(position.raw[axis] + 0).text);
    fprintf(
        out->stream, "), %s%s high\n",
        mr_format_rounded(mr_camera_opening(camera) / (is_flat ? 1 : MR_RADIANS_PER_DEGREE)).text,
        is_flat ? "" : "°");
}

static void print_environment(const printer *out)
{
    const marrow_model *model = out->model;
    mr_listed_light light;
    for (int at = 0; mr_light_at(model, at, &light); at++) {
        fputs(at ? "  " : "\nLights\n  ", out->stream);
        print_name(out, light.name);
        fprintf(out->stream, ": %s", light.kind);
        if (!mr_same(light.kind, light.lighting))
            fprintf(out->stream, " %s", light.lighting);
        if (light.set == MR_NONE)
            fputs(" light, in no set", out->stream);
        else
            fprintf(out->stream, " light, set %d", light.set);
        fputs(light.is_off ? " (off)\n" : "\n", out->stream);
    }
    for (int at = 0; at < model->lamp_count; at++) {
        fputs(at ? "" : "\nLights\n", out->stream);
        print_lamp(out, at);
    }
    for (int at = 0; at < model->camera_count; at++) {
        fputs(at ? "" : "\nCameras\n", out->stream);
        print_camera(out, at);
    }
    for (int at = 0; at < model->fog_count; at++) {
        fputs(at ? "  " : "\nFog\n  ", out->stream);
        print_name(out, model->fogs[at].name);
        mr_print_fog(out->stream, &model->fogs[at]);
        fputc('\n', out->stream);
    }
    for (int at = 0; at < model->scene_count; at++) {
        fputs(at ? "  " : "\nScenes\n  ", out->stream);
        print_name(out, model->scenes[at].name);
        fputs(at ? " (not in use)" : "", out->stream);
        mr_print_scene(out->stream, &model->scenes[at]);
        fputc('\n', out->stream);
    }
}

static void print_clips(const printer *out)
{
    fputs(out->model->clip_count ? "\nClips\n" : "", out->stream);
    for (int at = 0; at < out->model->clip_count; at++) {
        const mr_clip *clip = &out->model->clips[at];
        fprintf(out->stream, "  %d ", at);
        print_name(out, clip->name);
        fprintf(out->stream, ": %s s", mr_format_float(roundf(clip->seconds * 1000) / 1000).text);
        print_count(out, ", ", (size_t)mr_count_entries(clip, false), "track");
        fputc('\n', out->stream);
    }
}

static void print_bounds(const printer *out)
{
    const mr_box *bounds = &out->outline->bounds;
    for (int at = 0; at < 6 && !mr_box_is_empty(bounds); at++) {
        static const char *const before[] = {"\nBounds\n  (", ", ", ", ", ") to (", ", ", ", "};
        float value = (at < 3 ? bounds->min : bounds->max).raw[at % 3];
        fprintf(out->stream, "%s%s%s", before[at], mr_format_float(value + 0).text,
                at == 5 ? ")\n" : "");
    }
}

bool mr_write_tree_text(FILE *stream, mr_outline *outline)
{
    const marrow_model *model = outline->model;
    printer out = {stream,
                   outline,
                   model,
                   MR_NEW(outline->arena, int, model->bone_count),
                   MR_NEW(outline->arena, int, model->bone_count),
                   MR_NEW(outline->arena, int, model->bone_count + 2)};
    if (!out.depth || !out.last_child || !out.first_attachment || !mr_outline_attachments(outline))
        return false;
    for (int at = 0; at < model->bone_count; at++) {
        int bone = model->bone_order[at], parent = model->bones[bone].parent;
        out.last_child[bone] = MR_NONE;
        if (parent != MR_NONE) {
            out.depth[bone] = out.depth[parent] + 1;
            out.last_child[parent] = bone;
        }
    }
    for (int at = 0; at < outline->attachment_count; at++)
        out.first_attachment[outline->attachments[at].bone + 2]++;
    for (int at = 0; at <= model->bone_count; at++)
        out.first_attachment[at + 1] += out.first_attachment[at];

    if (model->submodel_count == 0) {
        print_name(&out, mr_model_name(model));
        fputs(": no model\n", stream);
    }
    for (int at = 0, next_loose = 0; at < model->submodel_count; at++) {
        fputs(at ? "\n" : "", stream);
        print_submodel(&out, &model->submodels[at], &next_loose);
    }
    print_resources(&out);
    print_environment(&out);
    print_clips(&out);
    print_bounds(&out);
    if (mr_bch_version_of(model) != MR_NONE)
        fprintf(stream, "\nBCH\n  version 0x%02X\n", (unsigned)mr_bch_version_of(model));
    mr_print_menu_parts(stream, outline);
    return true;
}
