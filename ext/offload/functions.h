#ifndef VOLTAIC_OFFLOAD_FUNCTIONS_H
#define VOLTAIC_OFFLOAD_FUNCTIONS_H

void vt_offload_functions_register(void);

#endif
