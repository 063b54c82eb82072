/* What a caller asks of a conversion. */
#ifndef MR_CONVERT_SETTINGS_H
#define MR_CONVERT_SETTINGS_H

#include "convert/fit.h"
#include "convert/icon_settings.h"

typedef struct {
    bool is_given, loops;
    size_t start, end; /* an end of 0 is the sound's */
} mr_loop_setting;

struct marrow_conversion {
    marrow_motion motion;
    marrow_profile profile;
    bool frames, names_after_output, bakes;
    double turn;
    mr_fit_settings fit;
    char texture_format[32];
    char extension[32];          /* with its dot; empty to go by the path */
    const marrow_banner *banner; /* these two are borrowed, and may be NULL */
    const marrow_view *view;
    mr_loop_setting loop;
    mr_icon_request icon;
};

extern const marrow_conversion mr_default_conversion;

/* Reports any setting that is out of range, and returns those for fitting. */
mr_fit_settings mr_check_settings(marrow_context *context, const marrow_conversion *conversion);

#endif
