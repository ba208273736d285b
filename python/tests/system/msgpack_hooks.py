"""Teaches schemathesis msgpack."""

import msgspec
import schemathesis


@schemathesis.serializer("application/msgpack")
def pack(context, value):
    try:
        return msgspec.msgpack.encode(value)
    except (OverflowError, TypeError, UnicodeError):  # msgpack cannot say it
        return b"\xc1"


@schemathesis.deserializer("application/msgpack")
def unpack(context, response):
    return msgspec.to_builtins(msgspec.msgpack.decode(response.content))
