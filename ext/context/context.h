/*
 * The caller's context: what a closure's result depends on besides its code, its captures and its arguments.
 *
 * It has a few sections, each a PHP array that its owner replaces, and never edits, when something changes. A section
 * is encoded once for each such array and decoded once in each worker, so an unchanged context costs a few comparisons.
 */
#ifndef VOLTAIC_CONTEXT_CONTEXT_H
#define VOLTAIC_CONTEXT_CONTEXT_H

#include "ext/ipc/value.h"

extern const vt_component vt_context_component;

typedef enum vt_section {
    VT_SECTION_AUTOLOADERS, /* First, since making it may run PHP code, which may change the others. */
    VT_SECTION_CLASSES,
    VT_SECTION_PHARS,
    VT_SECTION_SETTINGS,
    VT_SECTION_CONSTANTS,
    VT_SECTION_ENUM_CONSTANTS,
    VT_SECTION_GLOBAL_NAMES,
    VT_SECTION_FILE_VERSIONS,
    VT_SECTION_COUNT
} vt_section;

/* The running code's context, for a participant. Borrowed until the next call. NULL when the arena is full.
 * May run PHP code. */
vt_blob *vt_context_capture(void);

/*
 * Reads such a context as vt_encode_blob_with_id() wrote it. Fills SECTIONS with arrays that the caller then owns.
 * It may autoload. False with an exception.
 */
bool vt_context_read(vt_decoder *input, zend_array *sections[VT_SECTION_COUNT]);

#endif
