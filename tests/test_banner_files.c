/* Banners as whole files, with their slots and sound. */
#include "support.h"
