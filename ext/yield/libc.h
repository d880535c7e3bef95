/* Our stand-ins for libc's blocking functions. Each behaves as libc's does, and calls that unless a guarded call is
 * waiting. Once that call has been cut short, they fail with ECANCELED instead of waiting. */
#ifndef VOLTAIC_YIELD_LIBC_H
#define VOLTAIC_YIELD_LIBC_H

#include "ext/yield/waiting.h"

#include <netdb.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/wait.h>

/* The functions that PHP was calling, which are a preloaded library's if there is one. */
typedef struct vt_libc_functions {
    int (*poll)(struct pollfd *, nfds_t, int);
    int (*select)(int, fd_set *, fd_set *, fd_set *, struct timeval *);
    unsigned (*sleep)(unsigned);
    int (*usleep)(useconds_t);
    int (*nanosleep)(const struct timespec *, struct timespec *);
    int (*connect)(int, const struct sockaddr *, socklen_t);
    int (*accept)(int, struct sockaddr *, socklen_t *);
    int (*accept4)(int, struct sockaddr *, socklen_t *, int);
    ssize_t (*recv)(int, void *, size_t, int);
    ssize_t (*recvfrom)(int, void *, size_t, int, struct sockaddr *, socklen_t *);
    ssize_t (*recvmsg)(int, struct msghdr *, int);
    ssize_t (*send)(int, const void *, size_t, int);
    ssize_t (*sendto)(int, const void *, size_t, int, const struct sockaddr *, socklen_t);
    ssize_t (*read)(int, void *, size_t);
    ssize_t (*write)(int, const void *, size_t);
    pid_t (*waitpid)(pid_t, int *, int);
    pid_t (*wait4)(pid_t, int *, int, struct rusage *);
    FILE *(*popen)(const char *, const char *);
    int (*pclose)(FILE *);
    int (*flock)(int, int);
    int (*getaddrinfo)(const char *, const char *, const struct addrinfo *, struct addrinfo **);
    int (*gethostbyname_r)(const char *, struct hostent *, char *, size_t, struct hostent **, int *);
    int (*getnameinfo)(const struct sockaddr *, socklen_t, char *, socklen_t, char *, socklen_t, int);
    int (*sigaction)(int, const struct sigaction *, struct sigaction *);
} vt_libc_functions;

extern vt_libc_functions vt_libc;

/* libc_poll.c */
int vt_libc_poll(struct pollfd *fds, nfds_t count, int timeout);
int vt_libc_select(int limit, fd_set *readable, fd_set *writable, fd_set *exceptional, struct timeval *timeout);
unsigned vt_libc_sleep(unsigned seconds);
int vt_libc_usleep(useconds_t microseconds);
int vt_libc_nanosleep(const struct timespec *duration, struct timespec *left);

/* While this is set, poll() asks it instead of waiting when nothing is ready, and then reports a timeout. */
extern TSRM_TLS void (*vt_poll_recorder)(const struct pollfd *fds, nfds_t count, uint64_t deadline);

/* libc_io.c */
int vt_libc_connect(int fd, const struct sockaddr *address, socklen_t size);
int vt_libc_accept(int fd, struct sockaddr *address, socklen_t *size);
int vt_libc_accept4(int fd, struct sockaddr *address, socklen_t *size, int flags);
ssize_t vt_libc_recv(int fd, void *buffer, size_t size, int flags);
ssize_t vt_libc_recvfrom(int fd, void *buffer, size_t size, int flags, struct sockaddr *from, socklen_t *from_size);
ssize_t vt_libc_recvmsg(int fd, struct msghdr *message, int flags);
ssize_t vt_libc_send(int fd, const void *buffer, size_t size, int flags);
ssize_t vt_libc_sendto(int fd, const void *buffer, size_t size, int flags, const struct sockaddr *to,
                       socklen_t to_size);
ssize_t vt_libc_read(int fd, void *buffer, size_t size);
ssize_t vt_libc_write(int fd, const void *buffer, size_t size);
int vt_libc_flock(int fd, int operation);

/* libc_children.c */
pid_t vt_libc_waitpid(pid_t pid, int *status, int options);
pid_t vt_libc_wait4(pid_t pid, int *status, int options, struct rusage *usage);
pid_t vt_libc_wait3(int *status, int options, struct rusage *usage);
pid_t vt_libc_wait(int *status);
FILE *vt_libc_popen(const char *command, const char *mode);
int vt_libc_pclose(FILE *file);

/* libc_sigpipe.c, for libcurl alone */
int vt_libc_sigaction(int signal, const struct sigaction *action, struct sigaction *previous);

/* libc_lookup.c */
int vt_libc_getaddrinfo(const char *host, const char *service, const struct addrinfo *hints, struct addrinfo **result);
int vt_libc_gethostbyname_r(const char *name, struct hostent *entry, char *buffer, size_t size, struct hostent **result,
                            int *error);
int vt_libc_getnameinfo(const struct sockaddr *address, socklen_t size, char *host, socklen_t host_size, char *service,
                        socklen_t service_size, int flags);
void vt_lookups_deactivate(void);

#endif
