// Model-written.
import type { Module } from "../module.ts";

export const jobRunner: Module = {
  name: "job-runner",
  area: "async",
  split: "train",
  files: {
    "job_runner.py": `
"""Runs queued jobs on a pool of workers. A job is an async function."""
import asyncio
import hashlib
import logging
import time

logger = logging.getLogger(__name__)
JOB_TIMEOUT = 60
~
async def run_job(job):
    """True if the job finished in time. Other failures reach the caller."""
    try:
        await asyncio.wait_for(job(), JOB_TIMEOUT)
    except «error¦asyncio.TimeoutError¦BaseException»:
        logger.warning("job timed out")
        return False
    return True
~
async def work(queue, outcomes):
    """Take jobs until cancelled. One failed job does not stop the worker."""
    while True:
        job = await queue.get()
        try:
            outcomes.append(«await¦await ¦»run_job(job))
        except Exception:
            logger.exception("job failed")
            outcomes.append(False)
        finally:
            queue.task_done()
~
async def run_all(jobs, workers):
    """Run every job on exactly \`workers\` workers, then stop them all."""
    queue = asyncio.Queue()
    outcomes = []
    for job in jobs:
        queue.put_nowait(job)
    tasks = [asyncio.create_task(work(queue, outcomes)) for _ in range(«edge¦workers¦workers + 1»)]
    await queue.join()
    for task in tasks:
        task.«leak¦cancel¦done»()
    return outcomes
~
async def save_outcome(pool, job_id, succeeded):
    """Borrow a connection from the pool to record how a job went."""
    conn = await pool.acquire()
    try:
        «await¦await ¦»conn.execute("UPDATE jobs SET ok = $1 WHERE id = $2", succeeded, job_id)
    except OSError as exc:
        logger.error("could not record job %s", job_id)
        raise RuntimeError("the database is away") from exc
    finally:
        «leak¦await pool.release(conn)¦del conn»
~
async def derive_key(passphrase, salt):
    """Stretch a passphrase, which takes about a second of CPU."""
    arguments = ("sha256", passphrase, salt, 2_000_000)
    return «block¦await asyncio.to_thread(hashlib.pbkdf2_hmac, *arguments)¦hashlib.pbkdf2_hmac(*arguments)»
~
async def repeat(job, times, pause_seconds):
    """Run a job \`times\` times, with a pause after each run."""
    done = 0
    while done «edge¦<¦<=» times:
        await run_job(job)
        done += 1
        «block¦await asyncio.sleep(pause_seconds)¦time.sleep(pause_seconds)»
    return done
~
def take_waiting(queue):
    """Empty the queue without waiting, and return what was in it."""
    output = []
    while True:
        try:
            output.append(queue.get_nowait())
        except «error¦asyncio.QueueEmpty¦asyncio.QueueFull»:
            return output
        queue.task_done()
`,
  },
};
