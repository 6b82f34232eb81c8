from support.candidates import contest
from support.chat_server import server
from support.cluster import cluster

__all__ = ["cluster", "contest", "server"]
