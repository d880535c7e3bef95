#include "ext/offload/standard_streams.h"

#include "ext/compat.h"
#include "loop/descriptor.h"
#include "loop/fork.h"

#include <sys/socket.h>

#define STREAM_COUNT 2

typedef struct file_identity {
    dev_t device;
    ino_t inode;
} file_identity;

/* A one-byte datagram that carries both descriptors. */
typedef struct message {
    struct msghdr header;
    struct iovec body;
    char byte;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(STREAM_COUNT * sizeof(int))];
} message;

static int sending_end = -1, receiving_end = -1;
static bool holds_message;
static file_identity published[STREAM_COUNT];
static const zval *constants[STREAM_COUNT]; /* The application's, while the socket is open. */
ZEND_TLS uint32_t followed_version;

static const zval *constant_of(int descriptor)
{
    const zval *constant = zend_get_constant_str(descriptor == STDOUT_FILENO ? "STDOUT" : "STDERR", strlen("STDOUT"));
    return constant && Z_TYPE_P(constant) == IS_RESOURCE ? constant : NULL;
}

static bool was_closed(const zval *constant)
{
    return constant && Z_RES_TYPE_P(constant) < 0;
}

/*
 * All zero if the workers must not have it. A closed stream's number goes to whatever is opened next, and a worker that
 * held a connection or a command's pipe would keep its other end from ever seeing it close.
 */
static file_identity identify(int descriptor)
{
    struct stat file;
    if (fstat(descriptor, &file) != 0) {
        return (file_identity){0};
    }
    bool is_log = S_ISCHR(file.st_mode) || (S_ISREG(file.st_mode) && file.st_nlink > 0);
    bool is_inheritable = fcntl(descriptor, F_GETFD) == 0;
    bool is_usable =
        was_closed(constant_of(descriptor)) ? is_log || (S_ISFIFO(file.st_mode) && is_inheritable) : is_inheritable;
    return is_usable ? (file_identity){file.st_dev, file.st_ino} : (file_identity){0};
}

int vt_standard_stream(int descriptor)
{
    return identify(descriptor).inode ? descriptor : -1;
}

bool vt_standard_streams_open(void)
{
    int ends[2];
    vt_on_fork(vt_standard_streams_close);
    vt_standard_streams_close();
    if (socketpair(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends) != 0) {
        return false;
    }
    sending_end = vt_above_standard_streams(ends[0]);
    receiving_end = vt_above_standard_streams(ends[1]);
    for (int i = 0; i < STREAM_COUNT; i++) {
        published[i] = identify(STDOUT_FILENO + i);
        constants[i] = constant_of(STDOUT_FILENO + i);
    }
    return sending_end >= 0 && receiving_end >= 0;
}

int vt_standard_streams_socket(void)
{
    return receiving_end;
}

void vt_standard_streams_close(void)
{
    if (sending_end >= 0) {
        close(sending_end);
    }
    if (receiving_end >= 0) {
        close(receiving_end);
    }
    sending_end = receiving_end = -1;
    holds_message = false;
}

/* Returns where the descriptors are. */
static struct cmsghdr *prepare(message *message)
{
    *message = (struct message){.body = {&message->byte, 1}};
    message->header = (struct msghdr){.msg_iov = &message->body,
                                      .msg_iovlen = 1,
                                      .msg_control = message->control,
                                      .msg_controllen = sizeof(message->control)};
    return (struct cmsghdr *)message->control;
}

/* The socket is never empty in between, since a worker may be reading it. */
static bool replace_message(const int descriptors[static STREAM_COUNT])
{
    message message;
    struct cmsghdr *rights = prepare(&message);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    rights->cmsg_len = CMSG_LEN(STREAM_COUNT * sizeof(int));
    memcpy(CMSG_DATA(rights), descriptors, STREAM_COUNT * sizeof(int));
    if (sendmsg(sending_end, &message.header, 0) < 0) {
        return false;
    }
    if (holds_message) {
        (void)recv(receiving_end, &message.byte, 1, 0);
    }
    return holds_message = true;
}

bool vt_standard_streams_publish(vt_task_queue *queue)
{
    if (EXPECTED(sending_end < 0 || (!was_closed(constants[0]) && !was_closed(constants[1])))) {
        return true;
    }
    file_identity now[STREAM_COUNT] = {identify(STDOUT_FILENO), identify(STDERR_FILENO)};
    if (memcmp(now, published, sizeof(now)) == 0) {
        return true;
    }
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere < 0) {
        return false;
    }
    bool sent =
        replace_message((int[]){now[0].inode ? STDOUT_FILENO : nowhere, now[1].inode ? STDERR_FILENO : nowhere});
    close(nowhere);
    if (!sent) {
        return false;
    }
    memcpy(published, now, sizeof(now));
    queue->streams_version++;
    vt_notify(queue->supervisor_slot);
    for (uint32_t i = 0; i < queue->places; i++) {
        vt_notify(queue->workers[i].slot);
    }
    return true;
}

void vt_standard_streams_attach(int socket, const vt_task_queue *queue)
{
    fcntl(socket, F_SETFD, FD_CLOEXEC);
    receiving_end = socket;
    vt_standard_streams_follow(queue);
}

/* A worker's STDOUT and STDERR are streams on descriptors of their own. */
static void redirect(int descriptor, int file)
{
#ifndef ZTS
    dup2(file, descriptor);
#endif
    const zval *constant = constant_of(descriptor);
    int own;
    if (constant && Z_RES_TYPE_P(constant) == php_file_le_stream() &&
        php_stream_cast(Z_RES_VAL_P(constant), PHP_STREAM_AS_FD, (void **)&own, false) == SUCCESS &&
        own != descriptor) {
        dup3(file, own, O_CLOEXEC);
    }
}

void vt_standard_streams_follow(const vt_task_queue *queue)
{
    uint32_t version = queue->streams_version;
    if (EXPECTED(version == followed_version)) {
        return;
    }
    message message;
    const struct cmsghdr *rights = prepare(&message);
    ssize_t length = recvmsg(receiving_end, &message.header, MSG_PEEK | MSG_CMSG_CLOEXEC);
    size_t count = length > 0 && rights->cmsg_len ? (rights->cmsg_len - CMSG_LEN(0)) / sizeof(int) : 0;
    int files[STREAM_COUNT];
    memcpy(files, CMSG_DATA(rights), sizeof(files));
    for (size_t i = 0; i < count; i++) {
        redirect(STDOUT_FILENO + (int)i, files[i]);
        close(files[i]);
    }
    /* At the descriptor limit fewer arrive, and the next task tries again. */
    followed_version = length < 0 || count == STREAM_COUNT ? version : followed_version;
}
