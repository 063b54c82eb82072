/* What one eye sees of the camera's view or of one wall, and two eyes' pictures as one. */
#ifndef MR_RENDER_EYES_H
#define MR_RENDER_EYES_H

#include "image/image.h"
#include "pose/camera.h"
#include "render/frame.h"

typedef struct {
    marrow_view view; /* for a wall: square, and 90 degrees wide */
    mat4s view_from_world;
    mat4s view_from_camera; /* only turns: for the lights that are fixed to the camera */
    double shift;           /* of the picture to the right, over the distance */
    float focus;            /* the viewer's */
} mr_eye;

/* `side` is -1 for the left eye, 1 for the right and 0 for the camera itself. */
mr_eye mr_eye_of(const marrow_view *view, const mr_viewer *viewer, int side);

/* For a scene that lies between those distances in front of the eye. */
mr_projection mr_fit_projection(const mr_eye *eye, float nearest, float farthest);

/* Puts one eye's picture into the stereo one, the left first. */
void mr_add_eye(marrow_image *both, const marrow_image *one, int side);

#endif
