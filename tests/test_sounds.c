/* Sounds: WAV, Ogg, FLAC and CWAV. */
#include "support.h"
