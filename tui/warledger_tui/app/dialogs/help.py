"""Help for whatever is on screen: what it is for, its keys, and what the abbreviations stand for."""

from rich.console import RenderableType
from textual.app import App

from warledger import RuleSet, reports
from warledger_tui.app.dialogs.ask import Ask
from warledger_tui.app.widgets.hints import key_name
from warledger_tui.tables import heading, stack, table


def help_for(app: App[None], rules: RuleSet | None) -> Ask:
    screen = app.screen
    nodes = (screen.focused or screen).ancestors_with_self
    about = next((f"{node.HELP} {getattr(node, 'more_help', '')}".strip() for node in nodes if node.HELP), "")
    keys: dict[str, list[str]] = {}
    for active in sorted(screen.active_bindings.values(), key=lambda active: not active.binding.show):
        binding = active.binding
        own = any(
            cls.__module__.startswith("warledger") and binding.action in _actions(cls)
            for cls in type(active.node).__mro__
        )
        if own and binding.description:
            keys.setdefault(binding.tooltip or binding.description, []).append(key_name(app, binding))
    parts: list[RenderableType] = [
        about,
        "",
        heading("Keys"),
        table(("", ""), ((" ".join(found), what) for what, found in keys.items())),
    ]
    if glossary := rules and reports.glossary(rules):
        parts += ["", heading("Abbreviations"), table(("", ""), glossary.items())]
    return Ask("Help", stack(*parts))


def _actions(cls: type) -> list[str]:
    return [binding.action for binding in vars(cls).get("BINDINGS", ())]
