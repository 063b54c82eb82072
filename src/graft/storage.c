/* Keeps a shape's numbers in the forms that the game's shader was given before. */
#include "graft/graft.h"

typedef struct {
    mr_storage storage;
    float scale;
    vec3s offset; /* of positions */
} number_form;

typedef struct {
    mr_attribute *attribute;
    size_t count;
    mr_box box;
    float reach; /* of the farthest number from 0 */
} real_values;

static float offset_of(const real_values *values, const number_form *form, size_t at)
{
    const size_t component = at % (size_t)values->attribute->components;
    return component < 3 ? form->offset.raw[component] : 0;
}

static float stored_as(const real_values *values, const number_form *form, size_t at)
{
    const mr_storage_facts facts = mr_facts_of_storage(form->storage);
    const float steps =
        (values->attribute->numbers[at] - offset_of(values, form, at)) / form->scale;
    return form->storage == MR_STORE_FLOAT ? steps
                                           : MR_CLAMP(roundf(steps), facts.least, facts.most) + 0;
}

static bool holds(const real_values *values, const number_form *form, float slack)
{
    for (size_t at = 0; at < values->count; at++)
        if (!(fabsf(stored_as(values, form, at) * form->scale + offset_of(values, form, at) -
                    values->attribute->numbers[at]) <= slack))
            return false;
    return true;
}

/* The finest steps with which that storage spans the values. */
static number_form spanning(const real_values *values, mr_usage usage, mr_storage storage)
{
    const mr_storage_facts facts = mr_facts_of_storage(storage);
    number_form form = {storage, 1};
    float reach = values->reach;
    if (usage == MR_POSITION && storage != MR_STORE_FLOAT) {
        form.offset =
            facts.least < 0 ? glms_vec3_center(values->box.min, values->box.max) : values->box.min;
        reach = glms_vec3_max(glms_vec3_sub(values->box.max, form.offset));
    }
    form.scale = storage == MR_STORE_FLOAT || !(reach > 0) ? 1 : reach / facts.most;
    return form;
}

/* Half of a step of the former storage is always allowed, unless that would show. */
static float slack_for(const real_values *values, mr_usage usage, const mr_attribute *former)
{
    const float size = glms_vec3_distance(values->box.min, values->box.max),
                fine = usage == MR_POSITION       ? size / 4000
                       : usage <= MR_TANGENT      ? 0.009F
                       : usage == MR_VERTEX_COLOR ? 0.51F / 255
                       : usage <= MR_UV2          ? 1.0F / 4096
                                                  : 1e-4F * fmaxf(values->reach, 1),
                half_step = former->storage == MR_STORE_FLOAT || usage > MR_UV2
                                ? 0
                                : 0.51F * fabsf(former->scale);
    return fmaxf(fine, fminf(half_step, 8 * fine)) + 4 * FLT_EPSILON * values->reach;
}

static number_form usual_form(mr_usage usage)
{
    return usage == MR_VERTEX_COLOR  ? (number_form){MR_STORE_UBYTE, 1.0F / 255}
           : usage == MR_BONE_INDEX  ? (number_form){MR_STORE_UBYTE, 1}
           : usage == MR_BONE_WEIGHT ? (number_form){MR_STORE_UBYTE, 0.01F}
                                     : (number_form){MR_STORE_FLOAT, 1};
}

static number_form choose_form(const real_values *values, mr_usage usage, const mr_vertices *former)
{
    const mr_attribute *old = former ? &former->attributes[usage] : NULL;
    if (!old || !old->numbers || old->constant)
        return usual_form(usage);
    const float slack = slack_for(values, usage, old);
    const number_form same = {old->storage, usage == MR_BONE_INDEX ? 1 : old->scale,
                              usage == MR_POSITION ? former->position_offset : glms_vec3_zero()},
                      rescaled = spanning(values, usage, old->storage),
                      wider = spanning(values, usage, MR_STORE_SHORT);
    const bool may_rescale = usage != MR_BONE_INDEX && usage != MR_BONE_WEIGHT;
    return holds(values, &same, slack)                      ? same
           : may_rescale && holds(values, &rescaled, slack) ? rescaled
           : may_rescale && holds(values, &wider, slack)    ? wider
                                                            : usual_form(usage);
}

/* What a vertex has where that component is not stored. */
static float implied(mr_usage usage, int component)
{
    return component == 3 && usage != MR_BONE_INDEX && usage != MR_BONE_WEIGHT;
}

static int count_needed(const mr_attribute *attribute, mr_usage usage, size_t count)
{
    int needed = 1;
    for (size_t at = 0; at < count * (size_t)attribute->components; at++) {
        const int component = (int)(at % (size_t)attribute->components);
        if (fabsf(attribute->numbers[at] - implied(usage, component)) > 1e-5F)
            needed = MR_MAX(needed, component + 1);
    }
    return needed;
}

/* Gives it numbers of its own, and returns them. */
static float *set_components(mr_arena *arena, mr_attribute *attribute, mr_usage usage, size_t count,
                             int components)
{
    float *numbers = MR_NEW(arena, float, count *(size_t)components);
    for (size_t vertex = 0; numbers && vertex < count; vertex++)
        for (int at = 0; at < components; at++)
            numbers[vertex * (size_t)components + (size_t)at] =
                at < attribute->components ? mr_stored_numbers(attribute, (uint32_t)vertex)[at]
                                           : implied(usage, at);
    *attribute = (mr_attribute){numbers, components, .scale = 1};
    return numbers;
}

static real_values survey(mr_attribute *attribute, const mr_vertices *vertices, mr_usage usage)
{
    real_values values = {attribute, (size_t)vertices->count * (size_t)attribute->components,
                          mr_empty_box()};
    for (int at = 0; at < vertices->count; at++)
        mr_box_add(&values.box, glms_vec3(mr_vertex_value(vertices, usage, (uint32_t)at)));
    for (size_t at = 0; at < values.count; at++)
        values.reach = fmaxf(values.reach, fabsf(attribute->numbers[at]));
    return values;
}

static bool is_uniform(const real_values *values)
{
    const float *numbers = values->attribute->numbers;
    for (size_t at = 0; at < values->count; at++)
        if (fabsf(numbers[at] - numbers[at % (size_t)values->attribute->components]) > 1e-5F)
            return false;
    return true;
}

/* Returns whether it needs more than it had. */
static bool store(mr_arena *arena, const mr_vertices *former, mr_vertices *vertices, mr_usage usage)
{
    mr_attribute *attribute = &vertices->attributes[usage];
    const mr_attribute *old =
        former && mr_has_attribute(former, usage) ? &former->attributes[usage] : NULL;
    const size_t count = (size_t)vertices->count;
    const int needed =
        usage == MR_BONE_INDEX ? attribute->components : count_needed(attribute, usage, count);
    float *numbers = set_components(arena, attribute, usage, count,
                                    old ? MR_MAX(needed, old->components) : attribute->components);
    if (!numbers)
        return false;
    const real_values values = survey(attribute, vertices, usage);
    attribute->constant = old && old->constant && is_uniform(&values);
    if (attribute->constant)
        return needed > old->components;
    const number_form form = choose_form(&values, usage, former);
    for (size_t at = 0; at < values.count; at++)
        numbers[at] = stored_as(&values, &form, at);
    attribute->storage = form.storage;
    attribute->scale = form.scale;
    attribute->location = old ? old->location : MR_UNLOCATED;
    vertices->position_offset = usage == MR_POSITION ? form.offset : vertices->position_offset;
    return old && (old->constant || old->storage != form.storage || needed > old->components);
}

/* A skin may leave out indices that only count from 0, and weights that are all whole. */
static bool goes_without_saying(const mr_vertices *vertices, mr_usage usage)
{
    const mr_attribute *attribute = &vertices->attributes[usage];
    bool is_implied = usage == MR_BONE_INDEX || attribute->components == 1;
    for (size_t at = 0;
         usage == MR_BONE_INDEX && at < (size_t)vertices->count * (size_t)attribute->components;
         at++)
        is_implied &= attribute->numbers[at] == (float)(at % (size_t)attribute->components);
    return is_implied;
}

bool mr_store_like(mr_arena *arena, const mr_vertices *former, mr_vertices *vertices)
{
    bool is_wider = false;
    for (mr_usage usage = 0; usage < MR_CONSOLE_USAGES; usage++) {
        mr_attribute *attribute = &vertices->attributes[usage];
        const bool is_of_skin = usage == MR_BONE_INDEX || usage == MR_BONE_WEIGHT,
                   had = former && mr_has_attribute(former, usage);
        if (!attribute->numbers && had && former->attributes[usage].constant)
            *attribute = former->attributes[usage];
        else if (attribute->numbers && former && is_of_skin && !had &&
                 goes_without_saying(vertices, usage))
            *attribute = (mr_attribute){0};
        else if (attribute->numbers)
            is_wider |= store(arena, former, vertices, usage) || (former && !had);
    }
    return is_wider;
}
