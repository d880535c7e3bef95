/* Rewriting the slots through which a loaded program or library calls libc. */
#ifndef VOLTAIC_YIELD_IMPORTS_H
#define VOLTAIC_YIELD_IMPORTS_H

#include <stddef.h>

/* Picks the loaded object that contains ADDRESS or, if that is NULL, those whose file names start with PREFIX. */
typedef struct vt_object_filter {
    const void *address;
    const char *prefix;
} vt_object_filter;

/* Returns the new value for the slot of the imported SYMBOL, which holds CURRENT; or NULL if it is of no interest. */
typedef void *(*vt_import_chooser)(const char *symbol, void *current, const void *context);

/* Returns how many slots were of interest and hold the chosen value now. */
size_t vt_imports_rewrite(vt_object_filter filter, vt_import_chooser choose, const void *context);

#endif
