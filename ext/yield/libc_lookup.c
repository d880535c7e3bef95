/* Name look-ups, which run on a thread. Each works on copies, since its call may be cut short. */
#include "ext/yield/background.h"
#include "ext/yield/libc.h"

#include <arpa/inet.h>

/* Room for some hundreds of addresses. */
#define HOST_BUFFER_SIZE 32768

typedef struct {
    vt_background_job job;
    struct addrinfo hints, *result;
    char service[NI_MAXSERV];
    bool has_service;
    int outcome, error;
    char host[];
} address_lookup;

static void find_addresses(vt_background_job *job)
{
    address_lookup *self = (address_lookup *)job;
    self->outcome =
        vt_libc.getaddrinfo(self->host, self->has_service ? self->service : NULL, &self->hints, &self->result);
    self->error = errno;
}

static void free_addresses(vt_background_job *job)
{
    const address_lookup *self = (address_lookup *)job;
    if (self->outcome == 0) {
        freeaddrinfo(self->result);
    }
}

static bool is_numeric(const char *host)
{
    struct in6_addr address;
    return inet_pton(AF_INET, host, &address) == 1 || inet_pton(AF_INET6, host, &address) == 1;
}

int vt_libc_getaddrinfo(const char *host, const char *service, const struct addrinfo *hints, struct addrinfo **result)
{
    bool may_wait = host && hints && !(hints->ai_flags & AI_NUMERICHOST) && !is_numeric(host) &&
                    (!service || strlen(service) < NI_MAXSERV);
    vt_blocking_call *call = may_wait ? vt_waiting_call() : NULL;
    if (!call) {
        return vt_libc.getaddrinfo(host, service, hints, result);
    }
    address_lookup *self = pecalloc(1, sizeof(address_lookup) + strlen(host) + 1, true);
    self->job = (vt_background_job){.run = find_addresses, .abandon = free_addresses};
    self->hints = *hints;
    self->has_service = service != NULL;
    strlcpy(self->service, service ? service : "", sizeof(self->service));
    memcpy(self->host, host, strlen(host) + 1);
    if (!vt_background_run(call, &self->job)) {
        return EAI_FAIL;
    }
    int outcome = self->outcome, error = self->error;
    *result = self->result;
    free(self);
    errno = error;
    return outcome;
}

typedef struct {
    vt_background_job job;
    struct hostent entry, *result;
    int outcome, error;
    char buffer[HOST_BUFFER_SIZE];
    char name[];
} host_lookup;

/* All coroutines share the buffer that PHP passes, so the answer stays in this one. PHP reads it before it runs other
 * code, so the next look-up may free it. */
ZEND_TLS host_lookup *last_host;

static void find_host(vt_background_job *job)
{
    host_lookup *self = (host_lookup *)job;
    self->outcome = vt_libc.gethostbyname_r(self->name, &self->entry, self->buffer, sizeof(self->buffer), &self->result,
                                            &self->error);
}

int vt_libc_gethostbyname_r(const char *name, struct hostent *entry, char *buffer, size_t size, struct hostent **result,
                            int *error)
{
    vt_blocking_call *call = is_numeric(name) ? NULL : vt_waiting_call();
    if (!call) {
        return vt_libc.gethostbyname_r(name, entry, buffer, size, result, error);
    }
    host_lookup *self = pecalloc(1, sizeof(host_lookup) + strlen(name) + 1, true);
    self->job = (vt_background_job){.run = find_host};
    memcpy(self->name, name, strlen(name) + 1);
    *result = NULL;
    *error = NO_RECOVERY;
    if (!vt_background_run(call, &self->job)) {
        return errno = ECANCELED;
    }
    vt_lookups_deactivate();
    last_host = self;
    *result = self->result;
    *error = self->error;
    /* ERANGE would have PHP grow its own buffer and ask again, for ever. */
    return errno = self->outcome == ERANGE ? ENOMEM : self->outcome;
}

void vt_lookups_deactivate(void)
{
    free(last_host);
    last_host = NULL;
}

typedef struct {
    vt_background_job job;
    struct sockaddr_storage address;
    socklen_t size, host_size;
    int flags, outcome;
    char host[];
} name_lookup;

static void find_name(vt_background_job *job)
{
    name_lookup *self = (name_lookup *)job;
    self->outcome = vt_libc.getnameinfo((struct sockaddr *)&self->address, self->size, self->host, self->host_size,
                                        NULL, 0, self->flags);
}

int vt_libc_getnameinfo(const struct sockaddr *address, socklen_t size, char *host, socklen_t host_size, char *service,
                        socklen_t service_size, int flags)
{
    bool may_wait = host && !service && !(flags & NI_NUMERICHOST) && size <= sizeof(struct sockaddr_storage);
    vt_blocking_call *call = may_wait ? vt_waiting_call() : NULL;
    if (!call) {
        return vt_libc.getnameinfo(address, size, host, host_size, service, service_size, flags);
    }
    name_lookup *self = pecalloc(1, sizeof(name_lookup) + host_size, true);
    *self = (name_lookup){.job.run = find_name, .size = size, .host_size = host_size, .flags = flags};
    memcpy(&self->address, address, size);
    if (!vt_background_run(call, &self->job)) {
        return EAI_FAIL;
    }
    int outcome = self->outcome;
    memcpy(host, self->host, host_size);
    free(self);
    return outcome;
}
