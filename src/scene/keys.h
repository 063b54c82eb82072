/* One spot's matrices over a whole run, and the channels that play them. */
#ifndef MR_SCENE_KEYS_H
#define MR_SCENE_KEYS_H

#include "scene/instance.h"

/* Zeroed is empty. */
typedef struct {
    struct mr_matrix_key {
        float step;
        bool is_absent;
        mat4s matrix;
    } * keys;
    int count, last_step, steps_present;
    bool shears;
} mr_keys;

/* For rising steps. The spot is absent in any that are left out, and then shrinks to nothing. */
void mr_add_key(mr_arena *arena, mr_keys *keys, int step, const mat4s *matrix);

/* Sets the rest pose of the spot's bones, and appends a channel for each of their properties that
 * changes. Uses up the keys. */
void mr_keys_to_channels(mr_arena *arena, mr_keys *keys, int last_step, float seconds_a_step,
                         const mr_spot *spot, marrow_model *model, mr_clip *clip);

/* Before that: makes the bone invisible while the spot is absent, if it ever is. */
void mr_keys_to_switch(const mr_keys *keys, int last_step, float seconds_a_step, int bone,
                       marrow_model *model, mr_clip *clip);

/* The console switches mesh nodes, and not bones. If the clip has switches, this gives each mesh
 * the node of its bone. */
void mr_add_switchable_nodes(marrow_model *model, const mr_clip *clip);

#endif
