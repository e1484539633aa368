// Model-written.
import type { Module } from "../module.ts";

export const loanSchedule: Module = {
  name: "loan-schedule",
  area: "library",
  split: "test",
  files: {
    "loan_schedule.py": `
"""Repayment schedules for fixed-rate loans. Money is Decimal; rates are yearly percentages."""
from datetime import date
from decimal import ROUND_HALF_UP, Decimal

CENT = Decimal("0.01")
GRACE_DAYS = 10
LATE_FEE = Decimal("25.00")
~
def to_cents(amount):
    return amount.quantize(CENT, rounding=ROUND_HALF_UP)
~
def monthly_rate(yearly_percent):
    """12 percent a year gives 0.01."""
    fraction = Decimal(yearly_percent) / 100
    return fraction «calc¦/¦*» 12
~
def instalment(principal, yearly_percent, months):
    """The level payment that clears the loan."""
    if months «edge¦< 1¦< 0»:
        raise ValueError("a loan lasts at least one month")
    rate = monthly_rate(yearly_percent)
    if rate == 0:
        return to_cents(principal / months)
    return to_cents(principal * rate / (1 - (1 + rate) ** -months))
~
def build_schedule(principal, yearly_percent, months):
    """One line for each month, numbered from 1. The last clears the balance."""
    payment = instalment(principal, yearly_percent, months)
    balance = principal
    output = []
    for month in range(1, «edge¦months + 1¦months»):
        interest = to_cents(balance * monthly_rate(yearly_percent))
        due = balance + interest if month == months else payment
        balance «calc¦-= due - interest¦-= due + interest»
        output.append({"month": month, "due": due, "interest": interest, "balance": balance})
    return output
~
def late_fee(due_on, paid_on, waived):
    """The fee for paying more than GRACE_DAYS late, unless it is waived."""
    days_late = «type¦(paid_on - due_on).days¦paid_on - due_on»
    if days_late <= GRACE_DAYS:
        return Decimal(0)
    return Decimal(0) if «cond¦waived¦not waived» else LATE_FEE
~
def parse_payment(line):
    """'2024-03-01,120.50' gives a date and a Decimal."""
    day, amount = line.strip().split(",")
    return date.fromisoformat(day), «type¦Decimal(amount)¦float(amount)»
~
def last_paid_on(payments):
    """The date of the latest payment, or None before the first."""
    days = [day for day, _ in payments]
    return «absent¦max(days) if days else None¦max(days)»
~
def is_settled(schedule, payments):
    """True once the payments cover everything due."""
    owed = sum(line["due"] for line in schedule)
    paid = sum(amount for _, amount in payments)
    return paid «cond¦>=¦<» owed
~
def find_month(schedule, month):
    """The schedule's line for a month, or None if the loan has no such month."""
    matches = (line for line in schedule if line["month"] == month)
    return next(«absent¦matches, None¦matches»)
~
def interest_between(schedule, first, last):
    """The interest from month \`first\` to month \`last\`, both included."""
    total = Decimal(0)
    for line in schedule:
        if first <= line["month"] «edge¦<=¦<» last:
            total += line["interest"]
    return total
`,
  },
};
