/* Clips, whose keys are traced from the file's own kind of motion. */
#include "formats/import/import.h"

mr_clip *mr_import_clip(mr_import *import, const char *name, double seconds)
{
    marrow_model *model = import->model;
    name = *name ? name : mr_format(import->arena, "clip%d", model->clip_count);
    mr_clip *clip = name ? MR_APPEND(import->arena, model->clips, model->clip_count) : NULL;
    if (clip)
        *clip = (mr_clip){mr_unique_name(&import->clip_names, name), (float)seconds};
    return clip;
}

static bool is_within_budget(mr_import *import, bool was_within)
{
    if (was_within && import->key_budget < 0)
        mr_error(import->context, mr_model_place(import->model), "sample-limit",
                 "following the clips' curves takes more than the limit of 100 million samples; "
                 "export shorter or fewer clips");
    return import->key_budget >= 0;
}

bool mr_import_allows_samples(mr_import *import, double samples)
{
    bool was_within = import->key_budget >= 0;
    import->key_budget -= samples;
    return is_within_budget(import, was_within);
}

static bool stays_at(const mr_segment *keys, bool is_quaternion, const float *rest)
{
    bool same = rest && keys->key_count == 1 && keys->interpolation != MR_HERMITE,
         opposite = same && is_quaternion;
    for (int at = 0; (same || opposite) && at < keys->components; at++) {
        float allowed = is_quaternion ? 3e-7F : 3e-7F * fabsf(rest[at]);
        same &= fabsf(keys->values[at] - rest[at]) <= allowed;
        opposite &= fabsf(keys->values[at] + rest[at]) <= allowed;
    }
    return same || opposite;
}

bool mr_import_motion(mr_import *import, mr_clip *clip, mr_property property, int item,
                      const mr_motion *motion, const float *rest)
{
    if (import->key_budget < 0)
        return false;
    mr_motion traced = *motion;
    traced.is_scale = property == MR_ANIMATES_SCALE;
    mr_segment keys = mr_trace(import->arena, &traced, &import->key_budget);
    if (!is_within_budget(import, true) || keys.key_count == 0)
        return false;
    if (stays_at(&keys, motion->is_quaternion, rest))
        return true;
    /* A file of the console's finds a mesh node by its name. */
    const char *name =
        property == MR_ANIMATES_NODE_VISIBILITY ? import->model->mesh_nodes[item].name : NULL;
    return mr_add_channel(import->arena, clip, (mr_clip_target){property, item, .name = name},
                          mr_curve_of(import->arena, keys));
}
