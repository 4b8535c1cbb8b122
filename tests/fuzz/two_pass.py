from tests.fuzz import grammar


def seeds():
    """Those that have a grammar."""
    return [seed for seed in grammar.seeds() if any(seed[:2])]
