/*
 * Workers as processes, on a PHP that is not thread-safe.
 *
 * The application executes its own binary once more, with its own configuration, and that process supervises: it forks
 * the workers from a request in which nothing has run. So they hold nothing of the application's, share one opcache,
 * and are quick to replace. The supervisor is not the application's child, lest pcntl_wait() wait for it. A socket
 * pair, on which nothing is sent, tells each side when the other has gone.
 */
#include "ext/offload/worker_backend.h"

#ifndef ZTS

#include "ext/offload/configuration.h"
#include "ext/offload/credentials.h"
#include "ext/offload/environment.h"
#include "ext/offload/exceptions.h"
#include "ext/offload/launch.h"
#include "ext/offload/process_title.h"
#include "ext/offload/restrictions.h"
#include "ext/offload/standard_streams.h"
#include "ext/offload/supervisor.h"
#include "ext/offload/worker.h"
#include "loop/clock.h"
#include "loop/descriptor.h"
#include "loop/fork.h"
#include "loop/thread.h"

#include <SAPI.h>
#include <php_main.h>
#include <poll.h>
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
    RESTRICTIONS_FD,
    APPLICATION_FD,
    OUTPUT_FD, /* It becomes standard output once it is certain that phpinfo() will not be printed. */
    STREAMS_FD,
    FIRST_ARENA_FD,
    MAX_FDS = FIRST_ARENA_FD + VT_MAX_PARTICIPANTS + 1,
};

/*
 * A service manager sends these to every process of a service. Only the application decides what they mean: it may
 * want to finish its tasks, and if it ends, so do the others.
 */
static const int application_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
#define APPLICATION_SIGNAL_COUNT (sizeof(application_signals) / sizeof(application_signals[0]))

const char vt_backend_kind[] = "process";

/* The application's side. */

static int supervisor_socket = -1;
static pthread_t supervisor_monitor;
static _Atomic bool supervisor_gone;
static uint32_t application_slot;

/* The same binary has the same opcodes and extensions. A web server that embeds PHP cannot serve as one. */
static const char *php_binary(void)
{
    bool runs_alone = strstr(sapi_module.name, "cli") || strstr(sapi_module.name, "cgi");
    return !runs_alone ? PHP_BINDIR "/php" : PG(php_binary) ? PG(php_binary) : "/proc/self/exe";
}

/* A file in memory, or -1. */
static int create_file(const char *name, const zend_string *content)
{
    int file = memfd_create(name, MFD_CLOEXEC);
    if (file >= 0 && pwrite(file, ZSTR_VAL(content), ZSTR_LEN(content), 0) != (ssize_t)ZSTR_LEN(content)) {
        close(file);
        return -1;
    }
    return file;
}

static int create_configuration(int arena_descriptors)
{
    smart_str text = {0};
    vt_configuration_write(&text);
    smart_str_append_printf(&text, MARKER "=%d\n", arena_descriptors);
    int file = create_file("php.ini", text.s);
    smart_str_free(&text);
    return file;
}

static void close_if_open(int descriptor)
{
    if (descriptor >= 0) {
        close(descriptor);
    }
}

/* Returns an error number or 0. */
static int launch_supervisor(const vt_task_queue *queue, const zend_string *restrictions, int application_socket)
{
    int descriptors[MAX_FDS] = {
        [STDIN_FILENO] = -1,
        [STDOUT_FILENO] = -1,
        [STDERR_FILENO] = vt_standard_stream(STDERR_FILENO),
        [APPLICATION_FD] = application_socket,
        [OUTPUT_FD] = queue->under_web_server ? -1 : vt_standard_stream(STDOUT_FILENO),
        [STREAMS_FD] = vt_standard_streams_socket(),
    };
    int arena_descriptors = (int)vt_participant_descriptors(descriptors + FIRST_ARENA_FD);
    /* -i is the one option with which php, php-cgi and php-fpm all start a request and run no script. */
    const char *arguments[] = {php_binary(), "-n", "-c", "/proc/self/fd/3", "-i", NULL};
    vt_launch launch = {
        .arguments = arguments, .descriptors = descriptors, .descriptor_count = FIRST_ARENA_FD + arena_descriptors};
    sigemptyset(&launch.blocked_signals);
    for (size_t i = 0; i < APPLICATION_SIGNAL_COUNT; i++) {
        sigaddset(&launch.blocked_signals, application_signals[i]);
    }
    int configuration_file = descriptors[CONFIGURATION_FD] = create_configuration(arena_descriptors);
    int restrictions_file = descriptors[RESTRICTIONS_FD] = create_file("restrictions", restrictions);
    int error = configuration_file < 0 || restrictions_file < 0 ? errno : vt_launch_detached(&launch);
    close_if_open(configuration_file);
    close_if_open(restrictions_file);
    return error;
}

/* A thread, so that the news arrives whichever loop is running, and when none is. */
static void *monitor_supervisor(ZEND_ATTRIBUTE_UNUSED void *argument)
{
    char nothing;
    while (read(supervisor_socket, &nothing, 1) < 0 && errno == EINTR) {
    }
    supervisor_gone = true;
    vt_notify(application_slot);
    return NULL;
}

static void close_supervisor_socket(void)
{
    close_if_open(supervisor_socket);
    supervisor_socket = -1;
    supervisor_gone = false;
}

bool vt_backend_start(vt_task_queue *queue, const zend_string *restrictions)
{
    ZEND_ASSERT(supervisor_socket < 0 && "a queue has one supervisor at a time");
    vt_on_fork(close_supervisor_socket);
    application_slot = vt_self_slot();
    int ends[2], error;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        error = errno;
    } else {
        supervisor_socket = vt_above_standard_streams(ends[0]);
        error = supervisor_socket < 0 ? errno : launch_supervisor(queue, restrictions, ends[1]);
        error = error ? error : vt_thread_start(&supervisor_monitor, NULL, monitor_supervisor, NULL);
        close(ends[1]);
    }
    if (error) {
        close_supervisor_socket();
        zend_throw_exception_ex(vt_async_exception_ce, 0, "Cannot start the async pool with %s: %s", php_binary(),
                                strerror(error));
    }
    return !error;
}

static void stop_monitoring(void)
{
    shutdown(supervisor_socket, SHUT_RDWR);
    pthread_join(supervisor_monitor, NULL);
    close_supervisor_socket();
}

bool vt_backend_lost(void)
{
    if (!supervisor_gone) {
        return false;
    }
    stop_monitoring();
    return true;
}

bool vt_backend_join(vt_task_queue *queue, bool is_final)
{
    uint64_t deadline = vt_deadline((VT_STOP_MILLISECONDS + 1000) * VT_MILLISECOND);
    struct pollfd closed = {.fd = supervisor_socket, .events = POLLIN};
    while (poll(&closed, 1, (int)(vt_time_left(deadline) / VT_MILLISECOND)) < 0 && errno == EINTR) {
    }
    if (closed.revents || is_final) {
        stop_monitoring();
    }
    if (closed.revents) {
        vt_supervisor_bury(queue); /* In case it was killed meanwhile. */
    }
    return closed.revents;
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
static zend_string *restrictions_of_application; /* NULL in any process but a supervisor and its workers. */
static zend_result (*next_post_startup)(void);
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
    dup2(OUTPUT_FD, STDOUT_FILENO);
    close(OUTPUT_FD);
    close(CONFIGURATION_FD);
    fcntl(APPLICATION_FD, F_SETFD, FD_CLOEXEC);
    if (!attach_supervisor()) {
        perror("Voltaic cannot attach to the application's shared memory");
        _exit(EXIT_FAILURE);
    }
    vt_process_title_set("voltaic-pool", vt_task_queue_get()->application);
    vt_credentials_remember();
    vt_standard_streams_attach(STREAMS_FD, vt_task_queue_get());
    vt_environment_hook_server();
    vt_supervise(vt_task_queue_get());
    _exit(EXIT_SUCCESS);
}

/* PHP has registered every function, and opcache has yet to preload. */
static zend_result restrict_builtins(void)
{
    vt_restrictions_impose_builtins(restrictions_of_application);
    return next_post_startup ? next_post_startup() : SUCCESS;
}

static zend_string *read_restrictions(void)
{
    size_t size = (size_t)MAX(lseek(RESTRICTIONS_FD, 0, SEEK_END), 0);
    zend_string *content = zend_string_alloc(size, true);
    if (size == 0 || pread(RESTRICTIONS_FD, ZSTR_VAL(content), size, 0) != (ssize_t)size) {
        perror("Voltaic cannot read the application's restrictions");
        _exit(EXIT_FAILURE);
    }
    close(RESTRICTIONS_FD);
    return content;
}

void vt_backend_startup(void)
{
    if (cfg_get_long(MARKER, &arena_descriptor_count) == SUCCESS) {
        restrictions_of_application = read_restrictions();
        next_post_startup = zend_post_startup_cb;
        zend_post_startup_cb = restrict_builtins;
    }
}

void vt_backend_activate(void)
{
    /* Preloading has a request of its own. */
    if (restrictions_of_application && !php_during_module_startup()) {
        vt_restrictions_impose_settings(restrictions_of_application);
        write_output = sapi_module.ub_write;
        sapi_module.ub_write = become_supervisor;
    }
}

static void ignore_signal(ZEND_ATTRIBUTE_UNUSED int signal)
{
}

/* A handler, since commands that tasks run would inherit a signal that is blocked or ignored. */
static void handle_application_signals(void (*handler)(int signal))
{
    for (size_t i = 0; i < APPLICATION_SIGNAL_COUNT; i++) {
        struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART}, before;
        if (sigaction(application_signals[i], NULL, &before) == 0 &&
            (handler == ignore_signal || before.sa_handler == ignore_signal)) {
            sigaction(application_signals[i], &action, NULL);
        }
    }
}

/* A child that a task forks is an ordinary process, and nobody waits for it to end. */
static void leave_workers(void)
{
    static bool has_left;
    if (!has_left) {
        has_left = true;
        handle_application_signals(SIG_DFL);
        close(APPLICATION_FD);
    }
}

/* It keeps APPLICATION_FD open, so that the application learns of the supervisor's death only after its own. */
static ZEND_NORETURN void become_worker(uint32_t index, pid_t supervisor)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    close(child_signals);
    handle_application_signals(ignore_signal);
    vt_on_fork(leave_workers);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (getppid() != supervisor || !vt_participant_attach(arena_descriptors, arena_descriptor_count)) {
        _exit(EXIT_FAILURE);
    }
    vt_task_queue *queue = vt_task_queue_get();
    vt_process_title_set("voltaic-worker", vt_task_queue_get()->application);
    vt_participant_join(queue->workers[index].slot);
    vt_environment_enter();
    vt_worker_run(queue, &queue->workers[index]);
    php_request_shutdown(NULL);
    vt_participant_leave();
    _exit(EXIT_SUCCESS);
}

bool vt_backend_start_worker(ZEND_ATTRIBUTE_UNUSED vt_task_queue *queue, uint32_t index)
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
        {.fd = application_gone ? -1 : APPLICATION_FD, .events = POLLIN},
        {.fd = child_signals, .events = POLLIN},
        {.fd = vt_participant_descriptor(vt_self_slot()), .events = POLLIN},
    };
    poll(events, sizeof(events) / sizeof(events[0]), vt_notifier_arm() ? milliseconds : 0);
    vt_notifier_drain();
    vt_standard_streams_follow(vt_task_queue_get());
    struct signalfd_siginfo signal;
    while (read(child_signals, &signal, sizeof(signal)) > 0) {
    }
    application_gone |= events[0].revents != 0;
    return !application_gone;
}

#endif
