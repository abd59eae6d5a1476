"""The routes of the views that show a study's findings, with their progress and their exports."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal
from weakref import WeakKeyDictionary

from fastapi import APIRouter, Request, Response
from starlette.datastructures import QueryParams

from scenarios.live.web import SAVED_PAGE_POLICY
from scenarios.reports.findings import Findings
from scenarios.studies.planning.sheet import save_sheet
from scenarios.web.controls import Choices
from scenarios.web.decisions import save_decision
from scenarios.web.jobs import Job
from scenarios.web.opinions import Opinions, in_words, read_opinions
from scenarios.web.plan_changes import PlanChanges, ShownPlan
from scenarios.web.rendering import go_to, html, linked_parts
from scenarios.web.replayed_lot import replayed_lot
from scenarios.web.session import CurrentSession, Files, Form, Session
from scenarios.web.views import VIEWS
from scenarios.web.views.view import Asked, View
from scenarios.web.worker import Answer
from scenarios.web.workspace import TeamFiles
from simulator.league.errors import UserError, unknown_name_error

router = APIRouter()

# A page waits this long for an answer before it shows progress instead, and a request for progress this long.
_FIRST_WAIT_SECONDS, _POLL_SECONDS = 0.2, 0.3
_EXPORT_TYPES = {
    "page.html": "text/html",
    "workbook.xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "bid-sheet.xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_last_drawn: WeakKeyDictionary[Job, tuple[Opinions, dict[str, Any]]] = WeakKeyDictionary()


@dataclass(frozen=True)
class _Request:
    """A view with what was chosen in it."""

    name: str
    view: View
    choices: Choices
    asked: Asked | None

    @classmethod
    def read(cls, files: TeamFiles, name: str, query: QueryParams) -> "_Request":
        if name not in VIEWS:
            raise unknown_name_error("view", name[:40], VIEWS)
        view = VIEWS[name]
        choices = Choices.read(query, view.selects(files), view.additions(files) if "add" in query else [])
        return cls(name, view, choices, view.ask(files, choices))

    def jobs(self, session: Session) -> list[Job]:
        """The jobs that have answers, and the next. A fuller one does not start until the quicker has had the cores."""
        jobs: list[Job] = []
        for question in self.asked.questions if self.asked else ():
            jobs.append(job := session.ask(question))
            if len(jobs) == 1:
                job.wait(_FIRST_WAIT_SECONDS)
            if job.answer is None or job.answer.mistake:
                break
        return jobs

    def final_findings(self, session: Session) -> Findings:
        """Waits for the last question's answer."""
        answer = session.ask(self.asked.questions[-1]).result() if self.asked else Answer(mistake=self.view.prompt)
        if answer.mistake:
            raise UserError(answer.mistake)
        findings: Findings = answer.value
        return findings


def _plan_changes(
    session: Session, files: TeamFiles, asked: _Request, answered: list[Job], opinions: Opinions
) -> PlanChanges | None:
    """Between settled plans if there are two, and otherwise between quick ones."""
    changes, words = None, in_words(opinions, files.auction)
    for job in answered:
        if job.answer and job.answer.value:
            plan = ShownPlan(job.revision, words, job.answer.value, is_quick="play" in job.question.arguments)
            changes = session.plans.changes((files.address, asked.choices.query), plan) or changes
    return changes


def _drawn(job: Job, findings: Findings, files: TeamFiles, opinions: Opinions, view: View) -> dict[str, Any]:
    """The parts of a job's page, which are drawn again only when the opinions beside the names have changed."""
    drawn = _last_drawn.get(job)
    if drawn is None or drawn[0] is not opinions:
        drawn = _last_drawn[job] = opinions, linked_parts(findings, files, opinions, view.leading)
    return drawn[1]


def _result(session: Session, files: TeamFiles, asked: _Request) -> dict[str, Any]:
    """What `result.html` needs: the best answer so far, and the job that is still `pending`."""
    revision, opinions, jobs = files.revision, read_opinions(files), asked.jobs(session)
    answered = [job for job in jobs if job.answer]
    answer = answered[-1].answer if answered else None
    result = {
        "files": files,
        "revision": revision,
        "name": asked.name,
        "view": asked.view,
        "choices": asked.choices,
        "command": asked.asked and asked.asked.command,
        "pending": next((job for job in jobs if job not in answered), None),
        "answer": answer,
        "file_mistake": "" if answer and answer.mistake else opinions.mistake,
        "page": None,
        "changes": None,
        "decisions": [],
    }
    if answer and not answer.mistake:
        result["page"] = _drawn(answered[-1], answer.value, files, opinions, asked.view)
        result["decisions"] = asked.view.decisions(files, asked.choices, answer.value)
        if asked.name == "plan":
            result["changes"] = _plan_changes(session, files, asked, answered, opinions)
    return result


def view_page(session: Session, files: TeamFiles, name: str, query: QueryParams) -> Response:
    asked = _Request.read(files, name, query)
    result = _result(session, files, asked)
    for question in asked.view.warm_up(files):
        session.ask(question)
    if name == "players":
        session.look_ahead(files)
    additions = asked.view.additions(files)
    adding = next((kind for kind in additions if kind.name == query.get("adding")), None)
    return html("view.html", **result, selects=asked.view.selects(files), additions=additions, adding=adding)


@router.get("/jobs/{name}")
def progress(name: str, session: CurrentSession) -> Response:
    """A job's bar, which asks for itself again, or the signal that the job has ended."""
    found = session.find_job(name)
    if found is None or found[1].wait(_POLL_SECONDS):
        return Response(status_code=204, headers={"HX-Trigger": "answered"})
    return html("bar.html", pending=found[1])


@router.put("/jobs/{name}/cancelled")
def cancel(name: str, session: CurrentSession) -> Response:
    if found := session.find_job(name):
        found[0].cancel(found[1])
    return html("cancelled.html")


@router.get("/{auction}/{team}/revision")
def revision(files: Files, seen: str = "") -> Response:
    """Tells a page that another tab or an editor has changed the files."""
    return Response(status_code=204, headers={} if seen == files.revision else {"HX-Trigger": "edited"})


@router.get("/{auction}/{team}/replay/lot")
def lot(files: Files, session: CurrentSession, number: int = 1) -> Response:
    findings = _Request.read(files, "replay", QueryParams()).final_findings(session)
    return html("lot.html", files=files, lot=replayed_lot(findings, files.auction, number))


@router.get("/{auction}/{team}/{name}")
def page(name: str, files: Files, session: CurrentSession, request: Request) -> Response:
    return view_page(session, files, name, request.query_params)


@router.get("/{auction}/{team}/{name}/result")
def result(name: str, files: Files, session: CurrentSession, request: Request) -> Response:
    values = _result(session, files, _Request.read(files, name, request.query_params))
    if values["pending"] and not values["answer"]:  # what is on the screen stays there, faded, in the meantime
        target = f"#{request.headers.get('hx-target', 'result')} .status"
        return html("status.html", headers={"HX-Retarget": target, "HX-Reswap": "outerHTML"}, **values)
    return html("result.html", **values)


@router.put("/{auction}/{team}/{name}/decided")
def decide(name: str, files: Files, session: CurrentSession, request: Request, form: Form) -> Response:
    """Saves the decision whose button was pressed, and opens the plan for it."""
    if form.get("revision") != files.revision:
        raise UserError("Not saved: the files have changed, and the answer may have too. Look again.")
    asked = _Request.read(files, name, request.query_params)
    offered = {one.button: one for one in asked.view.decisions(files, asked.choices, asked.final_findings(session))}
    if (button := form.get("button", "")) not in offered:
        raise unknown_name_error("decision", button[:40], offered)
    return go_to(f"{save_decision(session, files, offered[button]).address}/plan")


@router.get("/{auction}/{team}/{name}/{form}")
def export(
    name: str,
    form: Literal["page.html", "workbook.xlsx", "bid-sheet.xlsx"],
    files: Files,
    session: CurrentSession,
    request: Request,
) -> Response:
    """The very file that `--out` or `--sheet` writes."""
    if (is_sheet := form == "bid-sheet.xlsx") and name != "plan":
        raise UserError("Only the plan has a bid sheet.")
    findings = _Request.read(files, name, request.query_params).final_findings(session)
    with TemporaryDirectory() as folder:
        (save_sheet if is_sheet else Findings.save)(findings, path := Path(folder) / form)
        content = path.read_bytes()
    saved_as = f"{files.stem}-{'bid-sheet' if is_sheet else name}{path.suffix}".encode("ascii", "ignore").decode()
    headers = {
        "content-disposition": f'attachment; filename="{saved_as}"',
        "content-security-policy": SAVED_PAGE_POLICY,
    }
    return Response(content, media_type=_EXPORT_TYPES[form], headers=headers)
