"""How results and errors are printed."""

from pygrapheme.progress import note
from pygrapheme.results import Recognition, Result
from pygrapheme.text import as_json, printable


def complain(message: object) -> None:
    note(f"pygrapheme: {message}")


def label_of(result: Result) -> str:
    return printable(f"{result.name}, {result.group}" if result.group else result.name)


def heading_of(title: str, recognition: Recognition) -> str:
    verdict = "accepted" if recognition.accepted else "rejected"
    return f"{printable(title)}: {verdict}, confidence {recognition.confidence:.2f}"


def rows_of(results: list[Result]) -> list[str]:
    labels = [label_of(result) for result in results]
    width = max(map(len, labels), default=0)
    return [
        f"{number:3}. {label:{width}}  {result.probability:6.1%}  id {printable(result.id)}"
        for number, (label, result) in enumerate(zip(labels, results, strict=True), 1)
    ]


def numbered_list(title: str, recognition: Recognition) -> str:
    lines = [heading_of(title, recognition)]
    if recognition.intent is not None:
        lines.append(printable(f"  {recognition.intent}: {recognition.text}"))
        for name, slot in recognition.slots.items():
            lines += [heading_of(f"  <{name}>", slot), *rows_of(slot.results)]
    else:
        lines += rows_of(recognition.results)
    if not recognition.accepted and recognition.heard:
        lines.append(f"     heard: {printable(recognition.heard)}")
    return "\n".join(lines)


def json_results(results: list[Result], several_lists: bool) -> list[dict[str, object]]:
    return [
        {"name": result.name, "id": result.id, "probability": round(result.probability, 4)}
        | ({"group": result.group} if result.group else {})
        | ({"list": result.list_index} if several_lists else {})
        for result in results
    ]


def _judged(recognition: Recognition, several_lists: bool) -> dict[str, object]:
    return {
        "results": json_results(recognition.results, several_lists),
        "accepted": recognition.accepted,
        "confidence": round(recognition.confidence, 4),
        "advice": recognition.advice,
    }


def json_line(first: dict[str, object], recognition: Recognition, several_lists: bool) -> str:
    fields = first | _judged(recognition, several_lists) | {"heard": recognition.heard}
    if recognition.text is not None:
        fields["text"] = recognition.text
    if recognition.intent is not None:
        slots = {name: _judged(slot, False) for name, slot in recognition.slots.items()}
        fields |= {"intent": recognition.intent, "tags": recognition.tags, "slots": slots}
    return as_json(fields)
