// Model-written.
import type { Module } from "../module.ts";

export const priceFeed: Module = {
  name: "price-feed",
  area: "async",
  split: "train",
  files: {
    "price_feed.py": `
"""Collects prices from several exchanges."""
import asyncio
import time

RETRIES = 3
MAX_AGE_SECONDS = 30


class PriceFeed:
    def __init__(self, client, exchanges):
        self.client = client
        self.exchanges = exchanges
        self.quotes = {}
        self.refresh_lock = asyncio.Lock()
        self.slots = asyncio.Semaphore(4)
~
    async def fetch_quote(self, exchange, symbol):
        """Ask one exchange. At most four requests are open at a time."""
        async with «race¦self.slots¦asyncio.Semaphore(4)»:
            reply = await self.client.get(f"/{exchange}/price", params={"symbol": symbol})
        reply.raise_for_status()
        return float(reply.json()["price"])
~
    async def fetch_patiently(self, exchange, symbol):
        """Try RETRIES times in all, then give up."""
        for attempt in range(«edge¦RETRIES¦1, RETRIES»):
            try:
                return await self.fetch_quote(exchange, symbol)
            except ConnectionError:
                «block¦await asyncio.sleep¦time.sleep»(2 ** attempt)
        raise ConnectionError(f"{exchange} is down")
~
    async def fetch_all(self, symbol):
        """One price from each exchange."""
        calls = (self.fetch_patiently(name, symbol) for name in self.exchanges)
        return «serial¦await asyncio.gather(*calls)¦[await call for call in calls]»
~
    async def best_price(self, symbol):
        """The lowest price. Concurrent callers share one refresh."""
        async with «race¦self.refresh_lock¦asyncio.Lock()»:
            entry = self.quotes.get(symbol)
            if entry is None or time.monotonic() - entry[1] > MAX_AGE_SECONDS:
                prices = «await¦await ¦»self.fetch_all(symbol)
                entry = (min(prices), time.monotonic())
                self.quotes[symbol] = entry
        return entry[0]
~
    async def spread(self, symbol, first, second):
        """The gap between the prices on two exchanges."""
        one = self.fetch_quote(first, symbol)
        two = self.fetch_quote(second, symbol)
        prices = «serial¦await asyncio.gather(one, two)¦(await one, await two)»
        return abs(prices[0] - prices[1])
~
    async def watch(self, symbol, limit, notify):
        """Poll until the price is at or below the limit, then await \`notify\`."""
        while True:
            price = await self.best_price(symbol)
            if price «edge¦<=¦<» limit:
                break
            await asyncio.sleep(MAX_AGE_SECONDS)
        «await¦await ¦»notify(symbol, price)
~
    async def save_quotes(self, path):
        """Write the known prices to a file on the network share."""
        lines = [f"{symbol},{entry[0]}" for symbol, entry in self.quotes.items()]
        text = "\\n".join(lines)
        «block¦await asyncio.to_thread(path.write_text, text)¦path.write_text(text)»
        return len(lines)
~
    def forget(self, symbol):
        """Make the next look-up ask the exchanges again."""
        self.quotes.pop(symbol, None)
~
    def symbols(self):
        return sorted(self.quotes)
`,
  },
};
