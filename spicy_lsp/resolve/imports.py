"""Finds imported modules in the project, and the names in them."""

import os
import re
import sys
from collections.abc import Iterator

from tree_sitter import Node

from spicy_lsp.resolve import occurrences, variables
from spicy_lsp.resolve.project import Project
from spicy_lsp.resolve.values import Alt, Frame, Module, Opaque
from spicy_lsp.source.source import Source
from spicy_lsp.source.syntax import enclosing, field, parent_of, text_of


def imported(target: Node, frame: Frame) -> list[Alt]:
    """What an import statement binds a name to."""
    holder = parent_of(target)
    name = text_of(field(holder, "name") if holder.type == "aliased_import" else target)
    statement = enclosing(target, ("import_statement", "import_from_statement")) or holder
    if statement.type == "import_statement":
        return [Alt(_module(name, target, frame))]
    module = _module(text_of(field(statement, "module_name")), target, frame)
    return member(module, name, frame) if isinstance(module, Module) else [Alt(module.then("." + name))]


def _module(name: str, node: Node, frame: Frame) -> Module | Opaque:
    project, parts = frame.resolver.project, [part for part in name.split(".") if part]
    level = len(name) - len(name.lstrip("."))
    here = frame.source.path
    if level:
        folders = [os.path.normpath(os.path.join(here, *[os.pardir] * level))]
    elif not parts or parts[0] in sys.stdlib_module_names or parts[0] in frame.resolver.libraries:
        folders = []
    else:
        folders = list(_import_roots(here, project))
    for folder in folders:
        path = _module_path(os.path.join(folder, *parts), project)
        if path is not None and (level or path != here):
            return Module(frame.origin(node), path)
    return Opaque(frame.origin(node), "?" + name if level else name)


def _import_roots(path: str, project: Project) -> Iterator[str]:
    """Folders from the file's own up to the project's, but not those inside a package; then `src` and the siblings."""
    folders = [os.path.dirname(path)]
    while len(folders[-1]) > len(project.root) or _is_package(folders[-1], project):
        if folders[-1] == os.path.dirname(folders[-1]):
            break
        folders.append(os.path.dirname(folders[-1]))
    yield from (folder for folder in folders if not _is_package(folder, project))
    yield os.path.join(project.root, "src")
    yield folders[0]


def _is_package(folder: str, project: Project) -> bool:
    return project.exists(os.path.join(folder, "__init__.py"))


def _module_path(stem: str, project: Project) -> str | None:
    if _is_package(stem, project):
        return stem
    return stem + ".py" if project.exists(stem + ".py") else stem if project.is_folder(stem) else None


def _code_of(path: str, project: Project) -> str | None:
    file = path if path.endswith(".py") else os.path.join(path, "__init__.py")
    return file if project.exists(file) else None


def member(module: Module, name: str, frame: Frame) -> list[Alt]:
    resolver = frame.resolver

    def search() -> list[Alt]:
        file = _code_of(module.path, resolver.project)
        source = resolver.project.source(file) if file else None
        if source is None:
            return []
        inside = resolver.frame(source)
        return variables.in_scope(name, source.root, None, inside)[0] or from_wildcards(name, inside)

    submodule = None if module.path.endswith(".py") else _module_path(os.path.join(module.path, name), resolver.project)
    fallback = [Alt(Module(module.origin, submodule))] if submodule else []
    return resolver.once(("member", module.path, name), search, fallback) or fallback


def from_wildcards(name: str, frame: Frame) -> list[Alt]:
    for statement in reversed(frame.resolver.find(occurrences.wildcard_imports, "*", frame.source)):
        module = _module(text_of(field(statement, "module_name")), statement, frame)
        if isinstance(module, Module):
            if found := member(module, name, frame):
                return found
        elif module.path.casefold() in name.casefold():
            return [Alt(module.then("." + name))]
    return []


def run_together(first: Source, second: Source) -> bool:
    """Whether two files seem to be parts of one program, and not separate scripts."""
    return first == second or _loads(first, second) or _loads(second, first)


def _loads(importer: Source, imported: Source) -> bool:
    folder, file = os.path.split(imported.path)
    if file == "__init__.py" and importer.path.startswith(folder + os.sep):
        return True
    name = os.path.basename(folder) if file == "__init__.py" else os.path.splitext(file)[0]
    statement = rb"(?m)^\s*(?:import|from) [^\n]*\b%s\b" % re.escape(os.fsencode(name))
    return re.search(statement, importer.text.data) is not None
