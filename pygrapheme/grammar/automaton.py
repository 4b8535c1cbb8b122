"""Turns a network into a small automaton with no empty edges."""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from pygrapheme.costs import NAT
from pygrapheme.errors import GraphemeError
from pygrapheme.grammar.jsgf import Network, Symbol
from pygrapheme.native import lib

_MOST_NATS = 50
_MOST_VISITS = 1_000_000
_MOST_SUBSETS = 20_000
_MERGING_ROUNDS = 10


class Label(NamedTuple):
    """With the tags and weights on the way to it."""

    symbol: Symbol
    tags: tuple[str, ...]
    cost: int


class End(NamedTuple):
    intent: str
    tags: tuple[str, ...]
    cost: int


class Node(NamedTuple):
    edges: tuple[tuple[Label, int], ...]
    end: End | None


def too_large(source: str) -> GraphemeError:
    return GraphemeError(
        f"{source}: the grammar is too large for {lib.GR_MAX_GRAMMAR_NODES:,} nodes and "
        f"{lib.GR_MAX_GRAMMAR_EDGES:,} edges; make long lists slots"
    )


def _reached(
    network: Network, states: frozenset[int]
) -> Iterator[tuple[int, tuple[str, ...], float]]:
    """Each state that empty steps lead to, by the cheapest way, and then by the first written."""
    queue: list[tuple[float, int, tuple[str, ...]]] = [(0.0, state, ()) for state in sorted(states)]
    seen = set()
    while queue:
        nats, state, tags = heapq.heappop(queue)
        if state not in seen:
            seen.add(state)
            yield state, tags, nats
            for step in network.steps[state]:
                if step.symbol is None:
                    passed = (*tags, step.tag) if step.tag else tags
                    heapq.heappush(queue, (nats + step.nats, step.to, passed))


def _skipping(network: Network) -> list[int]:
    """For each state, the first on from it that is more than a plain empty step."""
    targets = list(range(len(network.steps)))
    for state, steps in enumerate(network.steps):
        if len(steps) == 1 and steps[0][1:] == (None, "", 0.0) and state not in network.intents:
            targets[state] = steps[0].to
    return targets


def _determinised(network: Network) -> list[Node]:
    skip, visits = _skipping(network), count()
    subsets = [frozenset([0])]
    numbers, nodes = {subsets[0]: 0}, []
    for subset in subsets:
        if len(subsets) > _MOST_SUBSETS:
            raise too_large(network.source)
        targets, ends = defaultdict(set), []
        for state, tags, nats in _reached(network, subset):
            cost = round(NAT * min(nats, _MOST_NATS))
            if state in network.intents:
                ends.append((cost, state, End(network.intents[state], tags, cost)))
            for step in network.steps[state]:
                if next(visits) + len(tags) ** 2 > _MOST_VISITS:
                    raise too_large(network.source)
                if step.symbol:
                    targets[Label(step.symbol, tags, cost)].add(skip[step.to])
        edges = []
        for label, states in sorted(targets.items()):
            if (target := frozenset(states)) not in numbers:
                numbers[target] = len(subsets)
                subsets.append(target)
            edges.append((label, numbers[target]))
        nodes.append(Node(tuple(edges), min(ends)[2] if ends else None))
    return nodes


def _merged(nodes: list[Node]) -> list[Node]:
    """Nodes with the same future become one, so that phrases share the search of a slot. Those
    with none go."""
    before = defaultdict(list)
    for number, node in enumerate(nodes):
        for _, to in node.edges:
            before[to].append(number)
    alive = [number for number, node in enumerate(nodes) if node.end]
    twin = {number: number for number in alive}
    for number in alive:
        for earlier in before[number]:
            if earlier not in twin:
                twin[earlier] = earlier
                alive.append(earlier)

    def renamed(node: Node, names: dict[int, int]) -> Node:
        return Node(tuple((label, names[to]) for label, to in node.edges if to in names), node.end)

    for _ in range(_MERGING_ROUNDS):
        first: dict[Node, int] = {}
        for number in alive:
            twin[number] = first.setdefault(renamed(nodes[number], twin), number) if number else 0
    order = {kept: number for number, kept in enumerate(sorted(set(twin.values())))}
    numbers = {number: order[kept] for number, kept in twin.items()}
    return [renamed(nodes[kept], numbers) for kept in order] if 0 in twin else []


def automaton_of(network: Network) -> list[Node]:
    """Node 0 is the start."""
    nodes = _merged(_determinised(network))
    if not nodes or not nodes[0].edges:
        raise GraphemeError(f"{network.source}: the public rules allow no phrase")
    if len(nodes) > lib.GR_MAX_GRAMMAR_NODES:
        raise too_large(network.source)
    return nodes
