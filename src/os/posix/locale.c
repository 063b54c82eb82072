#include "os/locale.h"

#include <locale.h>

os_locale *os_enter_c_locale(void)
{
    /* The C libraries of Linux keep this one ready, so asking for it allocates nothing. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? (os_locale *)uselocale(plain) : NULL;
}

void os_leave_c_locale(os_locale *before)
{
    if (before)
        freelocale(uselocale((locale_t)before));
}
