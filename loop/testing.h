/* cmocka, after the headers that it needs. */
#ifndef VOLTAIC_LOOP_TESTING_H
#define VOLTAIC_LOOP_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#endif
