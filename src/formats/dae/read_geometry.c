/* A <geometry>: its positions, and each primitive with its inputs. */
#include "formats/dae/reader.h"

/* No exporter comes near this, and it keeps the work in step with the file's size. */
enum { MOST_OFFSETS = 256 };

typedef struct {
    mr_dae_reader *reader;
    mr_dae_primitive made;
    mr_dae_corners corners;
    uint32_t *columns[MOST_OFFSETS]; /* the indices at each offset, once they are needed */
    bool is_broken;
} builder;

static const uint32_t *column_at(builder *state, size_t offset)
{
    const mr_dae_corners *corners = &state->corners;
    if (corners->stride == 1 || state->columns[offset])
        return corners->stride == 1 ? corners->indices : state->columns[offset];
    uint32_t *column = mr_resize(state->reader->scratch, NULL, corners->count, sizeof *column);
    for (size_t at = 0; column && at < corners->count; at++)
        column[at] = corners->indices[at * corners->stride + offset];
    return state->columns[offset] = column;
}

/* An index of -1 wraps to 0 here, so it passes where a corner may go without. */
static void check_indices(builder *state, const uint32_t *indices, const mr_dae_table *table,
                          bool are_optional)
{
    uint32_t most = 0;
    for (size_t at = 0; indices && at < state->corners.count; at++)
        most = MR_MAX(most, indices[at] + are_optional);
    if (most < table->count + are_optional)
        return;
    state->is_broken = true;
    mr_error(state->reader->context, mr_dae_at(state->reader, state->made.element), "index-range",
             "index %d is outside the %zu items of source \"%.200s\"; export the file again",
             (int)(most - are_optional), table->count, mr_dae_attribute(table->element, "id"));
}

static mr_layer layer_of(builder *state, mr_element *input, size_t offset, size_t width)
{
    mr_dae_table *table = mr_dae_numbers_of(state->reader, input);
    /* Some exporters name an empty source for what a mesh does not have. */
    if (!table || table->count == 0)
        return (mr_layer){0};
    width = width ? width : table->width > 3 ? 4 : 3;
    const uint32_t *indices = column_at(state, offset);
    check_indices(state, indices, table, true);
    bool by_corner = offset != state->corners.point_offset;
    return (mr_layer){mr_dae_fit(state->reader, table, width), (int)width, (uint32_t)table->count,
                      by_corner, by_corner ? indices : NULL};
}

static void add_uvs(builder *state, mr_element *input, size_t offset)
{
    mr_dae_primitive *made = &state->made;
    mr_dae_uvs uvs = {mr_dae_count(state->reader, input, "set", (size_t)made->uv_count),
                      layer_of(state, input, offset, 2)};
    if (uvs.layer.items && MR_APPEND(state->reader->scratch, made->uvs, made->uv_count))
        made->uvs[made->uv_count - 1] = uvs;
}

static void add_input(builder *state, mr_element *input, size_t offset)
{
    const char *semantic = mr_dae_attribute(input, "semantic");
    mr_layer *layers = state->made.polygons.layers;
    /* Tangents are worked out again from the UVs. */
    if (mr_same(semantic, "POSITION") || mr_same(semantic, "VERTEX") ||
        mr_ends_with(semantic, "TANGENT") || mr_ends_with(semantic, "BINORMAL"))
        return;
    state->reader->steps += state->corners.count / 8;
    if (mr_same(semantic, "TEXCOORD") || mr_same(semantic, "UV"))
        add_uvs(state, input, offset);
    else if (mr_same(semantic, "NORMAL"))
        layers[MR_NORMAL] = layer_of(state, input, offset, 3);
    else if (mr_same(semantic, "COLOR") && !layers[MR_VERTEX_COLOR].items)
        layers[MR_VERTEX_COLOR] = layer_of(state, input, offset, 0);
    else
        mr_import_leaves_out(&state->reader->import, mr_dae_line(input),
                             "a mesh keeps its normals, its UVs and its first colours",
                             "the %.50s input \"%.200s\"", semantic,
                             mr_dae_attribute(input, "source"));
}

static bool find_offsets(mr_dae_reader *self, mr_element *primitive, mr_dae_corners *corners)
{
    mr_element *vertex = mr_dae_input(self, primitive, "VERTEX");
    MR_DAE_EACH(input, self, primitive, "input") {
        size_t offset = mr_dae_count(self, input, "offset", 0);
        corners->stride = MR_MAX(corners->stride, offset + 1);
        corners->point_offset = input == vertex ? offset : corners->point_offset;
    }
    if (!vertex && mr_dae_count(self, primitive, "count", 1))
        mr_dae_lacks(self, primitive, "a VERTEX input");
    else if (corners->stride > MOST_OFFSETS)
        mr_error(self->context, mr_dae_at(self, primitive), "index-range",
                 "an input's offset is past the limit of %d; export the file again",
                 MOST_OFFSETS - 1);
    return vertex && corners->stride <= MOST_OFFSETS;
}

static void read_primitive(mr_dae_reader *self, mr_dae_geometry *geometry, mr_element *vertices,
                           const mr_dae_table *positions, mr_element *primitive)
{
    builder state = {self,
                     {primitive},
                     {.positions = geometry->positions, .point_count = geometry->point_count}};
    mr_dae_corners *corners = &state.corners;
    if (!find_offsets(self, primitive, corners) || !mr_dae_read_corners(self, primitive, corners) ||
        corners->count == 0)
        return;
    state.made.polygons = (mr_polygons){geometry->positions,
                                        geometry->point_count,
                                        (uint32_t)corners->count,
                                        (uint32_t)corners->polygon_count,
                                        column_at(&state, corners->point_offset),
                                        corners->ends};
    check_indices(&state, state.made.polygons.points, positions, false);
    MR_DAE_EACH(input, self, vertices, "input")
        add_input(&state, input, corners->point_offset);
    MR_DAE_EACH(input, self, primitive, "input")
        add_input(&state, input, mr_dae_count(self, input, "offset", 0));
    if (corners->stride > 1)
        mr_release(self->scratch, corners->indices);
    if (!state.is_broken &&
        MR_APPEND(self->scratch, geometry->primitives, geometry->primitive_count))
        geometry->primitives[geometry->primitive_count - 1] = state.made;
}

static void *read_geometry(mr_dae_reader *self, mr_element *element)
{
    mr_element *mesh = mr_dae_child(self, element, "mesh"),
               *vertices = mr_dae_child(self, mesh, "vertices"),
               *input = mr_dae_input(self, vertices, "POSITION");
    for (mr_element *part = element->first_child; part; part = part->next)
        if (part != mesh)
            mr_dae_pass_over(self, part);
    if (mesh && mesh->first_child &&
        !mr_dae_resolve(self, input, mr_dae_attribute(input, "source"), "source")) {
        mr_error(self->context, mr_dae_at(self, input ? input : mesh), "missing-position",
                 "geometry \"%.200s\" has no source of positions%s%.200s; export the file again",
                 mr_dae_label(element), input ? " called " : "", mr_dae_attribute(input, "source"));
        return NULL;
    }
    mr_dae_table *positions = mr_dae_numbers_of(self, input);
    mr_dae_geometry *made = positions ? MR_NEW(self->scratch, mr_dae_geometry, 1) : NULL;
    if (!made || !mesh)
        return NULL;
    *made = (mr_dae_geometry){element, mr_dae_fit(self, positions, 3), (uint32_t)positions->count};
    made->is_two_sided = mr_dae_flag(mr_dae_extra(self, element, "double_sided"), false);
    for (mr_element *part = mesh->first_child; part && mr_dae_goes_on(self); part = part->next) {
        if (mr_dae_is_primitive(part))
            read_primitive(self, made, vertices, positions, part);
        else if (part != vertices && !mr_dae_is(part, "source"))
            mr_dae_pass_over(self, part);
    }
    return made;
}

/* A geometry's own facts hold the mesh that it makes undeformed. */
static void *read_plain_mesh(mr_dae_reader *self, mr_element *element)
{
    mr_dae_mesh mesh = {read_geometry(self, element)};
    return mesh.geometry ? mr_copy(self->scratch, &mesh, 1, sizeof mesh) : NULL;
}

mr_dae_mesh *mr_dae_read_geometry(mr_dae_reader *self, mr_element *geometry)
{
    return mr_dae_once(self, geometry, read_plain_mesh);
}
