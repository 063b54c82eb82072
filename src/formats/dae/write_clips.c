/* Clips, sampled as matrices on one timeline. */
#include "anim/sampling.h"
#include "base/number.h"
#include "formats/dae/writer.h"

/* Importers blend matrices in ways of their own, so keys lie at least this close. */
enum { KEYS_A_SECOND = 24 };

static void print_animation(const mr_dae_writer *self, int bone, const float *times,
                            const mat4s *matrices, int count)
{
    fprintf(self->stream, "<animation id=\"motion%d\">\n", bone);
    mr_dae_print_source(self, mr_dae_id_of("motion", bone, "times"), times, (size_t)count, 1,
                        "TIME");
    mr_dae_print_source(self, mr_dae_id_of("motion", bone, "matrices"), (const float *)matrices,
                        (size_t)count, 16, "TRANSFORM");
    fprintf(self->stream,
            "<source id=\"motion%d-ways\"><Name_array id=\"motion%d-ways-array\" count=\"%d\">",
            bone, bone, count);
    for (int at = 0; at < count; at++)
        fputs(at ? " LINEAR" : "LINEAR", self->stream);
    fputs("</Name_array>\n", self->stream);
    mr_dae_end_source(self, mr_dae_id_of("motion", bone, "ways").text, (size_t)count, 1,
                      "INTERPOLATION", "name");
    fprintf(self->stream,
            "<sampler id=\"motion%d-sampler\"><input semantic=\"INPUT\" "
            "source=\"#motion%d-times\"/><input semantic=\"OUTPUT\" source=\"#motion%d-matrices\"/>"
            "<input semantic=\"INTERPOLATION\" source=\"#motion%d-ways\"/></sampler>\n<channel "
            "source=\"#motion%d-sampler\" target=\"bone%d/transform\"/></animation>\n",
            bone, bone, bone, bone, bone, bone);
}

/* COLLADA has one timeline, so clips follow one another on it, each from a whole second. Returns
 * the keys' count; `matrices` gets an array for each bone that moves. */
static int sample_clips(const mr_dae_writer *self, float **timeline, mat4s **matrices)
{
    mr_arena *arena = self->job->arena;
    marrow_pose *pose = self->exchange.rest;
    const mr_moments *plan =
        mr_plan_samples(self->job->context, self->model,
                        (mr_sampling){KEYS_A_SECOND, mr_samples_in_a_pose, mr_moments_of});
    if (!plan)
        return 0;
    int total = 0;
    for (int clip = 0; clip < self->model->clip_count; clip++)
        for (int at = 0; at < self->model->clips[clip].channel_count; at++)
            MR_RESERVE(arena, matrices[self->model->clips[clip].channels[at].target.item], 1);
    /* Blender leaves a joint without keys in its bind pose, and not where its node is. */
    for (int bone = 0; self->model->clip_count && bone < self->model->bone_count; bone++)
        if (self->exchange.is_joint[bone])
            MR_RESERVE(arena, matrices[bone], 1);
    float start = 0;
    for (int clip = 0; clip < self->model->clip_count; clip++) {
        const float *times = plan[clip].times;
        for (int key = 0; key < plan[clip].count && MR_APPEND(arena, *timeline, total); key++) {
            (*timeline)[total - 1] = start + times[key];
            mr_pose_at(pose, clip, times[key]);
            for (int bone = 0; bone < self->model->bone_count; bone++)
                if (matrices[bone] && MR_RESERVE(arena, matrices[bone], total))
                    matrices[bone][total - 1] = glms_mat4_transpose(
                        mr_compose(pose->locals[bone].translate, pose->locals[bone].rotation,
                                   pose->locals[bone].scale));
        }
        start += floorf(self->model->clips[clip].seconds) + 1;
    }
    return mr_export_is_sound(self->job) ? total : 0;
}

void mr_dae_print_clips(const mr_dae_writer *self)
{
    const marrow_model *model = self->model;
    float *timeline = NULL, start = 0;
    mat4s **matrices = MR_NEW(self->job->arena, mat4s *, model->bone_count);
    int count = matrices ? sample_clips(self, &timeline, matrices) : 0, moving = 0;
    for (int bone = 0; count && bone < model->bone_count; bone++) {
        if (!matrices[bone])
            continue;
        fputs(moving++ ? "" : "<library_animations>\n", self->stream);
        print_animation(self, bone, timeline, matrices[bone], count);
    }
    fputs(moving ? "</library_animations>\n<library_animation_clips>\n" : "", self->stream);
    for (int clip = 0; moving && clip < model->clip_count; clip++) {
        fprintf(self->stream, "<animation_clip id=\"clip%d\" start=\"%s\" end=\"%s\"", clip,
                mr_format_float(start).text,
                mr_format_float(start + model->clips[clip].seconds).text);
        mr_dae_print_name(self, model->clips[clip].name);
        fputs(">", self->stream);
        for (int bone = 0; bone < model->bone_count; bone++)
            if (matrices[bone])
                fprintf(self->stream, "<instance_animation url=\"#motion%d\"/>", bone);
        fputs("</animation_clip>\n", self->stream);
        start += floorf(model->clips[clip].seconds) + 1;
    }
    fputs(moving ? "</library_animation_clips>\n" : "", self->stream);
    if (model->clip_count > 1)
        mr_note(self->job->context, mr_model_place(model), "joined-clips",
                "the %d clips follow one another on COLLADA's one timeline, which many importers "
                "show as one; choose the clip to keep, and just that one is written",
                model->clip_count);
}
