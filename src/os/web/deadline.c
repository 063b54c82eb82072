/* There is no thread to watch with, and a browser has no clock of processor time. */
#include "os/deadline.h"

#include <stdlib.h>

#include "os/process.h"

struct os_deadline {
    double end;
};

os_deadline *os_deadline_new(void (*alarm)(void *user), void *user)
{
    (void)alarm;
    (void)user;
    return calloc(1, sizeof(os_deadline));
}

void os_deadline_free(os_deadline *deadline)
{
    free(deadline);
}

bool os_deadline_start(os_deadline *deadline, double seconds)
{
    deadline->end = os_seconds() + seconds;
    return false;
}

double os_deadline_left(const os_deadline *deadline)
{
    return deadline->end - os_seconds();
}

void os_deadline_stop(os_deadline *deadline)
{
    (void)deadline;
}
