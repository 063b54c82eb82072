/* Turns what an OBJ's statements have gathered into the model. */
#include "base/sort.h"
#include "formats/obj/reader.h"

static const char *const item_names[MR_OBJ_LISTS] = {"vertex", "UV", "normal"};

static mr_place place_of(const mr_obj_reader *reader, int line)
{
    return mr_import_place(&reader->import, (mr_location){line});
}

static void check_indices(mr_obj_reader *reader, mr_obj_list_kind kind)
{
    const mr_obj_list *list = &reader->lists[kind];
    for (int at = 0; at < list->awaited_count; at++) {
        const mr_obj_doubt *doubt = &list->awaited[at];
        if (doubt->index > 0 && doubt->index <= list->count)
            continue;
        if (kind == MR_OBJ_POSITIONS)
            mr_error(reader->import.context, place_of(reader, doubt->line), "index-range",
                     "there is no vertex %lld here, and the file has %u in all; number them from "
                     "1, or back from -1",
                     (long long)doubt->index, list->count);
        else
            mr_warn(reader->import.context, place_of(reader, doubt->line), "unresolved-reference",
                    "there is no %s %lld here, so that corner has none; export the file again, "
                    "with its %ss",
                    item_names[kind], (long long)doubt->index, item_names[kind]);
    }
}

static int compare_doubts(const void *a, const void *b)
{
    int64_t first = ((const mr_obj_doubt *)a)->index, second = ((const mr_obj_doubt *)b)->index;
    return (first > second) - (first < second);
}

/* Exporters write "nan" for the normal of a face without area, and a normal can be made again. */
static void check_items(mr_obj_reader *reader, mr_obj_list_kind kind)
{
    const mr_obj_list *list = &reader->lists[kind];
    for (uint32_t at = 0; list->broken && list->indices && at < reader->corner_count; at++) {
        mr_obj_doubt *doubt = bsearch(&(mr_obj_doubt){list->indices[at]}, list->broken,
                                      (size_t)list->broken_count, sizeof *doubt, compare_doubts);
        if (doubt)
            doubt->is_used = true;
    }
    for (int at = 0; list->broken && at < list->broken_count; at++) {
        const mr_obj_doubt *doubt = &list->broken[at];
        if (doubt->is_used && kind != MR_OBJ_NORMALS)
            mr_error(reader->import.context, place_of(reader, doubt->line), "bad-number",
                     "\"%s\" is not a number that a %s can have; correct it, or export the file "
                     "again",
                     doubt->word, item_names[kind]);
        else
            mr_import_leaves_out(&reader->import, (mr_location){doubt->line},
                                 doubt->is_used ? "its faces' own normal stands in"
                                                : "nothing uses it, so remove it",
                                 "a %s with \"%s\" for a number", item_names[kind], doubt->word);
    }
}

/* Validating goes on past a wrong index, so that polygon is left out. */
static void drop_broken_polygons(mr_obj_reader *reader)
{
    const mr_obj_list *list = &reader->lists[MR_OBJ_POSITIONS];
    if (!list->indices || list->count == 0)
        reader->polygon_count = reader->corner_count = 0;
    for (uint32_t corner = 0, polygon = 0; list->awaited && corner < reader->corner_count;
         corner++) {
        polygon += corner == reader->ends[polygon];
        if (list->indices[corner] >= list->count) {
            list->indices[corner] = 0;
            reader->polygon_slots[polygon] = MR_NONE;
        }
    }
}

/* Finds the slots that have colours, and the materials under colours that are not opaque. */
static void settle_colors(mr_obj_reader *reader, bool *is_translucent)
{
    const mr_obj_list *list = &reader->lists[MR_OBJ_POSITIONS];
    for (uint32_t corner = 0, polygon = 0; corner < reader->corner_count; corner++) {
        polygon += corner == reader->ends[polygon];
        uint32_t point = list->indices[corner];
        int slot = reader->polygon_slots[polygon];
        if (slot == MR_NONE || point >= reader->color_count || reader->colors[point].a < 0)
            continue;
        reader->slots[slot].traits |= MR_OBJ_HAS_COLORS;
        is_translucent[reader->slots[slot].material] |= reader->colors[point].a < 1;
    }
    for (uint32_t at = 0; at < reader->color_count; at++)
        if (reader->colors[at].a < 0)
            reader->colors[at] = (mr_color){1, 1, 1, 1};
}

/* Scanners write them from 0 to 255. Lit colours may pass 1 a little, but are then not whole. */
static void scale_colors(mr_obj_reader *reader)
{
    float most = 0, most_alpha = 0;
    bool are_whole = true;
    mr_color *end = reader->colors + reader->color_count;
    for (const mr_color *at = reader->colors; at < end; at++) {
        most = fmaxf(fmaxf(most, at->r), fmaxf(at->g, at->b));
        most_alpha = fmaxf(most_alpha, at->a);
        are_whole &= at->r == floorf(at->r) && at->g == floorf(at->g) && at->b == floorf(at->b);
    }
    float white = most > (are_whole ? 1 : 16) ? 255 : 1, opaque = most_alpha > 1 ? white : 1;
    for (mr_color *at = reader->colors; at < end; at++)
        *at = (mr_color){MR_CLAMP(at->r / white, 0, 1), MR_CLAMP(at->g / white, 0, 1),
                         MR_CLAMP(at->b / white, 0, 1), fminf(at->a / opaque, 1)};
}

static void report_undefined(const mr_obj_reader *reader, const mr_obj_material *material)
{
    marrow_context *context = reader->import.context;
    mr_suggestion nearest = {material->name};
    bool is_flooded = mr_is_flooded(context, "unresolved-reference");
    for (int at = 0; !is_flooded && at < reader->material_count; at++)
        if (reader->materials[at].surface)
            mr_suggest(&nearest, reader->materials[at].name);
    mr_warn(context, place_of(reader, material->line), "unresolved-reference",
            "no material library defines \"%.200s\", so a plain material stands in; %s",
            material->name, mr_advise(&nearest, "name its library with mtllib").text);
}

/* Returns the model's index for each; NULL if memory is short. */
static int *add_materials(mr_obj_reader *reader)
{
    mr_import *import = &reader->import;
    int *indices = MR_NEW(import->scratch, int, reader->material_count);
    bool *is_translucent = MR_NEW(import->scratch, bool, reader->material_count),
         *is_painted = MR_NEW(import->scratch, bool, reader->material_count);
    if (!indices || !is_translucent || !is_painted)
        return NULL;
    if (reader->colors) {
        scale_colors(reader);
        settle_colors(reader, is_translucent);
    }
    for (int at = 0; at < reader->slot_count; at++) {
        reader->materials[reader->slots[at].material].is_used = true;
        is_painted[reader->slots[at].material] |=
            (reader->slots[at].traits & MR_OBJ_HAS_COLORS) != 0;
    }
    for (int at = 0; at < reader->material_count; at++) {
        const mr_obj_material *material = &reader->materials[at];
        if (!material->surface && !material->is_used)
            continue;
        if (!material->surface && at > 0 && !reader->lacks_library)
            report_undefined(reader, material);
        mr_pbr surface = material->surface ? *material->surface : mr_plain_surface();
        if (is_painted[at] && !material->has_color)
            surface.base = (mr_color){1, 1, 1, surface.base.a};
        surface.alpha_mode = is_translucent[at] ? MR_ALPHA_BLEND : surface.alpha_mode;
        indices[at] =
            mr_import_material(import, material->name, (mr_location){material->line}, &surface);
        if (indices[at] == MR_NONE)
            return NULL;
        import->model->materials[indices[at]].extras.file = material->file;
    }
    return indices;
}

static mr_layer layer_of(const mr_obj_list *list, int components, bool is_wanted)
{
    return is_wanted && list->indices
               ? (mr_layer){list->items, components, list->count, true, list->indices}
               : (mr_layer){0};
}

/* The slots with just those traits, so that no shape gets an attribute that only another has. */
static mr_split_mesh split_alike(mr_obj_reader *reader, unsigned traits, bool are_all)
{
    const mr_obj_list *lists = reader->lists;
    int *slots = are_all ? NULL : MR_NEW(reader->import.scratch, int, reader->polygon_count);
    for (uint32_t at = 0; slots && at < reader->polygon_count; at++) {
        int slot = reader->polygon_slots[at];
        slots[at] = slot != MR_NONE && reader->slots[slot].traits == traits ? slot : MR_NONE;
    }
    mr_polygons mesh = {lists->items,
                        lists->count,
                        reader->corner_count,
                        reader->polygon_count,
                        lists->indices,
                        reader->ends,
                        slots ? slots : reader->polygon_slots,
                        .groups = traits & MR_OBJ_IS_SMOOTHED ? reader->groups : NULL};
    mesh.layers[MR_UV0] = layer_of(&lists[MR_OBJ_UVS], 2, traits & MR_OBJ_HAS_UVS);
    mesh.layers[MR_NORMAL] = layer_of(&lists[MR_OBJ_NORMALS], 3, traits & MR_OBJ_HAS_NORMALS);
    if (traits & MR_OBJ_HAS_COLORS)
        mesh.layers[MR_VERTEX_COLOR] =
            (mr_layer){(const float *)reader->colors, 4, reader->color_count};
    mr_split_mesh result = mr_split_polygons(reader->import.arena, &mesh);
    mr_release(reader->import.scratch, slots);
    return result;
}

typedef struct {
    int node, order;
    mr_primitives item;
} piece;

static int compare_pieces(const void *a, const void *b)
{
    const piece *first = a, *second = b;
    return first->node != second->node             ? first->node - second->node
           : first->item.slot != second->item.slot ? first->item.slot - second->item.slot
                                                   : first->order - second->order;
}

static bool add_objects(mr_obj_reader *reader, const int *materials)
{
    mr_import *import = &reader->import;
    unsigned kinds = 0;
    for (int at = 0; at < reader->slot_count; at++)
        kinds |= 1U << reader->slots[at].traits;
    piece *pieces = NULL;
    int count = 0;
    for (unsigned traits = 0; reader->polygon_count && kinds >> traits; traits++) {
        mr_split_mesh split = kinds >> traits & 1
                                  ? split_alike(reader, traits, kinds == 1U << traits)
                                  : (mr_split_mesh){0};
        for (int at = 0; at < split.count && MR_APPEND(import->scratch, pieces, count); at++)
            pieces[count - 1] =
                (piece){reader->slots[split.items[at].slot].node, count, split.items[at]};
    }
    if (pieces)
        mr_sort(pieces, (size_t)count, sizeof *pieces, compare_pieces);
    for (int at = 0; pieces && at < count; at++) {
        const mr_obj_slot *slot = &reader->slots[pieces[at].item.slot];
        mr_object object = {reader->nodes[slot->node].bone, &materials[slot->material], 1,
                            .location = {slot->line}};
        pieces[at].item.slot = 0;
        if (!mr_import_object(import, &(mr_split_mesh){&pieces[at].item, 1}, &object))
            return false;
    }
    return true;
}

bool mr_obj_build(mr_obj_reader *reader)
{
    mr_import *import = &reader->import;
    /* One that names a library is what an empty scene is exported as. */
    if (reader->lists->count == 0 && !reader->lists->awaited && reader->libraries.count == 0)
        mr_error(import->context, place_of(reader, reader->lines.line), "missing-position",
                 "the file has no vertices; export it again, with the model selected");
    if (reader->lists->count && reader->slot_count == 0 && !reader->has_curves)
        mr_obj_add_cloud(reader);
    if (!mr_import_has_memory(import))
        return false;
    for (mr_obj_list_kind kind = 0; kind < MR_OBJ_LISTS; kind++) {
        check_items(reader, kind);
        check_indices(reader, kind);
    }
    drop_broken_polygons(reader);
    const int *materials = add_materials(reader);
    return materials && mr_import_nodes(import, "root", reader->nodes, reader->node_count) &&
           add_objects(reader, materials);
}
