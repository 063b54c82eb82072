/* Modelling programs' materials and lights on the console's hardware. */
#include "support.h"
