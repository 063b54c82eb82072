/* A frame is two parallel loops: over runs of clusters, which fill the bins, and over tiles. Work
 * is cut the same way whatever the number of threads, so the pixels never depend on it. */
#include "render/renderer.h"

#include "base/pool.h"
#include "os/process.h"
#include "render/debug_view.h"
#include "render/draws.h"
#include "render/emptiness.h"

enum { TRIANGLES_IN_A_JOB = 1024, CACHE_LINE = 64, PIXELS_IN_A_JOB_ROW = 256 };

typedef struct {
    mr_binner binner;
    bool binned; /* in this frame */
    void *scratch;
    char apart[CACHE_LINE]; /* from the next worker's counters */
} worker;

/* A run of clusters, up to the next job's first. */
typedef struct {
    int draw, cluster;
} job;

struct marrow_renderer {
    mr_arena *arena;
    const marrow_model *model;
    const mr_kernels *kernels;
    mr_pool *pool;
    worker *workers;
    bool has_warned;

    mr_cache cache; /* has an arena of its own, which lasts for one generation of the model */
    unsigned generation;
    marrow_shading shading; /* it holds vertices that are painted for this, */
    int bone;               /* and for this */
    mr_placed_bone *placed;
    mr_draw_list list;
    job *jobs;
    int job_count;
    mr_binner *binners[MARROW_MAX_THREADS];
    mr_frame frame;
    void *pixel_memory;
    marrow_image picture, stereo;
    marrow_camera camera;
};

const mr_kernels *mr_kernels_for(mr_simd level)
{
#if defined(__x86_64__)
    if (level != MR_SIMD_BASELINE)
        return level == MR_SIMD_AVX512 ? &mr_kernels_avx512 : &mr_kernels_avx2;
#endif
    (void)level;
    return &mr_kernels_baseline;
}

marrow_status mr_renderer_new(marrow_context *context, const marrow_model *model,
                              const mr_kernels *kernels, marrow_renderer **renderer)
{
    mr_arena *arena = mr_arena_new(context->memory_limit);
    mr_pool *pool = mr_pool_new(context->threads);
    worker *workers = arena && pool ? MR_NEW(arena, worker, mr_pool_size(pool)) : NULL;
    marrow_renderer *made = workers ? MR_NEW(arena, marrow_renderer, 1) : NULL;
    *renderer = made;
    if (!made) {
        marrow_status status = mr_finish(context, pool ? arena : NULL, model->path);
        mr_pool_free(pool);
        mr_arena_free(arena);
        return status;
    }
    *made = (marrow_renderer){arena, model, kernels, pool, workers, .list = {arena, &made->cache}};
    for (int at = 0; at < mr_pool_size(pool); at++)
        workers[at].binner.arena = arena;
    return MARROW_OK;
}

marrow_status marrow_renderer_new(marrow_context *context, const marrow_model *model,
                                  marrow_renderer **renderer)
{
    mr_begin(context);
    return mr_renderer_new(context, model, mr_kernels_for(mr_simd_chosen(context)), renderer);
}

void marrow_renderer_free(marrow_renderer *renderer)
{
    if (!renderer)
        return;
    mr_pool_free(renderer->pool);
    mr_free_draw_list(&renderer->list);
    mr_arena_free(renderer->cache.arena);
    mr_arena_free(renderer->arena);
}

static void *aligned(char *memory)
{
    return memory ? memory + -(uintptr_t)memory % CACHE_LINE : NULL;
}

/* NULL once any allocation has failed, so that the remaining jobs end at once. */
static worker *ready_worker(marrow_renderer *renderer, int number)
{
    worker *self = &renderer->workers[number];
    if (!self->scratch)
        self->scratch =
            aligned(mr_alloc(renderer->arena, renderer->kernels->scratch_size + CACHE_LINE, 1));
    return mr_arena_state(renderer->arena) == MR_MEMORY_FINE ? self : NULL;
}

static void bin_job(void *data, int number, int worker_number)
{
    marrow_renderer *renderer = data;
    worker *self = ready_worker(renderer, worker_number);
    if (self && !self->binned)
        self->binned = mr_reset_binner(&self->binner, &renderer->frame);
    if (!self || !self->binned)
        return;
    self->binner.job = number;
    const job end = renderer->jobs[number + 1];
    for (job at = renderer->jobs[number]; at.draw <= end.draw && at.draw < renderer->list.count;
         at = (job){at.draw + 1, 0}) {
        const mr_draw *draw = &renderer->list.draws[at.draw];
        int last = at.draw == end.draw ? end.cluster : draw->geometry->cluster_count;
        for (; at.cluster < last; at.cluster++)
            renderer->kernels->bin_cluster(self->scratch, &renderer->frame, draw,
                                           &draw->geometry->clusters[at.cluster], &self->binner);
    }
}

/* A job is a few tiles side by side, so that threads seldom write to the same page. */
static int jobs_across(const mr_frame *frame)
{
    return mr_divide_up(frame->width, PIXELS_IN_A_JOB_ROW);
}

static void tile_job(void *data, int number, int worker_number)
{
    marrow_renderer *renderer = data;
    const mr_frame *frame = &renderer->frame;
    worker *self = ready_worker(renderer, worker_number);
    int tiles = PIXELS_IN_A_JOB_ROW >> frame->tile_shift;
    int row = number / jobs_across(frame), first = number % jobs_across(frame) * tiles;
    for (int x = first; self && x < MR_MIN(first + tiles, frame->tiles_across); x++)
        renderer->kernels->draw_tile(self->scratch, frame, row * frame->tiles_across + x);
}

static bool add_job(marrow_renderer *renderer, job start)
{
    job *added = MR_APPEND(renderer->arena, renderer->jobs, renderer->job_count);
    if (added)
        *added = start;
    return added != NULL;
}

/* Ends with one more entry, which marks the end of the last job. */
static bool cut_into_jobs(marrow_renderer *renderer)
{
    int triangles = TRIANGLES_IN_A_JOB;
    renderer->job_count = 0;
    for (int draw = 0; draw < renderer->list.count; draw++) {
        const mr_geometry *geometry = renderer->list.draws[draw].geometry;
        for (int cluster = 0; cluster < geometry->cluster_count; cluster++) {
            if (triangles >= TRIANGLES_IN_A_JOB) {
                if (!add_job(renderer, (job){draw, cluster}))
                    return false;
                triangles = 0;
            }
            triangles += geometry->clusters[cluster].corner_stride;
        }
    }
    return add_job(renderer, (job){renderer->list.count, 0});
}

/* A frame like the last keeps its pixels, so that tiles which stay empty need no clearing. */
static bool ready_pixels(marrow_renderer *renderer, mr_frame *frame)
{
    const mr_frame *last = &renderer->frame;
    marrow_image *picture = &renderer->picture;
    if (!picture->pixels || frame->width != last->width || frame->height != last->height ||
        frame->samples != last->samples || frame->background != last->background) {
        *picture = (marrow_image){frame->width, frame->height, .background = frame->background};
        size_t tiles = (size_t)frame->tiles_across * (size_t)frame->tiles_down;
        picture->pixels = mr_alloc_aligned(renderer->arena, mr_pixel_count(picture) + tiles,
                                           sizeof *picture->pixels, &renderer->pixel_memory);
        if (!picture->pixels)
            return false;
        os_take_pages(picture->pixels, mr_pixel_count(picture) * sizeof *picture->pixels);
        memset(picture->pixels + mr_pixel_count(picture), false, tiles);
    }
    frame->pixels = picture->pixels;
    frame->blank_tiles = (bool *)(picture->pixels + mr_pixel_count(picture));
    return true;
}

static bool set_up_frame(marrow_renderer *renderer, const mr_eye *eye)
{
    const marrow_view *view = &eye->view;
    int shift = view->samples == 1 ? 6 : 5;
    mr_frame frame = {
        .projection = mr_fit_projection(eye, renderer->list.nearest, renderer->list.farthest),
        .width = view->width,
        .height = view->height,
        .samples = view->samples,
        .tile_shift = shift,
        .tiles_across = mr_divide_up(view->width, 1 << shift),
        .tiles_down = mr_divide_up(view->height, 1 << shift),
        .background = view->background,
        .keeps_alpha = renderer->list.keeps_alpha,
        .uses_stencil = renderer->list.uses_stencil,
        .binners = renderer->binners,
    };
    bool is_ready = ready_pixels(renderer, &frame);
    renderer->frame = frame;
    return is_ready;
}

static void draw_eye(marrow_renderer *renderer, const marrow_pose *pose,
                     const mr_placed_bone *placed, mr_eye eye)
{
    bool listed = mr_list_draws(&renderer->list, pose, placed, &eye);
    mr_pass_on_failure(renderer->cache.arena, renderer->arena);
    if (!listed || !set_up_frame(renderer, &eye) || !cut_into_jobs(renderer))
        return;

    mr_frame *frame = &renderer->frame;
    mr_pool_run(renderer->pool, renderer->job_count - 1, bin_job, renderer);
    for (worker *at = renderer->workers; at < renderer->workers + mr_pool_size(renderer->pool);
         at++) {
        if (at->binned)
            renderer->binners[frame->binner_count++] = &at->binner;
        at->binned = false;
    }
    mr_pool_run(renderer->pool, jobs_across(frame) * frame->tiles_down, tile_job, renderer);
}

static bool ready_cache(marrow_renderer *renderer, const marrow_model *model,
                        marrow_shading shading, int bone)
{
    mr_arena *arena = renderer->cache.arena;
    if (!arena || renderer->generation != model->generation || renderer->shading != shading ||
        renderer->bone != bone || mr_arena_state(arena) != MR_MEMORY_FINE) {
        mr_arena_free(arena);
        renderer->cache = (mr_cache){mr_arena_new(mr_arena_limit(renderer->arena))};
        renderer->generation = model->generation;
        renderer->shading = shading;
        renderer->bone = bone;
    }
    return renderer->cache.arena || mr_arena_fail(renderer->arena, MR_MEMORY_EXHAUSTED);
}

static const marrow_image *draw_eyes(marrow_renderer *renderer, const marrow_pose *pose,
                                     const mr_placed_bone *placed, const marrow_view *view,
                                     const mr_viewer *viewer)
{
    if (view->stereo != MARROW_SIDE_BY_SIDE && view->stereo != MARROW_ANAGLYPH) {
        int side = (view->stereo == MARROW_RIGHT_EYE) - (view->stereo == MARROW_LEFT_EYE);
        draw_eye(renderer, pose, placed, mr_eye_of(view, viewer, side));
        return &renderer->picture;
    }
    marrow_image *both = &renderer->stereo;
    for (int side = -1; side <= 1; side += 2) {
        draw_eye(renderer, pose, placed, mr_eye_of(view, viewer, side));
        both->width = renderer->picture.width * (view->stereo == MARROW_ANAGLYPH ? 1 : 2);
        both->height = renderer->picture.height;
        both->background = view->background;
        if (mr_arena_state(renderer->arena) != MR_MEMORY_FINE ||
            !MR_RESERVE(renderer->arena, both->pixels, mr_pixel_count(both)))
            return NULL;
        mr_add_eye(both, &renderer->picture, side);
    }
    return both;
}

static const marrow_image *draw_debug_view(marrow_renderer *renderer, const marrow_pose *pose,
                                           const marrow_view *view, const mr_viewer *viewer)
{
    mr_arena *arena = mr_arena_new(mr_arena_limit(renderer->arena));
    if (!arena)
        return mr_arena_fail(renderer->arena, MR_MEMORY_EXHAUSTED);
    mr_debug_view debug;
    mr_begin_debug_view(&debug, arena, &renderer->cache, pose, renderer->placed);
    if (!mr_pass_on_failure(arena, renderer->arena) && mr_is_debug_shading(view->shading))
        mr_shade_debug_view(&debug, pose, view->shading, renderer->bone);
    if (!mr_pass_on_failure(arena, renderer->arena) && mr_shows_skeleton(view, pose))
        mr_add_skeleton(&debug, view->shading == MARROW_SHADING_BONES);
    const marrow_image *picture =
        mr_pass_on_failure(arena, renderer->arena)
            ? NULL
            : draw_eyes(renderer, &debug.pose, debug.placed, view, viewer);
    mr_arena_free(arena);
    return picture;
}

static const marrow_image *draw_frame(marrow_renderer *renderer, const marrow_pose *pose,
                                      const marrow_view *view, const mr_viewer *given, int bone)
{
    mr_viewer viewer = given ? *given : (mr_viewer){0};
    if (!ready_cache(renderer, pose->model, view->shading, bone) ||
        !MR_RESERVE(renderer->arena, renderer->placed, pose->model->bone_count) ||
        (!given && !mr_find_viewer(renderer->arena, view, pose, renderer->placed, &viewer)))
        return NULL;
    renderer->camera = mr_camera_of(view, &viewer);
    mr_place_bones(pose, &viewer, renderer->placed);
    if (mr_is_debug_shading(view->shading) || mr_shows_skeleton(view, pose))
        return draw_debug_view(renderer, pose, view, &viewer);
    return draw_eyes(renderer, pose, renderer->placed, view, &viewer);
}

int mr_weighed_bone(const marrow_model *model, const marrow_view *view)
{
    for (int bone = 0; view->shading == MARROW_SHADING_WEIGHTS && bone < model->bone_count; bone++)
        if (strncmp(model->bones[bone].name, view->bone, sizeof view->bone - 1) == 0)
            return bone;
    return MR_NONE;
}

static void report_nothing_to_draw(marrow_context *context, const marrow_pose *pose)
{
    const marrow_model *model = pose->model;
    const struct {
        int count;
        const char *noun;
    } contents[] = {
        {model->bone_count, "bone"},
        {model->shape_count, "shape"},
        {model->material_count, "material"},
        {model->texture_count, "texture"},
        {model->table_set_count, "lookup table set"},
    };
    char holds[200] = "";
    for (int at = 0, length = 0; at < MR_COUNT(contents); at++)
        if (contents[at].count)
            length += snprintf(holds + length, sizeof holds - (size_t)length, "%s%d %s%s",
                               length ? ", " : "", contents[at].count, contents[at].noun,
                               mr_plural((size_t)contents[at].count));
    mr_error(
        context, mr_model_place(model), "nothing-to-draw",
        "there is nothing to draw: the file holds %s, and no meshes; %s",
        *holds ? holds : "no shapes",
        pose->player
            ? "put something in the world, as with world:add(model), or choose its time later on"
            : "render the model that uses it, or see what the model's tree lists");
}

const marrow_image *mr_render(marrow_context *context, marrow_renderer *renderer,
                              const marrow_pose *pose, const marrow_view *asked,
                              const mr_viewer *viewer, bool may_fill_later)
{
    const marrow_model *model = pose->model;
    const marrow_view view = mr_view_of(asked, model);
    if (pose->source != renderer->model)
        mr_fail(context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "bad-value",
                "the pose is of another model than the renderer; make a renderer for it");
    if (mr_check_view(context, &view) && model->mesh_count == 0 && !may_fill_later &&
        !mr_shows_skeleton(&view, pose))
        report_nothing_to_draw(context, pose);
    int bone = mr_weighed_bone(model, &view);
    if (view.shading == MARROW_SHADING_WEIGHTS && bone == MR_NONE && !may_fill_later)
        mr_find_bone(context, model, view.bone, "to show the weights of");
    if (context->status != MARROW_OK)
        return NULL;

    mr_arena_forget_failure(renderer->arena);
    const marrow_image *picture = draw_frame(renderer, pose, &view, viewer, bone);
    if (!renderer->has_warned && mr_arena_state(renderer->arena) == MR_MEMORY_FINE) {
        renderer->has_warned = true;
        for (int at = 0; at < model->material_count; at++)
            mr_warn_of_stand_ins(context, model, &model->materials[at]);
        if (picture && !may_fill_later)
            mr_warn_if_empty(context, renderer->arena, picture, pose, renderer->placed,
                             &renderer->camera);
    }
    return mr_finish(context, renderer->arena, model->path) == MARROW_OK ? picture : NULL;
}

marrow_status marrow_render(marrow_context *context, marrow_renderer *renderer,
                            const marrow_pose *pose, const marrow_view *view,
                            const marrow_image **picture)
{
    mr_begin(context);
    *picture = mr_render(context, renderer, pose, view, NULL, false);
    return context->status;
}

const marrow_camera *marrow_renderer_camera(const marrow_renderer *renderer)
{
    return renderer->picture.pixels ? &renderer->camera : NULL;
}
