"""The routes of the Files page: the team's files, and uploading a table."""

from dataclasses import replace
from pathlib import Path
from typing import Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Response

from scenarios.live.web import Body
from scenarios.web import uploads
from scenarios.web.controls import Choices
from scenarios.web.editing.scouting import HEADINGS
from scenarios.web.rendering import go_to, html
from scenarios.web.session import CurrentSession, Files, Form
from scenarios.web.views import VIEWS
from scenarios.web.worker import Question
from scenarios.web.workspace import TeamFiles
from simulator.league.errors import UserError
from simulator.records.files.header import columns_file
from simulator.records.folders.settings import every_shipped_name

router = APIRouter(prefix="/{auction}/{team}")
Kind = Literal["scouting", "list"]


def _check(files: TeamFiles, path: Path, kind: Kind, mega: bool) -> Question:
    arguments = {"path": path, "auction": files.opened.source} | ({"mega": mega} if kind == "list" else {})
    return Question(f"scenarios.web.uploads:check_{kind}", arguments, (path, columns_file(path), *files.board_inputs))


def _can_look_ahead(files: TeamFiles) -> bool:
    """Not if next season's auction is shipped, nor before a mega auction, when teams have no squads to carry over."""
    name, season = files.opened.name, files.auction.season
    has_squads = files.opened.results is not None or not files.auction.rules.mega
    return has_squads and name.replace(str(season), str(season + 1)) not in every_shipped_name()


@router.get("/files")
def files_page(files: Files, session: CurrentSession) -> Response:
    reading = None
    if files.scouting.exists():
        reading = session.ask(_check(files, files.scouting, "scouting", False)).result()
    plan = VIEWS["plan"].ask(files, Choices())
    return html(
        "files.html",
        files=files,
        name="files",
        reading=reading,
        command=plan and plan.command,
        uploads=uploads.uploaded(files.folder),
        looks_ahead=_can_look_ahead(files),
    )


@router.put("/uploads/{kind}")
def upload(kind: Kind, name: str, files: Files, body: Body) -> Response:
    path = uploads.keep_upload(files.folder, name, body)
    return go_to(f"{files.address}/uploads/{kind}?{urlencode({'name': path.name})}")


@router.get("/uploads/{kind}")
def reading_page(kind: Kind, name: str, files: Files, session: CurrentSession, mega: bool = False) -> Response:
    """How an upload is read, with a list for each column by which to correct it."""
    path = uploads.find_upload(files.folder, name)
    answer = session.ask(_check(files, path, kind, mega)).result()
    try:
        columns = uploads.column_readings(path, kind)
    except UserError as mistake:
        columns, answer = [], replace(answer, mistake=answer.mistake or str(mistake))
    offered = uploads.meanings_offered(kind)
    return html(
        "upload.html",
        files=files,
        name="files",
        kind=kind,
        path=path,
        mega=mega,
        reading=answer,
        columns=columns,
        offered=offered,
        edits=uploads.edits_lacking(files, path) if kind == "scouting" else [],
        headings=HEADINGS,
    )


@router.put("/uploads/{kind}/columns")
def state_columns(kind: Kind, name: str, files: Files, form: Form) -> Response:
    uploads.state_columns(uploads.find_upload(files.folder, name), kind, dict(enumerate(form.getlist("meaning"))))
    return Response(status_code=204, headers={"HX-Refresh": "true"})


@router.put("/uploads/scouting/used")
def use_scouting(name: str, files: Files, form: Form) -> Response:
    path = uploads.find_upload(files.folder, name)
    uploads.use_as_scouting(files, path, form.get("revision", ""), keep_edits="alone" not in form)
    return go_to(f"{files.address}/players")


@router.put("/uploads/list/used")
def use_list(name: str, files: Files, session: CurrentSession, mega: bool = False) -> Response:
    path = uploads.find_upload(files.folder, name)
    folder = uploads.new_auction_folder(files.folder, path)
    arguments = {"folder": folder, "source": files.opened.source, "official_list": path, "mega": mega}
    if mistake := session.ask(Question("new", arguments, (path, columns_file(path)))).result().mistake:
        raise UserError(mistake)
    return go_to(f"/choose?auction={folder.name}")


@router.put("/next")
def begin_next_season(files: Files, session: CurrentSession) -> Response:
    """Makes the next season's auction before its list is out, with its retentions or releases guessed."""
    # A folder with a shipped auction's name would take its place in every command.
    folder = uploads.unused_name(files.folder, f"{files.auction.season + 1}-forecast", "")
    arguments = {"folder": folder, "source": files.opened.source}
    if mistake := session.ask(Question("scenarios.web.next_season:make_next_auction", arguments)).result().mistake:
        raise UserError(mistake)
    return go_to(f"{session.workspace.team_files(folder.name, files.team).address}/retention")
