/* The HOME menu's other files: an icon, and a banner's sound. Converting warns in the same words.
 */
#include "convert/menu_files.h"
#include "convert/menu_sound.h"
#include "report/rules.h"

static void icon(const mr_inspection *at)
{
    mr_check_icon(at->context, mr_model_place(at->model), at->model->icon);
}

static void sound(const mr_inspection *at)
{
    mr_check_menu_sound(at->context, mr_model_place(at->model), at->model->sound);
}

static void missing_sound(const mr_inspection *at)
{
    if (at->model->banner && !at->model->banner->sound.content.bytes)
        mr_find(at, "has no sound, and every known banner has one; converting it to a .bnr adds a "
                    "short silence");
}

#define RULE(profile, ...) MR_RULE(profile, WARNING, __VA_ARGS__)

const mr_rule mr_menu_rules[] = {
    RULE(FORMAT, "icon-hidden", "an icon lacks the flag that shows its title", ICON, icon),
    RULE(FORMAT, "icon-regions", "an icon allows no region", ICON, NULL),
    RULE(BANNER, "sound-missing", "a banner has no sound", FILE, missing_sound),
    RULE(BANNER, "sound-channels", "the sound is not stereo", SOUND, sound),
    RULE(BANNER, "sound-length", "the sound lasts more than 3 seconds", SOUND, NULL),
    RULE(BANNER, "sound-rate", "the sound's rate is below 8,000 Hz or above 48,000", SOUND, NULL),
    RULE(BANNER, "sound-loop", "the sound loops", SOUND, NULL),
    RULE(BANNER, "sound-encoding", "the sound is a CWAV in PCM8 or IMA-ADPCM", SOUND, NULL),
    {{0}},
};
