/* Blender 3.4's glTF exporter gives each vertex of an object the colour of the corner with its
 * number, unless the colours are stored by vertex. That cannot be undone, but it can be told: it
 * puts the model's own colours in the wrong places, where painting brings new ones. */
#include "graft/graft.h"

/* A brush of one of the model's colours must not pass for a shuffle. */
enum { LEAST_STRAY_COLORS = 3 };

typedef struct {
    int place; /* MR_NONE for anywhere */
    uint32_t color;
} spot;

typedef struct {
    uint32_t colors[LEAST_STRAY_COLORS];
    int count;
} few_colors;

typedef struct {
    bool has_old_material, has_new_color;
    int strays;       /* vertices in an old place that had other colours */
    int known_strays; /* those of them with a colour of the model's */
    few_colors stray_colors, kept_colors;
} object;

static spot spot_of(const mr_graft_piece *piece, int vertex)
{
    const vec4s color = mr_corner_value((mr_corner){piece, (uint32_t)vertex}, MR_VERTEX_COLOR);
    return (spot){piece->places[vertex], mr_pack_color((mr_color){color.x, color.y, color.z, 1})};
}

static bool has_spot(const mr_map *spots, spot wanted)
{
    return mr_map_get(spots, &wanted, sizeof wanted) != MR_NONE;
}

static void add_spot(mr_arena *arena, mr_map *spots, spot found)
{
    const spot *key = has_spot(spots, found) ? NULL : mr_copy(arena, &found, 1, sizeof found);
    if (key)
        mr_map_put(arena, spots, key, sizeof *key, 0);
}

static mr_map list_spots(const mr_graft *graft)
{
    mr_map spots = {0};
    /* Blender fills in white where a part has no colours. */
    add_spot(graft->scratch, &spots, (spot){MR_NONE, mr_pack_color((mr_color){1, 1, 1, 1})});
    for (const mr_graft_piece *piece = graft->old.pieces;
         piece < graft->old.pieces + graft->old.count; piece++) {
        for (int at = 0; piece->part.numbers[MR_VERTEX_COLOR] && at < piece->part.vertices.count;
             at++) {
            const spot own = spot_of(piece, at);
            add_spot(graft->scratch, &spots, own);
            add_spot(graft->scratch, &spots, (spot){MR_NONE, own.color});
        }
    }
    return spots;
}

static void note_color(few_colors *seen, uint32_t color)
{
    for (int at = 0; at < seen->count; at++)
        if (seen->colors[at] == color)
            return;
    if (seen->count < LEAST_STRAY_COLORS)
        seen->colors[seen->count++] = color;
}

static void survey_piece(const mr_map *spots, const mr_graft_piece *piece, object *found)
{
    for (int at = 0; piece->part.numbers[MR_VERTEX_COLOR] && at < piece->part.vertices.count;
         at++) {
        const spot own = spot_of(piece, at);
        const bool is_known = has_spot(spots, (spot){MR_NONE, own.color});
        found->has_new_color |= !is_known;
        if (own.place == MR_NONE)
            continue;
        const bool is_stray = !has_spot(spots, own);
        found->strays += is_stray;
        found->known_strays += is_stray && is_known;
        if (is_known)
            note_color(is_stray ? &found->stray_colors : &found->kept_colors, own.color);
    }
}

/* Cutting faces mixes new colours, which are shuffled in with the others. */
static bool is_shuffled(const object *found)
{
    if (!found->has_old_material || (found->strays == 0 && found->kept_colors.count > 1))
        return false;
    return !found->has_new_color || (found->stray_colors.count == LEAST_STRAY_COLORS &&
                                     found->known_strays >= found->strays / 4);
}

void mr_find_shuffles(mr_graft *graft)
{
    if (!graft->donor->origin.is_blender_3_4_gltf)
        return;
    mr_map spots = list_spots(graft);
    /* Each object is a mesh node, and the first here stands for none. */
    object *objects = MR_NEW(graft->scratch, object, graft->donor->mesh_node_count + 1);
    mr_graft_piece *pieces = graft->given.pieces, *end = pieces + graft->given.count;
    for (const mr_graft_piece *piece = pieces; objects && piece < end; piece++) {
        object *own = &objects[piece->mesh->node + 1];
        own->has_old_material |= piece->material < graft->original->material_count;
        survey_piece(&spots, piece, own);
    }
    for (mr_graft_piece *piece = pieces; objects && piece < end; piece++)
        piece->is_shuffled = is_shuffled(&objects[piece->mesh->node + 1]);
    mr_map_release(graft->scratch, &spots);
}
