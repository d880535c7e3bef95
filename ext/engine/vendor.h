/* Finds out which Revolt and Amp a Composer application has. While we own their names, their files never get loaded. */
#ifndef VOLTAIC_ENGINE_VENDOR_H
#define VOLTAIC_ENGINE_VENDOR_H

#include "ext/compat.h"

/* Whether PATH is the file with which Composer's autoloader starts. */
bool vt_is_composer_autoloader(const zend_string *path);

/* Calls vt_library_found() for the libraries that belong to such a file. Returns false after an exception. */
bool vt_vendor_review(const zend_string *autoloader);

#endif
