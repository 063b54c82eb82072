/* Nodes and frames. */
#include "base/digits.h"
#include "formats/smd/writer.h"

/* SMD has no way to escape a quote or a line end. */
static const char *quotable_name(mr_export *job, const char *name)
{
    size_t room = 4 * strlen(name) + sizeof "...";
    char *safe = mr_alloc(job->arena, room + 1, 1);
    if (!safe)
        return "";
    for (char *quote = mr_printable(safe, room, name); (quote = strchr(quote, '"'));)
        *quote = '\'';
    if (!mr_same(safe, name))
        mr_warn(job->context, mr_model_place(job->model), "changed-name",
                "bone \"%.200s\" becomes \"%.200s\", since an SMD cannot hold all its characters; "
                "rename it in the source",
                name, safe);
    return safe;
}

/* Valve's compiler needs each parent before its children. */
bool mr_smd_number_bones(mr_smd_writer *writer)
{
    mr_export *job = writer->job;
    const marrow_model *model = job->model;
    int count = model->bone_count, *order = MR_NEW(job->arena, int, count);
    writer->order = order;
    writer->numbers = MR_NEW(job->arena, int, count);
    writer->names = MR_NEW(job->arena, const char *, count);
    writer->stretches = MR_NEW(job->arena, mat4s, count);
    writer->rest_stretches = MR_NEW(job->arena, mat4s, count);
    writer->angles = MR_NEW(job->arena, vec3s, count);
    if (!mr_export_is_sound(job))
        return false;
    bool is_in_order = true;
    for (int bone = 0; bone < count; bone++)
        is_in_order &= model->bones[bone].parent < bone;
    mr_namer taken = {job->arena};
    for (int at = 0; at < count; at++) {
        int bone = order[at] = is_in_order ? at : model->bone_order[at];
        writer->numbers[bone] = at;
        writer->names[bone] = quotable_name(job, model->bones[bone].name);
        mr_rename_repeat(job->context, model, &taken, &writer->names[bone]);
    }
    return mr_export_is_sound(job);
}

static float nearest_turn(float angle, float before)
{
    return angle + 2 * GLM_PIf * roundf((before - angle) / (2 * GLM_PIf));
}

/* Some programs blend the angles and not the rotations, so they must not jump between frames. */
static vec3s nearest_angles(mat3s rotation, vec3s before)
{
    vec3s first = mr_euler_from_rotation(rotation),
          second = mr_vec3(first.x + GLM_PIf, GLM_PIf - first.y, first.z + GLM_PIf);
    for (int axis = 0; axis < 3; axis++) {
        first.raw[axis] = nearest_turn(first.raw[axis], before.raw[axis]);
        second.raw[axis] = nearest_turn(second.raw[axis], before.raw[axis]);
    }
    return glms_vec3_distance2(second, before) < glms_vec3_distance2(first, before) ? second
                                                                                    : first;
}

static bool stretch_alike(const mat4s *a, const mat4s *b, float tolerance)
{
    bool are_alike = true;
    for (int column = 0; column < 3; column++)
        are_alike &= glms_vec3_distance(mr_column(a, column), mr_column(b, column)) <=
                     tolerance * glms_vec3_norm(mr_column(b, column));
    return are_alike;
}

/* Sets the bone's stretch, and gives what a node can hold. */
static void place_node(mr_smd_writer *writer, int bone, vec3s *translation, mat3s *rotation)
{
    const mat4s none = glms_mat4_identity();
    const mr_local *local = &writer->job->exchange->rest->locals[bone];
    int parent = writer->job->model->bones[bone].parent;
    const mat4s *above = parent == MR_NONE ? &none : &writer->stretches[parent];
    *translation = local->translate;
    *rotation = local->rotation;
    writer->stretches[bone] = none;
    if (stretch_alike(above, &none, 0) && glms_vec3_eq(local->scale, 1))
        return;
    vec3s scale;
    mat4s whole =
        glms_mat4_mul(*above, mr_compose(local->translate, local->rotation, local->scale));
    mr_decompose(&whole, translation, rotation, &scale);
    writer->stretches[bone] = mr_compose(
        glms_vec3_zero(), glms_mat3_mul(glms_mat3_transpose(*rotation), glms_mat4_pick3(whole)),
        glms_vec3_one());
}

/* Returns a bone that is scaled otherwise than at rest, or MR_NONE. */
static int print_frame(mr_smd_writer *writer, FILE *stream, int frame)
{
    mr_export *job = writer->job;
    int scaled = MR_NONE;
    fprintf(stream, "time %d\n", frame);
    for (int number = 0; number < job->model->bone_count; number++) {
        int bone = writer->order[number];
        vec3s translation;
        mat3s rotation;
        place_node(writer, bone, &translation, &rotation);
        writer->angles[bone] = frame ? nearest_angles(rotation, writer->angles[bone])
                                     : mr_euler_from_rotation(rotation);
        if (!mr_is_finite(translation) || !mr_is_finite(writer->angles[bone]))
            mr_refuse_overflow(job->context, job->model);
        if (scaled == MR_NONE &&
            !stretch_alike(&writer->stretches[bone], &writer->rest_stretches[bone], 1e-3F))
            scaled = bone;
        char line[7 * MR_NUMBER_ROOM], *end = mr_put_integer(line, number);
        end = mr_put_floats(mr_put_floats(end, translation.raw, 3), writer->angles[bone].raw, 3);
        *end++ = '\n';
        fwrite(line, 1, (size_t)(end - line), stream);
    }
    return scaled;
}

double mr_smd_count_frames(const mr_clip *clip)
{
    return ceil((double)clip->seconds * MR_FRAMES_A_SECOND - 0.01) + 1;
}

void mr_smd_print_skeleton(mr_smd_writer *writer, FILE *stream, int clip)
{
    mr_export *job = writer->job;
    const marrow_model *model = job->model;
    marrow_pose *pose = job->exchange->rest;
    mr_pose_at(pose, MR_NONE, 0);
    fputs("nodes\n", stream);
    for (int number = 0; number < model->bone_count; number++) {
        int bone = writer->order[number], parent = model->bones[bone].parent;
        fprintf(stream, "%d \"%s\" %d\n", number, writer->names[bone],
                parent == MR_NONE ? MR_NONE : writer->numbers[parent]);
        place_node(writer, bone, &(vec3s){0}, &(mat3s){0});
        writer->rest_stretches[bone] = writer->stretches[bone];
    }
    fputs("end\nskeleton\n", stream);
    int scaled = MR_NONE,
        frames = clip == MR_NONE ? 1 : (int)mr_smd_count_frames(&model->clips[clip]);
    for (int frame = 0; frame < frames && mr_export_is_sound(job); frame++) {
        mr_pose_at(pose, clip, (double)frame / MR_FRAMES_A_SECOND);
        int bone = print_frame(writer, stream, frame);
        scaled = scaled == MR_NONE ? bone : scaled;
    }
    fputs("end\n", stream);
    if (scaled != MR_NONE && clip != MR_NONE)
        mr_warn(
            job->context, mr_model_place(model), "dropped-animation",
            "clip \"%.200s\" changes the scale of \"%.200s\", which an SMD cannot hold, so that "
            "keeps its size; a .glb holds it",
            model->clips[clip].name, model->bones[scaled].name);
}
