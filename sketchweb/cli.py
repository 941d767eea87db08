"""The `sketchweb` command."""

import os
import sys

from sketchweb import environment

WITHOUT_DATA = {"benchmark", "evaluate", "train", "help", "--help", "-h", "version", "--version"}


def main() -> None:
    command = sys.argv[1] if len(sys.argv) > 1 else "help"
    if command != "train":
        environment.use_one_thread()
    if command == "recognize":
        # It needs no settings, so it starts sooner, and a server's bad setting cannot stop it.
        from sketchweb.management.commands.recognize import Command

        Command().run_from_argv(sys.argv)
        return

    from django.core.management import execute_from_command_line

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sketchweb.settings")
    try:
        if command not in WITHOUT_DATA:
            environment.make_data_folder()
        execute_from_command_line(sys.argv)
    except environment.BadSetting as error:
        sys.exit(str(error))
