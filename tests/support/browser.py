"""Measuring a page in headless Chromium."""

import os
import re
import subprocess
import tempfile

from support.real_judges import on_path

_FLAGS = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--dump-dom"),
    "--allow-file-access-from-files",
    *["--no-sandbox"] * (os.geteuid() == 0),
)


def evaluated(path, expression):
    """A JavaScript expression over `page`, the document as a phone's width lays it out."""
    # The page itself allows no script, so a second page measures it.
    probe = path.with_name("probe.html")
    script = f"const page = this.contentDocument; document.title = {expression}"
    probe.write_text(f'<iframe src="{path.name}" width="360" onload="{script}"></iframe>')
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [on_path("chromium"), *_FLAGS, f"--user-data-dir={profile}", probe.as_uri()]
        shown = subprocess.run(command, capture_output=True, text=True, timeout=300).stdout
    return re.search(r"<title>(.*?)</title>", shown)[1]
