#include "loop/descriptor.h"

#include "loop/memory.h"

#include <sys/eventfd.h>

bool vt_has_spare_descriptors(size_t count)
{
    int *spare = vt_reallocate(NULL, count, sizeof(int));
    size_t opened = 0;
    while (opened < count && (spare[opened] = eventfd(0, EFD_CLOEXEC)) >= 0) {
        opened++;
    }
    for (size_t i = 0; i < opened; i++) {
        close(spare[i]);
    }
    free(spare);
    return opened == count;
}
