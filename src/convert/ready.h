/* The steps between a posed model and its writer, chosen by what the format can hold. */
#ifndef MR_CONVERT_READY_H
#define MR_CONVERT_READY_H

#include "convert/settings.h"
#include "formats/format.h"

/* One conversion. */
typedef struct {
    const marrow_pose *pose;
    const marrow_conversion *asked;
    mr_fit_settings fit;
    const mr_file_format *format;
    bool is_scene;
    bool goes_back; /* among the neighbours that the model has borrowed from */
} mr_order;

static inline bool mr_is_banner(const mr_order *order)
{
    return order->asked->profile == MARROW_PROFILE_BANNER;
}

/* Readies the job's model, writes it, and reports what is lost on the way. */
void mr_ready_and_write(mr_export *job, const mr_order *order);

#endif
