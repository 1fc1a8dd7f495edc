"""Looks up users, groups, hosts, protocols and services. A call gives 1 if it finds one, or 0."""

from libc.stdint cimport int64_t, uint16_t, uint32_t
from libc.string cimport memcpy
from posix.types cimport gid_t, uid_t

from gvm.runtime.platform.calls cimport (
    UNKNOWN, named, number, poll, reply, reply_name, reply_names, text,
)
from gvm.runtime.platform.interface cimport Platform

cdef extern from "<grp.h>" nogil:
    cdef struct group:
        char* gr_name
        gid_t gr_gid
        char** gr_mem
    group* getgrgid(gid_t number)
    group* getgrnam(const char* name)

cdef extern from "<netdb.h>" nogil:
    cdef struct hostent:
        char* h_name
        char** h_aliases
        char** h_addr_list
    cdef struct protoent:
        char* p_name
        char** p_aliases
        int p_proto
    cdef struct servent:
        char* s_name
        char** s_aliases
        int s_port
        char* s_proto
    enum:
        AF_INET
    hostent* gethostbyaddr(const void* address, unsigned int length, int family)
    hostent* gethostbyname(const char* name)
    protoent* getprotobyname(const char* name)
    protoent* getprotobynumber(int number)
    servent* getservbyname(const char* name, const char* protocol)
    servent* getservbyport(int port, const char* protocol)

cdef extern from "<netinet/in.h>" nogil:
    uint16_t htons(uint16_t)
    uint16_t ntohs(uint16_t)
    uint32_t htonl(uint32_t)
    uint32_t ntohl(uint32_t)

cdef extern from "<pwd.h>" nogil:
    cdef struct passwd:
        char* pw_name
        uid_t pw_uid
        gid_t pw_gid
        char* pw_dir
        char* pw_shell
    passwd* getpwnam(const char* name)
    passwd* getpwuid(uid_t number)

cdef extern from * nogil:
    int SEQUENTIAL "__ATOMIC_SEQ_CST"
    int exchange "__atomic_exchange_n" (int* place, int number, int order)

cdef int is_in_use  # The functions return static memory, and machines may run in several threads.


cdef int reply_user(Platform* p, const passwd* user) noexcept nogil:
    if user != NULL:
        reply(p, user.pw_uid)
        reply(p, user.pw_gid)
        reply_name(p, user.pw_name)
        reply_name(p, user.pw_dir)
        reply_name(p, user.pw_shell)
    return user != NULL


cdef int reply_group(Platform* p, const group* entry) noexcept nogil:
    if entry != NULL:
        reply(p, entry.gr_gid)
        reply_name(p, entry.gr_name)
        reply_names(p, entry.gr_mem)
    return entry != NULL


cdef int reply_host(Platform* p, const hostent* host) noexcept nogil:
    cdef uint32_t address = 0
    cdef size_t index = 0
    if host != NULL:
        while host.h_addr_list[index] != NULL:
            memcpy(&address, host.h_addr_list[index], sizeof(address))
            reply(p, ntohl(address))
            index += 1
        reply_name(p, host.h_name)
        reply_names(p, host.h_aliases)
    return host != NULL


cdef int reply_protocol(Platform* p, const protoent* protocol) noexcept nogil:
    if protocol != NULL:
        reply(p, protocol.p_proto)
        reply_name(p, protocol.p_name)
        reply_names(p, protocol.p_aliases)
    return protocol != NULL


cdef int reply_service(Platform* p, const servent* service) noexcept nogil:
    if service != NULL:
        reply(p, ntohs(service.s_port))
        reply_name(p, service.s_proto)
        reply_name(p, service.s_name)
        reply_names(p, service.s_aliases)
    return service != NULL


cdef const char* optional_text(Platform* p, int position) noexcept nogil:
    return text(p, position) if position < p.text_count else <const char*>NULL


cdef int look_up(Platform* p) noexcept nogil:
    cdef uint32_t address
    if named(p, "getpwuid"):
        return reply_user(p, getpwuid(number(p, 0)))
    if named(p, "getpwnam"):
        return reply_user(p, getpwnam(text(p, 0)))
    if named(p, "getgrgid"):
        return reply_group(p, getgrgid(number(p, 0)))
    if named(p, "getgrnam"):
        return reply_group(p, getgrnam(text(p, 0)))
    if named(p, "gethostbyaddr"):
        address = htonl(number(p, 0))
        return reply_host(p, gethostbyaddr(&address, sizeof(address), AF_INET))
    if named(p, "gethostbyname"):
        return reply_host(p, gethostbyname(text(p, 0)))
    if named(p, "getprotobynumber"):
        return reply_protocol(p, getprotobynumber(number(p, 0)))
    if named(p, "getprotobyname"):
        return reply_protocol(p, getprotobyname(text(p, 0)))
    if named(p, "getservbyport"):
        return reply_service(p, getservbyport(htons(number(p, 0)), optional_text(p, 0)))
    if named(p, "getservbyname"):
        return reply_service(p, getservbyname(text(p, 0), optional_text(p, 1)))
    return UNKNOWN


cdef public int64_t gvm_serve_databases(Platform* p) noexcept nogil:
    while exchange(&is_in_use, True, SEQUENTIAL):
        poll(NULL, 0, 1)
    cdef int result = look_up(p)
    exchange(&is_in_use, False, SEQUENTIAL)
    return result
