/* Keeps Xdebug from crashing on a fiber that starts while no PHP code is running. */
#ifndef VOLTAIC_ENGINE_XDEBUG_H
#define VOLTAIC_ENGINE_XDEBUG_H

void vt_xdebug_startup(void);

#endif
