"""What the stock firmware 1.23 has on both a Pico W and an ESP32.

Both ports set the level EXTRA_FEATURES of py/mpconfig.h, and add a little in their mpconfigport.h.
Only modules that this project might use are listed. Before adding one, look it up for both ports.
"""

import array
import collections
import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


BUILTINS = _words("""
    ArithmeticError AssertionError AttributeError BaseException EOFError Ellipsis Exception
    GeneratorExit ImportError IndentationError IndexError KeyError KeyboardInterrupt LookupError
    MemoryError NameError NotImplemented NotImplementedError OSError OverflowError RuntimeError
    StopAsyncIteration StopIteration SyntaxError SystemExit TypeError UnicodeError ValueError
    ZeroDivisionError __debug__ __import__ __name__ abs all any bin bool bytearray bytes callable
    chr classmethod compile complex delattr dict dir divmod enumerate eval exec filter float
    frozenset getattr globals hasattr hash help hex id input int isinstance issubclass iter len
    list locals map max memoryview min next object oct open ord pow print property range repr
    reversed round set setattr slice sorted staticmethod str sum super tuple type zip
""")

_TLS = "CERT_NONE CERT_OPTIONAL CERT_REQUIRED PROTOCOL_TLS_CLIENT PROTOCOL_TLS_SERVER SSLContext"
MODULES = {
    "array": _words("array"),
    "asyncio": _words("""
        CancelledError Event Lock Loop StreamReader StreamWriter Task ThreadSafeFlag TimeoutError
        core create_task current_task gather get_event_loop new_event_loop open_connection run
        sleep sleep_ms start_server stream wait_for wait_for_ms
    """),
    "binascii": _words("a2b_base64 b2a_base64 crc32 hexlify unhexlify"),
    "builtins": BUILTINS,
    "collections": _words("OrderedDict deque namedtuple"),
    "deflate": _words("AUTO DeflateIO GZIP RAW ZLIB"),
    "errno": _words("""
        EACCES EADDRINUSE EAGAIN EALREADY EBADF ECONNABORTED ECONNREFUSED ECONNRESET EEXIST
        EHOSTUNREACH EINPROGRESS EINVAL EIO EISDIR ENOBUFS ENODEV ENOENT ENOMEM ENOTCONN EOPNOTSUPP
        EPERM ETIMEDOUT errorcode
    """),
    "gc": _words("collect disable enable isenabled mem_alloc mem_free threshold"),
    "hashlib": _words("sha1 sha256"),
    "heapq": _words("heapify heappop heappush"),
    "io": _words("BytesIO IOBase StringIO open"),
    "json": _words("dump dumps load loads"),
    "machine": _words("""
        PWRON_RESET Pin RTC Timer WDT WDT_RESET deepsleep freq idle lightsleep reset reset_cause
        soft_reset unique_id
    """),
    "math": _words("ceil copysign fabs floor inf isclose isfinite isinf isnan log log10 nan trunc"),
    "micropython": _words("""
        alloc_emergency_exception_buf const heap_lock heap_unlock kbd_intr mem_info native
        opt_level qstr_info schedule stack_use viper
    """),
    "network": _words("""
        AP_IF STAT_CONNECTING STAT_GOT_IP STAT_IDLE STAT_NO_AP_FOUND STAT_WRONG_PASSWORD STA_IF
        WLAN country hostname
    """),
    "ntptime": _words("host settime time timeout"),
    "os": _words("""
        chdir getcwd ilistdir listdir mkdir remove rename rmdir stat statvfs sync uname unlink
        urandom
    """),
    "random": _words("choice getrandbits randint random randrange seed uniform"),
    "re": _words("compile match search sub"),
    "requests": _words("Response delete get head patch post put request"),
    "select": _words("POLLERR POLLHUP POLLIN POLLOUT poll select"),
    "socket": _words("""
        AF_INET AF_INET6 IPPROTO_IP IPPROTO_TCP SOCK_DGRAM SOCK_RAW SOCK_STREAM SOL_SOCKET
        SO_BROADCAST SO_REUSEADDR TCP_NODELAY getaddrinfo socket
    """),
    "ssl": _words(_TLS + " wrap_socket"),
    "struct": _words("calcsize pack pack_into unpack unpack_from"),
    "sys": _words("""
        argv byteorder exit implementation maxsize modules path platform print_exception stderr
        stdin stdout version version_info
    """),
    "time": _words("""
        gmtime localtime mktime sleep sleep_ms sleep_us ticks_add ticks_cpu ticks_diff ticks_ms
        ticks_us time time_ns
    """),
    "vfs": _words("VfsFat VfsLfs2 mount umount"),
    "tls": _words(_TLS),
    "uctypes": _words("addressof bytearray_at bytes_at sizeof struct"),
}

_METHODS = _words("""
    add append appendleft center clear copy count decode difference difference_update discard
    encode endswith extend find format from_bytes fromhex fromkeys get hex imag index insert
    intersection intersection_update isalpha isdigit isdisjoint islower isspace issubset
    issuperset isupper items join keys lower lstrip match partition pop popitem popleft real remove
    replace reverse rfind rindex rpartition rsplit rstrip search setdefault sort split splitlines
    startswith strip sub symmetric_difference symmetric_difference_update to_bytes union update
    upper values
""")
_TYPES = (str, bytes, bytearray, memoryview, int, float, list, dict, set)
_MODULES_TYPES = (array.array, collections.deque, re.Pattern)
# Those that CPython's types have, and a board's do not.
MISSING_ATTRIBUTES = (
    {name for kind in (*_TYPES, *_MODULES_TYPES) for name in dir(kind) if name[0] != "_"} - _METHODS
) | _words("__code__ __doc__ __qualname__ __traceback__ __cause__ _asdict _replace _build")

# A board never calls these. A Pico has no more in-place operators than += and -=.
MISSING_SPECIAL_METHODS = _words("""
    __del__ __iand__ __ifloordiv__ __ilshift__ __imatmul__ __imod__ __imul__ __init_subclass__
    __ior__ __ipow__ __irshift__ __itruediv__ __ixor__ __set_name__
""")
