/* The steps of writing a model for the console that do not depend on its container. */
#ifndef MR_BINARY_WRITING_H
#define MR_BINARY_WRITING_H

#include "formats/export.h"

/* The console finds things by name, so each gets one of its own among its kind. Clips come apart,
 * once they have been readied. */
void mr_make_names_unique(mr_export *job);
void mr_make_clip_names_unique(mr_export *job);
/* The GPU cannot cull both faces, so such meshes are hidden. */
void mr_hide_unseen_meshes(marrow_model *model);
void mr_report_lost_markup(const mr_export *job);

/* The model at rest. */
typedef struct {
    const marrow_pose *pose;
    mr_placed_bone *placed; /* in the model's space */
} mr_rest;

/* Does nothing if it has been filled in already. False if memory is short. */
bool mr_find_rest(mr_arena *arena, const marrow_model *model, mr_rest *rest);

/* In its bone's space for an unskinned shape, and otherwise in the model's. */
mr_oriented_box mr_box_of_shape(const mr_shape *shape, const mr_placed_bone *placed);

/* These give a thing's name as it is now, if the model has it. */
static inline const char *mr_name_of_texture(const marrow_model *model, const mr_reference *texture)
{
    return texture->index == MR_NONE ? texture->name : model->textures[texture->index].name;
}

typedef struct {
    const char *set, *table;
} mr_table_names;

static inline mr_table_names mr_names_of_table(const marrow_model *model, const mr_lookup *lookup)
{
    const mr_table *table = mr_lookup_table(model, lookup);
    return table ? (mr_table_names){model->table_sets[lookup->set.index].name, table->name}
                 : (mr_table_names){lookup->set.name, lookup->table_name};
}

static inline bool mr_names_a_table(const mr_lookup *lookup)
{
    return lookup->set.name || lookup->set.index != MR_NONE;
}

#endif
