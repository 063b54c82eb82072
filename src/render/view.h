/* The settings of a picture. */
#ifndef MR_RENDER_VIEW_H
#define MR_RENDER_VIEW_H

#include "base/context.h"

struct marrow_view {
    int width, height, samples;
    uint32_t background; /* 0 is transparent */
    marrow_lights lights;

    bool exact; /* the eye is given, not found by framing */
    double azimuth, elevation;
    double eye[3], target[3], up[3];
    bool up_given;

    bool orthographic;
    double field_of_view, ortho_height, zoom;
};

/* Reports each setting that is out of range. */
bool mr_check_view(marrow_context *context, const marrow_view *view);

#endif
