/* One model in a catalogue, as HTML. It is made on any thread, and added to the page in order. */
#ifndef MR_REPORT_CARD_H
#define MR_REPORT_CARD_H

#include "os/text.h"

struct marrow_card {
    os_buffer picture, facts;
    int width; /* of the picture */
};

#endif
