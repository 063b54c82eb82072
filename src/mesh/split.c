#include "mesh/split.h"

#include <string.h>

/* Weights are heaviest first, so a vertex's are those before the first zero. */
typedef struct {
    float *entries, *weights;
    int count;
} influences;

static inline influences influences_of(const mr_part *part, uint32_t vertex)
{
    size_t room = (size_t)mr_influence_count(part);
    if (room == 0)
        return (influences){0};
    influences own = {part->numbers[MR_BONE_INDEX] + vertex * room,
                      part->numbers[MR_BONE_WEIGHT] + vertex * room};
    while ((size_t)own.count < room && own.weights[own.count] > 0)
        own.count++;
    return own;
}

/* What rounding leaves over goes to the weights that it shortened most. */
static void round_to_percent(influences own, int room)
{
    float total = 0, shares[MR_CONSOLE_WEIGHTS] = {100}, left = 100;
    int kept = MR_CLAMP(own.count, 1, MR_CONSOLE_WEIGHTS);
    for (int at = 0; at < kept; at++)
        total += own.weights[at];
    for (int at = 0; at < room; at++) {
        if (at < kept && total > 0 && isfinite(total))
            shares[at] = 100 * (own.weights[at] / total);
        own.weights[at] = at < kept ? (float)(int)shares[at] : 0;
        left -= own.weights[at];
    }
    for (int spare = (int)left; spare > 0; spare--) {
        int neediest = 0;
        for (int at = 1; at < kept; at++)
            neediest = shares[at] - own.weights[at] > shares[neediest] - own.weights[neediest]
                           ? at
                           : neediest;
        own.weights[neediest]++;
    }
    for (int at = 0; at < room; at++)
        own.weights[at] /= 100;
}

/* Unless the list has it. Returns the new count. */
static inline int add_entry(int *entries, int count, int entry)
{
    int at = 0;
    while (at < count && entries[at] != entry)
        at++;
    entries[at] = entry;
    return count + (at == count);
}

/* The distinct entries that a triangle uses. */
static int bones_of(const mr_part *part, const uint32_t *corners,
                    int entries[3 * MR_CONSOLE_WEIGHTS])
{
    int count = 0;
    for (int corner = 0; corner < 3; corner++) {
        influences own = influences_of(part, corners[corner]);
        for (int k = 0; k < MR_MIN(own.count, MR_CONSOLE_WEIGHTS); k++)
            count = add_entry(entries, count, (int)own.entries[k]);
    }
    return count;
}

/* Ends, since three vertices with a weight each have three bones at most. */
static float thin_triangle(const mr_part *part, const uint32_t *corners, int max_bones)
{
    float lost = 0;
    for (int entries[3 * MR_CONSOLE_WEIGHTS]; bones_of(part, corners, entries) > max_bones;) {
        influences lightest = {0};
        for (int corner = 0; corner < 3; corner++) {
            influences own = influences_of(part, corners[corner]);
            if (own.count > 1 && (!lightest.count || own.weights[own.count - 1] <
                                                         lightest.weights[lightest.count - 1]))
                lightest = own;
        }
        if (!lightest.count)
            break;
        lightest.count--;
        lost = MR_MAX(lost, lightest.weights[lightest.count]);
        round_to_percent(lightest, mr_influence_count(part));
    }
    return lost;
}

float mr_limit_weights(mr_part *part, int max_bones)
{
    float lost = 0;
    if (mr_influence_count(part) == 0)
        return lost;
    for (uint32_t vertex = 0; vertex < (uint32_t)part->vertices.count; vertex++) {
        influences own = influences_of(part, vertex);
        lost = MR_MAX(lost, own.count > MR_CONSOLE_WEIGHTS ? own.weights[MR_CONSOLE_WEIGHTS] : 0);
        round_to_percent(own, mr_influence_count(part));
    }
    for (int at = 0; at < part->index_count && max_bones < 3 * MR_CONSOLE_WEIGHTS; at += 3) {
        float thinned = thin_triangle(part, part->indices + at, max_bones);
        lost = MR_MAX(lost, thinned);
    }
    mr_tidy_skin(part);
    return lost;
}

/* The piece being filled. A mark equal to `number` means "in it". */
typedef struct {
    int number, bone_count, vertex_count, max_bones;
    int *bone_marks, *vertex_marks;
} piece;

/* The bones of a vertex that is in the piece are in it too. */
static bool admit(piece *next, const mr_part *part, const uint32_t *corners)
{
    int entries[3 * MR_CONSOLE_WEIGHTS], more_bones = 0, more_vertices = 0;
    /* An empty piece takes any triangle, so that splitting always ends. */
    const bool is_empty = next->vertex_count == 0;
    for (int corner = 0; corner < 3; corner++) {
        if (next->vertex_marks[corners[corner]] == next->number)
            continue;
        if (next->vertex_count + ++more_vertices > MR_MOST_VERTICES)
            return false;
        influences own = influences_of(part, corners[corner]);
        for (int k = 0; k < MR_MIN(own.count, MR_CONSOLE_WEIGHTS); k++)
            if (next->bone_marks[(int)own.entries[k]] != next->number)
                more_bones = add_entry(entries, more_bones, (int)own.entries[k]);
        if (!is_empty && next->bone_count + more_bones > next->max_bones)
            return false;
    }
    if (!is_empty && next->bone_count > next->max_bones)
        return false;
    for (int at = 0; at < more_bones; at++)
        next->bone_marks[entries[at]] = next->number;
    for (int corner = 0; corner < 3; corner++)
        next->vertex_marks[corners[corner]] = next->number;
    next->bone_count += more_bones;
    next->vertex_count += more_vertices;
    return true;
}

void mr_split_part(const mr_part *part, int max_bones, bool keeps_order, mr_part **pieces,
                   int *count)
{
    /* Looking further for triangles that fit makes fuller pieces, but would make the time
     * quadratic. So the whole split may pass over only so many, and each piece after that only a
     * few. */
    enum { FEW = 3 * 64, MANY = 3 * 100000 };
    size_t may_pass = 10 * (size_t)MANY + 16 * (size_t)part->index_count;
    mr_arena *arena = part->arena;
    uint32_t *waiting = mr_copy(arena, part->indices, (size_t)part->index_count, sizeof *waiting);
    uint32_t *taken = mr_resize(arena, NULL, (size_t)part->index_count, sizeof *taken);
    piece next = {0,
                  0,
                  0,
                  max_bones,
                  MR_NEW(arena, int, part->bone_count),
                  MR_NEW(arena, int, part->vertices.count)};
    for (int first = 0;
         waiting && taken && next.bone_marks && next.vertex_marks && first < part->index_count;) {
        next = (piece){next.number + 1, 0, 0, max_bones, next.bone_marks, next.vertex_marks};
        int size = 0, passed = 0, at = first;
        int most_passed = keeps_order ? 3 : (int)MR_CLAMP(may_pass, FEW, MANY);
        for (; at < part->index_count && passed < most_passed; at += 3) {
            bool fits = admit(&next, part, waiting + at);
            memmove(fits ? taken + size : waiting + first + passed, waiting + at,
                    sizeof(uint32_t[3]));
            *(fits ? &size : &passed) += 3;
        }
        memmove(waiting + at - passed, waiting + first, (size_t)passed * sizeof *waiting);
        first = at - passed;
        may_pass -= MR_MIN(may_pass, (size_t)passed);
        if (!MR_APPEND(arena, *pieces, *count))
            break;
        (*pieces)[*count - 1] = mr_piece_of(part, taken, size);
    }
    mr_release(arena, waiting);
    mr_release(arena, taken);
    mr_release(arena, next.bone_marks);
    mr_release(arena, next.vertex_marks);
}
