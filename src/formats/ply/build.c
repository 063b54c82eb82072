/* A PLY becomes one object, with a material for each of its textures. */
#include "base/path.h"
#include "formats/ply/reader.h"

/* Brings them within 0 to 1. Returns whether any lets something show through. */
static bool scale_colors(const mr_ply_table *table)
{
    float most = 0, most_alpha = 0;
    mr_color *end = table->colors + table->row_count;
    for (const mr_color *at = table->colors; at < end; at++) {
        most = MR_MAX(MR_MAX(most, at->r), MR_MAX(at->g, at->b));
        most_alpha = MR_MAX(most_alpha, at->a);
    }
    /* Some write floats from 0 to 255, and some an alpha of 0 throughout that means nothing. */
    float white = table->element->white == 1 && most > 16 ? 255 : table->element->white,
          opaque = table->element->opaque == 1 && most_alpha > 1 ? 255 : table->element->opaque;
    bool is_translucent = false;
    for (mr_color *at = table->colors; at < end; at++) {
        *at = (mr_color){MR_CLAMP(at->r / white, 0, 1), MR_CLAMP(at->g / white, 0, 1),
                         MR_CLAMP(at->b / white, 0, 1),
                         most_alpha > 0 ? MR_CLAMP(at->a / opaque, 0, 1) : 1};
        is_translucent |= at->a < 1;
    }
    return is_translucent;
}

static mr_polygons mesh_of(const mr_ply_reader *reader, const mr_ply_table *table)
{
    const mr_ply_table *vertices = &reader->tables[MR_PLY_VERTEX];
    uint32_t count = vertices->row_count;
    mr_polygons mesh = {reader->positions, count,       table->corner_count, table->polygon_count,
                        table->points,     table->ends, table->slots};
    mesh.layers[MR_NORMAL] = (mr_layer){reader->normals, 3, count};
    mesh.layers[MR_UV0] = table->corner_uvs
                              ? (mr_layer){table->corner_uvs, 2, table->corner_count, true}
                              : (mr_layer){reader->uvs, 2, count};
    mesh.layers[MR_VERTEX_COLOR] = (mr_layer){(const float *)vertices->colors, 4, count};
    if (table->rows && (!vertices->colors || table->element->kind == MR_PLY_EDGE))
        mesh.layers[MR_VERTEX_COLOR] =
            (mr_layer){(const float *)table->colors, 4, table->row_count, true, table->rows};
    return mesh;
}

/* For each slot of the faces. NULL if memory is short. */
static int *add_materials(mr_ply_reader *reader)
{
    mr_import *import = &reader->import;
    const mr_ply_table *faces = &reader->tables[MR_PLY_FACE];
    int *materials = MR_NEW(import->scratch, int, reader->picture_count);
    for (int at = 0; materials && at < reader->picture_count; at++) {
        const mr_picture_source *picture = &reader->pictures[at];
        materials[at] = MR_NONE;
        if ((!reader->uvs && !faces->corner_uvs) || (at > 0 && !faces->slots)) {
            mr_spare_picture(import, picture);
            mr_import_leaves_out(import, picture->location, "export the model with its UVs",
                                 "the texture \"%.200s\", which no face uses,", picture->name);
            continue;
        }
        mr_pbr surface = mr_plain_surface();
        surface.base = mr_default_pbr().base;
        surface.maps[MR_BASE_MAP] = mr_map_of(*picture);
        const char *stem = mr_path_stem(import->scratch, picture->name);
        if (stem)
            materials[at] = mr_import_material(
                import, mr_import_name(import, picture->location, stem, strlen(stem)),
                picture->location, &surface);
    }
    return materials;
}

/* With no faces or edges, the vertices are a cloud of points. */
static void make_cloud(mr_ply_reader *reader)
{
    mr_ply_table *cloud = &reader->tables[MR_PLY_VERTEX];
    for (mr_ply_kind kind = MR_PLY_FACE; kind < MR_PLY_OTHER; kind++)
        if (reader->tables[kind].element)
            return;
    cloud->ends = MR_NEW(reader->import.scratch, uint32_t, cloud->row_count);
    for (uint32_t at = 0; cloud->ends && at < cloud->row_count; at++)
        cloud->ends[at] = cloud->corner_count = cloud->polygon_count = at + 1;
}

bool mr_ply_build(mr_ply_reader *reader)
{
    mr_import *import = &reader->import;
    const mr_ply_table *vertices = &reader->tables[MR_PLY_VERTEX];
    mr_node node = {mr_model_name(import->model), MR_NONE};
    bool is_translucent = false;
    const int *materials = add_materials(reader);
    if (!materials || !mr_import_nodes(import, "root", &node, 1))
        return false;
    make_cloud(reader);
    for (mr_ply_kind kind = 0; kind < MR_PLY_OTHER; kind++) {
        const mr_ply_table *table = &reader->tables[kind];
        if (table->colors && vertices->colors && table != vertices && kind != MR_PLY_EDGE)
            mr_import_leaves_out(
                import, table->element->location,
                "the vertices' colours are shown, so export it without those to see it",
                "the colour of each face");
        else if (table->colors)
            is_translucent |= scale_colors(table);
        if (table->polygon_count == 0)
            continue;
        mr_polygons mesh = mesh_of(reader, table);
        mr_split_mesh split = mr_split_polygons(import->arena, &mesh);
        mr_object object = {node.bone, materials,
                            mesh.layers[MR_UV0].items ? reader->picture_count : 0,
                            .location = table->element->location};
        if (!mr_import_object(import, &split, &object))
            return false;
    }
    for (int at = 0; is_translucent && at < import->model->material_count; at++)
        import->surfaces[at].alpha_mode = MR_ALPHA_BLEND;
    return true;
}
