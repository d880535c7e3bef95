/* Operations that wait inside the kernel when their descriptor is in blocking mode. */
#include "ext/yield/libc.h"

#include <fcntl.h>
#include <sys/stat.h>

static bool is_blocking(int fd)
{
    int error = errno, flags = fcntl(fd, F_GETFL);
    errno = error;
    return flags >= 0 && !(flags & O_NONBLOCK);
}

static bool is_ready(int fd, short events)
{
    return vt_libc.poll(&(struct pollfd){.fd = fd, .events = events}, 1, 0) != 0;
}

/* One operation's wait on a socket, within its SO_RCVTIMEO or SO_SNDTIMEO. */
typedef struct {
    int fd;
    short events;
    uint64_t deadline; /* 0 until the first wait. */
} socket_wait;

static uint64_t socket_deadline(int fd, short events)
{
    struct timeval limit = {0};
    socklen_t size = sizeof(limit);
    getsockopt(fd, SOL_SOCKET, events == POLLIN ? SO_RCVTIMEO : SO_SNDTIMEO, &limit, &size);
    return timerisset(&limit) ? vt_deadline(vt_duration((double)limit.tv_sec + (double)limit.tv_usec / 1e6)) : VT_NEVER;
}

/* Returns true to try again. Otherwise sets errno, to EAGAIN after the socket's timeout. */
static bool await_socket(vt_blocking_call *call, socket_wait *wait)
{
    wait->deadline = wait->deadline ? wait->deadline : socket_deadline(wait->fd, wait->events);
    int ready = vt_blocking_call_wait_for(call, wait->fd, wait->events, wait->deadline);
    if (!ready) {
        errno = EAGAIN;
    }
    return ready > 0;
}

/* After an attempt with MSG_DONTWAIT. */
static bool should_retry(vt_blocking_call *call, socket_wait *wait, ssize_t outcome)
{
    return outcome < 0 && errno == EAGAIN && (wait->deadline || is_blocking(wait->fd)) && await_socket(call, wait);
}

/* The flags with which recv() never waits. */
#define IMMEDIATE_RECEIVE (MSG_DONTWAIT | MSG_OOB | MSG_ERRQUEUE)

ssize_t vt_libc_recvfrom(int fd, void *buffer, size_t size, int flags, struct sockaddr *from, socklen_t *from_size)
{
    bool peeks_at_all = (flags & MSG_WAITALL) && (flags & MSG_PEEK);
    vt_blocking_call *call = (flags & IMMEDIATE_RECEIVE) || peeks_at_all ? NULL : vt_waiting_call();
    if (!call) {
        return vt_libc.recvfrom(fd, buffer, size, flags, from, from_size);
    }
    bool wants_all = (flags & MSG_WAITALL) && vt_socket_has_option(fd, SO_TYPE, SOCK_STREAM);
    socket_wait wait = {fd, POLLIN, 0};
    size_t done = 0;
    ssize_t received;
    do {
        received = vt_libc.recvfrom(fd, (char *)buffer + done, size - done, flags | MSG_DONTWAIT, from, from_size);
        done += (size_t)MAX(received, 0);
    } while (received > 0 ? wants_all && done < size : should_retry(call, &wait, received));
    return done ? (ssize_t)done : received;
}

ssize_t vt_libc_recv(int fd, void *buffer, size_t size, int flags)
{
    return (flags & MSG_DONTWAIT) || !vt_guards_are_active ? vt_libc.recv(fd, buffer, size, flags)
                                                           : vt_libc_recvfrom(fd, buffer, size, flags, NULL, NULL);
}

ssize_t vt_libc_recvmsg(int fd, struct msghdr *message, int flags)
{
    vt_blocking_call *call = flags & (IMMEDIATE_RECEIVE | MSG_WAITALL) ? NULL : vt_waiting_call();
    socket_wait wait = {fd, POLLIN, 0};
    ssize_t received;
    do {
        received = vt_libc.recvmsg(fd, message, call ? flags | MSG_DONTWAIT : flags);
    } while (call && should_retry(call, &wait, received));
    return received;
}

/* A blocking send() returns only once everything is sent. */
static ssize_t send_all(vt_blocking_call *call, int fd, const char *buffer, size_t size, int flags,
                        const struct sockaddr *to, socklen_t to_size)
{
    socket_wait wait = {fd, POLLOUT, 0};
    size_t done = 0;
    ssize_t sent;
    do {
        sent = vt_libc.sendto(fd, buffer + done, size - done, flags | MSG_DONTWAIT, to, to_size);
        done += (size_t)MAX(sent, 0);
    } while (sent > 0 ? done < size : should_retry(call, &wait, sent));
    return done ? (ssize_t)done : sent;
}

ssize_t vt_libc_sendto(int fd, const void *buffer, size_t size, int flags, const struct sockaddr *to, socklen_t to_size)
{
    vt_blocking_call *call = flags & MSG_DONTWAIT ? NULL : vt_waiting_call();
    return call ? send_all(call, fd, buffer, size, flags, to, to_size)
                : vt_libc.sendto(fd, buffer, size, flags, to, to_size);
}

ssize_t vt_libc_send(int fd, const void *buffer, size_t size, int flags)
{
    vt_blocking_call *call = flags & MSG_DONTWAIT ? NULL : vt_waiting_call();
    return call ? send_all(call, fd, buffer, size, flags, NULL, 0) : vt_libc.send(fd, buffer, size, flags);
}

/* Returns false, with errno set, if accept() must fail instead. */
static bool await_client(int fd)
{
    vt_blocking_call *call = vt_waiting_call();
    if (!call || !vt_socket_has_option(fd, SO_ACCEPTCONN, 1)) {
        return true;
    }
    socket_wait wait = {fd, POLLIN, 0};
    while (!is_ready(fd, POLLIN) && is_blocking(fd)) {
        if (!await_socket(call, &wait)) {
            return false;
        }
    }
    return true;
}

int vt_libc_accept(int fd, struct sockaddr *address, socklen_t *size)
{
    return await_client(fd) ? vt_libc.accept(fd, address, size) : -1;
}

int vt_libc_accept4(int fd, struct sockaddr *address, socklen_t *size, int flags)
{
    return await_client(fd) ? vt_libc.accept4(fd, address, size, flags) : -1;
}

static int connect_without_waiting(int fd, const struct sockaddr *address, socklen_t size)
{
    int flags = fcntl(fd, F_GETFL);
    fcntl(fd, F_SETFL, flags | O_NONBLOCK);
    int outcome = vt_libc.connect(fd, address, size), error = errno;
    fcntl(fd, F_SETFL, flags);
    errno = error;
    return outcome;
}

int vt_libc_connect(int fd, const struct sockaddr *address, socklen_t size)
{
    vt_blocking_call *call = vt_waiting_call();
    if (call && call->abort.exception) {
        errno = ECANCELED; /* Clients reconnect and send their command again. */
        return -1;
    }
    if (!call || !is_blocking(fd)) {
        return vt_libc.connect(fd, address, size);
    }
    socket_wait wait = {fd, POLLOUT, socket_deadline(fd, POLLOUT)};
    int outcome;
    /* A Unix socket gives EAGAIN while its listener's backlog is full, and no event when there is room. */
    for (uint64_t pause = 0; (outcome = connect_without_waiting(fd, address, size)) < 0 && errno == EAGAIN &&
                             address->sa_family == AF_UNIX && vt_time_left(wait.deadline);) {
        if (!vt_blocking_call_back_off(call, &pause)) {
            return -1;
        }
    }
    if (outcome == 0 || errno != EINPROGRESS) {
        return outcome;
    }
    if (!await_socket(call, &wait)) {
        errno = errno == EAGAIN ? EINPROGRESS : errno;
        return -1;
    }
    return vt_libc.connect(fd, address, size); /* Reports how the attempt has ended. */
}

static mode_t type_of(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 ? status.st_mode & S_IFMT : 0;
}

/* Sockets are left alone here: PHP's streams use recv(), and what reads one with read() is php-fpm's own protocol. */
ssize_t vt_libc_read(int fd, void *buffer, size_t size)
{
    vt_blocking_call *call = size ? vt_waiting_call() : NULL;
    while (call && !is_ready(fd, POLLIN) && is_blocking(fd) && (fcntl(fd, F_GETFL) & O_ACCMODE) != O_WRONLY &&
           type_of(fd) != S_IFSOCK) {
        if (vt_blocking_call_wait_for(call, fd, POLLIN, VT_NEVER) < 0) {
            return -1;
        }
    }
    return vt_libc.read(fd, buffer, size);
}

/* A pipe that is writable takes PIPE_BUF bytes without waiting. */
static ssize_t write_to_pipe(vt_blocking_call *call, int fd, const char *buffer, size_t size)
{
    size_t done = 0;
    ssize_t written = 0;
    while (done < size && written >= 0) {
        if (is_ready(fd, POLLOUT)) {
            written = vt_libc.write(fd, buffer + done, MIN(size - done, PIPE_BUF));
            done += (size_t)MAX(written, 0);
        } else if (vt_blocking_call_wait_for(call, fd, POLLOUT, VT_NEVER) < 0) {
            written = -1;
        }
    }
    return done ? (ssize_t)done : written;
}

/* Standard output and error stay blocking, so that a log line is never split by another. */
ssize_t vt_libc_write(int fd, const void *buffer, size_t size)
{
    vt_blocking_call *call = fd > STDERR_FILENO && size ? vt_waiting_call() : NULL;
    if (call && fd == call->own_socket) {
        return send_all(call, fd, buffer, size, 0, NULL, 0);
    }
    if (call && type_of(fd) == S_IFIFO && is_blocking(fd) && (fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDONLY) {
        return write_to_pipe(call, fd, buffer, size);
    }
    return vt_libc.write(fd, buffer, size);
}

int vt_libc_flock(int fd, int operation)
{
    vt_blocking_call *call = operation & (LOCK_NB | LOCK_UN) ? NULL : vt_waiting_call();
    if (!call) {
        return vt_libc.flock(fd, operation);
    }
    int outcome;
    for (uint64_t pause = 0; (outcome = vt_libc.flock(fd, operation | LOCK_NB)) < 0 && errno == EWOULDBLOCK;) {
        if (!vt_blocking_call_back_off(call, &pause)) {
            break;
        }
    }
    return outcome;
}
