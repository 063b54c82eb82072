/* A mesh's polygons, and the layer elements that give them normals, UVs, colours and materials. */
#include "formats/fbx/reader.h"

typedef enum { BY_CORNER, BY_POINT, BY_POLYGON, BY_EDGE, ALL_SAME, UNKNOWN } mapping;

static mapping mapping_of(const mr_fbx *fbx, const mr_fbx_record *element)
{
    static const struct {
        const char *name;
        mapping meaning;
    } names[] = {{"ByPolygonVertex", BY_CORNER}, {"ByVertice", BY_POINT},   {"ByVertex", BY_POINT},
                 {"ByControlPoint", BY_POINT},   {"ByPolygon", BY_POLYGON}, {"ByEdge", BY_EDGE},
                 {"AllSame", ALL_SAME}};
    mr_bytes name = mr_fbx_text(&fbx->file, mr_fbx_child(element, "MappingInformationType"));
    for (int at = 0; at < MR_COUNT(names); at++)
        if (mr_fbx_says(name, names[at].name))
            return names[at].meaning;
    return UNKNOWN;
}

static void leave_out(const mr_fbx *fbx, const mr_fbx_record *element, const char *advice)
{
    mr_import_leaves_out(fbx->import, element->location, advice, "a mesh's %.*s",
                         (int)element->name.size, element->name.bytes);
}

static void warn_if_short(const mr_fbx *fbx, const mr_fbx_record *element, uint32_t count,
                          uint32_t needed)
{
    if (count < needed)
        mr_warn(fbx->import->context, mr_place_at(fbx->import->model, element->location),
                "short-layer",
                "a mesh's %.*s has %u entries of the %u that it needs, so the last is repeated; "
                "export the file again",
                (int)element->name.size, element->name.bytes, count, needed);
}

/* An index for each corner, where the file has too few, or has them for something else. */
static const uint32_t *spread(const mr_fbx *fbx, const mr_polygons *mesh, mapping how,
                              const uint32_t *given, uint32_t count)
{
    uint32_t *indices = MR_NEW(fbx->import->scratch, uint32_t, mesh->corner_count);
    for (uint32_t corner = 0, polygon = 0; indices && corner < mesh->corner_count; corner++) {
        polygon += corner == mesh->ends[polygon];
        uint32_t place = how == BY_CORNER    ? corner
                         : how == BY_POINT   ? mesh->points[corner]
                         : how == BY_POLYGON ? polygon
                                             : 0;
        place = MR_MIN(place, count - 1);
        indices[corner] = given ? given[place] : place;
    }
    return indices;
}

static void check_indices(const mr_fbx *fbx, const mr_fbx_record *element, mr_fbx_array indices,
                          uint32_t count)
{
    for (uint32_t at = 0; at < indices.count; at++) {
        if (indices.integers[at] < 0 || indices.indices[at] < count)
            continue;
        mr_warn(
            fbx->import->context, mr_place_at(fbx->import->model, element->location), "short-layer",
            "a mesh's %.*s has the index %u but only %u values, so some corners get none; export "
            "the file again",
            (int)element->name.size, element->name.bytes, indices.indices[at], count);
        return;
    }
}

static mr_layer read_layer(const mr_fbx *fbx, const mr_polygons *mesh, const mr_fbx_record *element,
                           const char *const names[2], int components, float **numbers)
{
    mr_fbx_array items =
        mr_fbx_read_array(&fbx->file, mr_fbx_child(element, names[0]), MR_FBX_FLOATS);
    mr_fbx_array indices =
        mr_fbx_read_array(&fbx->file, mr_fbx_child(element, names[1]), MR_FBX_INTEGERS);
    mr_layer layer = {items.floats, components, items.count / (uint32_t)components, true,
                      indices.count ? indices.indices : NULL};
    uint32_t count = indices.count ? indices.count : layer.count;
    mapping how = mapping_of(fbx, element);
    if (layer.count && (how == UNKNOWN || how == BY_EDGE))
        leave_out(fbx, element, "its mapping is not known, so export the file again");
    if (layer.count == 0 || how == UNKNOWN || how == BY_EDGE)
        return (mr_layer){0};
    /* Old exporters say this of what goes by corner. */
    how = how == BY_POLYGON && count == mesh->corner_count ? BY_CORNER : how;
    uint32_t needed =
        (const uint32_t[]){mesh->corner_count, mesh->point_count, mesh->polygon_count, 0, 1}[how];
    warn_if_short(fbx, element, count, needed);
    check_indices(fbx, element, indices, layer.count);
    if (count < needed || how > BY_POINT)
        layer.indices = spread(fbx, mesh, how, layer.indices, count);
    else
        layer.by_corner = how == BY_CORNER;
    *numbers = items.floats;
    return layer;
}

int *mr_fbx_polygon_numbers(const mr_fbx *fbx, const mr_polygons *mesh,
                            const mr_fbx_record *element, const char *name)
{
    mr_fbx_array given =
        mr_fbx_read_array(&fbx->file, mr_fbx_child(element, name), MR_FBX_INTEGERS);
    mapping how = given.count ? mapping_of(fbx, element) : UNKNOWN;
    if (how == BY_POLYGON && given.count >= mesh->polygon_count)
        return given.integers;
    int *numbers = given.count ? MR_NEW(fbx->import->scratch, int, mesh->polygon_count) : NULL;
    if (how == BY_POLYGON)
        warn_if_short(fbx, element, given.count, mesh->polygon_count);
    for (uint32_t at = 0; numbers && at < mesh->polygon_count; at++) {
        uint32_t corner = mr_first_corner(mesh, at), place = how == BY_POLYGON  ? at
                                                             : how == BY_CORNER ? corner
                                                             : how == BY_POINT
                                                                 ? mesh->points[corner]
                                                                 : 0;
        numbers[at] = given.integers[MR_MIN(place, given.count - 1)];
    }
    return numbers;
}

/* The one with the lowest number. */
static const mr_fbx_record *main_element(const mr_fbx *fbx, const mr_fbx_record *mesh,
                                         const char *name)
{
    const mr_fbx_record *lowest = NULL;
    MR_FBX_EACH(element, mesh, name)
        if (!lowest || mr_fbx_number(&fbx->file, element, 0) < mr_fbx_number(&fbx->file, lowest, 0))
            lowest = element;
    return lowest;
}

static void read_smoothing(const mr_fbx *fbx, const mr_fbx_record *record, mr_polygons *mesh)
{
    const mr_fbx_record *element = main_element(fbx, record, "LayerElementSmoothing");
    if (mapping_of(fbx, element) != BY_EDGE) {
        mesh->groups = (const uint32_t *)mr_fbx_polygon_numbers(fbx, mesh, element, "Smoothing");
        mesh->groups_are_bits = true;
        return;
    }
    mr_fbx_array edges =
                     mr_fbx_read_array(&fbx->file, mr_fbx_child(record, "Edges"), MR_FBX_INTEGERS),
                 flags = mr_fbx_read_array(&fbx->file, mr_fbx_child(element, "Smoothing"),
                                           MR_FBX_INTEGERS);
    bool *smooth = MR_NEW(fbx->import->scratch, bool, mesh->corner_count);
    for (uint32_t at = 0; smooth && at < MR_MIN(edges.count, flags.count); at++)
        if (edges.indices[at] < mesh->corner_count)
            smooth[edges.indices[at]] = flags.integers[at] != 0;
    mesh->smooth_edges = smooth;
}

static void read_slots(const mr_fbx *fbx, const mr_fbx_record *record, mr_fbx_geometry *geometry)
{
    mr_polygons *mesh = &geometry->mesh;
    int *slots = mr_fbx_polygon_numbers(
        fbx, mesh, main_element(fbx, record, "LayerElementMaterial"), "Materials");
    const int *holes =
        mr_fbx_polygon_numbers(fbx, mesh, main_element(fbx, record, "LayerElementHole"), "Hole");
    slots = holes && !slots ? MR_NEW(fbx->import->scratch, int, mesh->polygon_count) : slots;
    for (uint32_t at = 0; slots && at < mesh->polygon_count; at++)
        slots[at] = holes && holes[at] ? MR_NONE : MR_MAX(slots[at], 0);
    mesh->slots = geometry->slots = slots;
}

static void read_colors(const mr_fbx *fbx, const mr_fbx_record *record, mr_polygons *mesh)
{
    const mr_fbx_record *first = main_element(fbx, record, "LayerElementColor");
    float *numbers = NULL;
    if (first)
        mesh->layers[MR_VERTEX_COLOR] =
            read_layer(fbx, mesh, first, (const char *[]){"Colors", "ColorIndex"}, 4, &numbers);
    MR_FBX_EACH(element, record, "LayerElementColor")
        if (element != first)
            mr_import_leaves_out(
                fbx->import, element->location, "a mesh can have one set of colours",
                "the colour set \"%.200s\"",
                mr_fbx_string(&fbx->file, mr_fbx_text(&fbx->file, mr_fbx_child(element, "Name"))));
}

static void list_uv_sets(const mr_fbx *fbx, const mr_fbx_record *record, mr_fbx_geometry *geometry)
{
    enum { MOST_SORTED = 64 };
    MR_FBX_EACH(element, record, "LayerElementUV") {
        if (!MR_APPEND(fbx->import->scratch, geometry->uv_sets, geometry->uv_set_count))
            return;
        struct mr_fbx_uv_set *sets = geometry->uv_sets;
        int place = geometry->uv_set_count - 1;
        for (; place > 0 && place < MOST_SORTED &&
               mr_fbx_number(&fbx->file, sets[place - 1].record, 0) >
                   mr_fbx_number(&fbx->file, element, 0);
             place--)
            sets[place] = sets[place - 1];
        sets[place] =
            (struct mr_fbx_uv_set){mr_fbx_text(&fbx->file, mr_fbx_child(element, "Name")), element};
    }
}

mr_layer mr_fbx_read_uv_set(const mr_fbx *fbx, const mr_fbx_geometry *geometry, int set)
{
    float *numbers = NULL;
    return read_layer(fbx, &geometry->mesh, geometry->uv_sets[set].record,
                      (const char *[]){"UV", "UVIndex"}, 2, &numbers);
}

static bool read_polygons(const mr_fbx *fbx, const mr_fbx_record *list, mr_polygons *mesh)
{
    mr_fbx_array corners = mr_fbx_read_array(&fbx->file, list, MR_FBX_INTEGERS);
    uint32_t count = 1;
    for (uint32_t at = 0; at < corners.count; at++)
        count += corners.integers[at] < 0;
    uint32_t *ends = MR_NEW(fbx->import->scratch, uint32_t, count);
    for (uint32_t at = 0; ends && at < corners.count; at++) {
        if (corners.integers[at] < 0 || at + 1 == corners.count)
            ends[mesh->polygon_count++] = at + 1;
        corners.indices[at] = corners.integers[at] < 0 ? ~corners.indices[at] : corners.indices[at];
        if (corners.indices[at] < mesh->point_count)
            continue;
        mr_error(fbx->import->context, mr_place_at(fbx->import->model, list->location),
                 "index-range",
                 "index %u, number %u in its list, is past the mesh's %u vertices; export the file "
                 "again",
                 corners.indices[at], at + 1, mesh->point_count);
        return false;
    }
    mesh->points = corners.indices;
    mesh->corner_count = corners.count;
    mesh->ends = ends;
    return ends && corners.count;
}

bool mr_fbx_read_geometry(const mr_fbx *fbx, const mr_fbx_object *owner, mr_fbx_geometry *geometry)
{
    const mr_fbx_record *record = owner->record, *list = mr_fbx_child(record, "PolygonVertexIndex"),
                        *normals = main_element(fbx, record, "LayerElementNormal");
    size_t errors = fbx->import->context->error_count;
    mr_fbx_array positions =
        mr_fbx_read_array(&fbx->file, mr_fbx_child(record, "Vertices"), MR_FBX_FLOATS);
    *geometry = (mr_fbx_geometry){{positions.floats, positions.count / 3}, positions.floats};
    mr_polygons *mesh = &geometry->mesh;
    if (positions.count % 3)
        mr_fbx_fault(&fbx->file, mr_fbx_child(record, "Vertices")->location,
                     "a mesh's %u coordinates do not make whole vertices", positions.count);
    if (fbx->import->context->error_count > errors || !read_polygons(fbx, list, mesh))
        return false;
    if (normals)
        mesh->layers[MR_NORMAL] = read_layer(
            fbx, mesh, normals, (const char *[]){"Normals", "NormalsIndex"}, 3, &geometry->normals);
    if (!geometry->normals)
        read_smoothing(fbx, record, mesh);
    read_colors(fbx, record, mesh);
    read_slots(fbx, record, geometry);
    list_uv_sets(fbx, record, geometry);
    return mr_import_has_memory(fbx->import);
}
