"""The open files, and the project that each is checked in."""

from __future__ import annotations

import copy
from collections.abc import Iterator

from gvm.frontend.diagnostics import Diagnostic
from gvm.program import CompileOptions
from gvm.projects.libraries import FOLDER
from gvm.server.discovery import Discovery
from gvm.server.project import PROJECT_SUFFIXES, File, Project


class Workspace:
    """All paths are real paths. A project is kept while one of its files is open."""

    def __init__(self, options: CompileOptions, named_projects: list[str]) -> None:
        self.options = copy.copy(options)
        self.options.allows_tools = False
        self.buffers: dict[str, bytes] = {}
        self.discovery = Discovery(self.options, self.buffers, named_projects)
        self.projects: dict[str, Project] = {}  # By root.
        self._owners: dict[str, Project] = {}

    def edit(self, path: str, text: bytes) -> None:
        self.buffers[path] = text
        for project in self.projects.values():
            if path in project.paths or project.failure or project is self._owners.get(path):
                project.note_change(path)

    def close(self, path: str) -> None:
        self.buffers.pop(path, None)
        self._owners.pop(path, None)
        self.note_disk_change(path)

    def note_disk_change(self, path: str) -> None:
        for project in self.projects.values():
            project.note_change(path if path in self.buffers else "")
        if path.endswith(PROJECT_SUFFIXES):  # It may now list a file that stood alone.
            self._owners.clear()

    def project_of(self, path: str) -> Project:
        owner = self._owners.get(path)
        if owner is None or not _holds(owner, path):
            owner = self._owners[path] = self._find_project(path)
        return owner

    def _find_project(self, path: str) -> Project:
        for project in self.projects.values():
            if path in project.paths and path != project.root and not project.failure:
                project.examined(path)
                if path in project.paths:
                    return project
        for root in [*self.discovery.roots(path)[:1], path]:
            project = self.projects.get(root) or Project(root, self.options, self.buffers)
            project.examined(path)
            if _holds(project, path):
                break
        self.projects[root] = project
        return project

    def file_at(self, path: str, offset: int) -> tuple[Project, File | None]:
        """Of a file that loads others, the part that holds the offset."""
        project = self.project_of(path)
        parts = project.examined(path)
        begun = [
            part
            for part in parts
            if not part.tree and part.program.groups[0][0].span.start <= offset
        ]
        return project, begun[-1] if begun else next(iter(parts), None)

    def projects_sharing(self, path: str, own: Project) -> Iterator[Project]:
        """`own`, and all the others that list the file, each read again from the disk."""
        own.refresh()
        yield own
        for root in self.discovery.all_roots(path):
            if root not in own.paths:
                project = self.projects.get(root) or Project(root, self.options, self.buffers)
                project.refresh()
                yield project

    def refresh(self) -> dict[str, list[Diagnostic]]:
        """Bring every project up to date, and give all their diagnostics."""
        for path in self.buffers:
            self.project_of(path)
        owners = [self._owners[path] for path in self.buffers]
        self._owners = dict(zip(self.buffers, owners, strict=True))
        self.projects = {project.root: project for project in owners}
        found: dict[str, list[Diagnostic]] = {}
        for project in self.projects.values():
            if not project.is_current:
                project.refresh()
            for path in self.buffers:
                if self._owners[path] is project:
                    project.examined(path)
            for path, diagnostics in project.diagnostics().items():
                if self._owners.get(path, project) is project and not path.startswith(FOLDER):
                    found.setdefault(path, diagnostics)
        return found


def _holds(project: Project, path: str) -> bool:
    return path in project.paths or project.failure is not None
