/* What the two ways of making keys share. */
#ifndef MR_DAE_PLAYING_H
#define MR_DAE_PLAYING_H

#include "formats/dae/reader.h"

/* A track as one clip plays it. Its times count from the clip's start. */
typedef struct {
    mr_dae_reader *reader;
    const mr_dae_clip *clip;
    mr_dae_track *track;
    double *times;
    size_t time_count;
    double cost; /* of one moment, in samples */
    mr_property property;
} mr_dae_playing;

/* Where a moment between two keys is tried. It is uneven, so that whole turns cannot hide. */
#define MR_DAE_PROBE 0.382

static inline void mr_dae_go_to(const mr_dae_playing *own, double seconds, bool just_before)
{
    const mr_dae_clip *clip = own->clip;
    mr_dae_play(own->track, seconds >= clip->seconds ? clip->end : clip->start + seconds,
                just_before);
}

static inline mr_clip *mr_dae_clip_of(const mr_dae_playing *own)
{
    return &own->reader->model->clips[own->reader->model->clip_count - 1];
}

/* read_tangles.c: adds the keys of a tangled transform's first bone to the latest clip. */
void mr_dae_bake_transform(mr_dae_playing *own);

#endif
