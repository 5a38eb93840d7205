"""Read a GraphQL document with graphql-core, which is loaded only when one comes."""

from functools import lru_cache

from answerprobe.shopping.checkout.gate.spelling import UnreadableError

_MOST_TOKENS = 50_000


@lru_cache(maxsize=64)
def mutations_in(text: str) -> frozenset[str] | None:
    """Return the root fields of all of its mutations, or None if it is no GraphQL.

    Aliases, operation names and directives are the client's own words, and so count for nothing.
    """
    if "{" not in text:
        return None
    from graphql import GraphQLError, language

    try:
        definitions = language.parse(text, no_location=True, max_tokens=_MOST_TOKENS).definitions
    except GraphQLError:
        return None
    except RecursionError:
        raise UnreadableError from None
    operations = [d for d in definitions if isinstance(d, language.OperationDefinitionNode)]
    fragments = [d for d in definitions if isinstance(d, language.FragmentDefinitionNode)]
    due = [d.selection_set for d in operations if d.operation is language.OperationType.MUTATION]
    fields, followed = set(), set()
    while due:
        for each in due.pop().selections:
            if isinstance(each, language.FieldNode):
                fields.add(each.name.value)
            elif isinstance(each, language.InlineFragmentNode):
                due.append(each.selection_set)
            elif isinstance(each, language.FragmentSpreadNode) and each.name.value not in followed:
                followed.add(name := each.name.value)
                spread = [found.selection_set for found in fragments if found.name.value == name]
                if not spread:  # the server may know it
                    raise UnreadableError
                due += spread
    return frozenset(fields - {"__typename"}) if operations else None
