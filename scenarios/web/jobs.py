"""A queue of questions for a worker process, with the answers cached by the content of the files that they read."""

import multiprocessing
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from math import inf

from scenarios.web.worker import Answer, Question, answer_questions
from scenarios.web.workspace import revision_of

# A page that waits for a job asks about it several times a second. After this long without, nobody is waiting.
_WATCHED_SECONDS = 1.0
# A cancelled study that has not stopped in this time is killed with its process.
_KILL_SECONDS = 3.0
_ANSWERS_KEPT = 40
# Work that nobody waits for is finished in case the user comes back to it, but only the latest few jobs.
_UNWATCHED_KEPT = 4
_STOPPED = Answer(mistake="The work stopped unexpectedly, perhaps for lack of memory. Load the page again to retry.")


@dataclass(eq=False)
class Job:
    """A question as of one `revision` of its inputs. When `ended` is set it has an `answer`, unless it was dropped."""

    id: str
    question: Question
    revision: str
    answer: Answer | None = None
    share_done: float | None = None
    watched_at: float = -inf
    cancelled_at: float = inf
    ended: threading.Event = field(default_factory=threading.Event)

    def wait(self, seconds: float) -> bool:
        """Whether it has ended within this time. Waiting puts it ahead of the jobs for which nobody waits."""
        self.watched_at = time.monotonic() + seconds
        return self.ended.wait(seconds)

    def result(self) -> Answer:
        """The answer, however long it takes."""
        while not self.wait(_WATCHED_SECONDS):
            pass
        return self.answer or Answer(mistake="The work was cancelled, or a file changed. Load the page again.")

    @property
    def is_watched(self) -> bool:
        return time.monotonic() - self.watched_at < _WATCHED_SECONDS

    @property
    def is_outdated(self) -> bool:
        return revision_of(self.question.inputs) != self.revision


class JobQueue:
    """Answers questions one at a time, in a process of low priority. `cores` is the `--jobs` of each study.

    Jobs for which someone is waiting go first, and interrupt one for which nobody is. That one starts again later.
    """

    def __init__(self, cores: int | None = None) -> None:
        self._cores, self._closed = cores, False
        self._jobs: dict[str, Job] = {}  # the least recently asked first
        self._waiting: list[Job] = []
        self._changed = threading.Condition()
        self._start_worker()
        self._thread = threading.Thread(target=self._run_jobs, daemon=True)
        self._thread.start()

    def ask(self, question: Question) -> Job:
        """The job for this question and the files as they now are. It may already have its answer."""
        revision = revision_of(question.inputs)
        name = sha256(f"{question!r}{revision}".encode()).hexdigest()[:16]
        with self._changed:
            job = self._jobs.pop(name, None)
            if job is None:
                self._waiting.append(job := Job(name, question, revision))
                self._changed.notify()
            if job.answer is not _STOPPED:
                self._jobs[name] = job
            for old in [old for old in self._jobs.values() if old.ended.is_set()][:-_ANSWERS_KEPT]:
                del self._jobs[old.id]
            for old in [old for old in self._jobs.values() if old in self._waiting][:-_UNWATCHED_KEPT]:
                if not old.is_watched:
                    self._drop(old)
        return job

    def find(self, name: str) -> Job | None:
        return self._jobs.get(name)

    def cancel(self, job: Job) -> None:
        """Drop a job at the user's word, by force if need be."""
        job.cancelled_at = time.monotonic()
        self._drop(job)

    def drop_outdated(self) -> None:
        """Stop work on files that have since changed."""
        for job in [job for job in list(self._waiting) if job.is_outdated]:
            self._drop(job)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
            self._process.kill()
        self._thread.join()
        self._process.join()

    def _drop(self, job: Job) -> None:
        with self._changed:
            if job in self._waiting:
                del self._jobs[job.id]
                self._end(job, None)

    def _end(self, job: Job, answer: Answer | None) -> None:
        with self._changed:
            if job in self._waiting:
                self._waiting.remove(job)
                job.answer = answer
                job.ended.set()

    def _start_worker(self) -> None:
        context = multiprocessing.get_context("spawn")  # a fork would copy the server's threads' locks
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=answer_questions, args=(theirs, self._cores))
        self._process.start()
        theirs.close()

    def _next_job(self) -> Job | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed)
            return None if self._closed else min(self._waiting, key=lambda job: not job.is_watched)

    def _run_jobs(self) -> None:
        while job := self._next_job():
            answer = None if job.is_outdated else self._run(job)
            if job.is_outdated:  # the study may have read the new files
                self._drop(job)
            elif answer:
                self._end(job, answer)

    def _run(self, job: Job) -> Answer | None:
        """The worker's answer, or None if the job was interrupted. A worker that dies is replaced."""
        interrupted, job.share_done = False, None
        with suppress(EOFError, OSError):
            self._pipe.send(job.question)
            while time.monotonic() - job.cancelled_at < _KILL_SECONDS:
                if self._pipe.poll(0.05):
                    message: Answer | tuple[int, int] | None = self._pipe.recv()
                    if not isinstance(message, tuple):
                        return message
                    job.share_done = message[0] / message[1]
                if not interrupted and self._should_give_way(job):
                    self._pipe.send(None)
                    interrupted = True
        with self._changed:
            self._process.kill()
            if not self._closed:
                self._start_worker()
        return _STOPPED

    def _should_give_way(self, job: Job) -> bool:
        return job.ended.is_set() or (not job.is_watched and any(other.is_watched for other in list(self._waiting)))
