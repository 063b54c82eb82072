/* What the HOME menu is known to ask of a banner's sound. */
#ifndef MR_CONVERT_MENU_SOUND_H
#define MR_CONVERT_MENU_SOUND_H

#include "model/model.h"

/* Warns of each way in which the sound falls short. */
void mr_check_menu_sound(marrow_context *context, mr_place place, const mr_sound *sound);

/* Changes only what falls short, and says so. Any new samples come from the arena. */
void mr_fit_menu_sound(marrow_context *context, mr_arena *arena, mr_place place, mr_sound *sound);

/* For a banner that is given no sound. */
mr_sound mr_short_silence(mr_arena *arena);

#endif
