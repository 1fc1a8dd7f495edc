"""The group and library descriptions of SML/NJ's Compilation Manager.

Reading a description parses its sources and works out which of them defines each export. Only
`Descriptions.make` then decides what is compiled: the sources that its exports reach.
"""

from __future__ import annotations

import itertools
import os

from gvm.frontend.diagnostics import Label, error, quoted
from gvm.frontend.source import Source, Span
from gvm.frontend.syntax.references import ModuleName, References
from gvm.projects import cm_graph
from gvm.projects.built_in import public_names
from gvm.projects.cm_anchors import BASIS, Anchors, Bound
from gvm.projects.cm_conditions import SMLNJ_VERSION, Definitions, predefined_variables, preprocess
from gvm.projects.cm_exports import ExportList, Names
from gvm.projects.cm_graph import Node, SourceNode
from gvm.projects.cm_syntax import Options, parse_head, parse_member, split_description
from gvm.projects.cm_tools import LibraryMember, SourceMember, Tools
from gvm.projects.context import Context
from gvm.projects.directives import Setting
from gvm.projects.files import UnreadableFile, file_name
from gvm.projects.steps import (
    MODULE_KINDS,
    BasisLibrary,
    BuiltInLibrary,
    Bundle,
    Code,
    Local,
    Rename,
    Step,
    Together,
)
from gvm.projects.words import Cursor, Word


class Library:
    """What a description, an ML Basis file or the Basis gives to a description that lists it."""

    def __init__(self) -> None:
        self.is_group = False
        self.exports: dict[ModuleName, tuple[Node, Span]] = {}
        self.whole: list[Step] = []  # ML Basis files, and the Basis: all that they bind is passed.
        # The sources that declare no module, here or below. They can only be there to be run.
        self.always_run: dict[Node, None] = {}


class Descriptions:
    """The CM descriptions of one program."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.anchors = Anchors(context)
        self.variables = predefined_variables() | context.options.cm_variables
        self.inner_structures = set(cm_graph.INNER_BASIS_STRUCTURES)
        self.ranks = itertools.count()
        self._libraries: dict[str, Library] = {}

    def make(self, path: str, asker: Span | None, written: str = "") -> Bundle:
        """Binds the description's exports. `written` is the argument of `CM.make`, if any."""
        if asker is not None and written.startswith("$"):
            path = self.anchors.locate(written, "", asker, {})
        library = self.library(path, asker, {})
        roots = [*library.always_run, *[node for node, _ in library.exports.values()]]
        bundle = Bundle(isolated=True)
        bundle.steps += cm_graph.steps_reaching(roots)
        bundle.steps += library.whole + cm_graph.selections(library.exports)
        return bundle

    def configure(self, setting: Setting) -> None:
        """Those of `CM.Control` only say how much SML/NJ prints and keeps."""
        if setting.key is None or not isinstance(setting.key.value, bytes):
            return
        name = file_name(setting.key.value, setting.key.span)
        value = setting.value.value if setting.value else None
        if setting.control == "Anchor.anchor":
            folder = file_name(value, setting.key.span) if isinstance(value, bytes) else None
            self.anchors.set_by_program[name] = folder
        elif isinstance(value, int):
            self.variables[name] = value
        else:
            self.variables.pop(name, None)

    def library(self, path: str, asker: Span | None, bound: Bound) -> Library:
        files = self.context.files
        if path == BASIS or path.lower().endswith(".mlb"):
            library = Library()
            library.whole.append(
                self.context.basis if path == BASIS else self.context.file(path, asker, {}, {})
            )
            return library
        source = files.read(path, asker)
        files.enter(path, asker)
        try:
            identity = files.identity(path)
            if identity not in self._libraries:
                self._libraries[identity] = self._read(source, bound)
            return self._libraries[identity]
        finally:
            files.leave()

    def _read(self, source: Source, bound: Bound) -> Library:
        """A branch for other compilers may list files that only their builds make. Then the
        description is read again as SML/NJ would read it."""
        reader = _Reader(self, source, bound, self.variables)
        try:
            return reader.read()
        except UnreadableFile as failure:
            span = failure.diagnostic.span
            if not (reader.definitions.has_denied_being_smlnj and span and span.source is source):
                raise
        return _Reader(self, source, bound, SMLNJ_VERSION | self.variables).read()


class _Reader:
    def __init__(
        self, descriptions: Descriptions, source: Source, bound: Bound, variables: dict[str, int]
    ) -> None:
        self.definitions = Definitions(variables, self._is_exported)
        self._descriptions = descriptions
        self._context = descriptions.context
        self._source = source
        folder = os.path.dirname(source.name)
        self._tools = Tools(self._context, descriptions.anchors, folder, bound)
        self._result = Library()
        self._sources: dict[str, tuple[SourceNode, SourceMember]] = {}  # By identity.
        self._members: dict[str, Library] = {}  # By identity.
        self._imported: dict[ModuleName, Node] = {}
        self._whole_imports: list[Step] = []
        # The exports of libraries that the export list names, and the member list does not.
        self._passed_on: dict[ModuleName, Node] = {}

    def read(self) -> Library:
        head, members = split_description(self._source)
        for run in preprocess(members, self.definitions):
            words = Cursor(self._source, run)
            while words.peek().text:
                for member in self._tools.expand(parse_member(words)):
                    if isinstance(member, SourceMember):
                        self._add_source(member)
                    else:
                        self._add_library(member)
        if self._context.surveyed is None:
            self._export(head, self._link())
        return self._result

    def _add_source(self, member: SourceMember) -> None:
        identity = self._context.files.identity(member.source.name)
        if self._context.surveyed is not None:
            self._context.surveyed.append(member.source)
        elif identity not in self._sources:
            node = SourceNode(member.source, self._context)
            self._sources[identity] = (node, member)

    def _add_library(self, member: LibraryMember) -> None:
        library = self._descriptions.library(member.path, member.span, member.bound)
        self._members[self._context.files.identity(member.path)] = library
        self._result.always_run |= library.always_run
        self._whole_imports += [step for step in library.whole if step not in self._whole_imports]
        for name, (node, _) in library.exports.items():
            earlier = self._imported.setdefault(name, node)
            if earlier is not node and isinstance(node, SourceNode):
                if isinstance(earlier, SourceNode) and not (earlier.failure or node.failure):
                    message = f"the {name[0]} {quoted(name[1])} is imported from two sources"
                    places = [each.references.declared[name] for each in (earlier, node)]
                    raise error(member.span, message, [Label(at, "one is here") for at in places])
                self._imported[name] = node

    def _is_exported(self, name: ModuleName) -> bool:
        return (
            name in self._imported
            or any(name in node.references.declared for node, _ in self._sources.values())
            or name in self._modules_of(self._whole_imports, set())
        )

    def _link(self) -> dict[ModuleName, SourceNode]:
        """Gives the modules that the description's own sources declare."""
        descriptions = self._descriptions
        nodes = [node for node, _ in self._sources.values()]
        cm_graph.parse_with_shared_fixities(nodes, self._context.basis.fixities)
        declared = cm_graph.declarations(nodes)
        # The Basis is in scope anyway, and must not shadow the other libraries.
        whole = [step for step in self._whole_imports if step is not self._context.basis]
        for node in nodes:
            node.rank, node.siblings = next(descriptions.ranks), declared
            node.whole_imports = whole
            descriptions.inner_structures |= node.references.inner_structures
            is_wanted = self._context.wants_every_source or node.failure is not None
            if is_wanted or not node.references.declared:
                self._result.always_run[node] = None
        self._whole_imports = [self._context.basis, *whole]
        cm_graph.link(nodes, self._imported, descriptions.inner_structures)
        return declared

    def _export(self, head: list[Word], declared: dict[ModuleName, SourceNode]) -> None:
        result = self._result
        runs = preprocess(head, self.definitions)
        words = Cursor(self._source, [word for run in runs for word in run])
        result.is_group = not parse_head(words)
        # A list that only conditions leave empty does not count as left out.
        if words.peek().text in ("is", "IS") and not head[-2].text.startswith("#"):
            names = self._sources_set("-") | self._groups_set()
        else:
            names = ExportList(words, self._set_of_file).names()
        for name, span in names.items():
            node = declared.get(name) or self._imported.get(name) or self._passed_on.get(name)
            result.exports[name] = (node or self._from_whole_imports(name, span), span)

    def _from_whole_imports(self, name: ModuleName, span: Span) -> Node:
        node = Node(self._source.name)
        node.rank = next(self._descriptions.ranks)
        kind, text = name
        node.bundle.steps.append(Local(self._whole_imports, [Rename(kind, text, text, span)]))
        return node

    def _set_of_file(self, keyword: str, word: Word, options: Options, is_operand: bool) -> Names:
        if word.text == "-":
            return self._sources_set("-") if keyword == "source" else self._groups_set()
        path = self._tools.locate(word)
        identity = self._context.files.identity(path)
        if keyword == "source" and (names := self._sources_set(identity)):
            return names
        if keyword == "library" and identity not in self._members:
            (member,) = self._tools.library(path, word.span, options)
            assert isinstance(member, LibraryMember)
            library = self._descriptions.library(path, word.span, member.bound)
            self._result.always_run |= library.always_run
            self._passed_on |= {name: node for name, (node, _) in library.exports.items()}
        elif identity in self._members:
            library = self._members[identity]
        elif identity in self._sources:
            return {}
        else:
            raise error(word.span, f"{quoted(word.text)} is not a member of this group")
        names = dict.fromkeys(library.exports, word.span)
        if is_operand:
            return names | dict.fromkeys(self._modules_of(library.whole, set()), word.span)
        self._result.whole += library.whole
        return names

    def _sources_set(self, identity: str) -> Names:
        """Of one listed file, or with `-` of all that are not local."""
        files = self._context.files
        names: Names = {}
        for own, (node, member) in self._sources.items():
            is_named = identity != "-" and identity in (own, files.identity(member.origin))
            if is_named or (identity == "-" and not member.is_local):
                names |= node.references.declared
        return names

    def _groups_set(self) -> Names:
        groups = [library for library in self._members.values() if library.is_group]
        self._result.whole += [step for group in groups for step in group.whole]
        return {name: span for group in groups for name, (_, span) in group.exports.items()}

    def _modules_of(self, steps: list[Step], seen: set[Step]) -> dict[ModuleName, None]:
        """The modules that the steps of an ML Basis file bind."""
        names: list[ModuleName] = []
        for step in steps:
            if isinstance(step, Code):
                parsed = [each for group in step.program.groups for each in group]
                names += References(parsed).declared
            elif isinstance(step, Rename):
                names.append((step.kind, step.new))
            elif isinstance(step, (Local, Together)):
                names += self._modules_of(
                    step.body if isinstance(step, Local) else step.parts, seen
                )
            elif isinstance(step, Bundle) and step not in seen:
                seen.add(step)
                names += self._modules_of(step.steps, seen)
            elif isinstance(step, BuiltInLibrary):
                for kind, space in MODULE_KINDS.items():
                    names += [(kind, name) for name in public_names(step.name, space)]
            elif isinstance(step, BasisLibrary) and not step.part:
                basis = self._context.basis_environment
                names += [(k, n) for k, space in MODULE_KINDS.items() for n in basis.names(space)]
        return dict.fromkeys(names)
