"""Labels, and the C rules that turn written text into them."""

from pygrapheme.image import Image, sections_of
from pygrapheme.native import ffi, lib

SPACE = 0
MAX_GRAPHEMES = 62
END = 63


class Speller:
    """The alphabet of an image and, if it is a model, its spelling rules."""

    def __init__(self, image: Image) -> None:
        self._image = ffi.from_buffer(image)
        alphabet = bytes(sections_of(image)["ALPH"])
        count = int.from_bytes(alphabet[:4], "little")
        slots = (alphabet[8 + 12 * label : 12 + 12 * label] for label in range(1, count + 1))
        self.graphemes = [slot.rstrip(b"\0").decode(errors="replace") for slot in slots]
        self._spellings = dict(enumerate([" ", *self.graphemes]))

    def forms(self, text: str, spoken: str = "") -> list[bytes]:
        """The labels of each spoken form, the plain one first; none if nothing can be said."""
        written, extra = text.encode(errors="replace"), spoken.encode(errors="replace")
        kept = ffi.from_buffer(written), ffi.from_buffer(extra)
        name = ffi.new("gr_name *", [kept[0], len(written), kept[1], len(extra)])
        size, room = ffi.new("uint32_t *", 1024), 0
        while size[0] > room:
            room = size[0]
            out = ffi.new("uint8_t[]", room)
            lib.bridge_spoken_forms(self._image, name, out, size)
        return [form[1:] for form in ffi.buffer(out, size[0])[:].split(bytes([END]))[:-1]]

    def written(self, labels: bytes) -> str:
        return labels.decode("latin-1").translate(self._spellings)
