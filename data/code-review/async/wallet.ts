// Model-written.
import type { Module } from "../module.ts";

export const wallet: Module = {
  name: "wallet",
  area: "async",
  split: "train",
  files: {
    "wallet.py": `
"""Prepaid balances, in cents, in a remote key-value store. One process serves them all."""
import asyncio
from collections import defaultdict

FEE_PERCENT = 2


class Wallets:
    def __init__(self, store, notifier):
        self.store = store
        self.notifier = notifier
        self.locks = defaultdict(asyncio.Lock)
~
    async def balance(self, user):
        """A user whom the store has never seen has 0."""
        raw = await self.store.get(f"balance:{user}")
        return «absent¦int(raw or 0)¦int(raw)»
~
    async def save_balance(self, user, cents):
        key = f"balance:{user}"
        «await¦await ¦»self.store.set(key, str(cents))
~
    async def deposit(self, user, cents):
        if cents <= 0:
            raise ValueError("a deposit is positive")
        async with «race¦self.locks[user]¦asyncio.Lock()»:
            current = await self.balance(user)
            await self.save_balance(user, current + cents)
        return current + cents
~
    async def spend(self, user, cents):
        """Take the amount and the fee. A user may spend down to exactly 0."""
        if cents <= 0:
            raise ValueError("a payment is positive")
        charge = cents + cents * FEE_PERCENT // «calc¦100¦10»
        remaining = None
        async with self.locks[«race¦user¦user, cents»]:
            current = await self.balance(user)
            if charge <= current:
                remaining = current «calc¦- charge¦- cents»
                await self.save_balance(user, remaining)
        if remaining is None:
            raise ValueError("not enough money")
        return remaining
~
    async def balances(self, users):
        """Each user's balance, in the order given."""
        reads = map(self.balance, users)
        return «serial¦await asyncio.gather(*reads)¦[await read for read in reads]»
~
    async def richest(self, users):
        """The highest balance among the users, or 0 if there are none."""
        amounts = «await¦await ¦»self.balances(users)
        if len(users) > 1000:
            await self.notifier.send("operators", "a large scan was run")
        return max(amounts«absent¦, default=0¦»)
~
    async def list_low(self, users, threshold):
        """The users whose balance is below the threshold."""
        amounts = await self.balances(users)
        output = []
        for user, amount in zip(users, amounts):
            if amount «cond¦<¦>» threshold:
                output.append(user)
        return output
~
    async def send_reminders(self, users, threshold, muted):
        """Remind everyone who is low, except those who muted reminders."""
        low = await self.list_low(users, threshold)
        chosen = [user for user in low if user «cond¦not in¦in» muted]
        if not chosen:
            return 0
        sends = (self.notifier.send(user, "Your balance is low") for user in chosen)
        «serial¦await asyncio.gather(*sends)¦[await send for send in sends]»
        return len(chosen)
`,
  },
};
