"""Any environment, task, level or bank as an Inspect task. Needs `pip install 'edge-gym[inspect]'`."""

from edge_gym.inspect.task import gym_task

__all__ = ["gym_task"]
