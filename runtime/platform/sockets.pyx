"""Calls on sockets. None of them waits: the Basis polls, and tries again.

An address is three numbers and a text: its family, an Internet host and port, and a Unix path.
"""

from libc.errno cimport ENAMETOOLONG
from libc.stdint cimport int64_t, uint16_t, uint32_t
from libc.string cimport memcpy, memset, strlen

from gvm.runtime.platform.calls cimport (
    UNKNOWN, fail_with, gvm_absolute_path, gvm_adopt, gvm_may_open, named, number, number_count,
    reply, reply_filled, reply_room, text,
)
from gvm.runtime.platform.interface cimport Platform, Text, append

cdef extern from "<fcntl.h>" nogil:
    enum:
        F_SETFD
        FD_CLOEXEC
    int fcntl(int descriptor, int command, ...)

cdef extern from "<netinet/in.h>" nogil:
    cdef struct in_addr:
        uint32_t s_addr
    cdef struct sockaddr_in:
        uint16_t sin_port
        in_addr sin_addr
    uint16_t htons(uint16_t)
    uint16_t ntohs(uint16_t)
    uint32_t htonl(uint32_t)
    uint32_t ntohl(uint32_t)

cdef extern from "<string.h>" nogil:
    size_t strnlen(const char* text, size_t most)

cdef extern from "<sys/ioctl.h>" nogil:
    enum:
        FIONREAD
    int ioctl(int descriptor, unsigned long request, ...)

cdef extern from "<sys/socket.h>" nogil:
    ctypedef unsigned int socklen_t
    cdef struct sockaddr:
        unsigned short sa_family
    cdef struct sockaddr_storage:
        pass
    enum:
        AF_INET
        AF_UNIX
        MSG_DONTWAIT
        MSG_NOSIGNAL
    int accept(int socket, sockaddr* address, socklen_t* length)
    int bind(int socket, const sockaddr* address, socklen_t length)
    int connect(int socket, const sockaddr* address, socklen_t length)
    int getpeername(int socket, sockaddr* address, socklen_t* length)
    int getsockname(int socket, sockaddr* address, socklen_t* length)
    int getsockopt(int socket, int level, int option, void* value, socklen_t* length)
    int listen(int socket, int backlog)
    ssize_t recvfrom(int socket, void* room, size_t count, int flags, sockaddr*, socklen_t*)
    ssize_t sendto(int socket, const void* data, size_t count, int flags, sockaddr*, socklen_t)
    int setsockopt(int socket, int level, int option, const void* value, socklen_t length)
    int shutdown(int socket, int how)
    int sockatmark(int socket)
    int socket(int family, int kind, int protocol)
    int socketpair(int family, int kind, int protocol, int* ends)

cdef extern from "<sys/un.h>" nogil:
    cdef struct sockaddr_un:
        char sun_path[1]

cdef enum:
    MAX_OPTION_INTS = 2  # A `struct linger`.
    # A larger request gets this much, which is more than any datagram holds.
    MAX_RECEIVED_BYTES = 1 << 24

cdef union Fields:
    sockaddr common
    sockaddr_in internet
    sockaddr_un local
    sockaddr_storage largest

cdef struct Address:
    Fields fields
    socklen_t length


cdef inline size_t path_offset(Address* address) noexcept nogil:
    return <char*>address.fields.local.sun_path - <char*>&address.fields


cdef int read_address(Platform* p, size_t first, Address* address) noexcept nogil:
    """From the numbers that start at `first`, and the first text."""
    address.fields.common.sa_family = number(p, first)
    if number(p, first) != AF_UNIX:
        address.fields.internet.sin_addr.s_addr = htonl(number(p, first + 1))
        address.fields.internet.sin_port = htons(number(p, first + 2))
        address.length = sizeof(sockaddr_in)
        return 0
    cdef Text path = p.texts[0]
    if path.length and path.start[0]:  # A leading NUL marks a name that is no file.
        path.start = gvm_absolute_path(p, text(p, 0))
        path.length = strlen(path.start)
    if path.length >= sizeof(address.fields.local.sun_path):
        return fail_with(ENAMETOOLONG)
    memcpy(address.fields.local.sun_path, path.start, path.length)
    address.length = path_offset(address) + path.length
    return 0


cdef int64_t reply_address(Platform* p, int64_t result, Address* address) noexcept nogil:
    """Passes on the result of the function that filled it in. The path follows any other text."""
    if result < 0:
        return -1
    cdef bint is_internet = address.fields.common.sa_family == AF_INET
    cdef const char* path = address.fields.local.sun_path
    cdef bint is_file = address.fields.common.sa_family == AF_UNIX and path[0] != 0
    cdef size_t length = min(<size_t>address.length, sizeof(Fields))
    reply(p, address.fields.common.sa_family)
    reply(p, ntohl(address.fields.internet.sin_addr.s_addr) if is_internet else 0)
    reply(p, ntohs(address.fields.internet.sin_port) if is_internet else 0)
    if not is_internet and length > path_offset(address):
        length -= path_offset(address)
        append(p, &p.reply_text, path, strnlen(path, length) if is_file else length)
    return result


cdef int adopt(Platform* p, int descriptor) noexcept nogil:
    """A program that this one starts must not keep the connection open."""
    if descriptor >= 0:
        fcntl(descriptor, F_SETFD, FD_CLOEXEC)
    return gvm_adopt(p, descriptor)


cdef int make_pair(Platform* p) noexcept nogil:
    cdef int ends[2]
    if not gvm_may_open(p) or socketpair(number(p, 0), number(p, 1), number(p, 2), ends) < 0:
        return -1
    reply(p, ends[0])
    reply(p, ends[1])
    return min(adopt(p, ends[0]), adopt(p, ends[1]))


cdef int64_t send(Platform* p, Address* address) noexcept nogil:
    """Takes a socket, flags, the start and count of a part of the second text, and any address."""
    cdef bint has_address = number_count(p) > 4
    if has_address and read_address(p, 4, address) < 0:
        return -1
    return sendto(
        number(p, 0), p.texts[1].start + number(p, 2), number(p, 3),
        number(p, 1) | MSG_DONTWAIT | MSG_NOSIGNAL,
        &address.fields.common if has_address else <sockaddr*>NULL,
        address.length if has_address else 0,
    )


cdef int64_t receive(Platform* p, Address* sender) noexcept nogil:
    """Takes a socket, flags and a count."""
    cdef size_t count = min(number(p, 2), <int64_t>MAX_RECEIVED_BYTES)
    cdef char* room = reply_room(p, count)
    if room == NULL:
        return -1
    cdef int64_t result = recvfrom(
        number(p, 0), room, count, number(p, 1) | MSG_DONTWAIT, &sender.fields.common,
        &sender.length,
    )
    return reply_address(p, reply_filled(p, result), sender)


cdef int get_option(Platform* p) noexcept nogil:
    cdef int values[MAX_OPTION_INTS]
    cdef socklen_t index, length = sizeof(values)
    if getsockopt(number(p, 0), number(p, 1), number(p, 2), values, &length) < 0:
        return -1
    for index in range(length // sizeof(int)):
        reply(p, values[index])
    return 0


cdef int set_option(Platform* p) noexcept nogil:
    cdef int values[MAX_OPTION_INTS]
    cdef size_t index, count = number_count(p) - 3
    for index in range(count):
        values[index] = number(p, 3 + index)
    return setsockopt(number(p, 0), number(p, 1), number(p, 2), values, count * sizeof(int))


cdef public int64_t gvm_serve_sockets(Platform* p) noexcept nogil:
    cdef Address address
    cdef sockaddr* fields = &address.fields.common
    cdef int count = 0
    memset(&address, 0, sizeof(address))
    address.length = sizeof(Fields)
    if named(p, "sendto"):
        return send(p, &address)
    if named(p, "recvfrom"):
        return receive(p, &address)
    if named(p, "socket"):
        return adopt(p, socket(number(p, 0), number(p, 1), number(p, 2))) if gvm_may_open(p) else -1
    if named(p, "socketpair"):
        return make_pair(p)
    if named(p, "bind"):
        return read_address(p, 1, &address) or bind(number(p, 0), fields, address.length)
    if named(p, "connect"):
        return read_address(p, 1, &address) or connect(number(p, 0), fields, address.length)
    if named(p, "listen"):
        return listen(number(p, 0), number(p, 1))
    if named(p, "accept"):
        if not gvm_may_open(p):
            return -1
        return reply_address(p, adopt(p, accept(number(p, 0), fields, &address.length)), &address)
    if named(p, "shutdown"):
        return shutdown(number(p, 0), number(p, 1))
    if named(p, "getsockname"):
        return reply_address(p, getsockname(number(p, 0), fields, &address.length), &address)
    if named(p, "getpeername"):
        return reply_address(p, getpeername(number(p, 0), fields, &address.length), &address)
    if named(p, "getsockopt"):
        return get_option(p)
    if named(p, "setsockopt"):
        return set_option(p)
    if named(p, "sockatmark"):
        return sockatmark(number(p, 0))
    if named(p, "FIONREAD"):
        return -1 if ioctl(number(p, 0), FIONREAD, &count) < 0 else count
    return UNKNOWN
