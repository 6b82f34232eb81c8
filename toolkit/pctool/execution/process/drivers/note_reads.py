"""As `sitecustomize`, notes each file that a Python program reads and pctool did not foresee."""

import os
import sys


def watch(log: str, known: "set[str]", system: "tuple[str, ...]") -> None:
    homes = (os.getcwd(), os.path.dirname(os.path.dirname(log)), os.path.dirname(os.__file__))
    usual = (*system, *(os.path.join(folder, "") for folder in homes))

    def hook(event: str, args: tuple) -> None:  # type: ignore[type-arg]
        if event != "open" or isinstance(args[0], int) or args[2] & (os.O_WRONLY | os.O_RDWR):
            return
        path = os.path.abspath(os.fsdecode(args[0]))
        folder, name = os.path.split(path)
        if os.path.basename(folder) == "__pycache__":  # read in place of its source
            path = os.path.join(os.path.dirname(folder), name.partition(".")[0] + ".py")
        if path in known or (path + "/").startswith(usual) or "-packages/" in path:
            return
        # Bytecode would hide an edit made within the same second.
        sys.dont_write_bytecode = True
        known.add(path)
        if os.path.isfile(path):
            with open(log, "ab") as stream:
                stream.write(os.fsencode(path) + b"\n")

    sys.addaudithook(hook)
