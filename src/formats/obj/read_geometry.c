/* An OBJ's vertices, and the faces, lines and points that number them. */
#include "formats/obj/reader.h"

static void paint(mr_obj_reader *reader, uint32_t point, mr_color color)
{
    if (!MR_RESERVE(reader->import.scratch, reader->colors, (size_t)point + 1))
        return;
    while (reader->color_count <= point)
        reader->colors[reader->color_count++] = (mr_color){1, 1, 1, -1};
    reader->colors[point] = color;
}

static void doubt_item(mr_obj_reader *reader, mr_obj_list *list)
{
    mr_arena *scratch = reader->import.scratch;
    mr_word word = mr_take_word(&reader->lines);
    const char *kept = mr_copy_text(scratch, word.text, MR_MIN(word.length, 100));
    if (kept && MR_APPEND(scratch, list->broken, list->broken_count))
        list->broken[list->broken_count - 1] =
            (mr_obj_doubt){list->count, reader->lines.line, kept};
}

void mr_obj_read_item(mr_obj_reader *reader, mr_obj_list_kind kind)
{
    static const struct {
        const char *what;
        int least, kept, most;
    } forms[] = {{"a vertex", 3, 3, 7}, {"a UV", 1, 2, 3}, {"a normal", 3, 3, 3}};
    mr_lines *lines = &reader->lines;
    mr_obj_list *list = &reader->lists[kind];
    float n[7] = {[6] = 1};
    size_t kept = (size_t)forms[kind].kept;
    int count = mr_take_floats(lines, n, forms[kind].most);
    if (count == forms[kind].most) {
        mr_report_excess(lines, forms[kind].what);
    } else if (mr_has_word(lines)) {
        doubt_item(reader, list);
        n[0] = n[1] = n[2] = 0;
    } else if (count < forms[kind].least || count == 5) {
        mr_report_number(lines, forms[kind].what);
    }
    /* A fourth number alone is a weight, which only curves use. */
    if (count >= 6)
        paint(reader, list->count, (mr_color){n[3], n[4], n[5], MR_MAX(n[6], 0)});
    if (!MR_RESERVE(reader->import.scratch, list->items, kept * (list->count + 1)))
        return;
    float *item = list->items + kept * list->count++;
    for (size_t at = 0; at < kept; at++)
        item[at] = n[at];
}

/* ZBrush's colours are comments, with eight digits a vertex: a mask, red, green and blue. */
void mr_obj_read_polypaint(mr_obj_reader *reader)
{
    mr_lines *lines = &reader->lines;
    lines->at += strlen("#MRGB ");
    mr_has_word(lines);
    for (char digits[9] = ""; reader->polypaint_count < reader->lists->count; lines->at += 8) {
        memcpy(digits, lines->at, MR_MIN((size_t)(lines->end - lines->at) + 1, 8));
        if (strspn(digits, "0123456789abcdefABCDEF") < 8)
            break;
        unsigned long bits = strtoul(digits, NULL, 16);
        paint(reader, reader->polypaint_count++,
              (mr_color){(float)(bits >> 16 & 255) / 255, (float)(bits >> 8 & 255) / 255,
                         (float)(bits & 255) / 255, 1});
    }
    mr_report_excess(lines, "the vertices' colours");
}

/* Faces may come before their vertices, so any other index is judged at the end of the file. */
static uint32_t resolve(mr_obj_reader *reader, mr_obj_list *list, int64_t written)
{
    int64_t index = written < 0 ? list->count + written : written - 1;
    if (index >= 0 && index < list->count)
        return (uint32_t)index;
    mr_obj_doubt *last = list->awaited_count ? &list->awaited[list->awaited_count - 1] : NULL;
    if (!last || last->line != reader->lines.line)
        last = MR_APPEND(reader->import.scratch, list->awaited, list->awaited_count);
    if (last && (!last->line || (last->index > 0 && (written <= 0 || written > last->index))))
        *last = (mr_obj_doubt){written, reader->lines.line};
    return index >= 0 && index < MR_NO_ITEM ? (uint32_t)index : MR_NO_ITEM;
}

/* Reads v, v/vt, v//vn or v/vt/vn. Returns a bit for each that it has, or 0 if it is none of them.
 */
static unsigned read_corner(mr_obj_reader *reader, uint32_t corner[MR_OBJ_LISTS])
{
    const char *at = reader->lines.at;
    unsigned form = 0;
    corner[MR_OBJ_UVS] = corner[MR_OBJ_NORMALS] = MR_NO_ITEM;
    for (mr_obj_list_kind kind = 0; kind < MR_OBJ_LISTS; kind++, at++) {
        int64_t written = 0;
        const char *end = mr_parse_integer(at, &written);
        if (end && (written || kind == MR_OBJ_POSITIONS)) { /* some write 0 for "none" */
            corner[kind] = resolve(reader, &reader->lists[kind], written);
            form |= 1U << kind;
        }
        at = end ? end : at;
        if (*at != '/' || kind == MR_OBJ_NORMALS)
            break;
    }
    if (!(form & 1) || !(mr_is_blank(*at) || mr_ends_statement(&reader->lines, at)))
        return 0;
    reader->lines.at = at;
    return form;
}

/* Appends to an array that stays NULL for as long as all its values would be `usual`. */
static bool append_lazily(mr_arena *arena, uint32_t **array, uint32_t count, uint32_t value,
                          uint32_t usual)
{
    bool is_new = !*array;
    if (is_new && value == usual)
        return true;
    /* Room is made for many at once, since this is the reader's busiest path. */
    enum { STEP = 256 };
    if ((is_new || count % STEP == 0) && !MR_RESERVE(arena, *array, (size_t)count + STEP))
        return false;
    for (uint32_t at = 0; is_new && at < count; at++)
        (*array)[at] = usual;
    (*array)[count] = value;
    return true;
}

static void add_corner(mr_obj_reader *reader, const uint32_t corner[MR_OBJ_LISTS])
{
    bool has_room = true;
    for (mr_obj_list_kind kind = 0; kind < MR_OBJ_LISTS; kind++)
        has_room &= append_lazily(reader->import.scratch, &reader->lists[kind].indices,
                                  reader->corner_count, corner[kind], MR_NO_ITEM);
    reader->corner_count += has_room;
}

static void end_polygon(mr_obj_reader *reader, uint32_t smoothing)
{
    mr_arena *scratch = reader->import.scratch;
    uint32_t count = reader->polygon_count;
    if (reader->corner_count == 0 ||
        !append_lazily(scratch, &reader->ends, count, reader->corner_count, 0) ||
        !append_lazily(scratch, &reader->groups, count, smoothing, 0) ||
        !MR_RESERVE(scratch, reader->polygon_slots, (size_t)count + 1))
        return;
    reader->polygon_slots[reader->polygon_count++] = reader->slot;
}

void mr_obj_read_element(mr_obj_reader *reader, int corners)
{
    static const char *const names[] = {NULL, "a point", "a line", "a face"};
    mr_lines *lines = &reader->lines;
    mr_obj_slot *slot = mr_obj_present_slot(reader);
    uint32_t corner[MR_OBJ_LISTS] = {0}, count = 0;
    unsigned form = 1, forms = 0;
    for (; slot && mr_has_word(lines); count++) {
        if (corners == 2 && count >= 2)
            add_corner(reader, corner);
        form = read_corner(reader, corner);
        if (!form)
            break;
        forms |= form;
        add_corner(reader, corner);
        if (corners == 1 || (corners == 2 && count >= 1))
            end_polygon(reader, 0);
    }
    if (!slot)
        return;
    /* Older programs write an edge as a face of two corners, so only a cut makes that a fault. */
    if (!form || count == 0 || (lines->is_unended && (count < (uint32_t)corners || form != forms)))
        mr_report_number(lines, names[corners]);
    uint32_t smoothing = corners == 3 && count >= 3 ? reader->smoothing : 0;
    if (reader->corner_count >
        (reader->polygon_count ? reader->ends[reader->polygon_count - 1] : 0))
        end_polygon(reader, smoothing);
    slot->traits |= forms >> 1 | (smoothing ? MR_OBJ_IS_SMOOTHED : 0);
}

void mr_obj_add_cloud(mr_obj_reader *reader)
{
    uint32_t count = reader->lists[MR_OBJ_POSITIONS].count;
    bool has_normals = reader->lists[MR_OBJ_NORMALS].count == count;
    mr_obj_slot *slot = mr_obj_present_slot(reader);
    for (uint32_t at = 0; slot && at < count && mr_import_has_memory(&reader->import); at++) {
        add_corner(reader, (const uint32_t[]){at, MR_NO_ITEM, has_normals ? at : MR_NO_ITEM});
        end_polygon(reader, 0);
        slot->traits |= has_normals ? MR_OBJ_HAS_NORMALS : 0;
    }
}
