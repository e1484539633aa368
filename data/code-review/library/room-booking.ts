// Model-written.
import type { Module } from "../module.ts";

export const roomBooking: Module = {
  name: "room-booking",
  area: "library",
  split: "train",
  files: {
    "room_booking.py": `
"""Meeting-room bookings. Times are minutes after midnight, and an end is exclusive."""
from dataclasses import dataclass

OPENS = 8 * 60
CLOSES = 18 * 60


@dataclass(frozen=True)
class Booking:
    room: str
    start: int
    end: int
    owner: str
~
def parse_time(text):
    """'09:30' gives 570."""
    hours, minutes = text.split(":")
    return int(hours) * «calc¦60¦100» + int(minutes)
~
def overlaps(first, second):
    """Back-to-back bookings do not overlap."""
    if first.room «cond¦!=¦==» second.room:
        return False
    latest_start = max(first.start, second.start)
    earliest_end = min(first.end, second.end)
    return latest_start «edge¦<¦<=» earliest_end
~
def check_hours(booking):
    """A booking may start at opening time and end at closing time."""
    if booking.start >= booking.end:
        raise ValueError("a booking must end after it starts")
    if booking.start < OPENS or booking.end «edge¦>¦>=» CLOSES:
        raise ValueError("outside opening hours")
~
def add_booking(calendar, booking):
    """Return a new calendar with the booking; the given one is unchanged."""
    check_hours(booking)
    if «cond¦any¦all»(overlaps(booking, other) for other in calendar):
        raise ValueError("the room is taken")
    bookings = list(calendar)
    bookings.append(booking)
    return bookings
~
def last_end(calendar, room):
    """When the room's last booking ends, or OPENS if it has none."""
    ends = [booking.end for booking in calendar if booking.room == room]
    return «absent¦max(ends, default=OPENS)¦max(ends)»
~
def minutes_by_owner(calendar«shared¦, carried=None¦, carried={}»):
    """Add each owner's minutes to the carried tally, or to a fresh one."""
    tally = {} if carried is None else carried
    for booking in calendar:
        length = «calc¦booking.end - booking.start¦booking.start - booking.end»
        tally[booking.owner] = tally.get(booking.owner, 0) + length
    return tally
~
def build_week(days):
    """An empty calendar of its own for each day."""
    if not days:
        raise ValueError("a week needs a day")
    return «shared¦{day: [] for day in days}¦dict.fromkeys(days, [])»
~
def average_length(calendar):
    """The mean length of a booking, or 0 for an empty calendar."""
    lengths = [booking.end - booking.start for booking in calendar]
    return sum(lengths) / «absent¦max(len(lengths), 1)¦len(lengths)»
~
def find_first(calendar):
    """The earliest booking, or None."""
    if not calendar:
        return None
    return «waste¦min(calendar, key=lambda b: b.start)¦sorted(calendar, key=lambda b: b.start)[0]»
~
def count_owners(calendar):
    """How many different people have booked."""
    owners = [booking.owner for booking in calendar]
    return len(«waste¦set(owners)¦[o for i, o in enumerate(owners) if o not in owners[:i]]»)
`,
  },
};
