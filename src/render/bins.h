/* The triangles that touch each tile. Every worker fills bins of its own, without locks, and a tile
 * merges them back into the order of drawing. */
#ifndef MR_RENDER_BINS_H
#define MR_RENDER_BINS_H

#include "render/frame.h"

/* Vertex records that were made together. */
typedef struct {
    const float *records;
    const mr_program *program;
    int job;
} mr_batch;

/* Three records of a batch, clockwise on the screen; or a run of such triangles. */
typedef struct {
    uint32_t batch;
    uint32_t corners; /* a byte each; or MR_RUN plus the run's place in `runs` */
} mr_binned;

#define MR_RUN 0x80000000U

/* A bin is a chain of blocks in `entries`. A block's first entry holds the link to the next. */
enum { MR_BIN_BLOCK = 32 };

typedef struct {
    uint32_t first, end; /* both 0 while it is empty */
} mr_bin;

struct mr_binner {
    mr_arena *arena;
    int job; /* the one in progress: jobs are numbered in the order of drawing */
    mr_bin *bins;
    mr_binned *entries;
    size_t entry_count;
    uint32_t *runs; /* each is its length, and then each triangle's corners */
    size_t run_words;
    mr_batch *batches;
    int batch_count;
    float **slabs; /* of records */
    int slab_count, slabs_in_use;
    float *next_record;
    size_t slab_room;
};

/* Empties it and keeps its memory. Like the calls below, it leaves a failure in the arena. */
bool mr_reset_binner(mr_binner *binner, const mr_frame *frame);

/* Starts the batch that the next triangles refer to. NULL if memory is short. */
float *mr_begin_batch(mr_binner *binner, const mr_program *program, int vertex_count);

bool mr_extend_bin(mr_binner *binner, mr_bin *bin);

static inline void mr_add_to_bin(mr_binner *binner, int tile, mr_binned triangle)
{
    mr_bin *bin = &binner->bins[tile];
    if (bin->end % MR_BIN_BLOCK || mr_extend_bin(binner, bin))
        binner->entries[bin->end++] = triangle;
}

/* Room for the corners of a run's triangles: `most`, and a vector more. NULL if memory is short. */
uint32_t *mr_begin_run(mr_binner *binner, int most);
/* Bins the first `count` of them, which are of the latest batch. */
void mr_end_run(mr_binner *binner, int tile, int count);

/* Twice the signed area of a triangle of records: negative if it faces the viewer. */
int64_t mr_record_area(const float *a, const float *b, const float *c);

/* Culls and bins a triangle of any size within the guard band. Its corners may wind either way. */
void mr_bin_large_triangle(mr_binner *binner, const mr_frame *frame, mr_culling culling,
                           mr_binned triangle);

typedef struct {
    const float *corners[3];
    const mr_program *program;
} mr_triangle;

typedef struct {
    const mr_frame *frame;
    int tile;
    uint32_t next[MARROW_MAX_THREADS]; /* in each binner */
    int taken;                         /* from the run within which the last read stopped */
} mr_bin_reader;

void mr_open_bins(mr_bin_reader *reader, const mr_frame *frame, int tile);
/* The tile's next triangles, in the order of drawing; fewer than `most` only at the end. A tile is
 * shaded after each read, so where one stops shows in the pixels, and must not depend on runs. */
int mr_read_bins(mr_bin_reader *reader, mr_triangle *triangles, int most);

#endif
