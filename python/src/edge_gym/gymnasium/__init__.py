"""Any of a server's environments as a Gymnasium `Env`. Importing this registers `EdgeGym-v0`."""

import gymnasium

from edge_gym.gymnasium.env import EdgeGymEnv

__all__ = ["EdgeGymEnv"]

gymnasium.register("EdgeGym-v0", entry_point="edge_gym.gymnasium:EdgeGymEnv")
