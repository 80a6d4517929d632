"""Just enough MQTT to talk to an emulated gateway."""

_PUBLISH = 3


def _take_packet(stream: bytearray) -> bytes | None:
    """Remove the first packet from `stream`, if it is whole."""
    length = 0
    for place, byte in enumerate(stream[1:5]):
        length |= (byte & 0x7F) << 7 * place
        if byte < 0x80:
            size = 2 + place + length
            if len(stream) < size:
                break
            packet = bytes(stream[:size])
            del stream[:size]
            return packet
    return None


def publication(topic: str, payload: str) -> bytes:
    """A PUBLISH packet of up to 127 bytes."""
    body = len(topic).to_bytes(2, "big") + (topic + payload).encode("ascii")
    assert len(body) < 0x80
    return bytes([_PUBLISH << 4, len(body)]) + body


def take_publications(stream: bytearray) -> list[tuple[str, str]]:
    """Remove every whole packet from `stream`, and give the topic and payload of each PUBLISH."""
    publications = []
    while packet := _take_packet(stream):
        if packet[0] >> 4 == _PUBLISH:
            body = packet[1:].lstrip(bytes(range(0x80, 0x100)))[1:]
            end = 2 + int.from_bytes(body[:2], "big")
            publications.append((body[2:end].decode(), body[end:].decode()))
    return publications
