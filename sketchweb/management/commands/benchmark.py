import argparse
import importlib
import inspect
import pkgutil
from collections.abc import Callable
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from sketchweb.environment import IN_CHECKOUT, PACKAGE


class Command(BaseCommand):
    help = "Run benchmarks/<topic>.py, or every topic. `benchmark TOPIC --help` lists a topic's options."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("topic", nargs="?", choices=_topics())
        parser.add_argument("options", nargs=argparse.REMAINDER)

    def handle(self, *args: Any, topic: str | None, options: list[str], **_: Any) -> None:
        if not IN_CHECKOUT:
            raise CommandError("The benchmarks are part of the source repository. Run manage.py in a checkout.")
        for name in [topic] if topic else _topics():
            run = getattr(importlib.import_module(f"benchmarks.{name}"), "run", None)
            if run is None:
                continue
            chosen = _parser(name, run).parse_args(options)
            self.stdout.write(f"# {name}")
            self.stdout.flush()
            if isinstance(report := run(**vars(chosen)), str):
                self.stdout.write(report)


def _topics() -> list[str]:
    modules = pkgutil.iter_modules([str(PACKAGE.parent / "benchmarks")])
    return sorted(module.name for module in modules if not module.name.startswith("_"))


def _parser(topic: str, run: Callable[..., object]) -> argparse.ArgumentParser:
    """Each parameter of `run` is an option, of its default's type."""
    parser = argparse.ArgumentParser(prog=f"benchmark {topic}", description=inspect.getdoc(run))
    for name, parameter in inspect.signature(run).parameters.items():
        flag, default = "--" + name.replace("_", "-"), parameter.default
        if isinstance(default, bool):
            parser.add_argument(flag, default=default, action=argparse.BooleanOptionalAction)
        else:
            kind = str if default is None else type(default)
            parser.add_argument(flag, default=default, type=kind, help="default: %(default)s")
    return parser
