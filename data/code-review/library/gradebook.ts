// Model-written.
import type { Module } from "../module.ts";

export const gradebook: Module = {
  name: "gradebook",
  area: "library",
  split: "validation",
  files: {
    "gradebook.py": `
"""Marks and letter grades for a course. A mark is a number from 0 to 100."""

CUTOFFS = [(90, "A"), (80, "B"), (70, "C"), (60, "D")]
LATE_PENALTY_PER_DAY = 5
MIN_ATTENDANCE = 0.75
~
def letter_for(mark):
    """A mark exactly on a cutoff earns that letter."""
    for cutoff, letter in CUTOFFS:
        if mark «edge¦>=¦>» cutoff:
            return letter
    return "F"
~
def parse_mark(text):
    """The mark in a cell, or None if the cell holds no number."""
    try:
        mark = float(text)
    except «error¦ValueError¦TypeError»:
        return None
    if not 0 <= mark <= 100:
        raise ValueError(f"mark out of range: {text}")
    return mark
~
def late_mark(mark, days_late):
    """Take off the penalty, but never go below zero."""
    penalty = days_late * LATE_PENALTY_PER_DAY
    return «calc¦max¦min»(0, mark - penalty)
~
def weighted_mark(marks, weights):
    """The weighted mean. Work that was not handed in counts as 0."""
    total = 0.0
    for name, weight in weights.items():
        total += «absent¦marks.get(name, 0)¦marks[name]» * weight
    if total == 0:
        return 0.0
    return total / «calc¦sum(weights.values())¦len(weights)»
~
def without_lowest(marks):
    """All marks but the single lowest, in rising order."""
    ordered = sorted(marks)
    if len(ordered) < 2:
        return ordered
    return ordered[«edge¦1:¦1:-1»]
~
def has_passed(mark, attendance):
    """Passing takes both a D or better and enough attendance."""
    good_mark = letter_for(mark) != "F"
    return good_mark «cond¦and¦or» attendance >= MIN_ATTENDANCE
~
def list_missing(roster, marks):
    """The students on the roster who have no mark."""
    output = []
    for student in roster:
        if student «cond¦not in¦in» marks:
            output.append(student)
    return output
~
def best_student(marks):
    """The student with the top mark, or None for an empty class."""
    return max(marks, key=marks.get«absent¦, default=None¦»)
~
def curved(marks, bonus):
    """New marks with a bonus, capped at 100. The originals are kept."""
    output = «shared¦{}¦marks»
    for student, mark in marks.items():
        output[student] = min(100, mark + bonus)
    return output
~
def build_sheet(students, assignments):
    """A grid of zeros, with a separate list for each student."""
    width = len(assignments)
    return «shared¦[[0] * width for _ in students]¦[[0] * width] * len(students)»
~
def find_mark(sheet, student, assignment):
    """Look a mark up in nested dicts, raising LookupError if there is none."""
    try:
        return sheet[student][assignment]
    except KeyError:
        «error¦raise ¦»LookupError(f"{student} has no mark for {assignment}")
`,
  },
};
