"""How results and errors are printed."""

import json
import sys

from pygrapheme.results import Recognition, Result
from pygrapheme.text import printable as printable


def complain(message: object) -> None:
    print(f"pygrapheme: {printable(message)}", file=sys.stderr)


def label_of(result: Result) -> str:
    return printable(f"{result.name}, {result.group}" if result.group else result.name)


def heading_of(title: str, recognition: Recognition) -> str:
    verdict = "accepted" if recognition.accepted else "rejected"
    return f"{printable(title)}: {verdict}, confidence {recognition.confidence:.2f}"


def numbered_list(title: str, recognition: Recognition) -> str:
    heading = heading_of(title, recognition) + "\n"
    labels = [label_of(result) for result in recognition.results]
    width = max(map(len, labels), default=0)
    return heading + "\n".join(
        f"{number:3}. {label:{width}}  {result.probability:6.1%}  id {printable(result.id)}"
        for number, (label, result) in enumerate(zip(labels, recognition.results, strict=True), 1)
    )


def json_line(first: dict[str, object], recognition: Recognition, several_lists: bool) -> str:
    results = [
        {"name": result.name, "id": result.id, "probability": round(result.probability, 4)}
        | ({"group": result.group} if result.group else {})
        | ({"list": result.list_index} if several_lists else {})
        for result in recognition.results
    ]
    verdict = {
        "accepted": recognition.accepted,
        "confidence": round(recognition.confidence, 4),
        "advice": recognition.advice,
    }
    return json.dumps(
        first | {"results": results} | verdict | {"heard": recognition.heard}, ensure_ascii=False
    )
