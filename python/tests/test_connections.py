"""Servers that are wrong, restart or drop replies."""

import json
import random
import signal
import socket
import socketserver
import threading
import time
from contextlib import contextmanager, suppress
from http.client import HTTPResponse
from urllib.request import urlopen

import numpy as np
import pytest
from numpy.testing import assert_equal
from support import trace

import longline


@contextmanager
def listening(handle):
    """Serves each connection on loopback with `handle(socket)`."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), lambda connection, *_: handle(connection)) as mock:
        mock.daemon_threads = True
        threading.Thread(target=mock.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{mock.server_address[1]}"
        finally:
            mock.shutdown()


class Proxy:
    """Passes bytes on, but can cut a connection before the request, or before or amid the reply."""

    def __init__(self, server):
        self.server, self.connections, self.cuts, self.cut = server, 0, 0, None

    def __call__(self, client):
        self.connections += 1
        host, port = self.server.address.split(":")
        with suppress(OSError), socket.create_connection((host, int(port))) as upstream:
            threading.Thread(target=self.pump, args=(client, upstream, ["request"]), daemon=True).start()
            self.pump(upstream, client, ["reply", "half"])

    def pump(self, source, sink, cuts):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                if self.cut in cuts:
                    cut, self.cut, self.cuts = self.cut, None, self.cuts + 1
                    sink.sendall(data[: len(data) // 2] if cut == "half" else b"")
                    break
                sink.sendall(data)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)


def sessions(server):
    with urlopen(f"{server.url}/v1/envs") as reply:
        return json.load(reply)["envs"]


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (b"HTTP/1.1 502 Bad Gateway\r\nContent-Type: text/html\r\n\r\n<html>down</html>", "502 Bad Gateway"),
        (b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n0\r\n\r\n", "not a Longline server"),
        (b"HTTP/1.1 201 Created\r\nLongline-Protocol: 2\r\nContent-Length: 0\r\n\r\n", "speaks protocol 2"),
        (b"SSH-2.0-mock\r\n", "does not speak HTTP"),
        (b"HTTP/1.1 413 Too Large\r\nContent-Length: 0\r\n\r\n", r"proxy .* limits the request.*limit_exceeded"),
        (b"", "no answer from"),
    ],
)
def test_a_wrong_server_raises_one_readable_error(reply, words):
    with (
        listening(lambda connection: connection.recv(1 << 16) and connection.sendall(reply)) as url,
        pytest.raises(longline.LonglineError, match=words),
    ):
        longline.make_vec("fleet", url=url, timeout=0.3)


def chunked(body):
    return b"".join(b"%x;note=1\r\n%b\r\n" % (len(part), part) for part in (body[:9], body[9:]) if part)


OURS = b"Longline-Protocol: 1\r\n"
# Each takes a status and a body. Those that do not say how long it is are followed by a hang-up.
FRAMINGS = {
    "closed": lambda status, body: b"HTTP/1.1 %d OK\r\n%b\r\n%b" % (status, OURS, body),
    "old": lambda status, body: b"HTTP/1.0 %d OK\r\n%bContent-Length: %d\r\n\r\n%b" % (status, OURS, len(body), body),
    "trailers": lambda status, body: (
        b"HTTP/1.1 %d OK\r\n%btransfer-encoding:\tChunked\r\n\r\n%b0\r\nSum: 1\r\n\r\n" % (status, OURS, chunked(body))
    ),
    "interim": lambda status, body: (
        b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n"
        b"HTTP/1.1 %d \r\n%bContent-Length:\t%d \r\n\r\n%b" % (status, OURS, len(body), body)
    ),
    "bare line feeds": lambda status, body: (
        b"HTTP/1.1 %d OK\nLongline-Protocol:1\nContent-Length: %d\n\n%b" % (status, len(body), body)
    ),
}


@pytest.mark.parametrize("dribbled", [False, True])
@pytest.mark.parametrize("framing", FRAMINGS)
def test_the_client_reads_whatever_http_allows(framing, dribbled, serve):
    server, connections = serve(), []

    def reframe(client):
        connections.append(client)
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with socket.create_connection(server.address.split(":")) as upstream:
            while request := client.recv(1 << 16):
                upstream.sendall(request)
                (reply := HTTPResponse(upstream)).begin()
                data = FRAMINGS[framing](reply.status, reply.read())
                for part in (data[:3], data[3:30], data[30:]) if dribbled else (data,):
                    client.sendall(part)
                    time.sleep(0.001)
                if framing in ("closed", "old"):
                    return

    with listening(reframe) as url:
        envs = longline.make_vec("fleet", 3, url=url, timeout=2)
        assert_equal(trace(envs, 5), trace(longline.make_vec("fleet", 3), 5))
        assert len(connections) == (7 if framing in ("closed", "old") else 1)
        envs.close()


def test_a_closed_port_and_a_wrong_token(serve):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(longline.LonglineError, match="cannot reach a Longline server"):
            longline.make_vec("fleet", url=f"127.0.0.1:{unused.getsockname()[1]}")
    with pytest.raises(longline.LonglineError, match="token is missing or wrong"):
        longline.make_vec("fleet", url=serve("--token=right").url, token="wrong")


def test_a_thousand_steps_use_one_connection_without_nagle(serve):
    proxy = Proxy(server := serve("--client-timeout=200ms"))
    with listening(proxy) as url:
        envs = longline.make_vec("fleet", url=url)
        trace(envs, 1000, between=lambda step: step == 500 and threading.Event().wait(0.5))
        assert proxy.connections == 1
        assert envs._batch.shards[0]._client._connection._socket.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
        envs.close()
    assert sessions(server) == []


def test_restarts_and_cut_connections_change_nothing(serve, tmp_path):
    proxy = Proxy(server := serve(f"--state-dir={tmp_path}"))
    rng, restarts = random.Random(0), []

    def restart():
        assert server.stop() == 0
        server.start()

    def disturb(step):
        if step % 2 == 0:
            proxy.cut = rng.choice(["request", "reply", "half"])
        if step % 20 == 5:  # while the steps go on
            for earlier in restarts:
                earlier.join()
            restarts.append(threading.Thread(target=restart))
            restarts[-1].start()

    options = {"opponents": "random", "autoreset": "same_step", "record": 4}
    with listening(proxy) as url:
        proxy.cut = "reply"
        envs, lone = longline.make_vec("fleet", 16, url=url, **options), longline.make_vec("fleet", 16, **options)
        assert_equal(trace(envs, 420, between=disturb), trace(lone, 420))
        restarts[-1].join()
        assert envs.transcripts() == lone.transcripts()
        assert (len(restarts), len(sessions(server))) == (21, 1)
        assert proxy.cuts >= 200
        envs.close()


def test_after_a_kill_the_client_learns_that_the_server_is_behind(serve, tmp_path):
    server = serve(f"--state-dir={tmp_path}")
    envs = longline.make_vec("fleet", 2, url=server.url)
    saved = trace(envs, 3)[-1][0]
    server.stop()
    server.start()
    trace(envs, 2, None)
    server.stop(signal.SIGKILL)
    server.start()
    for call in lambda: envs.step([0, 0]), envs.reset, envs.suggest:
        with pytest.raises(longline.LonglineError, match="back at seq 4, not 6") as caught:
            call()
        assert caught.value.code == "server_behind"
    assert_equal(envs.observe()[0], saved)
    assert len(trace(envs, 2, None)) == 3


@pytest.mark.parametrize("transport", ["http", "local"])
def test_after_ctrl_c_no_stale_reply_is_read(transport, monkeypatch):
    monkeypatch.setenv("LONGLINE_TRANSPORT", transport)
    envs, lone = (longline.make_vec("fleet", 4, opponents=None) for _ in range(2))
    passes = np.zeros(4, int)

    def interrupted_step():
        with monkeypatch.context() as patch:
            for reader in (longline._client.connection.Connection, "_read"), (longline._client.link.Link, "_wait"):
                patch.setattr(*reader, lambda *_: signal.raise_signal(signal.SIGINT))
            with pytest.raises(KeyboardInterrupt):
                envs.step(passes)

    assert_equal(envs.reset(seed=0), lone.reset(seed=0))
    interrupted_step()
    assert_equal(envs.step(passes), lone.step(passes), "the same step again is applied once")
    interrupted_step()
    assert_equal(envs.step_wait(), lone.step(passes), "or it can be waited for")
    with monkeypatch.context() as patch:
        patch.setattr(envs._batch, "observer", lambda *_: signal.raise_signal(signal.SIGINT))
        with pytest.raises(KeyboardInterrupt):
            envs.step(actions := lone.suggest())
    assert_equal(envs.step_wait(), lone.step(actions), "also once its reply has come")
    interrupted_step()
    assert_equal(trace(envs, 5, seed=1), trace(lone, 5, seed=1))
