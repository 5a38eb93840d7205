import pytest
from findings.made_up import (
    FAILED,
    RIGHT,
    WRONG,
    app,
    asking,
    build,
    hiding,
    rows,
    searching,
    ticket,
    tickets,
)

from answerprobe import InputError
from answerprobe.providers.sources.hosts import site_of
from answerprobe.stats import rate

GUIDE, FORUM = "https://guide.example/a", "https://forum.example/b"


def sources(folder, answers):
    return tickets(folder, search=True, a=answers).findings().assistants["a"].sources


def counts(figure):
    return figure.hits, figure.total


def own(number, path="tickets"):
    return f"https://museum{number}.example/{path}"


def test_pages_are_counted_once_per_answer_and_exclusions_never(tmp_path):
    twice = [GUIDE, f"{GUIDE}/?utm_source=openai"]
    answers = [
        searching(RIGHT, twice, [FORUM, "https://guide.example/other"]),
        searching(RIGHT, [], [FORUM]),
        searching(RIGHT),
        FAILED,
    ]

    found = sources(tmp_path, answers)

    assert (counts(found.searched), counts(found.cited)) == ((2, 3), (1, 3))
    assert (found.cited_pages.value, found.retrieved_pages.value) == (1 / 3, 1)
    assert counts(found.cited_of_fetched) == (1, 4)
    assert [(each.domain, each.cited) for each in found.top_cited] == [("guide.example", 1)]
    assert [(each.domain, each.retrieved) for each in found.top_retrieved] == [
        ("forum.example", 2),
        ("guide.example", 1),
    ]
    assert found.cited.excluded == 1


def test_hidden_fetches_are_unknown_even_beside_answers_that_made_none(tmp_path):
    found = sources(tmp_path, [hiding(RIGHT, ["guide.example"]), hiding(RIGHT)])

    assert counts(found.cited) == (1, 2)
    assert found.retrieved_pages.value is None
    assert found.cited_of_fetched.value is None
    assert (found.top_cited[0].cited, found.top_cited[0].retrieved) == (1, None)


def test_cited_of_fetched_takes_no_citation_from_an_answer_with_hidden_fetches(tmp_path):
    found = sources(
        tmp_path, [searching(RIGHT, [GUIDE], [FORUM]), hiding(RIGHT, ["guide.example"])]
    )

    assert counts(found.cited_of_fetched) == (1, 2)
    assert (found.top_cited[0].cited, found.top_cited[0].fetched_and_cited) == (2, 1)


def test_pasted_answers_without_any_link_show_no_rate_of_citing(tmp_path):
    study = tickets(
        tmp_path, search=True, bare=[RIGHT] * 2, linked=[RIGHT, {"text": RIGHT, "cited": [GUIDE]}]
    )

    bare, linked = (each.sources for each in study.findings().assistants.values())

    assert (bare.searched.value, bare.cited.value, bare.cited_pages.value) == (None, None, None)
    assert counts(linked.cited) == (1, 2)


def test_an_assistant_without_search_or_pages_has_no_source_figures(tmp_path):
    assert tickets(tmp_path, a=[searching(RIGHT)]).findings().assistants["a"].sources is None


def test_a_domain_is_seldom_cited_only_when_often_fetched(tmp_path):
    rare = "https://rare.example/"
    answers = [searching(RIGHT, [GUIDE, FORUM], [rare]), *[searching(RIGHT, [GUIDE], [FORUM])] * 4]

    (found,) = sources(tmp_path, answers).seldom_cited

    assert (found.domain, found.fetched_and_cited, found.fetched) == ("forum.example", 1, 5)


def test_asked_is_split_by_what_became_of_the_facts_own_source(tmp_path):
    answers = [
        searching(RIGHT, ["http://www.museum0.example/tickets/"]),
        searching(WRONG, [GUIDE], [own(1)]),
        searching(WRONG, [own(2, "shop")]),
        searching(RIGHT, [GUIDE]),
        hiding(RIGHT, ["museum4.example"]),
        hiding(WRONG, ["guide.example"]),
    ]

    found = sources(tmp_path, answers)

    assert {case: counts(rate) for case, rate in found.own_page.items()} == {
        "cited": (1, 1),
        "retrieved": (0, 1),
        "absent": (1, 2),
        "not_observable": (1, 2),
    }
    assert {case: counts(rate) for case, rate in found.own_site.items()} == {
        "cited": (2, 3),
        "retrieved": (0, 1),
        "absent": (1, 1),
        "not_observable": (0, 1),
    }


def test_overlap_is_shared_domains_over_all_domains_where_both_cite(tmp_path):
    a = [searching(RIGHT, [GUIDE, FORUM]), searching(RIGHT, [GUIDE]), searching(RIGHT, [GUIDE])]
    b = [hiding(RIGHT, ["guide.example"]), hiding(RIGHT, ["forum.example"]), hiding(RIGHT)]

    (found,) = tickets(tmp_path, search=True, a=a, b=b).findings().overlaps

    assert (found.pairs, counts(found.shared)) == (2, (1, 4))


FACEBOOK, MAPS = "https://www.facebook.com/", "https://www.google.com/maps/place/Kiln/data=!1s0x1:"
REVIEW = "https://www.tripadvisor.{}/Restaurant_Review-g186411-d{}-Reviews-Kiln.html"
OWN_SITES = [
    (FACEBOOK + "kilncafe", "https://m.facebook.com/KilnCafe/posts/1", "cited"),
    (FACEBOOK + "kilncafe", FACEBOOK + "kilncafe2", "absent"),
    (FACEBOOK + "kilncafe", FACEBOOK, "absent"),
    (FACEBOOK + "kilncafe", FACEBOOK + "groups/leeds/posts/1", "absent"),
    (FACEBOOK + "kilncafe", FACEBOOK + "share/p/1Ab", "not_observable"),
    (FACEBOOK + "kilncafe", FACEBOOK + "profile.php?id=100012345678", "not_observable"),
    (FACEBOOK + "p/Kiln-100012345678/", FACEBOOK + "profile.php?id=100012345678", "cited"),
    (FACEBOOK + "people/Kiln/100012345678", FACEBOOK + "profile.php?id=100099", "absent"),
    (FACEBOOK + "kilncafe", "https://instagram.com/kilncafe", "absent"),
    ("https://instagram.com/kiln/", "https://www.instagram.com/kiln/reel/a", "cited"),
    ("https://instagram.com/kiln/", "https://www.instagram.com/p/a", "not_observable"),
    ("https://instagram.com/p/a", "https://www.instagram.com/p/a/", "cited"),
    ("https://twitter.com/kiln", "https://x.com/Kiln/status/1", "cited"),
    ("https://x.ai/news", "https://x.ai/api", "cited"),
    ("https://youtube.com/@kiln", "https://youtube.com/@mill/videos", "absent"),
    ("https://youtube.com/@kiln", "https://youtu.be/a", "not_observable"),
    ("https://linktr.ee/kiln", "https://linktr.ee/mill", "absent"),
    ("https://sites.google.com/view/kiln/home", "https://sites.google.com/view/kiln/menu", "cited"),
    ("https://sites.google.com/view/kiln", "https://sites.google.com/view/mill", "absent"),
    ("https://maps.google.com/?cid=255", MAPS + "0xff", "cited"),
    ("https://maps.google.com/?cid=255", MAPS + "0xfe", "absent"),
    ("https://maps.google.com/?cid=255", "https://maps.app.goo.gl/a", "not_observable"),
    ("https://maps.google.com/?cid=255", "https://support.google.com/a", "absent"),
    (REVIEW.format("co.uk", 1), REVIEW.format("de", 1), "cited"),
    (REVIEW.format("co.uk", 1), REVIEW.format("co.uk", 12), "absent"),
    ("https://yelp.com/biz/kiln-leeds", "https://m.yelp.co.uk/biz/kiln-leeds?osq=a", "cited"),
    ("https://yelp.com/biz/kiln-leeds", "https://yelp.com/search?find_desc=a", "absent"),
    ("https://en.wikipedia.org/wiki/Kiln", "https://en.m.wikipedia.org/wiki/Kiln#Use", "cited"),
    ("https://en.wikipedia.org/wiki/Kiln", "https://en.wikipedia.org/wiki/Leeds", "absent"),
    ("https://kiln.squarespace.com/", "https://kiln.squarespace.com/menu", "cited"),
    ("https://kiln.squarespace.com/", "https://mill.squarespace.com/", "absent"),
    ("https://kiln.wordpress.com/", "https://kiln.files.wordpress.com/a.pdf", "cited"),
    ("https://kiln.example/", "https://shop.kiln.example/a", "cited"),
    ("https://kiln.example/", "https://bit.ly/a", "not_observable"),
    # Behind a redirect link that names only its domain
    (FACEBOOK + "kilncafe", "facebook.com", "not_observable"),
    ("https://kiln.wixsite.com/cafe", "wixsite.com", "not_observable"),
    ("https://kiln.weebly.com/", "kiln.weebly.com", "cited"),
]


def test_on_a_shared_host_the_own_site_is_the_account(tmp_path):
    facts = [ticket(n, source=source) for n, (source, _, _) in enumerate(OWN_SITES)]
    cases = {}
    for n, (_, link, expected) in enumerate(OWN_SITES):
        answer = searching(RIGHT, [link]) if "//" in link else hiding(RIGHT, [link])
        cases.setdefault(expected, [FAILED] * len(OWN_SITES))[n] = answer

    found = tickets(tmp_path, search=True, facts=facts, **cases).findings().assistants

    for expected, each in found.items():
        arose = {case: rate.total for case, rate in each.sources.own_site.items() if rate.total}
        assert arose == {expected: each.slots.observed}


def test_businesses_on_one_site_builder_are_separate_domains(tmp_path):
    hosts = ["kiln.squarespace.com", "mill.squarespace.com", "sites.google.com/view/dock"]
    links = [f"https://{host}/menu" for host in hosts] + [FACEBOOK + "a", FACEBOOK + "b"]

    study = tickets(tmp_path, search=True, a=[searching(RIGHT, links)])

    assert study.table("domains")["domain"] == ["facebook.com", *hosts]
    assert set(study.table("sources")["domain"]) == {"facebook.com", *hosts}


def test_a_domain_as_the_first_release_archived_it_is_still_told_apart():
    assert site_of("kiln.weebly.com/menu", "weebly.com").domain == "kiln.weebly.com"
    assert site_of(None, "weebly.com", "kiln.weebly.com").domain == "kiln.weebly.com"
    assert site_of("sites.google.com/site/kiln/a", "google.com").domain.endswith("/site/kiln")


def test_every_domain_has_shares_with_the_intervals_of_any_rate(tmp_path):
    many = [f"https://d{n}.example/" for n in range(12)]
    answers = [
        [searching(RIGHT, [GUIDE, GUIDE + "2", FORUM]), searching(RIGHT, [GUIDE])],
        [searching(RIGHT, many, [GUIDE]), FAILED],
        [searching(RIGHT), searching(RIGHT, [FORUM])],
    ]
    study = tickets(tmp_path, search=True, repeats=2, a=answers)

    rows = {row["domain"]: row for row in study.rows("domains")}
    guide = study.findings().assistants["a"].sources.top_cited[1]

    expected = {
        "citing": [(2, 2), (0, 1), (0, 2)],
        "share": [(3, 4), (0, 12), (0, 1)],
        "retrieving": [(0, 2), (1, 1), (0, 2)],
    }
    assert len(rows) == 14 and sum(row["share"] for row in rows.values()) == pytest.approx(1)
    for name, clusters in expected.items():
        wanted, row = rate(clusters, unit="subject", excluded=1), rows["guide.example"]
        assert getattr(guide, name) == wanted
        stated = [row[name + part] for part in ("", "_low", "_high", "_total")]
        assert stated == [wanted.value, wanted.low, wanted.high, wanted.total]


def grouped(folder, sites, **answers):
    return build(
        folder,
        [row for name, own in answers.items() for row in rows(name, own)],
        assistants=[app(name, search=True, model=name) for name in answers],
        questionsets=[asking(2)],
        facts=[ticket(0), ticket(1)],
        sites=sites,
    )


def test_a_group_holds_subdomains_and_any_ending_but_no_look_alike(tmp_path):
    inside = ["www.tripadvisor.co.uk", "fr.tripadvisor.ch", "yell.com", "www.leeds.gov.uk"]
    outside = ["tripadvisor.fake.com", "tripadvisor.blogspot.com", "notyell.com", "yell.com.au"]
    answers = [searching(RIGHT, [f"https://{h}/" for h in hosts]) for hosts in (inside, outside)]
    sites = {"directory": ["TripAdvisor.*", "https://www.yell.com/"], "official": "*.gov.uk"}

    study = grouped(tmp_path, sites | {"unseen": ["bücher.example"]}, a=answers)

    found = study.findings().assistants["a"].sources.groups
    assert [(each.group, counts(each.citing), counts(each.share)) for each in found] == [
        ("directory", (1, 2), (3, 8)),
        ("official", (1, 2), (1, 8)),
        ("unseen", (0, 2), (0, 8)),
    ]
    assert {r["domain"]: r["groups"] for r in study.rows("domains")}["yell.com"] == ["directory"]


def test_a_group_has_no_figure_where_redirect_links_hide_what_decides_it(tmp_path):
    sites = {"all": ["google.*"], "maps": ["maps.google.com"]}

    study = grouped(tmp_path, sites, a=[hiding(RIGHT, ["google.com"]), hiding(RIGHT)])

    whole, part = study.findings().assistants["a"].sources.groups
    assert (whole.citing.value, whole.retrieving.value) == (0.5, None)
    assert (part.citing.value, part.share.value, part.cited) == (None, None, None)


@pytest.mark.parametrize(
    ("sites", "message"),
    [
        ({"a": ["tripadvisor"]}, r"sites.a: .* write tripadvisor.com, or tripadvisor.\*"),
        ({"a": ["trip*.com"]}, "only as a whole first or last part"),
        ({"a": ["*"]}, "only as a whole first or last part"),
        ({"a": ["yell.com/biz"]}, "is a page"),
        ({"a": ["yell.com, yelp.com"]}, "put each in its own quotes"),
        ({"a": ["yell..com"]}, "is no domain"),
        ({"a": []}, "must list domains"),
        ({"a.b": ["yell.com"]}, "a group's name"),
        (["yell.com"], "must be a table of groups"),
    ],
)
def test_a_bad_pattern_is_refused_with_its_place(tmp_path, sites, message):
    with pytest.raises(InputError, match=message):
        grouped(tmp_path, sites, a=[RIGHT])


def test_each_route_of_a_single_page_site_is_a_page(tmp_path):
    home = "https://kiln.example/"
    ends = {"cited": "#!/prices", "absent": "#/jobs", "not_observable": ""}
    cases = {case: [searching(RIGHT, [home + end])] for case, end in ends.items()}
    facts = [ticket(0, source=f"{home}#/prices")]

    found = tickets(tmp_path, search=True, facts=facts, **cases).findings().assistants

    assert all(found[case].sources.own_page[case].total == 1 for case in ends)
