"""What the routes share: the workspace, the workers and the open days."""

from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Request
from starlette.datastructures import QueryParams

from scenarios.live.web import Body
from scenarios.web.controls import Choices
from scenarios.web.days import Days
from scenarios.web.jobs import Job, JobQueue
from scenarios.web.plan_changes import PlanHistory
from scenarios.web.views import VIEWS
from scenarios.web.worker import Question
from scenarios.web.workspace import TeamFiles, Workspace


@dataclass
class Session:
    """One run of the app. Slow studies have a queue of their own, so that a card never waits for a plan."""

    workspace: Workspace
    days: Days
    quick: JobQueue
    slow: JobQueue
    plans: PlanHistory = field(default_factory=PlanHistory)

    def ask(self, question: Question) -> Job:
        return (self.slow if question.is_slow else self.quick).ask(question)

    def find_job(self, name: str) -> tuple[JobQueue, Job] | None:
        return next(((queue, job) for queue in (self.quick, self.slow) if (job := queue.find(name))), None)

    def look_ahead(self, files: TeamFiles) -> None:
        """Start on the plan for the files as they now are, since it is what the user will want next."""
        for queue in (self.quick, self.slow):
            queue.drop_outdated()
        if asked := VIEWS["plan"].ask(files, Choices()):
            for question in asked.questions:
                self.ask(question)

    def close(self) -> None:
        self.quick.close()
        self.slow.close()
        self.days.close()


async def _session(request: Request) -> Session:
    session: Session = request.app.state.session
    return session


CurrentSession = Annotated[Session, Depends(_session)]


def _files(auction: str, team: str, session: CurrentSession) -> TeamFiles:
    return session.workspace.team_files(auction, team)


async def _form(body: Body) -> QueryParams:
    return QueryParams(body)


Files = Annotated[TeamFiles, Depends(_files)]
Form = Annotated[QueryParams, Depends(_form)]
