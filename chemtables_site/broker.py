"""The broker for an install with no Redis: kombu's SQL transport, on a SQLite file."""

from typing import Any

from kombu.transport import sqlalchemy


class TidyChannel(sqlalchemy.Channel):
    def _get(self, queue: str, timeout: float | None = None) -> Any:
        message = super()._get(queue)
        # kombu only hides the rows that it has delivered.
        self.session.query(self.message_cls).filter_by(visible=False).delete()
        self.session.commit()
        return message


class EmbeddedTransport(sqlalchemy.Transport):
    Channel = TidyChannel
    polling_interval = 0.2  # kombu ignores this as a transport option
