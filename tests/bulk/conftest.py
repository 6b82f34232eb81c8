from support.candidates import contest
from support.chat_server import server

__all__ = ["contest", "server"]
