/* The table of participants: who occupies each slot, and whether they are alive. participant.h joins and leaves. */
#ifndef VOLTAIC_IPC_SLOTS_H
#define VOLTAIC_IPC_SLOTS_H

#include "ext/ipc/arena.h"

#include <pthread.h>
#include <sys/types.h>

#define VT_MAX_PARTICIPANTS 1024

/* An identity that no participant has. */
#define VT_NO_PARTICIPANT 0

/* Lives in the arena. */
typedef struct vt_participant {
    _Alignas(VT_CACHE_LINE) pthread_mutex_t life; /* Robust and held throughout, so the kernel reports a death. */
    _Atomic uint32_t id;
    pid_t thread;         /* The occupant's vt_thread_id(). */
    bool reserved;        /* For workers, rather than taken by a thread that came by itself. */
    _Atomic bool stopped; /* The occupant is being killed on purpose. */
} vt_participant;

/* NULL until the caller joins, and again in the child of a fork. */
extern VT_THREAD_LOCAL vt_participant *vt_self;

/* The calling participant's identity, which no later occupant of its slot shares; 0 before it joins. */
extern VT_THREAD_LOCAL uint32_t vt_self_id;

static inline uint32_t vt_slot_of(uint32_t id)
{
    return id % VT_MAX_PARTICIPANTS;
}

static inline uint32_t vt_self_slot(void)
{
    return vt_slot_of(vt_self_id);
}

/* The kernel's id for the calling thread. That of a process's first thread is the process id. */
pid_t vt_thread_id(void);

/* Whether the participant with this identity has left or died. */
bool vt_participant_gone(uint32_t id);

/* How many slots have ever been used, and one of them. */
uint32_t vt_participant_count(void);
vt_participant *vt_participant_at(uint32_t slot);

/* The rest is for participant.c. Only one thread at a time may add or remove slots. */

void vt_slots_create(void);
void vt_slots_add(bool reserved);
void vt_slots_remove_last(void);

/* Both set vt_self and vt_self_id. */
void vt_slots_occupy(uint32_t slot);
void vt_slots_vacate(void);

/* In the child of a fork, which occupies nothing. */
void vt_slots_forget(void);

#endif
