#include "base/number.h"
#include "formats/exchange.h"
#include "formats/obj/obj.h"
#include "formats/printing.h"
#include "image/picture.h"
#include "mesh/surface.h"

static void print_numbers(FILE *stream, const char *keyword, const float *numbers, int count)
{
    fputs_unlocked(keyword, stream);
    for (int at = 0; at < count; at++) {
        putc_unlocked(' ', stream);
        fputs_unlocked(mr_format_float(numbers[at] + 0).text, stream);
    }
}

static void print_map(FILE *stream, const char *keyword, const mr_pbr_texture *texture,
                      const char *file)
{
    bool clamps =
        texture->mapper.wrap[0] <= MR_WRAP_BORDER && texture->mapper.wrap[1] <= MR_WRAP_BORDER;
    fprintf(stream, "%s %s%s\n", keyword, clamps ? "-clamp on " : "", file);
}

/* What a mask is made from. */
typedef struct {
    int texture;
    int least_alpha; /* of what an alpha test lets through; MR_NONE where the surface blends */
} mask_recipe;

static mask_recipe recipe_for(const mr_pbr *pbr)
{
    float least = pbr->cutoff <= 0 ? 0 : 255 * pbr->cutoff / fmaxf(pbr->base.a, 1e-6F);
    return (mask_recipe){pbr->maps[MR_BASE_MAP].mapper.texture.index,
                         pbr->alpha_mode == MR_ALPHA_MASK ? (int)ceilf(fminf(least, 256))
                                                          : MR_NONE};
}

/* Most programs take map_d's grey and not its alpha, so the colour map cannot serve as both. */
static const char *write_mask(mr_export *job, mask_recipe recipe)
{
    const mr_texture *texture = &job->model->textures[recipe.texture];
    marrow_image image = mr_image_of_texture(job->arena, texture);
    for (size_t at = 0; image.pixels && at < mr_pixel_count(&image); at++) {
        int alpha = mr_channel(image.pixels[at], 3),
            grey = recipe.least_alpha == MR_NONE ? alpha : 255 * (alpha >= recipe.least_alpha);
        image.pixels[at] = mr_rgba(grey, grey, grey, 255);
    }
    const char *stem = mr_format(job->arena, "%s_mask", texture->name);
    const char *file =
        mr_write_image_beside(job, mr_name_texture_file(job, stem ? stem : "", ".png"), &image);
    mr_release(job->arena, image.pixels);
    return file;
}

/* For each material, the file of its mask, or NULL. */
static const char **write_masks(mr_export *job)
{
    const char **files = MR_NEW(job->arena, const char *, job->model->material_count);
    mask_recipe *recipes = MR_NEW(job->arena, mask_recipe, job->model->material_count);
    mr_map written = {0};
    for (int at = 0; files && recipes && at < job->model->material_count; at++) {
        const mr_pbr *pbr = &job->exchange->pbr_materials[at];
        if (pbr->alpha_mode == MR_ALPHA_OPAQUE || !pbr->maps[MR_BASE_MAP].present)
            continue;
        recipes[at] = recipe_for(pbr);
        int earlier = mr_map_get(&written, &recipes[at], sizeof *recipes);
        files[at] = earlier == MR_NONE ? write_mask(job, recipes[at]) : files[earlier];
        mr_map_put(job->arena, &written, &recipes[at], sizeof *recipes, at);
    }
    return files;
}

/* Most programs read a map as grey, and in place of its factor, so that is multiplied in. */
static const char *write_grey_map(mr_export *job, const mr_pbr *pbr, mr_map_role role,
                                  mr_map *written, const char **files, int place)
{
    if (!pbr->maps[role].present || pbr->unlit)
        return NULL;
    mr_channel_source grey = mr_channel_of_map(
        &pbr->maps[role], role == MR_METALNESS_MAP ? pbr->metallic : pbr->roughness);
    int earlier = mr_map_get(written, &grey, sizeof grey);
    if (earlier != MR_NONE)
        return files[earlier];
    const void *key = mr_copy(job->arena, &grey, 1, sizeof grey);
    const char *stem = mr_format(job->arena, "%s_%s", job->model->textures[grey.texture].name,
                                 mr_map_role_name(role));
    if (!key || !stem || !mr_map_put(job->arena, written, key, sizeof grey, place))
        return NULL;
    marrow_image image =
        mr_mix_channels(job, (mr_channel_source[]){grey, grey, grey, MR_FULL_CHANNEL});
    const char *file = mr_write_image_beside(job, mr_name_texture_file(job, stem, ".png"), &image);
    mr_release(job->arena, image.pixels);
    return file;
}

/* For each material, the files of its metalness and its roughness, or NULL. */
static const char **write_grey_maps(mr_export *job)
{
    int count = 2 * job->model->material_count;
    const char **files = MR_NEW(job->arena, const char *, count);
    mr_map written = {0};
    for (int at = 0; files && at < count; at++)
        files[at] =
            write_grey_map(job, &job->exchange->pbr_materials[at / 2],
                           at % 2 ? MR_ROUGHNESS_MAP : MR_METALNESS_MAP, &written, files, at);
    return files;
}

static bool is_physical(const mr_pbr *pbr)
{
    return mr_finish_of(pbr) & (MR_FINISH_METALNESS | MR_FINISH_ROUGHNESS);
}

/* Programs without Pr get a highlight of about that size. Half is their usual strength. */
static void print_finish(FILE *stream, const mr_pbr *pbr, const char *const greys[2])
{
    float smoothness = 1 - MR_CLAMP(pbr->roughness, 0, 1);
    if (mr_has_highlights(pbr)) {
        print_numbers(stream, "illum 2\nKs",
                      (const float[]){pbr->specular.r, pbr->specular.g, pbr->specular.b}, 3);
        print_numbers(stream, "\nNs", &pbr->shininess, 1);
    } else if (is_physical(pbr)) {
        print_numbers(stream, "illum 2\nKs 0.5 0.5 0.5\nNs",
                      (const float[]){1000 * smoothness * smoothness}, 1);
    } else {
        fprintf(stream, "illum %d\nKs 0 0 0", !pbr->unlit);
    }
    if (!is_physical(pbr))
        return;
    print_numbers(stream, "\nPm", greys[0] ? &(float){1} : &pbr->metallic, 1);
    print_numbers(stream, "\nPr", greys[1] ? &(float){1} : &pbr->roughness, 1);
}

static bool is_written(const mr_pbr *pbr, mr_map_role role)
{
    return pbr->maps[role].present &&
           (role < MR_CONSOLE_MAPS || (role == MR_SPECULAR_MAP && mr_has_highlights(pbr)) ||
            ((role == MR_METALNESS_MAP || role == MR_ROUGHNESS_MAP) && !pbr->unlit));
}

/* That of its first map. */
static int uv_set_of(const mr_pbr *pbr)
{
    for (mr_map_role role = 0; role < MR_DRAWN_MAPS; role++)
        if (is_written(pbr, role))
            return pbr->maps[role].coordinator.uv_set;
    return 0;
}

static void print_maps(mr_export *job, FILE *stream, int material, const char *const *files,
                       const char *const greys[2])
{
    static const char *const keywords[MR_DRAWN_MAPS] = {
        [MR_BASE_MAP] = "map_Kd",      [MR_NORMAL_MAP] = "norm",      [MR_EMISSION_MAP] = "map_Ke",
        [MR_METALNESS_MAP] = "map_Pm", [MR_ROUGHNESS_MAP] = "map_Pr", [MR_SPECULAR_MAP] = "map_Ks"};
    const mr_pbr *pbr = &job->exchange->pbr_materials[material];
    for (mr_map_role role = 0; role < MR_DRAWN_MAPS && mr_export_is_sound(job); role++) {
        const mr_pbr_texture *map = &pbr->maps[role];
        if (!is_written(pbr, role))
            continue;
        print_map(stream, keywords[role], map,
                  role == MR_METALNESS_MAP   ? greys[0]
                  : role == MR_ROUGHNESS_MAP ? greys[1]
                                             : files[map->mapper.texture.index]);
        if (map->coordinator.uv_set != uv_set_of(pbr))
            mr_warn(job->context, mr_model_place(job->model), "dropped-uv-set",
                    "the %s map of material \"%.200s\" now lies as its first map does, since an "
                    "OBJ has one UV set; a .glb has more",
                    mr_map_role_name(role), job->exchange->material_names[material]);
    }
}

/* Returns the name of their file. */
static const char *write_materials(mr_export *job, const char **names)
{
    const mr_exchange *exchange = job->exchange;
    const char *library = mr_name_side_file(&job->files, job->stem, ".mtl"),
               **files = mr_write_pbr_textures(job), **masks = write_masks(job),
               **greys = write_grey_maps(job);
    FILE *stream = mr_begin_side_file(&job->files);
    mr_namer namer = {job->arena};
    for (int at = 0; stream && names && files && masks && greys && at < job->model->material_count;
         at++) {
        const mr_pbr *pbr = &exchange->pbr_materials[at];
        names[at] = mr_unique_name(&namer, mr_plain_name(job->arena, exchange->material_names[at]));
        fprintf(stream, "newmtl %s\n", names[at]);
        print_finish(stream, pbr, &greys[2 * (size_t)at]);
        print_numbers(stream, "\nKd", (const float[]){pbr->base.r, pbr->base.g, pbr->base.b}, 3);
        print_numbers(stream, "\nKe",
                      (const float[]){pbr->emission.r, pbr->emission.g, pbr->emission.b}, 3);
        bool is_cut_out = masks[at] && pbr->alpha_mode == MR_ALPHA_MASK;
        print_numbers(
            stream, "\nd",
            (const float[]){pbr->alpha_mode == MR_ALPHA_OPAQUE || is_cut_out ? 1 : pbr->base.a}, 1);
        fputc('\n', stream);
        print_maps(job, stream, at, files, &greys[2 * (size_t)at]);
        if (masks[at])
            print_map(stream, "map_d", &pbr->maps[MR_BASE_MAP], masks[at]);
        fputc('\n', stream);
        const mr_wrap *wrap = pbr->maps[MR_BASE_MAP].mapper.wrap;
        if (pbr->maps[MR_BASE_MAP].present &&
            (wrap[0] == MR_WRAP_MIRROR ||
             (wrap[0] == MR_WRAP_REPEAT) != (wrap[1] == MR_WRAP_REPEAT) ||
             wrap[1] == MR_WRAP_MIRROR))
            mr_warn(job->context, mr_model_place(job->model), "dropped-wrap",
                    "the texture of material \"%s\" simply repeats, since OBJ has no mirroring and "
                    "no wrap for one axis; a .glb or .dae has",
                    names[at]);
    }
    return mr_end_side_file(&job->files, library);
}

/* How many of each have been written. */
typedef struct {
    size_t positions, uvs, normals;
} counts;

typedef struct {
    const mr_part *part;
    const float *uvs;
    counts before;
} object;

static char *put_vertices(char *text, const void *list, size_t first, size_t end)
{
    enum { KINDS = 4, VERTICES_A_BLOCK = MR_FLOATS_A_BLOCK / 4 };
    const object *own = list;
    float *const *numbers = own->part->numbers;
    const struct {
        const float *numbers;
        size_t stored, shown, keyword_length;
        char keyword[4];
    } kinds[KINDS] = {{numbers[MR_POSITION], 3, 3, 2, "\nv"},
                      {numbers[MR_VERTEX_COLOR], 4, 3, 0, ""},
                      {own->uvs, 2, 2, 3, "\nvt"},
                      {numbers[MR_NORMAL], 3, 3, 3, "\nvn"}};
    mr_float_block blocks[KINDS];
    for (; first < end; first += VERTICES_A_BLOCK) {
        const size_t count = MR_MIN(end - first, VERTICES_A_BLOCK);
        for (int kind = 0; kind < KINDS; kind++)
            if (kinds[kind].numbers)
                mr_spell_floats(&blocks[kind], kinds[kind].numbers + first * kinds[kind].stored,
                                count * kinds[kind].stored);
        for (size_t vertex = 0; vertex < count; vertex++) {
#pragma GCC unroll 4
            for (int kind = 0; kind < KINDS; kind++) {
                if (!kinds[kind].numbers)
                    continue;
                const size_t start = vertex * kinds[kind].stored;
                const float *values = kinds[kind].numbers + first * kinds[kind].stored;
                memcpy(text, kinds[kind].keyword, sizeof kinds->keyword);
                text += kinds[kind].keyword_length;
                for (size_t at = start; at < start + kinds[kind].shown; at++)
                    text = mr_put_spelled(text, ' ', values[at] < 0, &blocks[kind], at);
            }
        }
    }
    return text;
}

static inline __attribute__((always_inline)) char *put_corner(char *text, counts place,
                                                              bool has_uvs, bool has_normals)
{
    *text++ = ' ';
    text = mr_put_whole(text, place.positions);
    if (has_uvs || has_normals)
        *text++ = '/';
    if (has_uvs)
        text = mr_put_whole(text, place.uvs);
    if (!has_normals)
        return text;
    *text++ = '/';
    return mr_put_whole(text, place.normals);
}

/* A corner usually has one number three times, and its digits are then found once. */
static char *put_primitives(char *text, const void *list, size_t first, size_t end)
{
    const object own = *(const object *)list;
    const int corners = own.part->corners;
    const bool has_uvs = corners == 3 && own.uvs,
               has_normals = corners == 3 && own.part->numbers[MR_NORMAL],
               are_alike = (!has_uvs || own.before.uvs == own.before.positions) &&
                           (!has_normals || own.before.normals == own.before.positions);
    const uint32_t *index = own.part->indices + first * (size_t)corners;
    for (size_t at = first; at < end; at++) {
        *text++ = '\n';
        *text++ = "plf"[corners - 1];
        for (int corner = 0; corner < corners; corner++) {
            size_t number = (size_t)*index++ + 1;
            size_t position = own.before.positions + number;
            text = are_alike ? put_corner(text, (counts){position, position, position}, has_uvs,
                                          has_normals)
                             : put_corner(text,
                                          (counts){position, own.before.uvs + number,
                                                   own.before.normals + number},
                                          has_uvs, has_normals);
        }
    }
    return text;
}

static void print_part(mr_printer *printer, const mr_part *part, mr_usage uv_set, counts *before)
{
    enum { ROOM = 12 * MR_NUMBER_ROOM };
    float *const *numbers = part->numbers;
    const object own = {part, numbers[uv_set], *before};
    mr_print_list(printer, put_vertices, &own, (size_t)part->vertices.count, ROOM);
    mr_print_list(printer, put_primitives, &own, (size_t)(part->index_count / part->corners), ROOM);
    before->positions += (size_t)part->vertices.count;
    before->uvs += numbers[uv_set] ? (size_t)part->vertices.count : 0;
    before->normals += numbers[MR_NORMAL] ? (size_t)part->vertices.count : 0;
}

static bool fades_by_vertices(const mr_pbr *pbr, const mr_part *part)
{
    const float *colors =
        pbr->alpha_mode == MR_ALPHA_OPAQUE ? NULL : part->numbers[MR_VERTEX_COLOR];
    for (size_t at = 0; colors && at < (size_t)part->vertices.count; at++)
        if (mr_unit_to_byte(colors[4 * at + 3]) < 255)
            return true;
    return false;
}

/* The pose is frozen by now, so all of a skin's joints agree about where its vertices are. */
static mat4s world_from_piece(const mr_exchange *exchange, const mr_piece *piece)
{
    if (piece->skin == MR_NONE)
        return exchange->placed[piece->bone].world_from_bone;
    const mr_part *part = mr_part_of(exchange, piece);
    int entry = 0;
    while (entry + 1 < part->bone_count && exchange->rest->singular[part->bones[entry]])
        entry++;
    return glms_mat4_mul(exchange->placed[part->bones[entry]].world_from_bone,
                         part->inverse_binds[entry]);
}

void mr_obj_write(mr_export *job)
{
    if (job->exchange->piece_count == 0)
        mr_warn(job->context, mr_model_place(job->model), "empty-output",
                "no mesh is shown, so the OBJ has no vertices; a .glb holds a bare skeleton");
    const mr_exchange *exchange = job->exchange;
    const char **names = MR_NEW(job->arena, const char *, job->model->material_count);
    const char *library = write_materials(job, names);
    mr_report_lost_finish(job, MR_FINISH_METALNESS | MR_FINISH_ROUGHNESS | MR_FINISH_HIGHLIGHTS);
    if (job->original->bone_count > 1 || job->original->clip_count)
        mr_note(job->context, mr_model_place(job->model), "posed-only",
                "an OBJ holds the posed vertices and one UV set, without bones or clips");
    fprintf(job->stream, "mtllib %s", library);
    mr_printer printer = mr_printer_for(job);
    counts written = {0};
    const char *fading = NULL; /* a material's name */
    for (int at = 0; at < exchange->piece_count && mr_export_is_sound(job); at++) {
        const mr_piece *piece = &exchange->pieces[at];
        mr_part shared = *mr_part_of(exchange, piece);
        shared.bone_count = 0;
        mr_part part = mr_piece_of(&shared, shared.indices, shared.index_count);
        mat4s world_from_vertex = world_from_piece(exchange, piece);
        mr_transform_part(&part, &world_from_vertex);
        if (mr_mirrors(&world_from_vertex))
            mr_turn_part_over(&part);
        if (mr_export_is_sound(job) && !mr_vertices_are_finite(&part.vertices))
            mr_refuse_overflow(job->context, job->model);
        fprintf(job->stream, "\no %s\nusemtl %s",
                mr_plain_name(job->arena, *piece->name ? piece->name : names[piece->material]),
                names[piece->material]);
        print_part(&printer, &part,
                   MR_UV0 + (mr_usage)uv_set_of(&exchange->pbr_materials[piece->material]),
                   &written);
        if (!fading && fades_by_vertices(&exchange->pbr_materials[piece->material], &part))
            fading = exchange->material_names[piece->material];
        mr_release_part(&part);
    }
    if (fading)
        mr_warn(job->context, mr_model_place(job->model), "dropped-vertex-alpha",
                "the alpha of vertex colours, as in material \"%.200s\", is left out, since an OBJ "
                "has none; a .glb or .dae has",
                fading);
    fputc('\n', job->stream);
}
