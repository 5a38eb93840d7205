import gzip
import re
import socket
import ssl
import sys

import pytest
import trustme
from sources.sites import HTML, RIGHT, Site, cited, fetch, moved, page, robots, study_citing
from support.archives import everything_in, files_of, payloads
from support.provider import Reply
from support.studies import APP, archive_of, command, process, report, tickets, words

from answerprobe import Study
from answerprobe.questions.sources import addresses, client
from answerprobe.questions.state import pages

ARTICLE = ["A broken link wastes a visitor's time, and this is how we found ours. " * 4] * 8
MENU = "".join(f"<li><a href=/{n}>Section number {n} of the site</a>" for n in range(80))


def refresh(content):
    return f'<meta http-equiv="refresh" content="{content}">'


def test_a_block_or_an_outage_is_never_dead_and_a_disguised_error_is_never_live(tmp_path, site):
    paid = '<script type="application/ld+json">{"isAccessibleForFree": false}</script>'
    cases = {
        "/plain": (page(RIGHT), "live"),
        "/moved": (moved("/plain"), "live"),
        "/index.html": (moved("/"), "live"),
        "/section": (moved("/#tickets"), "live"),
        "/post": (moved("/?p=12"), "live"),
        "/car": (page("A saloon of 1960.", title="Peugeot 404"), "live"),
        "/advice": (page(*ARTICLE, title="How we mended each page not found error"), "live"),
        "/picture": (Reply(b"\x89PNG", headers={"content-type": "image/png"}), "live"),
        "/accueil": (moved("/"), "live"),
        "/de/Startseite.html": (moved("/"), "live"),
        "/hidden": (page(RIGHT, "<div hidden><h1>Page not found</h1></div>"), "live"),
        "/styled": (page("<style>#e{display:none}</style><h1 id=e>Not found</h1>"), "live"),
        "/manual": (page("Error 404 means this.", *ARTICLE, title="404 Not Found - HTTP"), "live"),
        "/lift": (page(RIGHT, title="Lift closed for maintenance"), "live"),
        "/forward": (page(refresh("1; url=/plain")), "live"),
        "/reload": (page(refresh("5; url=/reload")), "live"),
        "/scripts": (page(f"<noscript>{refresh('0; url=/404')}</noscript>"), "live"),
        "/menu": (page(f"<nav>{MENU}</nav><h1>Oops!</h1>We can't find that page."), "dead"),
        "/links": (page(f"<div>{MENU}</div><h1>Page not found</h1>"), "dead"),
        "/absent": (page("<h1>Sorry, this page isn't available.</h1>"), "dead"),
        "/blog": (page("It looks like nothing was found at this location."), "dead"),
        "/onward": (page(refresh("0;url='/404'")), "dead"),
        "/abo": (page("Das Museum hat", "Sie haben bereits ein Abo? Anmelden"), "blocked"),
        "/teaser": (page(f"<nav>{MENU}</nav>", RIGHT, paid), "blocked"),
        "/404": (Reply(b"", 404), "dead"),
        "/410": (Reply(b"", 410), "dead"),
        "/soft": (page(*ARTICLE, title="Page not found | Museum"), "dead"),
        "/sorry": (page("Sorry, we couldn't find that page."), "dead"),
        "/weg": (page(title="Seite nicht gefunden"), "dead"),
        "/nai": (page("お探しのページは見つかりませんでした。"), "dead"),
        "/old": (moved("/"), "dead"),
        "/older": (moved("/en/?from=old"), "dead"),
        "/refresh": (page('<meta http-equiv="Refresh" content="0; URL=/">'), "dead"),
        "/401": (Reply(b"", 401), "blocked"),
        "/403": (Reply(b"", 403), "blocked"),
        "/429": (Reply(b"", 429), "blocked"),
        "/challenge": (page(title="Just a moment...", status=404), "blocked"),
        "/paywall": (page("The museum has changed.", "Subscribe to continue reading."), "blocked"),
        "/metered": (page("The museum has changed.", paid), "blocked"),
        "/members": (moved("/login?next=members"), "blocked"),
        "/500": (Reply(b"", 500), "unreachable"),
        "/works": (page(title="Down for maintenance"), "unreachable"),
        "/loop": (moved("/loop"), "unreachable"),
        "/file": (moved("file:///made-up"), "unreachable"),
        "/cut": (Reply(page(RIGHT).body, headers=HTML, cut_at=30), "unreachable"),
    }
    site.pages = {path: reply for path, (reply, _) in cases.items()}
    site.pages |= dict.fromkeys(("/", "/?p=12", "/en/?from=old", "/login?next=members"), page())
    study = study_citing(tmp_path, *(site.url + path for path in cases))

    fetch(study)

    assert dict(zip(cases, cited(study, "link"), strict=True)) == {
        path: link for path, (_, link) in cases.items()
    }
    dead = report(study)["citations"][0]["dead"]
    assert (dead["hits"], dead["total"]) == (14, 31)
    command("verify", study, "--strict")


def test_a_page_is_fetched_once_byte_for_byte_without_credentials_or_cookies(tmp_path, site):
    body = "<h1>The museum</h1><p>An adult ticket costs €14.50.</p>".encode("cp1252")
    headers = {"content-type": "text/html; charset=windows-1252", "content-encoding": "gzip"}
    signed_in = site.url.replace("//", "//user:hunter2@").replace("127.0.0.1", "museum.test")
    site.pages["/a"] = moved(signed_in + "/b", **{"set-cookie": "visitor=1"})
    site.pages["/b"] = Reply(gzip.compress(body), headers=headers)
    study = study_citing(tmp_path, signed_in + "/a#top", signed_in + "/a?utm_source=openai")

    fetch(study)
    seal = report(study)["seal"]
    Study.load(study).fetch(allow_private=True, progress=False)

    assert site.paths == ["/a", "/b"]
    assert report(study)["seal"] == seal
    for request in site.requests:
        assert request.headers["user-agent"].startswith("answerprobe/")
        assert not {"authorization", "cookie", "referer"} & request.headers.keys()
    (entry,) = payloads(archive_of(study), "page")
    assert [hop["status"] for hop in entry["hops"]] == [302, 200]
    assert "hunter2" not in str(entry)
    assert body in everything_in(archive_of(study))
    assert cited(study, "support", "passages") == [("supported", [f"The museum\n{RIGHT}"])] * 2


def test_robots_txt_holds_for_redirect_targets_and_its_outage_allows_nothing(tmp_path, site):
    rules = "User-agent: *\nDisallow: /\n\nUser-agent: answerprobe\nDisallow: /*.pdf$"
    with (
        Site({"/robots.txt": moved("/rules"), "/rules": robots(rules), "/open": page()}) as other,
        Site({"/robots.txt": robots("", 503), "/a": page()}) as down,
    ):
        site.pages = {"/robots.txt": robots("", 403), "/away": moved(other.url + "/a.pdf")}
        study = study_citing(tmp_path, site.url + "/away", other.url + "/open", down.url + "/a")

        fetch(study)

    assert cited(study, "link") == ["blocked", "live", "unreachable"]
    assert sorted(other.paths) == ["/open", "/rules"]
    assert down.paths == []


def test_unreachable_pages_are_tried_again_and_blocked_ones_only_when_asked(tmp_path, site):
    site.pages = {"/a": Reply(b"", 502), "/b": Reply(b"", 403)}
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        refusing = f"http://127.0.0.1:{closed.getsockname()[1]}/"
        odd = ["http://offline.invalid/a", refusing, "http://a..test:99999/", "mailto:a@b.test"]
        study = study_citing(tmp_path, site.url + "/a", site.url + "/b", *odd)

        fetch(study)
        assert cited(study, "link")[:5] == ["unreachable", "blocked", *["unreachable"] * 3]
        assert report(study)["citations"][0]["dead"]["value"] is None

        site.pages = {"/a": page(RIGHT), "/b": page(RIGHT)}
        fetch(study)
        assert cited(study, "support")[:2] == ["supported", None]
        fetch(study, "--retry-failed")
        assert cited(study, "support")[:2] == ["supported", "supported"]
    command("verify", study, "--strict")


def test_a_private_address_is_refused_by_any_name_until_it_is_allowed(tmp_path, site):
    site.pages["/a"] = page(RIGHT)
    names = ["127.0.0.1", "museum.test", "[::ffff:127.0.0.1]"]
    study = study_citing(tmp_path, *(f"http://{name}:{site.server_port}/a" for name in names))

    assert "--allow-private" in words(command("fetch", study, "--delay", 0))

    assert site.requests == []
    assert cited(study, "link") == ["not_fetched"] * 3
    fetch(study)
    assert cited(study, "link")[:2] == ["live"] * 2


def test_a_redirect_to_a_private_address_is_refused(tmp_path, site, monkeypatch):
    monkeypatch.setattr(addresses, "is_public", "127.0.0.1".__eq__)
    inner = f"http://[::ffff:127.0.0.1]:{site.server_port}"
    site.pages = {"/a": moved(inner + "/inner"), "/inner": page(RIGHT)}
    study = study_citing(tmp_path, site.url + "/a")

    command("fetch", study, "--delay", 0)

    assert [each.path for each in site.requests] == ["/robots.txt", "/a"]
    assert cited(study, "link") == ["not_fetched"]


def test_only_addresses_of_the_open_internet_are_public():
    private = (
        "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 "
        "192.0.0.9 255.255.255.255 ::1 :: fe80::1%eth0 fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 "
        "::10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::1 2001::1 2130706433 name"
    )
    public = ["93.184.215.14", "2606:2800::1", "::ffff:93.184.215.14", "64:ff9b::93.184.215.14"]

    assert list(filter(addresses.is_public, [*private.split(), *public])) == public


def test_size_after_decompression_and_time_are_limited(tmp_path, site):
    bomb = gzip.compress(bytes(client.MOST_BYTES + 2), 1)
    site.pages["/bomb"] = Reply(bomb, headers=HTML | {"content-encoding": "gzip"})
    site.pages["/slow"] = Reply(page().body, headers=HTML, drip=0.1)
    study = study_citing(tmp_path, site.url + "/bomb", site.url + "/slow")

    fetch(study, "--timeout", 2)

    assert report(study)["citations"][0]["causes"] == {"timeout": 1, "too_large": 1}
    assert not any("body" in each for each in payloads(archive_of(study), "page"))


def test_a_certificate_that_is_not_trusted_makes_a_page_unreachable(tmp_path):
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(tls)
    with Site({"/a": page()}, tls) as site:
        fetch(study := study_citing(tmp_path, site.url + "/a"))

    assert report(study)["citations"][0]["causes"] == {"tls": 1}


def test_a_host_sets_the_pace_and_is_left_when_it_asks_for_a_long_pause(tmp_path, site):
    site.pages = {"/robots.txt": robots("User-agent: *\nCrawl-delay: 0.3"), "/0": page()}
    site.pages["/1"] = Reply(b"", 429, {"retry-after": "3600"})
    study = study_citing(tmp_path, *(f"{site.url}/{n}" for n in range(4)))

    assert "2 pages asked for a pause" in words(fetch(study, status=1))

    assert cited(study, "link") == ["live", "blocked", "not_fetched", "not_fetched"]
    times = [each.at for each in site.requests]
    assert times[-1] - times[0] > 0.3


@pytest.mark.parametrize("accepted", [True, False])
def test_geminis_links_are_followed_only_under_its_terms(tmp_path, site, monkeypatch, accepted):
    assert pages.is_gemini_link("https://vertexaisearch.cloud.google.com/grounding-api-redirect/a")
    monkeypatch.setattr(pages, "_GEMINI", re.compile(".*/redirect/"))
    site.pages = {"/redirect/a": moved("/"), "/": page(RIGHT), "/via": moved("/redirect/b")}
    assistant = APP | {"terms_accepted": accepted}
    study = study_citing(tmp_path, site.url + "/redirect/a", site.url + "/via", assistant=assistant)

    fetch(study)

    assert cited(study, "link") == ["live" if accepted else "not_fetched", "not_fetched"]
    assert site.paths == (["/redirect/a", "/", "/via"] if accepted else ["/via"])


def test_a_kill_loses_no_fetched_page(tmp_path, site):
    site.pages = {f"/{n}": page(RIGHT, f"Room {n}.") for n in range(4)}
    site.pages["/2"] = lambda: site.hold(page(RIGHT))
    study = study_citing(tmp_path, *(f"{site.url}/{n}" for n in range(4)))
    with process("fetch", study, "--allow-private", "--delay", 0) as running:
        site.wait_for(4)
        running.kill()
    site.released.set()

    fetch(study)

    assert site.paths == ["/0", "/1", "/2", "/2", "/3"]
    assert cited(study, "support") == ["supported"] * 4
    command("verify", study, "--strict")


@pytest.mark.skipif(sys.platform == "win32", reason="a launcher stands between")
def test_a_kill_leaves_no_reader_that_holds_the_pipes(tmp_path, site):
    site.pages = {"/0": Reply(b"%PDF-1.4"), "/1": lambda: site.hold(page())}
    study = study_citing(tmp_path, site.url + "/0", site.url + "/1")
    with process("fetch", study, "--allow-private", "--delay", 0) as running:
        site.wait_for(3)
        running.kill()
        running.communicate(timeout=30)
    site.released.set()

    assert running.returncode < 0


@pytest.mark.parametrize("path", ["/robots.txt", "/0"])
def test_a_pause_outlasts_the_command_and_an_old_refusal_does_not(tmp_path, site, path):
    site.pages[path] = Reply(b"", 429, {"retry-after": "3600"})
    study = study_citing(tmp_path, site.url + "/0", site.url + "/1")
    command("fetch", study, "--delay", 0)

    said = words(fetch(study, status=1))
    asked = len(site.requests)
    fetch(study, "--retry-failed", status=1)

    assert len(site.requests) == asked
    assert "--allow-private" not in said
    assert "private" not in report(study)["citations"][0]["causes"]
    command("verify", study, "--strict")


def test_a_default_bundle_has_no_token_of_a_redirect(tmp_path, site):
    target = "/s/Zq81xKp0Vt3m/tickets;jsessionid=SECRET1?lang=en&sig=SECRET2&SECRET3"
    site.pages = {"/a?lang=en": moved(f"{target}#SECRET4"), target: page(RIGHT)}
    fetch(study := study_citing(tmp_path, site.url + "/a?lang=en"))

    for options, is_kept in (((), False), (("--with-files",), True)):
        command("bundle", study, "-o", bundle := tmp_path / "b.zip", *options)
        command("verify", bundle, "--strict")
        files = files_of(bundle)
        (copy := tmp_path / "copy.sqlite").write_bytes(files["archive.sqlite"])
        held = everything_in(copy) + b"".join(files.values())
        assert (b"SECRET" in held, b"Zq81x" in held) == (is_kept, is_kept)
    (entry,) = payloads(archive_of(study), "page")
    shown = site.url + "/s/.../tickets;...?lang=en&sig=...&...#..."
    assert cited(study, "final_url", "http_status", "fetched_at") == [
        (shown, 200, entry["fetched_at"])
    ]


def test_a_long_crawl_delay_and_a_bad_compression_have_their_own_causes(tmp_path, site):
    names = ("gzip", "br")
    site.pages = {f"/{e}": Reply(b"plain words", headers={"content-encoding": e}) for e in names}
    with Site({"/robots.txt": robots("User-agent: *\nCrawl-delay: 120")}) as slow:
        fetch(study := study_citing(tmp_path, site.url + "/gzip", site.url + "/br", slow.url))

    assert report(study)["citations"][0]["causes"] == {"crawl_delay": 1, "encoding": 2}


def test_fetch_registers_nothing(tmp_path):
    study = tickets(tmp_path, 1, APP)

    assert "Nothing is registered" in words(fetch(study, status=2))
