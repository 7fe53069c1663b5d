"""Opening a project by its folder."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from inspector.model.address import Place
from inspector.model.connection import Connection
from inspector.model.language import tr
from inspector.model.projects import Offer, Project
from inspector.settings.addresses import expand_path
from inspector.settings.connections import combine, expand_saved
from inspector.sources.cancellation import Cancellation
from inspector.sources.opened import Sources
from inspector.sources.opening import open_sources
from inspector.sources.projects.discovery import discover


def find_project(sources: Sources, folder: str) -> Project:
    return discover(Path(expand_path(folder)), sources.cancellation)


def project_connection(project: Project, offers: Iterable[Offer], agent: str | None = None) -> Connection:
    """The connection that opens these offers. What a saved connection among them says wins."""
    own = Connection(
        name=project.name,
        project=project.folder,
        env_file=project.env_file,
        python=project.python,
        agent=agent or (project.graphs[0].agent if len(project.graphs) == 1 else None),
    )
    return combine(own, expand_saved(Connection(tuple(offer.source for offer in offers))))


def fill_from_project(connection: Connection, folder: str) -> tuple[Connection, list[str]]:
    """Add what the project leaves no doubt about, in the places that the connection leaves empty, and say so.

    Nobody confirms this, so it adds nothing that is on the network.
    """
    project = discover(Path(expand_path(folder)), Cancellation())
    with open_sources(replace(connection, env_file=connection.env_file or project.env_file)) as given:
        filled = set(given.given_by)
    taken = [offer for offer in project.offers if offer.chosen and not filled & set(offer.gives)]
    notes = [tr("Using {0} ({1}).").format(offer.label, offer.reason) for offer in taken]
    filled |= {place for offer in taken for place in offer.gives}
    lacking: dict[Place, str] = {
        "state": tr("No checkpointer was chosen; add one of these as a source: {0}."),
        "store": tr("No Store was chosen; add one of these as a source: {0}."),
    }
    for place, said in lacking.items():
        others = [offer.source for offer in project.offers if place in offer.gives or not offer.gives]
        if place not in filled and others:
            notes.append(said.format(", ".join(others)))
    return combine(project_connection(project, taken), connection), notes + list(project.notes)
