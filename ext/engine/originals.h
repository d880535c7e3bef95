/* Keeps our own API (offload, pools, shared state) working in a program that runs on its own Revolt or Amp. */
#ifndef VOLTAIC_ENGINE_ORIGINALS_H
#define VOLTAIC_ENGINE_ORIGINALS_H

#include "ext/compat.h"

/* Whether the program has a Revolt of its own, on whose loop we must then wait. It may run an autoloader. */
bool vt_has_original_loop(void);

/* That loop's driver, borrowed. NULL after an exception, such as when it is too unlike our DRIVER_INTERFACE. */
zend_object *vt_original_driver(const zend_class_entry *driver_interface);

/* Replaces a Future of ours with one of the program's, if it has an Amp 3 of its own. May leave an exception. */
void vt_future_for_program(zval *future);

#endif
