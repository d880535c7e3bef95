#ifndef VOLTAIC_LOOP_DESCRIPTOR_H
#define VOLTAIC_LOOP_DESCRIPTOR_H

#include <fcntl.h>
#include <stdbool.h>
#include <unistd.h>

/* Whether that many more could be opened now. False with errno. */
bool vt_has_spare_descriptors(size_t count);

/*
 * In a daemon that has closed its standard streams, a new descriptor may be 1, to which `echo` writes. Takes over
 * DESCRIPTOR, which closes on exec, and returns one above 2, or -1 with errno. It passes -1 through.
 */
static inline int vt_above_standard_streams(int descriptor)
{
    if (descriptor < 0 || descriptor > STDERR_FILENO) {
        return descriptor;
    }
    int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(descriptor);
    return moved;
}

#endif
