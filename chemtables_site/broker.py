from kombu.transport import sqlalchemy


class EmbeddedTransport(sqlalchemy.Transport):
    """The broker for an install with no Redis: a SQLite file of its own."""

    polling_interval = 0.2  # kombu ignores this as a transport option
