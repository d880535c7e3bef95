#include "ext/offload/process_title.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

/* The kernel shows the memory above the main stack that held the arguments. 0 if the server has moved them. */
static size_t measure_arguments(void)
{
    char shown[256];
    int file = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return 0;
    }
    ssize_t length = read(file, shown, sizeof(shown));
    close(file);
    return length > 0 && (uintptr_t)program_invocation_name > (uintptr_t)__builtin_frame_address(0) &&
                   memcmp(program_invocation_name, shown, (size_t)length) == 0
               ? (size_t)length
               : 0;
}

void vt_process_title_set(const char *name, pid_t application)
{
    prctl(PR_SET_NAME, name);
    size_t room = measure_arguments();
    if (room) {
        memset(program_invocation_name, 0, room);
        (void)snprintf(program_invocation_name, room, "%s (of %d)", name, (int)application);
    }
}
