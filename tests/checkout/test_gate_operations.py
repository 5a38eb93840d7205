"""Endpoints that serve many operations, where the ordering patterns have foreseen none."""

import json
import tomllib
from hashlib import sha256
from urllib.parse import urlencode

import pytest

from answerprobe.shopping.checkout.gate import StopGate, rule

SHOP = "https://shop.example"
ADD, PAY = "mutation { cartAdd { id } }", "mutation { pay { id } }"
JSON = {"Content-Type": "application/json"}
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
PARTS = {"Content-Type": "multipart/form-data; boundary=b"}


def gate(*allow):
    return StopGate(ordering={"url": "/nowhere"}, allow=allow).naming(SHOP)


def as_json(data, path="/graphql", method="POST"):
    return method, SHOP + path, json.dumps(data).encode(), JSON.items()


def query(text, path="/graphql", **more):
    return as_json({"query": text} | more, path)


def sent(path, body="", headers=FORM, method="POST"):
    return method, SHOP + path, body.encode(), headers.items()


def parts(path, fields):
    part = '--b\r\nContent-Disposition: form-data; name="{}"\r\n\r\n{}\r\n'
    return sent(path, "".join(part.format(*each) for each in fields.items()) + "--b--\r\n", PARTS)


def hashed(hash, **more):
    return {"extensions": {"persistedQuery": {"version": 1, "sha256Hash": hash}}} | more


def rpc(method):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": {"back": "/?a=1&action=x"}}


NAMED = gate(
    {"url": "/graphql", "mutations": ["cartAdd", "setAddress"], "persisted": "abc"},
    {"url": "/api", "mutations": "cartAdd"},
    {"url": "/rpc", "actions": ["cart.add"]},
    {"url": "/shop", "actions": ["add", "7f01"]},
    {"url": "/trpc/cart*"},
    {"url": "/cart/*"},
)
PASSING = {
    "listed": query(ADD),
    "both listed": query("mutation { a: cartAdd { id } setAddress { pay } __typename }"),
    "by a fragment": query("mutation { ...F } fragment F on Mutation { cartAdd { id } }"),
    "a query": query("query mutation { cart { pay } }"),
    "a query with no keyword": query("{ cart { id } }", "/api"),
    "a note that says mutation": query(ADD, variables={"note": "a mutation", "action": "x"}),
    "a batch": as_json([{"query": ADD}, {"query": "{ cart }"}, hashed("abc")]),
    "a listed hash": as_json(hashed("abc", operationName="Any", query=None)),
    "a text with its own hash": as_json(hashed(sha256(ADD.encode()).hexdigest(), query=ADD)),
    "a bare document": sent("/graphql", ADD, {"Content-Type": "application/graphql"}),
    "an upload": parts("/graphql", {"operations": json.dumps({"query": ADD}), "map": "{}"}),
    "a socket's greeting": as_json({"type": "connection_init", "payload": {}}, method="WEBSOCKET"),
    "a socket's query": as_json(
        {"id": "1", "type": "subscribe", "payload": {"query": ADD}}, method="WEBSOCKET"
    ),
    "a search": sent("/search?query=mutation+kit&action=list&id=3", method="GET"),
    "a method": as_json([rpc("cart.add")] * 2, "/rpc"),
    "a form's action": sent("/shop", "action=add&sku=1"),
    "a server action": sent("/shop", "[]", {"Next-Action": "7f01"}),
    "procedures": as_json({}, "/trpc/cart.add,cart.get?batch=1"),
    "a way of delivery": as_json({"id": 4, "method": "express"}, "/cart/delivery"),
}
BLOCKED = {
    "unlisted": query(PAY),
    "beside a listed one": query("mutation cartAdd { cartAdd { id } pay { id } }"),
    "under an alias": query("mutation { cartAdd: pay { id } }"),
    "with a longer name": query("mutation { cartAddAndPay { id } }"),
    "in a fragment": query("mutation { ...A } fragment A on M { ...A ... on M { pay } }"),
    "in a second operation": query(f"query A {{ cart }} {PAY}", operationName="A"),
    "behind a comment": query("# query\n, mutation,{pay}"),
    "in a batch": as_json([{"query": ADD}, {"query": PAY}]),
    "under a second key": sent("/graphql", f'{{"query": "{PAY}", "query": "{ADD}"}}', JSON),
    "in the address": query(ADD, "/graphql?" + urlencode({"query": PAY})),
    "by GET": sent("/anywhere?" + urlencode({"query": PAY}), method="GET"),
    "in a form": sent("/graphql", urlencode({"query": PAY})),
    "as a bare document": sent("/graphql", "mutation($a:Int=1){pay}"),
    "in an upload": parts("/graphql", {"operations": json.dumps([{"query": PAY}])}),
    "on a socket": as_json({"type": "start", "payload": {"query": PAY}}, method="WEBSOCKET"),
    "under a wildcard": as_json({"request": {"document": PAY}}, "/cart/api"),
    "another hash": as_json(hashed("def")),
    "another hash by GET": sent("/q?extensions[persistedQuery][sha256Hash]=def", method="GET"),
    "another hash with a listed text": as_json(hashed("def", query=ADD)),
    "another hash in a batch": as_json([hashed("abc"), hashed("def")]),
    "a document's id": as_json({"id": "17", "type": "ping"}),
    "an id under a wildcard": sent("/cart/api", "doc_id=17&variables={}"),
    "a name alone": as_json({"operationName": "cartAdd"}),
    "another method": as_json([rpc("cart.add"), {"method": "order.place"}], "/rpc"),
    "no method": as_json({"call": "order.place"}, "/rpc"),
    "a method in XML": sent("/cart/x", "<methodCall><methodName>pay</methodName>", {}),
    "another action": sent("/shop", "action=add&action=pay"),
    "an action under a wildcard": sent("/cart/x", "form[intent]=pay"),
    "an action in the address": sent("/cart/?wc-ajax=checkout"),
    "another server action": sent("/cart/x", "[]", {"Next-Action": "9e02"}),
    "a server action's form": parts("/cart/x", {"$ACTION_ID_9e02": ""}),
    "a bound server action": parts("/cart/x", {"$ACTION_1:0": '{"id": "9e02"}'}),
    "a named form action": sent("/cart/x?/pay"),
    "another procedure": as_json({}, "/trpc/cart.add,order.place?batch=1"),
    "on another host": ("POST", "https://pay.example/a", b"", ()),
}


@pytest.mark.parametrize("name", PASSING)
def test_what_allow_names_passes_and_so_does_a_plain_query(name):
    assert rule(NAMED, *PASSING[name]).blocked is None


@pytest.mark.parametrize("name", BLOCKED)
def test_any_other_operation_is_blocked_with_the_entry_that_would_allow_it(name):
    ruling = rule(NAMED, *BLOCKED[name])

    assert ruling.blocked == ("host" if "host" in name else "not_allowed")
    entries = tomllib.loads(f"allow = [{ruling.needs}]")["allow"]
    wider = StopGate(**gate(*NAMED.allow, *entries).payload() | {"hosts": "*.example"})
    assert rule(wider, *BLOCKED[name]).blocked is None


@pytest.mark.parametrize(
    "request_",
    [
        query("mutation { pay"),
        query("mutation { ...KnownToTheServer }"),
        query("mutation " + "{ a " * 5000 + "}" * 5000),
        query("pay", "/api"),
        as_json({"call": "pay"}),
        as_json([{"query": ADD}, {"call": "pay"}]),
        sent("/cart/x", f'42["graphql", {json.dumps(PAY)}]'),
    ],
)
def test_graphql_that_is_not_understood_is_blocked(request_):
    assert rule(NAMED, *request_).blocked == "unreadable"


def test_a_whole_endpoint_allows_only_its_queries():
    whole = gate({"method": "POST", "url": "/graphql"})

    assert rule(whole, *query("{ cart }")).blocked is None
    needs = '{ method = "POST", url = "/graphql", mutations = ["cartAdd"] }'
    assert rule(whole, *query(ADD)).needs == needs


@pytest.mark.parametrize(
    ("word", "request_", "passes"),
    [
        ("cartAdd", query(ADD), True),
        ("cartAdd", query("mutation cartAdd { pay }"), False),
        ("cart*", query("mutation { cartSubmit }"), False),
        ("cart", query("mutation { pay(cartId: 1) { cart } }"), False),
        ("cart", sent("/shop", "cartId=1"), False),
        ("cart", sent("/shop", "cart=1"), True),
        ("action=*", sent("/shop", "action=pay"), False),
    ],
)
def test_a_word_allows_only_its_whole_name(word, request_, passes):
    assert (rule(gate({"url": "*", "body": word}), *request_).blocked is None) == passes


@pytest.mark.parametrize(
    ("add", "order"),
    [("cart.add", "order.place"), ("addToCart", "placeOrder"), ("add_item", "checkout_form")],
)
def test_the_entry_for_one_form_does_not_allow_another_at_its_address(add, order):
    adding, ordering = (sent("/shop", f"which={each}&colour=dark-red") for each in (add, order))

    advised = gate(*tomllib.loads(f"allow = [{rule(gate(), *adding).needs}]")["allow"])
    pinned = gate({"method": "POST", "url": "/shop", "body": f"which={add}"})

    for each in (advised, pinned):
        assert rule(each, *adding).blocked is None
        assert rule(each, *ordering).blocked == "not_allowed"
