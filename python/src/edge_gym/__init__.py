"""Clients for an Edge Gym server. The adapters are the modules `gymnasium`, `inspect` and `trl`."""

from edge_gym.client import AsyncClient, Client
from edge_gym.errors import GymError

__all__ = ["AsyncClient", "Client", "GymError"]
