#include "render/bins.h"

#include <limits.h>
#include <string.h>

/* The first few slabs are small. Each of the rest fills a huge page. */
enum { SMALL_SLABS = 8, SMALL_SLAB_FLOATS = 1 << 16, LARGE_SLAB_FLOATS = 1 << 19 };

bool mr_reset_binner(mr_binner *binner, const mr_frame *frame)
{
    size_t tiles = (size_t)frame->tiles_across * (size_t)frame->tiles_down;
    if (!MR_RESERVE(binner->arena, binner->bins, tiles))
        return false;
    memset(binner->bins, 0, tiles * sizeof *binner->bins);
    binner->entry_count = binner->run_words = binner->slab_room = 0;
    binner->batch_count = binner->slabs_in_use = 0;
    return true;
}

static bool take_slab(mr_binner *binner)
{
    size_t size = binner->slabs_in_use < SMALL_SLABS ? SMALL_SLAB_FLOATS : LARGE_SLAB_FLOATS;
    if (binner->slabs_in_use == binner->slab_count) {
        float *slab = mr_alloc_aligned(binner->arena, size, sizeof *slab, &(void *){NULL});
        float **slot = slab ? MR_APPEND(binner->arena, binner->slabs, binner->slab_count) : NULL;
        if (!slot)
            return false;
        *slot = slab;
    }
    binner->next_record = binner->slabs[binner->slabs_in_use++];
    binner->slab_room =
        size - MR_MAX_FIELDS; /* a record may be read as if it were as long as any */
    return true;
}

float *mr_begin_batch(mr_binner *binner, const mr_program *program, int vertex_count)
{
    size_t size = (size_t)vertex_count * (size_t)program->stride;
    if (size > binner->slab_room && !take_slab(binner))
        return NULL;
    mr_batch *batch = MR_APPEND(binner->arena, binner->batches, binner->batch_count);
    if (!batch)
        return NULL;
    float *records = binner->next_record;
    binner->next_record += size;
    binner->slab_room -= size;
    *batch = (mr_batch){records, program, binner->job};
    return records;
}

bool mr_extend_bin(mr_binner *binner, mr_bin *bin)
{
    size_t wanted = binner->entry_count + MR_BIN_BLOCK;
    if (!MR_RESERVE(binner->arena, binner->entries, wanted < UINT32_MAX ? wanted : SIZE_MAX))
        return false;
    uint32_t start = (uint32_t)binner->entry_count + 1;
    binner->entry_count = wanted;
    if (bin->end)
        binner->entries[bin->end - MR_BIN_BLOCK].batch = start;
    else
        bin->first = start;
    bin->end = start;
    return true;
}

uint32_t *mr_begin_run(mr_binner *binner, int most)
{
    size_t wanted = binner->run_words + 1 + (size_t)most + MR_BLOCK;
    return MR_RESERVE(binner->arena, binner->runs, wanted < MR_RUN ? wanted : SIZE_MAX)
               ? binner->runs + binner->run_words + 1
               : NULL;
}

void mr_end_run(mr_binner *binner, int tile, int count)
{
    if (count == 0)
        return;
    binner->runs[binner->run_words] = (uint32_t)count;
    mr_add_to_bin(
        binner, tile,
        (mr_binned){(uint32_t)binner->batch_count - 1, MR_RUN + (uint32_t)binner->run_words});
    binner->run_words += 1 + (size_t)count;
}

typedef struct {
    int32_t x, y;
} point;

static point point_of(const float *record)
{
    point place;
    memcpy(&place, record, sizeof place);
    return place;
}

/* Positive where p lies to the right of the way from a to b, Y being down. */
static int64_t edge_function(point a, point b, point p)
{
    return (int64_t)(b.x - a.x) * (p.y - a.y) - (int64_t)(b.y - a.y) * (p.x - a.x);
}

int64_t mr_record_area(const float *a, const float *b, const float *c)
{
    return edge_function(point_of(a), point_of(b), point_of(c));
}

static bool touches_tile(const point corners[3], point origin, int side)
{
    for (int at = 0; at < 3; at++) {
        point a = corners[at], b = corners[(at + 1) % 3];
        point most_inside = {origin.x + (b.y < a.y ? side : 0), origin.y + (b.x > a.x ? side : 0)};
        if (edge_function(a, b, most_inside) < 0)
            return false;
    }
    return true;
}

static void bin_clockwise(mr_binner *binner, const mr_frame *frame, const point corners[3],
                          mr_binned triangle)
{
    int shift = frame->tile_shift + MR_SUBPIXEL_BITS;
    point low = corners[0], high = corners[0];
    for (int at = 1; at < 3; at++) {
        low = (point){MR_MIN(low.x, corners[at].x), MR_MIN(low.y, corners[at].y)};
        high = (point){MR_MAX(high.x, corners[at].x), MR_MAX(high.y, corners[at].y)};
    }
    int last_x = MR_MIN(high.x >> shift, frame->tiles_across - 1);
    int last_y = MR_MIN(high.y >> shift, frame->tiles_down - 1);
    for (int y = MR_MAX(low.y, 0) >> shift; y <= last_y; y++)
        for (int x = MR_MAX(low.x, 0) >> shift; x <= last_x; x++)
            if (touches_tile(corners, (point){x << shift, y << shift}, 1 << shift))
                mr_add_to_bin(binner, y * frame->tiles_across + x, triangle);
}

static const float *corner_record(const mr_batch *batch, uint32_t corners, int corner)
{
    return batch->records + (size_t)(corners >> 8 * corner & 255) * (size_t)batch->program->stride;
}

void mr_bin_large_triangle(mr_binner *binner, const mr_frame *frame, mr_culling culling,
                           mr_binned triangle)
{
    const mr_batch *batch = &binner->batches[triangle.batch];
    point corners[3];
    for (int at = 0; at < 3; at++)
        corners[at] = point_of(corner_record(batch, triangle.corners, at));
    int64_t area = edge_function(corners[0], corners[1], corners[2]);
    if (area == 0 || culling == (area < 0 ? MR_CULL_FRONT : MR_CULL_BACK))
        return;
    if (area < 0) {
        point second = corners[1];
        corners[1] = corners[2];
        corners[2] = second;
        uint32_t all = triangle.corners;
        triangle.corners = (all & 255) | (all >> 8 & 0xFF00) | (all << 8 & 0xFF0000);
    }
    bin_clockwise(binner, frame, corners, triangle);
}

void mr_open_bins(mr_bin_reader *reader, const mr_frame *frame, int tile)
{
    reader->frame = frame;
    reader->tile = tile;
    reader->taken = 0;
    for (int at = 0; at < frame->binner_count; at++)
        reader->next[at] = frame->binners[at]->bins[tile].first;
}

/* The binner whose next triangle comes first, and the job at which another's then does. */
static int earliest_binner(const mr_bin_reader *reader, int *until_job)
{
    int earliest = MR_NONE, earliest_job = INT_MAX;
    *until_job = INT_MAX;
    for (int at = 0; at < reader->frame->binner_count; at++) {
        const mr_binner *binner = reader->frame->binners[at];
        if (reader->next[at] == binner->bins[reader->tile].end)
            continue;
        int job = binner->batches[binner->entries[reader->next[at]].batch].job;
        *until_job = MR_MIN(*until_job, MR_MAX(job, earliest_job));
        if (job < earliest_job) {
            earliest = at;
            earliest_job = job;
        }
    }
    return earliest;
}

static inline void unpack(mr_batch batch, const uint32_t *corners, int count, mr_triangle *to)
{
    const size_t stride = (size_t)batch.program->stride;
    for (int at = 0; at < count; at++) {
        const uint32_t all = corners[at];
        const float *second = batch.records + (all >> 8 & 255) * stride;
        to[at] = (mr_triangle){
            {batch.records + (all & 255) * stride, second, batch.records + (all >> 16) * stride},
            batch.program};
        __builtin_prefetch(second);
    }
}

int mr_read_bins(mr_bin_reader *reader, mr_triangle *triangles, int most)
{
    int count = 0, until_job = 0, taken = reader->taken;
    for (int from; (from = earliest_binner(reader, &until_job)) != MR_NONE;) {
        const mr_binner *binner = reader->frame->binners[from];
        uint32_t next = reader->next[from], end = binner->bins[reader->tile].end;
        while (next != end) {
            const mr_binned *entry = &binner->entries[next];
            const mr_batch *batch = &binner->batches[entry->batch];
            if (batch->job > until_job)
                break;
            const uint32_t *run =
                entry->corners & MR_RUN ? &binner->runs[entry->corners - MR_RUN] : NULL;
            const int length = run ? (int)*run - taken : 1;
            if (length > most - count) {
                if (run)
                    unpack(*batch, run + 1 + taken, most - count, triangles + count);
                reader->taken = taken + most - count;
                reader->next[from] = next;
                return most;
            }
            if (run)
                unpack(*batch, run + 1 + taken, length, triangles + count);
            else
                unpack(*batch, &entry->corners, 1, triangles + count);
            count += length;
            taken = 0;
            if (++next % MR_BIN_BLOCK == 0 && next != end)
                next = binner->entries[next - MR_BIN_BLOCK].batch;
        }
        reader->next[from] = next;
    }
    reader->taken = 0;
    return count;
}
