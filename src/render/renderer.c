/* A picture is up to three passes: what the key light sees, what lies behind glass, and itself. */
#include "render/renderer.h"

#include "pose/file_camera.h"
#include "render/debug_view.h"
#include "render/emptiness.h"
#include "render/glass.h"
#include "render/painter.h"
#include "render/shadow.h"

struct marrow_renderer {
    mr_arena *arena;
    const marrow_model *model;
    mr_painter *painter;
    bool has_warned;

    mr_cache cache; /* has an arena of its own, which lasts for one generation of the model */
    unsigned generation;
    marrow_shading shading; /* it holds vertices that are painted for this, */
    int bone;               /* and for this */
    mr_placed_bone *placed;
    mr_draw_list list;
    mr_illumination *illumination;
    mr_shadow shadow;
    mr_backdrop backdrop;
    mr_canvas canvas, behind, depths;
    marrow_image stereo;
    marrow_camera camera;
    float focus;
};

const mr_kernels *mr_kernels_for(mr_simd level)
{
    return MR_KERNEL_FOR(mr_kernels, level);
}

marrow_status mr_renderer_new(marrow_context *context, const marrow_model *model,
                              const mr_kernels *kernels, marrow_renderer **renderer)
{
    mr_arena *arena = mr_arena_new(context->memory_limit);
    mr_painter *painter = arena ? mr_painter_new(arena, kernels, context->threads) : NULL;
    marrow_renderer *made = painter ? MR_NEW(arena, marrow_renderer, 1) : NULL;
    *renderer = made;
    if (!made) {
        marrow_status status = mr_finish(context, arena, model->path);
        mr_arena_free(arena);
        return status;
    }
    *made = (marrow_renderer){arena, model, painter, .list = {arena, &made->cache}};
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
    mr_free_draw_list(&renderer->list);
    mr_arena_free(renderer->cache.arena);
    mr_arena_free(renderer->arena);
}

mr_pool *mr_renderer_pool(const marrow_renderer *renderer)
{
    return mr_painter_pool(renderer->painter);
}

static bool list_draws(marrow_renderer *renderer, const marrow_pose *pose,
                       const mr_placed_bone *placed, const mr_eye *eye, mr_frame *frame)
{
    mr_draw_list *list = &renderer->list;
    bool listed = mr_list_draws(list, pose, placed, eye, frame->pass);
    mr_pass_on_failure(renderer->cache.arena, renderer->arena);
    frame->projection = mr_fit_projection(eye, list->nearest, list->farthest);
    return listed;
}

static bool draw_shadow_map(marrow_renderer *renderer, const marrow_pose *pose,
                            const mr_placed_bone *placed, const marrow_view *view,
                            const mr_viewer *viewer)
{
    mr_shadow *shadow = &renderer->shadow;
    mr_frame frame = {MR_SHADOW_PASS};
    memcpy(&frame.background, &(float){MR_NO_CASTER}, sizeof frame.background);
    return mr_aim_shadow(renderer->arena, pose, placed, view, viewer, shadow) &&
           list_draws(renderer, pose, placed, &shadow->eye, &frame) &&
           mr_paint(renderer->painter, &renderer->list, &shadow->eye.view, frame,
                    &renderer->depths);
}

static bool draw_pass(marrow_renderer *renderer, const marrow_pose *pose,
                      const mr_placed_bone *placed, const mr_eye *eye, mr_frame frame,
                      mr_canvas *canvas)
{
    const marrow_view *view = &eye->view;
    if (mr_shades_physically(view, pose->model)) {
        if (!MR_RESERVE(renderer->arena, renderer->illumination, 1))
            return false;
        float exposure = (float)fmin(view->exposure, 1e9) *
                         (frame.pass == MR_BEHIND_GLASS_PASS ? MR_SHARE_BEHIND : 1);
        mr_plan_illumination(pose, placed, view, &eye->view_from_world, &eye->view_from_camera,
                             exposure, view->casts_shadow ? renderer->shadow.lamp : MR_NONE,
                             renderer->illumination);
        frame.illumination = renderer->illumination;
    }
    return list_draws(renderer, pose, placed, eye, &frame) &&
           mr_paint(renderer->painter, &renderer->list, view, frame, canvas);
}

static void draw_eye(marrow_renderer *renderer, const marrow_pose *pose,
                     const mr_placed_bone *placed, mr_eye eye)
{
    mr_frame frame = {MR_PICTURE_PASS, .background = eye.view.background};
    mr_shadow_map map;
    if (eye.view.casts_shadow) {
        map = mr_shadow_for_eye(&renderer->shadow, &renderer->depths.picture, &eye);
        frame.shadow = &map;
    }
    if (mr_shows_glass(pose, &eye.view)) {
        mr_frame behind = {MR_BEHIND_GLASS_PASS,
                           .background = mr_background_behind(frame.background),
                           .shadow = frame.shadow};
        if (!draw_pass(renderer, pose, placed, &eye, behind, &renderer->behind) ||
            !mr_make_backdrop(renderer->arena, &renderer->behind.picture, &renderer->backdrop))
            return;
        frame.behind = &renderer->backdrop.sampler;
    }
    draw_pass(renderer, pose, placed, &eye, frame, &renderer->canvas);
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
    if (view->casts_shadow && !draw_shadow_map(renderer, pose, placed, view, viewer))
        return NULL;
    if (view->casts_shadow)
        mr_survey_casters(&renderer->shadow, &renderer->depths.picture);
    if (view->stereo != MARROW_SIDE_BY_SIDE && view->stereo != MARROW_ANAGLYPH) {
        int side = (view->stereo == MARROW_RIGHT_EYE) - (view->stereo == MARROW_LEFT_EYE);
        draw_eye(renderer, pose, placed, mr_eye_of(view, viewer, side));
        return &renderer->canvas.picture;
    }
    marrow_image *both = &renderer->stereo;
    for (int side = -1; side <= 1; side += 2) {
        draw_eye(renderer, pose, placed, mr_eye_of(view, viewer, side));
        both->width = renderer->canvas.picture.width * (view->stereo == MARROW_ANAGLYPH ? 1 : 2);
        both->height = renderer->canvas.picture.height;
        both->background = view->background;
        if (mr_arena_state(renderer->arena) != MR_MEMORY_FINE ||
            !MR_RESERVE(renderer->arena, both->pixels, mr_pixel_count(both)))
            return NULL;
        mr_add_eye(both, &renderer->canvas.picture, side);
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
    renderer->focus = viewer.focus;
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
    marrow_view view;
    if (pose->source != renderer->model)
        mr_fail(context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "bad-value",
                "the pose is of another model than the renderer; make a renderer for it");
    if (mr_resolve_view(context, asked, pose, &view) && model->mesh_count == 0 && !may_fill_later &&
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
        mr_warn_of_camera(context, &view, model);
        for (int at = 0; at < model->material_count; at++)
            mr_warn_of_stand_ins(context, model, &model->materials[at]);
        mr_report_unused_lights(context, model, &view);
        mr_warn_of_fog(context, model, &view, renderer->focus);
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
    return renderer->canvas.picture.pixels ? &renderer->camera : NULL;
}
