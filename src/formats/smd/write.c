/* The model's own file, and those beside it. */
#include <stdatomic.h>

#include "anim/sampling.h"
#include "formats/printing.h"
#include "formats/smd/smd.h"
#include "formats/smd/writer.h"
#include "image/picture.h"

static uint32_t tinted(uint32_t texel, const mr_pbr *pbr)
{
    float alpha = pbr->base.a * (float)mr_channel(texel, 3) / 255;
    return mr_pack_color(
        (mr_color){pbr->base.r * (float)mr_channel(texel, 0) / 255,
                   pbr->base.g * (float)mr_channel(texel, 1) / 255,
                   pbr->base.b * (float)mr_channel(texel, 2) / 255,
                   pbr->alpha_mode == MR_ALPHA_BLEND
                       ? alpha
                       : (float)(pbr->alpha_mode == MR_ALPHA_OPAQUE || alpha >= pbr->cutoff)});
}

/* A material is only the name of a picture, so even a plain colour becomes one. */
static const char *write_picture(mr_export *job, int material)
{
    enum { PLAIN_SIDE = 8 };
    const mr_pbr *pbr = &job->exchange->pbr_materials[material];
    const mr_pbr_texture *map = &pbr->maps[MR_BASE_MAP];
    marrow_image image =
        map->present
            ? mr_image_of_texture(job->arena, &job->model->textures[map->mapper.texture.index])
            : (marrow_image){PLAIN_SIDE, PLAIN_SIDE,
                             MR_NEW(job->arena, uint32_t, (size_t)PLAIN_SIDE * PLAIN_SIDE)};
    for (size_t at = 0; image.pixels && at < mr_pixel_count(&image); at++)
        image.pixels[at] = tinted(map->present ? image.pixels[at] : UINT32_MAX, pbr);
    const char *name = job->exchange->material_names[material];
    const char *file = mr_write_image_beside(job,
                                             job->names_after_output
                                                 ? mr_name_texture_file(job, name, ".png")
                                                 : mr_name_side_file(&job->files, name, ".png"),
                                             &image);
    mr_release(job->arena, image.pixels);
    return file;
}

static void report_lost_look(mr_export *job, int material)
{
    const mr_pbr *pbr = &job->exchange->pbr_materials[material];
    const mr_pbr_texture *map = &pbr->maps[MR_BASE_MAP];
    const struct {
        bool is_lost;
        const char *text;
    } parts[] = {
        {pbr->vertex_colors, ", vertex colours"},
        {pbr->emission.r + pbr->emission.g + pbr->emission.b > 0, ", emission"},
        {pbr->maps[MR_NORMAL_MAP].present, ", normal map"},
        {pbr->two_sided, ", second side"},
        {pbr->unlit, ", lack of lighting"},
        {map->present &&
             (map->mapper.wrap[0] != MR_WRAP_REPEAT || map->mapper.wrap[1] != MR_WRAP_REPEAT),
         ", clamping or mirroring"},
    };
    char list[128] = "", *end = list;
    for (int at = 0; at < MR_COUNT(parts); at++)
        end = parts[at].is_lost ? stpcpy(end, parts[at].text) : end;
    if (*list)
        mr_warn(job->context, mr_model_place(job->model), "dropped-look",
                "an SMD's material is only a picture, so \"%.200s\" loses its%s; a .glb keeps more",
                job->exchange->material_names[material], list + 1);
}

typedef struct {
    int bones[MR_MAX_INFLUENCES], count;
    float weights[MR_MAX_INFLUENCES];
    mat4s world_from_vertex;
} binding;

static binding binding_of(const mr_exchange *exchange, const mr_piece *piece, size_t vertex)
{
    if (piece->skin == MR_NONE)
        return (binding){{piece->bone}, 1, {1}, exchange->placed[piece->bone].world_from_bone};
    const mr_part *part = mr_part_of(exchange, piece);
    const mr_skin *skin = &exchange->skins[piece->skin];
    size_t room = (size_t)mr_influence_count(part);
    binding own = {0};
    for (size_t at = vertex * room; at < (vertex + 1) * room; at++) {
        int joint = (int)part->numbers[MR_BONE_INDEX][at];
        float weight = part->numbers[MR_BONE_WEIGHT][at];
        if (weight <= 0)
            continue;
        mat4s moved = glms_mat4_mul(exchange->placed[skin->joints[joint]].world_from_bone,
                                    skin->inverse_binds[joint]);
        for (int column = 0; column < 4; column++)
            own.world_from_vertex.col[column] =
                glms_vec4_muladds(moved.col[column], weight, own.world_from_vertex.col[column]);
        own.bones[own.count] = skin->joints[joint];
        own.weights[own.count++] = weight;
    }
    return own;
}

static vec3s unit_or_up(vec3s v)
{
    float length = glms_vec3_norm(v);
    return length > 1e-18F && isfinite(length) ? glms_vec3_divs(v, length) : mr_vec3(0, 1, 0);
}

typedef struct {
    const mr_smd_writer *writer;
    const mr_piece *piece;
    const char *material;
    atomic_bool *overflows;
} triangle_list;

static char *put_corner(char *text, const triangle_list *list, uint32_t vertex, const binding *own,
                        vec3s at, vec3s flat)
{
    const mr_exchange *exchange = list->writer->job->exchange;
    const mr_vertices *vertices = &mr_part_of(exchange, list->piece)->vertices;
    const int *
        numbers = list->writer->numbers,
       uv_set = exchange->pbr_materials[list->piece->material].maps[MR_BASE_MAP].coordinator.uv_set;
    const vec3s normal =
        unit_or_up(mr_has_attribute(vertices, MR_NORMAL)
                       ? glms_mat3_mulv(mr_normal_matrix(&own->world_from_vertex),
                                        glms_vec3(mr_vertex_value(vertices, MR_NORMAL, vertex)))
                       : flat);
    const vec4s uv = mr_vertex_value(vertices, MR_UV0 + (mr_usage)uv_set, vertex);
    if (!mr_is_finite(at) || !mr_are_finite(uv.raw, 2))
        *list->overflows = true;
    text = mr_put_integer(text, numbers[own->bones[0]]);
    text = mr_put_floats(
        text, (const float[]){at.x, at.y, at.z, normal.x, normal.y, normal.z, uv.x, uv.y}, 8);
    text = mr_put_integer(stpcpy(text, " "), own->count);
    mr_float_block weights;
    mr_spell_floats(&weights, own->weights, (size_t)own->count);
    for (int link = 0; link < own->count; link++) {
        text = mr_put_integer(stpcpy(text, " "), numbers[own->bones[link]]);
        text = mr_put_spelled(text, ' ', false, &weights, (size_t)link);
    }
    *text++ = '\n';
    return text;
}

/* A vertex's line comes again in each of its triangles, so recent ones are copied. */
enum { RECENT_CORNERS = 128 };

typedef struct {
    const char *line; /* NULL if there is none */
    size_t length;
    uint32_t vertex;
    bool mirrors;
} recent_corner;

static char *put_corners(char *text, const triangle_list *list, const uint32_t *indices,
                         recent_corner *recent)
{
    const mr_exchange *exchange = list->writer->job->exchange;
    const mr_vertices *vertices = &mr_part_of(exchange, list->piece)->vertices;
    const bool has_normals = mr_has_attribute(vertices, MR_NORMAL);
    recent_corner known[3];
    binding bound[3];
    vec3s at[3] = {0};
    for (int corner = 0; corner < 3; corner++) {
        const uint32_t vertex = indices[corner];
        known[corner] = recent[vertex % RECENT_CORNERS];
        if (has_normals && known[corner].line && known[corner].vertex == vertex)
            continue;
        bound[corner] = binding_of(exchange, list->piece, vertex);
        at[corner] = mr_transform_point(&bound[corner].world_from_vertex,
                                        mr_vertex_position(vertices, vertex));
        known[corner] =
            (recent_corner){.vertex = vertex, mr_mirrors(&bound[corner].world_from_vertex)};
    }
    const bool mirrors = known->mirrors;
    const vec3s flat =
        glms_vec3_scale(glms_vec3_cross(glms_vec3_sub(at[1], at[0]), glms_vec3_sub(at[2], at[0])),
                        mirrors ? -1 : 1);
    for (int turn = 0; turn < 3; turn++) {
        const int corner = mirrors ? (3 - turn) % 3 : turn;
        recent_corner own = known[corner];
        char *end = own.line ? mempcpy(text, own.line, own.length)
                             : put_corner(text, list, own.vertex, &bound[corner], at[corner], flat);
        recent[own.vertex % RECENT_CORNERS] =
            (recent_corner){text, (size_t)(end - text), own.vertex, own.mirrors};
        text = end;
    }
    return text;
}

static char *put_triangles(char *text, const void *data, size_t first, size_t end)
{
    const triangle_list *list = data;
    const mr_part *part = mr_part_of(list->writer->job->exchange, list->piece);
    recent_corner recent[RECENT_CORNERS] = {0};
    for (size_t at = first; at < end; at++)
        text = put_corners(stpcpy(stpcpy(text, list->material), "\n"), list, part->indices + 3 * at,
                           recent);
    return text;
}

static void print_piece(const mr_smd_writer *writer, mr_printer *printer, const mr_piece *piece,
                        const char *material)
{
    const mr_export *job = writer->job;
    const mr_part *part = mr_part_of(job->exchange, piece);
    size_t numbers_a_corner = 10 + 2 * (size_t)MR_MAX(mr_influence_count(part), 1);
    atomic_bool overflows = false;
    mr_print_list(printer, put_triangles, &(triangle_list){writer, piece, material, &overflows},
                  (size_t)part->index_count / 3,
                  strlen(material) + 3 * numbers_a_corner * MR_NUMBER_ROOM);
    if (overflows)
        mr_refuse_overflow(job->context, job->model);
}

static void print_triangles(const mr_smd_writer *writer)
{
    mr_export *job = writer->job;
    const char **files = MR_NEW(job->arena, const char *, job->model->material_count);
    mr_printer printer = mr_printer_for(job);
    bool has_lines = false;
    fputs("triangles\n", job->stream);
    for (int index = 0; index < job->exchange->piece_count && mr_export_is_sound(job); index++) {
        const mr_piece *piece = &job->exchange->pieces[index];
        const mr_part *part = mr_part_of(job->exchange, piece);
        has_lines |= part->corners < 3;
        if (part->corners == 3 && !files[piece->material]) {
            files[piece->material] = write_picture(job, piece->material);
            report_lost_look(job, piece->material);
        }
        if (part->corners == 3 && mr_export_is_sound(job))
            print_piece(writer, &printer, piece, files[piece->material]);
    }
    fputs("end\n", job->stream);
    if (has_lines)
        mr_warn(job->context, mr_model_place(job->model), "dropped-lines",
                "lines and points are left out, since an SMD has only triangles; the console's "
                "profile makes thin bars of them");
}

static void write_clips_beside(mr_smd_writer *writer)
{
    mr_export *job = writer->job;
    const marrow_model *model = job->model;
    const char *first = NULL;
    for (int clip = 0; clip < model->clip_count && mr_export_is_sound(job); clip++) {
        const char *name = mr_name_side_file(
            &job->files, mr_format(job->arena, "%s_%s", job->stem, model->clips[clip].name),
            ".smd");
        FILE *stream = mr_begin_side_file(&job->files);
        if (stream) {
            fputs("version 1\n", stream);
            mr_smd_print_skeleton(writer, stream, clip);
        }
        name = mr_end_side_file(&job->files, name);
        if (mr_export_is_sound(job))
            fprintf(job->stream, MR_SMD_CLIP_COMMENT "%s\n", name);
        first = first ? first : name;
    }
    if (first && mr_export_is_sound(job))
        mr_note(job->context, mr_model_place(model), "clips-beside",
                "each clip goes into an SMD of its own, %s %s; add that file's clips to play it",
                model->clip_count > 1 ? "such as" : "here", first);
}

void mr_smd_write(mr_export *job)
{
    const marrow_model *model = job->model;
    mr_smd_writer writer = {job};
    double frames = 0;
    for (int clip = 0; clip < model->clip_count; clip++)
        frames += mr_smd_count_frames(&model->clips[clip]);
    if (!mr_allow_samples(job->context, model, frames * MR_MAX(model->bone_count, 1),
                          MR_MOST_SAMPLES_KEPT) ||
        !mr_smd_number_bones(&writer))
        return;
    fputs("version 1\n", job->stream);
    if (job->exchange->piece_count == 0 && model->clip_count == 1) {
        mr_smd_print_skeleton(&writer, job->stream, 0);
        return;
    }
    write_clips_beside(&writer);
    mr_smd_print_skeleton(&writer, job->stream, MR_NONE);
    print_triangles(&writer);
    mr_report_lost_finish(job, 0);
}
