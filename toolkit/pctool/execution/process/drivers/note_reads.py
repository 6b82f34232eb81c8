"""As `sitecustomize`, notes each file that a Python program reads and pctool did not foresee."""

import os
import sys


def watch(log: str, known: "set[str]", system: "tuple[str, ...]") -> None:
    homes = (os.getcwd(), os.path.dirname(os.path.dirname(log)), os.path.dirname(os.__file__))
    usual = [*system, *(os.path.join(folder, "") for folder in homes)]
    made: set[str] = set()

    def hook(event: str, args: tuple) -> None:  # type: ignore[type-arg]
        if event not in ("open", "os.mkdir", "os.rename") or isinstance(args[0], int):
            return
        path = os.path.abspath(os.fsdecode(args[0]))
        # What the run has made itself, such as a temporary file, comes from nowhere else.
        if event == "os.mkdir":
            usual.extend(() if os.path.lexists(path) else [os.path.join(path, "")])
        elif event == "os.rename":
            made.update([os.path.abspath(os.fsdecode(args[1]))] if path in made else ())
        elif args[2] & os.O_TRUNC or (args[2] & os.O_CREAT and not os.path.lexists(path)):
            made.add(path)
        elif not args[2] & os.O_WRONLY and path not in made:
            note(path)

    def note(path: str) -> None:
        folder, name = os.path.split(path)
        if os.path.basename(folder) == "__pycache__":  # read in place of its source
            path = os.path.join(os.path.dirname(folder), name.partition(".")[0] + ".py")
        if path in known or (path + "/").startswith(tuple(usual)) or "-packages/" in path:
            return
        # Bytecode would hide an edit made within the same second.
        sys.dont_write_bytecode = True
        known.add(path)
        if os.path.isfile(path):
            with open(log, "ab") as stream:
                stream.write(os.fsencode(path) + b"\n")

    sys.addaudithook(hook)
