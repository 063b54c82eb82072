/* Clips, sampled as matrices. Each is an <animation> of its own from time 0, and an
 * <animation_clip> that plays just that. */
#include "anim/sampling.h"
#include "base/number.h"
#include "formats/dae/writer.h"

/* Importers blend matrices in ways of their own, so keys lie at least this close. */
enum { KEYS_A_SECOND = 24 };

/* The bones that get keys, which are the same in every clip. */
typedef struct {
    int *bones;
    int count;
} movers;

static movers find_movers(const mr_dae_writer *self)
{
    const marrow_model *model = self->model;
    movers found = {MR_NEW(self->job->arena, int, model->bone_count)};
    for (int clip = 0; found.bones && clip < model->clip_count; clip++)
        for (int at = 0; at < model->clips[clip].channel_count; at++)
            found.bones[model->clips[clip].channels[at].target.item] = true;
    /* Blender leaves a joint without keys in its bind pose, and not where its node is. */
    for (int bone = 0; found.bones && model->clip_count && bone < model->bone_count; bone++)
        if (found.bones[bone] || self->exchange.is_joint[bone])
            found.bones[found.count++] = bone;
    return found;
}

static mr_dae_id id_of(int clip, int bone, const char *part)
{
    mr_dae_id id;
    snprintf(id.text, sizeof id.text, "motion%d-bone%d-%s", clip, bone, part);
    return id;
}

static void print_timing(const mr_dae_writer *self, int clip, const mr_moments *moments)
{
    mr_dae_id ways = mr_dae_id_of("motion", clip, "ways");
    mr_dae_print_source(self, mr_dae_id_of("motion", clip, "times"), moments->times,
                        (size_t)moments->count, 1, "TIME");
    fprintf(self->stream, "<source id=\"%s\"><Name_array id=\"%s-array\" count=\"%d\">", ways.text,
            ways.text, moments->count);
    for (int at = 0; at < moments->count; at++)
        fputs(at ? " LINEAR" : "LINEAR", self->stream);
    fputs("</Name_array>\n", self->stream);
    mr_dae_end_source(self, ways.text, (size_t)moments->count, 1, "INTERPOLATION", "name");
}

static void print_matrices(const mr_dae_writer *self, int clip, const mr_moments *moments,
                           const movers *moving)
{
    marrow_pose *pose = self->exchange.rest;
    size_t count = (size_t)moments->count;
    mat4s *matrices = mr_alloc(self->job->arena, count, (size_t)moving->count * sizeof *matrices);
    for (size_t key = 0; matrices && key < count; key++) {
        mr_pose_at(pose, clip, moments->times[key]);
        for (int at = 0; at < moving->count; at++) {
            const mr_local *local = &pose->locals[moving->bones[at]];
            matrices[(size_t)at * count + key] =
                glms_mat4_transpose(mr_compose(local->translate, local->rotation, local->scale));
        }
    }
    for (int at = 0; matrices && at < moving->count; at++)
        mr_dae_print_source(self, id_of(clip, moving->bones[at], "matrices"),
                            (const float *)(matrices + (size_t)at * count), count, 16, "TRANSFORM");
    mr_release(self->job->arena, matrices);
}

static void print_animation(const mr_dae_writer *self, int clip, const mr_moments *moments,
                            const movers *moving)
{
    fprintf(self->stream, "<animation id=\"motion%d\"", clip);
    mr_dae_print_name(self, self->model->clips[clip].name);
    fputs(">\n", self->stream);
    print_timing(self, clip, moments);
    print_matrices(self, clip, moments, moving);
    for (int at = 0; at < moving->count; at++)
        fprintf(self->stream,
                "<sampler id=\"%s\"><input semantic=\"INPUT\" source=\"#motion%d-times\"/>"
                "<input semantic=\"OUTPUT\" source=\"#%s\"/>"
                "<input semantic=\"INTERPOLATION\" source=\"#motion%d-ways\"/></sampler>\n",
                id_of(clip, moving->bones[at], "sampler").text, clip,
                id_of(clip, moving->bones[at], "matrices").text, clip);
    for (int at = 0; at < moving->count; at++)
        fprintf(self->stream, "<channel source=\"#%s\" target=\"bone%d/transform\"/>\n",
                id_of(clip, moving->bones[at], "sampler").text, moving->bones[at]);
    fputs("</animation>\n", self->stream);
}

void mr_dae_print_clips(const mr_dae_writer *self)
{
    const marrow_model *model = self->model;
    const mr_moments *plan =
        mr_plan_samples(self->job->context, model,
                        (mr_sampling){KEYS_A_SECOND, mr_samples_in_a_pose, mr_moments_of});
    movers moving = find_movers(self);
    if (!plan || moving.count == 0)
        return;
    fputs("<library_animations>\n", self->stream);
    for (int clip = 0; clip < model->clip_count && mr_export_is_sound(self->job); clip++)
        print_animation(self, clip, &plan[clip], &moving);
    fputs("</library_animations>\n<library_animation_clips>\n", self->stream);
    for (int clip = 0; clip < model->clip_count; clip++) {
        fprintf(self->stream, "<animation_clip id=\"clip%d\" start=\"0\" end=\"%s\"", clip,
                mr_format_float(model->clips[clip].seconds).text);
        mr_dae_print_name(self, model->clips[clip].name);
        fprintf(self->stream, "><instance_animation url=\"#motion%d\"/>", clip);
        mr_dae_print_original(self, model->clips[clip].name);
        fputs("</animation_clip>\n", self->stream);
    }
    fputs("</library_animation_clips>\n", self->stream);
    if (model->clip_count > 1)
        mr_note(
            self->job->context, mr_model_place(model), "joined-clips",
            "the %d clips are kept apart, but an importer that ignores <animation_clip>, such as "
            "Blender's, plays only one; choose the clip to keep, and just that one is written",
            model->clip_count);
}
