#include "ext/yield/background.h"

#include "ext/yield/waiting.h"
#include "loop/fork.h"
#include "loop/thread.h"

#include <dlfcn.h>
#include <sys/eventfd.h>
#include <sys/wait.h>

/* A thread ends as soon as the queue is empty. */
#define MAX_THREADS 32

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static vt_list queue = {&queue, &queue};
static unsigned thread_count;

static void forget_threads(void)
{
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    vt_list_init(&queue);
    thread_count = 0;
}

/* A thread may still be running our code when PHP unloads its extensions. */
static void prepare(void)
{
    Dl_info self;
    if (dladdr(&lock, &self)) {
        dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    }
    vt_on_fork(forget_threads);
}

static bool start_thread(void *(*run)(void *), void *argument)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare);
    pthread_t thread;
    return vt_thread_start(&thread, NULL, run, argument) == 0 && pthread_detach(thread) == 0;
}

static void drop(vt_background_job *job)
{
    if (job->is_done && job->abandon) {
        job->abandon(job);
    }
    free(job);
}

static void *serve(ZEND_ATTRIBUTE_UNUSED void *argument)
{
    pthread_mutex_lock(&lock);
    for (vt_list *node; (node = vt_list_shift(&queue));) {
        vt_background_job *job = VT_CONTAINER(node, vt_background_job, node);
        job->is_started = true;
        pthread_mutex_unlock(&lock);
        job->run(job);
        pthread_mutex_lock(&lock);
        job->is_done = true;
        if (job->is_abandoned) {
            drop(job);
        } else {
            eventfd_write(job->done_fd, 1);
        }
    }
    thread_count--;
    pthread_mutex_unlock(&lock);
    return NULL;
}

static bool submit(vt_background_job *job)
{
    pthread_mutex_lock(&lock);
    if (thread_count < MAX_THREADS && start_thread(serve, NULL)) {
        thread_count++;
    }
    bool is_served = thread_count > 0;
    if (is_served) {
        vt_list_append(&queue, &job->node);
    }
    pthread_mutex_unlock(&lock);
    return is_served;
}

/* Returns whether the job is done. If the caller GIVES_UP, returns false, and frees the job or leaves that to its
 * thread. */
static bool collect(vt_background_job *job, bool gives_up)
{
    pthread_mutex_lock(&lock);
    bool is_done = job->is_done && !gives_up;
    if (gives_up && job->is_started && !job->is_done) {
        job->is_abandoned = true;
    } else if (gives_up) {
        vt_list_remove(&job->node);
        drop(job);
    }
    pthread_mutex_unlock(&lock);
    return is_done;
}

bool vt_background_run(vt_blocking_call *call, vt_background_job *job)
{
    int fd = job->done_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    job->is_started = job->is_done = job->is_abandoned = false;
    unsigned fork_count = vt_fork_count;
    bool is_submitted = fd >= 0 && submit(job), is_cut_short = false, is_done = false;
    while (is_submitted && !is_done && !is_cut_short) {
        is_cut_short = vt_blocking_call_wait_for(call, fd, POLLIN, VT_NEVER) < 0;
        if (fork_count != vt_fork_count) {
            vt_list_init(&job->node); /* The parent's thread has it. */
            job->is_started = is_submitted = false;
        }
        is_done = collect(job, is_cut_short);
    }
    if (!is_done && !is_cut_short) {
        job->run(job);
    }
    if (fd >= 0) {
        close(fd);
    }
    return !is_cut_short;
}

static void *reap(void *pid)
{
    waitpid((pid_t)(intptr_t)pid, NULL, 0);
    return NULL;
}

void vt_background_reap(pid_t pid)
{
    start_thread(reap, (void *)(intptr_t)pid); /* NOLINT(performance-no-int-to-ptr): it only carries the number. */
}
