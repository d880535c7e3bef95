/*
 * Workers as processes, on a PHP that is not thread-safe.
 *
 * The application executes its own binary once more, with its own configuration, and that process supervises: it forks
 * the workers from a request in which nothing has run. So they hold nothing of the application's, share one opcache,
 * and are quick to replace. The supervisor is not the application's child, lest pcntl_wait() wait for it. A socket
 * pair, the lifeline, tells each side when the other has gone.
 */
#include "ext/offload/worker_backend.h"

#ifndef ZTS

#include "ext/offload/configuration.h"
#include "ext/offload/environment.h"
#include "ext/offload/exceptions.h"
#include "ext/offload/supervisor.h"
#include "ext/offload/worker.h"
#include "loop/environ.h"
#include "loop/fork.h"
#include "loop/thread.h"

#include <SAPI.h>
#include <fcntl.h>
#include <php_main.h>
#include <poll.h>
#include <sched.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>

/* In the supervisor's configuration: how many descriptors follow FIRST_ARENA_FD. Another version ignores it. */
#define MARKER "voltaic.supervise." VOLTAIC_VERSION

/* The supervisor's descriptors. */
enum {
    CONFIGURATION_FD = 3,
    LIFELINE_FD,
    OUTPUT_FD, /* It becomes standard output once it is certain that phpinfo() will not be printed. */
    FIRST_ARENA_FD,
    MAX_FDS = FIRST_ARENA_FD + VT_MAX_PARTICIPANTS + 1,
};

const char vt_backend_kind[] = "process";

/* The application's side. */

static int lifeline = -1;
static pthread_t supervisor_monitor;
static _Atomic bool lifeline_ended;
static uint32_t application_slot;

typedef struct launch {
    const char *binary;
    int descriptors[MAX_FDS]; /* What each of the supervisor's is to be; -1 for /dev/null. */
    int count;
    int error;
} launch;

/* The same binary has the same opcodes and extensions. A web server that embeds PHP cannot serve as one. */
static const char *php_binary(void)
{
    bool runs_alone = strstr(sapi_module.name, "cli") || strstr(sapi_module.name, "cgi");
    return !runs_alone ? PHP_BINDIR "/php" : PG(php_binary) ? PG(php_binary) : "/proc/self/exe";
}

static bool arrange_descriptors(launch *launch)
{
    for (int i = 0; i < launch->count; i++) {
        int source = launch->descriptors[i] < 0 ? open("/dev/null", O_RDWR) : launch->descriptors[i];
        if ((launch->descriptors[i] = fcntl(source, F_DUPFD, launch->count)) < 0) {
            return false;
        }
    }
    for (int i = 0; i < launch->count; i++) {
        dup2(launch->descriptors[i], i);
    }
    closefrom(launch->count);
    return true;
}

/* Runs in a process that borrows the application's memory. */
static int spawn_orphan(void *argument)
{
    launch *launch = argument;
    if (!arrange_descriptors(launch)) {
        launch->error = errno;
        return 0;
    }
    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    /* A process group of its own keeps Ctrl-C from the workers of an application that handles it. */
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
    /* -i is the one option with which php, php-cgi and php-fpm all start a request and run no script. */
    const char *arguments[] = {launch->binary, "-n", "-c", "/proc/self/fd/3", "-i", NULL};
    launch->error = posix_spawn(NULL, launch->binary, NULL, &attributes, (char **)arguments, *vt_environ());
    return 0;
}

/* Returns an error number or 0. With no exit signal, the go-between is invisible to the application's handlers. */
static int launch_supervisor(launch *launch)
{
    static _Alignas(16) char stack[64 << 10];
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t child = clone(spawn_orphan, stack + sizeof(stack), CLONE_VM | CLONE_VFORK, launch);
    int error = child < 0 || waitpid(child, NULL, __WALL) < 0 ? errno : launch->error;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

static int write_configuration(int arena_descriptors)
{
    smart_str text = {0};
    vt_configuration_write(&text);
    smart_str_append_printf(&text, MARKER "=%d\n", arena_descriptors);
    int file = memfd_create("php.ini", MFD_CLOEXEC);
    if (file >= 0 && pwrite(file, ZSTR_VAL(text.s), ZSTR_LEN(text.s), 0) != (ssize_t)ZSTR_LEN(text.s)) {
        close(file);
        file = -1;
    }
    smart_str_free(&text);
    return file;
}

/* A script may have closed a standard stream, and the number may since have gone to one of its connections. */
static int standard_stream(int descriptor, const char *constant)
{
    const zval *stream = zend_get_constant_str(constant, strlen(constant));
    bool closed = stream && Z_TYPE_P(stream) == IS_RESOURCE && Z_RES_TYPE_P(stream) < 0;
    return closed || fcntl(descriptor, F_GETFD) != 0 ? -1 : descriptor;
}

/* A thread, so that the news arrives whichever loop is running, and when none is. */
static void *watch_lifeline(ZEND_ATTRIBUTE_UNUSED void *argument)
{
    char nothing;
    while (read(lifeline, &nothing, 1) < 0 && errno == EINTR) {
    }
    lifeline_ended = true;
    vt_notify(application_slot);
    return NULL;
}

static void close_lifeline(void)
{
    if (lifeline >= 0) {
        close(lifeline);
    }
    lifeline = -1;
    lifeline_ended = false;
}

bool vt_backend_start(vt_task_queue *pool)
{
    vt_on_fork(close_lifeline);
    launch launch = {.binary = php_binary(), .descriptors = {-1, -1, standard_stream(STDERR_FILENO, "STDERR")}};
    launch.descriptors[OUTPUT_FD] = pool->under_web_server ? -1 : standard_stream(STDOUT_FILENO, "STDOUT");
    launch.count = FIRST_ARENA_FD + (int)vt_participant_descriptors(launch.descriptors + FIRST_ARENA_FD);
    int configuration = launch.descriptors[CONFIGURATION_FD] = write_configuration(launch.count - FIRST_ARENA_FD);
    int ends[2];
    int error = configuration < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 ? errno : 0;
    if (!error) {
        lifeline = ends[0];
        launch.descriptors[LIFELINE_FD] = ends[1];
        application_slot = vt_self_slot();
        error = launch_supervisor(&launch);
        error = error ? error : vt_thread_start(&supervisor_monitor, NULL, watch_lifeline, NULL);
        close(ends[1]);
    }
    if (configuration >= 0) {
        close(configuration);
    }
    if (error) {
        close_lifeline();
        zend_throw_exception_ex(vt_async_exception_ce, 0, "Cannot start the async pool with %s: %s", launch.binary,
                                strerror(error));
    }
    return !error;
}

bool vt_backend_lost(void)
{
    if (!lifeline_ended) {
        return false;
    }
    pthread_join(supervisor_monitor, NULL);
    close_lifeline();
    return true;
}

void vt_backend_join(void)
{
    poll(&(struct pollfd){.fd = lifeline, .events = POLLIN}, 1, VT_STOP_MILLISECONDS + 1000);
    shutdown(lifeline, SHUT_RDWR);
    pthread_join(supervisor_monitor, NULL);
    close_lifeline();
}

bool vt_backend_left_threads(void)
{
    return false;
}

/* The supervisor's side. */

static int arena_descriptors[VT_MAX_PARTICIPANTS + 1];
static zend_long arena_descriptor_count;
static pid_t processes[VT_MAX_WORKERS + VT_SPARE_WORKERS];
static int child_signals;
static bool application_gone;
static size_t (*write_output)(const char *bytes, size_t length);

/* The arena's own descriptors close in the child of a fork, so the supervisor attaches with copies. */
static bool attach_supervisor(void)
{
    int copies[VT_MAX_PARTICIPANTS + 1];
    for (int i = 0; i < arena_descriptor_count; i++) {
        arena_descriptors[i] = FIRST_ARENA_FD + i;
        copies[i] = dup(arena_descriptors[i]);
    }
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    child_signals = signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC);
    return child_signals >= 0 && vt_participant_attach(copies, arena_descriptor_count);
}

/* Called with the first line of phpinfo(): every extension has started, and nothing else has happened. */
static size_t become_supervisor(ZEND_ATTRIBUTE_UNUSED const char *bytes, size_t length)
{
    if (!PG(modules_activated)) {
        return length;
    }
    sapi_module.ub_write = write_output;
    zend_unset_timeout();
    prctl(PR_SET_NAME, "voltaic-pool");
    dup2(OUTPUT_FD, STDOUT_FILENO);
    close(OUTPUT_FD);
    close(CONFIGURATION_FD);
    fcntl(LIFELINE_FD, F_SETFD, FD_CLOEXEC);
    if (!attach_supervisor()) {
        perror("Voltaic cannot attach to the application's shared memory");
        _exit(EXIT_FAILURE);
    }
    vt_environment_hook_server();
    vt_supervise(vt_task_queue_get());
    _exit(EXIT_SUCCESS);
}

void vt_backend_activate(void)
{
    /* Preloading has a request of its own. */
    if (!php_during_module_startup() && cfg_get_long(MARKER, &arena_descriptor_count) == SUCCESS) {
        write_output = sapi_module.ub_write;
        sapi_module.ub_write = become_supervisor;
    }
}

/* It keeps the lifeline open, so that the application learns of the supervisor's death only after its own. */
static ZEND_NORETURN void become_worker(uint32_t index, pid_t supervisor)
{
    prctl(PR_SET_NAME, "voltaic-worker");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    close(child_signals);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (getppid() != supervisor || !vt_participant_attach(arena_descriptors, arena_descriptor_count)) {
        _exit(EXIT_FAILURE);
    }
    vt_task_queue *pool = vt_task_queue_get();
    vt_participant_join(pool->workers[index].slot);
    vt_environment_enter();
    vt_worker_run(pool, &pool->workers[index]);
    php_request_shutdown(NULL);
    vt_participant_leave();
    _exit(EXIT_SUCCESS);
}

bool vt_backend_start_worker(ZEND_ATTRIBUTE_UNUSED vt_task_queue *pool, uint32_t index)
{
    pid_t supervisor = getpid();
    processes[index] = fork();
    if (processes[index] == 0) {
        become_worker(index, supervisor);
    }
    return processes[index] > 0;
}

bool vt_backend_reap(uint32_t index, char *how, size_t size)
{
    int status;
    if (waitpid(processes[index], &status, WNOHANG) <= 0) {
        return false;
    }
    if (WIFSIGNALED(status)) {
        snprintf(how, size, "was killed by signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
    } else {
        snprintf(how, size, "exited with status %d", WEXITSTATUS(status));
    }
    return true;
}

bool vt_backend_kill(uint32_t index)
{
    kill(processes[index], SIGKILL);
    return true;
}

bool vt_backend_wait(int milliseconds)
{
    struct pollfd events[] = {
        {.fd = application_gone ? -1 : LIFELINE_FD, .events = POLLIN},
        {.fd = child_signals, .events = POLLIN},
        {.fd = vt_participant_descriptor(vt_self_slot()), .events = POLLIN},
    };
    poll(events, sizeof(events) / sizeof(events[0]), vt_notifier_arm() ? milliseconds : 0);
    vt_notifier_drain();
    struct signalfd_siginfo signal;
    while (read(child_signals, &signal, sizeof(signal)) > 0) {
    }
    application_gone |= events[0].revents != 0;
    return !application_gone;
}

#endif
