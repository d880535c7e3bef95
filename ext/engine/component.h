/* What the module entry asks of each component. */
#ifndef VOLTAIC_ENGINE_COMPONENT_H
#define VOLTAIC_ENGINE_COMPONENT_H

#include "ext/compat.h"
#include "ext/version.h"

/* Every hook is optional. They run in the order of the table in voltaic.c, and in reverse on the way down. */
typedef struct vt_component {
    void (*startup)(int module_number); /* Once per process: classes, functions and settings. */
    void (*activate)(void);             /* As a request starts. */
    void (*deactivate)(void);           /* As it ends: destructors have run, objects are still there. */
    void (*after_request)(void);        /* Objects are gone; the request's heap is still there. */
    void (*shutdown)(void);             /* Once per process. */
    void (*describe)(void);             /* Rows for phpinfo() and php --ri. */
} vt_component;

#endif
