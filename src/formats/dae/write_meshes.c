/* Geometry and skins. */
#include "formats/dae/writer.h"

/* The base texture's set comes first, since importers tend to give every texture that one. */
int mr_dae_list_uv_sets(const mr_dae_writer *self, const mr_piece *piece, int sets[MR_UV_PLACES])
{
    const mr_part *part = mr_part_of(&self->exchange, piece);
    int base = self->exchange.pbr_materials[piece->material].maps[MR_BASE_MAP].coordinator.uv_set,
        count = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (int place = 0; place < MR_UV_PLACES; place++) {
            int set = mr_uv_set_in_place(place);
            if (part->numbers[MR_UV0 + set] && (set == base) == (pass == 0))
                sets[count++] = set;
        }
    }
    return count;
}

/* A point is a line of no length. */
static char *put_points(char *text, const void *list, size_t first, size_t end)
{
    for (size_t at = 2 * first; at < 2 * end; at++) {
        *text = at / 2 % MR_INDICES_A_LINE ? ' ' : '\n';
        text = mr_put_whole(text + (at > 0), ((const uint32_t *)list)[at / 2]);
    }
    return text;
}

static void print_geometry(const mr_dae_writer *self, int index, const mr_piece *piece)
{
    const mr_part *part = &piece->part;
    size_t count = (size_t)part->vertices.count;
    int sets[MR_UV_PLACES], set_count = mr_dae_list_uv_sets(self, piece, sets);
    fprintf(self->stream, "<geometry id=\"shape%d\"", index);
    mr_dae_print_name(self,
                      *piece->name ? piece->name : self->exchange.material_names[piece->material]);
    fputs("><mesh>\n", self->stream);
    mr_dae_print_source(self, mr_dae_id_of("shape", index, "positions"), part->numbers[MR_POSITION],
                        count, 3, "XYZ");
    if (part->numbers[MR_NORMAL])
        mr_dae_print_source(self, mr_dae_id_of("shape", index, "normals"), part->numbers[MR_NORMAL],
                            count, 3, "XYZ");
    if (part->numbers[MR_VERTEX_COLOR])
        mr_dae_print_source(self, mr_dae_id_of("shape", index, "colors"),
                            part->numbers[MR_VERTEX_COLOR], count, 4, "RGBA");
    for (int at = 0; at < set_count; at++)
        mr_dae_print_source(self,
                            mr_dae_id_of("shape", index, (char[]){'u', 'v', (char)('0' + at), 0}),
                            part->numbers[MR_UV0 + sets[at]], count, 2, "ST");
    const char *element = part->corners == 3 ? "triangles" : "lines";
    fprintf(self->stream,
            "<vertices id=\"shape%d-vertices\"><input semantic=\"POSITION\" "
            "source=\"#shape%d-positions\"/></vertices>\n"
            "<%s material=\"surface\" count=\"%d\"><input semantic=\"VERTEX\" "
            "source=\"#shape%d-vertices\" offset=\"0\"/>\n",
            index, index, element, part->index_count / part->corners, index);
    if (part->numbers[MR_NORMAL])
        fprintf(self->stream,
                "<input semantic=\"NORMAL\" source=\"#shape%d-normals\" offset=\"0\"/>\n", index);
    if (part->numbers[MR_VERTEX_COLOR])
        fprintf(self->stream,
                "<input semantic=\"COLOR\" source=\"#shape%d-colors\" offset=\"0\" set=\"0\"/>\n",
                index);
    for (int at = 0; at < set_count; at++)
        fprintf(self->stream,
                "<input semantic=\"TEXCOORD\" source=\"#shape%d-uv%d\" offset=\"0\" set=\"%d\"/>\n",
                index, at, at);
    fputs("<p>", self->stream);
    mr_print_list(self->printer, part->corners == 1 ? put_points : mr_put_indices, part->indices,
                  (size_t)part->index_count, 2 * (size_t)MR_NUMBER_ROOM);
    fprintf(self->stream, "</p></%s></mesh></geometry>\n", element);
}

typedef struct {
    const mr_part *part;
    size_t *before; /* for each vertex and for the end: how many weights are in use before it */
} weight_list;

static char *put_weight_counts(char *text, const void *list, size_t first, size_t end)
{
    const size_t *before = ((const weight_list *)list)->before;
    for (size_t vertex = first; vertex < end; vertex++) {
        *text = ' ';
        text = mr_put_whole(text + (vertex > 0), before[vertex + 1] - before[vertex]);
    }
    return text;
}

static char *put_weight_pairs(char *text, const void *list, size_t first, size_t end)
{
    const weight_list *own = list;
    const float *entries = own->part->numbers[MR_BONE_INDEX],
                *weights = own->part->numbers[MR_BONE_WEIGHT];
    size_t room = (size_t)mr_influence_count(own->part), printed = own->before[first];
    for (size_t at = first * room; at < end * room; at++) {
        if (!(weights[at] > 0))
            continue;
        *text = ++printed % (MR_DAE_NUMBERS_A_LINE / 2) ? ' ' : '\n';
        text = mr_put_whole(text + (printed > 1), (uint32_t)entries[at]);
        *text = ' ';
        text = mr_put_whole(text + 1, at);
    }
    return text;
}

static void print_weights(const mr_dae_writer *self, int index, const mr_part *part)
{
    size_t room = (size_t)mr_influence_count(part), count = (size_t)part->vertices.count;
    const float *weights = part->numbers[MR_BONE_WEIGHT];
    weight_list list = {part, MR_NEW(self->job->arena, size_t, count + 1)};
    if (!list.before)
        return;
    for (size_t vertex = 0, used = 0; vertex < count; list.before[++vertex] = used)
        for (size_t k = 0; k < room; k++)
            used += weights[vertex * room + k] > 0;
    fprintf(self->stream,
            "<vertex_weights count=\"%zu\"><input semantic=\"JOINT\" source=\"#skin%d-joints\" "
            "offset=\"0\"/>"
            "<input semantic=\"WEIGHT\" source=\"#skin%d-weights\" offset=\"1\"/>\n<vcount>",
            count, index, index);
    mr_print_list(self->printer, put_weight_counts, &list, count, MR_NUMBER_ROOM);
    fputs("</vcount>\n<v>", self->stream);
    mr_print_list(self->printer, put_weight_pairs, &list, count, 2 * room * MR_NUMBER_ROOM);
    fputs("</v></vertex_weights>\n", self->stream);
    mr_release(self->job->arena, list.before);
}

static void print_controller(const mr_dae_writer *self, int index, const mr_piece *piece)
{
    const mr_skin *skin = &self->exchange.skins[piece->skin];
    mat4s *by_rows = MR_NEW(self->job->arena, mat4s, skin->count);
    if (!by_rows)
        return;
    /* Blender takes the inverse binds for the joints' places in the world. So what sets them all
     * apart from the skeleton goes into the shape's own matrix. */
    mat4s shape_from_world,
        world_from_shape = glms_mat4_mul(self->exchange.placed[skin->joints[0]].world_from_bone,
                                         skin->inverse_binds[0]);
    if (!mr_invert(&world_from_shape, &shape_from_world))
        world_from_shape = shape_from_world;
    fprintf(self->stream, "<controller id=\"skin%d\"><skin source=\"#shape%d\"><bind_shape_matrix>",
            index, index);
    mr_dae_print_matrix(self, world_from_shape);
    fprintf(self->stream,
            "</bind_shape_matrix>\n"
            "<source id=\"skin%d-joints\"><Name_array id=\"skin%d-joints-array\" count=\"%d\">",
            index, index, skin->count);
    for (int at = 0; at < skin->count; at++) {
        fprintf(self->stream, "%sbone%d", at ? " " : "", skin->joints[at]);
        by_rows[at] = glms_mat4_transpose(glms_mat4_mul(skin->inverse_binds[at], shape_from_world));
    }
    fputs("</Name_array>\n", self->stream);
    mr_dae_end_source(self, mr_dae_id_of("skin", index, "joints").text, (size_t)skin->count, 1,
                      "JOINT", "name");
    mr_dae_print_source(self, mr_dae_id_of("skin", index, "binds"), (const float *)by_rows,
                        (size_t)skin->count, 16, "TRANSFORM");
    mr_dae_print_source(
        self, mr_dae_id_of("skin", index, "weights"), piece->part.numbers[MR_BONE_WEIGHT],
        (size_t)piece->part.vertices.count * (size_t)mr_influence_count(&piece->part), 1, "WEIGHT");
    fprintf(self->stream,
            "<joints><input semantic=\"JOINT\" source=\"#skin%d-joints\"/><input "
            "semantic=\"INV_BIND_MATRIX\" source=\"#skin%d-binds\"/></joints>\n",
            index, index);
    print_weights(self, index, &piece->part);
    fputs("</skin></controller>\n", self->stream);
    mr_release(self->job->arena, by_rows);
}

void mr_dae_print_shapes(const mr_dae_writer *self)
{
    const mr_exchange *exchange = &self->exchange;
    fputs(exchange->piece_count ? "<library_geometries>\n" : "", self->stream);
    for (int at = 0; at < exchange->piece_count; at++)
        if (exchange->pieces[at].same_as == MR_NONE)
            print_geometry(self, at, &exchange->pieces[at]);
    fputs(exchange->piece_count ? "</library_geometries>\n" : "", self->stream);
    fputs(exchange->skin_count ? "<library_controllers>\n" : "", self->stream);
    for (int at = 0; at < exchange->piece_count; at++)
        if (exchange->pieces[at].skin != MR_NONE)
            print_controller(self, at, &exchange->pieces[at]);
    fputs(exchange->skin_count ? "</library_controllers>\n" : "", self->stream);
}
