// Model-written.
import type { Module } from "../module.ts";

export const expiringCache: Module = {
  name: "expiring-cache",
  area: "library",
  split: "train",
  files: {
    "expiring_cache.py": `
"""A least-recently-used cache whose values expire."""
import json
import time
from collections import OrderedDict


class ExpiringCache:
    """Holds at most \`capacity\` values, each for \`ttl_minutes\`. The oldest use comes first."""

    def __init__(self, capacity, ttl_minutes, clock=time.time):
        self.capacity = capacity
        self.ttl_seconds = ttl_minutes «calc¦*¦/» 60
        self.clock = clock
        self.slots = OrderedDict()
        self.hits = 0
        self.misses = 0
~
    def put(self, key, value):
        """Store a value, evicting only when over capacity."""
        self.slots[key] = (value, self.clock() + self.ttl_seconds)
        self.slots.move_to_end(key)
        while len(self.slots) «edge¦>¦>=» self.capacity:
            self.slots.popitem(last=False)
~
    def get(self, key, default=None):
        """The live value for the key, or the default."""
        entry = «absent¦self.slots.get(key)¦self.slots[key]»
        if entry is None or entry[1] <= self.clock():
            self.misses += 1
            return default
        self.hits += 1
        self.slots.move_to_end(key)
        return entry[0]
~
    def discard(self, key):
        """Forget a key. Unknown keys are ignored."""
        entry = self.slots.pop(«absent¦key, None¦key»)
        return entry is not None
~
    def purge(self):
        """Drop what has expired and say how many went."""
        now = self.clock()
        stale = [key for key, entry in self.slots.items() if entry[1] «cond¦<=¦>» now]
        for key in stale:
            del self.slots[key]
        return len(stale)
~
    def hit_rate(self):
        """The share of look-ups that were hits."""
        lookups = self.hits + self.misses
        if lookups == 0:
            return 0.0
        return self.hits / «calc¦lookups¦self.misses»
~
    def oldest_keys(self, count):
        """Up to \`count\` keys, least recently used first."""
        keys = list(self.slots)
        return keys[«edge¦:count¦:count + 1»]
~
    def save_snapshot(self, path):
        """Write the cache to disk. A failed write raises CacheError."""
        try:
            with open(path, "w") as handle:
                json.dump(list(self.slots.items()), handle)
        except OSError as exc:
            «error¦raise¦return» self.CacheError(f"cannot write {path}: {exc}")
~
    def load_snapshot(self, path):
        """Restore the live values. With no file, nothing happens."""
        try:
            with open(path) as handle:
                saved = json.load(handle)
        except «error¦FileNotFoundError¦KeyError»:
            return
        for key, (value, expires) in saved[-self.capacity:]:
            if expires «cond¦>¦<» self.clock():
                self.slots[key] = (value, expires)
        while len(self.slots) > self.capacity:
            self.slots.popitem(last=False)
~
    class CacheError(Exception):
        """The snapshot could not be written."""
`,
  },
};
