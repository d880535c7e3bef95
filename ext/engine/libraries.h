/* Whose Revolt and Amp a request runs on. Ours, unless the program brings a foreign copy: one that we do not
 * implement. Then we stand aside: our names are hidden until the request ends, and its own get declared. */
#ifndef VOLTAIC_ENGINE_LIBRARIES_H
#define VOLTAIC_ENGINE_LIBRARIES_H

#include "ext/engine/names.h"

typedef struct vt_package {
    const char *name;
    const char *oldest, *newest; /* The releases that we are known to implement. */
} vt_package;

extern const vt_package vt_packages[VT_LIBRARY_COUNT];

/* Amp 1 and Amp 2 declare this, and Amp 3 does not. */
#define VT_AMP_2_FUNCTION "amp\\coroutine"

/* What is known of a program's copy of a library. It owns nothing, so it can outlive the request. */
typedef struct vt_library_copy {
    bool is_present;
    bool is_foreign;
    bool is_amp_2;        /* Or Amp 1. They have a loop of their own in place of Revolt. */
    bool has_base_types;  /* Its interfaces and non-final classes are the same as ours. */
    char version[32];     /* Empty if unknown. */
    char difference[128]; /* The first thing that it has and we lack. Empty for another major version. */
} vt_library_copy;

/* Stands aside if COPY, found at PATH, is foreign. If it is too late for that, throws an Error and returns false. */
bool vt_library_found(vt_library library, const vt_library_copy *copy, const char *path);

/* Whether the program's declaration of NAME should run. If not, ours is the one that it has declared. */
bool vt_library_may_declare(const vt_name *name);

bool vt_library_is_foreign(vt_library library);

/* Throws an Error that gives the PROBLEM, both versions of a foreign library, and the remedy. */
void vt_library_throw(vt_library library, const char *problem);

void vt_libraries_activate(void);
void vt_libraries_after_request(void);
void vt_libraries_describe(void);

#endif
