/* What each row adds: a vertex, or polygons. */
#include "formats/ply/reader.h"

/* Returns false if one of them is not finite, and then gives zeros. */
static bool narrow(const double *values, size_t count, float *numbers)
{
    bool are_finite = true;
    for (size_t at = 0; at < count; at++)
        are_finite &= mr_fits_float(values[at]);
    for (size_t at = 0; at < count; at++)
        numbers[at] = are_finite ? (float)values[at] : 0;
    return are_finite;
}

static void report_infinite(mr_ply_reader *reader, const mr_ply_row *row, const char *what)
{
    mr_error(reader->import.context, mr_import_place(&reader->import, row->location), "bad-number",
             "a %s is not finite; remove it, or export the file again", what);
}

static bool add_vertex(mr_ply_reader *reader, const mr_ply_element *element, const mr_ply_row *row)
{
    mr_arena *scratch = reader->import.scratch;
    size_t at = reader->tables[MR_PLY_VERTEX].row_count;
    bool has_normal = mr_ply_has(element, MR_PLY_NORMAL), has_uv = mr_ply_has(element, MR_PLY_U);
    if (!MR_RESERVE(scratch, reader->positions, 3 * (at + 1)) ||
        (has_normal && !MR_RESERVE(scratch, reader->normals, 3 * (at + 1))) ||
        (has_uv && !MR_RESERVE(scratch, reader->uvs, 2 * (at + 1))))
        return false;
    if (!narrow(&row->values[MR_PLY_X], 3, reader->positions + 3 * at))
        report_infinite(reader, row, "position");
    if (has_uv && !narrow(&row->values[MR_PLY_U], 2, reader->uvs + 2 * at))
        report_infinite(reader, row, "UV");
    if (has_normal && !narrow(&row->values[MR_PLY_NORMAL], 3, reader->normals + 3 * at))
        mr_import_leaves_out(&reader->import, row->location, "its faces' own normal stands in",
                             "a normal that is not finite");
    return true;
}

static bool has_vertices(mr_ply_reader *reader, const mr_ply_row *row, const double *points,
                         size_t count)
{
    const mr_ply_element *vertices = reader->tables[MR_PLY_VERTEX].element;
    int64_t limit = vertices ? MR_MIN(vertices->count, UINT32_MAX) : 0;
    for (size_t at = 0; at < count; at++) {
        if (points[at] >= 0 && points[at] < (double)limit)
            continue;
        mr_error(reader->import.context, mr_import_place(&reader->import, row->location),
                 "index-range",
                 "there is no vertex %.0f, and the file has %lld in all; number them from 0",
                 points[at], (long long)limit);
        return false;
    }
    return true;
}

static bool add_polygon(mr_ply_reader *reader, mr_ply_table *table, const mr_ply_row *row,
                        const double *points, size_t count)
{
    mr_arena *scratch = reader->import.scratch;
    if (count == 0 || !has_vertices(reader, row, points, count))
        return true;
    bool is_painted = mr_ply_has(table->element, MR_PLY_RED);
    size_t end = table->corner_count + count;
    if (end > INT32_MAX)
        return mr_arena_fail(scratch, MR_MEMORY_OVER_LIMIT);
    if (!MR_RESERVE(scratch, table->points, end) ||
        !MR_RESERVE(scratch, table->ends, (size_t)table->polygon_count + 1) ||
        (is_painted && !MR_RESERVE(scratch, table->rows, end)))
        return false;
    for (size_t at = 0; at < count; at++, table->corner_count++) {
        table->points[table->corner_count] = (uint32_t)points[at];
        if (is_painted)
            table->rows[table->corner_count] = table->row_count;
    }
    table->ends[table->polygon_count++] = table->corner_count;
    return true;
}

static bool add_corner_uvs(mr_ply_reader *reader, mr_ply_table *table, const mr_ply_row *row)
{
    const struct mr_ply_list *given = &row->lists[MR_PLY_CORNER_UVS - MR_PLY_POINTS];
    size_t count = 2 * row->lists->count;
    if (!MR_RESERVE(reader->import.scratch, table->corner_uvs, 2 * (size_t)table->corner_count))
        return false;
    float *uvs = table->corner_uvs + 2 * (size_t)table->corner_count - count;
    memset(uvs, 0, count * sizeof *uvs);
    if (given->count && given->count != count)
        mr_error(
            reader->import.context, mr_import_place(&reader->import, row->location), "wrong-count",
            "the face's texcoord has %zu numbers, and its corners need %zu; export the file again",
            given->count, count);
    else if (!narrow(given->items, given->count, uvs))
        report_infinite(reader, row, "UV");
    return true;
}

/* A slot is the number of a TextureFile, and the one after the last is for faces that have none. */
static bool add_slot(mr_ply_reader *reader, mr_ply_table *table, const mr_ply_row *row)
{
    double number = row->values[MR_PLY_TEXTURE];
    if (!MR_RESERVE(reader->import.scratch, table->slots, table->polygon_count))
        return false;
    bool is_there = number >= 0 && number < reader->picture_count;
    if (!is_there && number > 0)
        mr_warn(reader->import.context, mr_import_place(&reader->import, row->location),
                "unresolved-reference",
                "there is no texture %.0f, so the face has none; name it in a TextureFile comment",
                number);
    table->slots[table->polygon_count - 1] = is_there ? (int)number : reader->picture_count;
    return true;
}

static bool add_face(mr_ply_reader *reader, mr_ply_table *table, const mr_ply_row *row)
{
    uint32_t before = table->polygon_count;
    if (!add_polygon(reader, table, row, row->lists->items, row->lists->count))
        return false;
    return table->polygon_count == before ||
           ((!mr_ply_has(table->element, MR_PLY_CORNER_UVS) ||
             add_corner_uvs(reader, table, row)) &&
            (!mr_ply_has(table->element, MR_PLY_TEXTURE) || add_slot(reader, table, row)));
}

/* An index of -1 starts another strip. */
static bool add_strips(mr_ply_reader *reader, mr_ply_table *table, const mr_ply_row *row)
{
    const double *items = row->lists->items;
    for (size_t at = 0, run = 0; at < row->lists->count; at++) {
        run = items[at] == -1 ? 0 : run + 1;
        if (run < 3)
            continue;
        const double corners[] = {items[at - 1 - run % 2], items[at - 2 + run % 2], items[at]};
        if (corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0] &&
            !add_polygon(reader, table, row, corners, 3))
            return false;
    }
    return true;
}

static bool add_edges(mr_ply_reader *reader, mr_ply_table *table, const mr_ply_row *row)
{
    if (!mr_ply_has(table->element, MR_PLY_POINTS))
        return add_polygon(reader, table, row, &row->values[MR_PLY_FROM], 2);
    for (size_t at = 1; at < row->lists->count; at++)
        if (!add_polygon(reader, table, row, &row->lists->items[at - 1], 2))
            return false;
    return true;
}

static bool add_color(mr_ply_reader *reader, mr_ply_table *table, const mr_ply_row *row)
{
    float n[4];
    if (!MR_RESERVE(reader->import.scratch, table->colors, (size_t)table->row_count + 1))
        return false;
    if (!narrow(&row->values[MR_PLY_RED], 4, n))
        report_infinite(reader, row, "colour");
    table->colors[table->row_count] = (mr_color){n[0], n[1], n[2], n[3]};
    return true;
}

bool mr_ply_add_row(mr_ply_reader *reader, const mr_ply_element *element, const mr_ply_row *row)
{
    mr_ply_table *table = &reader->tables[element->kind];
    bool is_added = (!mr_ply_has(element, MR_PLY_RED) || add_color(reader, table, row)) &&
                    (element->kind == MR_PLY_VERTEX  ? add_vertex(reader, element, row)
                     : element->kind == MR_PLY_FACE  ? add_face(reader, table, row)
                     : element->kind == MR_PLY_STRIP ? add_strips(reader, table, row)
                                                     : add_edges(reader, table, row));
    table->row_count++;
    return is_added;
}
