/* What it takes to run beside Xdebug. */
#ifndef VOLTAIC_ENGINE_XDEBUG_H
#define VOLTAIC_ENGINE_XDEBUG_H

void vt_xdebug_startup(void);

#endif
