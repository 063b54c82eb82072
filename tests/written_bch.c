#include "written_bch.h"

#include "formats/bch/bch.h"

int bch_version(int index)
{
    static const int versions[BCH_VERSION_COUNT] = {5, 6, 7, 8, 0x20, 0x21, 0x22, 0x23};
    return versions[index];
}

const char *real_bch(int index)
{
    static const char *const names[REAL_BCH_COUNT] = {
        "craftus-v05",      "bootntr-fonzd-v06", "bootntr-v07", "sliderpong-v08",
        "cesiumman-v20",    "fbi-v21",           "fox-v21",     "universal-updater-v22",
        "fox-features-v23", "blocks-v21"};
    return shared_path(text_of("bch/%s.bch", names[index]));
}

/* The model is made to seem the rest of a BCH, of which only the version is left. */
const char *write_bch(marrow_model *model, int version, const char *path)
{
    const mr_origin origin = model->origin;
    const uint8_t head[] = {'B', 'C', 'H', 0, (uint8_t)version};
    model->origin = (mr_origin){&mr_bch_codec, {head, sizeof head}, .is_outgrown = true};
    marrow_status status = marrow_convert(context, pose_of(model), NULL, path);
    ck_assert_msg(status == MARROW_OK, "%.2000s", all_messages());
    model->origin = origin;
    return path;
}

static void free_renderer(void *renderer)
{
    marrow_renderer_free(renderer);
}

static marrow_renderer *renderer_of(const marrow_model *model)
{
    marrow_renderer *renderer = NULL;
    ck_assert_int_eq(marrow_renderer_new(context, model, &renderer), MARROW_OK);
    return free_later(renderer, free_renderer);
}

void assert_same_pictures(const marrow_model *first, const marrow_model *second, int slack)
{
    enum { SIDE = 48 };
    const marrow_model *models[] = {first, second};
    marrow_renderer *renderers[] = {renderer_of(first), renderer_of(second)};
    marrow_view *view = new_view();
    marrow_view_set_size(view, SIDE, SIDE);
    ck_assert_int_eq(first->clip_count, second->clip_count);
    for (int clip = MR_NONE; clip < first->clip_count; clip++) {
        const marrow_image *pictures[2] = {0};
        for (int at = 0; at < 2; at++) {
            const marrow_pose *pose = clip == MR_NONE
                                          ? pose_of(models[at])
                                          : playing(models[at], first->clips[clip].name,
                                                    floorf(first->clips[clip].seconds * 27) / 60);
            ck_assert_int_eq(marrow_render(context, renderers[at], pose, view, &pictures[at]),
                             MARROW_OK);
        }
        int worst = 0;
        for (int at = 0; at < SIDE * SIDE; at++)
            worst = MR_MAX(worst, largest_difference(pixel_at(pictures[0], at % SIDE, at / SIDE),
                                                     pixel_at(pictures[1], at % SIDE, at / SIDE)));
        ck_assert_msg(worst <= slack, "%s differs by %d",
                      clip == MR_NONE ? "the rest pose" : first->clips[clip].name, worst);
    }
}
