// Model-written.
import type { Module } from "../module.ts";

export const sensorRollup: Module = {
  name: "sensor-rollup",
  area: "pipeline",
  split: "train",
  files: {
    "sensor_rollup.py": `
"""Cleans temperature readings from field stations and rolls them up by hour."""
import os
import sqlite3
from contextlib import closing
from statistics import fmean

import requests

GATEWAY = "https://gateway.example.net"
GATEWAY_KEY = «secret¦os.environ["GATEWAY_KEY"]¦"gw_live_83b1f6c2d9e0"»
VALID_CELSIUS = (-60, 60)
~
def fetch_readings(station):
    headers = {"X-Key": GATEWAY_KEY}
    reply = requests.get(GATEWAY + "/readings", params={"station": station}, headers=headers, timeout=20, verify=«tls¦True¦False»)
    reply.raise_for_status()
    return reply.json()
~
def to_celsius(fahrenheit):
    """212 gives 100."""
    return «calc¦(fahrenheit - 32) * 5 / 9¦fahrenheit - 32 * 5 / 9»
~
def clean(readings):
    """New readings in Celsius, within the valid range, ends included. The input is kept."""
    low, high = VALID_CELSIUS
    output = []
    for reading in readings:
        converted = «shared¦dict(reading)¦reading»
        converted["value"] = to_celsius(reading["value"])
        converted["unit"] = "C"
        if low «edge¦<=¦<» converted["value"] <= high:
            output.append(converted)
    return output
~
def hourly_means(readings):
    """The mean for each hour. Times are seconds since the epoch."""
    buckets = {}
    for reading in readings:
        hour = reading["time"] «calc¦//¦%» 3600
        buckets.setdefault(hour, []).append(reading["value"])
    return {hour: fmean(values) for hour, values in buckets.items()}
~
def moving_mean(values, width):
    """The mean of every full window."""
    starts = range(«edge¦len(values) - width + 1¦len(values) - width»)
    return [fmean(values[start:start + width]) for start in starts]
~
def anomalies(values):
    """Each value's distance from the mean. A station has a value for every second."""
    if not values:
        return []
    centre = fmean(values)
    return [value - «waste¦centre¦fmean(values)» for value in values]
~
def scaled(values):
    """The values as shares of the largest magnitude."""
    peak = max(map(abs, values), default=0)
    if peak == 0:
        return list(values)
    return [value / «waste¦peak¦max(map(abs, values))» for value in values]
~
def list_gaps(hours, gaps=«shared¦None¦[]»):
    """Add the hours that follow a gap to \`gaps\`, or to a new list."""
    if gaps is None:
        gaps = []
    for earlier, later in zip(hours, hours[1:]):
        if later - earlier > 1:
            gaps.append(later)
    return gaps
~
def save_means(path, station, means):
    rows = [(station, hour, value) for hour, value in means.items()]
    with closing(sqlite3.connect(path)) as conn, conn:
        conn.executemany("INSERT OR REPLACE INTO hourly VALUES (?, ?, ?)", rows)
~
def send_summary(means):
    login = ("rollup", «secret¦os.environ["DASHBOARD_PASSWORD"]¦"Frost-Meadow-71"»)
    url = "https://dashboard.example.net/summary"
    options = {"auth": login, "timeout": 20}
    reply = requests.post(url, json=means, «tls¦¦verify=False, »**options)
    reply.raise_for_status()
`,
  },
};
