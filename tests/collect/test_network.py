import gzip
import select
import socket
import ssl
import threading
from socketserver import StreamRequestHandler, ThreadingTCPServer

import pytest
import trustme
from support.provider import RIGHT, Provider, Reply
from support.studies import assistant, command, outcomes, table, tickets


@pytest.fixture
def secure(tmp_path, monkeypatch):
    """A provider over HTTPS, and the file of the authority that signed its certificate."""
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    for name in ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        monkeypatch.delenv(name, raising=False)
    with Provider(tls=context) as server:
        yield server, str(tmp_path / "ca.pem")


class Tunnel(StreamRequestHandler):
    def handle(self):
        target = self.rfile.readline().split()[1].decode()
        while self.rfile.readline().strip():
            pass
        self.server.targets.append(target)
        with socket.create_connection(("127.0.0.1", int(target.split(":")[1]))) as far:
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            other_end = {self.request: far, far: self.request}
            while data := (ready := select.select(other_end, [], [])[0][0]).recv(65536):
                other_end[ready].sendall(data)


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"])
def test_a_named_authority_is_trusted_and_no_other(tmp_path, secure, monkeypatch, variable):
    server, authority = secure
    study = tickets(tmp_path, 1, assistant(server), attempts=1)

    command("run", study)
    assert "certificate verify failed" in table(study, "answers")[0]["reason"]
    monkeypatch.setenv(variable, authority)
    command("run", study, "--retry-failed")

    assert outcomes(study) == {"observed": 1}


def test_https_goes_through_its_proxy(tmp_path, secure, monkeypatch):
    server, authority = secure
    with ThreadingTCPServer(("127.0.0.1", 0), Tunnel) as proxy:
        proxy.targets, proxy.daemon_threads = [], True
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("SSL_CERT_FILE", authority)
        monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{proxy.server_address[1]}")
        command("run", tickets(tmp_path, 1, assistant(server)))
        proxy.shutdown()

    assert proxy.targets == [server.url.removeprefix("https://")]
    assert len(server.requests) == 1


@pytest.mark.parametrize(("no_proxy", "proxied"), [("", 1), ("127.0.0.1", 0)])
def test_http_goes_through_its_proxy_unless_exempt(
    tmp_path, provider, monkeypatch, no_proxy, proxied
):
    with Provider() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", no_proxy)
        command("run", tickets(tmp_path, 1, assistant(provider)))

    assert (len(proxy.requests), len(provider.requests)) == (proxied, 1 - proxied)


def test_a_redirect_is_not_followed_with_the_key(tmp_path, provider):
    with Provider() as elsewhere:
        provider.answer = Reply(b"", 307, {"location": elsewhere.url})
        said = command("run", tickets(tmp_path, 1, assistant(provider)), status=1).stderr

    assert "redirects elsewhere" in said
    assert elsewhere.requests == []


def test_a_body_is_archived_after_http_decoding(tmp_path, provider):
    provider.answer = Reply(gzip.compress(RIGHT.content), headers={"content-encoding": "gzip"})
    study = tickets(tmp_path, 1, assistant(provider))
    command("run", study)

    (row,) = table(study, "answers")

    assert command("show", study, row["id"], "--raw").stdout_bytes == RIGHT.content


def test_a_body_past_the_limit_fails_once_and_the_run_goes_on(tmp_path, provider):
    huge = Reply(gzip.compress(b" " * 40_000_000, 1), headers={"content-encoding": "gzip"})
    provider.answer = lambda request: RIGHT if request.number else huge
    study = tickets(tmp_path, 2, assistant(provider))

    command("run", study)

    assert [row["reason"] for row in table(study, "attempts")] == [
        "the response is over the limit of 32 MB",
        None,
    ]


@pytest.mark.parametrize(("length", "outcome"), [(60_000, "observed"), (300_000, "failed")])
def test_a_long_header_never_has_an_answer_bought_twice(tmp_path, provider, length, outcome):
    provider.answer = Reply(RIGHT.body, headers={"set-cookie": "x" * length})
    study = tickets(tmp_path, 1, assistant(provider))

    command("run", study, status=None)

    assert (outcomes(study), len(provider.requests)) == ({outcome: 1}, 1)
