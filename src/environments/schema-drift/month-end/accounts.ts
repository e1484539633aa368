// What each kind of entry does to the balances.

/** Money is in cents. */
export interface Account {
  name: string;
  balance: number;
  /** Infinite where the level has no limits. */
  limit: number;
  guarantor?: Account;
  /** How many of its charges have gone through. */
  charges: number;
}

export interface Rebate {
  every: number;
  percent: number;
}

/** Each night, for `laps` rounds, every account pays the next `factor` times the cents of its balance. */
export interface Clearing {
  accounts: Account[];
  laps: number;
  factor: number;
}

/** Who paid what. A declined charge has none. */
export type Payments = [Account, number][];

export function percentOf(cents: number, percent: number): number {
  return Math.floor((cents * percent) / 100);
}

export function funds(account: Account | undefined): number {
  return account ? Math.max(0, account.balance + account.limit) : 0;
}

export function lowest<Listed extends Account>(accounts: readonly Listed[]): Listed {
  return accounts.reduce((low, next) =>
    next.balance < low.balance || (next.balance === low.balance && next.name < low.name) ? next : low,
  );
}

export function charge(account: Account, cents: number, rebate: Rebate | undefined): Payments {
  const own = Math.min(cents, funds(account));
  if (cents - own > funds(account.guarantor)) return [];
  const payments: Payments = [[account, own]];
  if (account.guarantor) payments.push([account.guarantor, cents - own]);
  for (const [payer, paid] of payments) payer.balance -= paid;
  account.charges++;
  if (rebate && account.charges % rebate.every === 0) account.balance += percentOf(cents, rebate.percent);
  return payments;
}

/** False if it is declined. */
export function transfer(payer: Account, payee: Account, cents: number): boolean {
  if (cents > funds(payer)) return false;
  payer.balance -= cents;
  payee.balance += cents;
  return true;
}

export function sweep(payer: Account, payee: Account, percent: number): void {
  transfer(payer, payee, percentOf(Math.max(0, payer.balance), percent));
}

export function runClearing({ accounts, laps, factor }: Clearing): void {
  for (let turn = 0; turn < laps * accounts.length; turn++) {
    const payer = accounts[turn % accounts.length] as Account;
    const payee = accounts[(turn + 1) % accounts.length] as Account;
    const cents = factor * (Math.abs(payer.balance) % 100);
    payer.balance -= cents;
    payee.balance += cents;
  }
}

export function refund(payments: Payments): void {
  for (const [payer, paid] of payments) payer.balance += paid;
}
