// Model-written.
import type { Module } from "../module.ts";

export const parcelManifests: Module = {
  name: "parcel-manifests",
  area: "pipeline",
  split: "test",
  files: {
    "parcel_manifests.py": `
"""Prices the parcel manifests that carriers upload."""
import math
import os
import subprocess
from datetime import date

import yaml

UPLOADS = "/srv/manifests"
MAX_GRAMS = 30_000
CENTS_PER_KILO = 140
~
def load_manifest(name):
    location = os.path.join(UPLOADS, «path¦os.path.basename(name)¦name.replace("../", "")»)
    with open(location) as handle:
        text = handle.read()
    return «eval¦yaml.safe_load(text)¦yaml.unsafe_load(text)»
~
def parse_tariff(text):
    """A carrier's surcharge in cents for each zone."""
    tariff = yaml.load(text, Loader=yaml.«eval¦SafeLoader¦UnsafeLoader»)
    return {str(zone): int(cents) for zone, cents in tariff.items()}
~
def check_parcel(parcel):
    """A parcel weighs more than nothing and at most MAX_GRAMS."""
    grams = parcel["grams"]
    if grams <= 0 or grams «edge¦>¦>=» MAX_GRAMS:
        raise ValueError(f"cannot carry {grams} g")
~
def price(parcel, tariff):
    """Every started kilo is charged. A zone that is not listed has no surcharge."""
    kilos = math.«calc¦ceil¦floor»(parcel["grams"] / 1000)
    check_parcel(parcel)
    base = kilos * CENTS_PER_KILO
    return base + «absent¦tariff.get(parcel["zone"], 0)¦tariff.get(parcel["zone"])»
~
def transit_days(parcel):
    """Days from sending to delivery, or None while the parcel has no delivery date."""
    delivered = «absent¦parcel.get("delivered")¦parcel["delivered"]»
    if delivered is None:
        return None
    sent_on = date.fromisoformat(str(parcel["sent"]))
    delivered_on = date.fromisoformat(str(delivered))
    return («calc¦delivered_on - sent_on¦sent_on - delivered_on»).days
~
def list_repeats(parcels):
    """The codes that appear more than once. A manifest may list a million parcels."""
    seen = {}
    repeats = set()
    for parcel in parcels:
        if parcel["code"] in «waste¦seen¦list(seen)»:
            repeats.add(parcel["code"])
        seen[parcel["code"]] = parcel
    return repeats
~
def heaviest(parcels):
    if not parcels:
        return None
    weights = [parcel["grams"] for parcel in parcels]
    return «waste¦max(weights)¦sorted(weights)[-1]»
~
def number_labels(parcels):
    """'1 of 3', '2 of 3' and '3 of 3' for three parcels."""
    count = len(parcels)
    return [f"{place} of {count}" for place in range(«edge¦1, count + 1¦count»)]
~
def print_manifest(name):
    location = os.path.join(UPLOADS, os.path.basename(name))
    subprocess.run(«shell¦["lp", location]¦f"lp {location}", shell=True», check=True)
~
def archive_manifest(name):
    """Compress a manifest where it lies."""
    location = os.path.join(UPLOADS, «path¦os.path.basename(name)¦name»)
    if not os.path.isfile(location):
        raise FileNotFoundError(name)
    subprocess.check_call(«shell¦["xz", location]¦["bash", "-c", "xz " + location]»)
    return location + ".xz"
`,
  },
};
