from findings.made_up import FAILED, RIGHT, WRONG, hiding, searching, tickets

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
