/* Clips as a banner plays them: over and over, and all at once. Each call gives the clips new
 * channels, and leaves their old ones alone. Where memory is short, the arena says so. */
#ifndef MR_ANIM_LOOPS_H
#define MR_ANIM_LOOPS_H

#include "model/clip.h"

#define MR_SAME_MOMENT 1e-4F /* seconds */

/* Not if two change the same thing, or if one is empty. */
bool mr_can_play_together(mr_arena *arena, const mr_clip *clips, int count);

/* Takes off the wait before the first key, where a loop would stall: Blender's keys start at frame
 * 1. Of clips that play `together`, one that starts later than the rest keeps its delay, and
 * becomes as long as the longest. */
void mr_time_loops(mr_arena *arena, mr_clip *clips, int count, bool together);

typedef struct {
    float seconds;
    float stretch; /* the largest share by which a clip's length had to change */
} mr_joint_loop;

/* Puts one clip in the first one's place, in which each makes a whole number of laps. They must be
 * able to play together. */
mr_joint_loop mr_join_loops(mr_arena *arena, mr_clip *clips, int count);

#endif
