"""Asset locations: `domain:path`, in lower case."""

GAME = "game"


def qualified(reference: str, domain: str) -> str:
    """A reference as it is written in a file, given the domain that it takes if it names none."""
    text = reference.strip().lower().replace("\\", "/")
    return text if ":" in text[1:] else f"{domain}:{text.removeprefix(':')}"


def domain_of(location: str) -> str:
    return location.partition(":")[0]


def path_of(location: str) -> str:
    return location.partition(":")[2]


def json_location(reference: str, category: str = "") -> str:
    """The file that a qualified reference names, with or without its extension."""
    domain, _, path = reference.partition(":")
    return f"{domain}:{category}{path.removesuffix('.json')}.json"
