"""Makes Ctrl-C stop DuckDB's queries on every thread, and come out as a KeyboardInterrupt."""

import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import duckdb

_SECONDS_BETWEEN_INTERRUPTS = 0.02

_pressed = threading.Event()
_connections: set[duckdb.DuckDBPyConnection] = set()


@contextmanager
def interruptible(connection: duckdb.DuckDBPyConnection) -> Iterator[duckdb.DuckDBPyConnection]:
    """Closes the connection or cursor at the end. DuckDB reports Ctrl-C as one of several errors, or never."""
    with connection, _listening():
        _connections.add(connection)
        try:
            stop_if_interrupted()
            yield connection
        except Exception:
            stop_if_interrupted()
            raise
        finally:
            _connections.remove(connection)
            connection.interrupt()  # or closing would wait for a query that was given up


def stop_if_interrupted() -> None:
    """For code that is about to take a query's error for a fault."""
    if _pressed.is_set():
        raise KeyboardInterrupt from None


@contextmanager
def _listening() -> Iterator[None]:
    """Python runs a signal's handler only once DuckDB returns, but tells a socket at once."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield  # someone listens already
        return
    ear, mouth = socket.socketpair()
    mouth.setblocking(False)
    over = threading.Event()
    listener = threading.Thread(target=_listen, args=(ear, over), name="ctrl-c", daemon=True)
    listener.start()
    earlier = signal.set_wakeup_fd(mouth.fileno(), warn_on_full_buffer=False)
    try:
        signal.signal(signal.SIGINT, _on_first_ctrl_c)
        yield
    finally:
        signal.set_wakeup_fd(earlier)
        over.set()
        mouth.close()
        listener.join()
        _pressed.clear()
        signal.signal(signal.SIGINT, signal.default_int_handler)


def _on_first_ctrl_c(*_: object) -> None:
    signal.signal(signal.SIGINT, lambda *_: None)  # a second one would cut the cleaning up short
    _pressed.set()
    raise KeyboardInterrupt


def _listen(ear: socket.socket, over: threading.Event) -> None:
    with ear:
        if bytes([signal.SIGINT]) in iter(lambda: ear.recv(1), b""):
            _pressed.set()
            while not over.wait(_SECONDS_BETWEEN_INTERRUPTS):  # an interrupt between two statements is lost
                for connection in _connections.copy():
                    with suppress(duckdb.ConnectionException):  # it has just closed
                        connection.interrupt()
