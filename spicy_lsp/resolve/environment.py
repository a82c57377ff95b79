"""Values that can be set from outside: environment variables, `.env`, command-line options and config keys."""

from tree_sitter import Node

from spicy_lsp.resolve import containers, occurrences
from spicy_lsp.resolve.guards import unset
from spicy_lsp.resolve.values import Alt, Arguments, Const, Frame, Opaque, only_constant, under
from spicy_lsp.source import syntax
from spicy_lsp.source.source import Source


def setting(name: str, default: list[Alt] | None, override: Opaque) -> list[Alt]:
    """A default, and whatever may be set in its place."""
    if not default:
        return [Alt(override)]
    override.overrides = override.overrides or "default"
    return [*under(default, unset(name)), Alt(override, unset(name, False))]


def read(name: str, default: list[Alt] | None, node: Node, frame: Frame) -> list[Alt]:
    """An environment variable. `default` is None where an unset one raises."""
    origin = frame.origin(node)
    if (value := frame.resolver.project.dotenv(frame.source.path).get(name)) is not None:
        default = [Alt(Const(origin, value, variable=name))]
    override = Opaque(origin, "?$" + name)
    override.variable = name
    return setting(name, default, override)


def assignments(name: str, source: Source, frame: Frame) -> list[Node]:
    """The values that a file puts into an environment variable."""
    keys = frame.resolver.find(occurrences.strings, name, source)
    holders = (syntax.parent_of(key) for key in keys)
    values = (
        syntax.operands(syntax.parent_of(holder) if holder.type == "subscript" else holder)[-1] for holder in holders
    )
    return [value for value in values if assigned_variable(value) in keys]


def parsed_option(namespace: Opaque, name: str, node: Node, frame: Frame) -> list[Alt] | None:
    """An attribute of argparse's result, from the `add_argument` call that declares it."""
    home = frame.resolver.frame(namespace.calls[0].origin.source)
    for callee in frame.resolver.find(occurrences.calls, "add_argument", home.source):
        if call := syntax.call_of(callee):
            declared = containers.arguments_of(call, home)
            if option_name(declared) == name:
                return option(name, declared, namespace.then("." + name, frame.origin(node)))
    return None


def option_name(declared: Arguments) -> str | None:
    """The name under which argparse or click stores an option."""
    given = [only_constant(item.alts()) for item in (*declared.entries(None, "dest"), *declared.positional.items)]
    flags = [str(constant.value) for constant in given if constant]
    name = min(flags, key=lambda flag: (flag.startswith("-"), not flag.startswith("--")), default=None)
    return name.lstrip("-").replace("-", "_") if name else None


def option(name: str, declared: Arguments, override: Opaque) -> list[Alt]:
    return setting("--" + name.replace("_", "-"), declared.alts(None, "default"), override)


def assigned_variable(value: Node) -> Node | None:
    """The name of the variable, if this is the value in `os.environ[name] = value` or in its `setdefault`."""
    target, call = syntax.assigned_to(value), syntax.receiving_call(value)
    if target is not None and target.type == "subscript" and syntax.last_name(target.child(0)) == "environ":
        return syntax.field(target, "subscript")
    if call is not None and syntax.text_of(syntax.field(call, "function")).endswith("environ.setdefault"):
        return syntax.operands(syntax.parent_of(value))[0]
    return None
